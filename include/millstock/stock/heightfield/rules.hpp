// What a heightfield cut decides about one candidate, over any lane type L. Every back end loops over these.
//
// Pruning is by convexity. A candidate is nowhere below its support plane, and the best candidate is nowhere above
// the interpolation of its corners. So a candidate whose plane is above all four corners cannot matter.
#pragma once

#include "millstock/stock/heightfield/envelope.hpp"

namespace millstock::kernel {

using namespace lanes;

template <class L>
MILLSTOCK_INLINE Node child_of(const Node& node, int child) {
  return {node.x + float(child & 3) * node.child,
          node.y + float(child >> 2) * node.child,
          node.child / 4,
          node.cell,
          node.x_min,
          node.x_max,
          node.y_min,
          node.y_max};
}

/// Where the sample `dx`, `dy` past the first of each child stands.
template <class L>
struct Places {
  Float<L> x, y;

  MILLSTOCK_INLINE Places(const Node& node, Float<L> column, Float<L> row, float dx, float dy)
      : x(clamp<L>(Float<L>(node.x + dx) + Float<L>(node.child) * column, Float<L>(node.x_min), Float<L>(node.x_max))),
        y(clamp<L>(Float<L>(node.y + dy) + Float<L>(node.child) * row, Float<L>(node.y_min), Float<L>(node.y_max))) {}
};

template <class L>
MILLSTOCK_INLINE envelope::Contact<L> contact(Form form, const envelope::Sweeps<L>& s, Float<L> u, Float<L> v) {
  using envelope::lead, envelope::touch;
  if (form == Form::ball) return touch<L, Form::ball>(s, u, v, lead<L, Form::ball>(s, v));
  if (form == Form::flat) return touch<L, Form::flat>(s, u, v, lead<L, Form::flat>(s, v));
  if (form == Form::cone) return touch<L, Form::cone>(s, u, v, lead<L, Form::cone>(s, v));
  return touch<L, Form::bull>(s, u, v, lead<L, Form::bull>(s, v));
}

template <class L>
MILLSTOCK_INLINE Float<L> height(Form form, const envelope::Sweeps<L>& s, const envelope::Point<L>& point) {
  if (form == Form::ball) return envelope::height<L, Form::ball>(s, point);
  if (form == Form::flat) return envelope::height<L, Form::flat>(s, point);
  if (form == Form::cone) return envelope::height<L, Form::cone>(s, point);
  return envelope::height<L, Form::bull>(s, point);
}

/// Children of a node, as the squares that their samples span.
template <class L>
struct Squares {
  using F = Float<L>;
  F x, y;  ///< Their centres.
  float half, cell;

  MILLSTOCK_INLINE Squares(const Node& node, F column, F row) : half((node.child - node.cell) / 2), cell(node.cell) {
    Places<L> first(node, column, row, 0, 0), last(node, column, row, 2 * half, 2 * half);
    x = (first.x + last.x) * F(0.5F);
    y = (first.y + last.y) * F(0.5F);
  }

  /// Corners are in the order (-, -), (+, -), (-, +), (+, +).
  [[nodiscard]] MILLSTOCK_INLINE F corner_height(Form form, const envelope::Sweeps<L>& s, int corner) const {
    return height<L>(form, s,
                     envelope::locate<L>(s, x + F(corner % 2 == 0 ? -half : half), y + F(corner < 2 ? -half : half)));
  }
};

/// How near to a segment a square's centre is, squared, if a piece of this radius covers it whole, or overlaps it.
template <class L>
struct Reaches {
  Float<L> covers, overlaps;
  Float<L> tightness;  ///< Of the anchor.

  MILLSTOCK_INLINE Reaches(float radius, float half, float cell) {
    // The best must cover the square's neighbours too, or it could hide the rim that places a wall.
    const float reach = half * 1.4143F, whole = radius - reach - 1.02F * cell;
    const float inner = whole > radius / 2 ? whole : radius / 2;
    covers = Float<L>(whole > 0 ? whole * whole : -1.0F);
    overlaps = Float<L>((radius + reach) * (radius + reach));
    tightness = Float<L>(0.5F / (inner * inner));
  }
};

/// A candidate's plane over a square.
template <class L>
struct Bound {
  Float<L> height;       ///< At the centre; beyond `far` if the candidate cuts nothing here.
  Float<L> main, other;  ///< Its rise from there along each diagonal.
  Float<L> offer;        ///< The height if it covers the square whole, and otherwise `far`. The lowest is the best.
};

/// `distance` is that of the square's centre. Only what is below `ceiling` can cut.
template <class L>
MILLSTOCK_INLINE Bound<L> bound(const envelope::Sweeps<L>& s, const envelope::Anchor<L>& anchor,
                                const envelope::Contact<L>& touch, Float<L> distance, const Reaches<L>& reaches,
                                float half, Float<L> ceiling) {
  using F = Float<L>;
  envelope::Plane<L> plane = envelope::support<L>(s, anchor, touch);
  F centre = L::select(distance < reaches.overlaps && s.z0 < ceiling, plane.height, F(far * 2));
  return {centre, (plane.dx + plane.dy) * F(half), (plane.dx - plane.dy) * F(half),
          L::select(distance < reaches.covers, centre, F(far))};
}

/// Whether a candidate may matter, given the best one's `corners`. A tie goes to the `earlier` move.
template <class L, bool by_peak>
MILLSTOCK_INLINE typename L::Mask stays(const Bound<L>& plane, const Float<L>* corners, typename L::Mask earlier,
                                        typename L::Mask is_best, Float<L> ceiling) {
  using F = Float<L>;
  F rise = L::max(L::max(corners[3] - plane.main, corners[0] + plane.main),
                  L::max(corners[1] - plane.other, corners[2] + plane.other));
  auto below = plane.height - rise < L::select(earlier, F(height_tie), F(-height_tie)) || is_best;
  if constexpr (by_peak) below = below && plane.height - L::max(L::abs(plane.main), L::abs(plane.other)) < ceiling;
  return below;
}

/// Heights are never positive, so the highest has the smallest bits; and compilers vectorise an integer minimum.
template <class L, int count>
MILLSTOCK_INLINE float highest(const float* heights) {
  std::uint32_t least = 0xFFFFFFFF;
  for (int i = 0; i < count; ++i) {
    std::uint32_t bits = 0;
    const float value = heights[i];
    std::memcpy(&bits, &value, sizeof bits);
    least = bits < least ? bits : least;
  }
  float result = 0;
  std::memcpy(&result, &least, sizeof result);
  return result;
}

/// Samples, as candidates pass over them in the order that they were cut.
template <class L>
struct Lowest {
  using F = Float<L>;
  F height;
  F in_core;  ///< Counting only sweeps whose rim is not beside the sample.

  MILLSTOCK_INLINE explicit Lowest(F before) : height(before), in_core(before) {}

  /// Returns where it lowers them.
  MILLSTOCK_INLINE typename L::Mask cut(const Sweep& sweep, const Places<L>& samples) {
    envelope::Sweeps<L> s = envelope::broadcast<L>(sweep);
    envelope::Point<L> point = envelope::locate<L>(s, samples.x, samples.y);
    F z = L::select(point.distance < F(sweep.cover), kernel::height<L>(sweep.form, s, point), F(far));
    auto cuts = z + F(height_tie) < height;
    height = L::select(cuts, z, height);
    in_core = L::min(L::select(point.distance < F(sweep.core), z, F(far)), in_core);
    return cuts;
  }

  /// Where a sample may have gained a wall.
  [[nodiscard]] MILLSTOCK_INLINE typename L::Mask exposed() const { return height + F(height_tie) < in_core; }
};

/// A sweep over samples, and on the way to their neighbours.
template <class L>
class Over {
 public:
  using F = Float<L>;
  F level;  ///< `far` where it does not cover a sample.
  typename L::Mask near_rim;

  MILLSTOCK_INLINE Over(const Sweep& sweep, const Places<L>& samples)
      : sweep_(sweep), point_(envelope::locate<L>(envelope::broadcast<L>(sweep), samples.x, samples.y)) {
    auto covers = point_.distance < F(sweep.cover);
    level = L::select(covers, height<L>(sweep.form, envelope::broadcast<L>(sweep), point_), F(far));
    near_rim = covers && point_.distance >= F(sweep.core);
  }

  /// Where its rim passes between a sample and its neighbour. Directions are +X, +Y, -X and -Y.
  [[nodiscard]] MILLSTOCK_INLINE typename L::Mask ends(std::uint32_t direction, float cell) const {
    // Whether the neighbour is cut is for its own height to say, so one barely inside the rim counts too.
    const float inner = sweep_.radius - cell / 64 - footprint_shrink;
    F u = point_.u + F(along(direction) * cell), v = point_.v + F(across(direction) * cell);
    F beyond = u - clamp<L>(u, F(0.0F), F(sweep_.run));
    return near_rim && beyond * beyond + v * v > F(inner > 0 ? inner * inner : -1.0F);
  }

  [[nodiscard]] MILLSTOCK_INLINE envelope::Exit<L> exit(std::uint32_t direction, float cell) const {
    return envelope::leave<L>(sweep_, point_, along(direction), across(direction), cell);
  }

 private:
  [[nodiscard]] MILLSTOCK_INLINE float along(std::uint32_t direction) const {
    return (direction < 2 ? 1.0F : -1.0F) * (direction % 2 == 0 ? sweep_.ux : sweep_.uy);
  }
  [[nodiscard]] MILLSTOCK_INLINE float across(std::uint32_t direction) const { return along((direction + 3) % 4); }

  const Sweep& sweep_;
  envelope::Point<L> point_;
};

}  // namespace millstock::kernel
