// Points and boxes. Lengths are in millimetres everywhere.
#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <cmath>
#include <numbers>

#include "millstock/runtime/error.hpp"

namespace millstock {

using Vec3 = Eigen::Vector3d;
using Box = Eigen::AlignedBox3d;

/// Where a tool stands.
struct Pose {
  Vec3 tip;
  Vec3 axis;  ///< A unit vector, from the tip toward the spindle.
};

inline constexpr double mm_per_inch = 25.4;
inline constexpr double full_turn = 2 * std::numbers::pi;
inline constexpr double max_coordinate = 1e6;  ///< One kilometre.

constexpr double radians(double degrees) { return degrees * (full_turn / 360); }

inline double angle_between(const Vec3& a, const Vec3& b) { return std::atan2(a.cross(b).norm(), a.dot(b)); }

/// The unit vector a share `t` of the way from one to another, which must not be opposite.
inline Vec3 turn_toward(const Vec3& from, const Vec3& to, double t) {
  if (from == to) return from;
  const double angle = angle_between(from, to);
  return angle < 1e-9 ? to : Vec3(std::sin((1 - t) * angle) * from + std::sin(t * angle) * to).normalized();
}

/// The tip goes straight, and the axis turns evenly.
inline Pose between(const Pose& from, const Pose& to, double t) {
  return {from.tip + t * (to.tip - from.tip), turn_toward(from.axis, to.axis, t)};
}

inline double turn_of(const Pose& from, const Pose& to) {
  return from.axis == to.axis ? 0 : angle_between(from.axis, to.axis);
}

/// False for NaN too.
inline bool within_limits(const Vec3& point) { return (point.array().abs() <= max_coordinate).all(); }

namespace detail {
[[noreturn]] inline void refuse_point(const Vec3& point, const char* what) {
  throw Error(message(what, " (", point.x(), ", ", point.y(), ", ", point.z(), ") is ",
                      point.hasNaN() ? "not a number" : "more than 1 km from the origin"));
}
}  // namespace detail

inline void check_point(const Vec3& point, const char* what) {
  if (!within_limits(point)) detail::refuse_point(point, what);
}

}  // namespace millstock
