// How much has been cut, measured on the same surface as the mesh.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <vector>

#include "millstock/runtime/control.hpp"
#include "millstock/surface/heightfield/cell.hpp"
#include "millstock/surface/heightfield/patches.hpp"

namespace millstock {
namespace surface {

/// Of the cells of the group that starts at a sample.
inline double volume_in(const Window& window, int x0, int y0) {
  const int columns = std::min(group_size, window.columns() - x0), y1 = std::min(y0 + group_size, window.rows());
  const auto width = [&](int axis, int from, int to) {
    return window.position(axis, to) - window.position(axis, from);
  };
  if (window.all_solid() && window.untouched(x0, y0))
    return width(0, x0, x0 + columns) * width(1, y0, y1) * -window.bottom();

  double volume = 0;
  const auto add_prism = [&](const Site& first, const Site& second, const Site& third, std::uint32_t /*move*/) {
    const Vec3 a = position_of(window, first), b = position_of(window, second), c = position_of(window, third);
    volume += (b - a).cross(c - a).z() / 2 * ((a.z() + b.z() + c.z()) / 3 - window.bottom());
  };
  std::array<double, group_size> sections = {};  // of each column: this loop has no branch, and so is vectorised
  for (int y = y0; y < y1; ++y) {
    const double depth = width(1, y, y + 1), bottom = window.bottom();
    int broken = 0;
    for (int i = 0; i < group_size; ++i) {
      const int x = x0 + i;
      const float rising = window.height(x, y) + window.height(x + 1, y + 1);
      const float falling = window.height(x + 1, y) + window.height(x, y + 1);
      const float sum = rising + falling + (window.splits_rising(x, y) ? rising : falling);
      const int whole = int(window.solid(x, y)) & int(!window.broken(x, y));
      sections[unsigned(i)] += whole * depth * (sum * (1.0 / 6) - bottom);
      broken |= int(window.broken(x, y));
    }
    for (int x = x0; broken != 0 && x < x0 + columns; ++x) {
      if (window.broken(x, y)) BrokenCell(window, x, y).top(add_prism);
    }
  }
  for (int i = 0; i < columns; ++i) volume += sections[unsigned(i)] * width(0, x0 + i, x0 + i + 1);
  return volume;
}

/// Of the cells of the tile that starts at a patch's corner.
inline double volume_in(const Heightfield& stock, const Patch& patch, Window& window) {
  if (!stock.blank().round && !touched(stock, patch)) {
    return (stock.x().at(patch.x1) - stock.x().at(patch.x0)) * (stock.y().at(patch.y1) - stock.y().at(patch.y0)) *
           -window.bottom();
  }
  window.load(patch.x0, patch.y0);
  double volume = 0;
  for (int y = 0; y < window.rows(); y += group_size) {
    for (int x = 0; x < window.columns(); x += group_size) volume += volume_in(window, x, y);
  }
  return volume;
}

}  // namespace surface

/// In mm³, since an earlier state of the same stock. Only what has changed is read.
inline double removed_volume(const Heightfield& stock, const Heightfield& earlier, const Control& control = {}) {
  std::vector<surface::Patch> patches = surface::find_patches(stock);
  std::erase_if(patches, [&](const surface::Patch& patch) {
    const auto same = [&](int x, int y) { return stock.tile_at(x, y) == earlier.tile_at(x, y); };
    return patch.kind != surface::Patch::Kind::detailed || (same(patch.x0, patch.y0) && same(patch.x1, patch.y0) &&
                                                            same(patch.x0, patch.y1) && same(patch.x1, patch.y1));
  });
  std::vector<double> removed(patches.size());
  parallel_for({control, Stage::measure}, patches.size(), [&] {
    return [&, before = std::make_unique<surface::Window>(earlier, 0),
            after = std::make_unique<surface::Window>(stock, 0)](std::size_t i) {
      removed[i] = surface::volume_in(earlier, patches[i], *before) - surface::volume_in(stock, patches[i], *after);
    };
  });
  return std::accumulate(removed.begin(), removed.end(), 0.0);
}

}  // namespace millstock
