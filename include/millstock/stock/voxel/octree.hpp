// The storage of a voxel stock: lattice points that are in or out, and where their edges leave the material.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "millstock/geometry/mesh.hpp"
#include "millstock/geometry/space.hpp"
#include "millstock/stock/voxel/crossing.hpp"

namespace millstock::voxel {

using Index = Eigen::Vector3i;

/// Of a node's child, in children.
inline Index child_offset(int child) { return {child & 1, child >> 1 & 1, child >> 2}; }

inline Int3 to_ints(const Index& index) { return {index.x(), index.y(), index.z()}; }
inline Index point_of(const Crossing& crossing) { return {crossing.x(), crossing.y(), crossing.z()}; }

struct Brick {
  std::array<std::uint64_t, brick_size> solid = {};  ///< A word for each Z, and in it a byte for each Y.
  std::vector<Crossing> crossings = {};              ///< At most one for an edge. An octant sorts them by it.

  [[nodiscard]] bool has(const Index& point) const {
    return (solid[std::size_t(point.z())] >> (point.y() * 8 + point.x()) & 1) != 0;
  }

  /// Keeps the nearest crossing of each edge that starts at a solid point.
  void keep_first_crossings() {
    std::array<std::uint16_t, 6 << 9> slots;
    std::size_t kept = 0;
    for (const Crossing crossing : crossings) slots[crossing.edge] = 0xFFFF;
    for (const Crossing crossing : crossings) {
      if (!has(point_of(crossing))) continue;
      std::uint16_t& slot = slots[crossing.edge];
      if (slot == 0xFFFF) {
        slot = std::uint16_t(kept);
        crossings[kept++] = crossing;
      } else if (crossing.steps < crossings[slot].steps) {
        crossings[slot] = crossing;
      }
    }
    crossings.resize(kept);
  }

  void sort_crossings() {
    std::array<Crossing, 6 << 9> by_edge;
    std::array<std::uint64_t, by_edge.size() / 64> used = {};
    for (const Crossing& crossing : crossings) {
      by_edge[crossing.edge] = crossing;
      used[crossing.edge / 64] |= std::uint64_t{1} << crossing.edge % 64;
    }
    Crossing* next = crossings.data();
    for (std::size_t word = 0; word < used.size(); ++word) {
      for (std::uint64_t rest = used[word]; rest != 0; rest &= rest - 1)
        *next++ = by_edge[64 * word + unsigned(std::countr_zero(rest))];
    }
  }
};

/// A cube of the lattice, whose size its holder knows. It never changes, so any number of trees may share it.
class Octant {
 public:
  using Children = std::array<Octant, 8>;

  explicit Octant(bool full = false) : top_(full ? 1 : 0), full_(full) {}

  explicit Octant(Brick brick) {
    const auto all = [&](std::uint64_t word) { return std::ranges::count(brick.solid, word) == brick_size; };
    full_ = all(~std::uint64_t{0}) && brick.crossings.empty();
    for (int z = 0; z < brick_size; ++z) top_ = brick.solid[unsigned(z)] != 0 ? float(z + 1) / brick_size : top_;
    if (full_ || all(0)) return;
    brick.sort_crossings();
    content_ = std::make_shared<const Brick>(std::move(brick));
  }

  explicit Octant(Children children) {
    const bool alike = children[0].uniform() && std::ranges::count(children, children[0]) == 8;
    full_ = alike && children[0].full_;
    for (std::size_t i = 0; i < 8; ++i) {
      if (!children[i].empty()) top_ = std::max(top_, ((i < 4 ? 0.0F : 1.0F) + children[i].top_) / 2);
    }
    if (!alike) content_ = std::make_shared<const Children>(std::move(children));
  }

  [[nodiscard]] bool uniform() const { return !content_; }
  [[nodiscard]] bool empty() const { return !content_ && !full_; }
  [[nodiscard]] bool full() const { return full_; }  ///< With no crossing either.

  /// The share of its height below which all of its solid points are.
  [[nodiscard]] float top() const { return top_; }

  /// For an octant larger than a brick.
  [[nodiscard]] const Octant& child(int index) const {
    return uniform() ? *this : (*static_cast<const Children*>(content_.get()))[std::size_t(index)];
  }

  /// For an octant the size of a brick.
  [[nodiscard]] const Brick& brick() const {
    static const Brick air, material = [] {
      Brick made;
      made.solid.fill(~std::uint64_t{0});
      return made;
    }();
    return !uniform() ? *static_cast<const Brick*>(content_.get()) : full_ ? material : air;
  }

  /// The same content, not merely equal content.
  friend bool operator==(const Octant&, const Octant&) = default;

 private:
  std::shared_ptr<const void> content_;
  float top_ = 0;
  bool full_ = false;
};

/// An octant made of what `make(child)` gives for each child.
template <class Make>
Octant branch(const Make& make) {
  return Octant(Octant::Children{make(0), make(1), make(2), make(3), make(4), make(5), make(6), make(7)});
}

/// The same; or `before` itself, which then stays shared, if each child is the one that it had.
template <class Make>
Octant branch_from(const Octant& before, const Make& make) {
  Octant::Children children{make(0), make(1), make(2), make(3), make(4), make(5), make(6), make(7)};
  for (int i = 0; i < 8; ++i) {
    if (children[std::size_t(i)] != before.child(i)) return Octant(std::move(children));
  }
  return before;
}

/// What is material in both.
inline Octant intersect(const Octant& a, const Octant& b, int size) {
  if (a.empty() || b.full()) return a;
  if (b.empty() || a.full()) return b;
  if (size > brick_size) return branch([&](int i) { return intersect(a.child(i), b.child(i), size / 2); });
  Brick both = a.brick();
  for (std::size_t z = 0; z < brick_size; ++z) both.solid[z] &= b.brick().solid[z];
  both.crossings.insert(both.crossings.end(), b.brick().crossings.begin(), b.brick().crossings.end());
  both.keep_first_crossings();
  return Octant(std::move(both));
}

}  // namespace millstock::voxel
