// The cells of an octant, whose last ones reach into the octants after it.
#pragma once

#include <algorithm>
#include <array>

#include "millstock/stock/voxel/voxels.hpp"

namespace millstock::cubes {

/// A brick and the seven after it, by the corner at which each starts.
struct BrickCells {
  std::array<const voxel::Brick*, 8> bricks;

  /// A word for each Z, as in a brick: the cells that have corners both in and out.
  [[nodiscard]] std::array<std::uint64_t, voxel::brick_size> mixed() const {
    constexpr std::uint64_t first_column = 0x0101010101010101;
    std::array<std::uint64_t, voxel::brick_size + 1> some, all;  // of the four corners in each layer
    for (std::size_t z = 0; z < some.size(); ++z) {
      const auto word = [&](std::size_t corner) { return bricks[corner + z / 8 * 4]->solid[z % 8]; };
      const auto next_x = [&](std::size_t corner) {
        return (word(corner) >> 1 & ~(first_column << 7)) | (word(corner + 1) & first_column) << 7;
      };
      const std::uint64_t a = word(0), b = next_x(0), c = a >> 8 | word(2) << 56, d = b >> 8 | next_x(2) << 56;
      some[z] = a | b | c | d;
      all[z] = a & b & c & d;
    }
    std::array<std::uint64_t, voxel::brick_size> cells;
    for (std::size_t z = 0; z < cells.size(); ++z) cells[z] = (some[z] | some[z + 1]) & ~(all[z] & all[z + 1]);
    return cells;
  }

  /// Calls `visit(crossing, x, y, z)` for those that start at a corner of a cell.
  template <class Visit>
  void for_each_crossing(const Visit& visit) const {
    for (int corner = 0; corner < 8; ++corner) {
      const int x = corner % 2, y = corner / 2 % 2, z = corner / 4;
      // A neighbour's first layer alone is here.
      const auto past = int(voxel::Crossing::edge_of(7 * x, 7 * y, 7 * z, 0));
      for (const voxel::Crossing& crossing : bricks[std::size_t(corner)]->crossings) {
        if ((crossing.edge & past) == 0)
          visit(crossing, 8 * x + crossing.x(), 8 * y + crossing.y(), 8 * z + crossing.z());
      }
    }
  }

  [[nodiscard]] bool has_surface() const { return mixed() != std::array<std::uint64_t, voxel::brick_size>{}; }
};

/// An octant and the seven after it. It points into a stock.
class Around {
 public:
  /// Of a whole stock; or, given null, of air.
  explicit Around(const Voxels* stock = nullptr) {
    static const voxel::Octant air;
    octants_.fill(&air);
    if (stock != nullptr) octants_[0] = &stock->root;
  }

  [[nodiscard]] const voxel::Octant& first() const { return *octants_[0]; }

  /// If so, the cells hold no surface.
  [[nodiscard]] bool uniform() const {
    return first().uniform() &&
           std::ranges::all_of(octants_, [&](const voxel::Octant* other) { return *other == first(); });
  }

  [[nodiscard]] Around child(int index) const {
    Around around = *this;
    for (int i = 0; i < 8; ++i) around.octants_[std::size_t(i)] = &octants_[std::size_t(index & i)]->child(index ^ i);
    return around;
  }

  /// For octants the size of a brick.
  [[nodiscard]] BrickCells cells() const {
    BrickCells cells;
    std::ranges::transform(octants_, cells.bricks.begin(),
                           [](const voxel::Octant* octant) { return &octant->brick(); });
    return cells;
  }

  /// The same content, not merely equal content.
  friend bool operator==(const Around& a, const Around& b) {
    return std::ranges::equal(a.octants_, b.octants_,
                              [](const voxel::Octant* p, const voxel::Octant* q) { return *p == *q; });
  }

 private:
  std::array<const voxel::Octant*, 8> octants_;
};

}  // namespace millstock::cubes
