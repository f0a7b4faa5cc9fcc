// What the traversal and the kernels hand each other. Plain data only: files compiled for different instruction
// sets include this, and must share no code.
#pragma once

#include <cstddef>
#include <cstdint>

namespace millstock {

/// Heights this close are equal, and the earlier move keeps the sample.
inline constexpr float height_tie = 2e-5F;
/// Footprints are shrunk by this, or rounding would decide the samples that lie exactly on a wall.
inline constexpr float footprint_shrink = 1e-4F;

enum class Form : std::uint8_t { flat, ball, cone, bull };

/// One convex piece moved along one segment, in a block's coordinates. The segment's own frame has u along it,
/// from its lower end, and v across.
template <class T>
struct SweepOf {
  T ux, uy;  ///< The direction of u.
  T u0, v0;  ///< The block's origin in the segment's frame.
  T run;     ///< Length in plan; 0 for a plunge.
  T slope;   ///< Never negative.
  T z0;      ///< Height of the piece's flat end at u = 0.
  T radius, flat_radius, rise;
  T flank;  ///< Cone: its rise for each unit of radius. Bull: 1 / rise.
  /// Ball and bull: the sine of the climb. Cone: how far ahead the flank touches for each unit across, or
  /// negative if the climb is steeper than the flank.
  T lean;
};

struct alignas(64) Sweep : SweepOf<float> {
  float cover;  ///< Squared radius of the footprint.
  float core;   ///< Squared radius within which a sample has no wall of this sweep beside it.
  std::uint32_t move;
  std::uint16_t stretch;  ///< Rises along a list of sweeps whenever the piece changes.
  Form form;
};

/// A vertical step between two samples. The lower sample owns it.
struct Wall {
  std::uint32_t edge;  ///< 4 * the sample's index + the direction: +X, +Y, -X, -Y.
  float reach;         ///< From the sample to the wall.
  float foot;          ///< Height of the wall's bottom.
  std::uint32_t move;

  friend constexpr bool operator==(const Wall&, const Wall&) = default;
};

/// Where a sweep that covers a sample ends, on the way to a neighbour. One that covers both is a floor.
struct Rim : Wall {
  static constexpr float no_end = 1e30F;

  float level;  ///< Of the sweep, over the sample.

  static constexpr Rim floor(std::uint32_t edge, float level) { return {{edge, no_end, level, 0}, level}; }

  friend constexpr bool operator==(const Rim&, const Rim&) = default;
};

/// A square of 4 x 4 children, in a block's coordinates.
struct Node {
  float x, y;   ///< Of its first sample, were the grid even.
  float child;  ///< Width of a child.
  float cell;
  float x_min, x_max, y_min, y_max;  ///< Samples are clamped to these.
};

/// Indices of sweeps, in the order that they were cut.
struct Candidates {
  const std::uint16_t* items;
  std::size_t count;
};

struct Lowered {
  bool any;
  float peak;                 ///< The group's highest sample.
  std::uint16_t exposed[16];  ///< For each leaf, the samples that may have gained a wall.
};

}  // namespace millstock
