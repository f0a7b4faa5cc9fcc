// Which bites each move has.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "millstock/cutting/data.hpp"
#include "millstock/cutting/trail.hpp"

namespace millstock::cutting {

class Layout {
 public:
  Layout(const Trail& trail, std::size_t moves, double spacing, const Control& control)
      : spacing_(spacing > 0 ? spacing : HUGE_VAL), lengths_(moves), firsts_(moves + 1) {
    for (std::size_t i = 0; i < trail.size(); ++i) lengths_[trail[i].move] = trail.distances(i).second;
    const auto limit = double(std::min(max_bites, control.memory_limit / 2 / sizeof(Bite)));
    for (std::size_t move = 0; move < moves; ++move) {
      const double end = firsts_[move] + std::max(std::ceil(lengths_[move] / spacing_ - 1e-6), 1.0);
      if (end > limit)
        throw Error(message("cutting data would have more than ", std::size_t(limit), " rows"),
                    "Use a larger spacing.");
      firsts_[move + 1] = std::uint32_t(end);
    }
  }

  /// With nothing cut.
  [[nodiscard]] Buffer<Bite> bites() const {
    Buffer<Bite> bites(firsts_.back());
    for (std::uint32_t move = 0; move < lengths_.size(); ++move) {
      for (std::size_t i = firsts_[move]; i < firsts_[move + 1]; ++i) {
        bites[i].move = move;
        if (i > firsts_[move]) bites[i].begin = bites[i - 1].end = end_of(move, i - 1) / lengths_[move];
      }
    }
    return bites;
  }

  [[nodiscard]] std::size_t bite_at(std::uint32_t move, double distance) const {
    return std::min<std::size_t>(firsts_[move] + std::size_t(distance / spacing_), firsts_[move + 1] - 1);
  }

  /// As a distance along the move; the last bite has no end.
  [[nodiscard]] double end_of(std::uint32_t move, std::size_t bite) const {
    return bite + 1 < firsts_[move + 1] ? double(bite + 1 - firsts_[move]) * spacing_ : HUGE_VAL;
  }

 private:
  double spacing_;
  std::vector<double> lengths_;
  std::vector<std::uint32_t> firsts_;
};

}  // namespace millstock::cutting
