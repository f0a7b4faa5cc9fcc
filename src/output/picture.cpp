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
#include "output/raster.hpp"

namespace millstock {
namespace {

using Colour = Eigen::Array3f;  // linear
using Direction = Eigen::Vector3f;

constexpr std::size_t oversampling = 2, max_side = 8192;

/// Z is up; or Y, when looking along Z.
Eigen::Matrix3f view_matrix(const View& view) {
  const Vec3 out = view.direction.stableNormalized(), level = Vec3::UnitZ().cross(out);
  const Vec3 right = level.norm() > 1e-9 ? level.normalized() : Vec3::UnitX();
  Eigen::Matrix3d matrix;
  matrix << right, out.cross(right), out;
  return matrix.transpose().cast<float>();
}

class Shader {
 public:
  Shader(const Mesh& mesh, const Paint& paint, const Raster& raster, const Eigen::Matrix3f& view)
      : mesh_(mesh), paint_(paint), raster_(raster), view_(view) {}

  [[nodiscard]] Colour pixel(std::size_t x, std::size_t y) const {
    Colour sum = Colour::Zero();
    for (std::size_t i = 0; i < oversampling * oversampling; ++i) {
      sum += sample(x * oversampling + i % oversampling, y * oversampling + i / oversampling, i);
    }
    return sum / float(oversampling * oversampling);
  }

 private:
  [[nodiscard]] Colour sample(std::size_t x, std::size_t y, std::size_t variant) const {
    const std::uint32_t triangle = raster_.triangles[y * raster_.width + x];
    if (triangle == Raster::background) return Colour::Constant(0.93F);
    const Float3 weights = weights_at(mesh_.triangles[triangle], float(x), float(y));
    const Direction normal = normal_at(mesh_.triangles[triangle], weights);
    const Colour colour(paint_(triangle, weights).data());
    const float open = openness(x, y, normal, variant);
    const float diffuse =
        0.72F * std::max(0.0F, normal.dot(key_light_)) + 0.16F * std::max(0.0F, normal.dot(fill_light_));
    float gloss = std::max(0.0F, normal.dot(highlight_));
    for (int i = 0; i < 5; ++i) gloss *= gloss;
    return colour * (0.16F * open + diffuse * (0.35F + 0.65F * open)) + 0.16F * gloss * open;
  }

  [[nodiscard]] Float3 weights_at(const Triangle& triangle, float x, float y) const {
    Float3 areas;
    for (std::size_t i = 0; i < 3; ++i) {
      const Float3 &b = raster_.points[triangle[(i + 1) % 3]], &c = raster_.points[triangle[(i + 2) % 3]];
      areas[i] = std::abs((b[0] - x) * (c[1] - y) - (b[1] - y) * (c[0] - x)) + 1e-6F;
    }
    const float sum = areas[0] + areas[1] + areas[2];
    return {areas[0] / sum, areas[1] / sum, areas[2] / sum};
  }

  /// In the view's frame: smooth where the vertices agree with the face, and sharp where they do not.
  [[nodiscard]] Direction normal_at(const Triangle& triangle, const Float3& weights) const {
    const Direction face(
        unit(area_normal(mesh_.vertices[triangle[0]], mesh_.vertices[triangle[1]], mesh_.vertices[triangle[2]]))
            .data());
    Direction sum = 1e-6F * face;
    for (std::size_t i = 0; i < 3; ++i) {
      const Float3 &b = raster_.points[triangle[(i + 1) % 3]], &c = raster_.points[triangle[(i + 2) % 3]];
      const Direction normal(mesh_.normals[triangle[i]].data());
      const bool large = std::abs(b[0] - c[0]) + std::abs(b[1] - c[1]) > 24;  // only flat faces are
      if (large) return view_ * face;
      sum += weights[i] * (normal.dot(face) > 0.9F ? normal : face);
    }
    return view_ * sum.normalized();
  }

  /// From 0 to 1: how little of what is around a sample stands over its surface.
  [[nodiscard]] float openness(std::size_t x, std::size_t y, const Direction& normal, std::size_t variant) const {
    const float nearness = raster_.nearness[y * raster_.width + x];
    float hidden = 0;
    for (std::size_t i = variant; i < probes_.size(); i += oversampling * oversampling) {
      const std::size_t other_x = x + std::size_t(probes_[i].x()), other_y = y + std::size_t(probes_[i].y());
      if (other_x >= raster_.width || other_y >= raster_.height) continue;  // a step left of 0 wraps round
      const std::size_t other = other_y * raster_.width + other_x;
      if (raster_.triangles[other] == Raster::background) continue;
      const Direction toward(float(probes_[i].x()), float(-probes_[i].y()), raster_.nearness[other] - nearness);
      hidden += std::max(0.0F, normal.dot(toward) / toward.norm() - 0.1F) /
                (1 + toward.squaredNorm() / (16 * reach_ * reach_));
    }
    return std::max(0.0F, 1 - 2 * hidden * float(oversampling * oversampling) / float(probes_.size()));
  }

  /// A sunflower's spiral, denser toward its middle.
  static std::vector<Eigen::Vector2i> spiral(float reach) {
    constexpr int count = 32;
    std::vector<Eigen::Vector2i> steps;
    for (int i = 0; i < count; ++i) {
      const float radius = 2 + reach * float(i) / count, angle = 2.39996F * float(i);
      steps.emplace_back(int(radius * std::cos(angle)), int(radius * std::sin(angle)));
    }
    return steps;
  }

  const Mesh& mesh_;
  const Paint& paint_;
  const Raster& raster_;
  Eigen::Matrix3f view_;
  float reach_ = float(raster_.height) / 70;
  std::vector<Eigen::Vector2i> probes_ = spiral(reach_);
  Direction key_light_ = Direction(-0.6F, 0.62F, 0.5F).normalized(),
            fill_light_ = Direction(0.5F, -0.3F, 0.8F).normalized();
  Direction highlight_ = (key_light_ + Direction::UnitZ()).normalized();
};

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
  const Colour encoded = 255 * Colour(colour.data()).min(1).sqrt();  // near enough to sRGB
  return {std::uint8_t(encoded[0]), std::uint8_t(encoded[1]), std::uint8_t(encoded[2])};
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
  const Shader shader(mesh, paint, raster, matrix);
  Picture picture{view.width, view.height, {}, {}};
  picture.pixels.resize(view.width * view.height);
  parallel_for(task.part(0.5, 1), view.height, [&] {
    return [&](std::size_t y) {
      for (std::size_t x = 0; x < view.width; ++x) {
        const Colour colour = shader.pixel(x, y);
        picture.pixels[y * view.width + x] = encode_colour({colour[0], colour[1], colour[2]});
      }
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
