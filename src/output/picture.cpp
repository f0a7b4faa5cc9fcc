#include "output/picture.hpp"

#include <algorithm>
#include <cmath>
#include <memory_resource>
#include <vector>

namespace {

/// stb's compressor crashes if an allocation returns null. So they throw, and come from an arena that the caller frees.
thread_local std::pmr::memory_resource* stb_arena = nullptr;

void* stb_grow(const void* old, std::size_t old_size, std::size_t size) {
  auto* grown = static_cast<char*>(stb_arena->allocate(size));
  std::copy_n(static_cast<const char*>(old), old != nullptr ? old_size : 0, grown);
  return grown;
}

}  // namespace

#define STBIW_MALLOC(size) stb_grow(nullptr, 0, size)
#define STBIW_REALLOC_SIZED stb_grow
#define STBIW_FREE(memory) static_cast<void>(memory)
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

#include "host/files.hpp"
#include "job/choices.hpp"
#include "output/shader.hpp"

namespace millstock {
namespace {

constexpr std::size_t max_side = 8192;

/// Z is up; or Y, when looking along Z.
Eigen::Matrix3f view_matrix(const View& view) {
  const Vec3 out = view.direction.stableNormalized(), level = Vec3::UnitZ().cross(out);
  const Vec3 right = level.norm() > 1e-9 ? level.normalized() : Vec3::UnitX();
  Eigen::Matrix3d matrix;
  matrix << right, out.cross(right), out;
  return matrix.transpose().cast<float>();
}

Spot spot_of(const Vec3& point, const Raster& raster) {
  constexpr float shallow = 12;  // samples; a contact is a little way into the material
  const Eigen::Vector3f at = raster.projection * point.cast<float>();
  const bool within = at.x() >= 0 && at.y() >= 0 && at.x() < float(raster.width) && at.y() < float(raster.height);
  return {at.x() / oversampling, at.y() / oversampling,
          within && at.z() + shallow > raster.nearness[std::size_t(at.y()) * raster.width + std::size_t(at.x())]};
}

void check_view(const View& view) {
  if (std::min(view.width, view.height) < 16 || std::max(view.width, view.height) > max_side) {
    throw Error(message("a picture is from 16 to ", max_side, " pixels each way"));
  }
  if (!view.direction.allFinite()) throw Error("the view's direction is not a number");
}

}  // namespace

Paint paint_by_tool(const Mesh& mesh, const Palette& palette) {
  return [&](std::uint32_t triangle, const Float3& /*weights*/) {
    return Palette::colour(palette.finish_of(mesh.moves[triangle]));
  };
}

std::array<std::uint8_t, 3> encode_colour(const Float3& colour) {
  const auto encode = [](float linear) { return std::uint8_t(255 * std::sqrt(std::min(linear, 1.0F))); };  // about sRGB
  return {encode(colour[0]), encode(colour[1]), encode(colour[2])};
}

Picture draw_picture(const Mesh& mesh, const Paint& paint, const View& view, std::span<const Vec3> points,
                     const Task& task) {
  constexpr std::size_t bytes_a_pixel = oversampling * oversampling * (sizeof(float) + sizeof(std::uint32_t)) + 3;
  if (view.width * view.height * bytes_a_pixel > task.control.memory_limit) {
    throw Error(Fault::memory, message("a picture of ", view.width, " x ", view.height, " pixels cannot fit in memory"),
                "Ask for a smaller one.");
  }
  const Eigen::Matrix3f matrix = view_matrix(view);
  const Raster raster =
      rasterize(mesh, matrix, view.width * oversampling, view.height * oversampling, task.part(0, 0.5));
  Picture picture{view.width, view.height, {}, {}};
  picture.pixels.resize(view.width * view.height);
  parallel_for(task.part(0.5, 1), view.height, [&] {
    return [&, shader = Shader(mesh, paint, raster, matrix)](std::size_t y) mutable {
      const Eigen::ArrayX3f& colours = shader.shade_row(y);
      for (Eigen::Index x = 0; x < colours.rows(); ++x)
        picture.pixels[y * view.width + std::size_t(x)] = encode_colour({colours(x, 0), colours(x, 1), colours(x, 2)});
    };
  });
  for (const Vec3& point : points) picture.spots.push_back(spot_of(point, raster));
  return picture;
}

std::string to_jpeg(const Picture& picture) {
  constexpr int quality = 91;  // the least at which stb keeps the colour of every pixel
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), std::size_t(size));
  };
  stbi_write_jpg_to_func(append, &bytes, int(picture.width), int(picture.height), 3, picture.pixels.data(), quality);
  return bytes;
}

std::string to_png(const Mesh& mesh, std::span<const ToolRange> tools, const View& view, const Control& control) {
  check_view(view);
  const Picture picture =
      draw_picture(mesh, paint_by_tool(mesh, Palette(mesh, tools)), view, {}, {control, Stage::draw});
  std::pmr::monotonic_buffer_resource arena(std::pmr::new_delete_resource());
  stb_arena = &arena;
  int size = 0;
  const unsigned char* png =
      stbi_write_png_to_mem(picture.pixels.front().data(), 0, int(view.width), int(view.height), 3, &size);
  return {reinterpret_cast<const char*>(png), std::size_t(size)};
}

void write_picture(const Mesh& mesh, std::span<const ToolRange> tools, const View& view, const std::string& path,
                   const Control& control) try {
  choose("picture format", extension_of(path), std::array<std::string_view, 1>{".png"});
  OutputFile file(path);
  file.write(to_png(mesh, tools, view, control));
  file.commit();
} catch (const Error& error) {
  throw error.at({path});
}

}  // namespace millstock
