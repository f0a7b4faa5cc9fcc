#include "input/mesh_reader.hpp"

#include <bit>
#include <cstring>
#include <vector>

#include "host/files.hpp"
#include "input/text.hpp"
#include "input/welder.hpp"
#include "millstock/geometry/closed_mesh.hpp"

namespace millstock {
namespace {

constexpr std::size_t max_face_corners = 1000;
static_assert(std::endian::native == std::endian::little, "binary STL is read as it lies");

Float3 take_point(std::string_view& text) {
  Vec3 point;
  for (double& part : point) {
    const std::string_view word = take_word(text);
    const std::optional<double> number = to_number(word);
    const bool comma = word.find(',') != std::string_view::npos;
    if (!number) throw Error("a vertex needs three finite numbers", comma ? "Write decimals with a point." : "");
    part = *number;
  }
  check_point(point, "vertex");
  return to_floats(point);
}

Mesh parse_ascii_stl(std::string_view text, const std::string& name) {
  Welder welder;
  std::vector<Float3> corners;
  bool ended = false;
  for_each_line(text, name, [&](std::string_view line, std::uint32_t /*number*/) {
    for (std::string word; !(word = lower_case(take_word(line))).empty();) {
      ended = word == "endsolid" || word == "end";
      if (ended || word == "solid") return;  // the rest is a name
      if (word == "vertex") corners.push_back(take_point(line));
      if (word != "endloop") continue;
      if (corners.size() != 3) throw Error(message("a facet has ", corners.size(), " vertices, and not 3"));
      welder.add(corners[0], corners[1], corners[2]);
      corners.clear();
    }
  });
  if (!ended) throw Error("the file is cut short: it does not end with 'endsolid'", "Export it again.").at({name});
  return welder.finish(name);
}

constexpr std::size_t stl_header_bytes = 84, stl_facet_bytes = 50;

Mesh parse_binary_stl(std::string_view bytes, const std::string& name) {
  if (bytes.size() < stl_header_bytes) throw Error("the file is too short to be STL").at({name});
  std::uint32_t count = 0;
  std::memcpy(&count, &bytes[80], sizeof count);
  const std::size_t room = (bytes.size() - stl_header_bytes) / stl_facet_bytes;
  if (count != room) {
    throw Error(message("as binary STL, the file should hold ", count, " triangles, but it has room for ", room),
                "It is cut short, or is not STL. Export it again.")
        .at({name});
  }
  Welder welder;
  for (std::size_t i = 0; i < count; ++i) {
    std::array<Float3, 4> facet;  // the first is its normal
    std::memcpy(&facet, &bytes[stl_header_bytes + i * stl_facet_bytes], sizeof facet);
    try {
      welder.add(facet[1], facet[2], facet[3]);
    } catch (const Error& error) {
      throw error.at({name});
    }
  }
  return welder.finish(name);
}

/// Clips ears, since a fan would fold over itself on a concave face.
void add_face(std::vector<Float3>& corners, Welder& welder) {
  const auto at = [&](std::size_t i) { return to_vec(corners[i % corners.size()]); };
  Vec3 normal = Vec3::Zero();
  for (std::size_t i = 1; i + 1 < corners.size(); ++i) normal += (at(i) - at(0)).cross(at(i + 1) - at(0));
  const auto side = [&](const Vec3& a, const Vec3& b, const Vec3& c) { return (b - a).cross(c - a).dot(normal); };
  const auto is_ear = [&](std::size_t i) {
    const Vec3 a = at(i), b = at(i + 1), c = at(i + 2);
    return side(a, b, c) > 0 && std::ranges::none_of(corners, [&](const Float3& corner) {
             const Vec3 p = to_vec(corner);
             return p != a && p != b && p != c && side(a, b, p) >= 0 && side(b, c, p) >= 0 && side(c, a, p) >= 0;
           });
  };
  // A face that is degenerate or crosses itself runs out of ears, and any corner then keeps the mesh closed.
  for (std::size_t i = 0, misses = 0; corners.size() >= 3; i %= corners.size()) {
    if (corners.size() > 3 && misses < corners.size() && !is_ear(i)) {
      ++i, ++misses;
      continue;
    }
    if (misses < corners.size()) misses = 0;
    const std::size_t tip = (i + 1) % corners.size();
    welder.add(corners[i], corners[tip], corners[(i + 2) % corners.size()]);
    corners.erase(corners.begin() + std::ptrdiff_t(tip));
  }
}

/// "v", "v/t", "v//n" or "v/t/n", counting from 1, or back from the last if negative.
const Float3& obj_corner(std::string_view word, const std::vector<Float3>& vertices) {
  const auto count = std::int64_t(vertices.size()),
             index = to_number<std::int64_t>(word.substr(0, word.find('/'))).value_or(0);
  if (index == 0 || index > count || index < -count)
    throw Error(message("a corner of this face is not one of the ", count, " vertices so far"));
  return vertices[std::size_t(index > 0 ? index - 1 : count + index)];
}

auto parser_for(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension != ".stl" && extension != ".obj")
    throw Error("a mesh is read from an .stl or an .obj file", "Export the model as one of those.").at({path});
  return extension == ".stl" ? parse_stl : parse_obj;
}

}  // namespace

Mesh parse_stl(std::string_view bytes, const std::string& name) {
  // Binary files start with "solid" too. But the top byte of their count is zero, or they are over 800 MB.
  std::string_view start = without_byte_order_mark(bytes);
  const bool ascii = lower_case(take_word(start).substr(0, 5)) == "solid" &&
                     bytes.substr(0, 1024).find('\0') == std::string_view::npos;
  return ascii ? parse_ascii_stl(bytes, name) : parse_binary_stl(bytes, name);
}

Mesh parse_obj(std::string_view text, const std::string& name) {
  Welder welder;
  std::vector<Float3> vertices, corners;
  bool continued = false;  // a face, by a backslash
  for_each_line(text, name, [&](std::string_view line, std::uint32_t /*number*/) {
    line = line.substr(0, line.find('#'));
    const std::string_view kind = continued ? "f" : take_word(line);
    if (kind == "v") vertices.push_back(take_point(line));
    if (kind == "surf") throw Error("free-form surfaces are not supported", "Export the model as polygons.");
    if (kind != "f") return;
    continued = line.find('\\') != std::string_view::npos;
    line = line.substr(0, line.find('\\'));
    for (std::string_view word; !(word = take_word(line)).empty();) corners.push_back(obj_corner(word, vertices));
    if (continued) return;
    if (corners.size() < 3 || corners.size() > max_face_corners)
      throw Error(message("a face has ", corners.size(), " corners, and not from 3 to ", max_face_corners));
    add_face(corners, welder);
    corners.clear();
  });
  return welder.finish(name);
}

Mesh parse_mesh(std::string_view bytes, const std::string& name) { return parser_for(name)(bytes, name); }

Mesh read_mesh(const std::string& path) {
  const auto parse = parser_for(path);
  return parse(InputFile(path, max_mesh_bytes).text(), path);
}

}  // namespace millstock
