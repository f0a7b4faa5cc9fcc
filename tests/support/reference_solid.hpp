// The distance to what a tool sweeps, done plainly: in double precision, by searching along the true motion. It
// shares no formula with the library, and takes each tool's outline straight from its sizes.
#pragma once

#include <functional>
#include <vector>

#include "support/reference.hpp"

namespace millstock::reference {

using Outline = std::vector<Eigen::Vector2d>;  ///< Radius and height, from the axis round to the axis.

/// The signed distance to a convex part of a tool, from a radius and a height.
using Part = std::function<double(const Eigen::Vector2d&)>;

/// A convex outline grown by a ball, and ended at `top`.
inline Part grown(const Outline& outline, double ball, double top) {
  return [=](const Eigen::Vector2d& at) {
    double nearest = HUGE_VAL;
    bool inside = true;
    for (std::size_t i = 1; i < outline.size(); ++i) {
      const Eigen::Vector2d side = outline[i] - outline[i - 1], offset = at - outline[i - 1];
      nearest = std::min(
          nearest, (offset - std::clamp(offset.dot(side) / (side.squaredNorm() + 1e-300), 0.0, 1.0) * side).norm());
      inside &= side.x() * offset.y() >= side.y() * offset.x();
    }
    inside &= at.y() > outline.front().y() && at.y() < outline.back().y();
    return std::max((inside ? -nearest : nearest) - ball, at.y() - top);
  };
}

inline std::vector<Part> undercutting_parts(const Tool& tool) {
  const double radius = tool.diameter / 2, flutes = tool.flute_length, corner = tool.corner_radius;
  if (tool.shape == Shape::lollipop) return {grown({{0, radius}, {0, radius}}, radius, HUGE_VAL)};
  if (tool.shape == Shape::tslot)
    return {grown({{0, corner}, {radius - corner, corner}, {radius - corner, flutes - corner}, {0, flutes - corner}},
                  corner, HUGE_VAL)};
  if (tool.shape == Shape::dovetail)
    return {grown({{0, 0}, {radius, 0}, {radius - flutes / std::tan(radians(tool.angle)), flutes}, {0, flutes}}, 0,
                  HUGE_VAL)};
  if (tool.shape == Shape::barrel) {
    return {[=, arc = tool.barrel_radius](const Eigen::Vector2d& at) {
      return std::max(std::hypot(at.x() + arc - radius, at.y() - flutes / 2) - arc,
                      std::abs(at.y() - flutes / 2) - flutes / 2);
    }};
  }
  std::vector<Part> parts;
  for (std::size_t i = 1; i < tool.profile.size() && !std::ranges::is_sorted(tool.profile, {}, &ProfilePoint::diameter);
       ++i) {
    const ProfilePoint &low = tool.profile[i - 1], &high = tool.profile[i];
    if (high.height > low.height)
      parts.push_back(
          grown({{0, low.height}, {low.diameter / 2, low.height}, {high.diameter / 2, high.height}, {0, high.height}},
                0, HUGE_VAL));
  }
  return parts;
}

/// The tool must have a stickout above all of its shape, unless it undercuts.
inline std::vector<Part> parts_of(const Tool& tool) {
  std::vector<Part> parts = undercutting_parts(tool);
  if (!parts.empty()) return parts;
  const double top = tool.stickout, above = 2 * top;
  for (const Band& band : bands_of(tool)) {
    const double corner = band.inner > 0 ? 0 : tool.shape == Shape::ball ? band.outer : tool.corner_radius;
    if (corner > 0)
      parts.push_back(
          grown({{0, corner}, {tool.diameter / 2 - corner, corner}, {tool.diameter / 2 - corner, above}, {0, above}},
                corner, top));
    if (corner > 0 && tool.shape != Shape::taper) continue;
    const double foot = tool.shape == Shape::taper && band.inner == 0 ? tangent_radius(tool)
                                                                      : std::max(band.inner, tool.tip_diameter / 2);
    parts.push_back(grown({{0, band.height(foot)},
                           {foot, band.height(foot)},
                           {band.outer, band.height(band.outer)},
                           {band.outer, above},
                           {0, above}},
                          0, top));
  }
  return parts;
}

/// What the table does to the slides' frame, and the head to the tool's.
inline Eigen::Isometry3d turn_of(Mount mount, const Kinematics& kinematics, const Vec3& angles) {
  Eigen::Isometry3d turn = Eigen::Isometry3d::Identity();
  for (const RotaryAxis& axis : kinematics.chain()) {
    if (axis.mount == mount)
      turn.translate(axis.pivot)
          .rotate(Eigen::AngleAxisd(radians(angles[axis.index()]), axis.direction))
          .translate(-axis.pivot);
  }
  return turn;
}

/// Of an arc of less than a whole turn, in radians.
inline double angle_of(const Move& move) {
  const auto& [centre, normal, turns] = move.arc;
  const Vec3 from = normal.cross(move.from - centre), to = normal.cross(move.to - centre);
  return std::numbers::pi + std::atan2(-normal.dot(from.cross(to)), -from.dot(to));
}

/// A move is an arc or swings, but not both.
inline std::function<Pose(double)> motion_of(const Move& move) {
  if (move.kind == MoveKind::arc) {
    return [&move, &arc = move.arc, angle = angle_of(move)](double t) {
      const Vec3 rise = arc.normal.dot(move.to - move.from) * arc.normal;
      return Pose{arc.centre + Eigen::AngleAxisd(t * angle, arc.normal) * (move.from - arc.centre) + t * rise,
                  move.to_axis};
    };
  }
  if (!move.swings())
    return [&](double t) {
      return Pose{move.from + t * (move.to - move.from), turn_toward(move.from_axis, move.to_axis, t)};
    };
  const auto slides = [&](const Vec3& tip, const Vec3& angles) -> Vec3 {
    return turn_of(Mount::table, *move.kinematics, angles).inverse() * tip -
           turn_of(Mount::head, *move.kinematics, angles).translation();
  };
  return [&move, from = slides(move.from, move.from_angles), to = slides(move.to, move.to_angles)](double t) {
    const Vec3 angles = move.from_angles + t * (move.to_angles - move.from_angles);
    const Eigen::Isometry3d tool = turn_of(Mount::table, *move.kinematics, angles) *
                                   Eigen::Translation3d(from + t * (to - from)) *
                                   turn_of(Mount::head, *move.kinematics, angles);
    return Pose{move.tcp ? Vec3(move.from + t * (move.to - move.from)) : Vec3(tool.translation()),
                tool.linear().col(2)};
  };
}

/// The least of a part's distance along a curve in the tool's frame, or `least` if that is less. It may have several
/// minima there, but only one on a chord; so chords are halved until they are near enough, or cannot matter.
template <class Curve>
double least_along(const Part& part, const Curve& curve, double low, double high, double least) {
  const double middle = (low + high) / 2;
  const Vec3 from = curve(low), to = curve(high);
  const double stray = 2 * (curve(middle) - (from + to) / 2).norm();  // twice, for it need not be a parabola
  const double on_chord = minimum(
      [&](double t) {
        const Vec3 at = from + t * (to - from);
        return part({at.head<2>().norm(), at.z()});
      },
      0, 1);
  if (on_chord - stray >= least) return least;
  if (stray < micron / 100 + std::abs(on_chord) / 1000) return std::min(least, on_chord);
  return least_along(part, curve, middle, high, least_along(part, curve, low, middle, least));
}

/// Moves whose tool numbers count in `tools`.
class Swept {
 public:
  Swept(const std::vector<Tool>& tools, const std::vector<Move>& moves) : moves_(moves) {
    for (const Tool& tool : tools) parts_.push_back(parts_of(tool));
  }

  /// Negative inside. It is at most `least`.
  [[nodiscard]] double distance(const Move& move, const Vec3& point, double least = HUGE_VAL) const {
    const double turn = move.swings()                ? radians((move.to_angles - move.from_angles).lpNorm<1>())
                        : move.kind == MoveKind::arc ? angle_of(move) / 4
                                                     : angle_between(move.from_axis, move.to_axis);
    const int stretches = 1 + int(turn / 0.04);  // each is nearly a parabola
    const Vec3 side = move.from_axis.unitOrthogonal();
    const auto seen_from_tool = [&, motion = motion_of(move)](double t) {
      const auto [tip, axis] = motion(t);
      const Vec3 offset = point - tip, across = axis.cross(side).normalized();
      return Vec3(offset.dot(across.cross(axis)), offset.dot(across), offset.dot(axis));
    };
    for (const Part& part : parts_[std::size_t(move.tool)]) {
      for (int i = 0; i < stretches; ++i)
        least = least_along(part, seen_from_tool, double(i) / stretches, (i + 1.0) / stretches, least);
    }
    return least;
  }

  [[nodiscard]] double distance(const Vec3& point, double least = HUGE_VAL) const {
    for (const Move& move : moves_) least = distance(move, point, least);
    return least;
  }

 private:
  std::vector<std::vector<Part>> parts_;
  const std::vector<Move>& moves_;
};

}  // namespace millstock::reference
