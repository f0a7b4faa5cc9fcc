// A path in segments no longer than the tool is wide, wherever it can reach the blank.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "millstock/cutting/confines.hpp"
#include "millstock/simulation/stock.hpp"

namespace millstock::cutting {

/// Segment i runs from waypoint i - 1 to waypoint i. Those that plainly cut nothing have no cutter.
class Trail {
 public:
  /// A waypoint of the `route` with no cutter is a jump, which is no part of its move's length.
  Trail(const Stock& stock, const Batch& route, std::span<const Cutter> cutters, double tolerance, const Task& task)
      : confines_(stock.blank()), cutters_(cutters.begin(), cutters.end()), tolerance_(tolerance), task_(task) {
    if (!stock.is_voxels()) std::ranges::for_each(cutters_, make_endless);
    steps_.path.reserve(route.path.size() + route.path.size() / 8);
    marks_.reserve(steps_.path.capacity());
    voxel::RepeatFinder finder(route.path, route.axes);
    for (std::size_t i = 0; i < route.path.size(); ++i) {
      done_ = double(i) / double(route.path.size());
      const Waypoint& source = route.path[i];
      const Pose to{source.tip, axis_at(route.axes, i)};
      if (i == 0 || source.move != route.path[i - 1].move) distance_ = 0;
      if (i == 0 || source.cutter == no_cutter) {
        jump(to, source);
        continue;
      }
      if (source.cutter != route.path[i - 1].cutter) enter(source);
      if (finder.repeats(i)) {
        pass(to, source, true);
        bottom_ = to.tip.z();
      } else {
        follow(to, source, true);
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return marks_.size(); }
  [[nodiscard]] const Confines& confines() const { return confines_; }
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

  /// The first segment that ends less than so much travel before another begins.
  [[nodiscard]] std::uint32_t first_within(double gap, std::uint32_t segment) const {
    const double start = travel(segment - 1) - gap;
    std::uint32_t back = 8;
    while (back < segment && travel(segment - back) > start) back *= 2;
    const Mark* const first = &marks_[segment - std::min(back, segment)];
    return std::uint32_t(std::ranges::upper_bound(first, &marks_[segment], start, {}, &Mark::travel) - marks_.data());
  }

  [[nodiscard]] bool one_chord(std::size_t i, std::size_t j) const { return marks_[i].first == marks_[j].first; }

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

  /// Of a segment with a cutter.
  [[nodiscard]] double working_length(std::size_t i) const { return marks_[i].length; }
  [[nodiscard]] double lever(std::size_t i) const { return Confines::lever(cutter(i), working_length(i)); }
  [[nodiscard]] double girth(std::size_t i) const { return Confines::girth(cutter(i), working_length(i)); }

 private:
  struct Mark {
    double travel, distance;
    float length;               ///< Of the tool, that works.
    std::uint32_t first, last;  ///< The segments that its chord was divided into.
  };

  /// As a heightfield takes it.
  static void make_endless(Cutter& cutter) {
    if (cutter.undercuts) return;
    cutter.length = Solid::endless;
    cutter.solids.resize(cutter.pieces.size());
    std::ranges::transform(cutter.pieces, cutter.solids.begin(), Solid::of);
  }

  void jump(const Pose& to, const Waypoint& source) { append(to, {to.tip, source.move, no_cutter}, 0, false); }

  /// A tool that appears in the stock removes what it would have on a plunge to there.
  void enter(const Waypoint& source) {
    const Cutter& cutter = cutters_[source.cutter];
    const Pose start = pose(size() - 1);
    bottom_ = HUGE_VAL;
    const double length = confines_.working_length(cutter, start, start);
    if (cutter.undercuts || confines_.reach(cutter, start, start, length).isEmpty()) return;
    jump({start.tip + confines_.heights(cutter, start).second * start.axis, start.axis}, source);
    follow(start, source, false);
  }

  /// Stops where the tip passes the blank's top or bottom, so that no thin floor lies between two samples. Straight up
  /// and down, nothing is cut above the lowest that the tool has just been.
  void follow(const Pose& to, const Waypoint& source, bool counts) {
    Pose from = pose(size() - 1);
    const bool plumb = from.tip.head<2>() == to.tip.head<2>() && confines_.upright(cutters_[source.cutter], from, to);
    const double bottom = plumb ? bottom_ : HUGE_VAL;
    bottom_ = std::min(bottom, to.tip.z());
    if (to.tip.z() >= bottom) return pass(to, source, counts);
    if (from.tip.z() > bottom) {
      from.tip.z() = bottom;
      pass(from, source, counts);
    }

    const auto start = std::uint32_t(size());
    if (const double rise = to.tip.z() - from.tip.z(); rise != 0) {
      const auto share = [&](const Vec3& corner) { return (corner.z() - from.tip.z()) / rise; };
      const auto [first, second] = std::minmax({share(confines_.bounds().min()), share(confines_.bounds().max())});
      for (const double t : {first, second}) {
        if (t > 1e-6 && t < 1 - 1e-6) divide(between(from, to, t), source, counts);
      }
    }
    divide(to, source, counts);
    for (Mark& mark : std::span(marks_).subspan(start))
      mark = {mark.travel, mark.distance, mark.length, start, std::uint32_t(size() - 1)};
  }

  static double travel_between(const Pose& from, const Pose& to, double length) {
    const Vec3 step = to.tip - from.tip;
    return std::sqrt(std::max(step.squaredNorm(), (step + length * (to.axis - from.axis)).squaredNorm()));
  }

  /// For a segment that cuts nothing.
  void pass(const Pose& to, const Waypoint& source, bool counts) {
    const Pose from = pose(size() - 1);
    const double length = confines_.working_length(cutters_[source.cutter], from, to);
    append(to, {to.tip, source.move, no_cutter}, travel_between(from, to, length), counts);
  }

  void divide(const Pose& to, const Waypoint& source, bool counts) {
    const Cutter& cutter = cutters_[source.cutter];
    const Pose from = pose(size() - 1);
    const double length = confines_.working_length(cutter, from, to), travel = travel_between(from, to, length);
    if (confines_.reach(cutter, from, to, length).isEmpty()) return pass(to, source, counts);
    // A flat end that feeds along its axis meets a thin rib only for a moment.
    const double width = 2 * Confines::girth(cutter, length), plunge = std::abs((to.tip - from.tip).dot(to.axis));
    const double needed =
        std::max({travel / width, 4 * plunge / width, (to.axis - from.axis).norm() / Confines::gentle_turn,
                  std::sqrt(stray(from, to, Confines::lever(cutter, length)) / tolerance_)});
    if (needed <= 1) return append(to, {to.tip, source.move, source.cutter}, std::max(travel, 1e-9), counts, length);
    // A few parts at a time, so that those in the air are dropped early.
    const int parts = int(std::min(std::ceil(needed), 16.0));
    for (int i = 1; i <= parts; ++i) divide(i == parts ? to : between(from, to, double(i) / parts), source, counts);
  }

  void append(const Pose& to, const Waypoint& waypoint, double travel, bool counts, double length = 0) {
    if (size() % 65536 == 0) {
      task_.report(done_);
      if (size() >= std::min<std::size_t>(task_.control.memory_limit / 256, no_move))
        throw Error(Fault::memory,
                    "the path is too long, for the size of its tools, for cutting data to fit in memory");
    }
    if (counts) distance_ += (to.tip - steps_.path.back().tip).norm();
    marks_.push_back({(marks_.empty() ? 0 : marks_.back().travel) + travel, distance_, float(length),
                      std::uint32_t(size()), std::uint32_t(size())});
    steps_.add(waypoint, to.axis);
  }

  Confines confines_;
  std::vector<Cutter> cutters_;
  double tolerance_;
  Task task_;
  Batch steps_;
  Buffer<Mark> marks_;
  double distance_ = 0, done_ = 0;
  double bottom_ = HUGE_VAL;  // the lowest that the cutter has swept where it now stands
};

}  // namespace millstock::cutting
