// Voxels as `walk_voxels` reads them. The stock's tree is of points; each thread grows one of cells, as far as its
// rays go.
#pragma once

#include <array>
#include <bit>
#include <deque>
#include <vector>

#include "millstock/surface/cubes/around.hpp"
#include "millstock/surface/rays/grid.hpp"
#include "millstock/surface/rays/slabs.hpp"

namespace millstock::rays {

/// The stock must outlive it.
class VoxelView {
 public:
  explicit VoxelView(const Voxels& stock) : stock_(stock) {}

  /// One thread's.
  class Reader {
   public:
    using Crossing = voxel::Crossing;

    Grid grid;
    const cubes::Case* cases = cubes::cases().data();

    explicit Reader(const VoxelView& view)
        : grid(grid_of(view.stock_)), level_(std::countr_zero(unsigned(view.stock_.lattice.size))) {
      // Rays skip the air over a top that has been milled away.
      constexpr float overhang = 2;  // of a sharp edge, past its points
      grid.high.z = least(grid.high.z, view.stock_.root.top() * float(view.stock_.lattice.size) + overhang);
      path_[std::size_t(level_)] = &nodes_.emplace_back();
      nodes_[0].around = cubes::Around(&view.stock_);
    }

    /// It goes back up only as far as the cell and the last one differ.
    Region region_at(int x, int y, int z) {
      const auto moved = unsigned((x ^ last_[0]) | (y ^ last_[1]) | (z ^ last_[2]));
      last_ = {x, y, z};
      for (level_ = std::max(level_, int(std::bit_width(moved)));; --level_) {
        Node& node = *path_[std::size_t(level_)];
        const int shift = level_ - 1;
        const auto child = unsigned((x >> shift & 1) | (y >> shift & 1) << 1 | (z >> shift & 1) << 2);
        if (node.kinds[child] == unknown) grow(node, child, 1 << shift);
        const auto kind = Region::Kind(node.kinds[child]);
        if (kind != Region::mixed) return {kind, 1 << shift};
        Cube* cube = node.children[child];
        if (1 << shift == voxel::brick_size) {
          leaf_ = static_cast<const Leaf*>(cube);
          return {kind, voxel::brick_size, &cube->slab};
        }
        path_[std::size_t(shift)] = static_cast<Node*>(cube);
        if (1 << shift == slab_size) return {kind, 1 << (level_ = shift), &cube->slab};
      }
    }

    [[nodiscard]] bool mixed(int x, int y, int z) const { return (leaf_->mixed[unsigned(z)] >> (8 * y + x) & 1) != 0; }
    [[nodiscard]] bool solid(int x, int y, int z) const { return brick_at(x, y, z).has({x & 7, y & 7, z & 7}); }

    [[nodiscard]] Crossing crossing(int x, int y, int z, int direction) const {
      const unsigned edge = Crossing::edge_of(x & 7, y & 7, z & 7, direction);
      const std::vector<Crossing>& crossings = brick_at(x, y, z).crossings;
      const Crossing* found = crossings.data();
      for (std::size_t count = crossings.size(); count > 1; count -= count / 2)  // std::lower_bound would branch
        found += found[count / 2].edge <= edge ? count / 2 : 0;
      return !crossings.empty() && found->edge == edge ? *found : Crossing::at_end(direction);
    }

    template <class Visit>
    void walk(const Ray& ray, bool start_only, Visit visit) {
      walk_voxels(*this, ray, start_only, visit);
    }

   private:
    static constexpr std::uint8_t unknown = 0xFF;

    static constexpr int slab_size = 32;  // of the cubes, besides bricks, whose slabs rays are given

    struct Cube {
      Slab slab;
    };

    struct Node : Cube {
      std::array<std::uint8_t, 8> kinds = {unknown, unknown, unknown, unknown, unknown, unknown, unknown, unknown};
      std::array<Cube*, 8> children = {};  ///< Of those that are mixed.
      cubes::Around around;
    };

    struct Leaf : Cube {
      std::array<std::uint64_t, voxel::brick_size> mixed;
      cubes::BrickCells cells;
    };

    [[nodiscard]] const voxel::Brick& brick_at(int x, int y, int z) const {
      return *leaf_->cells.bricks[unsigned(x >> 3 | y >> 3 << 1 | z >> 3 << 2)];
    }

    /// A cube that has a slab is grown whole.
    void grow(Node& parent, unsigned child, int size) {
      const cubes::Around around = parent.around.child(int(child));
      Cube* cube = nullptr;
      bool solid = around.first().full();
      if (!around.uniform() && size == voxel::brick_size) {
        const cubes::BrickCells cells = around.cells();
        if (cells.has_surface()) cube = &leaves_.emplace_back(Leaf{{slab_of(cells, ends_)}, cells.mixed(), cells});
        solid = cells.bricks[0]->solid[0] != 0;
      } else if (!around.uniform()) {
        Node& node = nodes_.emplace_back();
        node.around = around;
        cube = &node;
        if (size <= slab_size) {
          std::array<const Slab*, 8> parts;
          for (unsigned i = 0; i < 8; ++i) {
            grow(node, i, size / 2);
            parts[i] = node.children[i] != nullptr ? &node.children[i]->slab : nullptr;
          }
          node.slab = slab_round(parts, float(size) / 2);
          if (node.slab.low > node.slab.high) cube = nullptr;
          solid = node.kinds[0] == Region::material;
        }
      }
      parent.children[child] = cube;
      parent.kinds[child] = cube != nullptr ? Region::mixed : solid ? Region::material : Region::air;
    }

    std::vector<EdgeEnd> ends_;
    std::deque<Node> nodes_;
    std::deque<Leaf> leaves_;
    std::array<Node*, 22> path_ = {};  // to the last cell, by the logarithm of the node's size
    int level_;                        // of the smallest of those
    std::array<int, 3> last_ = {};
    const Leaf* leaf_ = nullptr;
  };

 private:
  const Voxels& stock_;
};

}  // namespace millstock::rays
