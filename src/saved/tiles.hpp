// A heightfield's samples in a saved stock. They go row by row there, whatever their order in memory.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "millstock/stock/heightfield/heightfield.hpp"
#include "saved/stream.hpp"

namespace millstock::saved {

/// The bits of a group's heights, row by row.
struct HeightBits {
  std::array<std::uint32_t, group_samples> of;

  /// The plane through the three samples before one, with zeros outside the group.
  [[nodiscard]] std::uint32_t guess(std::size_t i) const {
    const bool left = i % group_size != 0, below = i >= group_size;
    return (left ? of[i - 1] : 0) + (below ? of[i - group_size] : 0) - (left && below ? of[i - group_size - 1] : 0);
  }

  static std::size_t place_in_group(std::size_t i) { return sample_index(int(i % group_size), int(i / group_size)); }
};

inline void write_tile(Writer& out, const Tile& tile, std::uint32_t& move) {
  for (const std::shared_ptr<const Group>& group : tile.groups) {
    out.count(group ? 1 : 0);
    if (!group) continue;
    HeightBits bits;
    for (std::size_t i = 0; i < group_samples; ++i) {
      bits.of[i] = std::bit_cast<std::uint32_t>(group->heights[HeightBits::place_in_group(i)]);
      out.step(bits.guess(i), bits.of[i]);
    }
    for (std::size_t i = 0; i < group_samples; ++i) {
      const std::uint32_t next = group->moves[group->makers[HeightBits::place_in_group(i)]];
      out.step(std::exchange(move, next), next);
    }
  }
  std::vector<Rim> rims = tile.rims;
  for (Rim& rim : rims)
    rim.edge = unsigned(sample_y(rim.edge / 4) * tile_size + sample_x(rim.edge / 4)) * 4 + rim.edge % 4;
  std::ranges::stable_sort(rims, {}, &Rim::edge);
  out.count(rims.size());
  std::uint32_t edge = 0;
  for (const Rim& rim : rims) {
    out.count(rim.edge - std::exchange(edge, rim.edge));
    out.single(rim.level);
    out.count(rim.reach < Rim::no_end ? 1 : 0);
    if (rim.reach >= Rim::no_end) continue;
    out.single(rim.reach);
    out.single(rim.foot);
    out.step(std::exchange(move, rim.move), rim.move);
  }
}

inline void write_tiles(Writer& out, const Heightfield& stock, const Task& task) {
  const int columns = count_of(tile_size, stock.x().samples), rows = count_of(tile_size, stock.y().samples);
  std::uint32_t move = 0;
  std::uint64_t passed = 0;
  for (int row = 0; row < rows; ++row) {
    task.report(double(row) / rows);
    for (int column = 0; column < columns; ++column) {
      ++passed;
      const Tile* tile = stock.tile_at(column * tile_size, row * tile_size);
      if (tile == nullptr) continue;
      out.count(std::exchange(passed, 0));
      write_tile(out, *tile, move);
    }
  }
  out.count(0);
}

inline void read_group(Reader& in, MoveReader& moves, Group& group) {
  HeightBits bits;
  for (std::size_t i = 0; i < group_samples; ++i) {
    bits.of[i] = in.step(bits.guess(i));
    const float height = Reader::sound(std::bit_cast<float>(bits.of[i]));
    if (height > 0) Reader::refuse("a height");
    group.heights[HeightBits::place_in_group(i)] = height;
  }
  for (std::size_t i = 0, maker = 0; i < group_samples; ++i) {
    const std::uint32_t move = moves.next();
    if (i == 0 || group.moves[maker] != move)
      maker = std::size_t(std::ranges::find(group.moves, move) - group.moves.begin());
    if (maker == group.moves.size()) group.moves.push_back(move);
    group.makers[HeightBits::place_in_group(i)] = std::uint8_t(maker);
  }
}

/// Format 1 has only the wall of each edge, with no level.
inline void read_rims(Reader& in, MoveReader& moves, Tile& tile) {
  constexpr std::uint64_t edges = 4 * tile_samples;
  const bool only_walls = in.version == 1;
  for (std::uint64_t left = in.count(Stair::capacity * edges, "a count of walls"), edge = 0; left > 0; --left) {
    if ((edge += in.count(edges, "an edge")) >= edges) Reader::refuse("an edge");
    const std::size_t sample = sample_index(int(edge / 4 % tile_size), int(edge / 4 / tile_size));
    const auto own = std::uint32_t(sample * 4 + edge % 4);
    const float level = only_walls ? tile.height(sample) : in.single();
    tile.rims.push_back(only_walls || in.flag() ? Rim{{own, in.single(), in.single(), moves.next()}, level}
                                                : Rim::floor(own, level));
    in.spend(2 * sizeof(Rim));
    edge += only_walls ? 1 : 0;
  }
  std::ranges::stable_sort(tile.rims, {}, &Rim::edge);
}

inline Tile read_tile(Reader& in, MoveReader& moves, Pool<Group>& pool) {
  Tile tile;
  for (std::size_t i = 0; i < fan_out; ++i) {
    if (!in.flag()) continue;
    const std::shared_ptr<Group> group = pool.make();
    read_group(in, moves, *group);
    in.spend(sizeof(Group) + group->moves.capacity() * sizeof(std::uint32_t));
    tile.peaks[i] = std::ranges::max(group->heights);
    tile.groups[i] = group;
  }
  in.spend(sizeof(Tile) + sizeof(TileBlock));
  read_rims(in, moves, tile);
  return tile;
}

inline void read_tiles(Reader& in, MoveReader moves, Heightfield& stock) {
  const auto columns = std::uint64_t(count_of(tile_size, stock.x().samples)),
             all = columns * unsigned(count_of(tile_size, stock.y().samples));
  for (std::uint64_t passed = 0; const std::uint64_t step = in.count(all - passed, "a tile");) {
    const std::uint64_t tile = (passed += step) - 1;
    stock.set_tile(int(tile % columns) * tile_size, int(tile / columns) * tile_size,
                   std::make_shared<const Tile>(read_tile(in, moves, stock.pool())));
  }
}

}  // namespace millstock::saved
