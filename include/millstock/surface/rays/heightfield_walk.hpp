// A ray through a heightfield: over squares that it clears or is under, and down to the cells where it may cross.
//
// The stock has `grid`, in which Z counts from the blank's top, and `tile_at(x, y)`, which points to the tile
// that holds a cell. That has the following, in its own coordinates and in cells:
//   range(level, x, y)   the `Range` of the square of 4, 16 or 64 cells, for levels 1 to 3, that holds a cell
//   kind(x, y)           the `CellKind`
//   height(x, y), move(x, y)   of a sample, from 0 to 64
//   facets(x, y)         the `FacetRun` of a broken cell
#pragma once

#include <array>

#include "millstock/surface/rays/passage.hpp"

namespace millstock::rays {

/// All below the floor is material, and all above the peak is air.
struct Range {
  float floor, peak;
};

/// A whole cell is split along its rising or its falling diagonal.
enum class CellKind : std::uint8_t { air, rising, falling, broken };

/// What is known of a tile's squares and cells.
struct TileSummary {
  std::array<Range, 256 + 16 + 1> ranges;
  std::array<CellKind, std::size_t{64} * 64> kinds;

  static constexpr std::uint32_t cell_index(int x, int y) { return std::uint32_t(y * 64 + x); }
  static constexpr std::size_t range_index(int level, int x, int y) {
    return unsigned((level == 1 ? 0 : level == 2 ? 256 : 272) + (y >> 2 * level << (6 - 2 * level)) + (x >> 2 * level));
  }

  [[nodiscard]] constexpr Range range(int level, int x, int y) const { return ranges[range_index(level, x, y)]; }
  [[nodiscard]] constexpr CellKind kind(int x, int y) const { return kinds[cell_index(x, y)]; }
};

struct CellFacet {
  Facet facet;
  std::uint32_t move;
  std::uint32_t cell;  ///< Within its tile, row by row.
};

MILLSTOCK_INLINE Hit flat_hit(const Facet& facet, const Strike& strike, std::uint32_t move) {
  return {strike.distance, unit(cross(facet.b - facet.a, facet.c - facet.a)), move};
}

struct FacetRun {
  const CellFacet* facets;
  int size;

  [[nodiscard]] MILLSTOCK_INLINE int count() const { return size; }
  [[nodiscard]] MILLSTOCK_INLINE Facet facet(int i) const { return facets[i].facet; }
  [[nodiscard]] MILLSTOCK_INLINE Hit hit(int i, const Ray& /*ray*/, const Strike& strike) const {
    return flat_hit(facets[i].facet, strike, facets[i].move);
  }
};

template <class Tile>
class WholeCell {
 public:
  /// The cells along the blank's sides are narrower than the rest.
  MILLSTOCK_INLINE WholeCell(const Grid& grid, const Tile& tile, int x, int y, CellKind kind)
      : tile_(tile), x_(x & 63), y_(y & 63), rising_(kind == CellKind::rising) {
    const float x0 = most(grid.low.x - float(x), 0.0F), x1 = least(grid.high.x - float(x), 1.0F);
    const float y0 = most(grid.low.y - float(y), 0.0F), y1 = least(grid.high.y - float(y), 1.0F);
    a_ = {x0, y0, tile.height(x_, y_)};
    b_ = {x1, y0, tile.height(x_ + 1, y_)};
    c_ = {x1, y1, tile.height(x_ + 1, y_ + 1)};
    d_ = {x0, y1, tile.height(x_, y_ + 1)};
  }

  [[nodiscard]] MILLSTOCK_INLINE Range range() const {
    return {least(least(a_.z, b_.z), least(c_.z, d_.z)), most(most(a_.z, b_.z), most(c_.z, d_.z))};
  }

  [[nodiscard]] MILLSTOCK_INLINE int count() const { return 2; }
  [[nodiscard]] MILLSTOCK_INLINE Facet facet(int i) const {
    return i == 0 ? Facet{a_, b_, rising_ ? c_ : d_} : Facet{rising_ ? a_ : b_, c_, d_};
  }

  /// The move is that of the lowest corner, as in the mesh.
  [[nodiscard]] MILLSTOCK_INLINE Hit hit(int i, const Ray& /*ray*/, const Strike& strike) const {
    const bool right = least(b_.z, c_.z) < least(a_.z, d_.z), back = right ? c_.z < b_.z : d_.z < a_.z;
    return flat_hit(facet(i), strike, tile_.move(x_ + (right ? 1 : 0), y_ + (back ? 1 : 0)));
  }

 private:
  const Tile& tile_;
  int x_, y_;
  bool rising_;
  Vector a_, b_, c_, d_;  // counter-clockwise
};

template <class Cell>
MILLSTOCK_INLINE bool under(const Cell& cell, Vector point) {
  Strike strike;
  for (int i = 0; i < cell.count(); ++i) {
    if (strikes({point, {0, 0, 1}}, cell.facet(i), strike) && strike.distance > 0) return true;
  }
  return false;
}

/// Whether there is material where a course starts, which is in this cell.
template <class Tile>
MILLSTOCK_INLINE bool starts_inside(const Grid& grid, const Tile& tile, int x, int y, const Course& course) {
  const Vector point = course.seen_from(x, y, 0, 0).origin;
  const Range range = tile.range(1, x & 63, y & 63);
  if (point.z > range.peak || point.z < range.floor) return point.z < range.floor;
  const CellKind kind = tile.kind(x & 63, y & 63);
  if (kind == CellKind::broken) return under(tile.facets(x & 63, y & 63), point);
  return kind != CellKind::air && under(WholeCell<Tile>(grid, tile, x, y, kind), point);
}

/// The heights that a ray passes through between two distances, and a little more.
MILLSTOCK_INLINE Range heights_between(const Ray& ray, float from, float to) {
  const float in = ray.origin.z + from * ray.direction.z, out = ray.origin.z + to * ray.direction.z;
  return {least(in, out) - slack, most(in, out) + slack};
}

MILLSTOCK_INLINE bool overlap(const Range& a, const Range& b) { return a.floor <= b.peak && a.peak >= b.floor; }

/// Takes a ray through one cell, between two distances.
template <class Tile, class Visit>
MILLSTOCK_INLINE bool pass_cell(const Grid& grid, const Tile& tile, int x, int y, const Course& course, float at,
                                float exit, Passage<Visit>& passage) {
  const CellKind kind = tile.kind(x & 63, y & 63);
  if (kind == CellKind::air) return passage.settle(false, at);
  if (kind == CellKind::broken) return passage.cross(tile.facets(x & 63, y & 63), course.seen_from(x, y, 0, at), at);
  const WholeCell cell(grid, tile, x, y, kind);
  const Range range = cell.range(), passed = heights_between(course.ray, at, exit);
  return overlap(range, passed) ? passage.cross(cell, course.seen_from(x, y, 0, at), at)
                                : passage.settle(passed.peak < range.floor, at);
}

/// Calls `visit(hit)` for each way in and out, until it returns false. With `start_only`, only for a way in at the
/// ray's start.
template <class Stock, class Visit>
MILLSTOCK_INLINE void walk_heightfield(Stock& stock, const Ray& ray, bool start_only, Visit& visit) {
  constexpr int top_level = 3;
  Course course;
  if (!course.set(stock.grid, ray)) return;
  Stepper x, y, z;
  course.start(stock.grid, x, y, z);
  Passage<Visit> passage(course, visit);
  auto tile = stock.tile_at(x.place(), y.place());
  if (!passage.settle(starts_inside(stock.grid, *tile, x.place(), y.place(), course), 0) || start_only) return;

  float at = 0;
  for (int level = top_level;;) {
    const int size = 1 << 2 * level, old_x = x.cell, old_y = y.cell;
    const float exit = least(least(x.exit(size), y.exit(size)), course.length);
    if (level == 0) {
      if (!pass_cell(stock.grid, *tile, x.place(), y.place(), course, at, exit, passage)) return;
      x.step(1, exit);
      y.step(1, exit);
    } else if (const Range range = tile->range(level, x.place() & 63, y.place() & 63),
               passed = heights_between(course.ray, at, exit);
               overlap(range, passed)) {
      // Coming down, it meets nothing above the peak.
      if (z.mirror != 0) at = most(at, least(course.distance_to_height(range.peak + 2 * slack), exit));
      x.follow(size, at);
      y.follow(size, at);
      --level;
      continue;
    } else {
      if (!passage.settle(passed.peak < range.floor, at)) return;
      x.step(size, exit);
      y.step(size, exit);
    }
    if (exit >= course.length || !x.within() || !y.within()) return passage.finish();
    at = exit;
    const int moved = (old_x ^ x.cell) | (old_y ^ y.cell);
    level = (moved >= 4 ? 1 : 0) + (moved >= 16 ? 1 : 0) + (moved >= 64 ? 1 : 0);
    if (level == top_level) tile = stock.tile_at(x.place(), y.place());
  }
}

}  // namespace millstock::rays
