// Makes a path into segments that are short and straight enough for the voxel kernels.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>
#include <vector>

#include "millstock/geometry/closed_mesh.hpp"
#include "millstock/path/path.hpp"
#include "millstock/runtime/buffer.hpp"
#include "millstock/stock/voxel/lattice.hpp"
#include "millstock/stock/voxel/placing.hpp"

namespace millstock::voxel {

inline constexpr int block_size = 128;  ///< Points along the cube that one thread cuts, in its own coordinates.

/// Distances within this many cells are equal, and the earlier move wins.
inline float tie_at(double cell) { return float(2e-5 / cell) + rounding; }

/// Around what a cutter reaches between two poses, within `limits`. The axis turns little between them.
inline Box reach_of(const Cutter& cutter, const Pose& from, const Pose& to, const Box& limits) {
  const double radius = cutter.radius_at(HUGE_VAL);
  const Vec3 turn = to.axis - from.axis;
  const double length = std::min(
      cutter.length, (from.tip - limits.center()).norm() + limits.diagonal().norm() + (to.tip - from.tip).norm());
  const Vec3 girth =
      radius * ((1 - from.axis.array().square()).max(0).sqrt() + turn.norm()).min(1) + length * turn.squaredNorm() / 4;
  const Box spine =
      Box(from.tip).extend(to.tip).extend(from.tip + length * from.axis).extend(to.tip + length * to.axis);
  return Box(spine.min() - girth, spine.max() + girth).intersection(limits);
}

/// The tool's frame half way between two poses: the hinge that its axis turns about, the way across, and the axis.
/// `turn` is the angle between the axes.
inline std::array<Vec3, 3> frame_between(const Pose& from, const Pose& to, double turn) {
  const Vec3 axis = (from.axis + to.axis).normalized();
  const Vec3 hinge =
      turn > 1e-9 ? from.axis.cross(to.axis).cross(axis).cross(-axis).normalized() : axis.unitOrthogonal();
  return {hinge, axis.cross(hinge), axis};
}

/// Cells count from `origin`.
inline Segment make_segment(const Pose& from, const Pose& to, double turn, const Waypoint& source, const Vec3& origin,
                            double cell) {
  const auto [hinge, across, axis] = frame_between(from, to, turn);
  const Vec3 tip = ((from.tip + to.tip) / 2 - origin) / cell, back = (from.tip - to.tip) / cell;
  return {to_doubles(tip),
          {to_floats(hinge), to_floats(across), to_floats(axis)},
          to_floats({hinge.dot(back), across.dot(back), axis.dot(back)}),
          float(turn),
          source.move,
          source.cutter};
}

/// In coordinates about `origin`, which is in cells.
inline Sweep make_sweep(const Segment& segment, const Solid& solid, const Vec3& origin, double cell) {
  Sweep sweep = sweep_pattern(solid, cell);
  lay_along(sweep, segment, origin);
  return sweep;
}

/// The most that a sweep is off, for points within `distance` of the tip.
inline double stray(double distance, double travel, double turn) {
  return distance * turn * turn / 8 + travel * turn / 4;
}

/// Consecutive segments of one cutter that stay close together.
struct Run {
  std::size_t first, end;
  Box bounds;  ///< Of what they reach, in cells.
};

/// Repeats would tie everywhere, and pruning could not part them. The table forgets on a collision, which costs only
/// time.
class RepeatFinder {
 public:
  RepeatFinder(Path path, Axes axes) : path_(path), axes_(axes), seen_(std::bit_ceil(2 * path.size() + 2)) {}

  /// Whether the segment that a waypoint ends is one that it was asked about before.
  bool repeats(std::size_t i) {
    const double key = (path_[i].tip + 0.618 * path_[i - 1].tip + axis_at(axes_, i)).dot(Vec3(1, 1.3247, 1.7549));
    const std::size_t j = std::exchange(
        seen_[(std::bit_cast<std::uint64_t>(key) * 0x9E3779B97F4A7C15 >> 32) & (seen_.size() - 1)], std::uint32_t(i));
    const auto same = [&](std::size_t back) {
      return path_[i - back].tip == path_[j - back].tip && axis_at(axes_, i - back) == axis_at(axes_, j - back);
    };
    return j != 0 && path_[i].cutter == path_[j].cutter && same(0) && same(1);
  }

 private:
  Path path_;
  Axes axes_;
  std::vector<std::uint32_t> seen_;
};

class Segments {
 public:
  Buffer<Segment> segments;
  std::vector<Run> runs;

  /// No point strays more than `tolerance` from where it would be if each turn were followed exactly.
  Segments(const Lattice& lattice, Path path, Axes axes, std::span<const Cutter> cutters, double tolerance,
           const Task& task)
      : lattice_(lattice), limits_(lattice.bounds()), tolerance_(tolerance) {
    RepeatFinder finder(path, axes);
    segments.reserve(path.size());
    for (std::size_t i = 1; i < path.size(); ++i) {
      if (i % 16384 == 0) task.report(0);
      if (path[i].cutter == no_cutter || finder.repeats(i)) continue;
      split(cutters[path[i].cutter], {path[i - 1].tip, axis_at(axes, i - 1)}, {path[i].tip, axis_at(axes, i)}, path[i]);
      if (segments.size() * sizeof(Segment) > task.control.memory_limit / 4) throw lattice.too_large();
    }
  }

  /// In the coordinates of the block whose centre is `origin`.
  [[nodiscard]] Sweep sweep(const Segment& segment, const Solid& solid, const Vec3& origin) const {
    return make_sweep(segment, solid, origin, lattice_.cell);
  }

 private:
  void split(const Cutter& cutter, const Pose& from, const Pose& to, const Waypoint& source) {
    const Box bounds = reach_of(cutter, from, to, limits_);
    if (bounds.isEmpty()) return;
    const double travel = (to.tip - from.tip).norm(), turn = turn_of(from, to);
    const double furthest = ((bounds.center() - from.tip).cwiseAbs() + bounds.sizes() / 2).norm() + travel;
    const double error = stray(std::min(furthest, std::hypot(cutter.length, cutter.radius_at(HUGE_VAL))), travel, turn);
    const double needed = std::max({std::sqrt(error / tolerance_), turn / 0.05, travel / (block_size * lattice_.cell)});
    if (needed <= 1) return add(from, to, turn, bounds, source);
    // A few parts at a time, so that those in the air are dropped early.
    const int parts = int(std::min(std::ceil(needed), 16.0));
    Pose last = from;
    for (int i = 1; i <= parts; ++i) {
      const Pose next = i == parts ? to : between(from, to, double(i) / parts);
      split(cutter, std::exchange(last, next), next, source);
    }
  }

  void add(const Pose& from, const Pose& to, double turn, const Box& bounds, const Waypoint& source) {
    segments.push_back(make_segment(from, to, turn, source, lattice_.origin, lattice_.cell));

    const Box reach(lattice_.to_cells(bounds.min()), lattice_.to_cells(bounds.max()));
    if (runs.empty() || segments[runs.back().first].cutter != source.cutter ||
        (runs.back().bounds.merged(reach).sizes() - reach.sizes()).maxCoeff() > block_size / 8.0) {
      runs.push_back({segments.size() - 1, 0, reach});
    }
    runs.back().end = segments.size();
    runs.back().bounds.extend(reach);
  }

  const Lattice& lattice_;
  Box limits_;
  double tolerance_;
};

}  // namespace millstock::voxel
