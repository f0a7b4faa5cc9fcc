// Which runs of segments reach a block of voxels, their sweeps there, and which of those matter below it.
#pragma once

#include "cuda/steps/sieve.hpp"
#include "millstock/stock/voxel/placing.hpp"
#include "millstock/stock/voxel/rules.hpp"

namespace millstock::cuda {

/// Segments of one cutter that stay close together.
struct Run {
  List segments, solids;
  Corner low, high;  ///< Of the points that they may reach, or reach the edges of.
};

/// Above the blocks, an item is a run.
struct RunRule {
  using Verdict = cuda::Verdict<1>;
  using Made = voxel::Sweep;

  int block_size;
  const Run* runs;
  const voxel::Segment* segments;
  const voxel::Sweep* patterns;  ///< Of each solid.

  [[nodiscard]] MILLSTOCK_PORTABLE auto judge(const Child& child, const Verdict& /*none*/) const {
    return [this, child](std::uint32_t item, std::uint32_t /*position*/) {
      bool meets = true;
      for (std::size_t axis = 0; axis < 3; ++axis)
        meets &= runs[item].high[axis] >= child.corner[axis] && runs[item].low[axis] < child.corner[axis] + child.size;
      return meets;
    };
  }

  [[nodiscard]] MILLSTOCK_PORTABLE std::uint32_t count(std::uint32_t item) const {
    return runs[item].segments.count * runs[item].solids.count;
  }

  [[nodiscard]] MILLSTOCK_PORTABLE voxel::Sweep make(std::uint32_t item, std::uint32_t rank,
                                                     const Corner& block) const {
    const Run& run = runs[item];
    const double half = (block_size - 1) / 2.0;
    voxel::Sweep sweep = patterns[run.solids.first + rank % run.solids.count];
    voxel::lay_along(sweep, segments[run.segments.first + rank / run.solids.count],
                     Double3{block[0] + half, block[1] + half, block[2] + half});
    return sweep;
  }
};

/// From the blocks down, an item is a sweep.
struct DistanceRule {
  using Verdict = cuda::Verdict<8>;

  int block_size;
  float tie_cells;
  const voxel::Sweep* sweeps;

  [[nodiscard]] constexpr float tie() const { return tie_cells; }

  /// In its block's coordinates.
  [[nodiscard]] constexpr voxel::Cube cube_at(const Corner& corner, int size) const {
    const auto centre = [&](std::size_t axis) {
      return float(2 * (corner[axis] & (block_size - 1)) + size - block_size) / 2;
    };
    return {{centre(0), centre(1), centre(2)}, float(size)};
  }

  [[nodiscard]] constexpr voxel::Vector<ScalarLanes> place_of(const Corner& corner, const Corner& offset) const {
    const voxel::Cube cube = cube_at({corner[0] + offset[0], corner[1] + offset[1], corner[2] + offset[2]}, 1);
    return {cube.centre[0], cube.centre[1], cube.centre[2]};
  }

  /// A candidate that holds the whole cube scores `-far`.
  [[nodiscard]] MILLSTOCK_PORTABLE Best bound(const Child& child, const std::uint32_t* items, List list) const {
    const voxel::Cubes<ScalarLanes> cube(cube_at(child.corner, child.size));
    Best best{lanes::far, no_candidate};
    for (std::uint32_t i = list.first; i < list.first + list.count && !child.ref.empty(); ++i) {
      const voxel::Bound<ScalarLanes> bound = cube.bound(sweep_at(items[i]));
      if (bound.holds_all) return {-lanes::far, i};
      if (bound.score + tie_cells < best.score) best = {bound.score, i};
    }
    return best;
  }

  [[nodiscard]] MILLSTOCK_PORTABLE Verdict choose(const Child& child, const std::uint32_t* items, Best best,
                                                  Ref& ref) const {
    Verdict verdict{{}, best.position, false};
    if (best.position == no_candidate) return verdict;
    const voxel::Cubes<ScalarLanes> cube(cube_at(child.corner, child.size));
    const voxel::SweepOf<float> sweep = sweep_at(items[best.position]);
    for (int corner = 0; corner < 8 && best.score > -lanes::far; ++corner) {
      const auto sign = [&](int axis) { return float((corner >> axis & 1) * 2 - 1); };
      verdict.corners[corner] = cube.at_corner(sweep, {sign(0), sign(1), sign(2)});
      verdict.open |= verdict.corners[corner] >= 0;
    }
    if (!verdict.open) ref = Ref::uniform(false);
    return verdict;
  }

  [[nodiscard]] MILLSTOCK_PORTABLE auto judge(const Child& child, const Verdict& verdict) const {
    return [this, verdict, cube = voxel::Cubes<ScalarLanes>(cube_at(child.corner, child.size))](
               std::uint32_t item, std::uint32_t position) {
      const voxel::SweepOf<float> sweep = sweep_at(item);
      const voxel::Bound<ScalarLanes> bound = cube.bound(sweep);
      return cube.stays(sweep, bound.value, bound.gradient, verdict.corners, position < verdict.best,
                        position == verdict.best, tie_cells);
    };
  }

  /// Read whole, which takes few and wide loads.
  [[nodiscard]] MILLSTOCK_INLINE voxel::SweepOf<float> sweep_at(std::uint32_t item) const {
    return voxel::broadcast<ScalarLanes>(sweeps[item]);
  }
};

}  // namespace millstock::cuda
