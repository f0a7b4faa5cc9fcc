// How short each tool could be held, and what its description leaves open.
#pragma once

#include <algorithm>
#include <map>

#include "millstock/verify/collisions.hpp"
#include "millstock/verify/encounter.hpp"
#include "millstock/verify/history.hpp"
#include "millstock/verify/links.hpp"

namespace millstock::verify {

/// For the strokes whose tool `is_it`, given that `enough` clears the uncut blank and that `least` may not.
template <class Filter>
double least_stickout(const Track& track, const Material& stock, const Filter& is_it, double least, double enough,
                      double tolerance, const Task& task) {
  const auto clears = [&](double stickout) {
    std::map<const ToolParts*, std::vector<Solid>> holders;
    const auto probes = [&](const Span& span, std::vector<Sweep>& made) {
      if (!is_it(*span.stroke) || span.stroke->sink < stickout) return;
      const auto [holder, added] = holders.try_emplace(span.stroke->parts);
      if (added) holder->second = holder_solids(*span.stroke->parts, stickout);
      for (Solid& section : holder->second) {
        section.high = std::max(section.high, enough + tolerance);  // so that a longer stickout never meets more
        made.emplace_back(track, span, section);
      }
    };
    return !Encounter<Sweep>{track, stock, probes, tolerance}.happens(task);
  };
  // Most often the holder passes over the blank's own top.
  const double step = 2 * tolerance;
  if (enough - step <= least || !clears(enough - step)) return enough;
  if (clears(least - step)) return least;
  double low = least - step, high = enough - step;
  while (high - low > tolerance) (clears((low + high) / 2) ? high : low) = (low + high) / 2;
  return std::max(least, high + 1.25 * tolerance);
}

/// Warns of what is assumed of a tool, and doubts what cannot be checked. `least` is its least stickout.
inline void note_gaps(const Program& program, const Stroke& deepest, double least, double tolerance,
                      Collisions& result) {
  const ToolParts& parts = *deepest.parts;
  const Tool& tool = parts.tool;
  const auto warn = [&](bool applies, const char* text) {
    const std::string warning = message("tool ", tool.number, text);
    if (applies && std::ranges::count(result.warnings, warning) == 0) result.warnings.push_back(warning);
  };
  warn(parts.cutter.undercuts && tool.shank_diameter == 0,
       " has no shank_diameter, so a tenth of its diameter is assumed");
  warn(tool.stickout > 0 && tool.holder.empty() && deepest.sink > tool.stickout,
       " has no holder, so one 3 mm wider than its shank is assumed");
  if (tool.stickout > 0) return;
  const auto doubt = [&](bool applies, const char* text) {
    const auto move = std::uint32_t(deepest.first);
    const Vec3 tip = program[move].to;
    if (applies)
      result.findings.push_back({FindingKind::ambiguous, message("tool ", tool.number, " has no stickout, ", text),
                                 move, move, 1, tip, deepest.to_blank * tip});
  };
  doubt(!tool.holder.empty() && (least > parts.flute_top + tolerance || !deepest.scene->fixtures.empty()),
        "so its holder is not checked");
  const auto by_nose = [&](const MachineBody& body) {
    return link_of(body, program.rig(deepest.first).kinematics).from_nose;
  };
  doubt(std::ranges::any_of(deepest.scene->bodies, by_nose),
        "so the bodies that ride with the spindle are not checked");
}

/// Adds the stickouts, and what `note_gaps` does. A number may stand for another tool in another scene.
inline void review_tools(History& history, double tolerance, const Task& task, Collisions& result) {
  const auto key = [](const Stroke& stroke) { return std::pair(stroke.scene, stroke.parts->tool.number); };
  std::map<std::pair<const Scene*, std::int32_t>, const Stroke*> deepest;
  for (const Stroke& stroke : history.strokes()) {
    const Stroke*& known = deepest.try_emplace(key(stroke), &stroke).first->second;
    if (stroke.sink > known->sink) known = &stroke;
  }
  for (const auto& [id, stroke] : deepest) {
    const ToolParts& parts = *stroke->parts;
    double least = std::max(parts.flute_top, stroke->sink);
    if (!parts.tool.holder.empty() && stroke->sink > parts.flute_top) {
      const auto is_it = [&, own = id](const Stroke& other) { return key(other) == own; };
      least = least_stickout(history.track(), history.stock(), is_it, parts.flute_top, stroke->sink, tolerance, task);
    }
    const Stickout found{id.second, parts.tool.stickout, std::ceil(least * 1000 - 1e-6) / 1000};
    const auto same = std::ranges::find_if(result.stickouts, [&](const Stickout& other) {
      return other.tool == found.tool && other.given == found.given;
    });
    Stickout& entry = same != result.stickouts.end() ? *same : result.stickouts.emplace_back(found);
    entry.least = std::max(entry.least, found.least);
    note_gaps(history.program(), *stroke, least, tolerance, result);
  }
}

}  // namespace millstock::verify
