// Rays, triangles, and a ray's way through a grid. Plain floats only, so that a GPU can run the same code.
#pragma once

#include <cmath>
#include <cstdint>

#include "millstock/geometry/vector.hpp"
#include "millstock/path/ids.hpp"
#include "millstock/stock/lanes.hpp"

namespace millstock::rays {

using namespace floats;

/// Where a ray enters or leaves the material.
struct Hit {
  float distance;
  Vector normal;  ///< Out of the material. Zero at the origin of a ray that starts inside.
  std::uint32_t move;
};

struct Ray {
  Vector origin, direction;
};

/// Where a stock's grid stands. Its first sample is at (0, 0, 0) in cells.
struct Grid {
  Vector origin;  ///< In mm.
  float per_mm;
  Vector low, high;  ///< In cells, round all of the material.
};

/// Counter-clockwise seen from outside, and in the coordinates of its cell.
struct Facet {
  Vector a, b, c;
};

/// Where a ray meets a facet.
struct Strike {
  float distance;
  float b, c;  ///< The weights of those corners.
  bool entering;
};

/// In cells. Facets overlap by about this much, so that no ray slips between two.
inline constexpr float slack = 1e-3F;

/// After Möller and Trumbore, "Fast, Minimum Storage Ray-Triangle Intersection", 1997.
MILLSTOCK_INLINE bool strikes(const Ray& ray, const Facet& facet, Strike& strike) {
  const Vector to_b = facet.b - facet.a, to_c = facet.c - facet.a, from = ray.origin - facet.a;
  const Vector normal = cross(to_b, to_c), turn = cross(from, ray.direction);
  const float facing = -dot(normal, ray.direction), inverse = 1 / facing;
  strike = {dot(from, normal) * inverse, dot(to_c, turn) * inverse, -dot(to_b, turn) * inverse, facing > 0};
  if (!(strike.b >= -slack && strike.c >= -slack && strike.b + strike.c <= 1 + slack)) return false;
  const float rise = strike.b * to_b.z + strike.c * to_c.z;  // a wall is so tall that the same share would be too much
  return rise <= most(most(to_b.z, to_c.z), 0.0F) + slack && rise >= least(least(to_b.z, to_c.z), 0.0F) - slack;
}

/// A ray's place along one axis of a grid. The axis is mirrored if need be, so that the ray runs toward higher cells
/// and a step needs no branch.
struct Stepper {
  float origin, direction, inverse;
  int mirror;  ///< All ones if it is mirrored, and else 0.
  int cell, last;

  MILLSTOCK_INLINE void start(float from, float along, float inverse_along, float high) {
    const int cells = int(high) + (float(int(high)) < high ? 1 : 0);
    mirror = inverse_along < 0 ? -1 : 0;
    origin = inverse_along < 0 ? -from : from;
    direction = std::abs(along);
    inverse = std::abs(inverse_along);
    cell = least(int(from), cells - 1) ^ mirror;
    last = (cells - 1) | mirror;
  }

  /// The cell, as the grid counts it.
  [[nodiscard]] MILLSTOCK_INLINE int place() const { return cell ^ mirror; }
  [[nodiscard]] MILLSTOCK_INLINE bool within() const { return cell <= last; }

  /// From the aligned run of `size` cells that it is in. Sizes are powers of two.
  [[nodiscard]] MILLSTOCK_INLINE float exit(int size) const {
    return (float((cell | (size - 1)) + 1) - origin) * inverse;
  }

  /// Goes on to a distance, but not out of that run; and never back, whatever the rounding.
  MILLSTOCK_INLINE void follow(int size, float distance) {
    cell = least(cell + most(int(origin - float(cell) + distance * direction), 0), cell | (size - 1));
  }

  /// Goes on to the next run if this one has ended by a distance. Otherwise the cell may be left behind.
  MILLSTOCK_INLINE void step(int size, float distance) {
    const int ended = exit(size) <= distance ? 1 : 0;
    cell = (cell | (-ended & (size - 1))) + ended;
  }
};

/// The part of a ray that is within a grid. Distances are in cells, from where it starts.
class Course {
 public:
  Ray ray;  ///< From that start, with a unit direction.
  float length;
  float skipped;  ///< From the given ray's origin to that start.
  float scale;    ///< From cells to multiples of the given ray's direction.

  /// Returns false if the ray, which is in mm, misses the grid.
  MILLSTOCK_INLINE bool set(const Grid& grid, const Ray& given) {
    const Vector from = grid.per_mm * (given.origin - grid.origin);
    inverse_ = {invert(given.direction.x), invert(given.direction.y), invert(given.direction.z)};
    const Vector low = times_inverse(grid.low - from), high = times_inverse(grid.high - from);
    in_ = {least(low.x, high.x), least(low.y, high.y), least(low.z, high.z)};
    out_ = {most(low.x, high.x), most(low.y, high.y), most(low.z, high.z)};
    const float in = most(most(in_.x, in_.y), most(in_.z, 0.0F)), out = least(least(out_.x, out_.y), out_.z);
    if (!(out > in)) return false;
    const float stretch = std::sqrt(dot(given.direction, given.direction)), shrink = 1 / stretch;
    skipped = in * stretch;
    length = (out - in) * stretch;
    scale = shrink / grid.per_mm;
    inverse_ = stretch * inverse_;
    const Vector start = from + in * given.direction;
    ray = {{least(most(start.x, grid.low.x), grid.high.x), least(most(start.y, grid.low.y), grid.high.y),
            least(most(start.z, grid.low.z), grid.high.z)},
           shrink * given.direction};
    return true;
  }

  MILLSTOCK_INLINE void start(const Grid& grid, Stepper& x, Stepper& y, Stepper& z) const {
    x.start(ray.origin.x, ray.direction.x, inverse_.x, grid.high.x);
    y.start(ray.origin.y, ray.direction.y, inverse_.y, grid.high.y);
    z.start(ray.origin.z, ray.direction.z, inverse_.z, grid.high.z);
  }

  [[nodiscard]] MILLSTOCK_INLINE float distance_to_height(float z) const { return (z - ray.origin.z) * inverse_.z; }

  /// The normal of the side that it comes in by; zero if it starts within.
  [[nodiscard]] MILLSTOCK_INLINE Vector way_in() const {
    return skipped > 0 ? side_at(in_, most(most(in_.x, in_.y), in_.z), -1) : Vector{0, 0, 0};
  }
  [[nodiscard]] MILLSTOCK_INLINE Vector way_out() const {
    return side_at(out_, least(least(out_.x, out_.y), out_.z), 1);
  }

  /// From a distance on, in the coordinates of a cell.
  [[nodiscard]] MILLSTOCK_INLINE Ray seen_from(int x, int y, int z, float distance) const {
    return {ray.origin - Vector{float(x), float(y), float(z)} + distance * ray.direction, ray.direction};
  }

 private:
  /// A ray that does not move along an axis is taken to creep up it.
  MILLSTOCK_INLINE static float invert(float part) { return 1 / (std::abs(part) > 1e-24F ? part : 1e-24F); }

  [[nodiscard]] MILLSTOCK_INLINE Vector times_inverse(Vector v) const {
    return {v.x * inverse_.x, v.y * inverse_.y, v.z * inverse_.z};
  }

  /// With the ray or against it, along the axis whose side is at that distance.
  [[nodiscard]] MILLSTOCK_INLINE Vector side_at(Vector distances, float distance, float way) const {
    if (distances.z == distance) return {0, 0, inverse_.z < 0 ? -way : way};
    return distances.x == distance ? Vector{inverse_.x < 0 ? -way : way, 0, 0}
                                   : Vector{0, inverse_.y < 0 ? -way : way, 0};
  }

  Vector inverse_, in_, out_;  // the last two are in proportion to the distances to the near sides and the far ones
};

}  // namespace millstock::rays
