// The memory that stocks take: foretold, and counted where they share it.
#pragma once

#include <cmath>
#include <cstddef>

#include "millstock/simulation/stock.hpp"

namespace millstock {
namespace detail {

inline constexpr std::size_t node_overhead = 64;  ///< A shared pointer's counts, and the allocator's headers.

inline std::size_t bytes_beyond(const Group* group, const Group* base) {
  if (group == nullptr || group == base) return 0;
  return sizeof(Group) + node_overhead + group->moves.capacity() * sizeof(std::uint32_t);
}

inline std::size_t bytes_beyond(const Tile* tile, const Tile* base) {
  if (tile == nullptr || tile == base) return 0;
  std::size_t bytes = sizeof(Tile) + node_overhead + tile->rims.capacity() * sizeof(Rim);
  for (std::size_t i = 0; i < fan_out; ++i)
    bytes += bytes_beyond(tile->groups[i].get(), base != nullptr ? base->groups[i].get() : nullptr);
  return bytes;
}

inline std::size_t bytes_beyond(const Heightfield& stock, const Heightfield& base) {
  std::size_t bytes = 0;
  for (int y = 0; y < stock.y().samples; y += block_size) {
    for (int x = 0; x < stock.x().samples; x += block_size) {
      const TileBlock *block = stock.block_at(x, y), *other = base.block_at(x, y);
      bytes += sizeof(std::shared_ptr<TileBlock>);
      if (block == nullptr || block == other) continue;
      bytes += sizeof(TileBlock) + node_overhead;
      for (std::size_t i = 0; i < fan_out; ++i)
        bytes += bytes_beyond(block->tiles[i].get(), other != nullptr ? other->tiles[i].get() : nullptr);
    }
  }
  return bytes;
}

inline std::size_t bytes_beyond(const voxel::Octant& octant, const voxel::Octant& base, int size) {
  if (octant.uniform() || octant == base) return 0;
  if (size == voxel::brick_size)
    return sizeof(voxel::Brick) + node_overhead + octant.brick().crossings.capacity() * sizeof(voxel::Crossing);
  std::size_t bytes = sizeof(voxel::Octant::Children) + node_overhead;
  for (int i = 0; i < 8; ++i) bytes += bytes_beyond(octant.child(i), base.child(i), size / 2);
  return bytes;
}

}  // namespace detail

/// No less than what `stock` holds and `base` does not. Both come from one uncut stock, and `base` is the less cut.
inline std::size_t bytes_beyond(const Stock& stock, const Stock& base) {
  const std::size_t log = stock.log_bytes_beyond(base);
  if (!stock.is_voxels()) return log + detail::bytes_beyond(*stock.heightfield(), *base.heightfield());
  const Voxels& voxels = *stock.voxels();
  return log + detail::bytes_beyond(voxels.root, base.is_voxels() ? base.voxels()->root : voxel::Octant(),
                                    voxels.lattice.size);
}

/// The bytes of a stock that is machined all over: a heightfield's top, or each face of the box around voxels. Tall
/// fins and deep pockets add to the surface of voxels, and so to their size.
inline double estimate_memory(const Blank& blank, double resolution, Model model) {
  const Eigen::Array3d cells = blank.bounds.sizes().array() / resolution + 2;
  if (model != Model::voxel && blank.one_layer()) {
    constexpr double bytes_a_group = sizeof(Group) + 4 * detail::node_overhead;  // with its moves and its walls
    return (cells.head<2>() / group_size).ceil().prod() * bytes_a_group;
  }
  constexpr double bytes_a_cell = 2 * sizeof(voxel::Crossing);  // on a slope, with its share of a brick
  return 2 * (cells.x() * cells.y() + cells.y() * cells.z() + cells.z() * cells.x()) * bytes_a_cell;
}

}  // namespace millstock
