// Cuts a whole path at once. The stock is the blank minus the union of the sweeps, so order does not matter, and
// each node of the tree can hand its children only the candidates that may be lowest there.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "millstock/stock/heightfield/bins.hpp"
#include "millstock/stock/heightfield/rim_list.hpp"
#include "millstock/stock/heightfield/sweep_list.hpp"
#include "millstock/stock/kernels.hpp"

namespace millstock {

namespace detail {

/// The tiles of one block that a cut has changed. Nobody else sees them until the cut is committed.
using ChangedTiles = std::array<std::shared_ptr<Tile>, fan_out>;

/// The sweep patterns of each cutter's pieces.
using Patterns = std::vector<std::vector<Sweep>>;

/// One thread's traversal, a block at a time.
class BlockCutter {
 public:
  BlockCutter(const Heightfield& stock, const Kernels& kernels, const Control& control)
      : stock_(stock), kernels_(kernels), control_(control) {}

  void cut(const Bins& bins, const Bins::Bin& bin, Path path, const Patterns& patterns, ChangedTiles& changed) {
    const double cell = stock_.resolution(), half = block_size / 2.0;
    const Double3 centre = block_origin(stock_.x(), stock_.y(), stock_.blank().top(), bin.x, bin.y);
    const Node node = block_node(stock_.x(), stock_.y(), centre);
    const Vec3 origin(centre.data());
    std::size_t expected = 0;
    for (const std::uint32_t index : bin.runs) {
      const Run& run = bins.run(index);
      expected += (run.last - run.first + 1) * patterns[path[run.first].cutter].size();
    }

    list_.reset(origin, cell, expected);
    for (const std::uint32_t index : bin.runs) {
      const Run& run = bins.run(index);
      const double reach = (half + 1) * cell + run.reach;
      for (const Sweep& pattern : patterns[path[run.first].cutter]) {
        for (std::uint32_t i = run.first; i <= run.last; ++i) {
          const Vec3 &from = path[i - 1].tip, &to = path[i].tip;
          const Eigen::Array2d a = (from - origin).head<2>(), b = (to - origin).head<2>();
          if (a.min(b).max(-a.max(b)).maxCoeff() > reach) continue;
          list_.add(from, to, pattern, path[i].move);
          if (!list_.full()) continue;
          cut_block(node, bin, changed);
          list_.reset(origin, cell, expected);
        }
      }
    }
    cut_block(node, bin, changed);
  }

 private:
  using Children = std::array<Candidates, fan_out>;

  /// No sample of a child is above its peak.
  struct Peaks {
    alignas(64) std::array<float, fan_out> of = {};
  };

  static Node child_of(const Node& node, std::size_t child) { return kernel::child_of<ScalarLanes>(node, int(child)); }

  Children prune(std::size_t depth, const Node& node, Candidates candidates, const Peaks& peaks) {
    grow(scratch_, 50 * candidates.count + 64);
    grow(items_[depth], fan_out * candidates.count);
    Children children;
    kernels_.prune(node, list_.sweeps(), candidates, peaks.of.data(), scratch_.data(), items_[depth].data(),
                   children.data());
    return children;
  }

  void cut_block(const Node& node, const Bins::Bin& bin, ChangedTiles& changed) {
    const Candidates candidates = list_.candidates();
    if (candidates.count == 0) return;
    std::array<const Tile*, fan_out> before;
    Peaks peaks;
    for (std::size_t i = 0; i < fan_out; ++i) {
      before[i] = changed[i] ? changed[i].get() : stock_.tile_at(bin.tile_x(i), bin.tile_y(i));
      if (before[i] != nullptr && before[i]->rims.empty()) peaks.of[i] = std::ranges::max(before[i]->peaks);
      if (!stock_.has_sample(bin.tile_x(i), bin.tile_y(i))) peaks.of[i] = -lanes::far;
    }
    const Children tiles = prune(0, node, candidates, peaks);
    for (std::size_t i = 0; i < fan_out; ++i) {
      if (tiles[i].count == 0) continue;
      Tile tile = before[i] != nullptr ? *before[i] : Tile{};
      rims_.start(tile);
      const bool lowered = cut_tile(child_of(node, i), tiles[i], tile);
      if (rims_.finish(stock_, tile, bin.tile_x(i), bin.tile_y(i)) || lowered)
        changed[i] = std::make_shared<Tile>(std::move(tile));
    }
    if (stock_.pool().bytes_in_use() > control_.memory_limit) throw stock_too_large(stock_, control_);
  }

  /// Returns whether a sample was lowered.
  bool cut_tile(const Node& node, Candidates candidates, Tile& tile) {
    // A sweep that lowers nothing may still push back a wall, so walls count as reaching the blank's top.
    Peaks peaks{tile.peaks};
    for (const Rim& rim : tile.rims) peaks.of[rim.edge / 4 / group_samples] = 0;
    const Children groups = prune(1, node, candidates, peaks);
    bool lowered = false;
    for (std::size_t i = 0; i < fan_out; ++i) {
      if (groups[i].count > 0) lowered |= cut_group(child_of(node, i), groups[i], tile, i);
    }
    return lowered;
  }

  bool cut_group(const Node& node, Candidates candidates, Tile& tile, std::size_t index) {
    const Group* before = tile.groups[index].get();
    Peaks peaks;
    if (before != nullptr) {
      kernels_.find_peaks(before->heights.data(), peaks.of.data());
      for (std::size_t i = 0; i < fan_out; ++i) peaks.of[i] = rims_.walled(index * fan_out + i) != 0 ? 0 : peaks.of[i];
    }
    const Children leaves = prune(2, node, candidates, peaks);
    if (leaves.back().items + leaves.back().count == leaves.front().items) return false;

    alignas(64) static constexpr std::array<float, group_samples> level = {};
    const std::array<float, group_samples>& earlier = before != nullptr ? before->heights : level;
    alignas(64) std::array<float, group_samples> heights = earlier, makers;
    const Lowered lowered = kernels_.lower(node, list_.sweeps(), leaves.data(), heights.data(), makers.data());
    for (std::size_t i = 0; i < fan_out; ++i) {
      const unsigned samples = lowered.exposed[i] | rims_.walled(index * fan_out + i);
      if (samples == 0 || leaves[i].count == 0) continue;
      rims_.add_leaf(index * fan_out + i, &earlier[i * fan_out], leaves[i].count, [&](float* floors, Rim* rims) {
        return kernels_.find_rims(child_of(node, i), list_.sweeps(), leaves[i], samples, floors, rims);
      });
    }
    if (!lowered.any) return false;

    const std::shared_ptr<Group> after = stock_.pool().make();
    after->heights = heights;
    name_makers(candidates, makers, before, *after);
    tile.groups[index] = after;
    tile.peaks[index] = lowered.peak;
    return true;
  }

  /// Lists the moves that still show in a group. Keys below `group_samples` are its earlier moves, and the rest
  /// are sweeps.
  void name_makers(Candidates candidates, const std::array<float, group_samples>& makers, const Group* before,
                   Group& after) {
    static constexpr std::array<std::uint8_t, group_samples> untouched = {};
    const std::array<std::uint8_t, group_samples>& earlier = before != nullptr ? before->makers : untouched;
    std::array<std::uint16_t, group_samples> keys;
    for (std::size_t i = 0; i < group_samples; ++i) {
      const int sweep = int(makers[i]), old = earlier[i];
      keys[i] = std::uint16_t(sweep < 0 ? old : sweep + int(group_samples));
    }
    const std::span<const std::uint32_t> old_moves = before != nullptr ? before->moves : std::span(&no_move, 1);
    std::uint8_t* slots = slots_.data();
    std::fill_n(slots, old_moves.size(), 0);
    for (const std::size_t sweep : std::span(candidates.items, candidates.count)) slots[group_samples + sweep] = 0;
    for (const std::uint16_t key : keys) slots[key] = 1;

    std::array<std::uint32_t, group_samples + 1> moves;
    std::size_t count = 0;
    const auto list = [&](std::size_t key, std::uint32_t move) {
      moves[count] = move;
      count += std::exchange(slots[key], std::uint8_t(count));
    };
    for (std::size_t key = 0; key < old_moves.size(); ++key) list(key, old_moves[key]);
    for (const std::size_t sweep : std::span(candidates.items, candidates.count))
      list(group_samples + sweep, list_.sweeps()[sweep].move);
    for (std::size_t i = 0; i < group_samples; ++i) after.makers[i] = slots[keys[i]];
    after.moves.assign(moves.data(), moves.data() + count);
  }

  const Heightfield& stock_;
  const Kernels& kernels_;
  const Control& control_;
  SweepList list_;
  RimList rims_;
  Buffer<float> scratch_;
  std::array<Buffer<std::uint16_t>, 3> items_;
  Buffer<std::uint8_t> slots_ = Buffer<std::uint8_t>(group_samples + SweepList::capacity);
};

}  // namespace detail

/// Removes from the stock what the cutters sweep along the path, which has fewer than 2^32 waypoints. The result
/// has the same bits on any number of threads. If this throws, the stock is as it was.
inline void cut(Heightfield& stock, Path path, std::span<const Cutter> cutters, const Task& task,
                const Kernels& kernels = scalar_kernels) {
  const Bins bins(stock, path, cutters, task);
  detail::Patterns patterns(cutters.size());
  for (std::size_t i = 0; i < cutters.size(); ++i) {
    for (const Piece& piece : cutters[i].pieces) patterns[i].push_back(sweep_pattern(piece, stock.resolution()));
  }

  std::vector<detail::ChangedTiles> changed(bins.size());
  parallel_for(task, bins.size(), [&] {
    return [&, cutter = detail::BlockCutter(stock, kernels, task.control)](std::size_t i) mutable {
      cutter.cut(bins, bins[i], path, patterns, changed[i]);
    };
  });

  task.report(1);  // the last chance to cancel, which the calling thread may not have had while others cut

  std::vector<std::shared_ptr<const TileBlock>> blocks(bins.size());
  for (std::size_t i = 0; i < bins.size(); ++i) {
    const TileBlock* before = stock.block_at(bins[i].x, bins[i].y);
    TileBlock block = before != nullptr ? *before : TileBlock{};
    for (std::size_t tile = 0; tile < fan_out; ++tile) {
      if (changed[i][tile]) block.tiles[tile] = changed[i][tile];
    }
    if (block.tiles != TileBlock{}.tiles) blocks[i] = std::make_shared<const TileBlock>(std::move(block));
  }
  for (std::size_t i = 0; i < bins.size(); ++i) stock.swap_block(bins[i].x, bins[i].y, blocks[i]);
}

}  // namespace millstock
