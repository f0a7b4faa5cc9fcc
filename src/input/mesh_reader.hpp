// Meshes from STL and OBJ files.
#pragma once

#include <string>
#include <string_view>

#include "millstock/geometry/mesh.hpp"

namespace millstock {

inline constexpr std::size_t max_mesh_bytes = std::size_t{2} << 30;

/// ASCII or binary STL, or OBJ, by the path's extension. Gives vertices and triangles only. Vertices at exactly the
/// same position are one, and triangles that this leaves with two corners are dropped. The mesh may be open.
Mesh read_mesh(const std::string& path);

/// The same, from the bytes of a file. `name` is for messages.
Mesh parse_mesh(std::string_view bytes, const std::string& name);
Mesh parse_stl(std::string_view bytes, const std::string& name);
Mesh parse_obj(std::string_view text, const std::string& name);

}  // namespace millstock
