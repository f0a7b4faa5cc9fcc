// Holds a voxel stock's points and crossings to the reference.
#pragma once

#include "support/catch.hpp"
#include "support/random_job.hpp"
#include "support/reference_solid.hpp"

namespace millstock {

using voxel::Index;

inline const voxel::Brick& brick_at(const Voxels& stock, const Index& point) {
  const voxel::Octant* octant = &stock.root;
  for (int half = stock.lattice.size / 2; half >= voxel::brick_size; half /= 2) {
    octant = &octant->child((point.x() / half & 1) | (point.y() / half & 1) << 1 | (point.z() / half & 1) << 2);
  }
  return octant->brick();
}

inline bool solid_at(const Voxels& stock, const Index& point) {
  return brick_at(stock, point).has(point - point / 8 * 8);
}
inline Vec3 position_of(const Voxels& stock, const Index& point) {
  return stock.lattice.origin + stock.lattice.cell * point.cast<double>();
}

struct Edge {
  Index start, step;
  voxel::Crossing crossing;
};

/// Those that a move has made.
inline std::vector<Edge> cut_edges(const Voxels& stock) {
  std::vector<Edge> edges;
  const Index bricks = stock.lattice.points / 8 + Index::Ones();
  for (int i = 0; i < bricks.prod(); ++i) {
    const Index corner = 8 * Index(i % bricks.x(), i / bricks.x() % bricks.y(), i / bricks.x() / bricks.y());
    if (corner.maxCoeff() >= stock.lattice.size) continue;
    for (const voxel::Crossing& crossing : brick_at(stock, corner).crossings) {
      const int direction = crossing.direction();
      if (crossing.move != no_move)
        edges.push_back({corner + point_of(crossing), Index::Unit(direction % 3) * (direction < 3 ? 1 : -1), crossing});
    }
  }
  return edges;
}

/// How far along an edge from a solid point the stock has material, in cells.
inline double reach_at(const Voxels& stock, const Index& point, int direction) {
  for (const voxel::Crossing& crossing : brick_at(stock, point).crossings) {
    if (crossing.direction() == direction && point_of(crossing) == point - point / 8 * 8) return crossing.reach();
  }
  return 1;
}

/// No edge from a solid point goes more than `bound` into the cut before its crossing, or its end if it has none.
inline void check_edges(const Voxels& stock, const reference::Swept& truth, const Index& point, double bound) {
  for (int direction = 0; direction < 6; ++direction) {
    const Vec3 way = Vec3::Unit(direction % 3) * (direction < 3 ? 1 : -1) * reach_at(stock, point, direction);
    for (const double share : {0.5, 1.0}) {
      const double distance = truth.distance(position_of(stock, point) + share * stock.lattice.cell * way, -bound);
      if (distance < -bound)
        FAIL("the edge from " << point.transpose() << " in direction " << direction << " goes " << -distance
                              << " into the cut");
    }
  }
}

/// No point or crossing that is tried is more than `bound` from where the reference has it.
inline void check_crossings(const RandomJob& job, const Voxels& stock, const Voxels& blank, double bound) {
  const reference::Swept truth(job.tools, job.moves);
  const auto check_point = [&](const Index& point) {
    const double distance = truth.distance(position_of(stock, point));
    if (std::abs(distance) < bound || solid_at(stock, point) == (distance > 0 && solid_at(blank, point))) return;
    FAIL("point " << point.transpose() << " is " << distance << " from the cut");
  };
  const std::vector<Edge> edges = cut_edges(stock);
  for (std::size_t i = 0; i < edges.size(); i += edges.size() / 12 + 1) {
    const auto& [start, step, crossing] = edges[i];
    const Vec3 from = position_of(stock, start), way = job.resolution * crossing.reach() * step.cast<double>();
    const double own = truth.distance(job.moves.at(crossing.move), from + way), any = truth.distance(from + way, own);
    if (own > bound || any < -bound)
      FAIL("the crossing from " << start.transpose() << " is " << own << " from its move, and " << any
                                << " from the cut");
    check_point(start + step);
    if (i == 0) check_edges(stock, truth, start, bound);
  }
  std::mt19937 random(1);
  for (int i = 0; i < 8; ++i)
    check_point(stock.lattice.points.unaryExpr([&](int count) { return int(random() % unsigned(count)); }));
  SUCCEED();
}

}  // namespace millstock
