// The outline of a cutter, in radius and height from its tip.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "millstock/geometry/space.hpp"
#include "millstock/tool/cutter.hpp"

namespace millstock::cutting {

/// A circle about the tool's axis, with the outward normal of the surface there.
struct Ring {
  double r, z;
  double out, up;
};

/// A line or an arc that never descends.
struct Edge {
  Ring start;
  double length;
  double bend = 0;  ///< The radius of an arc; 0 for a line.

  [[nodiscard]] Ring at(double distance) const {
    const auto [r, z, out, up] = start;
    if (bend == 0) return {r - up * distance, z + out * distance, out, up};
    const double cosine = std::cos(distance / bend), sine = std::sin(distance / bend);
    const double new_out = out * cosine - up * sine, new_up = up * cosine + out * sine;
    return {r + bend * (new_out - out), z + bend * (new_up - up), new_out, new_up};
  }

  /// The part between two heights, which may have no length.
  [[nodiscard]] Edge clipped(double low, double high) const {
    if (bend == 0 && start.out == 0) return {start, start.z >= low && start.z <= high ? length : 0};
    const auto distance_to = [&](double z) {
      if (bend == 0) return std::clamp((z - start.z) / start.out, 0.0, length);
      const double up = std::clamp(start.up + (z - start.z) / bend, -1.0, 1.0);
      return std::clamp(bend * (std::asin(up) - std::asin(start.up)), 0.0, length);
    };
    const double from = distance_to(low);
    return {at(from), distance_to(high) - from, bend};
  }
};

/// The whole surface of each solid. What one hides of another is inside the cutter's own sweep, so meets nothing. But
/// tops that are level with each other hide none, so only the widest of those is kept.
inline std::vector<Edge> outline_of(const std::vector<Solid>& solids) {
  std::vector<Edge> edges;
  std::map<double, double> tops;  // the radius at each height
  for (const Solid& solid : solids) {
    Ring end{solid.corner_r, solid.low, 0, -1};
    const auto extend = [&](double out, double up, double length, double bend) {
      const Edge edge = Edge{{end.r, end.z, out, up}, length, bend}.clipped(solid.low, solid.high);
      if (edge.length > 1e-6) end = edges.emplace_back(edge).at(edge.length);
    };
    const bool rounded = solid.round > 0, mirrored = solid.mirror < Solid::endless;
    const double sine = rounded ? std::min((solid.corner_z - solid.low) / solid.round, 1.0) : 0;
    const double cosine = std::sqrt(1 - sine * sine), arc = solid.round * std::asin(sine);
    end.r = 0;
    extend(0, -1, solid.corner_r + solid.round * cosine, 0);
    if (rounded) {
      extend(cosine, -sine, arc, solid.round);
    } else if (solid.side_z != 0) {
      extend(solid.side_r, solid.side_z, solid.side_z < 0 ? (end.r - solid.radius) / solid.side_z : Solid::endless, 0);
    }
    extend(1, 0, (mirrored ? solid.mirror : solid.high) - (mirrored ? 2 : 1) * end.z, 0);
    if (rounded && mirrored) extend(1, 0, arc, solid.round);
    tops[solid.high] = std::max(tops[solid.high], end.r);
  }
  for (const auto& [height, radius] : tops) {
    if (radius > 1e-6) edges.push_back({{radius, height, 0, 1}, radius});
  }
  return edges;
}

}  // namespace millstock::cutting
