// Which tiles of a heightfield differ between two versions, found from what the versions share.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "millstock/surface/heightfield/patches.hpp"

namespace millstock::surface {

/// The cells of one tile, by its first sample. Ids rise row by row.
struct TilePlace {
  int y, x;

  [[nodiscard]] std::uint64_t id() const { return std::uint64_t(y / tile_size) << 24 | std::uint64_t(x / tile_size); }
  [[nodiscard]] Rectangle area(const Heightfield& stock) const {
    return {x, y, std::min(x + tile_size, stock.x().samples - 1), std::min(y + tile_size, stock.y().samples - 1)};
  }

  friend bool operator==(const TilePlace&, const TilePlace&) = default;
};

/// Whether an untouched tile is the same in both.
inline bool same_grid(const Heightfield& a, const Heightfield& b) {
  return a.resolution() == b.resolution() && a.blank().round == b.blank().round &&
         a.blank().bounds.min() == b.blank().bounds.min() && a.blank().bounds.max() == b.blank().bounds.max();
}

/// Adds the tiles that have a cell whose first sample is in the area, its far sides included.
inline void add_tiles(const Heightfield& stock, const Rectangle& area, std::vector<TilePlace>& tiles) {
  for (int y = std::max(area.y0, 0) / tile_size * tile_size; y <= std::min(area.y1, stock.y().samples - 2);
       y += tile_size) {
    for (int x = std::max(area.x0, 0) / tile_size * tile_size; x <= std::min(area.x1, stock.x().samples - 2);
         x += tile_size)
      tiles.push_back({y, x});
  }
}

inline void sort_tiles(std::vector<TilePlace>& tiles) {
  std::ranges::sort(tiles, {}, &TilePlace::id);
  tiles.erase(std::unique(tiles.begin(), tiles.end()), tiles.end());
}

namespace detail {

/// A bit for each group whose samples or walls may differ.
inline unsigned changed_groups(const Tile* one, const Tile* other) {
  if (one == other) return 0;
  const Tile untouched, &a = one != nullptr ? *one : untouched, &b = other != nullptr ? *other : untouched;
  unsigned groups = 0;
  for (std::size_t i = 0; i < fan_out; ++i) groups |= a.groups[i] != b.groups[i] ? 1U << i : 0;
  if (a.rims == b.rims) return groups;
  for (const Tile* tile : {&a, &b}) {
    for (const Rim& rim : tile->rims) groups |= 1U << rim.edge / 4 / group_samples;
  }
  return groups;
}

}  // namespace detail

/// In order, the tiles whose `Window` may differ from that in `since`, which is null or on the same grid.
inline std::vector<TilePlace> changed_tiles(const Heightfield& stock, const Heightfield* since,
                                            const Control& control) {
  std::vector<TilePlace> tiles;
  if (since == nullptr) {
    const auto count =
        std::size_t(count_of(tile_size, stock.x().samples)) * std::size_t(count_of(tile_size, stock.y().samples));
    check_mesh_fits(16 * count, 4 * count, control.memory_limit);  // as if all were flat
    add_tiles(stock, {0, 0, stock.x().samples, stock.y().samples}, tiles);
    return tiles;
  }
  for (int y = 0; y < stock.y().samples; y += block_size) {
    for (int x = 0; x < stock.x().samples; x += block_size) {
      for (int tile = 0; tile < fan_out && stock.block_at(x, y) != since->block_at(x, y); ++tile) {
        const int tile_x = x + tile % 4 * tile_size, tile_y = y + tile / 4 * tile_size;
        for (unsigned rest = detail::changed_groups(stock.tile_at(tile_x, tile_y), since->tile_at(tile_x, tile_y));
             rest != 0; rest &= rest - 1) {
          const int group = std::countr_zero(rest), x0 = tile_x + group % 4 * group_size,
                    y0 = tile_y + group / 4 * group_size;
          add_tiles(stock, {x0 - leaf_size, y0 - leaf_size, x0 + group_size + leaf_size, y0 + group_size + leaf_size},
                    tiles);
        }
      }
    }
  }
  sort_tiles(tiles);
  return tiles;
}

}  // namespace millstock::surface
