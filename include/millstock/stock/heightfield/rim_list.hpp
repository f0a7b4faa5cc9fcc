// Merges the rims that a cut finds in a tile with those that it had.
#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "millstock/runtime/buffer.hpp"
#include "millstock/stock/heightfield/walls.hpp"
#include "millstock/stock/kernel_table.hpp"

namespace millstock {

class RimList {
 public:
  /// The tile's rims must stay as they are until `finish`.
  void start(const Tile& tile) {
    old_ = tile.rims;
    rims_.clear();
    walled_.fill(0);
    for (const Rim& rim : old_) walled_[rim.edge / leaf_edges] |= std::uint16_t(1U << rim.edge / 4 % fan_out);
  }

  /// The samples of a leaf that had rims.
  [[nodiscard]] unsigned walled(std::size_t leaf) const { return walled_[leaf]; }

  /// Leaves come in rising order. `before` holds the heights that the leaf had, and `find(floors, rims)` is
  /// `Kernels::find_rims` for its `candidates`.
  template <class Find>
  void add_leaf(std::size_t leaf, const float* before, std::size_t candidates, const Find& find) {
    const auto first = std::uint32_t(leaf * leaf_edges);
    for (; !old_.empty() && old_[0].edge < first; old_ = old_.subspan(1)) rims_.push_back(old_[0]);

    // An edge with no rims has its sample's height for a floor.
    alignas(64) std::array<float, leaf_edges> floors;
    for (std::size_t i = 0; i < leaf_edges; ++i) floors[i] = before[i % fan_out];
    const auto floor_of = [&](std::uint32_t edge) -> float& { return floors[edge % 4 * fan_out + edge / 4 % fan_out]; };
    std::uint64_t edges = 0;
    for (std::size_t i = 0; i < old_.size() && old_[i].edge < first + leaf_edges; ++i) {
      edges |= std::uint64_t{1} << old_[i].edge % leaf_edges;
      floor_of(old_[i].edge) = 0;
    }

    grow(found_, leaf_edges * candidates);
    grow(next_, leaf_edges * candidates);
    std::array<std::uint32_t, leaf_edges> heads = {};  // 1 + an index in found_, as is next_
    for (auto i = std::uint32_t(find(floors.data(), found_.data())); i > 0; --i) {
      const Rim& rim = found_[i - 1];
      if (rim.level >= floor_of(rim.edge)) continue;
      edges |= std::uint64_t{1} << rim.edge;
      next_[i - 1] = std::exchange(heads[rim.edge], i);
    }
    for (; edges != 0; edges &= edges - 1) {
      const auto edge = std::uint32_t(std::countr_zero(edges));
      Stair stair;
      for (; !old_.empty() && old_[0].edge == first + edge; old_ = old_.subspan(1)) stair.add(old_[0]);
      for (std::uint32_t i = heads[edge]; i > 0; i = next_[i - 1]) {
        found_[i - 1].edge += first;
        stair.add(found_[i - 1]);
      }
      if (floor_of(edge) < 0) stair.add(Rim::floor(first + edge, floor_of(edge)));
      for (const Rim& rim : stair.rims()) rims_.push_back(rim);
    }
  }

  /// Gives the tile, which starts at sample (x0, y0), its new rims. Returns whether they differ.
  bool finish(const Heightfield& stock, Tile& tile, int x0, int y0) {
    rims_.insert(rims_.end(), old_.begin(), old_.end());
    const auto cell = float(stock.resolution());
    std::erase_if(rims_, [&](const Rim& rim) { return !shows(rim, top_of(stock, tile, x0, y0, rim.edge), cell); });
    if (rims_ == tile.rims) return false;
    tile.rims = std::vector(rims_);
    return true;
  }

 private:
  static constexpr std::size_t leaf_edges = std::size_t{4} * fan_out;

  std::span<const Rim> old_;  // those not yet passed
  std::vector<Rim> rims_;
  Buffer<Rim> found_;
  Buffer<std::uint32_t> next_;
  std::array<std::uint16_t, tile_samples / fan_out> walled_ = {};
};

}  // namespace millstock
