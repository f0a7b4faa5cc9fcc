// A tree of boxes over a mesh, for the nearest triangle and for inside or outside.
#pragma once

#include <algorithm>
#include <array>
#include <cfloat>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "millstock/geometry/facet.hpp"

namespace millstock {

/// Any number of threads may ask it at once.
class TriangleTree {
 public:
  static constexpr std::size_t none = ~std::size_t{0};

  struct Nearest {
    double distance = HUGE_VAL;
    Vec3 point = Vec3::Zero();
    std::size_t triangle = none;
  };

  /// Each leaf is a `run` of consecutive triangles. Long runs suit a mesh whose order follows its surface.
  explicit TriangleTree(std::shared_ptr<const Mesh> mesh, std::size_t run = 1) : mesh_(std::move(mesh)), run_(run) {
    Buffer<Leaf> leaves;
    leaves.reserve(mesh_->triangles.size() / run + 1024);
    for (std::size_t first = 0; first < mesh_->triangles.size(); first += run) {
      Leaf leaf{{}, std::uint32_t(first)};
      for (std::size_t i = first; i < std::min(first + run, mesh_->triangles.size()); ++i) {
        for (const std::uint32_t corner : mesh_->triangles[i]) leaf.bounds.extend(mesh_->vertices[corner]);
      }
      if (run > 1 || !add_slices(leaf, leaves)) leaves.push_back(leaf);
    }
    nodes_.reserve(leaves.size() / 2 + 1);
    build(leaves);
  }

  [[nodiscard]] const Mesh& mesh() const { return *mesh_; }

  /// Calls `visit(triangle)`, perhaps more than once, for those whose boxes are within the root of `square` of `place`,
  /// the nearest first. It may lower `square`, and below 0 that ends the walk.
  template <class Visit>
  void walk(const Box& place, const double& square, const Visit& visit) const {
    Float3 low, high;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double from = place.min()[int(axis)], to = place.max()[int(axis)];
      low[axis] = float(from - std::abs(from) * FLT_EPSILON);
      high[axis] = float(to + std::abs(to) * FLT_EPSILON);
    }
    std::array<std::pair<float, std::uint32_t>, 64> stack;
    stack[0] = {0, 0};
    for (std::size_t size = 1; size > 0;) {
      const auto [gap, child] = stack[--size];
      if (gap > square) continue;
      if (child >= leaf_bit) {
        for (std::size_t i = child - leaf_bit; i < std::min(child - leaf_bit + run_, mesh_->triangles.size()); ++i)
          visit(i);
        continue;
      }
      const Node& node = nodes_[child];
      Eigen::Array4f gaps = Eigen::Array4f::Zero();
      for (std::size_t axis = 0; axis < 3; ++axis)
        gaps += (node.low[axis] - high[axis]).max(low[axis] - node.high[axis]).max(0).square();
      const std::size_t bottom = size;
      for (std::size_t i = 0; i < node.count; ++i) {
        stack[size] = {gaps[int(i)], node.children[i]};
        size += gaps[int(i)] <= square ? 1U : 0U;  // with no branch to guess
      }
      for (std::size_t i = bottom + 1; square > 0 && i < size; ++i) {
        for (std::size_t at = i; at > bottom && stack[at - 1].first < stack[at].first; --at)
          std::swap(stack[at - 1], stack[at]);
      }
    }
  }

  /// A `guess` that is nearly right saves time. A triangle within a float's rounding of the point ends the search.
  [[nodiscard]] Nearest nearest(const Vec3& point, std::size_t guess = none) const {
    Nearest best;
    double square = HUGE_VAL;
    const auto visit = [&](std::size_t triangle) {
      if (run_ > 1 && square_to_bounds(triangle, point) >= square) return;
      const Vec3 foot = Facet(*mesh_, triangle).nearest(point);
      const double own = (foot - point).squaredNorm();
      if (own >= square) return;
      best = {std::sqrt(own), foot, triangle};
      square = own < 1e-14 ? -1 : own;
    };
    if (guess != none) visit(guess);
    walk(Box(point), square, visit);
    return best;
  }

  /// Far quicker than `nearest`, for a short distance.
  [[nodiscard]] bool is_within(const Vec3& point, double distance) const {
    const double limit = distance * distance;
    double going = 0;
    walk({point.array() - distance, point.array() + distance}, going, [&](std::size_t triangle) {
      if (going == 0 && square_to_bounds(triangle, point) <= limit &&
          (Facet(*mesh_, triangle).nearest(point) - point).squaredNorm() <= limit)
        going = -1;
    });
    return going < 0;
  }

  /// For a closed mesh. Its shells may overlap, or all face inward.
  [[nodiscard]] bool contains(const Vec3& point) const {
    int winding = 0;
    std::vector<std::size_t> crossed;
    walk({point, Vec3(point.x(), point.y(), 2 * max_coordinate)}, 0, [&](std::size_t triangle) {
      const int crossing = Facet(*mesh_, triangle).crossing(point);
      if (crossing == 0 || std::find(crossed.begin(), crossed.end(), triangle) != crossed.end()) return;
      crossed.push_back(triangle);
      winding += crossing;
    });
    return winding != 0;
  }

 private:
  static constexpr std::uint32_t leaf_bit = 1U << 31;

  struct Bounds {
    Float3 low{FLT_MAX, FLT_MAX, FLT_MAX}, high{-FLT_MAX, -FLT_MAX, -FLT_MAX};

    void extend(const Float3& point) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], point[axis]);
        high[axis] = std::max(high[axis], point[axis]);
      }
    }
    [[nodiscard]] Float3 sizes() const { return {high[0] - low[0], high[1] - low[1], high[2] - low[2]}; }
  };

  struct Leaf {
    Bounds bounds;
    std::uint32_t first;
  };

  struct Node {
    std::array<Eigen::Array4f, 3> low, high;
    std::array<std::uint32_t, 4> children;  ///< Nodes, or `leaf_bit` and a first triangle.
    std::size_t count;
  };

  [[nodiscard]] double square_to_bounds(std::size_t triangle, const Vec3& point) const {
    const Triangle& corners = mesh_->triangles[triangle];
    const Float3 &a = mesh_->vertices[corners[0]], &b = mesh_->vertices[corners[1]], &c = mesh_->vertices[corners[2]];
    double square = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double at = point[int(axis)], low = std::min(std::min(a[axis], b[axis]), c[axis]),
                   high = std::max(std::max(a[axis], b[axis]), c[axis]), gap = std::max(std::min(at, high), low) - at;
      square += gap * gap;
    }
    return square;
  }

  /// A fan of long thin triangles would put a point in hundreds of boxes, so each is boxed in slices.
  bool add_slices(const Leaf& whole, Buffer<Leaf>& leaves) const {
    Facet facet(*mesh_, whole.first);
    const Float3 size = whole.bounds.sizes();
    const double waste = (size[0] * size[1] + size[1] * size[2] + size[2] * size[0]) / (facet.normal().norm() + 1e-30);
    const int slices = int(std::min({waste / 4, 32.0, 4e6 / double(mesh_->triangles.size())}));
    if (slices < 2) return false;
    while ((facet.c - facet.b).norm() > std::min((facet.b - facet.a).norm(), (facet.c - facet.a).norm()))
      facet.c = std::exchange(facet.a, std::exchange(facet.b, facet.c));
    for (int i = 0; i < slices; ++i) {
      Bounds& bounds = leaves.emplace_back(Leaf{{}, whole.first}).bounds;
      for (const double t : {(i - 0.01) / slices, (i + 1.01) / slices}) {
        for (const Vec3& point : {facet.at(t, 0), facet.at(0, t)}) {
          const Vec3 rounding = FLT_EPSILON * point.cwiseAbs();
          bounds.extend(to_floats(point - rounding));
          bounds.extend(to_floats(point + rounding));
        }
      }
    }
    return true;
  }

  /// Puts the `count` that are lowest along their longest spread first.
  static void part(std::span<Leaf> leaves, std::size_t count) {
    if (count >= leaves.size()) return;
    Bounds spread;
    for (std::size_t i = 0; i < leaves.size(); i += 1 + leaves.size() / 32) spread.extend(leaves[i].bounds.low);
    const Float3 size = spread.sizes();
    const auto axis = std::size_t(std::max_element(size.begin(), size.end()) - size.begin());
    std::nth_element(leaves.begin(), leaves.begin() + std::ptrdiff_t(count), leaves.end(),
                     [axis](const Leaf& a, const Leaf& b) {
                       return a.bounds.low[axis] + a.bounds.high[axis] < b.bounds.low[axis] + b.bounds.high[axis];
                     });
  }

  Bounds build(std::span<Leaf> leaves) {
    const std::size_t index = nodes_.size(), share = leaves.size() <= 4 ? 1 : (leaves.size() + 15) / 16 * 4;
    if (share > 1) {
      part(leaves, 2 * share);
      for (std::size_t first = 0; first < leaves.size(); first += 2 * share)
        part(leaves.subspan(first, std::min(2 * share, leaves.size() - first)), share);
    }
    nodes_.emplace_back();
    Node node{{}, {}, {}, 0};
    node.low.fill(Eigen::Array4f::Zero());
    node.high = node.low;
    Bounds all;
    for (std::size_t first = 0; first < leaves.size(); first += share, ++node.count) {
      const std::span<Leaf> own = leaves.subspan(first, std::min(share, leaves.size() - first));
      node.children[node.count] = own.size() == 1 ? leaf_bit + own[0].first : std::uint32_t(nodes_.size());
      const Bounds bounds = own.size() == 1 ? own[0].bounds : build(own);
      all.extend(bounds.low);
      all.extend(bounds.high);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        node.low[axis][int(node.count)] = bounds.low[axis];
        node.high[axis][int(node.count)] = bounds.high[axis];
      }
    }
    nodes_[index] = node;
    return all;
  }

  std::shared_ptr<const Mesh> mesh_;
  std::size_t run_;
  Buffer<Node> nodes_;
};

}  // namespace millstock
