// A heightfield whose blank is a mesh with one layer of material.
#pragma once

#include <algorithm>
#include <vector>

#include "millstock/geometry/scan.hpp"
#include "millstock/runtime/control.hpp"
#include "millstock/stock/heightfield/walls.hpp"

namespace millstock {
namespace detail {

/// Makes one tile from the triangles over it. Upward ones give its heights, and upright ones its walls.
class TileScanner {
 public:
  TileScanner(const Heightfield& stock, int x0, int y0) : stock_(stock), first_{x0, y0} {
    heights_.fill(float(-stock.blank().thickness() - stock.resolution()));
  }

  void add(const std::array<Vec3, 3>& corners) {
    const Vec3 normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]) * (stock_.blank().inside_out ? -1 : 1);
    const double width =
        std::max((corners[1] - corners[0]).head<2>().norm(), (corners[2] - corners[0]).head<2>().norm());
    if (normal.z() > 0) raise(corners);
    for (int axis = 0; axis < 2 && std::abs(normal.z()) <= 2 * Blank::flatness * width; ++axis) {
      if (normal[axis] != 0) add_walls(corners, axis, normal[axis] > 0);
    }
  }

  std::shared_ptr<Tile> finish() {
    auto tile = std::make_shared<Tile>();
    for (std::size_t i = 0; i < fan_out; ++i) {
      const std::span heights(&heights_[i * group_samples], group_samples);
      tile->peaks[i] = std::ranges::max(heights);
      if (std::ranges::min(heights) != 0) tile->groups[i] = stock_.make_unnamed_group(heights);
    }
    std::ranges::stable_sort(walls_, {}, &Wall::edge);
    set_walls(*tile, walls_);
    return tile;
  }

 private:
  [[nodiscard]] const GridAxis& grid(int axis) const { return axis == 0 ? stock_.x() : stock_.y(); }

  /// Where a sample is cut, as the outer ones are a little inside the sides.
  [[nodiscard]] double position(int axis, int sample) const {
    return std::clamp(grid(axis).at(sample), grid(axis).low + GridAxis::inset, grid(axis).high - GridAxis::inset);
  }

  /// Even samples are scanned together, and each outer one on a lattice of its own that passes through it.
  void raise(const std::array<Vec3, 3>& corners) {
    for (int part = 0; part < 9; ++part) {
      LineRange range;
      std::array<Fixed2, 3> plan;
      for (int axis = 0; axis < 2; ++axis) {
        const int last = grid(axis).samples - 1, which = axis == 0 ? part % 3 : part / 3,
                  first = which == 0   ? 0
                          : which == 1 ? 1
                                       : last;
        const auto i = std::size_t(axis);
        range.first[i] = std::max(first, first_[i]);
        range.last[i] = std::min(which == 1 ? last - 1 : first, first_[i] + tile_size - 1);
        for (std::size_t k = 0; k < 3; ++k)
          plan[k][i] = first * fixed_one +
                       std::llround((corners[k][axis] - position(axis, first)) / stock_.resolution() * fixed_one);
      }
      scan_triangle(plan, range, [&](int x, int y, const std::array<double, 3>& weights) {
        const double z = corners[0].z() + weights[1] * (corners[1].z() - corners[0].z()) +
                         weights[2] * (corners[2].z() - corners[0].z());
        float& height = heights_[sample_index(x, y)];
        height = std::max(height, std::min(0.0F, float(z - stock_.blank().top())));
      });
    }
  }

  /// On each line of samples along the axis, the wall belongs to the sample that the triangle faces.
  void add_walls(const std::array<Vec3, 3>& corners, int axis, bool faces_forward) {
    const int across = 1 - axis, first = first_[std::size_t(across)];
    for (int line = first; line < std::min(first + tile_size, grid(across).samples); ++line) {
      Vec3 foot(0, 0, HUGE_VAL);
      for (std::size_t i = 0; i < 3; ++i) {
        const Vec3 &a = corners[i], &b = corners[(i + 1) % 3];
        const double t = (position(across, line) - a[across]) / (b[across] - a[across]);
        if (t >= 0 && t <= 1 && a.z() + t * (b.z() - a.z()) < foot.z()) foot = a + t * (b - a);
      }
      if (foot.z() == HUGE_VAL) continue;
      const int nearest = grid(axis).near(foot[axis]);
      for (int sample = nearest - 1; sample <= nearest + 2; ++sample) {
        const double reach = (position(axis, sample) - foot[axis]) * (faces_forward ? 1 : -1),
                     slack = stock_.resolution() / 512;
        if (reach < -slack || reach > stock_.resolution() + slack ||
            (sample ^ first_[std::size_t(axis)]) >= tile_size || sample < 0)
          continue;
        const std::size_t index = axis == 0 ? sample_index(sample, line) : sample_index(line, sample);
        walls_.push_back({std::uint32_t(index * 4) + unsigned(axis) + (faces_forward ? 2U : 0U), float(reach),
                          float(foot.z() - stock_.blank().top()), no_move});
      }
    }
  }

  const Heightfield& stock_;
  std::array<int, 2> first_;
  std::array<float, tile_samples> heights_;
  std::vector<Wall> walls_;
};

}  // namespace detail

/// The blank must be `one_layer`.
inline Heightfield make_heightfield(const Blank& blank, double resolution, const Task& task) {
  if (blank.heightfield && blank.heightfield->resolution() == resolution) return *blank.heightfield;
  Heightfield stock(blank, resolution);
  if (!blank.surface) return stock;
  const int columns = count_of(tile_size, stock.x().samples), rows = count_of(tile_size, stock.y().samples);
  if (double(columns) * rows * fan_out * sizeof(Group) > double(task.control.memory_limit) ||
      std::max(columns, rows) > (1 << 20) / tile_size) {
    throw stock_too_large(stock, task.control);
  }
  const Mesh& mesh = *blank.surface.get(share_of(task.part(0, 0)));
  const auto corners_of = [&](const Triangle& t) {
    return std::array{to_vec(mesh.vertices[t[0]]), to_vec(mesh.vertices[t[1]]), to_vec(mesh.vertices[t[2]])};
  };
  const auto index = [&](int column, int row) { return std::size_t(row) * std::size_t(columns) + std::size_t(column); };
  std::vector<std::vector<const Triangle*>> over(index(0, rows));
  for (const Triangle& triangle : mesh.triangles) {
    const auto [a, b, c] = corners_of(triangle);
    const Vec3 low = a.cwiseMin(b).cwiseMin(c).array() - 2 * resolution,
               high = a.cwiseMax(b).cwiseMax(c).array() + 3 * resolution;
    for (int row = stock.y().near(low.y()) / tile_size; row <= stock.y().near(high.y()) / tile_size; ++row) {
      for (int column = stock.x().near(low.x()) / tile_size; column <= stock.x().near(high.x()) / tile_size; ++column)
        over[index(column, row)].push_back(&triangle);
    }
  }

  std::vector<std::shared_ptr<Tile>> tiles(over.size());
  const auto x_of = [&](std::size_t i) { return int(i % std::size_t(columns)) * tile_size; };
  const auto y_of = [&](std::size_t i) { return int(i / std::size_t(columns)) * tile_size; };
  parallel_for(task, tiles.size(), [&] {
    return [&](std::size_t i) {
      detail::TileScanner scanner(stock, x_of(i), y_of(i));
      for (const Triangle* triangle : over[i]) scanner.add(corners_of(*triangle));
      tiles[i] = scanner.finish();
    };
  });
  for (std::size_t i = 0; i < tiles.size(); ++i) stock.set_tile(x_of(i), y_of(i), tiles[i]);
  for (std::size_t i = 0; i < tiles.size(); ++i) set_walls(*tiles[i], walls_of(stock, *tiles[i], x_of(i), y_of(i)));
  return stock;
}

}  // namespace millstock
