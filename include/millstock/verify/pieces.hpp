// The pieces that a stock has come apart into, found from its samples in far less time than a mesh takes.
#pragma once

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "millstock/stock/heightfield/heightfield.hpp"
#include "millstock/stock/voxel/voxels.hpp"

namespace millstock {

struct StockPiece {
  double samples;
  Box bounds;  ///< Of a heightfield's, the heights are the blank's.
};

namespace verify {

/// Joins runs of material along X with those that they touch in neighbouring rows.
class RunJoiner {
 public:
  struct Row {
    std::size_t first = 0, end = 0;
  };

  void start_row(int y, int z) {
    y_ = y;
    z_ = z;
    row_ = {runs_.size(), runs_.size()};
  }

  void add(int begin, int end) {
    if (row_.end > row_.first && runs_.back().end == begin) {
      runs_.back().end = end;
    } else if (begin < end) {
      runs_.push_back({begin, end, y_, z_, runs_.size()});
      ++row_.end;
    }
  }

  void add_bits(int x, std::uint64_t bits) {
    while (bits != 0) {
      const int begin = std::countr_zero(bits), end = begin + std::countr_one(bits >> begin);
      add(x + begin, x + end);
      bits = end < 64 ? bits >> end << end : 0;
    }
  }

  /// Returns the row in hand. Corners that touch count.
  Row join(const Row& other) {
    for (std::size_t a = row_.first, b = other.first; a < row_.end && b < other.end;) {
      if (runs_[a].begin <= runs_[b].end && runs_[b].begin <= runs_[a].end) runs_[root(a)].parent = root(b);
      ++(runs_[a].end < runs_[b].end ? a : b);
    }
    return row_;
  }

  /// The largest first. One of fewer than `least` samples may be no more than the grid's view of a sliver.
  std::vector<StockPiece> pieces(const Vec3& origin, double cell, double least) {
    std::vector<StockPiece> all;
    std::vector<std::size_t> slots(runs_.size());
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      std::size_t& slot = slots[root(i)];
      if (slot == 0) all.push_back({0, {}});
      if (slot == 0) slot = all.size();
      const Run& run = runs_[i];
      all[slot - 1].samples += run.end - run.begin;
      for (const int x : {run.begin, run.end - 1}) all[slot - 1].bounds.extend(origin + cell * Vec3(x, run.y, run.z));
    }
    std::erase_if(all, [&](const StockPiece& piece) { return piece.samples < least; });
    std::sort(all.begin(), all.end(), [](const StockPiece& a, const StockPiece& b) { return a.samples > b.samples; });
    return all;
  }

 private:
  struct Run {
    int begin, end, y, z;
    std::size_t parent;
  };

  std::size_t root(std::size_t run) {
    while (runs_[run].parent != run) run = runs_[run].parent = runs_[runs_[run].parent].parent;
    return run;
  }

  std::vector<Run> runs_;
  Row row_;
  int y_ = 0, z_ = 0;
};

/// The tiles of one band of rows that have a sample with no material, with a bit for each such sample.
inline std::vector<std::pair<int, std::array<std::uint64_t, tile_size>>> holed_tiles(const Heightfield& stock, int y) {
  const auto bottom = float(stock.min_thickness() - stock.blank().thickness());
  std::vector<std::pair<int, std::array<std::uint64_t, tile_size>>> tiles;
  for (int x = 0; x < stock.x().samples; x += tile_size) {
    const Tile* tile = stock.tile_at(x, y);
    if (tile == nullptr) continue;
    std::array<std::uint64_t, tile_size> holes = {};
    for (std::size_t first = 0; first < tile_samples; first += group_samples) {
      const Group* group = tile->groups[first / group_samples].get();
      if (group == nullptr || std::ranges::count_if(group->heights, [&](float z) { return z <= bottom; }) == 0)
        continue;
      for (std::size_t i = first; i < first + group_samples; ++i)
        holes[std::size_t(sample_y(i))] |= std::uint64_t{group->heights[i - first] <= bottom} << sample_x(i);
    }
    if (holes != decltype(holes){}) tiles.emplace_back(x, holes);
  }
  return tiles;
}

/// Calls `visit(octant, x, size)` along a row of bricks.
template <class Visit>
void along_row(const voxel::Octant& octant, int x, int y, int z, int size, const Visit& visit) {
  if (octant.uniform() || size == voxel::brick_size) return octant.empty() ? void() : visit(octant, x, size);
  const int half = size / 2, upper = ((y & half) != 0 ? 2 : 0) | ((z & half) != 0 ? 4 : 0);
  for (const int side : {0, 1}) along_row(octant.child(upper | side), x + side * half, y, z, half, visit);
}

}  // namespace verify

inline std::vector<StockPiece> find_pieces(const Heightfield& stock, const Task& task) {
  const Blank& blank = stock.blank();
  verify::RunJoiner joiner;
  verify::RunJoiner::Row below;
  for (int band = 0; band < stock.y().samples; band += tile_size) {
    task.report(0);
    const auto tiles = verify::holed_tiles(stock, band);
    for (int y = band; y < std::min(band + tile_size, stock.y().samples); ++y) {
      int from = 0, end = stock.x().samples;
      if (blank.round) {
        const double half =
            std::sqrt(std::max(0.0, std::pow(blank.radius, 2) - std::pow(stock.y().at(y) - blank.start.y(), 2)));
        from = stock.x().near(blank.start.x() - half) + 1;
        end = stock.x().near(blank.start.x() + half) + 1;
      }
      joiner.start_row(y, 0);
      for (const auto& [x, holes] : tiles) {
        for (std::uint64_t rest = holes[std::size_t(y - band)]; rest != 0; rest &= rest - 1) {
          const int hole = x + std::countr_zero(rest);
          joiner.add(from, std::min(hole, end));
          from = std::max(from, hole + 1);
        }
      }
      joiner.add(from, end);
      below = joiner.join(below);
    }
  }
  std::vector<StockPiece> pieces =
      joiner.pieces({stock.x().origin, stock.y().origin, blank.top()}, stock.resolution(), 16);
  for (StockPiece& piece : pieces) piece.bounds.min().z() = blank.bounds.min().z();
  return pieces;
}

inline std::vector<StockPiece> find_pieces(const Voxels& stock, const Task& task) {
  using verify::RunJoiner;
  constexpr int side = voxel::brick_size;
  const int rows = count_of(side, stock.lattice.points.y()) * side;
  RunJoiner joiner;
  std::vector<RunJoiner::Row> layer(std::size_t(rows) + 1);
  struct Part {
    const voxel::Brick* brick;
    int x, size;  ///< It goes on past one brick only if its rows are all in or all out.
  };
  const auto has_whole_rows = [](std::uint64_t bits) { return bits == (bits & 0x0101010101010101) * 0xFF; };
  std::vector<std::vector<Part>> parts(std::size_t(rows / side));
  for (int z = 0; z < stock.lattice.points.z(); ++z) {
    task.report(0);
    for (int y = 0; y < rows; ++y) {
      std::vector<Part>& row = parts[std::size_t(y / side)];
      if (y % side == 0 && z % side == 0) {
        row.clear();
        verify::along_row(stock.root, 0, y, z, stock.lattice.size, [&](const voxel::Octant& octant, int x, int size) {
          const voxel::Brick& brick = octant.brick();
          const bool goes_on = !row.empty() && row.back().x + row.back().size == x &&
                               row.back().brick->solid == brick.solid &&
                               std::ranges::all_of(brick.solid, has_whole_rows);
          (goes_on ? row.back() : row.emplace_back(Part{&brick, x, 0})).size += size;
        });
      }
      joiner.start_row(y, z);
      for (const auto& [brick, x, size] : row) {
        const std::uint64_t bits = brick->solid[std::size_t(z % side)] >> y % side * side & 0xFF;
        bits == 0xFF ? joiner.add(x, x + size) : joiner.add_bits(x, bits);
      }
      joiner.join(layer[std::size_t(y)]);
      layer[std::size_t(y) + 1] = joiner.join(layer[std::size_t(y) + 1]);
    }
  }
  return joiner.pieces(stock.lattice.origin, stock.lattice.cell, 64);
}

}  // namespace millstock
