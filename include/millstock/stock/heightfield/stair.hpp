// Which of the rims that pass between two samples make the wall there.
//
// A later cut can bury the rim that a wall stands at, and bring an earlier one to light. So an edge keeps each rim that
// no other hides, which is a set that does not depend on the order of the cuts, and the wall is chosen when it is read.
#pragma once

#include <span>

#include "millstock/stock/heightfield/kernel_data.hpp"

namespace millstock {

/// Steps lower than this are slopes.
constexpr float min_wall(float cell) { return cell / 16; }

/// The rims of one edge, from the lowest and nearest to the highest and furthest.
class Stair {
 public:
  static constexpr std::uint32_t capacity = 32;

  constexpr void add(const Rim& rim) {
    for (std::uint32_t i = 0; i < count_; ++i) {
      if (hides(rims_[i], rim)) return;
    }
    std::uint32_t place = 0;
    for (std::uint32_t i = 0; i < count_; ++i) {
      if (!hides(rim, rims_[i])) rims_[place++] = rims_[i];
    }
    for (count_ = place + 1; place > 0 && rims_[place - 1].level > rim.level; --place) rims_[place] = rims_[place - 1];
    rims_[place] = rim;
    if (count_ > capacity) drop_narrowest_step();
  }

  /// A floor by itself is left out, since the sample's height stands for it.
  [[nodiscard]] constexpr std::span<const Rim> rims() const {
    return {rims_, count_ > 0 && rims_[0].reach < Rim::no_end ? count_ : 0};
  }

 private:
  /// Floors do not tie: one batch keeps the lowest of them, and so must several.
  static constexpr bool hides(const Rim& one, const Rim& other) {
    return one.level <= other.level + (other.reach < Rim::no_end ? height_tie : 0) &&
           one.reach >= other.reach - height_tie;
  }

  /// The lowest, the furthest and the floor stay.
  constexpr void drop_narrowest_step() {
    const auto width = [&](std::uint32_t i) { return rims_[i].reach - rims_[i - 1].reach; };
    std::uint32_t narrowest = 1;
    for (std::uint32_t i = 2; i + 2 < count_; ++i) narrowest = width(i) < width(narrowest) ? i : narrowest;
    for (--count_; narrowest < count_; ++narrowest) rims_[narrowest] = rims_[narrowest + 1];
  }

  Rim rims_[capacity + 1];
  std::uint32_t count_ = 0;
};

/// Whether a rim is below the neighbour's height, `top`. One that is not never will be.
constexpr bool shows(const Rim& rim, float top, float cell) { return rim.level <= top - min_wall(cell); }

/// The wall stands at the rim nearest the higher sample, and goes down to the lowest. A rim less than a cell below the
/// top does not move a taller wall. Returns false if there is none.
constexpr bool choose_wall(std::span<const Rim> rims, float top, float cell, Wall& wall) {
  const auto tall = [&](const Wall& one) { return one.foot < top - cell; };
  bool any = false;
  for (const Rim& rim : rims) {
    if (rim.reach >= Rim::no_end || !shows(rim, top, cell) || rim.foot > top - min_wall(cell)) continue;
    const float foot = any && wall.foot < rim.foot ? wall.foot : rim.foot;
    if (!any || (tall(rim) == tall(wall) ? rim.reach > wall.reach + height_tie : tall(rim))) wall = rim;
    wall.foot = foot;
    any = true;
  }
  return any;
}

}  // namespace millstock
