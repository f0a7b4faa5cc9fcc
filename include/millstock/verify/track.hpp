// A program's moves as one curve of poses, any span of which is a chord with a known error. Time is counted in moves.
#pragma once

#include <algorithm>
#include <cfloat>
#include <deque>
#include <span>
#include <vector>

#include "millstock/runtime/control.hpp"
#include "millstock/verify/strokes.hpp"

namespace millstock::verify {

/// A whole number of moves that halving a stroke leads to, or any part of one move.
struct Span {
  const Stroke* stroke;
  double begin, end;

  [[nodiscard]] bool several() const { return end - begin > 1; }
  [[nodiscard]] std::size_t first_move() const { return std::size_t(begin); }
  [[nodiscard]] std::size_t end_move() const { return std::size_t(std::ceil(end)); }
  [[nodiscard]] double middle() const { return several() ? std::floor((begin + end) / 2) : (begin + end) / 2; }
  [[nodiscard]] std::array<Span, 2> halves() const { return {{{stroke, begin, middle()}, {stroke, middle(), end}}}; }
};

/// Calls `visit(span)` for spans that make up the part of `whole` between two times.
template <class Visit>
void for_each_span(const Span& whole, double begin, double end, const Visit& visit) {
  if (begin >= whole.end || end <= whole.begin) return;
  if (!whole.several() || (begin <= whole.begin && end >= whole.end))
    return visit(Span{whole.stroke, std::max(begin, whole.begin), std::min(end, whole.end)});
  for (const Span& half : whole.halves()) for_each_span(half, begin, end, visit);
}

/// Of a span, in the program's frame.
struct Chord {
  Pose from, to;
  Stray stray;
  Box tips;  ///< Around the tip's true path.
};

/// The program and the scenes must outlive it.
class Track {
 public:
  Track(const Program& program, std::span<const Scene> scenes, const Blank& blank) : program_(program) {
    for (const Scene& scene : scenes) add_strokes(program, scene, blank, tools_, strokes_);
  }

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] std::span<const Stroke> strokes() const { return strokes_; }
  static Span whole(const Stroke& stroke) { return {&stroke, double(stroke.first), double(stroke.end)}; }

  /// The strokes that run between two times.
  [[nodiscard]] std::span<const Stroke> strokes(double begin, double end) const {
    return {std::ranges::upper_bound(strokes_, begin, {}, [](const Stroke& stroke) { return double(stroke.end); }),
            std::ranges::lower_bound(strokes_, end, {}, [](const Stroke& stroke) { return double(stroke.first); })};
  }

  [[nodiscard]] const Stroke& stroke_of(std::uint32_t move) const { return strokes(move, move + 1.0).front(); }

  static std::size_t move_at(const Stroke& stroke, double time) { return std::min(std::size_t(time), stroke.end - 1); }

  /// In the program's frame.
  [[nodiscard]] Pose pose(const Stroke& stroke, double time) const {
    const std::size_t index = move_at(stroke, time);
    return pose(program_[index], stroke.appears ? 1 : time - double(index));
  }

  /// Must come before `chord`. Most jobs are cleared without it.
  void measure(const Task& task) {
    if (!bends_.empty()) return;
    bends_.resize(program_.size());
    parallel_for(task, strokes_.size(), [&] { return [&](std::size_t i) { measure(whole(strokes_[i])); }; });
  }

  /// Of a span of several moves: as its chord has them, but quicker.
  [[nodiscard]] Box tips(const Span& span) const {
    const Bend& bend = bends_[std::size_t(span.middle())];
    return {to_vec(bend.low), to_vec(bend.high)};
  }

  [[nodiscard]] Chord chord(const Span& span) const {
    const Move move = program_[span.first_move()];
    if (span.several()) {
      const Move last = program_[span.end_move() - 1];
      return {pose(move, 0), pose(last, 1), bends_[std::size_t(span.middle())].stray, tips(span)};
    }
    if (span.stroke->appears) return {pose(move, 1), pose(move, 1), {}, Box(move.to)};
    const auto start = double(span.first_move());
    return chord(move, span.begin - start, span.end - start);
  }

 private:
  /// What a span of several moves does between its ends.
  struct Bend {
    Stray stray;
    Float3 low, high;
  };

  static Pose pose(const Move& move, double t) {
    return t == 0 ? Pose{move.from, move.from_axis} : t == 1 ? Pose{move.to, move.to_axis} : move.at(t);
  }

  static Chord chord(const Move& move, double begin, double end) {
    Chord chord;
    if (move.kind == MoveKind::arc && !move.swings() && move.from_axis == move.to_axis) {
      const Helix helix = move.helix();  // costly, so made once
      chord = {{helix.at(begin), move.to_axis}, {helix.at(end), move.to_axis}, stray(helix, end - begin), {}};
    } else {
      chord = {pose(move, begin), pose(move, end), stray(move, end - begin), {}};
    }
    const Vec3 bulge = chord.stray.tip * Vec3(1, 1, curves_level(move) ? 0 : 1);
    chord.tips = {chord.from.tip.cwiseMin(chord.to.tip) - bulge, chord.from.tip.cwiseMax(chord.to.tip) + bulge};
    return chord;
  }

  /// Each half's chord is no further from this one than the pose where they meet.
  Chord measure(const Span& span) {
    if (!span.several()) return chord(span);
    const Chord first = measure(span.halves()[0]), second = measure(span.halves()[1]);
    const Pose &from = first.from, &middle = first.to, &to = second.to;
    const Vec3 step = to.tip - from.tip, turn = to.axis - from.axis;
    const double weight = 1000;  // mm²: the axis counts as it moves a point about 30 mm up the tool
    const double along = step.dot(middle.tip - from.tip) + weight * turn.dot(middle.axis - from.axis);
    const double t = std::clamp(along / (step.squaredNorm() + weight * turn.squaredNorm() + 1e-300), 0.0, 1.0);
    const double axis = turn.norm() > Stray::max_turn ? Stray::unknown
                                                      : 1.1 * (middle.axis - turn_toward(from.axis, to.axis, t)).norm();
    const Stray off{std::max(first.stray.tip, second.stray.tip) + float((middle.tip - from.tip - t * step).norm()),
                    std::max(first.stray.axis, second.stray.axis) + float(axis)};
    const Box tips = first.tips.merged(second.tips);
    bends_[std::size_t(span.middle())] = {off, to_floats(tips.min() - FLT_EPSILON * tips.min().cwiseAbs()),
                                          to_floats(tips.max() + FLT_EPSILON * tips.max().cwiseAbs())};
    return {from, to, off, tips};
  }

  const Program& program_;
  std::deque<ToolParts> tools_;
  std::vector<Stroke> strokes_;
  Buffer<Bend> bends_;  // at the middle of each span
};

}  // namespace millstock::verify
