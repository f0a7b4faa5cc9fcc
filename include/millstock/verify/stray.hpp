// How far a move is from its chord, along which the tip goes straight and the axis turns evenly.
#pragma once

#include <algorithm>
#include <utility>

#include "millstock/gcode/move.hpp"

namespace millstock::verify {

struct Stray {
  float tip = 0, axis = 0;

  static constexpr float unknown = 1e9F;
  static constexpr double max_turn = 0.5;  ///< Radians. Beyond this a chord says nothing.
};

/// A point on the part is no further than this from any pivot, however the axes stand.
inline double lever(const Kinematics& kinematics, const Vec3& point) {
  double length = 0;
  Vec3 last = point;
  for (const RotaryAxis& axis : kinematics.chain())
    length += axis.mount == Mount::head ? 2 * axis.pivot.norm() : (axis.pivot - std::exchange(last, axis.pivot)).norm();
  return length;
}

/// Whether the tip's height changes evenly.
inline bool curves_level(const Move& move) {
  return !move.swings() && (move.kind != MoveKind::arc || move.arc.normal.head<2>().isZero(0));
}

/// Over any `share` of it. A curve is within an eighth of its second derivative of its chord.
inline Stray stray(const Helix& helix, double share) {
  return {float(share * share / 8 * helix.angle() * helix.length() * 1.001), 0};
}

inline Stray stray(const Move& move, double share) {
  if (!move.swings()) return move.kind == MoveKind::arc ? stray(move.helix(), share) : Stray{};
  const double eighth = share * share / 8, turn = radians((move.to_angles - move.from_angles).lpNorm<1>());
  double arm = move.tcp ? 0 : std::max(lever(*move.kinematics, move.from), lever(*move.kinematics, move.to));
  double travel = move.tcp ? 0 : (move.to - move.from).norm() + arm * turn, curl = 0;
  if (move.kind == MoveKind::arc) {
    travel += move.length();
    arm += travel;
    curl = travel * radians(move.swing().degrees());
  }
  return {float(eighth * (arm * turn * turn + 2 * travel * turn + curl)),
          turn * share > Stray::max_turn ? Stray::unknown : float(2 * eighth * turn * turn)};
}

}  // namespace millstock::verify
