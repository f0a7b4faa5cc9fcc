// The walls of a tile, from the rims that it keeps.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "millstock/stock/heightfield/heightfield.hpp"

namespace millstock {

inline constexpr std::array<int, 4> step_x{1, 0, -1, 0}, step_y{0, 1, 0, -1};  ///< By direction.

/// The sample that an edge of a tile starts from, and the one that it leads to.
struct EdgeEnds {
  int x, y, next_x, next_y;

  /// The tile starts at sample (x0, y0).
  constexpr EdgeEnds(int x0, int y0, std::uint32_t edge)
      : x(x0 + sample_x(edge / 4)),
        y(y0 + sample_y(edge / 4)),
        next_x(x + step_x[edge % 4]),
        next_y(y + step_y[edge % 4]) {}
};

/// Calls `visit(wall)` by rising edge. `top_of(edge)` is the height of the sample that an edge leads to.
template <class TopOf, class Visit>
void for_each_wall(const Tile& tile, float cell, const TopOf& top_of, const Visit& visit) {
  for (auto first = tile.rims.begin(), end = first; first != tile.rims.end(); first = end) {
    end = std::find_if(first, tile.rims.end(), [&](const Rim& rim) { return rim.edge != first->edge; });
    if (Wall wall{}; choose_wall({first, end}, top_of(first->edge), cell, wall)) visit(wall);
  }
}

/// The height of the sample that an edge of a tile leads to. The tile starts at sample (x0, y0), and need not be in
/// the stock yet. It is far below everything if either sample is off the grid.
inline float top_of(const Heightfield& stock, const Tile& tile, int x0, int y0, std::uint32_t edge) {
  const auto [x, y, next_x, next_y] = EdgeEnds(x0, y0, edge);
  if (!stock.has_sample(x, y) || !stock.has_sample(next_x, next_y)) return -Rim::no_end;
  const bool inside = (next_x ^ x0) < tile_size && (next_y ^ y0) < tile_size;
  return inside ? tile.height(sample_index(next_x, next_y)) : stock.height_at(next_x, next_y);
}

inline std::vector<Wall> walls_of(const Heightfield& stock, const Tile& tile, int x0, int y0) {
  std::vector<Wall> walls;
  for_each_wall(
      tile, float(stock.resolution()), [&](std::uint32_t edge) { return top_of(stock, tile, x0, y0, edge); },
      [&](const Wall& wall) { walls.push_back(wall); });
  return walls;
}

/// For a tile that has its heights, and whose sweeps are not known. The walls are by rising edge.
inline void set_walls(Tile& tile, std::span<const Wall> walls) {
  tile.rims.resize(walls.size());
  std::ranges::transform(walls, tile.rims.begin(), [&](const Wall& wall) {
    return Rim{wall, tile.height(wall.edge / 4)};
  });
}

}  // namespace millstock
