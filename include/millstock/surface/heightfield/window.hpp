// One tile of a heightfield, unpacked for reading its surface.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#include "millstock/stock/heightfield/walls.hpp"

namespace millstock::surface {

/// The one vertical step on the edge between two samples: a wall, or the rim where the material ends.
struct Crossing {
  double at;                     ///< X or Y.
  std::array<float, 2> heights;  ///< Toward the first sample and the second. Past a rim, the blank's bottom.
  std::uint32_t move;
};

/// The tile's samples and those of the next row and column, which close its cells. Coordinates count from the
/// tile's first sample. Two windows agree, bit for bit, on an edge that they share.
class Window {
 public:
  static constexpr int points = tile_size + 1;

  /// Crossings keep `margin` away from samples.
  Window(const Heightfield& stock, double margin)
      : stock_(stock),
        margin_(margin),
        bottom_(float(-stock.blank().thickness())),
        through_(stock.footing().through),
        min_wall_(std::max(stock.min_wall(), float(stock.min_thickness()))) {}

  /// Reads the tile that starts at this sample.
  void load(int x0, int y0) {
    columns_ = std::min(tile_size, stock_.x().samples - 1 - x0);
    rows_ = std::min(tile_size, stock_.y().samples - 1 - y0);
    for (std::size_t i = 0; i < width; ++i) {
      positions_[0][i] = stock_.x().at(x0 + int(i) - halo);
      positions_[1][i] = stock_.y().at(y0 + int(i) - halo);
    }
    for (int i = 0; i < 9; ++i) {
      tiles_[std::size_t(i)] = stock_.tile_at(x0 + (i % 3 - 1) * tile_size, y0 + (i / 3 - 1) * tile_size);
    }
    load_heights();
    crossings_.clear();
    crossing_of_.fill(0);
    broken_.fill(0);
    load_material();
    load_walls();
    if (!all_solid_) load_rims();
  }

  [[nodiscard]] int columns() const { return columns_; }  ///< Of cells.
  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] float bottom() const { return bottom_; }
  [[nodiscard]] double position(int axis, int sample) const {
    return positions_[std::size_t(axis)][unsigned(sample + halo)];
  }
  /// Also for two samples beyond the window on each side.
  [[nodiscard]] float height(int x, int y) const { return heights_[index(x, y)]; }
  [[nodiscard]] bool solid(int x, int y) const { return solid_[index(x, y)] != 0; }
  [[nodiscard]] bool all_solid() const { return all_solid_; }

  [[nodiscard]] std::uint32_t move(int x, int y) const {
    const Tile* tile = tile_of(x, y);
    return tile != nullptr ? tile->move(sample_index(x, y)) : no_move;
  }

  /// On the edge from a sample to the next along the axis, or null.
  [[nodiscard]] const Crossing* crossing(int x, int y, int axis) const {
    const std::size_t slot = crossing_of_[2 * index(x, y) + std::size_t(axis)];
    return slot != 0 ? &crossings_[slot - 1] : nullptr;
  }

  /// False only if no edge of the cell has a crossing, so that its corners are all solid or all not.
  [[nodiscard]] bool broken(int x, int y) const { return broken_[index(x, y)] != 0; }

  /// Whether all the corners of a group's cells are at the blank's top.
  [[nodiscard]] bool untouched(int x, int y) const {
    return group_at(x, y) == nullptr && group_at(x + group_size, y) == nullptr &&
           group_at(x, y + group_size) == nullptr && group_at(x + group_size, y + group_size) == nullptr;
  }

  /// Whether a whole cell is split from (x, y) to (x + 1, y + 1). The diagonal goes the way that the surface is
  /// straighter, which keeps a crease from notching.
  [[nodiscard]] bool splits_rising(int x, int y) const {
    const auto z = [&](int dx, int dy) { return height(x + dx, y + dy); };
    return std::abs(z(-1, -1) - z(0, 0) - z(1, 1) + z(2, 2)) <= std::abs(z(2, -1) - z(1, 0) - z(0, 1) + z(-1, 2));
  }

 private:
  static constexpr int halo = leaf_size;
  static constexpr std::size_t width = tile_size + 2 * halo;

  static constexpr std::size_t index(int x, int y) { return std::size_t(y + halo) * width + std::size_t(x + halo); }

  [[nodiscard]] const Tile* tile_of(int x, int y) const {
    return tiles_[unsigned(y + tile_size) / tile_size * 3 + unsigned(x + tile_size) / tile_size];
  }

  [[nodiscard]] const Group* group_at(int x, int y) const {
    const Tile* tile = tile_of(x, y);
    return tile != nullptr ? tile->groups[child_at(group_size, x, y)].get() : nullptr;
  }

  void load_heights() {
    static constexpr std::array<float, fan_out> level = {};
    for (int y = -halo; y < tile_size + halo; y += leaf_size) {
      for (int x = -halo; x < tile_size + halo; x += leaf_size) {
        const Group* group = group_at(x, y);
        const float* leaf = group != nullptr ? &group->heights[child_at(leaf_size, x, y) * fan_out] : level.data();
        for (int row = 0; row < leaf_size; ++row, leaf += leaf_size)
          std::memcpy(&heights_[index(x, y + row)], leaf, leaf_size * sizeof(float));
      }
    }
  }

  void load_walls() {
    for (const int tile_y : {0, tile_size}) {
      for (const int tile_x : {0, tile_size}) {
        const Tile* tile = tile_of(tile_x, tile_y);
        if (tile == nullptr) continue;
        const auto top_of = [&](std::uint32_t edge) {
          const auto [x, y, next_x, next_y] = EdgeEnds(tile_x, tile_y, edge);
          const bool within =
              std::min(next_x, next_y) >= 0 && std::max(x, next_x) <= columns_ && std::max(y, next_y) <= rows_;
          return within ? height(next_x, next_y) : -Rim::no_end;
        };
        for_each_wall(*tile, float(stock_.resolution()), top_of, [&](const Wall& wall) {
          add_wall({tile_x, tile_y, wall.edge}, wall);
        });
      }
    }
  }

  void add_wall(const EdgeEnds& ends, const Wall& wall) {
    const int x = ends.x, y = ends.y, dx = ends.next_x - x, dy = ends.next_y - y, axis = int(wall.edge % 2),
              sign = dx + dy;
    const int first_x = std::min(x, x + dx), first_y = std::min(y, y + dy);

    // The top carries on the higher side's surface, at the gentler of its last two slopes. It climbs no
    // more than a cell, since it may level off unseen.
    const int low = axis == 0 ? x : y;
    const auto slope = [&](int from) {
      const double run = position(axis, low + sign * (from + 1)) - position(axis, low + sign * from);
      return run == 0 ? 0
                      : (height(x + dx * (from + 1), y + dy * (from + 1)) - height(x + dx * from, y + dy * from)) / run;
    };
    const double at = clamp_to_edge(axis, std::min(low, low + sign), position(axis, low) + sign * double{wall.reach});
    const double near = slope(1), further = slope(2);
    const double gentler = near * further <= 0 ? 0 : std::abs(near) < std::abs(further) ? near : further;
    const double climb = std::min(gentler * (at - position(axis, low + sign)), stock_.resolution());
    const float top = std::min(0.0F, float(height(x + dx, y + dy) + climb));
    if (top - wall.foot < min_wall_) return;
    std::array heights = sign > 0 ? std::array{wall.foot, top} : std::array{top, wall.foot};
    if (solid(x, y) == solid(x + dx, y + dy)) {  // or else it leads to a rim
      heights = {std::max(heights[0], through_), std::max(heights[1], through_)};
      if (!solid(x, y) || std::abs(heights[0] - heights[1]) < min_wall_) return;
    }
    set_crossing(first_x, first_y, axis, {at, heights, wall.move});
  }

  void load_material() {
    unsigned all = 1;
    for (int y = 0; y <= rows_; ++y) {
      std::uint8_t* solid = &solid_[index(0, y)];
      const float* heights = &heights_[index(0, y)];
      const float through = through_;
      for (int x = 0, last = columns_; x <= last; ++x) solid[x] = heights[x] > through ? 1 : 0;
      for (int x = 0; stock_.blank().round && x <= columns_; ++x) solid[x] = covered(x, y) ? solid[x] : 0;
      for (int x = 0, last = columns_; x <= last; ++x) all &= solid[x];
    }
    all_solid_ = all != 0;
  }

  /// Gives each edge with one solid end its rim.
  void load_rims() {
    for (int y = 0; y <= rows_; ++y) {
      for (int axis = 0; axis < (y < rows_ ? 2 : 1); ++axis) {
        const std::uint8_t *row = &solid_[index(0, y)], *next = &solid_[index(1 - axis, y + axis)];
        if (std::equal(row, row + columns_ + axis, next)) continue;
        for (int x = 0; x < columns_ + axis; ++x) {
          if (row[x] != next[x]) set_crossing(x, y, axis, find_rim(x, y, axis, next[x]));
        }
      }
    }
  }

  /// Follows the surface from the solid end, `side`, to the first of: the blank's outline, the bottom, or a wall
  /// that goes most of the way down.
  [[nodiscard]] Crossing find_rim(int x, int y, int axis, int side) const {
    const int out_x = x + (1 - axis) * (1 - side), out_y = y + axis * (1 - side);
    const int first = axis == 0 ? x : y;
    const double start = position(axis, first + side);
    const double in_height = height(x + (1 - axis) * side, y + axis * side);
    const Crossing* wall = crossing(x, y, axis);
    const double span = (wall != nullptr ? wall->at : position(axis, first + 1 - side)) - start;
    const double rise = (wall != nullptr ? wall->heights[std::size_t(side)] : height(out_x, out_y)) - in_height;

    double t = HUGE_VAL;
    std::uint32_t maker = wall != nullptr ? wall->move : move(out_x, out_y);
    if (in_height + rise <= through_) {
      t = std::min(1.0, (bottom_ - in_height) / rise);
    } else if (height(out_x, out_y) <= std::max<double>(through_, (in_height + bottom_) / 2) && wall != nullptr) {
      t = 1;
    }
    if (!covered(out_x, out_y)) {
      const Vec3 centre = stock_.blank().bounds.center();
      const double across = position(1 - axis, axis == 0 ? y : x) - centre[1 - axis], radius = stock_.blank().radius;
      const double outline =
          centre[axis] + std::copysign(std::sqrt(std::max(0.0, radius * radius - across * across)), span);
      if ((outline - start) / span <= t) {
        t = (outline - start) / span;
        maker = no_move;
      }
    }
    t = std::isfinite(t) ? t : 1;
    Crossing rim{clamp_to_edge(axis, first, start + t * span), {bottom_, bottom_}, maker};
    rim.heights[std::size_t(side)] = std::max(through_, float(in_height + std::min(t, 1.0) * rise));
    return rim;
  }

  [[nodiscard]] bool covered(int x, int y) const { return stock_.blank().covers(position(0, x), position(1, y)); }

  [[nodiscard]] double clamp_to_edge(int axis, int first, double at) const {
    return std::clamp(at, position(axis, first) + margin_, position(axis, first + 1) - margin_);
  }

  void set_crossing(int x, int y, int axis, const Crossing& crossing) {
    crossings_.push_back(crossing);
    crossing_of_[2 * index(x, y) + std::size_t(axis)] = std::uint16_t(crossings_.size());
    broken_[index(x, y)] = broken_[index(x - axis, y - 1 + axis)] = 1;
  }

  const Heightfield& stock_;
  double margin_;
  float bottom_, through_, min_wall_;
  int columns_ = 0, rows_ = 0;
  bool all_solid_ = true;
  std::array<const Tile*, 9> tiles_ = {};
  std::array<std::array<double, width>, 2> positions_ = {};
  std::array<float, width* width> heights_ = {};
  std::array<std::uint8_t, width*width> solid_ = {}, broken_ = {};
  std::array<std::uint16_t, 2 * width* width> crossing_of_ = {};  // 1 + the index in crossings_
  std::vector<Crossing> crossings_;
};

}  // namespace millstock::surface
