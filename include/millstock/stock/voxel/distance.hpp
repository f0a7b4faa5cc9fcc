// The distance to a convex solid swept along a segment, over any lane type L.
//
// "Distance" is any convex function that is negative inside and changes no faster than the true one. So each
// gradient gives a plane that the function is nowhere below, and the least along the segment is a convex problem
// in one variable.
#pragma once

#include "millstock/stock/lanes.hpp"
#include "millstock/stock/voxel/kernel_data.hpp"

namespace millstock::voxel {

using lanes::Float;
template <class L>
using Sweeps = SweepOf<Float<L>>;

template <class L>
MILLSTOCK_INLINE Sweeps<L> broadcast(const Sweep& s) {
  using F = Float<L>;
  return {{F(s.x[0]), F(s.x[1]), F(s.x[2])},
          {F(s.y[0]), F(s.y[1]), F(s.y[2])},
          {F(s.z[0]), F(s.z[1]), F(s.z[2])},
          {F(s.offset[0]), F(s.offset[1]), F(s.offset[2])},
          {F(s.drift[0]), F(s.drift[1]), F(s.drift[2])},
          F(s.turn),
          F(s.corner_r),
          F(s.corner_z),
          F(s.side_r),
          F(s.side_z),
          F(s.round),
          F(s.low),
          F(s.high),
          F(s.radius),
          F(s.mirror)};
}

template <class L>
struct Vector {
  Float<L> x, y, z;
};

/// Half way along the segment.
template <class L>
MILLSTOCK_INLINE Vector<L> in_tool_frame(const Sweeps<L>& s, Vector<L> p) {
  return {s.x[0] * p.x + (s.x[1] * p.y + (s.x[2] * p.z + s.offset[0])),
          s.y[0] * p.x + (s.y[1] * p.y + (s.y[2] * p.z + s.offset[1])),
          s.z[0] * p.x + (s.z[1] * p.y + (s.z[2] * p.z + s.offset[2]))};
}

/// Of a point that stands at `middle` in the tool's frame, over the whole segment.
template <class L>
MILLSTOCK_INLINE Vector<L> motion_of(const Sweeps<L>& s, const Vector<L>& middle) {
  return {s.drift[0], s.drift[1] + s.turn * middle.z, s.drift[2] - s.turn * middle.y};
}

/// The distance at one moment of a segment, with its gradient in the tool's frame.
template <class L>
struct Probe {
  Float<L> time, distance, rate;  ///< The rate is with time.
  Float<L> x, y, z;
  Float<L> r;  ///< From the tool's axis.
};

template <class L>
MILLSTOCK_INLINE Probe<L> probe(const Sweeps<L>& s, const Vector<L>& middle, const Vector<L>& motion, Float<L> time) {
  using F = Float<L>;
  F zero(0.0F), one(1.0F), tiny(1e-18F);
  F x = middle.x + time * motion.x, y = middle.y + time * motion.y, height = middle.z + time * motion.z;
  F r = L::sqrt(x * x + (y * y + tiny)), z = L::min(height, s.mirror - height);
  F dr = r - s.corner_r, dz = z - s.corner_z;

  // The wedge: its side, its bottom, or between their normals its corner.
  F side = dr * s.side_r + dz * s.side_z, corner = L::sqrt(dr * dr + (dz * dz + tiny));
  F over_both = one / (corner * r), inverse = r * over_both;  // quotients are most of the cost
  auto at_corner = dr > zero && dz * s.side_r < dr * s.side_z;
  auto at_side = side > -dz;
  F distance = L::select(at_corner, corner, L::max(side, -dz)) - s.round;
  F out = L::select(at_corner, dr * inverse, L::select(at_side, s.side_r, zero));
  F up = L::select(at_corner, dz * inverse, L::select(at_side, s.side_z, -one));

  // The cylinder that it is clipped to.
  F below = s.low - z, above = z - s.high, end = L::max(below, above), beside = r - s.radius;
  auto by_end = end > beside;
  auto clipped = L::max(end, beside) > distance;
  distance = L::max(distance, L::max(end, beside));
  out = L::select(clipped, L::select(by_end, zero, one), out) * (corner * over_both);
  up = L::select(clipped, L::select(by_end, L::select(below > above, -one, one), zero), up);
  up = L::select(z < height, -up, up);
  return {time, distance, out * (x * motion.x + y * motion.y) + up * motion.z, out * x, out * y, up, r};
}

template <class L, class Mask>
MILLSTOCK_INLINE Probe<L> choose(Mask mask, const Probe<L>& a, const Probe<L>& b) {
  return {L::select(mask, a.time, b.time), L::select(mask, a.distance, b.distance),
          L::select(mask, a.rate, b.rate), L::select(mask, a.x, b.x),
          L::select(mask, a.y, b.y),       L::select(mask, a.z, b.z),
          L::select(mask, a.r, b.r)};
}

/// The least distance over the whole segment lies between `low` and `high`.
template <class L>
struct Reach {
  Float<L> low, high;
  Vector<L> gradient;  ///< Of a plane through `low` that the distance stays above, but for half the turn.
  Float<L> r;          ///< From the tool's axis, where it is nearest.
};

/// Narrows the bounds to `enough`; or to `sure`, while it is open whether the point is inside.
///
/// It keeps a moment on each side of the least. Their tangents meet below it, and the same blend of their
/// gradients is square to the motion, as the sweep's normal is. The next moment is where the rate would be zero
/// if it were linear, which suits a smooth solid, or in turn where the tangents meet, which suits an edge.
template <class L>
MILLSTOCK_INLINE Reach<L> reach(const Sweeps<L>& s, const Vector<L>& p, float enough, float sure) {
  using F = Float<L>;
  F zero(0.0F), one(1.0F);
  Vector<L> middle = in_tool_frame<L>(s, p);
  Vector<L> motion = motion_of<L>(s, middle);
  Probe<L> early = probe<L>(s, middle, motion, F(-0.5F)), late = probe<L>(s, middle, motion, F(0.5F));
  F share, low, high;
  for (int step = 0;; ++step) {
    F span = late.time - early.time, inverse = one / L::max(late.rate - early.rate, F(1e-20F));
    F fall = L::min(early.rate, zero), rise = L::max(late.rate, zero);
    share = L::select(late.rate > zero, L::min(-fall * inverse, one), one);  // of the later moment
    auto between = fall * rise < zero;
    high = L::min(early.distance, late.distance);
    low = L::select(between, early.distance + share * (late.distance - late.rate * span - early.distance), high);
    auto open = high - low > L::select(low < zero && high >= zero, F(sure), F(enough));
    if (L::bits(open) == 0 || step == 40) break;
    F advance = step % 2 == 0 ? share * span : (early.distance - late.distance + late.rate * span) * inverse;
    Probe<L> next =
        probe<L>(s, middle, motion, early.time + lanes::clamp<L>(advance, span * F(0.01F), span * F(0.99F)));
    early = choose<L>(open && next.rate <= zero, next, early);
    late = choose<L>(open && next.rate > zero, next, late);
  }
  F x = early.x + share * (late.x - early.x), y = early.y + share * (late.y - early.y),
    z = early.z + share * (late.z - early.z);
  return {low,
          high,
          {x * s.x[0] + y * s.y[0] + z * s.z[0], x * s.x[1] + y * s.y[1] + z * s.z[1],
           x * s.x[2] + y * s.y[2] + z * s.z[2]},
          L::min(early.r, late.r)};
}

}  // namespace millstock::voxel
