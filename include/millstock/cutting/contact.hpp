// The tool's load at one moment. It removes material as fast as its surface advances into it, so the flux is the
// integral of velocity · normal over the part of the surface that is in the blank and in no earlier sweep.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <vector>

#include "millstock/cutting/blank_probe.hpp"
#include "millstock/cutting/nearby.hpp"
#include "millstock/cutting/outline.hpp"
#include "millstock/cutting/quadrature.hpp"
#include "millstock/simulation/simulation.hpp"
#include "millstock/stock/lanes.hpp"

namespace millstock::cutting {

/// What every thread shares.
struct Scene {
  double sliver;  ///< A cut thinner than this may be only the chords of an arc.
  Trail trail;
  History history;
  BlankProbe blank;
  const Kernels& kernels;
  std::vector<std::vector<Edge>> outlines;  ///< Of each cutter.

  Scene(const Simulation& simulation, const Batch& route, const Task& task)
      : sliver(std::max(simulation.chord_tolerance(), 5e-4)),
        trail(simulation.stock(), route, simulation.cutters(), sliver / 4, task.part(0, 0.5)),
        history(trail, task.part(0.5, 1)),
        blank(simulation.blank()),
        kernels(simulation.stock().kernels()) {
    for (const Cutter& cutter : trail.cutters()) outlines.push_back(outline_of(cutter.solids));
  }
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
};

/// One thread's.
class Contact {
 public:
  explicit Contact(const Scene& scene)
      : scene_(scene),
        upright_(scene.trail, scene.history, scene.kernels),
        tilted_(scene.trail, scene.history, scene.kernels) {}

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
  using Lanes = Eigen::Array<float, 16, 1>;

  static constexpr double tolerance = 0.0025, sharpness = 0.016;

  /// A ring about the tip. An angle ψ on it, from where it advances fastest, is known by tan(ψ / 4).
  struct Circle {
    Eigen::Vector3f centre, ahead, aside;
    bool buried = false;  ///< Whether it is known to be all in the blank.

    [[nodiscard]] PointBatch points(float first, float step) const {
      const Lanes t = first + step * Eigen::Map<const Lanes>(lanes::steps.index), inverse = 1 / (1 + t * t);
      const Lanes half_cosine = (1 - t * t) * inverse, half_sine = 2 * t * inverse;
      const Lanes cosine = 1 - 2 * half_sine * half_sine, sine = 2 * half_sine * half_cosine;
      PointBatch batch;
      Lanes::Map(batch.x) = centre.x() + ahead.x() * cosine + aside.x() * sine;
      Lanes::Map(batch.y) = centre.y() + ahead.y() * cosine + aside.y() * sine;
      Lanes::Map(batch.z) = centre.z() + ahead.z() * cosine + aside.z() * sine;
      batch.wanted = all_points;
      return batch;
    }
  };

  /// Returns false if the tool is clear of the blank.
  bool begin(std::uint32_t segment, double t) {
    const Trail& trail = scene_.trail;
    const Cutter& cutter = trail.cutter(segment);
    const Pose from = trail.pose(segment - 1), to = trail.pose(segment), pose = Trail::between(from, to, t);
    const Box reach = trail.reach(cutter, pose, pose);
    if (reach.isEmpty() || (from.tip == to.tip && from.axis == to.axis)) return false;
    now_ = {segment, pose, trail.girth(cutter, pose)};
    const auto across = [&](const Vec3& v) -> Vec3 { return v - v.dot(pose.axis) * pose.axis; };
    const Vec3 velocity = (to.tip - from.tip) / trail.travel_of(segment);
    feed_ = across(velocity);
    climb_ = velocity.dot(pose.axis);
    tilt_ = across(to.axis - from.axis) / trail.travel_of(segment);

    const auto [low, high] = trail.heights(pose);
    edges_.clear();
    for (const Edge& edge : scene_.outlines[trail[segment].cutter]) {
      if (const Edge part = edge.clipped(low, high); part.length > 1e-6) edges_.push_back(part);
    }
    scene_.history.find(reach, segment, roots_);
    upright_.reset(now_, roots_);
    tilted_.reset(now_, roots_);
    return true;
  }

  double integrate(int density) {
    const auto probe = [&](std::uint32_t index, double at) {
      // A ring at the very end of an edge would lie in the floor that the last pass left.
      const Edge& edge = edges_[index];
      const double distance = at / Quadrature::ticks * edge.length, inset = std::min(scene_.sliver, edge.length / 8);
      const double probed = std::clamp(distance, inset, edge.length - inset);
      const Ring ring = edge.at(probed);
      Load load = ring_load(ring);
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
  Load ring_load(const Ring& ring) {
    constexpr double pi = std::numbers::pi, still = 1e-7;
    const Vec3 lead = ring.out * feed_ + (ring.z * ring.out - ring.r * ring.up) * tilt_;
    const double swing = lead.norm(), steady = ring.up * climb_;
    if (swing + steady < still || ring.r <= 0) return {};
    const Vec3& axis = now_.pose.axis;
    const Vec3 ahead = swing > still ? lead / swing : feed_.norm() > still ? feed_.normalized() : axis.unitOrthogonal();
    const Vec3 centre = ring.z * axis, aside = axis.cross(ahead),
               extent = ring.r * (ahead.cwiseAbs() + aside.cwiseAbs());
    const Circle circle{centre.cast<float>(), (ring.r * ahead).cast<float>(), (ring.r * aside).cast<float>(),
                        scene_.blank.surely_holds({now_.pose.tip + centre - extent, now_.pose.tip + centre + extent})};

    // The ends of the advancing arc graze any wall that the tool follows, so the points stop short of them.
    const double limit = steady >= swing ? pi : steady == 0 ? pi / 2 : std::acos(float(-steady / swing));
    const float end = std::tan(float((limit - std::min(limit / 16, std::sqrt(2 * scene_.sliver / ring.r))) / 4));
    const float step = 2 * end / 15;
    PointBatch points = circle.points(-end, step);
    const unsigned open = in_blank(circle, points, tilted_.sift(points, upright_.sift(points, all_points)));

    Load load;
    for (unsigned rest = open; rest != 0;) {
      const int first = std::countr_zero(rest), last = first + std::countr_one(rest >> first) - 1;
      rest &= ~0U << (last + 1);
      const double from = first == 0 ? -limit : boundary(circle, first, -1, end, step);
      const double to = last == 15 ? limit : boundary(circle, last, 1, end, step);
      const double from_sine = std::sin(float(from)), to_sine = std::sin(float(to));
      const auto width = [](double angle, double sine) {
        return std::abs(angle) <= pi / 2 ? sine : std::copysign(2, angle) - sine;
      };
      load.flux += ring.r * (swing * (to_sine - from_sine) + steady * (to - from));
      load.radial += float(ring.r * (width(to, to_sine) - width(from, from_sine)));
      load.angle += float((to - from) * 180 / pi);
    }
    load.radial = std::min(load.radial, float(2 * ring.r));
    return load;
  }

  /// The angle at which material ends, between a point that is in it and the next `way`, which is not.
  double boundary(const Circle& circle, int point, int way, float end, float step) {
    upright_.focus(point + way);
    tilted_.focus(point + way);
    float inside = float(point) * step - end;
    step *= float(way);
    for (int round = 0; round < 2; ++round) {
      step /= 17;
      const PointBatch points = circle.points(inside + step, step);
      const int count =
          std::countr_one(in_blank(circle, points, upright_.sift_closely(points) & tilted_.sift_closely(points)));
      inside += step * float(count);
      if (round == 1 || count == 16) continue;
      upright_.narrow(count);
      tilted_.narrow(count);
    }
    return 4 * std::atan(inside + step / 2);
  }

  [[nodiscard]] unsigned in_blank(const Circle& circle, const PointBatch& points, unsigned open) const {
    return circle.buried ? open : scene_.blank.inside(points, now_.pose.tip, open);
  }

  const Scene& scene_;
  Nearby<Sweep> upright_;
  Nearby<voxel::Sweep> tilted_;
  Moment now_ = {};
  // For each unit of travel: how the tip moves across the axis and along it, and how the axis turns.
  Vec3 feed_ = Vec3::Zero(), tilt_ = Vec3::Zero();
  double climb_ = 0;
  std::vector<Edge> edges_;
  std::vector<std::uint32_t> roots_;
  Quadrature rings_;
};

}  // namespace millstock::cutting
