// How much of a tool, standing or swept, may be in the blank.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "millstock/stock/blank.hpp"
#include "millstock/stock/voxel/segments.hpp"

namespace millstock::cutting {

/// The most that the voxel formulas are off for a sweep, within `lever` of the tip.
inline double stray(const Pose& from, const Pose& to, double lever) {
  return from.axis == to.axis ? 0 : voxel::stray(lever, (to.tip - from.tip).norm(), (to.axis - from.axis).norm());
}

class Confines {
 public:
  explicit Confines(const Blank& blank)
      : bounds_(blank.bounds),
        bar_start_(blank.start),
        bar_axis_((blank.end - blank.start).normalized()),
        bar_radius_(blank.round && !blank.surface ? blank.radius : 0) {}

  [[nodiscard]] const Box& bounds() const { return bounds_; }

  /// The heights above the tip between which a cutter may meet the blank.
  [[nodiscard]] std::pair<double, double> heights(const Cutter& cutter, const Pose& pose) const {
    const double low = pose.axis.dot(bounds_.center() - pose.tip) - pose.axis.cwiseAbs().dot(bounds_.sizes()) / 2;
    return {low, exits(cutter, pose).minCoeff()};
  }

  /// How much of the tool may be in the blank, anywhere between two poses.
  [[nodiscard]] double working_length(const Cutter& cutter, const Pose& from, const Pose& to) const {
    return std::clamp(exits(cutter, from).max(exits(cutter, to)).minCoeff(), 0.0, cutter.length);
  }

  /// The radius of so much of the tool, which is the scale on which its load can change.
  static double girth(const Cutter& cutter, double length) {
    return std::max(cutter.radius_at(length), cutter.radius_at(HUGE_VAL) / 32);
  }

  /// Whether the heightfield's formulas hold for the sweep, within the blank.
  [[nodiscard]] bool upright(const Cutter& cutter, const Pose& from, const Pose& to) const {
    return from.axis == Vec3::UnitZ() && to.axis == Vec3::UnitZ() && !cutter.undercuts &&
           std::min(from.tip.z(), to.tip.z()) + cutter.length >= bounds_.max().z();
  }

  /// Around the part of the blank that a sweep may cut, given its working length.
  [[nodiscard]] Box reach(const Cutter& cutter, const Pose& from, const Pose& to, double length) const {
    if (!upright(cutter, from, to)) {
      const Box whole = voxel::reach_of(cutter, from, to, bounds_);
      const double turn = (to.axis - from.axis).norm();
      if (turn > gentle_turn) return whole;
      const Box spine =
          Box(from.tip).extend(to.tip).extend(from.tip + length * from.axis).extend(to.tip + length * to.axis);
      const Vec3 margin = Vec3::Constant(cutter.radius_at(HUGE_VAL) + turn * (length + (to.tip - from.tip).norm()) / 2);
      return whole.intersection(Box(spine.min() - margin, spine.max() + margin));
    }
    const Box tips = Box(from.tip).extend(to.tip);
    const double depth = bounds_.max().z() - tips.min().z(), radius = cutter.radius_at(depth);
    if (depth <= 0) return {};
    return Box(tips.min() - Vec3(radius, radius, 0), tips.max() + Vec3(radius, radius, depth)).intersection(bounds_);
  }

  /// The furthest from the tip that so much of the tool may cut.
  static double lever(const Cutter& cutter, double length) { return length + cutter.radius_at(HUGE_VAL); }

  /// In radians. Over no more, the working length is about what it is at the ends.
  static constexpr double gentle_turn = 0.05;

 private:
  using Exits = Eigen::Array<double, 5, 1>;

  /// The heights at which the tool has left through each of some planes that the blank is behind: three of its box's,
  /// one square to the axis, and one along a bar. Those that the axis does not point well out of are passed over.
  [[nodiscard]] Exits exits(const Cutter& cutter, const Pose& pose) const {
    Exits exits = Exits::Constant(HUGE_VAL);
    const auto leave = [&](int plane, double distance, double cosine) {
      if (cosine <= 0.5) return;
      const double sine = std::sqrt(std::abs(1 - cosine * cosine));
      exits[plane] = (distance + cutter.radius_at(HUGE_VAL) * sine) / cosine;
    };
    const Vec3 above = bounds_.max() - pose.tip, below = pose.tip - bounds_.min();
    const Vec3 ahead = (pose.axis.array() < 0).select(below, above);
    for (int i = 0; i < 3; ++i) leave(i, ahead[i], std::abs(pose.axis[i]));
    exits[3] = ahead.dot(pose.axis.cwiseAbs());
    if (bar_radius_ > 0) {
      const Vec3 outward = (pose.axis - pose.axis.dot(bar_axis_) * bar_axis_).normalized();
      leave(4, bar_radius_ + outward.dot(bar_start_ - pose.tip), outward.dot(pose.axis));
    }
    return exits;
  }

  Box bounds_;
  Vec3 bar_start_, bar_axis_;
  double bar_radius_;  // 0 if the blank is no bar
};

}  // namespace millstock::cutting
