// One solid of a tool, moved over a span of the track.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "millstock/stock/voxel/distance.hpp"
#include "millstock/stock/voxel/segments.hpp"
#include "millstock/verify/cell.hpp"
#include "millstock/verify/track.hpp"

namespace millstock::verify {

/// The voxel kernels' formulas in double precision, so that no block needs coordinates of its own.
struct DoubleLanes {
  using Float = double;

  static double min(double a, double b) { return b < a ? b : a; }
  static double max(double a, double b) { return a < b ? b : a; }
  static double sqrt(double a) { return std::sqrt(a); }
  static double select(bool mask, double yes, double no) { return mask ? yes : no; }
  static unsigned bits(bool mask) { return mask ? 1 : 0; }
};

using SweptSolid = voxel::SweepOf<double>;

/// `from` and `to` are less than a half turn apart.
inline SweptSolid swept_solid(const Solid& s, const Pose& from, const Pose& to) {
  const double turn = turn_of(from, to);
  const auto [hinge, across, axis] = turn == 0 && from.axis.z() == 1
                                         ? std::array<Vec3, 3>{Vec3::UnitX(), Vec3::UnitY(), Vec3::UnitZ()}
                                         : voxel::frame_between(from, to, turn);
  const Vec3 middle = (from.tip + to.tip) / 2, back = from.tip - to.tip;
  return {{hinge.x(), hinge.y(), hinge.z()},
          {across.x(), across.y(), across.z()},
          {axis.x(), axis.y(), axis.z()},
          {-hinge.dot(middle), -across.dot(middle), -axis.dot(middle)},
          {hinge.dot(back), across.dot(back), axis.dot(back)},
          turn,
          s.corner_r,
          s.corner_z,
          s.side_r,
          s.side_z,
          s.round,
          s.low,
          s.high,
          s.radius,
          s.mirror};
}

/// To within `precision`, unless it is surely more than `far`. Most often the moment at which the tool's axis passes
/// nearest settles it.
inline voxel::Reach<DoubleLanes> reach(const SweptSolid& solid, const Vec3& point, double precision,
                                       double far = HUGE_VAL) {
  const voxel::Vector<DoubleLanes> at{point.x(), point.y(), point.z()};
  const auto middle = voxel::in_tool_frame<DoubleLanes>(solid, at),
             motion = voxel::motion_of<DoubleLanes>(solid, middle);
  const double below = solid.corner_r == 0 && solid.round > 0 ? std::min(middle.z - solid.corner_z, 0.0) : 0;  // a ball
  const double square = motion.x * motion.x + motion.y * motion.y + (below < 0 ? motion.z * motion.z : 0);
  const double toward = -(middle.x * motion.x + middle.y * motion.y + below * motion.z);
  const double time = square > 1e-18 ? std::clamp(toward / square, -0.5, 0.5) : std::copysign(0.5, motion.z);
  const auto [_, high, rate, x, y, z, r] = voxel::probe<DoubleLanes>(solid, middle, motion, time);
  const double low = high - rate * time - std::abs(rate) / 2;
  if (high - low > precision && low < far)
    return voxel::reach<DoubleLanes>(solid, at, float(precision), float(precision));
  const Vec3 gradient = x * Vec3(solid.x) + y * Vec3(solid.y) + z * Vec3(solid.z);
  return {low, high, {gradient.x(), gradient.y(), gradient.z()}, r};
}

/// In the blank's frame. It is the sweep along the span's chord, give or take an error.
class Sweep {
 public:
  Span span;

  Sweep(const Track& track, const Span& over, const Solid& solid) : span(over), track_(&track), solid_(&solid) {
    const Eigen::Isometry3d& to_blank = span.stroke->to_blank;
    auto [from, to, stray, tips] = track.chord(span);
    if (span.stroke->moved) {
      for (Pose* end : {&from, &to}) *end = {to_blank * end->tip, to_blank.linear() * end->axis};
      tips.transform(to_blank);
    }
    const double arm = std::min(solid.high, max_coordinate) + solid.radius, bend = (to.axis - from.axis).norm();
    const double travel = (to.tip - from.tip).norm(), turn = 1.1 * bend;
    const double sway = bend > Stray::max_turn ? Stray::unknown : arm * (stray.axis + turn * turn / 8);
    length_ = travel + arm * turn;
    error_ = stray.tip + sway + travel * turn / 4;
    if (error_ < Stray::unknown) form_ = swept_solid(solid, from, to);
    const Box spine = Box(solid.low * from.axis)
                          .extend(solid.high * from.axis)
                          .extend(solid.low * to.axis)
                          .extend(solid.high * to.axis);
    const Vec3 girth =
        solid.radius * ((1 - from.axis.array().square()).max(0).sqrt() + turn).min(1) + std::min(sway, 2 * arm);
    about_tip_ = {spine.min() - girth, spine.max() + girth};
    bounds_ = {tips.min() + about_tip_.min(), tips.max() + about_tip_.max()};
  }

  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] double length() const { return length_; }
  [[nodiscard]] double error() const { return error_; }
  [[nodiscard]] double turn() const { return form_.turn; }
  [[nodiscard]] Vec3 axis() const { return Vec3(form_.z); }
  [[nodiscard]] bool vague() const { return error_ >= Stray::unknown; }
  [[nodiscard]] bool coarse(const Cell& cell, double finest) const {
    return error_ > cell.grain(solid_->radius, finest);
  }
  [[nodiscard]] Sweep over(const Span& part) const { return {*track_, part, *solid_}; }

  /// Calls `visit(part)` for its halves, less what does not reach a place before `time`, which is quick to leave out.
  template <class Visit>
  void for_each_half(const Box& place, double time, const Visit& visit) const {
    const Box near(place.min() - about_tip_.max(), place.max() - about_tip_.min());
    const auto matters = [&](const Span& part) {
      return part.begin < time && (!part.several() || span.stroke->moved || track_->tips(part).intersects(near));
    };
    for (Span half : span.halves()) {
      bool wanted = matters(half);
      while (wanted && half.several()) {
        const auto [early, late] = half.halves();
        const bool early_matters = matters(early), late_matters = matters(late);
        if (early_matters && late_matters) break;
        half = early_matters ? early : late;
        wanted = early_matters || late_matters;
      }
      if (wanted) visit(over(half));
    }
  }

  [[nodiscard]] bool repeats(const Sweep& other) const {
    return error_ == 0 && other.error_ == 0 && std::memcmp(&form_, &other.form_, sizeof form_) == 0;  // NOLINT
  }

  /// Beyond any `cap`, it may be rough. `overhang` is set to a little more than 0 where the cell may reach past the rim
  /// of a flat end.
  Sounding sound(const Cell& cell, double finest, double cap, double* overhang = nullptr) const {
    const double grain = cell.grain(solid_->radius, finest), radius = cell.radius();
    const auto found =
        reach(form_, cell.centre, std::max(grain, error_ / 4), cap > 0 ? cap + radius + error_ : HUGE_VAL);
    const Vec3 slope(-found.gradient.x, -found.gradient.y, -found.gradient.z);
    if (overhang != nullptr) *overhang = grain * std::clamp((found.r - form_.corner_r) / radius + 1, 0.0, 2.0);
    return {-found.high - error_, error_ - found.low, cell.corners(error_ - found.low + form_.turn * radius / 2, slope),
            slope};
  }

  /// Another ceiling: the plane that touches the sweep furthest along `way`. It clears a rim that slides on a face.
  [[nodiscard]] Corners facing(const Cell& cell, Vec3 way) const {
    const Vec3 axis(form_.z);
    if (way.dot(axis) > 0 && form_.high > max_coordinate) way -= way.dot(axis) * axis;
    if (way.norm() < 0.1) return Corners::Constant(HUGE_VAL);
    way.normalize();
    const Vec3 own(way.dot(Vec3(form_.x)), way.dot(Vec3(form_.y)), way.dot(axis));
    const double out = own.head<2>().norm(), up = std::abs(own.z()) < 1e-15 ? 0 : own.z();
    double furthest = form_.radius * out + (up > 0 ? form_.high : form_.low) * up;
    if (form_.side_z * out >= form_.side_r * up)
      furthest = std::min(furthest, form_.corner_r * out + form_.corner_z * up + form_.round);
    const auto [x, y, z] =
        voxel::in_tool_frame<DoubleLanes>(form_, {cell.centre.x(), cell.centre.y(), cell.centre.z()});
    const double travel =
        std::abs(own.dot(Vec3(form_.drift))) + form_.turn * (std::sqrt(y * y + z * z) + cell.radius());
    const double by_chord = furthest - own.dot(Vec3(x, y, z)) + travel / 2 + error_;
    const Vec3 corner = (way.array() > 0).select(bounds_.max(), bounds_.min());
    return cell.corners(std::min(by_chord, way.dot(corner - cell.centre)), -way);
  }

  /// No point of the cell is further outside it than this. `slopes` gets the steepest along each axis.
  Corners clearance(const Cell& cell, double finest, Vec3& slopes) const {
    Corners corners;
    slopes.setZero();
    for (int i = 0; i < 8; ++i) {
      const auto found = reach(form_, cell.corner(i), cell.grain(solid_->radius, finest));
      corners[i] = found.high;
      slopes = slopes.cwiseMax(Vec3(found.gradient.x, found.gradient.y, found.gradient.z).cwiseAbs());
    }
    return corners + (error_ + form_.turn * cell.radius() / 2);
  }

  /// A flat-ended cylinder's sweep holds what is both above a floor and within its wall. This is how far below the
  /// floor the cell is; nothing for any other solid.
  [[nodiscard]] std::optional<Corners> below_floor(const Cell& cell) const {
    if (form_.round != 0 || form_.side_z != 0 || form_.turn != 0 || form_.mirror < Solid::endless) return {};
    const bool plunges = std::hypot(form_.drift[0], form_.drift[1]) < 1e-9;
    const double floor = form_.low + (plunges ? -0.5 : 0.5) * std::abs(form_.drift[2]);
    return cell.corners(floor - axis().dot(cell.centre) - form_.offset[2] + error_, -axis());
  }

  /// That wall: the same sweep, going on down without end.
  [[nodiscard]] Sweep bottomless() const {
    Sweep wall = *this;
    wall.form_.low = wall.form_.corner_z = -Solid::endless;
    return wall;
  }

 private:
  const Track* track_;
  const Solid* solid_;
  SweptSolid form_ = {};
  Box about_tip_, bounds_;
  double error_, length_;
};

}  // namespace millstock::verify
