// A trail's sweeps in a tree, so that the few that matter at a point are found without trying the rest.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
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

/// Part way along a segment.
struct Moment {
  std::uint32_t segment;
  std::uint32_t wake;  ///< The first of the last few segments, on whose sweeps the tool's surface lies.
  Pose pose;
  Box reach;
  double girth;
};

class History {
 public:
  /// A strand that is part of no other, and about as long as the tool is wide.
  struct Root {
    Strand strand;
    Box reach;
    double length, radius;  ///< Of as much of the tool as may be in the blank.
    bool upright;
  };

  History(const Trail& trail, const Task& task) : trail_(trail) {
    for (std::uint32_t first = 1; first < trail.size(); ++first) {
      if (trail[first].cutter == no_cutter) continue;
      if (roots_.size() % 1024 == 0) task.report(double(first) / double(trail.size()));
      first = roots_.emplace_back(gather(first)).strand.last;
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

  [[nodiscard]] bool may_touch(std::uint32_t index, const Moment& now) const {
    const Root& root = roots_[index];
    return root.strand.first <= now.segment && root.reach.intersects(now.reach) && (root.upright || !beside(root, now));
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

  /// Whether a plane along the tool's axis parts it from a root. Boxes are loose about tools that lean.
  [[nodiscard]] bool beside(const Root& root, const Moment& now) const {
    const Pose from = trail_.pose(root.strand.first - 1), to = trail_.pose(root.strand.last);
    const auto across = [&](const Vec3& v) -> Vec3 { return v - v.dot(now.pose.axis) * now.pose.axis; };
    const Vec3 start = across(from.tip - now.pose.tip), end = across(to.tip - now.pose.tip);
    const Vec3 start_top = start + root.length * across(from.axis), end_top = end + root.length * across(to.axis);
    const Vec3 middle = (start + start_top) / 2, step = (end + end_top) / 2 - middle;
    const Vec3 way = middle + std::clamp(-middle.dot(step) / (step.squaredNorm() + 1e-18), 0.0, 1.0) * step;
    const double gap = std::min({way.dot(start), way.dot(end), way.dot(start_top), way.dot(end_top)});
    const double needed = now.girth + root.radius + root.strand.slack + root.length * (to.axis - from.axis).norm() / 8;
    return gap > 0 && gap * gap > needed * needed * way.squaredNorm();
  }

  Root gather(std::uint32_t first) {
    const Confines& confines = trail_.confines();
    const Cutter& cutter = trail_.cutter(first);
    const Pose start = trail_.pose(first - 1), end = trail_.pose(first);
    const double width = 2 * trail_.girth(first);
    const double length = trail_.working_length(first);
    Root root{
        {first, first}, confines.reach(cutter, start, end, length), length, 0, confines.upright(cutter, start, end)};
    for (std::uint32_t i = first + 1; i < trail_.size() && trail_[i].cutter == trail_[first].cutter; ++i) {
      const Pose from = trail_.pose(i - 1), to = trail_.pose(i);
      if (trail_.travel(i) - trail_.travel(first - 1) > width || to.axis.dot(start.axis) < 0.98 ||
          confines.upright(cutter, from, to) != root.upright)
        break;
      root.strand.last = i;
      root.reach.extend(confines.reach(cutter, from, to, trail_.working_length(i)));
      root.length = std::max(root.length, trail_.working_length(i));
    }
    root.radius = cutter.radius_at(root.length);
    root.strand = build(first, root.strand.last, Confines::lever(cutter, root.length));
    return root;
  }

  Strand build(std::uint32_t first, std::uint32_t last, double lever) {
    const Strand strand{first, last, std::uint32_t(parts_.size()), slack(first, last, lever)};
    if (strand.size() <= Strand::fan) return strand;
    const std::uint32_t count = strand.part_count();
    parts_.resize(parts_.size() + count);
    const auto start = [&](std::uint64_t i) { return first + std::uint32_t(i * strand.size() / count); };
    for (std::uint32_t i = 0; i < count; ++i) {
      const Strand part = build(start(i), start(i + 1) - 1, lever);
      parts_[strand.parts + i] = part;
    }
    return strand;
  }

  [[nodiscard]] float slack(std::uint32_t first, std::uint32_t last, double lever) const {
    if (first == last) return 0;
    const Pose from = trail_.pose(first - 1), to = trail_.pose(last);
    const double start = trail_.travel(first - 1), travel = trail_.travel(last) - start;
    double furthest = 0;
    for (std::uint32_t i = first; i < last; ++i) {
      const Pose pose = trail_.pose(i), chord = between(from, to, (trail_.travel(i) - start) / (travel + 1e-12));
      furthest = std::max(furthest, (pose.tip - chord.tip).norm() + lever * (pose.axis - chord.axis).norm());
    }
    return float(furthest + stray(from, to, lever));
  }

  const Trail& trail_;
  std::vector<Root> roots_;
  std::vector<Strand> parts_;
  Eigen::KdBVH<double, 3, std::uint32_t> tree_;
};

}  // namespace millstock::cutting
