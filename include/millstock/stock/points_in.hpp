// Which of a few points are inside a sweep, over any lane type L.
//
// The distance from a point to a moving solid is convex in time. So one moment, and the rate there, settle nearly every
// point at a glance. That takes no branch, and only the sweeps left in doubt are then solved.
#pragma once

#include "millstock/stock/heightfield/kernels.hpp"
#include "millstock/stock/kernel_table.hpp"
#include "millstock/stock/voxel/distance.hpp"

namespace millstock::kernel {

/// A bit for each lane. A point that is held is also near.
struct Glance {
  unsigned held, near;
};

/// A point as an end mill sees it, when its axis passes nearest. Rates are with time.
template <class L>
struct Passing {
  Float<L> square, half_rate;  ///< Of the distance from the axis.
  Float<L> sunk, sunk_rate;    ///< Below the top of the corner.
  Float<L> since, until;       ///< The time that the sweep has run, and has left.
};

/// The end mill is all within `corner` of a cylinder of radius `flat`.
template <class L>
MILLSTOCK_INLINE Glance glance(const Passing<L>& at, Float<L> flat, Float<L> corner) {
  using F = Float<L>;
  F zero(0.0F), r = L::sqrt(at.square + F(1e-12F)), out = L::max(r - flat, zero), below = L::max(at.sunk, zero);
  F square = out * out + below * below, limit = corner * L::max(corner, zero);
  // Both are times the distance from the cylinder and r, which spares a root and a division.
  F rate = below * at.sunk_rate * r + out * at.half_rate;
  F least = square * r - L::max(rate * at.since, -rate * at.until);
  return {L::bits(square <= limit), L::bits(least * L::abs(least) <= limit * square * at.square)};
}

template <class L>
MILLSTOCK_INLINE unsigned solve(const Sweep& sweep, const voxel::Vector<L>& p) {
  envelope::Sweeps<L> s = envelope::broadcast<L>(sweep);
  envelope::Point<L> point = envelope::locate<L>(s, p.x, p.y);
  return L::bits(point.distance < Float<L>(sweep.cover) && height<L>(sweep.form, s, point) < p.z);
}

template <class L>
MILLSTOCK_INLINE Glance glance(const Sweep& sweep, const voxel::Vector<L>& p) {
  using F = Float<L>;
  envelope::Sweeps<L> s = envelope::broadcast<L>(sweep);
  envelope::Point<L> point = envelope::locate<L>(s, p.x, p.y);
  F zero(0.0F), along = point.u - point.beyond, above = p.z - (s.z0 + s.rise), sunk = s.slope * along - above;
  auto covered = point.distance < F(sweep.cover);
  if (sweep.form == Form::ball) {
    // It is a capsule, and all that is over its middle.
    F nearest = clamp<L>((point.u + s.slope * above) * F(1 - sweep.lean * sweep.lean), zero, s.run);
    F u = point.u - nearest, w = above - s.slope * nearest;
    const unsigned held = L::bits((covered && sunk < zero) || u * u + w * w + point.v * point.v < F(sweep.cover));
    return {held, held};
  }
  if (sweep.form != Form::bull) return {L::bits(covered && sunk < zero), L::bits(covered && p.z > s.z0)};
  const Glance seen =
      glance<L>({point.distance, -point.beyond, sunk, s.slope, along, s.run - along}, s.flat_radius, s.rise);
  return {seen.held, seen.near & L::bits(covered)};
}

template <class L>
MILLSTOCK_INLINE unsigned solve(const voxel::Sweep& sweep, const voxel::Vector<L>& p) {
  voxel::Reach<L> found = voxel::reach<L>(voxel::broadcast<L>(sweep), p, far, height_tie);
  return L::bits(found.low + found.high < Float<L>(0.0F));
}

template <class L>
MILLSTOCK_INLINE Glance glance(const voxel::Sweep& sweep, const voxel::Vector<L>& p) {
  using F = Float<L>;
  voxel::Sweeps<L> s = voxel::broadcast<L>(sweep);
  voxel::Vector<L> m = voxel::in_tool_frame<L>(s, p), motion = voxel::motion_of<L>(s, m);
  F half(0.5F), speed = motion.x * motion.x + (motion.y * motion.y + F(1e-18F));
  F nearest = clamp<L>(-(m.x * motion.x + m.y * motion.y) / speed, -half, half);
  F x = m.x + nearest * motion.x, y = m.y + nearest * motion.y, z = m.z + nearest * motion.z, square = x * x + y * y;
  const unsigned covered = L::bits(square < s.radius * s.radius && m.z + L::abs(motion.z) * half > s.low);
  if (sweep.side_z != 0) return {0, covered};
  const Glance seen =
      glance<L>({square, x * motion.x + y * motion.y, s.corner_z - z, -motion.z, half + nearest, half - nearest},
                s.corner_r, s.round);
  return {covered & seen.held & L::bits(z > s.low && z < L::min(s.high, s.mirror * half)), covered & seen.near};
}

template <class L, class AnySweep>
void points_in(const AnySweep* sweeps, std::size_t count, const PointBatch& points, std::uint16_t* masks) {
  constexpr std::size_t chunk = 32;
  for (int lane = 0; lane < 16; lane += L::width) {
    const unsigned wanted = points.wanted >> lane & ((1U << L::width) - 1);
    if (wanted == 0 && lane > 0) continue;
    voxel::Vector<L> p{load<L>(points.x + lane), load<L>(points.y + lane), load<L>(points.z + lane)};
    for (std::size_t first = 0; first < count; first += chunk) {
      std::uint64_t doubted = 0;
      for (std::size_t i = first; i < count && i < first + chunk; ++i) {
        const Glance seen = glance<L>(sweeps[i], p);
        masks[i] = std::uint16_t((lane > 0 ? masks[i] : 0U) | (seen.held & wanted) << lane);
        doubted |= std::uint64_t{(seen.near & ~seen.held & wanted) != 0} << (i - first);
      }
      for (; doubted != 0; doubted &= doubted - 1) {
        const std::size_t i = first + std::size_t(L::lowest_bit(doubted));
        masks[i] = std::uint16_t(masks[i] | (solve<L>(sweeps[i], p) & wanted) << lane);
      }
    }
  }
}

}  // namespace millstock::kernel
