// The tool's load at one moment. It removes material as fast as its surface advances into it, so the flux is the
// integral of velocity · normal over the part of the surface that is in the blank and in no earlier sweep.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "millstock/cutting/arcs.hpp"
#include "millstock/cutting/quadrature.hpp"

namespace millstock::cutting {

/// One thread's.
class Contact {
 public:
  explicit Contact(const Scene& scene) : scene_(scene), arcs_(scene) {}

  /// Makes the loads that follow independent of those before, to the last bit.
  void forget() { arcs_.forget(); }

  /// A share `t` along a segment. The radial depth and the angle are of the ring that removes the most.
  Load load(std::uint32_t segment, double t) {
    if (!begin(segment, t)) return {};
    double flux = integrate(1);
    if (flux == 0) flux = integrate(4);  // a light cut may lie between the rings
    Load busiest;
    double engaged = 0;
    float lowest = lanes::far, highest = -lanes::far;
    for (const Panel& panel : rings_.panels()) {
      for (const Load& ring : {panel.low.load, panel.middle.load, panel.high.load}) {
        if (!ring.cuts()) continue;
        if (ring.flux > busiest.flux) busiest = ring;
        lowest = std::min(lowest, ring.axial);
        highest = std::max(highest, ring.axial);
        engaged += panel.width() / 3;
      }
    }
    if (flux <= engaged * scene_.sliver / 4) return {};
    return {flux, highest - lowest, busiest.radial, busiest.angle};
  }

 private:
  static constexpr double tolerance = 0.0025, sharpness = 0.016;

  /// Returns false if the tool is clear of the blank.
  bool begin(std::uint32_t segment, double t) {
    const Trail& trail = scene_.trail;
    const Cutter& cutter = trail.cutter(segment);
    const Pose from = trail.pose(segment - 1), to = trail.pose(segment), pose = between(from, to, t);
    const auto [low, high] = trail.confines().heights(cutter, pose);
    const double length = std::clamp(high, 0.0, cutter.length), girth = Confines::girth(cutter, length);
    const Box reach = trail.confines().reach(cutter, pose, pose, length);
    if (reach.isEmpty() || (from.tip == to.tip && from.axis == to.axis)) return false;
    now_ = {segment, trail.first_within(girth / 2, segment), pose, reach, girth};
    const auto across = [&](const Vec3& v) -> Vec3 { return v - v.dot(pose.axis) * pose.axis; };
    const Vec3 velocity = (to.tip - from.tip) / trail.travel_of(segment);
    feed_ = across(velocity);
    climb_ = velocity.dot(pose.axis);
    tilt_ = across(to.axis - from.axis) / trail.travel_of(segment);

    edges_.clear();
    for (const Edge& edge : scene_.outlines[trail[segment].cutter]) {
      if (const Edge part = edge.clipped(low, high); part.length > 1e-6) edges_.push_back(part);
    }
    arcs_.begin(now_);
    return true;
  }

  double integrate(int density) {
    const auto probe = [&](std::uint32_t index, double at) {
      // A ring at the very end of an edge would lie in the floor that the last pass left.
      const Edge& edge = edges_[index];
      const double distance = at / Quadrature::ticks * edge.length, inset = std::min(scene_.sliver, edge.length / 8);
      const double probed = std::clamp(distance, inset, edge.length - inset);
      const Ring ring = edge.at(probed);
      Load load = ring_load(ring, index, at / Quadrature::ticks);
      load.axial = float(ring.z + (distance - probed) * ring.out);
      return load;
    };
    rings_.clear();
    for (std::uint32_t i = 0; i < edges_.size(); ++i) {
      const Edge& edge = edges_[i];
      const int panels = edge.bend > now_.girth / 2 && edge.length > edge.bend / 2 ? 2 : 1;
      rings_.add(i, Quadrature::ticks, edge.length / Quadrature::ticks, density * panels, probe);
    }
    return rings_.refine(tolerance, sharpness, probe);
  }

  /// At the angle ψ a ring advances along its normal at `swing` cos ψ + `steady`.
  Load ring_load(const Ring& ring, std::uint32_t edge, double share) {
    constexpr double pi = std::numbers::pi, still = 1e-7;
    const Vec3 lead = ring.out * feed_ + (ring.z * ring.out - ring.r * ring.up) * tilt_;
    const double swing = lead.norm(), steady = ring.up * climb_;
    if (swing + steady < still || ring.r <= 0) return {};
    const Vec3& axis = now_.pose.axis;
    const Vec3 ahead = swing > still ? lead / swing : feed_.norm() > still ? feed_.normalized() : axis.unitOrthogonal();
    const Circle circle{now_.pose.tip + ring.z * axis, ring.r * ahead, ring.r * axis.cross(ahead), edge, share};

    // The ends of the advancing arc graze any wall that the tool follows, so the points stop short of them.
    const double limit = steady >= swing ? pi : steady == 0 ? pi / 2 : std::acos(float(-steady / swing));
    const double inset = std::min(limit / 16, std::sqrt(2 * scene_.sliver / ring.r));
    Load load;
    arcs_.for_each_arc(circle, limit, inset, [&](double from, double to) {
      const double from_sine = std::sin(float(from)), to_sine = std::sin(float(to));
      const auto width = [](double angle, double sine) {
        return std::abs(angle) <= pi / 2 ? sine : std::copysign(2, angle) - sine;
      };
      load.flux += ring.r * (swing * (to_sine - from_sine) + steady * (to - from));
      load.radial += float(ring.r * (width(to, to_sine) - width(from, from_sine)));
      load.angle += float((to - from) * 180 / pi);
    });
    load.radial = std::min(load.radial, float(2 * ring.r));
    return load;
  }

  const Scene& scene_;
  ArcFinder arcs_;
  Moment now_ = {};
  // For each unit of travel: how the tip moves across the axis and along it, and how the axis turns.
  Vec3 feed_ = Vec3::Zero(), tilt_ = Vec3::Zero();
  double climb_ = 0;
  std::vector<Edge> edges_;
  Quadrature rings_;
};

}  // namespace millstock::cutting
