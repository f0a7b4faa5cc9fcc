// A picture of a mesh, drawn without a window or a graphics driver.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "millstock/geometry/mesh.hpp"
#include "millstock/geometry/space.hpp"
#include "millstock/runtime/control.hpp"
#include "output/palette.hpp"

namespace millstock {

struct View {
  std::size_t width = 1600, height = 1200;
  Vec3 direction = {0.4, -0.9, 1.1};  ///< From the part toward the viewer.
};

/// The linear colour at a point of a triangle, which is given as the weights of its corners.
using Paint = std::function<Float3(std::uint32_t triangle, const Float3& weights)>;

/// Refers to both.
Paint paint_by_tool(const Mesh& mesh, const Palette& palette);

/// From linear to bytes.
std::array<std::uint8_t, 3> encode_colour(const Float3& colour);

/// Where a point is in a picture, in pixels from the top left.
struct Spot {
  float x, y;
  bool seen;  ///< Whether it is within the picture, and not behind the surface.
};

struct Picture {
  std::size_t width = 0, height = 0;
  std::vector<std::array<std::uint8_t, 3>> pixels;
  std::vector<Spot> spots;
};

/// With a spot for each of the `points`.
Picture draw_picture(const Mesh& mesh, const Paint& paint, const View& view, std::span<const Vec3> points,
                     const Task& task);

std::string to_jpeg(const Picture& picture);

/// With a colour for each tool.
std::string to_png(const Mesh& mesh, std::span<const ToolRange> tools, const View& view, const Control& control);
void write_picture(const Mesh& mesh, std::span<const ToolRange> tools, const View& view, const std::string& path,
                   const Control& control);

}  // namespace millstock
