// Chooses the faces of one tile: flat areas become few rectangles.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "millstock/surface/heightfield/patches.hpp"
#include "millstock/surface/heightfield/window.hpp"

namespace millstock::surface {

/// A quadtree over a tile's cells, row by row. The first cell of each leaf holds the leaf's width, or 0 if the
/// cell is not whole. The other cells of a leaf hold anything.
using Plan = std::vector<std::uint8_t>;

namespace detail {

constexpr std::size_t cell_index(int x, int y) { return std::size_t(y) * tile_size + std::size_t(x); }

inline Rectangle square(const Window& window, int x, int y, int size) {
  return {x, y, std::min(x + size, window.columns()), std::min(y + size, window.rows())};
}

/// How far the corners of a square's children are from the bilinear surface through its own corners, plus how
/// far that surface is from a plane.
inline float bend(const Window& window, const Rectangle& area, int half) {
  const int mid_x = std::min(area.x0 + half, area.x1), mid_y = std::min(area.y0 + half, area.y1);
  const auto share = [&](int axis, int from, int at, int to) {
    return float(window.position(axis, at) - window.position(axis, from)) /
           float(window.position(axis, to) - window.position(axis, from));
  };
  const float s = share(0, area.x0, mid_x, area.x1), t = share(1, area.y0, mid_y, area.y1);
  const float base = window.height(area.x0, area.y0);
  const float rise_x = window.height(area.x1, area.y0) - base, rise_y = window.height(area.x0, area.y1) - base;
  const float twist = window.height(area.x1, area.y1) - base - rise_x - rise_y;
  const auto off = [&](int x, int y, float u, float v) {
    return std::abs(window.height(x, y) - base - u * rise_x - v * (rise_y + u * twist));
  };
  const float sides = std::max(std::max(off(mid_x, area.y0, s, 0), off(area.x0, mid_y, 0, t)),
                               std::max(off(mid_x, area.y1, s, 1), off(area.x1, mid_y, 1, t)));
  return std::abs(twist) / 4 + std::max(sides, off(mid_x, mid_y, s, t));
}

/// What joining a square's children adds to their error. Cut corners are never joined with uncut ones.
inline float error_of_joining(const Window& window, const Rectangle& area, int half) {
  float lowest = 0, highest = -HUGE_VALF;
  for (const int y : {area.y0, std::min(area.y0 + half, area.y1), area.y1}) {
    for (const int x : {area.x0, std::min(area.x0 + half, area.x1), area.x1}) {
      lowest = std::min(lowest, window.height(x, y));
      highest = std::max(highest, window.height(x, y));
    }
  }
  return lowest == highest ? 0 : highest == 0 ? HUGE_VALF : bend(window, area, half);
}

/// Merges four leaves while the errors that `error_of` gives, added up the tree, stay within `tolerance`.
template <class Whole, class ErrorOf>
Plan plan(const Window& window, const Whole& whole, const ErrorOf& error_of, float tolerance) {
  Plan sizes(tile_samples, 0);
  std::array<float, tile_samples> errors = {};  // of the largest square so far that starts at each cell
  const int columns = window.columns(), rows = window.rows();
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) errors[cell_index(x, y)] = whole(x, y) ? 0 : HUGE_VALF;
  }
  std::ranges::transform(errors, sizes.begin(), [](float error) { return error == 0 ? 1 : 0; });
  for (int half = 1; half < tile_size; half *= 2) {
    for (int y = 0; y < rows; y += 2 * half) {
      for (int x = 0; x < columns; x += 2 * half) {
        float& error = errors[cell_index(x, y)];
        error = std::max(std::max(error, errors[cell_index(x + half, y)]),
                         std::max(errors[cell_index(x, y + half)], errors[cell_index(x + half, y + half)]));
        if (error <= tolerance) error += error_of(square(window, x, y, 2 * half), half);
        if (error <= tolerance) sizes[cell_index(x, y)] = std::uint8_t(2 * half);
      }
    }
  }
  return sizes;
}

}  // namespace detail

/// Merges cells whose samples lie within `tolerance` of one plane. However shallow a cut, it keeps its own faces.
inline Plan plan_top(const Window& window, float tolerance) {
  return detail::plan(
      window, [&](int x, int y) { return !window.broken(x, y) && window.solid(x, y); },
      [&](const Rectangle& area, int half) { return detail::error_of_joining(window, area, half); }, tolerance);
}

inline Plan plan_bottom(const Window& window) {
  if (window.all_solid()) return {tile_size};
  const auto whole = [&](int x, int y) {
    return window.solid(x, y) && window.solid(x + 1, y) && window.solid(x, y + 1) && window.solid(x + 1, y + 1);
  };
  return detail::plan(
      window, whole, [](const Rectangle&, int) { return 0.0F; }, 0);
}

/// The faces of a plan.
class Layout {
 public:
  struct Cell {
    int x, y;
  };

  std::vector<Rectangle> rectangles;  ///< Whole faces of several cells.
  std::vector<Cell> plain, broken;    ///< Single cells.

  void lay_out(const Window& window, const Plan& plan) {
    rectangles.clear();
    plain.clear();
    broken.clear();
    used_.fill(0);
    visit(window, plan, 0, 0, tile_size);
  }

  /// Whether a sample is the corner of a face. Every face whose side runs through it must then use it too.
  [[nodiscard]] bool used(int x, int y) const { return used_[index(x, y)] != 0; }

 private:
  static constexpr std::size_t index(int x, int y) { return std::size_t(y) * Window::points + std::size_t(x); }

  void visit(const Window& window, const Plan& plan, int x, int y, int size) {
    if (plan[detail::cell_index(x, y)] == size) {
      use_corners(rectangles.emplace_back(detail::square(window, x, y, size)));
      return;
    }
    const int half = size / 2;
    for (int child_y = y; child_y < std::min(y + size, window.rows()); child_y += half) {
      for (int child_x = x; child_x < std::min(x + size, window.columns()); child_x += half) {
        if (half > 1) {
          visit(window, plan, child_x, child_y, half);
        } else if (const bool whole = plan[detail::cell_index(child_x, child_y)] != 0;
                   whole || window.broken(child_x, child_y)) {
          (whole ? plain : broken).push_back({child_x, child_y});
          use_corners({child_x, child_y, child_x + 1, child_y + 1});
        }
      }
    }
  }

  void use_corners(const Rectangle& area) {
    used_[index(area.x0, area.y0)] = used_[index(area.x1, area.y0)] = 1;
    used_[index(area.x0, area.y1)] = used_[index(area.x1, area.y1)] = 1;
  }

  std::array<std::uint8_t, std::size_t{Window::points}* Window::points> used_ = {};
};

}  // namespace millstock::surface
