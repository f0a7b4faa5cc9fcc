// The last level of a voxel stock on the device.
#pragma once

#include "cuda/steps/tree.hpp"
#include "millstock/stock/voxel/crossing.hpp"

namespace millstock::cuda {

using voxel::Crossing;

inline constexpr std::uint32_t brick_points = 512;

/// Points are numbered leaf by leaf, so that neighbouring threads share their candidates.
constexpr std::uint32_t point_number(const Corner& at) {
  return unsigned((at[0] & 3) | (at[1] & 3) << 2 | (at[2] & 3) << 4 | (at[0] & 4) << 4 | (at[1] & 4) << 5 |
                  (at[2] & 4) << 6);
}

constexpr Corner point_at(std::uint32_t number) {
  const auto along = [&](unsigned axis) { return int((number >> 2 * axis & 3) | (number >> (6 + axis) & 1) << 2); };
  return {along(0), along(1), along(2)};
}

constexpr std::uint32_t order_of(const Crossing& crossing) {
  return point_number({crossing.x(), crossing.y(), crossing.z()}) << 3 | unsigned(crossing.direction());
}

struct Brick {
  std::uint64_t solid[voxel::brick_size];  ///< As the host's.
  const Crossing* crossings;               ///< By rising `order_of`.
  std::uint32_t count;

  /// The first crossing that is not before this place in the order.
  [[nodiscard]] MILLSTOCK_PORTABLE std::uint32_t seek(std::uint32_t order) const {
    return count_leading(count, [&](std::uint32_t i) { return order_of(crossings[i]) < order; });
  }

  [[nodiscard]] MILLSTOCK_PORTABLE bool has_crossing(std::uint32_t point) const {
    const std::uint32_t first = seek(point << 3);
    return first < count && order_of(crossings[first]) >> 3 == point;
  }

  /// A reference to it, or to nothing if it is uniform.
  [[nodiscard]] constexpr Ref ref() const {
    std::uint64_t some = 0, all = ~std::uint64_t{0};
    for (const std::uint64_t layer : solid) {
      some |= layer;
      all &= layer;
    }
    return some == 0 || (~all == 0 && count == 0) ? Ref::uniform(some != 0) : Ref{this, 0, 0};
  }
};

constexpr std::uint64_t layer_of(const Ref& brick, int z) {
  if (brick.content != nullptr) return static_cast<const Brick*>(brick.content)->solid[z & 7];
  return brick.full != 0 ? ~std::uint64_t{0} : 0;
}

/// Only the place within the brick counts.
constexpr bool is_solid(const Ref& brick, const Corner& at) {
  return (layer_of(brick, at[2]) >> ((at[1] & 7) * 8 + (at[0] & 7)) & 1) != 0;
}

/// Of an edge from a solid point to one that is not.
MILLSTOCK_INLINE Crossing crossing_of(const Ref& ref, const Corner& at, int direction) {
  const auto* brick = static_cast<const Brick*>(ref.content);
  if (brick == nullptr) return Crossing::at_end(direction);
  const std::uint32_t order = point_number(at) << 3 | unsigned(direction), index = brick->seek(order);
  return index < brick->count && order_of(brick->crossings[index]) == order ? brick->crossings[index]
                                                                            : Crossing::at_end(direction);
}

}  // namespace millstock::cuda
