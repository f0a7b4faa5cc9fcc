// The underside of a convex piece swept along a segment, over any lane type L.
//
// Over the point (u, v) the piece's centre may stand anywhere on the segment. Its height there is convex in that
// choice, so the lowest is found by solving for an endless line and clamping to the segment's ends.
#pragma once

#include "millstock/stock/heightfield/kernel_data.hpp"
#include "millstock/stock/lanes.hpp"

namespace millstock::envelope {

using namespace lanes;

template <class L>
using Sweeps = SweepOf<Float<L>>;

template <class L>
MILLSTOCK_INLINE Sweeps<L> broadcast(const Sweep& s) {
  using F = Float<L>;
  return {F(s.ux), F(s.uy),     F(s.u0),          F(s.v0),   F(s.run),   F(s.slope),
          F(s.z0), F(s.radius), F(s.flat_radius), F(s.rise), F(s.flank), F(s.lean)};
}

/// A point in a segment's frame.
template <class L>
struct Point {
  Float<L> u, v;
  Float<L> beyond;    ///< How far u is past either end.
  Float<L> distance;  ///< Squared, from the segment.
};

template <class L>
MILLSTOCK_INLINE Point<L> locate(const Sweeps<L>& s, Float<L> x, Float<L> y) {
  Float<L> u = x * s.ux + (y * s.uy + s.u0), v = y * s.ux + (s.v0 - x * s.uy);
  Float<L> beyond = u - clamp<L>(u, Float<L>(0.0F), s.run);
  return {u, v, beyond, beyond * beyond + v * v};
}

/// The normal at the contact is square to the motion. With x its part across the motion and q its length in
/// plan, the contact is at v = x (corner + flat / q). That is concave and rising in x, so Newton's method
/// converges from below; and a miss of e leaves the surface only about e² / (2 corner) too high.
template <class L>
MILLSTOCK_INLINE Float<L> bull_lead(const Sweeps<L>& s, Float<L> v) {
  using F = Float<L>;
  if (L::bits(s.slope > F(0.0F)) == 0) return F(0.0F);
  F sine = L::max(s.lean, F(1e-6F)), sine2 = sine * sine, cosine2 = F(1.0F) - sine2;
  F across = L::min(L::abs(v), s.radius), enough = s.rise * F(2e-4F);
  F x = L::max((across - s.flat_radius) * s.flank, across * (sine / (s.rise * sine + s.flat_radius)));
  for (int step = 0; step < 24; ++step) {
    F q2 = sine2 + cosine2 * x * x, q = L::sqrt(q2);
    F miss = (across - s.rise * x) * q - s.flat_radius * x;  // times q
    x = x + miss * q2 / (s.rise * q2 * q + s.flat_radius * sine2);
    if (L::bits(miss * miss > enough * q2) == 0) break;
  }
  return root<L>(F(1.0F) - x * x) * sine * (s.rise + s.flat_radius / L::sqrt(sine2 + cosine2 * x * x));
}

/// How far ahead of the piece's centre the contact is, on an endless segment.
template <class L, Form form>
MILLSTOCK_INLINE Float<L> lead(const Sweeps<L>& s, Float<L> v) {
  if constexpr (form == Form::bull) {
    return bull_lead<L>(s, v);
  } else {
    Float<L> v2 = v * v, rim2 = s.radius * s.radius - v2;
    if constexpr (form == Form::flat) return root<L>(rim2);
    if constexpr (form == Form::ball) return root<L>(rim2) * s.lean;
    Float<L> flank2 = clamp<L>(v2 * (s.lean * s.lean), s.flat_radius * s.flat_radius - v2, rim2);
    return root<L>(L::select(s.lean < Float<L>(0.0F), rim2, flank2));
  }
}

template <class L>
struct Contact {
  Float<L> height;
  Float<L> centre;     ///< Where the piece stands along the segment.
  Float<L> ahead;      ///< From there to the point, along the segment.
  Float<L> steepness;  ///< The piece has a tangent plane here whose gradient is steepness * (ahead, v).
};

/// For a point within the footprint, where `wanted` is its lead.
template <class L, Form form>
MILLSTOCK_INLINE Contact<L> touch(const Sweeps<L>& s, Float<L> u, Float<L> v, Float<L> wanted) {
  using F = Float<L>;
  F zero(0.0F), tiny(1e-12F);
  F centre = clamp<L>(u - wanted, zero, s.run), ahead = clamp<L>(wanted, u - s.run, u);
  F end = s.z0 + s.slope * centre, r2 = ahead * ahead + v * v;
  if constexpr (form == Form::ball) {
    F drop = root<L>(s.radius * s.radius - r2);
    return {end + (s.radius - drop), centre, ahead, F(1.0F) / L::max(drop, tiny)};
  } else if constexpr (form == Form::bull) {
    F r = L::sqrt(r2), out = L::max(r - s.flat_radius, zero), drop = root<L>(s.rise * s.rise - out * out);
    return {end + (s.rise - drop), centre, ahead, out / L::max(drop * r, tiny)};
  } else {
    // An edge has many tangent planes; between the ends, the one that holds the motion is the sweep's.
    auto sliding = ahead == wanted && wanted > F(1e-6F);
    if constexpr (form == Form::flat)
      return {end, centre, ahead, L::select(sliding, s.slope, zero) / L::max(wanted, tiny)};
    // A floor is cut by the very edge of the flat end, where a steep flank would magnify the rounding of r.
    F r = L::sqrt(r2), out = L::select(r > s.flat_radius * F(1.0000004F), r - s.flat_radius, zero);
    return {end + s.flank * out, centre, ahead,
            L::select(sliding, s.slope, L::select(out > zero, s.flank, zero)) /
                L::max(L::select(sliding, wanted, r), tiny)};
  }
}

template <class L, Form form>
MILLSTOCK_INLINE Float<L> height(const Sweeps<L>& s, const Point<L>& point) {
  return touch<L, form>(s, point.u, point.v, lead<L, form>(s, point.v)).height;
}

/// Where to take a support plane for a point. Planes at the rim are too steep to bound anything, so a point near
/// or past it is pulled toward the segment.
template <class L>
struct Anchor {
  Float<L> u, v;
  Float<L> back_u, back_v;  ///< From there to the point.
};

/// The anchor is within r of the segment, where `tightness` is 1 / (2 r²).
template <class L>
MILLSTOCK_INLINE Anchor<L> anchor(const Point<L>& point, Float<L> tightness) {
  using F = Float<L>;
  F pull = clamp<L>(point.distance * tightness - F(0.5F), F(0.0F), F(1.0F));  // 1.5 - t / 2 <= 1 / sqrt(t)
  F back_u = pull * point.beyond, back_v = pull * point.v;
  return {point.u - back_u, point.v - back_v, back_u, back_v};
}

/// A plane that the sweep is nowhere below.
template <class L>
struct Plane {
  Float<L> height;  ///< Over the point.
  Float<L> dx, dy;
};

/// It holds even if the contact is inexact.
template <class L>
MILLSTOCK_INLINE Plane<L> support(const Sweeps<L>& s, const Anchor<L>& at, const Contact<L>& contact) {
  using F = Float<L>;
  F du = contact.steepness * contact.ahead, dv = contact.steepness * at.v;
  // The piece's plane sinks this much as the piece slides to the worse end of the segment.
  F excess = s.slope - du, sink = L::max(excess * contact.centre, excess * (contact.centre - s.run));
  return {contact.height - sink + du * at.back_u + dv * at.back_v, du * s.ux - dv * s.uy, du * s.uy + dv * s.ux};
}

/// Where a walk from inside the footprint leaves it.
template <class L>
struct Exit {
  Float<L> distance;
  Float<L> height;  ///< Of the sweep's rim there.
};

/// (du, dv) is a unit vector, the same in every lane. The walk stops at `limit` if it has not left by then.
template <class L>
MILLSTOCK_INLINE Exit<L> leave(const Sweep& sweep, const Point<L>& point, float du, float dv, float limit) {
  using F = Float<L>;
  // The walk leaves through the disc of the piece that stands where the walk would cross the footprint's side.
  const float side = dv < 0 ? -sweep.radius : sweep.radius;
  const float along = du / (dv * dv > 1e-24F ? dv : dv < 0 ? -1e-12F : 1e-12F);
  F zero(0.0F), run(sweep.run);
  F u = point.u - clamp<L>(point.u + (F(side) - point.v) * F(along), zero, run), miss = u * F(dv) - point.v * F(du);
  F distance = L::min(root<L>(F(sweep.radius * sweep.radius) - miss * miss) - (u * F(du) + point.v * F(dv)), F(limit));
  return {distance, F(sweep.z0) + F(sweep.slope) * clamp<L>(point.u + distance * F(du), zero, run) + F(sweep.rise)};
}

}  // namespace millstock::envelope
