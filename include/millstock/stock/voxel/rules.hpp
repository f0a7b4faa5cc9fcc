// What a voxel cut decides about one candidate, over any lane type L. Every back end loops over these.
#pragma once

#include "millstock/stock/voxel/crossing.hpp"
#include "millstock/stock/voxel/distance.hpp"

namespace millstock::voxel {

/// A candidate's plane in a cube.
template <class L>
struct Bound {
  typename L::Mask holds_all;  ///< The cube is inside it.
  Float<L> value;              ///< At the centre; beyond `far` if the candidate does not touch the cube.
  Vector<L> gradient;
  Float<L> score;  ///< The lowest is the best. It is `far` if the candidate does not touch the cube.
};

/// Pruning by convexity. A candidate is nowhere below its plane, and the best is nowhere above the interpolation of
/// its corners. Each bound is widened by half the turn times the cube's radius.
template <class L>
class Cubes {
 public:
  using F = Float<L>;

  MILLSTOCK_INLINE explicit Cubes(const Cube& cube)
      : x_(cube.centre[0]),
        y_(cube.centre[1]),
        z_(cube.centre[2]),
        half_((cube.size + 1) / 2),
        radius_(half_ * 1.7321F) {}

  [[nodiscard]] MILLSTOCK_INLINE Bound<L> bound(const Sweeps<L>& s) const {
    Reach<L> found = reach<L>(s, {F(x_), F(y_), F(z_)}, half_ / 20, half_ / 20);
    F value = found.low - s.turn * F(radius_ / 2);
    F slope = L::abs(found.gradient.x) + L::abs(found.gradient.y) + L::abs(found.gradient.z);
    auto touches = value < slope * F(half_);
    // Flat ends tie, and one whose rim is in the cube would bound nothing.
    F score = (found.low + found.high) * F(0.5F) + F(1e-3F) * L::max(found.r + F(radius_) - s.corner_r, F(0.0F));
    return {found.high < F(-1.001F * radius_), L::select(touches, value, F(2 * lanes::far)), found.gradient,
            L::select(touches, score, F(lanes::far))};
  }

  /// The best candidate's bound at the corners that `signs` lead to. The cube is inside it if all are negative.
  [[nodiscard]] MILLSTOCK_INLINE F at_corner(const Sweeps<L>& s, const Vector<L>& signs) const {
    Vector<L> corner{F(x_) + F(half_) * signs.x, F(y_) + F(half_) * signs.y, F(z_) + F(half_) * signs.z};
    return reach<L>(s, corner, half_ / 400, half_ / 400).high + s.turn * F(radius_ / 2);
  }

  /// Whether a candidate may matter. `corners` count along X, then Y, then Z. A tie goes to the `earlier` move.
  [[nodiscard]] MILLSTOCK_INLINE typename L::Mask stays(const Sweeps<L>& s, F value, const Vector<L>& gradient,
                                                        const float* corners, typename L::Mask earlier,
                                                        typename L::Mask is_best, float tie) const {
    // The plane of the tool's end drops the many passes over one floor whose rims cross the cube.
    Vector<L> centre = in_tool_frame<L>(s, {F(x_), F(y_), F(z_)});
    F end = s.low - centre.z - F(0.5F) * (L::abs(s.drift[2] - s.turn * centre.y) + s.turn * F(radius_));
    F gap = L::max(clearance(value, gradient, corners), clearance(end, {-s.z[0], -s.z[1], -s.z[2]}, corners));
    return gap < L::select(earlier, F(tie), F(-tie)) || is_best;
  }

 private:
  /// The least by which a plane is above the corners.
  [[nodiscard]] MILLSTOCK_INLINE F clearance(F value, Vector<L> gradient, const float* corners) const {
    F main = (gradient.x + gradient.y) * F(half_), other = (gradient.x - gradient.y) * F(half_),
      z = gradient.z * F(half_);
    return value - L::max(highest(corners, main, other) + z, highest(corners + 4, main, other) - z);
  }

  MILLSTOCK_INLINE static F highest(const float* layer, F main, F other) {
    return L::max(L::max(F(layer[0]) + main, F(layer[3]) - main), L::max(F(layer[1]) - other, F(layer[2]) + other));
  }

  float x_, y_, z_, half_, radius_;
};

inline constexpr float edge_end = 1.001F;  ///< A crossing is nearer than this.
inline constexpr float loose = 0.06F;      ///< How well a distance is known that only guides a search.

/// The least of a leaf's plane along the edges from a point, which is `offset` from the leaf's centre. Only where that
/// is negative can the sweep take the point or meet an edge.
template <class L>
MILLSTOCK_INLINE Float<L> least_around(const Plane& plane, const Vector<L>& offset) {
  using F = Float<L>;
  F x(plane.gradient[0]), y(plane.gradient[1]), z(plane.gradient[2]);
  return F(plane.value) - L::max(L::max(L::abs(x), L::abs(y)), L::abs(z)) + offset.x * x + offset.y * y + offset.z * z;
}

/// A sweep's plane at a point says how soon, at the earliest, each edge can meet it. The distance may fall faster than
/// the plane by half the turn, so a sweep that an axis only grazes may lie both ways.
template <class L>
struct Entries {
  Float<L> nearest;  ///< Negative if the point is inside.
  Vector<L> along;   ///< The least distance along each axis, signed by the way that the sweep lies; 0 for both ways.
};

inline constexpr float least_gap = 1e-7F;

template <class L>
MILLSTOCK_INLINE Entries<L> estimate_entries(const Sweeps<L>& s, const Vector<L>& point, float tie) {
  using F = Float<L>;
  Reach<L> found = reach<L>(s, point, loose, tie);
  F zero(0.0F), gap = L::max(found.low, F(float{least_gap})), half_turn = s.turn * F(0.5F), level = half_turn - gap;
  Vector<L> g = found.gradient;
  Vector<L> along{gap / (L::select(g.x < zero, half_turn, -half_turn) - g.x),
                  gap / (L::select(g.y < zero, half_turn, -half_turn) - g.y),
                  gap / (L::select(g.z < zero, half_turn, -half_turn) - g.z)};
  if (L::bits(level > zero) == 0) return {found.high, along};
  return {found.high,
          {L::select(L::abs(g.x) < level, zero, along.x), L::select(L::abs(g.y) < level, zero, along.y),
           L::select(L::abs(g.z) < level, zero, along.z)}};
}

/// `entry` is along the direction's axis. It is `far` if the sweep lies the other way.
template <class L>
MILLSTOCK_INLINE Float<L> earliest(Float<L> entry, int direction) {
  Float<L> distance = entry * Float<L>(direction < 3 ? 1.0F : -1.0F);
  return L::select(distance >= Float<L>(0.0F), distance, Float<L>(lanes::far));
}

MILLSTOCK_INLINE float step_along(int axis, int direction) {
  return direction == axis ? 1.0F : direction == axis + 3 ? -1.0F : 0.0F;
}

/// What a sweep has to beat where another's crossing stands. A tie goes to the `earlier`, or the order in which they
/// are followed, and so the batching, would choose between the two normals at a crease.
MILLSTOCK_INLINE float limit_of(float reach, bool earlier, float tie) { return earlier ? reach + tie : reach - tie; }

/// A distance as it will be stored, which is what later cuts compare with.
MILLSTOCK_INLINE float as_stored(float reach) { return Crossing{0, Crossing::steps_of(reach), {}, 0}.reach(); }

/// The two earliest of the estimates along an edge.
template <class L>
struct Likeliest {
  Float<L> first = Float<L>(float{lanes::far}), second = first;

  /// Returns where this one is now the likeliest.
  MILLSTOCK_INLINE typename L::Mask offer(Float<L> distance, float tie) {
    auto sooner = distance + Float<L>(tie) < first;
    second = L::min(second, L::max(first, distance));
    first = L::min(first, distance);
    return sooner;
  }
};

template <class L>
struct Meeting {
  unsigned found;  ///< A bit for each lane.
  Float<L> distance;
  Vector<L> gradient;
};

/// Newton's method along edges, from an estimate to at most `end`. Each step takes the steepest that the distance can
/// fall, and so never passes the first root.
template <class L>
MILLSTOCK_INLINE Meeting<L> meet(const Sweeps<L>& s, const Vector<L>& start, const Vector<L>& step, Float<L> distance,
                                 Float<L> end, typename L::Mask searching, float tie) {
  using F = Float<L>;
  // Well within what sweeps are shrunk by, at any cell, or an edge that lies in a floor would meet it.
  const float precision = tie - rounding;
  unsigned found = 0;
  Vector<L> gradient = step;
  for (int round = 0; round < 256 && L::bits(searching) != 0; ++round) {
    Vector<L> point{start.x + distance * step.x, start.y + distance * step.y, start.z + distance * step.z};
    Reach<L> there = reach<L>(s, point, precision, precision);
    gradient = {L::select(searching, there.gradient.x, gradient.x), L::select(searching, there.gradient.y, gradient.y),
                L::select(searching, there.gradient.z, gradient.z)};
    F fall = s.turn * F(0.5F) - (gradient.x * step.x + gradient.y * step.y + gradient.z * step.z);
    auto off = there.low >= F(2 * precision);
    // The last step polishes the answer, unless the edge only grazes the sweep.
    auto moves = searching && fall > L::select(off, F(1e-6F), F(0.05F));
    distance = L::select(moves, L::max(distance + there.low / L::max(fall, F(1e-6F)), F(0.0F)), distance);
    found |= L::bits(searching) & ~L::bits(off);
    searching = moves && off && distance < end;
  }
  return {found, distance, gradient};
}

}  // namespace millstock::voxel
