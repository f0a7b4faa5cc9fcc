#include "job/checks.hpp"

#include <algorithm>

#include "job/loose_pieces.hpp"
#include "millstock/verify/comparison.hpp"
#include "millstock/verify/travel.hpp"

namespace millstock {
namespace {

std::vector<Scene> scenes_of(const Job& job, std::span<const Work> works) {
  std::vector<Scene> scenes;
  for (const Work& work : works) {
    const Setup& setup = *work.setup;
    Scene& scene = scenes.emplace_back(Scene{work, job.fixtures});
    scene.fixtures.insert(scene.fixtures.end(), setup.fixtures.begin(), setup.fixtures.end());
    scene.bodies = setup.machine || !setup.bodies.empty() ? setup.bodies : job.bodies;
  }
  return scenes;
}

bool ignores(const Job& job, FindingKind kind) { return std::ranges::count(job.ignored, kind) != 0; }

/// Each kind that is ignored leaves a warning, so that a pass never hides it.
void add_findings(const Job& job, std::span<const Work> works, const std::vector<Finding>& findings, Result& result) {
  const Program& program = *result.program;
  for (const Finding& finding : findings) {
    if (ignores(job, finding.kind)) {
      warn_once(message("there are findings of the kind '", finding_names[std::size_t(finding.kind)],
                        "', which the job ignores"),
                result);
      continue;
    }
    PlacedFinding& placed = result.findings.emplace_back(PlacedFinding{finding, {program.files.front()}, {}});
    if (finding.move == no_move) continue;
    const ProgramRange& pass =
        std::ranges::upper_bound(works, finding.move, {}, [](const Work& work) { return work.moves.last; })->moves;
    const Move move = pass[finding.move - pass.first];
    placed.place = program.place(finding.move);
    placed.callers = program.call_stack(move.call);
    placed.tool = move.tool;
    placed.time = result.schedule->time_at(finding.move, finding.fraction);
  }
}

void give_verdict(Result& result, bool conclusive) {
  std::sort(result.findings.begin(), result.findings.end(), comes_first);
  const auto certain = [](const Finding& finding) { return finding.kind != FindingKind::ambiguous; };
  result.verdict = std::ranges::any_of(result.findings, certain) ? Verdict::fail
                   : result.findings.empty() && conclusive       ? Verdict::pass
                                                                 : Verdict::inconclusive;
}

void report_ambiguities(const Job& job, Result& result) {
  const Program& program = *result.program;
  for (const Ambiguity& found : program.ambiguities) {
    const auto setup = std::ranges::find_if(
        job.setups, [&](const Setup& one) { return std::ranges::count(one.programs, found.place.file) != 0; });
    const Vec3 contact = (setup != job.setups.end() ? *setup : job.setups.front()).placement.inverse() * found.position;
    const Finding finding{
        .kind = FindingKind::ambiguous, .text = found.text, .position = found.position, .contact = contact};
    result.findings.push_back({finding, found.place, program.call_stack(found.call)});
  }
}

Finding doubt(const Program& program, std::size_t first, std::size_t end, const char* text) {
  const Vec3 tip = program[first].to;
  return {FindingKind::ambiguous, text, std::uint32_t(first), std::uint32_t(end - 1), 1, tip, tip};
}

/// Feed moves that are neither cut nor checked, and are not known to be clear of the blank.
void add_blind_runs(const Work& work, const Result& result, std::vector<Finding>& findings) {
  const Program& program = *result.program;
  const Box blank = result.uncut->blank().bounds.transformed(work.placement);
  const auto clear = [&](const Move& move) {
    const double top = move.to_axis.dot(blank.center()) + move.to_axis.cwiseAbs().dot(blank.sizes()) / 2;
    return move.to_axis.dot(move.to) > top - result.tolerance;
  };
  for (auto [first, end, height_known] : program.blind_runs) {
    if (first < work.moves.first || first >= work.moves.last) continue;
    while (height_known && first < end && clear(program[first])) ++first;
    if (first < end)
      findings.push_back(
          doubt(program, first, end,
                "this feed may cut, but it is not checked, as the program has not said where the tool is"));
  }
}

/// Those that need no search.
std::vector<Finding> path_findings(const Work& work, const Result& result) {
  const Program& program = *result.program;
  std::vector<Finding> findings = check_travel(work.moves, result.tolerance);
  if (const Rig& rig = program.rig(work.moves.first);
      rig.kinematics == nullptr && rig.machine.has_limits() && !work.totals.upright) {
    std::size_t tilted = work.moves.first;
    while (tilted + 1 < work.moves.last && program[tilted].upright()) ++tilted;
    findings.push_back(doubt(
        program, tilted, tilted + 1,
        "cutter locations do not give the axes of a tilted tool, so its moves are not checked against the limits"));
  }
  add_blind_runs(work, result, findings);
  for (Finding& finding : findings) finding.contact = work.placement.inverse() * finding.contact;
  return findings;
}

}  // namespace

void check_moves(const Job& job, std::span<const Work> works, const Control& control, Result& result) {
  Collisions collisions =
      find_collisions(*result.program, scenes_of(job, works), result.uncut->blank(), result.tolerance, control);
  add_findings(job, works, collisions.findings, result);
  result.stickouts = std::move(collisions.stickouts);
  for (const std::string& warning : collisions.warnings) warn_once(warning, result);
  for (const Work& work : works) add_findings(job, works, path_findings(work, result), result);
  if (!ignores(job, FindingKind::loose_piece))
    add_findings(job, works, check_pieces(job, works, control, result), result);
  if (!ignores(job, FindingKind::ambiguous)) report_ambiguities(job, result);
  give_verdict(result, true);
}

void check_design(const Job& job, std::span<const Work> works, std::shared_ptr<const Mesh> surface,
                  const Control& control, Result& result) {
  const Simulation& stock = *result.simulation;
  const Workpiece piece{stock.blank(), std::move(surface), stock.resolution(), stock.chord_tolerance()};
  Comparison comparison =
      compare(*result.program, scenes_of(job, works), piece, *job.design, result.tolerance, control);
  for (Finding& finding : comparison.findings) {
    // A job that may leave excess may leave it over the top too.
    if (finding.kind == FindingKind::ambiguous && ignores(job, FindingKind::excess)) finding.kind = FindingKind::excess;
  }
  add_findings(job, works, comparison.findings, result);
  result.deviation = std::move(comparison.deviation);
  if (!comparison.conclusive)
    result.warnings.emplace_back("this far from the origin, a mesh's numbers are too coarse for the tolerance");
  give_verdict(result, comparison.conclusive);
}

}  // namespace millstock
