// A box of space that is searched, and bounds within it.
#pragma once

#include <algorithm>
#include <cmath>

#include "millstock/geometry/space.hpp"

namespace millstock::verify {

/// A value at each corner of a cell. It stands for their interpolation, which is extreme at a corner.
using Corners = Eigen::Array<double, 8, 1>;

struct Cell {
  Vec3 centre, half;

  [[nodiscard]] Box box() const { return {centre - half, centre + half}; }
  [[nodiscard]] double radius() const { return half.norm(); }
  [[nodiscard]] Vec3 corner(int i) const {
    return centre + half.cwiseProduct(Vec3((i & 1) * 2 - 1, (i & 2) - 1, (i >> 1 & 2) - 1));
  }

  /// Of the plane with this value at the centre.
  [[nodiscard]] Corners corners(double value, const Vec3& slope) const {
    const Vec3 rise = slope.cwiseProduct(half);
    const double sum = rise.x() + rise.y(), difference = rise.x() - rise.y();
    const double low = value - rise.z(), high = value + rise.z();
    return Corners(low - sum, low + difference, low - difference, low + sum, high - sum, high + difference,
                   high - difference, high + sum);
  }

  [[nodiscard]] Cell part(int axis, int side) const {
    Cell part = *this;
    part.half[axis] /= 2;
    part.centre[axis] += side * part.half[axis];
    return part;
  }

  /// The error that is worth having here on a surface of this radius, and at least `finest`. Bounds in a cell are
  /// loose by the square of its size anyway.
  [[nodiscard]] double grain(double curve_radius, double finest) const {
    const double size = half.sum() - half.minCoeff() - half.maxCoeff();
    return std::max(std::min(size / 4, size * size / (4 * std::min(curve_radius, 25.0))), finest);
  }
};

/// How deep the points of a cell are in a solid: positive inside it.
struct Sounding {
  double sure;      ///< The centre is at least this deep.
  double most;      ///< And at most this.
  Corners ceiling;  ///< No point of the cell that is inside is deeper.
  Vec3 slope;       ///< Which way it gets deeper.
};

}  // namespace millstock::verify
