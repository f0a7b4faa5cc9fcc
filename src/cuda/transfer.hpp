// Stocks between the host's form and the device's. A node that is not in a fetched layer has not changed.
#pragma once

#include <algorithm>
#include <array>
#include <unordered_map>
#include <vector>

#include "cuda/descent.hpp"
#include "millstock/stock/heightfield/heightfield.hpp"
#include "millstock/stock/voxel/voxels.hpp"

namespace millstock::cuda {
namespace detail {

template <std::size_t fan>
Ref pack_branch(Packer& packer, Division division, const std::array<Ref, fan>& children) {
  Ref joined = division.join(children.data());
  if (joined.content != nullptr) joined.content = packer.add(children.data(), fan);
  return joined;
}

inline Ref pack_tile(Packer& packer, const Tile& tile) {
  std::array<std::vector<Rim>, fan_out> rims;
  for (Rim rim : tile.rims) {
    std::vector<Rim>& own = rims[rim.edge / (4 * group_samples)];
    rim.edge %= 4 * group_samples;
    own.push_back(rim);
  }
  std::array<Ref, fan_out> groups;
  for (std::size_t i = 0; i < fan_out; ++i) {
    groups[i] = Ref::uniform(true);
    if (!tile.groups[i]) continue;
    Group group{};
    std::ranges::copy(tile.groups[i]->heights, group.heights);
    for (std::size_t k = 0; k < group_samples; ++k) group.moves[k] = tile.move(i * group_samples + k);
    for (const Rim& rim : rims[i]) group.note(rim);
    group.rims = packer.add(rims[i].data(), rims[i].size());
    group.rim_count = std::uint32_t(rims[i].size());
    groups[i] = {packer.add(&group, 1), rims[i].empty() ? tile.peaks[i] : 0, 0};
  }
  return pack_branch(packer, Division::squares(), groups);
}

inline Ref pack_square(Packer& packer, const Heightfield& stock, const Corner& corner, int size) {
  const auto [x, y, z] = corner;
  if (!stock.has_sample(x, y) || (size == block_size && stock.block_at(x, y) == nullptr)) return Ref::uniform(true);
  if (size == tile_size)
    return stock.tile_at(x, y) != nullptr ? pack_tile(packer, *stock.tile_at(x, y)) : Ref::uniform(true);
  std::array<Ref, fan_out> children;
  for (std::uint32_t i = 0; i < fan_out; ++i)
    children[i] = pack_square(packer, stock, Division::squares().corner_of(corner, i, size / 4), size / 4);
  return pack_branch(packer, Division::squares(), children);
}

/// Octants that the host shares stay shared, so an uncut box or bar is next to nothing.
inline Ref pack_octant(Packer& packer, const voxel::Octant& octant, int size,
                       std::unordered_map<const void*, Ref>& packed) {
  if (octant.uniform()) return Ref::uniform(octant.full());
  const void* content = size > voxel::brick_size ? static_cast<const void*>(&octant.child(0)) : &octant.brick();
  if (const auto found = packed.find(content); found != packed.end()) return found->second;
  if (size > voxel::brick_size) {
    std::array<Ref, 8> children;
    for (int i = 0; i < 8; ++i) children[std::size_t(i)] = pack_octant(packer, octant.child(i), size / 2, packed);
    return packed[content] = pack_branch(packer, Division::cubes(), children);
  }
  std::vector<Crossing> crossings = octant.brick().crossings;
  std::ranges::sort(crossings, {}, order_of);
  Brick brick{{}, packer.add(crossings.data(), crossings.size()), std::uint32_t(crossings.size())};
  std::ranges::copy(octant.brick().solid, brick.solid);
  return packed[content] = {packer.add(&brick, 1), 0, 0};
}

inline void name_moves(const Group& from, millstock::Group& to) {
  std::array<std::uint32_t, group_samples> moves;
  std::uint32_t* end = moves.data();
  for (std::size_t i = 0; i < group_samples; ++i) {
    const std::uint32_t* found = std::find(moves.data(), end, from.moves[i]);
    if (found == end) *end++ = from.moves[i];
    to.makers[i] = std::uint8_t(found - moves.data());
  }
  to.moves.assign(moves.data(), end);
}

struct ChangedTile {
  Corner corner;
  const Ref* groups;
  std::shared_ptr<Tile> tile = nullptr;
};

inline void find_changed(const Fetched& fetched, const Ref& node, const Corner& corner, int size,
                         std::vector<ChangedTile>& changed) {
  const Ref* children = fetched.find<Ref>(node.content);
  if (children == nullptr) return;
  if (size == tile_size) return changed.push_back({corner, children});
  for (std::uint32_t i = 0; i < fan_out; ++i)
    find_changed(fetched, children[i], Division::squares().corner_of(corner, i, size / 4), size / 4, changed);
}

inline Tile unpack_tile(const Fetched& fetched, const Heightfield& earlier, const ChangedTile& changed) {
  const Tile* before = earlier.tile_at(changed.corner[0], changed.corner[1]);
  Tile tile = before != nullptr ? *before : Tile{};
  std::array<const Group*, fan_out> groups;
  for (std::size_t i = 0; i < fan_out; ++i) groups[i] = fetched.find<Group>(changed.groups[i].content);
  std::erase_if(tile.rims, [&](const Rim& rim) { return groups[rim.edge / (4 * group_samples)] != nullptr; });
  for (std::size_t i = 0; i < fan_out; ++i) {
    if (groups[i] == nullptr) continue;
    const std::shared_ptr<millstock::Group> group = earlier.pool().make();
    std::ranges::copy(groups[i]->heights, group->heights.begin());
    name_moves(*groups[i], *group);
    tile.groups[i] = group;
    tile.peaks[i] = kernel::highest<Lane, group_samples>(groups[i]->heights);
    for (Rim rim : std::span(fetched.find<Rim>(groups[i]->rims), groups[i]->rim_count)) {
      rim.edge += std::uint32_t(4 * group_samples * i);
      tile.rims.push_back(rim);
    }
  }
  std::ranges::stable_sort(tile.rims, {}, &Rim::edge);
  return tile;
}

inline voxel::Octant unpack_octant(const Fetched& fetched, const Ref& node, const voxel::Octant& earlier, int size) {
  if (node.content == nullptr) return voxel::Octant(node.full != 0);
  if (size > voxel::brick_size) {
    const Ref* children = fetched.find<Ref>(node.content);
    if (children == nullptr) return earlier;
    return voxel::branch([&](int i) { return unpack_octant(fetched, children[i], earlier.child(i), size / 2); });
  }
  const auto* brick = fetched.find<Brick>(node.content);
  if (brick == nullptr) return earlier;
  const std::span crossings(fetched.find<Crossing>(brick->crossings), brick->count);
  return voxel::Octant(voxel::Brick{std::to_array(brick->solid), {crossings.begin(), crossings.end()}});
}

}  // namespace detail

inline Tree pack(Packer& packer, const Heightfield& stock) {
  int size = 4 * block_size;
  while (size < std::max(stock.x().samples, stock.y().samples)) size *= 4;
  return {detail::pack_square(packer, stock, {}, size), size};
}

inline Tree pack(Packer& packer, const Voxels& stock) {
  std::unordered_map<const void*, Ref> packed;
  return {detail::pack_octant(packer, stock.root, stock.lattice.size, packed), stock.lattice.size};
}

/// `earlier` is the stock as it was before the fetched layers.
inline Heightfield unpack(const Fetched& fetched, const Tree& tree, const Heightfield& earlier, const Task& task) {
  std::vector<detail::ChangedTile> changed;
  detail::find_changed(fetched, tree.root, {}, tree.size, changed);
  parallel_for(task, changed.size(), [&] {
    return [&](std::size_t i) {
      changed[i].tile = std::make_shared<Tile>(detail::unpack_tile(fetched, earlier, changed[i]));
    };
  });
  Heightfield stock = earlier;
  for (const detail::ChangedTile& one : changed) stock.set_tile(one.corner[0], one.corner[1], one.tile);
  return stock;
}

inline Voxels unpack(const Fetched& fetched, const Tree& tree, const Voxels& earlier, const Task& /*task*/) {
  return {earlier.lattice, detail::unpack_octant(fetched, tree.root, earlier.root, tree.size)};
}

}  // namespace millstock::cuda
