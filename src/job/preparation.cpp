#include "job/preparation.hpp"

#include <algorithm>

#include "cuda/gpu.hpp"
#include "job/choices.hpp"
#include "kernels/dispatch.hpp"
#include "millstock/simulation/defaults.hpp"
#include "millstock/simulation/guess.hpp"

namespace millstock {
namespace {

void divide_time(const std::vector<Pass>& passes, Result& result) {
  std::vector<NamedRange> files;
  result.tool_times.clear();
  for (const Pass& pass : passes) {
    files.push_back({pass, pass.names});
    add_tool_times(pass, *result.schedule, result.tool_times);
  }
  result.operations = find_operations(files);
}

std::vector<Work> choose_tools(const Reading& reading, Result& result) {
  std::vector<Work> works;
  std::vector<Pass> passes = reading.passes;
  for (Pass& pass : passes) {
    const Totals totals = passes.size() == 1 ? result.totals : total(pass);
    const ToolChoice choice = pass.crib.choose(totals.tools, *pass.program, pass.first);
    pass.unloaded = choice.unloaded;
    for (const std::string& warning : choice.warnings) warn_once(warning, result);
    works.push_back({{pass, choice.tools, pass.setup->placement}, pass.setup, totals});
  }
  divide_time(passes, result);  // now that every move has its tool
  return works;
}

std::string box_flag(const Box& box) {
  const Eigen::IOFormat commas(Eigen::StreamPrecision, Eigen::DontAlignCols, ",", ",");
  return message((box.min().array() + 0.0).format(commas), ",", (box.max().array() + 0.0).format(commas));
}

/// The stock in the comments, unless it cannot be what the program cuts.
std::optional<Blank> described_blank(const Job& job, const DescribedStock& stock, Result& result) {
  const Box& cuts = result.totals.feed_bounds;
  const Eigen::Array2d outside = (stock.box.min() - cuts.min()).cwiseMax(cuts.max() - stock.box.max()).head<2>();
  const bool solid = within_limits(stock.box.min()) && within_limits(stock.box.max()) &&
                     stock.box.sizes().minCoeff() >= Blank::min_size;
  const bool fits = solid && (cuts.isEmpty() || stock.box.intersects(cuts)) &&
                    !(stock.origin_assumed && (outside > 0.1 * stock.box.sizes().head<2>().array()).any());
  const std::string said =
      message(stock.place.file, ":", stock.place.line, ": the comments give the stock as --box ", box_flag(stock.box));
  if (job.blank) {
    if (!job.blank->bounds.isApprox(stock.box, 1e-3)) result.warnings.push_back(said + ", but the job's is used");
    return {};
  }
  result.warnings.push_back(said + (!fits ? ", which does not fit the moves, and is not used"
                                    : stock.origin_assumed
                                        ? ", if the origin that they leave out is its near left top corner"
                                        : ""));
  return fits ? std::optional(Blank::box(stock.box.min(), stock.box.max())) : std::nullopt;
}

bool moves_stock(const Setup& setup) { return !setup.placement.matrix().isIdentity(0); }

/// The job's beats the program's, which beats a guess.
Blank choose_blank(const Job& job, const Reading& reading, const std::vector<Tool>& tools, Result& result) {
  const std::optional<Blank> described =
      reading.stock && !moves_stock(job.setups.front()) ? described_blank(job, *reading.stock, result) : std::nullopt;
  if (job.blank || described) return job.blank ? *job.blank : *described;
  if (std::ranges::any_of(job.setups, moves_stock))
    throw Error("the stock is moved, so it cannot be guessed", "Add a [stock].");
  result.stock_guessed = true;
  const Totals& totals = result.totals;
  const std::optional<Blank> bar = totals.upright ? std::nullopt : guess_bar(*reading.program, job.guess_margin);
  result.warnings.push_back(
      message("no stock is given, so it is guessed: ", bar ? "a cylinder" : "a box", " around the feed moves"));
  return bar ? *bar : guess_box(totals.feed_bounds, totals.upright, tools, job.guess_margin);
}

/// A tilted tool with no stickout ends after eight diameters, and tunnels under anything higher. In a stock that the
/// job did not give, that would hide the part.
void settle_reach(const Job& job, const Blank& blank, std::vector<Work>& works, Result& result) {
  for (Work& work : works) {
    for (Tool& tool : work.tools) {
      const Cutter cutter = make_cutter(tool, true);
      if (work.totals.upright || tool.stickout > 0 || cutter.undercuts) continue;
      if (!job.blank)
        tool.stickout = std::min(std::max(cutter.length, blank.bounds.diagonal().norm() / 2), max_tool_size);
      warn_once(message("tool ", tool.number, " has no stickout, so when tilted it is taken to reach ",
                        std::max(tool.stickout, cutter.length), " mm"),
                result);
    }
  }
}

}  // namespace

void warn_once(const std::string& warning, Result& result) {
  if (std::ranges::count(result.warnings, warning) == 0) result.warnings.push_back(warning);
}

Reading parse(const Job& job, Inputs& inputs, const Control& control, Result& result) {
  Reading reading = read_programs(job, inputs, control);
  result.program = reading.program;
  result.dialect = reading.dialect;
  result.schedule = std::make_shared<Schedule>(reading.program, &result.totals);
  divide_time(reading.passes, result);
  for (const auto* warnings : {&job.warnings, &std::as_const(reading).warnings, &result.program->warnings})
    result.warnings.insert(result.warnings.end(), warnings->begin(), warnings->end());
  return reading;
}

std::vector<Work> prepare(const Job& job, const Reading& reading, const Control& control, Result& result) {
  const auto model = Model(choose("model", job.model, model_names));
  const Backend* backend = find_backend(job.backend);
  const Kernels& kernels = find_kernels(job.simd);
  result.simd = kernels.name;
  std::vector<Work> works = choose_tools(reading, result);
  std::vector<Tool> tools;
  for (const Work& work : works) tools.insert(tools.end(), work.tools.begin(), work.tools.end());
  const Blank blank = choose_blank(job, reading, tools, result);
  settle_reach(job, blank, works, result);

  const bool tilted = std::ranges::any_of(
      job.setups, [](const Setup& setup) { return setup.placement.linear().col(2) != Vec3::UnitZ(); });
  const Model chosen = model == Model::automatic && tilted ? Model::voxel : model;
  const Model likely = chosen != Model::automatic ? chosen
                       : result.totals.upright    ? likely_model(blank, tools, std::span<const Move>())
                                                  : Model::voxel;
  const double resolution = job.resolution != 0 ? job.resolution : choose_resolution(blank, tools, likely);
  const double tolerance = result.tolerance = job.tolerance != 0 ? job.tolerance : default_tolerance;
  check_tolerance(tolerance);
  const double chords = job.chord_tolerance != 0 ? job.chord_tolerance : default_chord_tolerance(resolution, tolerance);
  Simulation& simulation =
      result.simulation.emplace(blank, SimulationOptions{resolution, chords, chosen, &kernels, backend}, control);
  for (const Tool& tool : job.tools) simulation.set_tool(tool);  // for a host that goes on cutting
  result.uncut = simulation;
  result.likely_model = likely;
  result.backend = simulation.stock().backend_name();
  result.passes.assign(works.begin(), works.end());
  return works;
}

void cut_moves(Simulation& simulation, std::span<const Clamping> passes, std::size_t first, std::size_t end,
               const Control& control) {
  const auto share = [&](std::size_t move) { return double(move - first) / double(end - first + 1); };
  for (const Clamping& pass : passes) {
    ProgramRange part = pass.moves;
    if (part.last < first || part.first > end) continue;
    part.first = std::max(part.first, first);
    part.last = std::min(part.last, end);
    pass.set_up(simulation);
    simulation.cut(part, share_of({control, Stage::cut, share(part.first), share(part.last)}));
  }
}

}  // namespace millstock
