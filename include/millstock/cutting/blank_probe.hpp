// Which points are in the blank, exactly.
#pragma once

#include <bit>
#include <optional>

#include "millstock/cutting/row.hpp"
#include "millstock/geometry/triangle_tree.hpp"
#include "millstock/stock/blank.hpp"

namespace millstock::cutting {

/// Points are in coordinates about an `origin`.
class BlankProbe {
 public:
  explicit BlankProbe(const Blank& blank) : blank_(blank), axis_((blank.end - blank.start).normalized()) {
    if (blank.surface) tree_.emplace(blank.surface);
  }

  /// Those that are in its box or bar.
  [[nodiscard]] unsigned in_bounds(const PointBatch& points, const Vec3& origin) const {
    const Lanes::ConstAlignedMapType x(points.x), y(points.y), z(points.z);
    Lanes depth;
    if (blank_.round && !tree_) {
      const Eigen::Vector3f start = (blank_.start - origin).cast<float>(), a = axis_.cast<float>();
      const Lanes dx = x - start.x(), dy = y - start.y(), dz = z - start.z();
      const Lanes along = dx * a.x() + dy * a.y() + dz * a.z();
      const Lanes out = (dx - along * a.x()).square() + (dy - along * a.y()).square() + (dz - along * a.z()).square();
      depth = along.min(float(axis_.dot(blank_.end - blank_.start)) - along)
                  .min(float(blank_.radius * blank_.radius) - out);
    } else {
      const Eigen::AlignedBox3f box = blank_.bounds.translated(-origin).cast<float>();
      depth = (x - box.min().x()).min(box.max().x() - x).min((y - box.min().y()).min(box.max().y() - y));
      depth = depth.min((z - box.min().z()).min(box.max().z() - z));
    }
    if (depth.minCoeff() > 0) return all_points;
    unsigned inside = 0;
    for (int i = 0; i < 16; ++i) inside |= unsigned{depth[i] > 0} << i;
    return inside;
  }

  /// Those of the `open` ones that are in its mesh, if it has one. This is dear, so it is asked last.
  [[nodiscard]] unsigned in_mesh(const PointBatch& points, const Vec3& origin, unsigned open) const {
    for (unsigned rest = tree_ ? open : 0; rest != 0; rest &= rest - 1) {
      const int i = std::countr_zero(rest);
      if (!tree_->contains(origin + Vec3(points.x[i], points.y[i], points.z[i]))) open &= ~(1U << i);
    }
    return open;
  }

  [[nodiscard]] bool bounds_surely_hold(const Box& box) const { return !blank_.round && blank_.bounds.contains(box); }

 private:
  const Blank& blank_;
  Vec3 axis_;
  std::optional<TriangleTree> tree_;
};

}  // namespace millstock::cutting
