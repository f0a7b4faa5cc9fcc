// A stock whose surfaces name no move, as those of a blank do.
#pragma once

#include <algorithm>
#include <memory>

#include "millstock/stock/heightfield/heightfield.hpp"
#include "millstock/stock/voxel/voxels.hpp"

namespace millstock {

inline Heightfield without_moves(Heightfield stock) {
  for (int y = 0; y < stock.y().samples; y += tile_size) {
    for (int x = 0; x < stock.x().samples; x += tile_size) {
      if (stock.tile_at(x, y) == nullptr) continue;
      Tile tile = *stock.tile_at(x, y);
      for (Rim& rim : tile.rims) rim.move = no_move;
      for (std::shared_ptr<const Group>& group : tile.groups) {
        if (group) group = stock.make_unnamed_group(group->heights);
      }
      stock.set_tile(x, y, std::make_shared<const Tile>(std::move(tile)));
    }
  }
  return stock;
}

namespace voxel {

/// What names none already stays shared.
inline Octant without_moves(const Octant& octant, int size) {
  if (octant.uniform()) return octant;
  if (size > brick_size) return branch_from(octant, [&](int i) { return without_moves(octant.child(i), size / 2); });
  const auto named = [](const Crossing& crossing) { return crossing.move != no_move; };
  if (std::ranges::none_of(octant.brick().crossings, named)) return octant;
  Brick brick = octant.brick();
  for (Crossing& crossing : brick.crossings) crossing.move = no_move;
  return Octant(std::move(brick));
}

}  // namespace voxel

inline Voxels without_moves(const Voxels& stock) {
  return {stock.lattice, voxel::without_moves(stock.root, stock.lattice.size)};
}

}  // namespace millstock
