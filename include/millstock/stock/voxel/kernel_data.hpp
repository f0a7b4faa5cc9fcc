// What the voxel traversal and its kernels hand each other. Plain data only. Lengths are in cells.
#pragma once

#include <cstddef>
#include <cstdint>

namespace millstock::voxel {

/// What single precision loses in a block's coordinates. A tie is this much wider than a crossing is precise.
inline constexpr float rounding = 8e-5F;

/// One convex solid moved along one segment, in a block's coordinates.
///
/// In the tool's frame half way along, a point stands at m = (x·p, y·p, z·p) + offset. Seen from the tool it moves
/// on the line m + t (drift + turn (0, m.z, -m.y)) for t from -1/2 to 1/2. That is exact without a turn, and
/// segments are kept short enough that it is within tolerance with one.
template <class T>
struct SweepOf {
  T x[3], y[3], z[3], offset[3];
  T drift[3], turn;
  T corner_r, corner_z, side_r, side_z, round, low, high, radius, mirror;  ///< As in `Solid`.
};

struct alignas(64) Sweep : SweepOf<float> {
  std::uint32_t move;
};

/// Indices of sweeps, in the order that they were cut.
struct Candidates {
  const std::uint32_t* items;
  std::size_t count;
};

struct Cube {
  float centre[3];
  float size;  ///< Lattice points along a side. Their edges reach one further each way.
};

/// A plane that a sweep's distance is nowhere below, within one cube.
struct alignas(16) Plane {
  float value;  ///< At the cube's centre.
  float gradient[3];
};

struct Pruned {
  bool emptied;       ///< The cube is inside one sweep.
  std::size_t count;  ///< Of candidates that may matter.
  std::size_t best;   ///< The nearest of those.
};

/// Where the edges from the 64 points of a leaf first meet a cut. Points count along X, then Y, then Z; and
/// directions are +X, +Y, +Z, -X, -Y, -Z.
struct alignas(64) Leaf {
  float reach[6][64];  ///< Valid where `crossed` has the point's bit.
  float normal[6][64][3];
  std::uint32_t move[6][64];
  std::uint64_t crossed[6];
  std::uint64_t renewed[6];  ///< The crossings that the cut has set, of which alone the normal and move are valid.
  std::uint64_t solid;
};

/// Floats that a candidate takes once gathered, and of scratch memory. Counts are rounded up to a multiple of 16.
inline constexpr std::size_t gathered_floats = sizeof(SweepOf<float>) / sizeof(float), scratch_floats = 48;

}  // namespace millstock::voxel
