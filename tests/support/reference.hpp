// The cut, done plainly: every move over every point, in double precision, by searching along the move. It shares
// no formula with the library, and takes each tool's outline straight from its sizes.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "millstock/gcode/move.hpp"
#include "millstock/tool/tool.hpp"

namespace millstock::reference {

inline constexpr double micron = 1e-3;

/// Of a function that falls and then rises, by golden section.
template <class Function>
double minimum(const Function& value, double low, double high) {
  const double golden = std::numbers::phi - 1;
  double inner = low + golden * (high - low), least = value(inner);  // `inner` is nearer to `high`
  for (int i = 0; i < 48; ++i) {
    const double other = high - golden * (high - low), there = value(other);
    if (there < least) {
      high = std::exchange(inner, other);
      least = there;
    } else {
      low = std::exchange(high, other);
    }
  }
  return least;
}

/// A stretch of a tool's outline that is convex, taken as flat from its inner radius to the axis.
struct Band {
  const Tool* tool;
  double inner, outer;

  [[nodiscard]] double height(double radius) const;
};

inline double slope_of(const Tool& tool) { return 1 / std::tan(radians((tool.angle > 0 ? tool.angle : 118) / 2)); }

inline double corner_height(double radius, double outer, double corner) {
  const double out = std::clamp(radius - (outer - corner), 0.0, corner);
  return corner - std::sqrt(corner * corner - out * out);
}

/// Where a taper's corner meets its flank.
inline double tangent_radius(const Tool& tool) {
  return tool.diameter / 2 - tool.corner_radius + tool.corner_radius * slope_of(tool) / std::hypot(1.0, slope_of(tool));
}

inline double flute_radius(const Tool& tool) {
  if (tool.shape == Shape::profile) return tool.profile.back().diameter / 2;
  if (tool.shape != Shape::taper) return tool.diameter / 2;
  const double tangent = tangent_radius(tool);
  return tangent + (tool.flute_length - corner_height(tangent, tool.diameter / 2, tool.corner_radius)) / slope_of(tool);
}

inline double Band::height(double radius) const {
  const Tool& t = *tool;
  if (inner >= flute_radius(t)) return t.flute_length;  // the shank
  radius = std::clamp(radius, inner, outer);
  if (t.shape == Shape::vbit || t.shape == Shape::drill)
    return std::max(0.0, radius - t.tip_diameter / 2) * slope_of(t);
  if (t.shape == Shape::taper) {
    const double tangent = tangent_radius(t);
    return corner_height(std::min(radius, tangent), t.diameter / 2, t.corner_radius) +
           std::max(0.0, radius - tangent) * slope_of(t);
  }
  if (t.shape != Shape::profile) return corner_height(radius, outer, t.shape == Shape::ball ? outer : t.corner_radius);
  const auto above = std::ranges::find(t.profile, 2 * outer, &ProfilePoint::diameter);
  const double from = above == t.profile.begin() ? 0 : (above - 1)->height;
  return from + (above->height - from) * (radius - inner) / (outer - inner);
}

inline std::vector<Band> bands_of(const Tool& tool) {
  std::vector<Band> bands;
  const auto widen = [&](double radius) {
    const double inner = bands.empty() ? 0 : bands.back().outer;
    if (radius > inner) bands.push_back({&tool, inner, radius});
  };
  for (const ProfilePoint& point : tool.profile) widen(point.diameter / 2);
  widen(flute_radius(tool));
  if (tool.flute_length > 0) widen(tool.shank_diameter / 2);
  return bands;
}

/// The lowest that a band gets within `grow` of the point, in plan, on a straight move; infinity if it never is.
/// With `grow` negative, the band is that much thinner.
inline double lowest(const Band& band, const Move& move, double x, double y, double grow) {
  const Eigen::Vector2d offset(x - move.from.x(), y - move.from.y()), step = (move.to - move.from).head<2>();
  const double reach = band.outer + grow, run2 = step.squaredNorm();
  double low = 0, high = 1;
  if (run2 > 1e-20) {
    const double nearest = offset.dot(step) / run2, spare = reach * reach - (offset - nearest * step).squaredNorm();
    if (spare < 0) return HUGE_VAL;
    low = std::max(0.0, nearest - std::sqrt(spare / run2));
    high = std::min(1.0, nearest + std::sqrt(spare / run2));
  }
  if (reach <= 0 || low > high || (run2 <= 1e-20 && offset.norm() > reach)) return HUGE_VAL;
  const auto z = [&](double t) {
    return move.from.z() + t * (move.to.z() - move.from.z()) + band.height((offset - t * step).norm() - grow);
  };
  return minimum(z, low, high);
}

/// Straight moves, whose tool numbers count in `tools`.
class Cut {
 public:
  Cut(const std::vector<Tool>& tools, const std::vector<Move>& moves, double top) : moves_(moves), top_(top) {
    for (const Tool& tool : tools) bands_.push_back(bands_of(tool));
  }

  [[nodiscard]] double height_after(const Move& move, double x, double y, double grow) const {
    double z = top_;
    for (const Band& band : bands_[std::size_t(move.tool)]) z = std::min(z, lowest(band, move, x, y, grow));
    return z;
  }

  [[nodiscard]] double height(double x, double y, double grow) const {
    double z = top_;
    for (const Move& move : moves_) z = std::min(z, height_after(move, x, y, grow));
    return z;
  }

  /// Whether the surface passes within `tolerance` of a point, measured normal to itself.
  [[nodiscard]] bool passes_near(const Vec3& at, double tolerance) const {
    const double each = tolerance / std::numbers::sqrt2;  // in plan, and in height
    return (at.z() >= height(at.x(), at.y(), each) - each && at.z() <= height(at.x(), at.y(), -each) + each) ||
           finds_both_sides(at, tolerance);
  }

 private:
  /// Whether a grid of upright lines finds both material and air in a ball.
  [[nodiscard]] bool finds_both_sides(const Vec3& centre, double radius) const {
    bool material = false, air = false;
    for (int i = -10; i <= 10; ++i) {
      for (int j = -10; j <= 10; ++j) {
        if (i * i + j * j > 100) continue;
        const double above = height(centre.x() + i * radius / 10, centre.y() + j * radius / 10, 0) - centre.z(),
                     half = radius / 10 * std::sqrt(100 - i * i - j * j);
        material |= above >= -half;
        air |= above <= half;
      }
    }
    return material && air;
  }

  std::vector<std::vector<Band>> bands_;
  const std::vector<Move>& moves_;
  double top_;
};

}  // namespace millstock::reference
