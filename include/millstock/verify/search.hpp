// Halves cells until each has a witness at its centre or cannot hold one. No grid limits what is found.
#pragma once

#include <algorithm>
#include <atomic>
#include <deque>
#include <functional>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

#include "millstock/verify/searcher.hpp"

namespace millstock::verify {

/// Where to search, and for what.
template <class Probe>
struct Ground {
  const Material& material;
  Box place;
  std::vector<Probe> probes = {};

  /// The parent of the first cell.
  [[nodiscard]] Prospect<Probe> whole(const Inquiry& inquiry) const {
    Prospect<Probe> all{{place.center(), place.sizes() / 2}};
    for (const Probe& probe : probes) all.probes.items.push_back(&probe);
    all.cuts.items = material.cuts_near(place, depth_cap(inquiry));
    for (const Spot& spot : inquiry.spots) all.spots.push_back(&spot);
    return all;
  }

  [[nodiscard]] bool empty() const { return probes.empty() || place.isEmpty(); }
};

/// Depth first, with a prospect for each level.
template <class Probe>
void descend(Searcher<Probe>& searcher, const Prospect<Probe>& parent, std::deque<Prospect<Probe>>& levels,
             const std::function<void()>& poll, std::size_t level = 0) {
  poll();
  if (levels.size() == level) levels.emplace_back();
  for (const int side : {-1, 1}) {
    if (searcher.narrow(parent, parent.cell.part(parent.axis, side), levels[level]))
      descend(searcher, levels[level], levels, poll, level + 1);
  }
}

/// Leaves nothing out. The witnesses are the same on any number of threads.
template <class Probe>
std::vector<Witness> search(const Ground<Probe>& ground, const Inquiry& inquiry, const Task& task) {
  constexpr std::size_t shares = 16;
  if (ground.empty()) return {};
  Searcher<Probe> first(ground.material, inquiry);
  const Prospect<Probe> all = ground.whole(inquiry);
  std::deque<Prospect<Probe>> prospects;
  const auto open = [&](const Prospect<Probe>& parent, const Cell& cell) {
    if (!first.narrow(parent, cell, prospects.emplace_back())) prospects.pop_back();
  };
  open(all, all.cell);
  std::size_t next = 0;
  for (; next < std::min(prospects.size(), 8 * shares) && prospects.size() - next < shares; ++next) {
    for (const int side : {-1, 1}) open(prospects[next], prospects[next].cell.part(prospects[next].axis, side));
  }

  std::vector<Witness> witnesses = std::exchange(first.witnesses, {});
  std::vector<std::vector<Witness>> found(prospects.size() - next);
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<bool> stopped = false;
  parallel_for(task, found.size(), [&] {
    return [&](std::size_t i) {
      Searcher<Probe> searcher = first;
      std::size_t polled = searcher.work();
      const auto poll = [&] {
        if (searcher.work() - polled < 4096) return;
        polled = searcher.work();
        if (stopped) throw Error(Fault::cancelled, "cancelled");
        try {
          if (std::this_thread::get_id() == caller) task.report(double(i) / double(found.size()));
        } catch (...) {
          stopped = true;
          throw;
        }
      };
      std::deque<Prospect<Probe>> levels;
      descend(searcher, prospects[next + i], levels, poll);
      found[i] = std::move(searcher.witnesses);
    };
  });
  for (const std::vector<Witness>& more : found) witnesses.insert(witnesses.end(), more.begin(), more.end());
  return witnesses;
}

/// The last witness that it finds before `effort` is spent, in a searcher's work. It dives from the most promising
/// cell that is open, so that this is a good one even then.
template <class Probe>
std::optional<Witness> delve(const Ground<Probe>& ground, const Inquiry& inquiry, std::ptrdiff_t& effort) {
  if (ground.empty()) return {};
  Searcher<Probe> searcher(ground.material, inquiry);
  std::deque<Prospect<Probe>> prospects;
  const auto open = [&](const Prospect<Probe>& parent, const Cell& cell) -> const Prospect<Probe>* {
    if (searcher.narrow(parent, cell, prospects.emplace_back())) return &prospects.back();
    prospects.pop_back();
    return nullptr;
  };
  const auto poorer = [](const Prospect<Probe>* a, const Prospect<Probe>* b) { return a->promise < b->promise; };
  std::priority_queue<const Prospect<Probe>*, std::vector<const Prospect<Probe>*>, decltype(poorer)> waiting;
  const Prospect<Probe> all = ground.whole(inquiry);
  for (const Prospect<Probe>* next = open(all, all.cell);
       next != nullptr && std::cmp_less(searcher.work(), effort) && !searcher.done();) {
    const Prospect<Probe>* better = open(*next, next->cell.part(next->axis, -1));
    const Prospect<Probe>* worse = open(*next, next->cell.part(next->axis, 1));
    if (better == nullptr || (worse != nullptr && poorer(better, worse))) std::swap(better, worse);
    if (worse != nullptr) waiting.push(worse);
    next = better;
    if (next == nullptr && !waiting.empty() && searcher.worth(*waiting.top())) {
      next = waiting.top();
      waiting.pop();
    }
  }
  effort -= std::ptrdiff_t(searcher.work());
  return searcher.witnesses.empty() ? std::nullopt : std::optional(searcher.witnesses.back());
}

/// Nothing if no overlap is found that is deeper than `known`.
template <class Probe>
std::optional<Witness> find_deeper(const Ground<Probe>& ground, Inquiry inquiry, double known, std::ptrdiff_t effort) {
  std::optional<Witness> deepest;
  inquiry.wanted = Wanted::deepest;
  for (double cap = 0; effort > 0 && deeper_than(known, inquiry.tolerance).missed_below > cap;) {
    inquiry.question = deeper_than(known, inquiry.tolerance);
    cap = depth_cap(inquiry);
    if (const std::optional<Witness> found = delve(ground, inquiry, effort)) known = (deepest = found)->depth;
  }
  return deepest;
}

}  // namespace millstock::verify
