// A rigid solid that can say how deep a point is in it.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "millstock/geometry/triangle_tree.hpp"
#include "millstock/stock/blank.hpp"
#include "millstock/verify/sweep.hpp"

namespace millstock::verify {

/// A copy shares its mesh.
class Body {
 public:
  /// The depth of a point, and a plane that the depths in a box around it are nowhere above, while they are from 0
  /// to a cap.
  struct Plane {
    double depth, value;
    Vec3 slope;
  };

  explicit Body(const Blank& shape, const Control& control = {}) : bounds_(shape.bounds) {
    if (shape.surface) {
      tree_ = std::make_shared<const TriangleTree>(shape.surface.get(control));
    } else if (shape.round) {
      const Pose pose{shape.start, (shape.end - shape.start).normalized()};
      solid_ = swept_solid(cylinder(shape.radius, 0, (shape.end - shape.start).norm()), pose, pose);
    }
  }

  /// About the Z axis.
  explicit Body(const Solid& solid)
      : bounds_(Vec3(-solid.radius, -solid.radius, solid.low), Vec3(solid.radius, solid.radius, solid.high)),
        solid_(swept_solid(solid, {Vec3::Zero(), Vec3::UnitZ()}, {Vec3::Zero(), Vec3::UnitZ()})) {}

  [[nodiscard]] Body placed(const Eigen::Isometry3d& placement) const {
    Body body = *this;
    body.to_own_ = to_own_ * placement.inverse();
    return body;
  }

  /// Everything but this mesh.
  [[nodiscard]] Body inverted() const {
    Body body = *this;
    body.inverted_ = !inverted_;
    return body;
  }

  [[nodiscard]] Box bounds() const { return bounds_.transformed(to_own_.inverse()); }
  [[nodiscard]] const TriangleTree& tree() const { return *tree_; }

  [[nodiscard]] Plane plane(const Cell& cell, double cap) const {
    if (!tree_) return depth_at(cell.centre);
    return from_own(mesh_plane({to_own_ * cell.centre, to_own_.linear().cwiseAbs() * cell.half}, cap));
  }

  /// The slope leads straight in. Of a mesh, the plane bounds nothing.
  [[nodiscard]] Plane depth_at(const Vec3& point) const {
    const Vec3 own = to_own_ * point;
    return from_own(tree_ ? mesh_depth(own) : solid_ ? solid_plane(own) : box_plane(own));
  }

  [[nodiscard]] Sounding sound(const Cell& cell, double cap) const {
    const auto [depth, value, slope] = plane(cell, cap);
    return {depth, depth, cell.corners(value, slope), slope};
  }

 private:
  [[nodiscard]] Plane from_own(const Plane& plane) const {
    return {plane.depth, plane.value, to_own_.linear().transpose() * plane.slope};
  }

  [[nodiscard]] bool in_mesh(const Vec3& point) const { return tree_->contains(point) != inverted_; }

  [[nodiscard]] Plane mesh_depth(const Vec3& point) const {
    const TriangleTree::Nearest nearest = tree_->nearest(point);
    const double depth = in_mesh(point) ? nearest.distance : -nearest.distance;
    if (nearest.distance >= 1e-6) return {depth, depth, (point - nearest.point) / depth};
    const Vec3 normal = Facet(tree_->mesh(), nearest.triangle).normal().normalized();
    return {depth, depth, in_mesh(point + 1e-4 * normal) ? normal : -normal};
  }

  [[nodiscard]] Plane box_plane(const Vec3& point) const {
    const Vec3 offset = point - bounds_.center(), beyond = offset.cwiseAbs() - bounds_.sizes() / 2;
    int axis = 0;
    const double furthest = beyond.maxCoeff(&axis);
    const Vec3 outward = furthest > 0 ? beyond.cwiseMax(0).normalized() : Vec3(Vec3::Unit(axis));
    const double depth = -outward.dot(beyond);
    return {depth, depth, (offset.array() < 0).select(outward, -outward)};
  }

  [[nodiscard]] Plane solid_plane(const Vec3& point) const {
    const auto found = reach(*solid_, point, 1);
    return {-found.high, -found.high, {-found.gradient.x, -found.gradient.y, -found.gradient.z}};
  }

  /// Near the surface, all of the triangles that reach the cell lie behind a plane, and what is in front of it is air.
  [[nodiscard]] Plane mesh_plane(const Cell& cell, double cap) const {
    const Plane centre = mesh_depth(cell.centre);
    const double depth = centre.depth;
    Plane loose{depth, depth + cell.radius(), Vec3::Zero()};
    if (loose.value < 0 || depth > cell.radius() + cap) return loose;

    const Vec3 out = -centre.slope;
    const Cell region{cell.centre, cell.half.array() + cap};
    const double useful = std::min(out.cwiseAbs().dot(region.half), depth + cell.radius() / 2),
                 front = furthest(region, out, useful);
    const Vec3 corner = cell.centre + Vec3((out.array() < 0).select(-region.half, region.half));
    if (front >= useful || in_mesh(corner)) return {depth, loose.value, Vec3::Zero()};
    return {depth, front, -out};
  }

  /// No point of the surface within a cell is further from its centre than this along `way`, unless it is past
  /// `enough`.
  [[nodiscard]] double furthest(const Cell& cell, const Vec3& way, double enough) const {
    const Box region = cell.box();
    double front = -2 * cell.radius(), square = 0;
    tree_->walk(region, square, [&](std::size_t triangle) {
      const Facet facet(tree_->mesh(), triangle);
      double most = std::max({way.dot(facet.a), way.dot(facet.b), way.dot(facet.c)}) - way.dot(cell.centre);
      if (most <= front) return;
      // Within its plane, only the part of `way` that lies in that plane counts.
      const Vec3 normal = facet.normal().normalized();
      const double height = normal.dot(facet.a - cell.centre), shared = normal.dot(way);
      const Box part = facet.bounds().intersection(region);
      most = std::min({most, way.dot(part.center() - cell.centre) + way.cwiseAbs().dot(part.sizes()) / 2,
                       shared * height + (way - shared * normal).cwiseAbs().dot(cell.half)});
      if (most > front && std::abs(height) <= normal.cwiseAbs().dot(cell.half) &&
          (facet.nearest(cell.centre) - cell.centre).norm() <= cell.radius())
        front = most;
      if (front > enough) square = -1;
    });
    return front;
  }

  Box bounds_;
  std::optional<SweptSolid> solid_;
  std::shared_ptr<const TriangleTree> tree_;
  Eigen::Isometry3d to_own_ = Eigen::Isometry3d::Identity();
  bool inverted_ = false;
};

/// If faces in a cell meet at an angle, the nearest point to its centre on a triangle of each direction.
inline std::vector<Vec3> crease_points(const TriangleTree& tree, const Cell& cell) {
  constexpr double smooth = 0.98;  // the cosine of 11 degrees
  std::vector<Vec3> points, normals;
  const auto visit = [&](std::size_t triangle) {
    const Facet facet(tree.mesh(), triangle);
    const Vec3 normal = facet.normal().normalized(), point = facet.nearest(cell.centre);
    if ((point - cell.centre).norm() > cell.radius() || normal.isZero(0)) return;
    const auto alike = std::ranges::find_if(normals, [&](const Vec3& other) { return other.dot(normal) > smooth; });
    if (alike != normals.end()) return;
    normals.push_back(normal);
    points.push_back(point);
    // And the crease itself, which is on this triangle and the one before.
    if (points.size() > 1) points.push_back(facet.nearest(points[points.size() - 2]));
  };
  tree.walk(cell.box(), 0, visit);
  return normals.size() > 1 ? points : std::vector<Vec3>{};
}

}  // namespace millstock::verify
