// Lights a raster, with two lamps, a gloss, and shade where the surface is hemmed in.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "millstock/geometry/closed_mesh.hpp"
#include "output/picture.hpp"
#include "output/raster.hpp"

namespace millstock {

/// Samples of the raster along each side of a pixel.
inline constexpr std::size_t oversampling = 2;

/// One thread's. It works on a row of pixels at once, so that the arithmetic is vectorised.
class Shader {
 public:
  Shader(const Mesh& mesh, const Paint& paint, const Raster& raster, Eigen::Matrix3f view)
      : mesh_(mesh),
        paint_(paint),
        raster_(raster),
        view_(std::move(view)),
        width_(Eigen::Index(raster.width / oversampling)),
        reach_(float(raster.height) / 70),
        normals_(Eigen::ArrayX3f::Zero(width_, 3)),
        paints_(normals_),
        colours_(normals_),
        nearness_(Eigen::ArrayXf::Zero(width_)),
        hidden_(nearness_),
        rises_(nearness_),
        lengths_(nearness_),
        seen_(std::size_t(width_), Raster::background) {}

  /// The linear colour of each pixel, until the next call.
  const Eigen::ArrayX3f& shade_row(std::size_t y) {
    colours_.setZero();
    std::ranges::fill(seen_, Raster::background);
    for (std::size_t sample = 0; sample < samples; ++sample) {
      const Sample start{sample % oversampling, y * oversampling + sample / oversampling};
      const Span span = read_surface(start);
      find_shade(start, span, sample);
      add_light(span);
    }
    colours_ /= float(samples);
    return colours_;
  }

 private:
  using Direction = Eigen::Vector3f;

  static constexpr std::size_t samples = oversampling * oversampling, probes = 32;
  static constexpr float backdrop = 0.93F;

  struct Sample {
    std::size_t x, y;
  };

  /// Pixels of a row.
  struct Span {
    Eigen::Index first, end;
  };

  /// Reads one sample of each pixel, and returns those between which the mesh is seen. Samples of a pixel that see the
  /// same triangle share a normal and a paint.
  Span read_surface(const Sample& start) {
    Span span{width_, 0};
    for (Eigen::Index i = 0; i < width_; ++i) {
      const std::size_t x = start.x + std::size_t(i) * oversampling, at = start.y * raster_.width + x;
      const std::uint32_t triangle = raster_.triangles[at];
      const bool same = std::exchange(seen_[std::size_t(i)], triangle) == triangle;
      if (triangle == Raster::background) {
        colours_.row(i) += backdrop;
        continue;
      }
      span = {std::min(span.first, i), i + 1};
      nearness_[i] = raster_.nearness[at];
      if (same) continue;
      const Float3 weights = weights_at(mesh_.triangles[triangle], float(x), float(start.y));
      normals_.row(i) = view_ * normal_at(mesh_.triangles[triangle], weights);
      paints_.row(i) = Eigen::Array3f(paint_(triangle, weights).data());
    }
    return span;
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

  /// Smooth where the vertices agree with the face, and sharp where they do not.
  [[nodiscard]] Direction normal_at(const Triangle& triangle, const Float3& weights) const {
    Direction face(
        unit(area_normal(mesh_.vertices[triangle[0]], mesh_.vertices[triangle[1]], mesh_.vertices[triangle[2]]))
            .data());
    Direction sum = 1e-6F * face;
    for (std::size_t i = 0; i < 3; ++i) {
      const Float3 &b = raster_.points[triangle[(i + 1) % 3]], &c = raster_.points[triangle[(i + 2) % 3]];
      const Direction normal(mesh_.normals[triangle[i]].data());
      const bool large = std::abs(b[0] - c[0]) + std::abs(b[1] - c[1]) > 24;  // only flat faces are
      if (large) return face;
      sum += weights[i] * (normal.dot(face) > 0.9F ? normal : face);
    }
    return sum.normalized();
  }

  /// How much of what is around each sample stands over its surface. The samples of a pixel share out the probes,
  /// which lie on a sunflower's spiral that is denser toward its middle.
  void find_shade(const Sample& start, const Span& span, std::size_t sample) {
    constexpr auto stride = Eigen::Index(oversampling);
    const auto width = Eigen::Index(raster_.width);
    const float fading = 1 / (16 * reach_ * reach_), deepest = -1e4F * reach_;  // as good as the background
    hidden_.setZero();
    for (std::size_t probe = sample; probe < probes; probe += samples) {
      const float radius = 2 + reach_ * float(probe) / probes, angle = 2.39996F * float(probe);
      const float right = std::trunc(radius * std::cos(angle)), down = std::trunc(radius * std::sin(angle));
      const Eigen::Index x = Eigen::Index(start.x) + Eigen::Index(right),
                         y = Eigen::Index(start.y) + Eigen::Index(down);
      const Eigen::Index first = std::max(span.first, (stride - 1 - x) / stride);
      const Eigen::Index count = std::min(span.end, (width + stride - 1 - x) / stride) - first;
      if (y < 0 || y >= Eigen::Index(raster_.height) || count <= 0) continue;
      auto rises = rises_.head(count), lengths = lengths_.head(count);
      rises = Eigen::Map<const Eigen::ArrayXf, 0, Eigen::InnerStride<stride>>(
          &raster_.nearness[std::size_t(y * width + x + first * stride)], count);
      rises = (rises - nearness_.segment(first, count)).max(deepest);
      lengths = (rises.square() + (right * right + down * down)).sqrt();
      const auto normals = normals_.middleRows(first, count);
      hidden_.segment(first, count) +=
          (normals.col(0) * right - normals.col(1) * down + normals.col(2) * rises - 0.1F * lengths).max(0) /
          (lengths * (1 + lengths.square() * fading));
    }
  }

  void add_light(const Span& span) {
    for (Eigen::Index i = span.first; i < span.end; ++i) {
      if (seen_[std::size_t(i)] == Raster::background) continue;
      const Direction normal = normals_.row(i);
      const float open = std::max(0.0F, 1 - 2 * hidden_[i] * samples / probes);
      const float diffuse =
          0.72F * std::max(0.0F, normal.dot(key_light_)) + 0.16F * std::max(0.0F, normal.dot(fill_light_));
      float gloss = std::max(0.1F, normal.dot(highlight_));  // any less would leave the range of a float
      for (int power = 0; power < 5; ++power) gloss *= gloss;
      colours_.row(i) += paints_.row(i) * (0.16F * open + diffuse * (0.35F + 0.65F * open)) + 0.16F * gloss * open;
    }
  }

  const Mesh& mesh_;
  const Paint& paint_;
  const Raster& raster_;
  Eigen::Matrix3f view_;
  Eigen::Index width_;  // in pixels
  float reach_;         // of the probes, in samples
  Direction key_light_ = Direction(-0.6F, 0.62F, 0.5F).normalized(),
            fill_light_ = Direction(0.5F, -0.3F, 0.8F).normalized();
  Direction highlight_ = (key_light_ + Direction::UnitZ()).normalized();
  // For each pixel of the row. Normals are in the view's frame. None is resized: Eigen frees an array twice if that
  // fails.
  Eigen::ArrayX3f normals_, paints_, colours_;
  Eigen::ArrayXf nearness_, hidden_, rises_, lengths_;
  std::vector<std::uint32_t> seen_;
};

}  // namespace millstock
