// What a closed mesh encloses.
#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

#include "millstock/geometry/mesh.hpp"
#include "millstock/geometry/space.hpp"

namespace millstock {

inline Vec3 to_vec(const Float3& point) { return {point[0], point[1], point[2]}; }
inline Float3 to_floats(const Vec3& point) { return {float(point.x()), float(point.y()), float(point.z())}; }
inline Double3 to_doubles(const Vec3& point) { return {point.x(), point.y(), point.z()}; }

/// Throws, saying where, unless every edge is run as often one way as the other.
inline void check_closed(const Mesh& mesh) {
  if (mesh.triangles.empty()) throw Error("the mesh has no triangles");
  std::vector<std::uint32_t> starts(mesh.vertices.size() + 1), ends(3 * mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle) ++starts[corner];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> sources(ends.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    for (const auto& [from, here, to] : {Triangle{c, a, b}, Triangle{a, b, c}, Triangle{b, c, a}}) {
      ends[--starts[here]] = to;
      sources[starts[here]] = from;
    }
  }
  std::vector<std::int32_t> balance(mesh.vertices.size());
  for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    for (std::size_t i = starts[vertex]; i < starts[vertex + 1]; ++i) {
      ++balance[ends[i]];
      --balance[sources[i]];
    }
    for (std::size_t i = starts[vertex]; i < starts[vertex + 1]; ++i) {
      if (balance[ends[i]] == 0) continue;
      const Float3 &a = mesh.vertices[vertex], &b = mesh.vertices[ends[i]];
      throw Error(
          message(balance[ends[i]] % 2 != 0 ? "the mesh is open" : "the mesh's faces disagree on which side is out",
                  " at the edge from (", a[0], ", ", a[1], ", ", a[2], ") to (", b[0], ", ", b[1], ", ", b[2], ")"),
          "Export it as a solid, or repair it there.");
    }
  }
}

struct Measures {
  double volume = 0;  ///< Negative if the mesh is inside out.
  Box bounds;
  std::size_t pieces = 0;  ///< A cavity is not one.
};

/// For each vertex, the first of those that triangles join it to.
inline Buffer<std::uint32_t> find_shells(const Mesh& mesh) {
  Buffer<std::uint32_t> parents(mesh.vertices.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](std::uint32_t vertex) {
    while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  for (const auto& [a, b, c] : mesh.triangles) {
    const std::uint32_t one = root(parents[a]), two = root(parents[b]), three = root(parents[c]);
    parents[one] = parents[two] = parents[three] = std::min({one, two, three});
  }
  for (std::uint32_t& parent : parents) parent = parents[parent];
  return parents;
}

inline Measures measure(const Mesh& mesh) {
  const Buffer<std::uint32_t> shells = find_shells(mesh);
  Measures measures;
  std::map<std::uint32_t, double> volumes;
  for (std::size_t i = 0; i < mesh.triangles.size();) {
    const std::uint32_t shell = shells[mesh.triangles[i][0]];
    const Vec3 apex = to_vec(mesh.vertices[shell]);
    double sum = 0;
    for (; i < mesh.triangles.size() && shells[mesh.triangles[i][0]] == shell; ++i) {
      const auto corner = [&](std::size_t k) { return to_vec(mesh.vertices[mesh.triangles[i][k]]); };
      sum += (corner(0) - apex).dot((corner(1) - corner(0)).cross(corner(2) - corner(0)));
    }
    volumes[shell] += sum / 6;
    measures.volume += sum / 6;
    measures.bounds.extend(apex);
  }
  for (std::size_t i = 0; i < shells.size(); ++i) {
    if (shells[i] != i) measures.bounds.extend(to_vec(mesh.vertices[i]));
  }
  for (const auto& [shell, volume] : volumes) measures.pieces += volume * measures.volume > 0 ? 1 : 0;
  return measures;
}

}  // namespace millstock
