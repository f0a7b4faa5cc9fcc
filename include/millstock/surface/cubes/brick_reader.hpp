// The cells of one brick, unpacked for reading their surface.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "millstock/geometry/closed_mesh.hpp"
#include "millstock/path/path.hpp"
#include "millstock/surface/cubes/around.hpp"
#include "millstock/surface/cubes/chunk.hpp"
#include "millstock/surface/cubes/placing.hpp"
#include "millstock/surface/weld_margin.hpp"

namespace millstock::cubes {

/// In mm.
inline double weld_margin(const voxel::Lattice& lattice) {
  const Box bounds = lattice.bounds();
  return millstock::weld_margin(bounds.min().cwiseAbs().cwiseMax(bounds.max().cwiseAbs()).maxCoeff(), lattice.cell);
}

inline LatticeFrame frame_of(const voxel::Lattice& lattice, float margin) {
  return {to_doubles(lattice.origin), lattice.cell, margin};
}

/// Two readers agree, bit for bit, on a vertex that their cells share.
class BrickReader {
 public:
  static constexpr int width = voxel::brick_size;

  /// Vertices keep `margin` cells away from lattice points.
  BrickReader(const voxel::Lattice& lattice, float margin) : frame_(frame_of(lattice, margin)) {}

  const Chunk<width>& load(const voxel::Index& first, const BrickCells& cells) {
    corner_ = first;
    for (std::size_t z = 0; z <= width; ++z) {
      for (std::size_t y = 0; y <= width; ++y) {
        const auto row = [&](std::size_t beyond) {
          return cells.bricks[beyond + y / 8 * 2 + z / 8 * 4]->solid[z % 8] >> y % 8 * 8;
        };
        chunk_.rows[z][y] = (row(0) & 0xFF) | (row(1) & 1) << 8;
      }
    }
    found_ = {};
    cells.for_each_crossing([&](const Crossing& crossing, int x, int y, int z) { take(crossing, {x, y, z}); });
    for (int axis = 0; axis < 3; ++axis) mend(axis);
    return chunk_;
  }

  [[nodiscard]] const voxel::Index& corner() const { return corner_; }

  [[nodiscard]] CellEdges edges(int x, int y, int z) const {
    CellEdges edges;
    for (int edge = 0; edge < 12; ++edge) {
      const int start = start_of(edge);
      edges[std::size_t(edge)] = &points_[slot(x + (start & 1), y + (start >> 1 & 1), z + (start >> 2), edge / 4)];
    }
    return edges;
  }

  /// Calls `visit(cell, edges, features, triangles)` for each cell with surface. See `SharpCell`.
  template <class Visit>
  void for_each_cell(const Visit& visit) const {
    const std::array<Case, 256>& shapes = cases();
    SharpCell sharp;
    for (int row = 0; row < chunk_rows * chunk_rows; ++row) {
      const int y = row % chunk_rows, z = row / chunk_rows;
      chunk_.for_each_cell(y, z, [&](int x, unsigned inside) {
        const Case& shape = shapes[inside];
        const CellEdges around = edges(x, y, z);
        const bool bends = sharpen(shape, around, sharp);
        visit(voxel::Index(x, y, z), around, sharp.features,
              bends ? std::span<const CellTriangle>(sharp.triangles.data(), sharp.triangle_count)
                    : std::span(shape.triangles.data(), shape.triangle_count));
      });
    }
  }

  /// On the edge that starts at a point.
  [[nodiscard]] Placed vertex(const voxel::Index& start, int axis) const {
    return frame_.place(voxel::to_ints(corner_ + start), axis, points_[slot(start.x(), start.y(), start.z(), axis)]);
  }

  [[nodiscard]] Placed vertex(const voxel::Index& cell, const SharpCell::Feature& feature) const {
    return frame_.place(voxel::to_ints(corner_ + cell + voxel::child_offset(feature.owner)), feature);
  }

 private:
  using Crossing = voxel::Crossing;

  static constexpr std::size_t slot(int x, int y, int z, int axis) {
    return unsigned(((z * 9 + y) * 9 + x) * 3 + axis);
  }
  std::uint64_t& found(int axis, int y, int z) { return found_[unsigned((z * 9 + y) * 3 + axis)]; }

  void take(const Crossing& crossing, const voxel::Index& point) {
    const int axis = crossing.direction() % 3, back = crossing.direction() / 3;
    const int x = point.x() - (axis == 0 ? back : 0), y = point.y() - (axis == 1 ? back : 0),
              z = point.z() - (axis == 2 ? back : 0);
    if ((x | y | z) < 0 || (chunk_.crossed(axis, y, z) >> x & 1) == 0) return;
    found(axis, y, z) |= std::uint64_t{1} << x;
    points_[slot(x, y, z, axis)] = frame_.edge_point(crossing);
  }

  void mend(int axis) {
    for (int z = 0; z <= width; ++z) {
      for (int y = 0; y <= width; ++y) {
        for (std::uint64_t rest = chunk_.crossed(axis, y, z) & ~found(axis, y, z); rest != 0; rest &= rest - 1) {
          const int x = std::countr_zero(rest);
          points_[slot(x, y, z, axis)] =
              frame_.edge_point(Crossing::at_end((chunk_.row(y, z) >> x & 1) != 0 ? axis : axis + 3));
        }
      }
    }
  }

  LatticeFrame frame_;
  voxel::Index corner_ = voxel::Index::Zero();
  Chunk<width> chunk_ = {};
  std::array<std::uint64_t, std::size_t{9}* 9 * 3> found_ = {};
  std::array<EdgePoint, std::size_t{9} * 9 * 9 * 3> points_;
};

}  // namespace millstock::cubes
