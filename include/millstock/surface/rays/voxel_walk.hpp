// A ray through voxels: over cubes of air or of material, and cell by cell through the bricks that hold surface.
//
// The stock has `grid`, `cases`, which is the table of marching cubes, and `region_at(x, y, z)`, which returns the
// `Region` that holds a cell. After one that is mixed, these read its brick, in the brick's coordinates:
//   mixed(x, y, z)                 whether a cell has corners both in and out
//   solid(x, y, z)                 whether a point, from 0 to 8 each way, is in
//   crossing(x, y, z, direction)   of an edge from a point that is in to one that is out; as a `voxel::Crossing`
#pragma once

#include "millstock/surface/cubes/cases.hpp"
#include "millstock/surface/rays/passage.hpp"

namespace millstock::rays {

/// The space between two planes, in the coordinates of a cube, that holds all of the cube's surface.
struct Slab {
  Vector normal;
  float low, high;

  /// Narrows two distances along a ray to those within it. Returns false if none are.
  MILLSTOCK_INLINE bool clip(const Ray& ray, float& from, float& to) const {
    const float rate = dot(normal, ray.direction), start = dot(normal, ray.origin);
    const float inverse = 1 / (std::abs(rate) > 1e-9F ? rate : 1e-9F), one = (low - start) * inverse,
                other = (high - start) * inverse;
    from = most(from, least(one, other));
    to = least(to, most(one, other));
    return from <= to;
  }
};

/// An aligned cube of cells. One that is mixed is a brick, or else is given just once, for its slab.
struct Region {
  enum Kind { air, material, mixed };

  Kind kind;
  int size;
  const Slab* slab = nullptr;
};

/// The triangles of marching cubes in one cell. Where they cut across a sharp edge, a hit is moved to the tangent
/// plane that the ray truly meets.
template <class Stock>
class VoxelCell {
 public:
  MILLSTOCK_INLINE VoxelCell(const Stock& stock, int x, int y, int z) {
    int inside = 0;
    for (int corner = 0; corner < 8; ++corner)
      inside |= (stock.solid(x + (corner & 1), y + (corner >> 1 & 1), z + (corner >> 2)) ? 1 : 0) << corner;
    shape_ = &stock.cases[inside];
    for (std::size_t i = 0; i < shape_->edge_count(); ++i) {
      const int edge = shape_->edges[i], axis = edge / 4, start = cubes::start_of(edge), back = ~inside >> start & 1;
      const int from = start | back << axis, dx = from & 1, dy = from >> 1 & 1, dz = from >> 2;
      crossings_[edge] = stock.crossing(x + dx, y + dy, z + dz, axis + 3 * back);
      const float reach = crossings_[edge].reach() * float(1 - 2 * back);
      points_[edge] = {float(dx) + (axis == 0 ? reach : 0), float(dy) + (axis == 1 ? reach : 0),
                       float(dz) + (axis == 2 ? reach : 0)};
    }
  }

  [[nodiscard]] MILLSTOCK_INLINE int count() const { return shape_->triangle_count; }
  [[nodiscard]] MILLSTOCK_INLINE Facet facet(int i) const {
    return {points_[edge_of(i, 0)], points_[edge_of(i, 1)], points_[edge_of(i, 2)]};
  }

  [[nodiscard]] MILLSTOCK_INLINE Hit hit(int i, const Ray& ray, const Strike& strike) const {
    const Tangent corners[3] = {tangent(edge_of(i, 0)), tangent(edge_of(i, 1)), tangent(edge_of(i, 2))};
    const float a = 1 - strike.b - strike.c;
    const Tangent& nearest = corners[a >= most(strike.b, strike.c) ? 0 : strike.b >= strike.c ? 1 : 2];
    const Tangent& other =
        dot(corners[0].normal, corners[1].normal) < dot(corners[0].normal, corners[2].normal) ? corners[1] : corners[2];
    if (dot(corners[0].normal, other.normal) > smooth_cosine)
      return {strike.distance,
              unit(a * corners[0].normal + strike.b * corners[1].normal + strike.c * corners[2].normal), nearest.move};

    // A ray is inside a convex edge once it is inside every plane, and inside a concave one once it is inside any.
    const bool convex = dot(other.normal - corners[0].normal, other.point - corners[0].point) > 0;
    const float sense = convex == strike.entering ? 1.0F : -1.0F;
    Hit hit{strike.distance, nearest.normal, nearest.move};
    float best = -lanes::far;
    for (const Tangent& corner : corners) {
      const float rate = dot(corner.normal, ray.direction);
      if ((strike.entering ? -rate : rate) < slack) continue;
      const float distance = dot(corner.normal, corner.point - ray.origin) / rate;
      if (sense * distance <= best || std::abs(distance - strike.distance) > furthest_shift) continue;
      best = sense * distance;
      hit = {distance, corner.normal, corner.move};
    }
    return hit;
  }

 private:
  static constexpr float smooth_cosine = 0.96F, furthest_shift = 2;

  struct Tangent {
    Vector point, normal;
    std::uint32_t move;
  };

  [[nodiscard]] MILLSTOCK_INLINE int edge_of(int triangle, unsigned corner) const {
    return shape_->triangles[unsigned(triangle)][corner];
  }

  [[nodiscard]] MILLSTOCK_INLINE Tangent tangent(int edge) const {
    const auto normal = crossings_[edge].normal();
    return {points_[edge], {normal[0], normal[1], normal[2]}, crossings_[edge].move};
  }

  const cubes::Case* shape_;
  typename Stock::Crossing crossings_[12];  // these two are set for the edges that are crossed
  Vector points_[12];
};

/// Calls `visit(hit)` for each way in and out, until it returns false. With `start_only`, it stops once it knows
/// whether there is a way in at the ray's start.
template <class Stock, class Visit>
MILLSTOCK_INLINE void walk_voxels(Stock& stock, const Ray& ray, bool start_only, Visit& visit) {
  Course course;
  if (!course.set(stock.grid, ray)) return;
  Stepper x, y, z;
  course.start(stock.grid, x, y, z);
  Passage<Visit> passage(course, visit);
  if (course.skipped > 0) passage.settle(false, 0);  // the outer points are air

  float at = 0;
  const auto exit = [&](int size) { return least(least(x.exit(size), y.exit(size)), z.exit(size)); };
  const auto follow = [&](int size) {
    x.follow(size, at);
    y.follow(size, at);
    z.follow(size, at);
  };
  const auto leave = [&](int size) {
    at = exit(size);
    x.step(size, at);
    y.step(size, at);
    z.step(size, at);
    if (size > 1) follow(size);
  };
  while (x.within() && y.within() && z.within()) {
    if (start_only && passage.known()) return;
    const Region region = stock.region_at(x.place(), y.place(), z.place());
    const int size = region.size;
    if (region.kind != Region::mixed) {
      if (!passage.settle(region.kind == Region::material, at)) return;
      leave(size);
      continue;
    }
    float end = exit(size);
    if (region.slab != nullptr && passage.known()) {
      if (!region.slab->clip(course.seen_from(x.place() & -size, y.place() & -size, z.place() & -size, 0), at, end)) {
        leave(size);
        continue;
      }
      follow(size);
    }
    if (size > 8) continue;  // the stock now gives its parts
    for (;; leave(1)) {
      const int i = x.place() & 7, j = y.place() & 7, k = z.place() & 7;
      const bool going = stock.mixed(i, j, k) ? passage.cross(VoxelCell<Stock>(stock, i, j, k),
                                                              course.seen_from(x.place(), y.place(), z.place(), at), at)
                                              : passage.settle(stock.solid(i, j, k), at);
      if (!going) return;
      if (exit(1) >= end) break;
    }
    leave(8);
  }
  passage.finish();
}

}  // namespace millstock::rays
