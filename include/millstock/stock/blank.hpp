// The material before any cut.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "millstock/geometry/closed_mesh.hpp"
#include "millstock/stock/blank_mesh.hpp"

namespace millstock {

class Heightfield;
struct Voxels;

/// A box, a cylinder or a closed mesh.
struct Blank {
  Box bounds;
  bool round = false;
  Vec3 start = Vec3::Zero(), end = Vec3::Zero();  ///< Of a cylinder's axis.
  double radius = 0;
  BlankMesh surface = {};
  double volume = 0;        ///< No less than the truth, if a mesh's shells overlap or an earlier job left it.
  bool inside_out = false;  ///< Whether the mesh's triangles face inward.
  /// If the mesh is what an earlier job left, one of these holds its samples, and a stock of the same model and
  /// resolution starts from them exactly. The bounds, and a bar's axis, are then still those of that job's blank.
  std::shared_ptr<const Heightfield> heightfield = nullptr;
  std::shared_ptr<const Voxels> voxels = nullptr;

  static Blank box(const Vec3& corner, const Vec3& opposite) {
    check_point(corner, "stock corner");
    check_point(opposite, "stock corner");
    Blank blank{Box(corner).extend(opposite)};
    if (blank.bounds.sizes().minCoeff() < min_size) throw Error("the stock is less than 0.01 mm across");
    blank.volume = blank.bounds.volume();
    return blank;
  }

  /// `from` and `to` are the centres of its two faces.
  static Blank cylinder(const Vec3& from, const Vec3& to, double diameter) {
    check_point(from, "stock end");
    check_point(to, "stock end");
    if (!(diameter > 0)) throw Error("the stock needs a positive diameter");
    if ((to - from).norm() < min_size) throw Error("the stock is less than 0.01 mm long");
    const Vec3 half = diameter / 2 * (1 - (to - from).normalized().array().square()).max(0).sqrt();
    Blank blank = box(from.cwiseMin(to) - half, from.cwiseMax(to) + half);
    blank.round = true;
    blank.start = from;
    blank.end = to;
    blank.radius = diameter / 2;
    blank.volume = std::numbers::pi * blank.radius * blank.radius * (to - from).norm();
    return blank;
  }

  /// Only its vertices and triangles are read. Throws if it is not closed.
  static Blank mesh(std::shared_ptr<const Mesh> surface) {
    for (const Float3& vertex : surface->vertices) check_point(to_vec(vertex), "mesh vertex");
    check_closed(*surface);
    const Measures measures = measure(*surface);
    Blank blank = box(measures.bounds.min(), measures.bounds.max());
    blank.surface = BlankMesh(std::move(surface));
    blank.volume = std::abs(measures.volume);
    blank.inside_out = measures.volume < 0;
    return blank;
  }

  [[nodiscard]] double top() const { return bounds.max().z(); }
  [[nodiscard]] double thickness() const { return bounds.sizes().z(); }

  /// Whether it is, or was first, round bar.
  [[nodiscard]] bool has_axis() const { return start != end; }

  /// A point on a cylinder's axis: the nearest to the origin. Otherwise the origin.
  [[nodiscard]] Vec3 axis_point() const {
    const Vec3 axis = (end - start).normalized();
    return start - axis.dot(start) * axis;
  }

  /// Whether it is one layer of material on a level bottom, as a heightfield is.
  [[nodiscard]] bool one_layer() const {
    if (heightfield || voxels) return heightfield != nullptr;
    if (!surface) return !round || (end - start).head<2>().norm() < 1e-9;
    return std::ranges::all_of(surface->triangles, [&](const Triangle& triangle) {
      const Vec3 a = to_vec(surface->vertices[triangle[0]]), b = to_vec(surface->vertices[triangle[1]]),
                 c = to_vec(surface->vertices[triangle[2]]);
      const double up = (b - a).cross(c - a).z() * (inside_out ? -1 : 1),
                   longest = std::max((b - a).head<2>().norm(), (c - a).head<2>().norm());
      return up >= -flatness * longest || std::max({a.z(), b.z(), c.z()}) <= bounds.min().z() + flatness;
    });
  }

  /// Whether a point within the bounds is over an upright cylinder. Always, for any other blank.
  [[nodiscard]] bool covers(double x, double y) const {
    return !round || (Eigen::Vector2d(x, y) - start.head<2>()).squaredNorm() < radius * radius;
  }

  static constexpr double min_size = 0.01;
  static constexpr double flatness = 1e-4;  ///< A mesh's face that is this near to upright, or to the bottom, is so.
};

}  // namespace millstock
