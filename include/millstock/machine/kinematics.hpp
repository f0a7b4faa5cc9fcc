// Rotary axes: where they put the tool on the part.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "millstock/geometry/space.hpp"

namespace millstock {

/// A turn about an axis through the origin. Multiples of 90° are exact, and so is whatever lies along the axis.
class Rotation {
 public:
  /// `axis` is a unit vector. Seen from its tip, positive `degrees` turn counter-clockwise.
  Rotation(Vec3 axis, double degrees) : axis_(std::move(axis)) {
    const long long quarters = std::llrint(degrees / 90);
    const double rest = radians(degrees - 90 * double(quarters));
    sine_ = std::sin(rest);
    cosine_ = std::cos(rest);
    for (long long i = quarters & 3; i > 0; --i) sine_ = std::exchange(cosine_, -sine_);
  }

  Vec3 operator*(const Vec3& vector) const {
    const Vec3 along = axis_.dot(vector) * axis_;
    return along + cosine_ * (vector - along) + sine_ * axis_.cross(vector);
  }

  [[nodiscard]] Eigen::Matrix3d matrix() const {
    Eigen::Matrix3d columns;
    for (int i = 0; i < 3; ++i) columns.col(i) = *this * Vec3::Unit(i);
    return columns;
  }

 private:
  Vec3 axis_;
  double sine_, cosine_;
};

enum class Mount { table, head };

/// One rotary axis, as it stands when all of them are at zero.
struct RotaryAxis {
  char letter = 'A';
  Mount mount = Mount::table;
  /// A positive angle turns the tool counter-clockwise about this, relative to the part (ISO 841).
  Vec3 direction = Vec3::UnitX();
  /// Any point on the axis: in the part's frame for a table, and from the tool's tip for a head.
  Vec3 pivot = Vec3::Zero();

  [[nodiscard]] int index() const { return letter - 'A'; }
};

/// The machine with its rotary axes held still. A **slide position** is what X, Y and Z read: where the tip would be
/// on the part if every rotary axis were at zero.
struct Attitude {
  Eigen::Matrix3d turn = Eigen::Matrix3d::Identity();  ///< Of the slides' directions, into the part's frame.
  Vec3 shift = Vec3::Zero();
  Vec3 tool_axis = Vec3::UnitZ();

  [[nodiscard]] Vec3 tip(const Vec3& slides) const { return turn * slides + shift; }
  [[nodiscard]] Vec3 slides(const Vec3& tip) const { return turn.transpose() * (tip - shift); }
};

/// A chain of rotary axes. Angles are in degrees, in the order A, B, C whatever the order of the chain.
class Kinematics {
 public:
  Kinematics() = default;

  /// From the part to the tool: the table that holds the part comes first, and the head that holds the tool last.
  explicit Kinematics(std::vector<RotaryAxis> chain) : chain_(std::move(chain)) {
    for (RotaryAxis& axis : chain_) {
      if (axis.letter < 'A' || axis.letter > 'C' || find(axis.letter) != &axis) {
        throw Error("a machine's rotary axes are A, B and C, each at most once");
      }
      if (!within_limits(axis.direction) || axis.direction.norm() < 1e-9) {
        throw Error(message("rotary axis ", axis.letter, " has no direction"));
      }
      check_point(axis.pivot, "pivot");
      axis.direction.normalize();
    }
    if (!std::ranges::is_sorted(chain_, {}, &RotaryAxis::mount)) {
      throw Error("a table axis follows a head axis", "List the axes from the part to the tool.");
    }
  }

  [[nodiscard]] std::span<const RotaryAxis> chain() const { return chain_; }

  [[nodiscard]] const RotaryAxis* find(char letter) const {
    for (const RotaryAxis& axis : chain_) {
      if (axis.letter == letter) return &axis;
    }
    return nullptr;
  }

  [[nodiscard]] Pose pose(const Vec3& slides, const Vec3& angles) const {
    return carry(slides, angles, [](const Rotation&) {});
  }

  [[nodiscard]] Attitude attitude(const Vec3& angles) const {
    Eigen::Matrix3d turn = Eigen::Matrix3d::Identity();
    const Pose at_zero = carry(Vec3::Zero(), angles, [&](const Rotation& rotation) {
      for (int i = 0; i < 3; ++i) turn.col(i) = rotation * turn.col(i);
    });
    return {turn, at_zero.tip, at_zero.axis};
  }

  /// As the attitude has it, but quicker for one point.
  [[nodiscard]] Vec3 slides(Vec3 tip, Vec3 angles) const {
    for (const RotaryAxis& axis : chain_) {
      if (axis.mount == Mount::head) return tip - pose(Vec3::Zero(), angles).tip;
      const double angle = std::exchange(angles[axis.index()], 0);
      if (angle != 0) tip = axis.pivot + Rotation(axis.direction, -angle) * (tip - axis.pivot);
    }
    return tip;
  }

  /// Whether each axis either lies along Z, or stands still at a whole number of turns.
  [[nodiscard]] bool stays_upright(const Vec3& from, const Vec3& to) const {
    return std::ranges::all_of(chain_, [&](const RotaryAxis& axis) {
      const double angle = from[axis.index()];
      return axis.direction.head<2>().isZero(0) || (angle == to[axis.index()] && std::fmod(angle, 360) == 0);
    });
  }

 private:
  /// From the tool to the part. Calls `turns_table(rotation)` for each of the table's axes that is not at zero.
  template <class Visit>
  Pose carry(const Vec3& slides, const Vec3& angles, const Visit& turns_table) const {
    Pose pose{Vec3::Zero(), Vec3::UnitZ()};
    bool on_table = false;
    for (std::size_t i = chain_.size(); i-- > 0;) {
      const RotaryAxis& axis = chain_[i];
      if (angles[axis.index()] == 0) continue;
      if (axis.mount == Mount::table && !std::exchange(on_table, true)) pose.tip += slides;
      const Rotation rotation(axis.direction, angles[axis.index()]);
      pose = {axis.pivot + rotation * (pose.tip - axis.pivot), rotation * pose.axis};
      if (on_table) turns_table(rotation);
    }
    if (!on_table) pose.tip += slides;
    if (pose.axis.z() > 0 && pose.axis.head<2>().squaredNorm() < 1e-24) pose.axis = Vec3::UnitZ();
    return pose;
  }

  std::vector<RotaryAxis> chain_;
};

/// A common layout. Its letters run from the part to the tool.
struct KinematicsPreset {
  std::string_view name, tables, heads;

  [[nodiscard]] std::vector<RotaryAxis> chain() const {
    std::vector<RotaryAxis> axes;
    for (const char letter : tables) axes.push_back({letter, Mount::table, Vec3::Unit(letter - 'A')});
    for (const char letter : heads) axes.push_back({letter, Mount::head, Vec3::Unit(letter - 'A')});
    return axes;
  }
};

/// Of those with the same letters, the first is the default for a program that turns them.
inline constexpr std::array<KinematicsPreset, 14> kinematics_presets{{
    {"xyz", "", ""},
    {"table-a", "A", ""},
    {"table-b", "B", ""},
    {"table-c", "C", ""},
    {"table-ac", "CA", ""},
    {"table-bc", "CB", ""},
    {"head-a", "", "A"},
    {"head-b", "", "B"},
    {"head-ab", "", "AB"},
    {"head-ac", "", "CA"},
    {"head-bc", "", "CB"},
    {"table-ab", "BA", ""},
    {"head-b-table-a", "A", "B"},
    {"head-b-table-c", "C", "B"},
}};

}  // namespace millstock
