// Sixteen points in a row, which are tried together. A set of them has a bit for each.
#pragma once

#include <Eigen/Core>

#include "millstock/stock/kernel_table.hpp"

namespace millstock::cutting {

inline constexpr unsigned all_points = 0xFFFF;

using Lanes = Eigen::Array<float, 16, 1>;

/// What may still be material.
struct Open {
  unsigned points = all_points;
  /// Bit i is the gap after point i. Sweeps are convex, so one that holds both ends is taken to hold the gap.
  unsigned gaps = all_points >> 1;

  [[nodiscard]] unsigned ends() const { return gaps | gaps << 1; }
  /// The gaps with no material at either end, in which a ridge may yet stand.
  [[nodiscard]] unsigned seams() const { return gaps & ~(points | points >> 1); }

  /// Returns whether that closed anything.
  bool close(unsigned held) {
    const unsigned spanned = held & held >> 1, closed = (points & held) | (gaps & spanned);
    points &= ~held;
    gaps &= ~spanned;
    return closed != 0;
  }
};

}  // namespace millstock::cutting
