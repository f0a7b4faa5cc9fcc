// Integrates the tool's load along a trail, into the bites that it falls in.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "millstock/cutting/contact.hpp"
#include "millstock/cutting/layout.hpp"

namespace millstock::cutting {

/// What falls in one bite.
struct Share {
  double volume = 0;
  float travel = 0, engaged = 0;  ///< The travel in all, and in cut.
  float axial = 0, radial = 0, angle = 0;

  void note(float depth, float width, float degrees) {
    axial = std::max(axial, depth);
    radial = std::max(radial, width);
    angle = std::max(angle, degrees);
  }

  void add(const Share& other) {
    volume += other.volume;
    travel += other.travel;
    engaged += other.engaged;
    note(other.axial, other.radial, other.angle);
  }
};

/// Consecutive bites' shares of a range of segments.
struct Shares {
  std::size_t first = 0;
  std::vector<Share> list;

  Share& operator[](std::size_t bite) {
    if (list.empty()) first = bite;
    list.resize(std::max(list.size(), bite - first + 1));
    return list[bite - first];
  }
};

/// One thread's.
class Tally {
 public:
  Tally(const Scene& scene, const Layout& layout) : trail_(scene.trail), layout_(layout), contact_(scene) {}

  Shares run(std::uint32_t first, std::uint32_t end) {
    shares_ = {};
    contact_.forget();
    while (first < end) {
      const std::uint32_t last = last_of_curve(first, end);
      if (!trail_.one_chord(first, last)) {
        first = follow_curve(first, last, end) + 1;
      } else if (trail_[first].cutter != no_cutter) {
        follow_segment(first++);
      } else {
        spread(first++, {});
      }
    }
    return std::move(shares_);
  }

 private:
  static constexpr double tolerance = 0.005;

  /// Short segments that bend gently are the chords of one curve, along which the load changes no faster than it
  /// would along one segment.
  [[nodiscard]] std::uint32_t last_of_curve(std::uint32_t first, std::uint32_t end) const {
    if (trail_[first].cutter == no_cutter) return first;
    const double girth = trail_.girth(first), length = trail_.working_length(first);
    const auto heading = [&](std::uint32_t i) {
      const Pose from = trail_.pose(i - 1), to = trail_.pose(i);
      Eigen::Matrix<double, 3, 2> ends;
      ends << to.tip - from.tip, to.tip - from.tip + length * (to.axis - from.axis);
      return (ends / trail_.travel_of(i)).eval();
    };
    const auto is_short = [&](std::uint32_t i) { return trail_.chord_travel(i) < girth * 2 / 3; };
    const auto level = [&](std::uint32_t i) { return trail_[i - 1].tip.z() == trail_[i].tip.z(); };
    std::uint32_t last = first;
    auto before = heading(first);
    for (double bent = 0; last + 1 < end && trail_[last + 1].cutter == trail_[first].cutter; ++last) {
      const auto after = heading(last + 1);
      const double bend = (after - std::exchange(before, after)).colwise().norm().maxCoeff();
      bent += bend;
      if (!is_short(last) || !is_short(last + 1) || bend > 0.25 || bent > 0.8 || level(last) != level(last + 1) ||
          trail_.travel(last + 1) - trail_.travel(first) > 2.5 * girth)
        break;
    }
    return last;
  }

  /// Goes on for as long as the curve does, and returns its last segment. Only the middles of chords are sampled,
  /// where they head as the curve does.
  std::uint32_t follow_curve(std::uint32_t first, std::uint32_t last, std::uint32_t end) {
    Load start = chord_load(first);
    spread(first, start);
    for (; last > first; last = last_of_curve(first, end)) {
      chords_.assign(1, first);
      for (std::uint32_t i = first + 1; i <= last; ++i) {
        if (!trail_.one_chord(i - 1, i)) chords_.push_back(i);
      }
      const auto probe = [&](std::uint32_t /*part*/, double at) {
        return at == 0 ? start : chord_load(chords_[std::size_t(at)]);
      };
      path_.clear();
      if (chords_.size() > 1) path_.add(0, double(chords_.size() - 1), 1, 1, probe);
      path_.refine(tolerance, HUGE_VAL, probe);
      const Panel* panel = path_.panels().data();
      for (std::uint32_t i = first + 1, chord = 0; i <= last; ++i) {
        if (!trail_.one_chord(i - 1, i)) {
          for (++chord; panel->high.at < chord;) ++panel;
          start = panel->load_at(chord);
        }
        spread(i, start);
      }
      first = last;
    }
    return first;
  }

  Load chord_load(std::uint32_t segment) {
    const auto [middle, t] = trail_.chord_middle(segment);
    return trail_[middle].cutter != no_cutter ? contact_.load(middle, t) : Load{};
  }

  void follow_segment(std::uint32_t segment) {
    // At its very ends the tool's surface may be that of another sweep.
    const double travel = trail_.travel_of(segment), inset = std::min(0.01, 0.001 / travel);
    const auto probe = [&](std::uint32_t /*part*/, double at) {
      return contact_.load(segment, std::clamp(at / Quadrature::ticks, inset, 1 - inset));
    };
    path_.clear();
    const int panels = travel > trail_.girth(segment) / 2 ? 2 : 1;
    path_.add(0, Quadrature::ticks, travel / Quadrature::ticks, panels, probe);
    path_.refine(tolerance, HUGE_VAL, probe);
    for (const Panel& panel : path_.panels()) {
      for (const auto& [low, high] : {std::pair(panel.low.at, panel.middle.at), {panel.middle.at, panel.high.at}}) {
        for_each_bite(segment, low, high, [&](Share& share, double from, double to) {
          const Load start = panel.load_at(from), end = panel.load_at(to);
          const auto length = float((to - from) * panel.scale);
          share.add({panel.integral(from, to), length, length * float(int(start.cuts()) + int(end.cuts())) / 2,
                     start.axial, start.radial, start.angle});
          share.note(end.axial, end.radial, end.angle);
        });
      }
    }
  }

  /// For a load that is the same all along a segment.
  void spread(std::uint32_t segment, const Load& load) {
    for_each_bite(segment, 0, Quadrature::ticks, [&](Share& share, double from, double to) {
      const double travel = (to - from) / Quadrature::ticks * trail_.travel_of(segment);
      share.add(
          {load.flux * travel, float(travel), load.cuts() ? float(travel) : 0, load.axial, load.radial, load.angle});
    });
  }

  /// Calls `visit(share, from, to)` for the part of a range of ticks that is in each bite.
  template <class Visit>
  void for_each_bite(std::uint32_t segment, double low, double high, const Visit& visit) {
    const std::uint32_t move = trail_[segment].move;
    const auto [start, end] = trail_.distances(segment);
    const double tick = (end - start) / Quadrature::ticks;
    for (std::size_t bite = layout_.bite_at(move, start + low * tick); low < high; ++bite) {
      const double stop = tick > 0 ? std::min(high, (layout_.end_of(move, bite) - start) / tick) : high;
      if (stop > low + 1e-6) visit(shares_[bite], low, stop);
      low = std::max(low, stop);
    }
  }

  const Trail& trail_;
  const Layout& layout_;
  Contact contact_;
  Quadrature path_;
  std::vector<std::uint32_t> chords_;  // a segment of each, along part of a curve
  Shares shares_;
};

}  // namespace millstock::cutting
