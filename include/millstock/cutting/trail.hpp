// A path in segments no longer than the tool is wide, wherever it can reach the blank.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "millstock/simulation/stock.hpp"
#include "millstock/stock/voxel/segments.hpp"

namespace millstock::cutting {

/// Segment i runs from waypoint i - 1 to waypoint i. Those that cannot reach the blank have no cutter.
class Trail {
 public:
  /// A waypoint of the `route` with no cutter is a jump, which is no part of its move's length.
  Trail(const Stock& stock, const Batch& route, std::span<const Cutter> cutters, double tolerance, const Task& task)
      : bounds_(stock.blank().bounds), cutters_(cutters.begin(), cutters.end()), tolerance_(tolerance), task_(task) {
    if (!stock.is_voxels()) std::ranges::for_each(cutters_, make_endless);
    steps_.path.reserve(route.path.size() + route.path.size() / 8);
    marks_.reserve(steps_.path.capacity());
    for (std::size_t i = 0; i < route.path.size(); ++i) {
      done_ = double(i) / double(route.path.size());
      const Waypoint& source = route.path[i];
      const Pose to{source.tip, axis_at(route.axes, i)};
      if (i == 0 || source.move != route.path[i - 1].move) distance_ = 0;
      if (i == 0 || source.cutter == no_cutter) {
        append(to, {to.tip, source.move, no_cutter}, 0, false);
        continue;
      }
      if (source.cutter != route.path[i - 1].cutter) enter(source);
      follow(to, source, true);
    }
  }

  [[nodiscard]] std::size_t size() const { return marks_.size(); }
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] std::span<const Cutter> cutters() const { return cutters_; }
  [[nodiscard]] const Waypoint& operator[](std::size_t i) const { return steps_.path[i]; }
  [[nodiscard]] const Cutter& cutter(std::size_t i) const { return cutters_[steps_.path[i].cutter]; }
  [[nodiscard]] Pose pose(std::size_t i) const { return {steps_.path[i].tip, axis_at(steps_.axes, i)}; }
  [[nodiscard]] Pose pose(std::size_t segment, double t) const { return between(pose(segment - 1), pose(segment), t); }

  /// Up to a waypoint, of whichever end of the tool's working length goes further.
  [[nodiscard]] double travel(std::size_t i) const { return marks_[i].travel; }
  [[nodiscard]] double travel_of(std::size_t segment) const { return travel(segment) - travel(segment - 1); }

  /// The first segment of a move, or of any after it; `size()` if there is none.
  [[nodiscard]] std::size_t first_of(std::size_t move) const {
    const auto found =
        std::ranges::lower_bound(steps_.path, move, {}, [](const Waypoint& end) { return std::size_t{end.move}; });
    return std::max<std::size_t>(std::size_t(found - steps_.path.begin()), 1);
  }

  /// The segment from `first` to `last` in which the travel reaches a value, and the share of the way along it.
  [[nodiscard]] std::pair<std::uint32_t, double> locate(double reached, std::size_t first, std::size_t last) const {
    const auto found = std::ranges::lower_bound(&marks_[first], &marks_[last], reached, {}, &Mark::travel);
    const auto segment = std::uint32_t(found - marks_.data());
    return {segment, std::clamp((reached - travel(segment - 1)) / travel_of(segment), 0.001, 0.999)};
  }

  /// Of the whole chord, as the route had it, that a segment is part of.
  [[nodiscard]] double chord_travel(std::size_t i) const {
    return travel(marks_[i].last) - travel(marks_[i].first - 1);
  }

  [[nodiscard]] std::pair<std::uint32_t, double> chord_middle(std::size_t i) const {
    return locate(travel(marks_[i].last) - chord_travel(i) / 2, marks_[i].first, marks_[i].last);
  }

  /// Of the tip, from the start of a segment's move to each of its ends.
  [[nodiscard]] std::pair<double, double> distances(std::size_t segment) const {
    return {segment > 0 && (*this)[segment - 1].move == (*this)[segment].move ? marks_[segment - 1].distance : 0,
            marks_[segment].distance};
  }

  /// The heights above the tip between which the blank lies.
  [[nodiscard]] std::pair<double, double> heights(const Pose& pose) const {
    const double middle = pose.axis.dot(bounds_.center() - pose.tip);
    const double half = pose.axis.cwiseAbs().dot(bounds_.sizes()) / 2;
    return {middle - half, middle + half};
  }

  /// How much of the tool may be in the blank.
  [[nodiscard]] double working_length(const Cutter& cutter, const Pose& pose) const {
    return std::clamp(heights(pose).second, 0.0, cutter.length);
  }

  /// The radius of that much, which is the scale on which its load can change.
  [[nodiscard]] double girth(const Cutter& cutter, const Pose& pose) const {
    return std::max(cutter.radius_at(working_length(cutter, pose)), cutter.radius_at(HUGE_VAL) / 32);
  }

  /// Whether the heightfield's formulas hold for the sweep, within the blank.
  [[nodiscard]] bool upright(const Cutter& cutter, const Pose& from, const Pose& to) const {
    return from.axis == Vec3::UnitZ() && to.axis == Vec3::UnitZ() && !cutter.undercuts &&
           std::min(from.tip.z(), to.tip.z()) + cutter.length >= bounds_.max().z();
  }

  /// Around the part of the blank that a sweep may cut.
  [[nodiscard]] Box reach(const Cutter& cutter, const Pose& from, const Pose& to) const {
    if (!upright(cutter, from, to)) return voxel::reach_of(cutter, from, to, bounds_);
    const Box tips = Box(from.tip).extend(to.tip);
    const double depth = bounds_.max().z() - tips.min().z(), radius = cutter.radius_at(depth);
    if (depth <= 0) return {};
    return Box(tips.min() - Vec3(radius, radius, 0), tips.max() + Vec3(radius, radius, depth)).intersection(bounds_);
  }

  static Pose between(const Pose& from, const Pose& to, double t) {
    return {from.tip + t * (to.tip - from.tip), turn_toward(from.axis, to.axis, t)};
  }

  static double turn(const Pose& from, const Pose& to) {
    return from.axis == to.axis ? 0 : angle_between(from.axis, to.axis);
  }

  /// The most that the voxel formulas are off for a sweep, within the blank.
  [[nodiscard]] double stray(const Cutter& cutter, const Pose& from, const Pose& to) const {
    if (from.axis == to.axis) return 0;
    return voxel::stray(lever(cutter, from, to), (to.tip - from.tip).norm(), turn(from, to));
  }

  /// The furthest from the tip that a sweep may cut.
  [[nodiscard]] double lever(const Cutter& cutter, const Pose& from, const Pose& to) const {
    return std::max(working_length(cutter, from), working_length(cutter, to)) + cutter.radius_at(HUGE_VAL);
  }

 private:
  struct Mark {
    double travel, distance;
    std::uint32_t first, last;  ///< The segments that its chord was divided into.
  };

  /// As a heightfield takes it.
  static void make_endless(Cutter& cutter) {
    if (cutter.undercuts) return;
    cutter.length = Solid::endless;
    cutter.solids.resize(cutter.pieces.size());
    std::ranges::transform(cutter.pieces, cutter.solids.begin(), Solid::of);
  }

  /// A tool that appears in the stock removes what it would have on a plunge to there.
  void enter(const Waypoint& source) {
    const Cutter& cutter = cutters_[source.cutter];
    const Pose start = pose(size() - 1);
    if (cutter.undercuts || reach(cutter, start, start).isEmpty()) return;
    const Vec3 clear = start.tip + heights(start).second * start.axis;
    append({clear, start.axis}, {clear, source.move, no_cutter}, 0, false);
    follow(start, source, false);
  }

  /// Stops where the tip passes the blank's top or bottom, so that no thin floor lies between two samples.
  void follow(const Pose& to, const Waypoint& source, bool counts) {
    const Pose from = pose(size() - 1);
    const auto start = std::uint32_t(size());
    if (const double rise = to.tip.z() - from.tip.z(); rise != 0) {
      const auto share = [&](const Vec3& corner) { return (corner.z() - from.tip.z()) / rise; };
      const auto [first, second] = std::minmax({share(bounds_.min()), share(bounds_.max())});
      for (const double t : {first, second}) {
        if (t > 1e-6 && t < 1 - 1e-6) divide(between(from, to, t), source, counts);
      }
    }
    divide(to, source, counts);
    for (Mark& mark : std::span(marks_).subspan(start))
      mark = {mark.travel, mark.distance, start, std::uint32_t(size() - 1)};
  }

  void divide(const Pose& to, const Waypoint& source, bool counts) {
    const Cutter& cutter = cutters_[source.cutter];
    const Pose from = pose(size() - 1);
    const Vec3 step = to.tip - from.tip;
    const double length = std::max(working_length(cutter, from), working_length(cutter, to));
    const double travel = std::max(step.norm(), (step + length * (to.axis - from.axis)).norm());
    if (reach(cutter, from, to).isEmpty()) return append(to, {to.tip, source.move, no_cutter}, travel, counts);
    // A flat end that feeds along its axis meets a thin rib only for a moment.
    const double width = 2 * std::max(girth(cutter, from), girth(cutter, to));
    const double needed = std::max({travel / width, 4 * std::abs(step.dot(to.axis)) / width, turn(from, to) / 0.05,
                                    std::sqrt(stray(cutter, from, to) / tolerance_)});
    if (needed <= 1) return append(to, {to.tip, source.move, source.cutter}, std::max(travel, 1e-9), counts);
    // A few parts at a time, so that those in the air are dropped early.
    const int parts = int(std::min(std::ceil(needed), 16.0));
    for (int i = 1; i <= parts; ++i) divide(i == parts ? to : between(from, to, double(i) / parts), source, counts);
  }

  void append(const Pose& to, const Waypoint& waypoint, double travel, bool counts) {
    if (size() % 65536 == 0) {
      task_.report(done_);
      if (size() >= std::min<std::size_t>(task_.control.memory_limit / 256, no_move))
        throw Error(Fault::memory,
                    "the path is too long, for the size of its tools, for cutting data to fit in memory");
    }
    if (counts) distance_ += (to.tip - steps_.path.back().tip).norm();
    marks_.push_back({(marks_.empty() ? 0 : marks_.back().travel) + travel, distance_, std::uint32_t(size()),
                      std::uint32_t(size())});
    steps_.add(waypoint, to.axis);
  }

  Box bounds_;
  std::vector<Cutter> cutters_;
  double tolerance_;
  Task task_;
  Batch steps_;
  Buffer<Mark> marks_;
  double distance_ = 0, done_ = 0;
};

}  // namespace millstock::cutting
