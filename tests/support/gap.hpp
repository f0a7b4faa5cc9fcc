// How far apart the surfaces of two stocks on one grid are.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "millstock/simulation/stock.hpp"
#include "millstock/stock/heightfield/walls.hpp"

namespace millstock {

struct Gap {
  double worst = 0;           ///< In mm.
  std::size_t crossings = 0;  ///< Or walls, that were compared.

  void widen(double distance) { worst = std::isnan(distance) ? HUGE_VAL : std::max(worst, std::abs(distance)); }
};

/// Calls `visit(edge, one's, other's)` for each edge that either list has, with null for one that it lacks.
template <class T, class Visit>
void for_each_edge(const std::vector<T>& one, const std::vector<T>& other, const Visit& visit) {
  std::map<unsigned, std::pair<const T*, const T*>> edges;
  for (const T& item : one) edges[item.edge].first = &item;
  for (const T& item : other) edges[item.edge].second = &item;
  for (const auto& [edge, both] : edges) visit(edge, both.first, both.second);
}

inline Gap gap_between(const Heightfield& one, const Heightfield& other) {
  static const Tile untouched;
  Gap gap;
  for (int y0 = 0; y0 < one.y().samples; y0 += tile_size) {
    for (int x0 = 0; x0 < one.x().samples; x0 += tile_size) {
      const Tile& a = one.tile_at(x0, y0) != nullptr ? *one.tile_at(x0, y0) : untouched;
      const Tile& b = other.tile_at(x0, y0) != nullptr ? *other.tile_at(x0, y0) : untouched;
      for (std::size_t i = 0; i < tile_samples; ++i) gap.widen(a.height(i) - b.height(i));
      for_each_edge(walls_of(one, a, x0, y0), walls_of(other, b, x0, y0),
                    [&](unsigned edge, const Wall* first, const Wall* second) {
                      ++gap.crossings;
                      if (first != nullptr && second != nullptr) {
                        gap.widen(first->reach - second->reach);
                        gap.widen(first->foot - second->foot);
                        return;
                      }
                      // Only a wall that is buried, or barely high enough to be one, may be missing.
                      const float top = top_of(one, a, x0, y0, edge);
                      const float foot = (first != nullptr ? first : second)->foot;
                      gap.widen(std::max(0.0F, std::min(top - one.min_wall() - foot, top - a.height(edge / 4))));
                    });
    }
  }
  return gap;
}

/// Calls `visit(one's, other's)` for each pair of bricks that are not shared.
template <class Visit>
void for_each_pair(const voxel::Octant& one, const voxel::Octant& other, int size, const Visit& visit) {
  if (one == other) return;
  if (size == voxel::brick_size) return visit(one.brick(), other.brick());
  for (int i = 0; i < 8; ++i) for_each_pair(one.child(i), other.child(i), size / 2, visit);
}

inline Gap gap_between(const Voxels& one, const Voxels& other) {
  using voxel::Crossing;
  Gap gap;
  // Along an edge that grazes a surface, a long way is still near it.
  const auto across = [&](const Crossing& crossing, float reach) {
    return one.lattice.cell *
           std::abs((reach - crossing.reach()) * crossing.normal()[unsigned(crossing.direction() % 3)]);
  };
  for_each_pair(one.root, other.root, one.lattice.size, [&](const voxel::Brick& a, const voxel::Brick& b) {
    std::map<unsigned, double> lone;  // points that are in one alone, and how near its surface passes
    for (unsigned point = 0; point < 512; ++point) {
      if (((a.solid[point / 64] ^ b.solid[point / 64]) >> point % 64 & 1) != 0) lone[point] = one.lattice.cell;
    }
    for_each_edge(a.crossings, b.crossings, [&](unsigned edge, const Crossing* first, const Crossing* second) {
      ++gap.crossings;
      if (first == nullptr || (second != nullptr && second->steps < first->steps)) std::swap(first, second);
      if (const auto found = lone.find(edge % 512); found != lone.end()) {
        found->second = std::min(found->second, across(*first, 0));
      } else {
        gap.widen(across(*first, second != nullptr ? second->reach() : 1));
      }
    });
    for (const auto& [point, depth] : lone) gap.widen(depth);
  });
  return gap;
}

/// Both are of one model.
inline Gap gap_between(const Stock& one, const Stock& other) {
  return std::visit(
      [&]<class T>(const T& samples) { return gap_between(samples, std::get<T>(other.material().samples())); },
      one.material().samples());
}

}  // namespace millstock
