// The tool's path on the part while rotary axes turn.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>

#include "millstock/geometry/arc.hpp"
#include "millstock/machine/kinematics.hpp"

namespace millstock {

/// Degrees, summed over the axes, in one move.
inline constexpr double max_swing = 360.0 * 10'000;

/// Each rotary axis turns evenly. So do the slides go evenly along their line or arc; or, in tool-centre-point mode,
/// the tip does.
class Swing {
 public:
  struct End {
    Vec3 tip, angles;
  };

  /// `arc` is null for a line. It is among slide positions, or in the part's frame with `tcp`.
  Swing(const Kinematics& kinematics, bool tcp, const End& from, const End& to, const Arc* arc)
      : kinematics_(kinematics),
        tcp_(tcp),
        tips_{from.tip, to.tip},
        start_(tcp ? from.tip : kinematics.slides(from.tip, from.angles)),
        end_(tcp ? to.tip : kinematics.slides(to.tip, to.angles)),
        angles_(from.angles),
        turn_(to.angles - from.angles) {
    if (arc != nullptr) helix_.emplace(start_, end_, *arc);
  }

  /// `t` runs from 0 to 1.
  [[nodiscard]] Pose at(double t) const {
    const Vec3 point = point_at(t);
    const Pose pose = kinematics_.pose(point, angles_ + t * turn_);
    return {tcp_ ? point : pose.tip, pose.axis};
  }

  /// All that turns, the arc included. No part of the path bends faster than this.
  [[nodiscard]] double degrees() const { return turn_.lpNorm<1>() + (helix_ ? helix_->angle() / radians(1) : 0); }

  /// Of the tip's path: both within a millionth of its distance from the pivots.
  struct Extent {
    double length = 0;
    Box bounds;
  };

  [[nodiscard]] Extent extent() const {
    return trace(degrees(), [&](double t) {
      return t == 0 ? tips_[0] : t == 1 ? tips_[1] : tcp_ ? point_at(t) : at(t).tip;
    });
  }

  /// Of any curve that turns through so many degrees. Takes each short piece as the parabola through its ends and
  /// its middle.
  template <class Curve>
  static Extent trace(double degrees, const Curve& curve) {
    constexpr double piece_degrees = 3;
    const auto pieces = std::size_t(degrees / piece_degrees) + 1;
    Vec3 start = curve(0);
    Extent extent{0, Box(start)};
    for (std::size_t i = 0; i < pieces; ++i) {
      const Vec3 middle = curve((double(i) + 0.5) / double(pieces)), end = curve(double(i + 1) / double(pieces));
      extent.length += (4 * ((middle - start).norm() + (end - middle).norm()) - (end - start).norm()) / 3;
      const Vec3 slope = (end - start) / 2, bend = start + end - 2 * middle;
      Vec3 extreme = middle;
      for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(slope[axis]) < std::abs(bend[axis])) extreme[axis] -= slope[axis] * slope[axis] / (2 * bend[axis]);
      }
      extent.bounds.extend(extreme).extend(end);
      start = end;
    }
    return extent;
  }

 private:
  [[nodiscard]] Vec3 point_at(double t) const { return helix_ ? helix_->at(t) : Vec3(start_ + t * (end_ - start_)); }

  const Kinematics& kinematics_;
  bool tcp_;
  std::array<Vec3, 2> tips_;
  Vec3 start_, end_, angles_, turn_;
  std::optional<Helix> helix_;
};

}  // namespace millstock
