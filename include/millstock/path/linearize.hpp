// Moves to straight segments.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "millstock/gcode/move.hpp"

namespace millstock {

inline double default_chord_tolerance(double resolution, double tolerance) {
  return std::min(resolution / 25, tolerance / 4);
}

namespace detail {

inline void check_segments(double count) {
  constexpr std::size_t max_segments = 100'000'000;
  if (!(count <= max_segments))
    throw Error(message("move needs more than ", max_segments, " segments at this tolerance"));
}

/// How far the segment from `start` to `end` is from the swing between `t` and `t + step`.
inline double stray(const Swing& swing, double t, double step, const Pose& start, const Pose& end, double reach) {
  std::array<Vec3, 3> at_tip, of_axis;
  for (std::size_t i = 0; i < 3; ++i) {
    const double share = double(i + 1) / 4;
    const Pose pose = swing.at(t + share * step), chord = between(start, end, share);
    at_tip[i] = pose.tip - chord.tip;
    of_axis[i] = pose.axis - chord.axis;
  }
  // Along the segment it is a bow plus an S, whose peaks follow from its values at the quarters.
  const auto peak = [](const std::array<Vec3, 3>& error) {
    return std::max(error[1].norm(), (error[0] + error[2]).norm() * 2 / 3) + 0.52 * (error[2] - error[0]).norm();
  };
  return peak(at_tip) + reach * peak(of_axis);  // a wrong axis moves the rim as well as the far end
}

/// Divides what is left into equal pieces, and takes the first. Its error, which goes as the square of its length,
/// says how many the rest needs.
template <class Visit>
void linearize_swing(const Swing& swing, double tolerance, double reach, const Visit& visit) {
  constexpr double max_degrees = 90;
  Pose start = swing.at(0);
  for (double t = 0, pieces = 1;;) {
    pieces = std::max({pieces, 1.0, std::ceil((1 - t) * swing.degrees() / max_degrees - 1e-9)});
    check_segments(pieces);
    const double step = (1 - t) / pieces;
    const Pose end = swing.at(t + step);
    const double excess = std::sqrt(stray(swing, t, step, start, end, reach) / tolerance);
    if (excess > 1) {
      pieces = std::ceil(pieces * excess);
      continue;
    }
    if (pieces == 1) return;
    start = end;
    t += step;
    visit(end, t);
    pieces = std::ceil((pieces - 1) * std::max(excess, 0.25));
  }
}

}  // namespace detail

/// As `linearize`, but calls `visit(pose, fraction)`.
template <class Visit>
void divide(const Move& move, double tolerance, double reach, const Visit& visit) {
  if (move.swings()) {
    detail::linearize_swing(move.swing(), tolerance, reach, visit);
  } else if (move.kind == MoveKind::arc) {
    const Helix helix = move.helix();
    const std::size_t chords = helix.chords(tolerance);
    detail::check_segments(double(chords));
    for (std::size_t i = 1; i < chords; ++i) {
      const double t = double(i) / double(chords);
      visit(Pose{helix.at(t), turn_toward(move.from_axis, move.to_axis, t)}, t);
    }
  }
  visit(Pose{move.to, move.to_axis}, 1.0);
}

/// Calls `visit(pose)` with the end of each segment of a move that travels. Along a segment the tip goes straight
/// and the axis turns evenly, and no point of the tool up to `reach` from its tip strays more than `tolerance`.
template <class Visit>
void linearize(const Move& move, double tolerance, double reach, const Visit& visit) {
  divide(move, tolerance, reach, [&](const Pose& pose, double) { visit(pose); });
}

/// The fractions of a move at which to start and to stop; or of the first and the last of several.
struct Trim {
  double from = 0, to = 1;
};

/// What lies within `trim` of those same segments. Calls `visit(pose, cuts)`, first with the start, which does not.
template <class Visit>
void linearize(const Move& move, const Trim& trim, double tolerance, double reach, const Visit& visit) {
  Pose start{move.from, move.from_axis};
  double begin = 0;
  divide(move, tolerance, reach, [&](const Pose& pose, double end) {
    const auto at = [&](double fraction) {
      const double t = (fraction - begin) / (end - begin);
      return t <= 0 ? start : t >= 1 ? pose : between(start, pose, t);
    };
    if (end > trim.from && begin <= trim.from) visit(at(trim.from), false);
    if (end > trim.from && begin < trim.to) visit(at(trim.to), true);
    start = pose;
    begin = end;
  });
}

/// Where the segment starts that a fraction of a move is in.
inline double last_joint(const Move& move, double fraction, double tolerance, double reach) {
  double joint = 0;
  divide(move, tolerance, reach, [&](const Pose&, double end) { joint = end <= fraction ? end : joint; });
  return joint;
}

}  // namespace millstock
