// Loose triangles to a mesh, in which vertices at exactly the same position are one.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <utility>

#include "millstock/geometry/closed_mesh.hpp"

namespace millstock {

class Welder {
 public:
  void add(const Float3& a, const Float3& b, const Float3& c) {
    if (a != b && b != c && c != a) mesh_.triangles.push_back({index_of(a), index_of(b), index_of(c)});
  }

  Mesh finish(const std::string& name) {
    if (mesh_.triangles.empty()) throw Error("there are no triangles in the file", "Export it again.").at({name});
    return std::move(mesh_);
  }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;

  /// The one that holds the point's index, or else the vacant one where that belongs.
  std::uint32_t& slot_of(const Float3& point) {
    std::uint64_t hash = 0;
    for (const float part : point)
      hash = (std::rotl(hash, 32) + std::bit_cast<std::uint32_t>(part)) * 0x9E3779B97F4A7C15;
    for (auto at = std::size_t(hash >> 32);; ++at) {
      std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == vacant || mesh_.vertices[slot] == point) return slot;
    }
  }

  std::uint32_t index_of(Float3 point) {
    for (float& part : point) part += 0.0F;  // -0 becomes 0, so that the two hash alike
    if (2 * mesh_.vertices.size() >= slots_.size()) {
      slots_.assign(std::max<std::size_t>(2 * slots_.size(), 1024), vacant);
      for (std::uint32_t i = 0; i < mesh_.vertices.size(); ++i) slot_of(mesh_.vertices[i]) = i;
    }
    std::uint32_t& slot = slot_of(point);
    if (slot == vacant) {
      check_point(to_vec(point), "vertex");
      slot = std::uint32_t(mesh_.vertices.size());
      mesh_.vertices.push_back(point);
    }
    return slot;
  }

  Mesh mesh_;
  Buffer<std::uint32_t> slots_;  // a hash table that is at most half full; a node for each vertex would cost more
};

}  // namespace millstock
