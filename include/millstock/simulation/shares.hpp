// A device cuts faster than one thread can make moves into segments, so for one the threads each take a share.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "millstock/simulation/stock.hpp"
#include "millstock/simulation/tool_ranges.hpp"

namespace millstock::detail {

struct Traced {
  Batch batch;
  std::vector<ToolRange> ranges;
};

template <class Moves>
struct Share {
  const Moves& moves;
  std::size_t first, count;

  [[nodiscard]] std::size_t size() const { return count; }
  decltype(auto) operator[](std::size_t index) const { return moves[first + index]; }
};

/// Calls `trace(share, room, traced)` for shares that do not depend on the number of threads, and joins the results.
/// Gives nothing if there are few moves, or if `trace` finds bad input. It is to say so too if it needs more than
/// `room` waypoints, which add up to `max_waypoints`.
template <class Moves, class Trace>
std::optional<Traced> trace_in_shares(const Moves& moves, std::size_t max_waypoints, const Task& task,
                                      const Trace& trace) {
  // Few and large, so that those of a long program are on huge pages.
  const std::size_t at_a_time = std::max<std::size_t>(4096, moves.size() / 32 + 1);
  if (moves.size() <= at_a_time || moves.size() >= max_waypoints) return {};
  std::vector<Traced> shares((moves.size() + at_a_time - 1) / at_a_time);
  try {
    parallel_for(task, shares.size(), [&] {
      return [&](std::size_t i) {
        shares[i].batch.path.reserve(at_a_time + at_a_time / 8);
        trace(Share<Moves>{moves, i * at_a_time, std::min(at_a_time, moves.size() - i * at_a_time)},
              max_waypoints / shares.size(), shares[i]);
      };
    });
  } catch (const Error& error) {
    if (error.fault() == Fault::bad_input) return {};
    throw;
  }

  Traced all;
  std::vector<std::size_t> starts{0};
  for (const auto& [batch, ranges] : shares) {
    starts.push_back(starts.back() + batch.path.size());
    all.ranges.insert(all.ranges.end(), ranges.begin(), ranges.end());
    all.batch.needs_voxels |= batch.needs_voxels;
  }
  all.batch.path.resize(starts.back());
  if (std::ranges::any_of(shares, [](const Traced& share) { return !share.batch.axes.empty(); }))
    all.batch.axes.resize(starts.back());
  parallel_for(task, shares.size(), [&] {
    return [&](std::size_t i) {
      const Batch& batch = shares[i].batch;
      std::ranges::copy(batch.path, all.batch.path.data() + starts[i]);
      for (std::size_t k = 0; k < batch.path.size() && !all.batch.axes.empty(); ++k)
        all.batch.axes[starts[i] + k] = axis_at(batch.axes, k);
    };
  });
  return all;
}

}  // namespace millstock::detail
