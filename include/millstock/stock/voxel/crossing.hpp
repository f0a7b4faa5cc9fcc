// What a voxel stock knows of its surface.
#pragma once

#include <algorithm>
#include <utility>

#include "millstock/geometry/triple.hpp"
#include "millstock/path/ids.hpp"

namespace millstock::voxel {

inline constexpr int brick_size = 8;

/// Where an edge from a solid point first leaves the material. It is kept even while the point at the other end is
/// solid too: a cut can clip the middle of an edge, and forgetting that would make the result depend on order.
struct Crossing {
  std::uint16_t edge;   ///< See `edge_of`.
  std::uint16_t steps;  ///< Along the edge, in 65535ths.
  std::array<std::int16_t, 2> folded_normal;
  std::uint32_t move;

  /// Points count along X, then Y, then Z; and directions are +X, +Y, +Z, -X, -Y, -Z.
  static constexpr unsigned edge_of(int x, int y, int z, int direction) {
    return unsigned(direction << 9 | z << 6 | y << 3 | x);
  }
  [[nodiscard]] constexpr int direction() const { return edge >> 9; }
  [[nodiscard]] constexpr int x() const { return edge & 7; }
  [[nodiscard]] constexpr int y() const { return edge >> 3 & 7; }
  [[nodiscard]] constexpr int z() const { return edge >> 6 & 7; }
  MILLSTOCK_INLINE static std::uint16_t steps_of(float reach) {
    return std::uint16_t(int((reach < 0 ? 0 : reach > 1 ? 1 : reach) * 65535.0F + 0.499F));
  }
  [[nodiscard]] MILLSTOCK_INLINE float reach() const { return float(steps) / 65535; }

  /// The normal points out of the material, and need not be a unit vector. It is folded onto an octahedron.
  MILLSTOCK_PORTABLE static Crossing make(unsigned edge, float reach, const Float3& normal, std::uint32_t move) {
    const float scale = 1 / (std::abs(normal[0]) + std::abs(normal[1]) + std::abs(normal[2]) + 1e-30F);
    float u = normal[0] * scale, v = normal[1] * scale;
    if (normal[2] < 0) u = std::copysign(1 - std::abs(std::exchange(v, std::copysign(1 - std::abs(u), v))), u);
    const auto round = [](float value) { return int(value + std::copysign(0.5F, value)); };
    return {
        std::uint16_t(edge), steps_of(reach), {std::int16_t(round(u * 32767)), std::int16_t(round(v * 32767))}, move};
  }

  /// Stands in for an edge that has none, which is so only if its other end is out by no more than rounding.
  MILLSTOCK_PORTABLE static Crossing at_end(int direction) {
    Float3 outward = {};
    outward[unsigned(direction % 3)] = direction < 3 ? 1 : -1;
    return make(edge_of(0, 0, 0, direction), 1, outward, no_move);
  }

  [[nodiscard]] MILLSTOCK_INLINE Float3 normal() const {
    const float u = float(folded_normal[0]) / 32767, v = float(folded_normal[1]) / 32767,
                z = 1 - std::abs(u) - std::abs(v);
    const float fold = std::max(-z, 0.0F);
    return unit({u - std::copysign(fold, u), v - std::copysign(fold, v), z});
  }
};

}  // namespace millstock::voxel
