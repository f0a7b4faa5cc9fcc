// A program as the stretches that a machinist would name, and the time that each tool spends in the spindle.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "millstock/gcode/program_range.hpp"
#include "millstock/path/schedule.hpp"

namespace millstock {

struct Operation {
  std::string name;
  std::size_t first, last;  ///< Its moves, in the whole program.
  std::int32_t tool;        ///< The first that it feeds with.
};

/// The first move that a line of a file makes, or that a subprogram called from there does. A line that makes none
/// stands for the next that does. `is_file` is given an index into `Program::files`.
template <class IsFile>
std::optional<std::size_t> find_line(const ProgramRange& range, std::uint32_t line, const IsFile& is_file) {
  std::optional<std::size_t> found;
  std::uint32_t nearest = UINT32_MAX, call = no_call;
  for (std::size_t i = range.first; i < range.last && nearest != line; ++i) {
    const auto offer = [&](std::uint32_t file, std::uint32_t at) {
      if (at < line || at >= nearest || !is_file(file)) return;
      nearest = at;
      found = i;
    };
    const Move move = (*range.program)[i];
    offer(move.file, move.line);
    if (std::exchange(call, move.call) == move.call) continue;
    for (std::uint32_t up = call; up != no_call; up = range.program->calls[up].caller)
      offer(range.program->calls[up].file, range.program->calls[up].line);
  }
  return found;
}

namespace detail {

/// The range's first move, and each of its tool changes.
inline std::vector<std::size_t> tool_starts(const ProgramRange& range) {
  const std::vector<std::size_t>& changes = range.program->tool_changes;
  std::vector<std::size_t> starts;
  if (range.size() > 0) starts.push_back(range.first);
  for (auto at = std::ranges::upper_bound(changes, range.first); at != changes.end() && *at < range.last; ++at)
    starts.push_back(*at);
  return starts;
}

/// Of the first move that feeds.
inline std::optional<std::int32_t> feeding_tool(const ProgramRange& range) {
  for (std::size_t i = 0; i < range.size(); ++i) {
    if (const Move move = range[i]; move.travels() && move.kind != MoveKind::rapid) return move.tool;
  }
  return {};
}

}  // namespace detail

/// The moves of one file, and the names of the operations that start at some of them.
struct NamedRange {
  ProgramRange moves;
  std::map<std::size_t, std::string> names = {};
};

/// Up to a file's first named operation, each tool change starts one. Moves before the first that only position the
/// tool belong to it. A name that repeats is numbered.
inline std::vector<Operation> find_operations(const std::vector<NamedRange>& files) {
  std::vector<Operation> operations;
  std::map<std::string, int> uses;
  for (const auto& [moves, names] : files) {
    const auto part = [&whole = moves](std::size_t first, std::size_t last) {
      return ProgramRange{whole.program, first, last, whole.unloaded};
    };
    std::map<std::size_t, std::string> starts = names;
    for (const std::size_t start :
         detail::tool_starts(part(moves.first, names.empty() ? moves.last : names.begin()->first))) {
      if (start == moves.first || (*moves.program)[start].tool != no_tool) starts[start];
    }
    if (starts.size() > 1 && !names.contains(moves.first) &&
        !detail::feeding_tool(part(moves.first, std::next(starts.begin())->first)))
      starts.erase(starts.begin());
    for (auto at = starts.begin(); at != starts.end(); ++at) {
      const ProgramRange own = part(at == starts.begin() ? moves.first : at->first,
                                    std::next(at) != starts.end() ? std::next(at)->first : moves.last);
      const std::int32_t tool = detail::feeding_tool(own).value_or(moves[at->first - moves.first].tool);
      const std::string name = !at->second.empty() ? at->second : tool == no_tool ? "no tool" : message("tool ", tool);
      const int use = ++uses[name];
      operations.push_back({use == 1 ? name : message(name, " (", use, ")"), own.first, own.last, tool});
    }
  }
  return operations;
}

/// Adds to the seconds of each tool, by number. A change counts toward the tool that it fetches.
inline void add_tool_times(const ProgramRange& range, const Schedule& schedule, std::map<std::int32_t, double>& times) {
  const std::vector<std::size_t> starts = detail::tool_starts(range);
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const double seconds =
        schedule.time_at(i + 1 < starts.size() ? starts[i + 1] : range.last) - schedule.time_at(starts[i]);
    if (seconds > 0) times[range[starts[i] - range.first].tool] += seconds;
  }
}

}  // namespace millstock
