// The units of storage of a heightfield.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "millstock/path/path.hpp"
#include "millstock/stock/grid.hpp"
#include "millstock/stock/heightfield/kernel_data.hpp"

namespace millstock {

struct alignas(64) Group {
  /// From the blank's top, so never positive. They go on below its bottom where a cut is through.
  std::array<float, group_samples> heights;
  /// The first move to reach each height is `moves[makers[sample]]`. New memory costs as much as the cut itself,
  /// and few moves share a group.
  std::array<std::uint8_t, group_samples> makers;
  std::vector<std::uint32_t> moves;
};

/// A null group is untouched.
struct Tile {
  std::array<std::shared_ptr<const Group>, fan_out> groups;
  std::array<float, fan_out> peaks = {};  ///< The highest sample of each group.
  std::vector<Rim> rims;                  ///< By rising edge: the `Stair` of each that may have a wall.

  [[nodiscard]] float height(std::size_t sample) const {
    const Group* group = groups[sample / group_samples].get();
    return group != nullptr ? group->heights[sample % group_samples] : 0;
  }

  [[nodiscard]] std::uint32_t move(std::size_t sample) const {
    const Group* group = groups[sample / group_samples].get();
    return group != nullptr ? group->moves[group->makers[sample % group_samples]] : no_move;
  }
};

}  // namespace millstock
