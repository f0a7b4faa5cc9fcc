// A trail's sweeps in a tree, so that the few that matter at a point are found without trying the rest.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <unordered_set>
#include <unsupported/Eigen/BVH>
#include <vector>

#include "millstock/cutting/trail.hpp"

namespace millstock::cutting {

/// Consecutive segments. All that they sweep is inside one sweep along their chord, of the cutter grown by `slack`.
struct Strand {
  std::uint32_t first, last;
  std::uint32_t parts = 0;  ///< The index of its first part, unless its parts are its segments.
  float slack = 0;

  static constexpr std::uint32_t fan = 6;

  [[nodiscard]] std::uint32_t size() const { return last - first + 1; }
  [[nodiscard]] std::uint32_t part_count() const {
    return size() <= fan ? size() : std::min(fan, (size() - 1) / fan + 1);
  }
};

class History {
 public:
  /// A strand that is part of no other, and about as long as the tool is wide.
  struct Root {
    Strand strand;
    Box reach;
    bool upright;
  };

  History(const Trail& trail, const Task& task) : trail_(trail) {
    // A repeat holds no point that the first did not, and every moment near it would have to try it.
    const auto hash = [&](const Strand& strand) {
      const Vec3 mixed = trail[strand.first - 1].tip + 0.618 * trail[strand.last].tip + trail.pose(strand.last).axis;
      return std::hash<double>()(mixed.dot(Vec3(1, 1.3247, 1.7549)));
    };
    const auto equal = [this](const Strand& a, const Strand& b) { return same(a, b); };
    std::unordered_set<Strand, decltype(hash), decltype(equal)> seen(0, hash, equal);
    for (std::uint32_t first = 1; first < trail.size(); ++first) {
      if (trail[first].cutter == no_cutter) continue;
      if (roots_.size() % 1024 == 0) task.report(double(first) / double(trail.size()));
      const Root root = gather(first);
      if (seen.insert(root.strand).second) roots_.push_back(root);
      first = root.strand.last;
    }
    std::vector<std::uint32_t> indices(roots_.size());
    std::iota(indices.begin(), indices.end(), 0);
    std::vector<Box> boxes(roots_.size());
    std::ranges::transform(roots_, boxes.begin(), &Root::reach);
    tree_.init(indices.begin(), indices.end(), boxes.begin(), boxes.end());
  }

  [[nodiscard]] const Root& root(std::uint32_t index) const { return roots_[index]; }

  [[nodiscard]] Strand part(const Strand& strand, std::uint32_t index) const {
    return strand.size() <= Strand::fan ? Strand{strand.first + index, strand.first + index}
                                        : parts_[strand.parts + index];
  }

  /// The roots that reach into a box and begin no later than a segment, latest first.
  void find(const Box& box, std::size_t segment, std::vector<std::uint32_t>& found) const {
    found.clear();
    Search search{roots_, box, segment, found};
    if (!roots_.empty()) Eigen::BVIntersect(tree_, search);
    std::ranges::sort(found, std::greater());
  }

 private:
  struct Search {
    const std::vector<Root>& roots;
    const Box& box;
    std::size_t segment;
    std::vector<std::uint32_t>& found;

    // NOLINTBEGIN(readability-identifier-naming): Eigen's names
    [[nodiscard]] bool intersectVolume(const Box& volume) const { return box.intersects(volume); }
    [[nodiscard]] bool intersectObject(std::uint32_t index) const {
      if (roots[index].strand.first <= segment && box.intersects(roots[index].reach)) found.push_back(index);
      return false;
    }
    // NOLINTEND(readability-identifier-naming)
  };

  [[nodiscard]] bool same(const Strand& a, const Strand& b) const {
    if (a.size() != b.size() || trail_[a.first].cutter != trail_[b.first].cutter) return false;
    for (std::uint32_t i = 0; i <= a.size(); ++i) {
      const Pose one = trail_.pose(a.first - 1 + i), other = trail_.pose(b.first - 1 + i);
      if (one.tip != other.tip || one.axis != other.axis) return false;
    }
    return true;
  }

  Root gather(std::uint32_t first) {
    const Cutter& cutter = trail_.cutter(first);
    const Pose start = trail_.pose(first - 1), end = trail_.pose(first);
    const double width = 2 * trail_.girth(cutter, end);
    Root root{{first, first}, trail_.reach(cutter, start, end), trail_.upright(cutter, start, end)};
    for (std::uint32_t i = first + 1; i < trail_.size() && trail_[i].cutter == trail_[first].cutter; ++i) {
      const Pose from = trail_.pose(i - 1), to = trail_.pose(i);
      if (trail_.travel(i) - trail_.travel(first - 1) > width || to.axis.dot(start.axis) < 0.98 ||
          trail_.upright(cutter, from, to) != root.upright)
        break;
      root.strand.last = i;
      root.reach.extend(trail_.reach(cutter, from, to));
    }
    root.strand = build(first, root.strand.last);
    return root;
  }

  Strand build(std::uint32_t first, std::uint32_t last) {
    const Strand strand{first, last, std::uint32_t(parts_.size()), slack(first, last)};
    if (strand.size() <= Strand::fan) return strand;
    const std::uint32_t count = strand.part_count();
    parts_.resize(parts_.size() + count);
    const auto start = [&](std::uint64_t i) { return first + std::uint32_t(i * strand.size() / count); };
    for (std::uint32_t i = 0; i < count; ++i) {
      const Strand part = build(start(i), start(i + 1) - 1);
      parts_[strand.parts + i] = part;
    }
    return strand;
  }

  [[nodiscard]] float slack(std::uint32_t first, std::uint32_t last) const {
    if (first == last) return 0;
    const Cutter& cutter = trail_.cutter(first);
    const Pose from = trail_.pose(first - 1), to = trail_.pose(last);
    const double start = trail_.travel(first - 1), travel = trail_.travel(last) - start;
    const double lever = trail_.lever(cutter, from, to) + travel;
    double furthest = 0;
    for (std::uint32_t i = first; i < last; ++i) {
      const Pose pose = trail_.pose(i), chord = Trail::between(from, to, (trail_.travel(i) - start) / (travel + 1e-12));
      furthest = std::max(furthest, (pose.tip - chord.tip).norm() + lever * (pose.axis - chord.axis).norm());
    }
    return float(furthest + trail_.stray(cutter, from, to));
  }

  const Trail& trail_;
  std::vector<Root> roots_;
  std::vector<Strand> parts_;
  Eigen::KdBVH<double, 3, std::uint32_t> tree_;
};

}  // namespace millstock::cutting
