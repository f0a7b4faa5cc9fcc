// Holds a heightfield's samples and walls to the reference.
#pragma once

#include "millstock/stock/heightfield/walls.hpp"
#include "support/catch.hpp"
#include "support/random_job.hpp"
#include "support/reference.hpp"

namespace millstock {

using reference::micron;

inline Vec3 sample_at(const Heightfield& stock, int x, int y) {
  const auto inset = [](const GridAxis& axis, int i) {
    return std::clamp(axis.at(i), axis.low + GridAxis::inset, axis.high - GridAxis::inset);
  };
  return {inset(stock.x(), x), inset(stock.y(), y), stock.blank().top() + stock.height_at(x, y)};
}

/// The heights between which a sample is within a micron of the reference.
struct Expected {
  int x, y;
  double low, high;
};

inline std::vector<Expected> expectations(const Heightfield& stock, const reference::Cut& truth, unsigned seed,
                                          int most = 300) {
  constexpr double each = micron / std::numbers::sqrt2;
  std::vector<Expected> expected;
  const int count = stock.x().samples * stock.y().samples, step = count / most + 1;
  for (int i = int(seed) % step; i < count; i += step) {
    const int x = i % stock.x().samples, y = i / stock.x().samples;
    const Vec3 at = sample_at(stock, x, y);
    expected.push_back({x, y, truth.height(at.x(), at.y(), each) - each, truth.height(at.x(), at.y(), -each) + each});
  }
  return expected;
}

inline void check_samples(const Heightfield& stock, const RandomJob& job, const reference::Cut& truth,
                          const std::vector<Expected>& expected) {
  for (const auto& [x, y, low, high] : expected) {
    const Vec3 at = sample_at(stock, x, y);
    const std::uint32_t move = stock.move_at(x, y);
    const double by_its_move =
        move == no_move ? job.blank.top() : truth.height_after(job.moves.at(move), at.x(), at.y(), micron);
    if (at.z() >= low && at.z() <= high && by_its_move <= at.z() + micron) continue;
    FAIL("sample " << x << ", " << y << " is at " << at.z() << " by move " << move << ", not from " << low << " to "
                   << high);
  }
  SUCCEED();
}

template <class Visit>
void for_each_wall(const Heightfield& stock, const Visit& visit) {
  for (int y = 0; y < stock.y().samples; y += tile_size) {
    for (int x = 0; x < stock.x().samples; x += tile_size) {
      if (stock.tile_at(x, y) == nullptr) continue;
      for (const Wall& wall : walls_of(stock, *stock.tile_at(x, y), x, y))
        visit(x + sample_x(wall.edge / 4), y + sample_y(wall.edge / 4), wall);
    }
  }
}

/// Each wall stands where its move's footprint, or that of one of the tool's steps, ends.
inline void check_walls(const Heightfield& stock, const RandomJob& job) {
  for_each_wall(stock, [&](int x, int y, const Wall& wall) {
    const Vec3 at = sample_at(stock, x, y) + wall.reach * Vec3(step_x[wall.edge % 4], step_y[wall.edge % 4], 0);
    const Move& move = job.moves.at(wall.move);
    const Eigen::Vector2d offset = (at - move.from).head<2>(), step = (move.to - move.from).head<2>();
    const double distance =
        (offset - std::clamp(offset.dot(step) / (step.squaredNorm() + 1e-300), 0.0, 1.0) * step).norm();
    for (const reference::Band& band : reference::bands_of(job.tools[std::size_t(move.tool)])) {
      if (std::abs(distance - band.outer) < micron) return;
    }
    FAIL("the wall at sample " << x << ", " << y << " is " << distance << " from its move");
  });
}

}  // namespace millstock
