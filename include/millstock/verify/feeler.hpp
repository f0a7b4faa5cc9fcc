// Finds a witness by feel: steps from a point into a probe, into the body and out of the cuts. It costs what a few
// cells of a search do. What it finds is certain, but it may miss.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "millstock/verify/inquiry.hpp"
#include "millstock/verify/material.hpp"

namespace millstock::verify {

/// How deep a witness is to be.
struct Aim {
  double probe, material;

  /// With this `share` of the depth in the material, but more there than a film.
  static Aim at(double depth, double share, double tolerance) {
    const double material = std::clamp(share * depth, 0.3 * tolerance, depth);
    return {depth - material, material};
  }

  [[nodiscard]] double slack() const { return (probe + material) / 200; }
};

/// The tangent planes of all that a point has been on the wrong side of.
class Fence {
 public:
  using Plane = Eigen::Hyperplane<double, 3>;

  [[nodiscard]] bool full() const { return count_ + 2 > planes_.size(); }

  /// The point must go at least `distance` along `way`.
  void add(const Vec3& point, const Vec3& way, double distance) {
    const Vec3 normal = way.normalized();
    planes_[count_++] = {normal, -normal.dot(point) - distance};
  }

  /// Returns false if it finds no place within them. Each step keeps to the plane of the one before, if it would
  /// otherwise cross it, and so leads straight out of a wedge.
  bool enter(Vec3& point, double slack) const {
    const Plane* last = nullptr;
    for (int step = 0; step < 8; ++step) {
      const Plane* worst = std::ranges::min_element(planes_.data(), planes_.data() + count_, {},
                                                    [&](const Plane& plane) { return plane.signedDistance(point); });
      if (count_ == 0 || worst->signedDistance(point) >= 0) return true;
      const double opposed = last != nullptr ? std::min(worst->normal().dot(last->normal()), 0.0) : 0;
      if (opposed < -0.9999) return false;
      const Vec3 way = opposed < 0 ? Vec3(worst->normal() - opposed * last->normal()) : worst->normal();
      point += (slack - worst->signedDistance(point)) / (1 - opposed * opposed) * way;
      last = worst;
    }
    return false;
  }

 private:
  std::array<Plane, 12> planes_;
  std::size_t count_ = 0;
};

/// For one thread. Each probe that it is given is within one move.
template <class Probe>
class Feeler {
 public:
  explicit Feeler(const Material& material) : material_(material) {}

  /// Starts where the last witness lay in its probe, and then from other places.
  std::optional<Witness> find(const Probe& probe, const Aim& aim) {
    const Box shared = probe.bounds().intersection(material_.bounds());
    std::optional<Witness> found = seek(probe, aim, shared.min() + last_.cwiseProduct(shared.sizes()));
    if (!found) found = seek(probe, aim, shared.center());
    if (!found) found = seek(probe, aim, {shared.center().x(), shared.center().y(), shared.min().z()});
    for (int corner = 7; corner >= 0 && !found; --corner)
      found = seek(probe, aim, shared.corner(Box::CornerType(corner)));
    if (found) remember(probe, *found);
    return found;
  }

  void remember(const Probe& probe, const Witness& witness) {
    const Box shared = probe.bounds().intersection(material_.bounds());
    last_ = (witness.point - shared.min()).cwiseQuotient(shared.sizes().cwiseMax(1e-9));
  }

  [[nodiscard]] std::optional<Witness> seek(const Probe& probe, const Aim& aim, Vec3 point) const {
    for (Fence fence; !fence.full() && fence.enter(point, aim.slack()) && within_limits(point);) {
      const auto [span, own] = closest(probe, aim, point);
      const Body::Plane body = material_.body().depth_at(point);
      if (own.sure < aim.probe) fence.add(point, own.slope, aim.probe - own.sure);
      if (body.depth < aim.material) fence.add(point, body.slope, aim.material - body.depth);
      if (own.sure < aim.probe || body.depth < aim.material) continue;
      const std::optional<Material::Breach> breach = material_.breach(point, aim.material, aim.slack(), span.end);
      if (!breach) return Witness{span, point, own.sure + aim.material};
      fence.add(point, -breach->sounding.slope, breach->sounding.most + aim.material);
    }
    return {};
  }

  /// A witness that was found with this aim, with all the depth in the body that it has, if no cut is nearer.
  [[nodiscard]] Witness at_its_worth(Witness witness, const Aim& aim) const {
    const double depth = material_.body().depth_at(witness.point).depth;
    if (!material_.breach(witness.point, depth, aim.slack(), witness.span.end)) witness.depth += depth - aim.material;
    return witness;
  }

  [[nodiscard]] static bool holds(const Probe& probe, const Aim& aim, const Vec3& point) {
    return closest(probe, aim, point).sounding.sure >= aim.probe;
  }

 private:
  struct Part {
    Span span;
    Sounding sounding;
  };

  /// Halves a curved move toward the point, until the point is surely in it or the way there is clear.
  static Part closest(const Probe& probe, const Aim& aim, const Vec3& point) {
    const auto sound = [&](const Probe& part) {
      return Part{part.span, part.sound({point, Vec3::Zero()}, aim.slack() / 2, 0)};
    };
    Part best = sound(probe);
    for (int level = 0; level < 24; ++level) {
      const Sounding& at = best.sounding;
      if (at.sure >= aim.probe || at.most - at.sure <= std::max(aim.slack(), (aim.probe - at.most) / 8)) break;
      const Part early = sound(probe.over(best.span.halves()[0])), late = sound(probe.over(best.span.halves()[1]));
      best = early.sounding.most + early.sounding.sure >= late.sounding.most + late.sounding.sure ? early : late;
    }
    return best;
  }

  const Material& material_;
  Vec3 last_ = Vec3::Constant(0.5);  // as a share of the bounds that its probe has in the body
};

}  // namespace millstock::verify
