// Divides a program into strokes, in each of which one tool does one thing.
#pragma once

#include <algorithm>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "millstock/gcode/program.hpp"
#include "millstock/verify/scene.hpp"
#include "millstock/verify/stray.hpp"
#include "millstock/verify/tool_parts.hpp"

namespace millstock::verify {

enum class Action : std::uint8_t {
  cuts,
  rapid,
  drags,    ///< A feed with the spindle stopped.
  retraces  ///< A plain cutter goes along its axis, through no more than it has just filled.
};

/// Consecutive moves.
struct Stroke {
  std::size_t first, end;
  const Scene* scene;
  const ToolParts* parts;
  Action action;
  bool appears;  ///< The tool comes from nowhere, so this is one pose.
  bool plunges;  ///< It goes down its axis, so its shank follows its flutes.
  bool moved;    ///< Whether `to_blank` does anything.
  Eigen::Isometry3d to_blank;
  double sink = -HUGE_VAL;  ///< No point of the blank is ever further up the tool than this from its tip.
};

/// The blank's bounds, or the blank itself if it is round, in a program's frame.
class Outline {
 public:
  Outline(const Blank& blank, const Eigen::Isometry3d& placement)
      : centre_(placement * blank.bounds.center()),
        radius_(blank.radius),
        half_(placement.linear() * (blank.bounds.sizes() / 2).asDiagonal()),
        top_(0) {
    if (blank.round) half_ << placement.linear() * (blank.end - blank.start) / 2, Vec3::Zero(), Vec3::Zero();
    top_ = sink({Vec3::Zero(), Vec3::UnitZ()});
  }

  [[nodiscard]] double sink(const Move& move) const {
    if (move.from_assumed) return sink({move.to, move.to_axis});
    if (move.upright() && !move.swings())
      return top_ - (curves_level(move) ? std::min(move.from.z(), move.to.z()) : move.bounds().min().z());
    // Along a chord it is convex, but for the turn.
    const Stray off = stray(move, 1);
    const double turn = (move.to_axis - move.from_axis).norm() * 1.6, travel = (move.to - move.from).norm();
    const double furthest = (move.to - centre_).norm() + travel + half_.norm() + radius_;
    return std::max(sink({move.from, move.from_axis}), sink({move.to, move.to_axis})) + off.tip +
           std::min(furthest * (off.axis + turn * turn / 8) + travel * turn / 4, 2 * furthest);
  }

 private:
  [[nodiscard]] double sink(const Pose& pose) const {
    const double side = radius_ > 0 ? radius_ * half_.col(0).normalized().cross(pose.axis).norm() : 0;
    return pose.axis.dot(centre_ - pose.tip) + (half_.transpose() * pose.axis).lpNorm<1>() + side;
  }

  Vec3 centre_;
  double radius_;
  Eigen::Matrix3d half_;  // the edges from its centre
  double top_;
};

/// How far the tool goes up its axis, if it does nothing else.
inline std::optional<double> axial_rise(const Move& move) {
  const Vec3 step = move.to - move.from;
  const double rise = step.dot(move.to_axis);
  const bool straight = move.kind != MoveKind::arc && !move.swings() && move.from_axis == move.to_axis;
  return straight && (step - rise * move.to_axis).squaredNorm() < 1e-8 ? std::optional(rise) : std::nullopt;
}

/// The strokes point into `tools`, to which those of the scene are added.
inline void add_strokes(const Program& program, const Scene& scene, const Blank& blank, std::deque<ToolParts>& tools,
                        std::vector<Stroke>& strokes) {
  std::vector<const ToolParts*> parts;  // each tool upright, and then tilted
  for (const Tool& tool : scene.tools) {
    for (const bool tilted : {false, true}) parts.push_back(&tools.emplace_back(tool_parts(tool, tilted)));
  }
  bool starts_spindle = false;
  for (std::size_t i = scene.moves.first; i < scene.moves.last && !starts_spindle; ++i)
    starts_spindle = program[i].spin == Spin::turning;
  const Eigen::Isometry3d to_blank = scene.placement.inverse();
  const Outline outline(blank, scene.placement);
  std::size_t tool = 0, dwells = 0;
  double room = 0;  // below the tip, that the tool has been down to on this axis
  for (std::size_t i = scene.moves.first; i < scene.moves.last; ++i) {
    const Move move = program[i];
    dwells += move.kind == MoveKind::dwell ? 1 : 0;
    if (!move.travels() || move.to_assumed) continue;
    const std::int32_t number = move.tool == no_tool ? scene.moves.unloaded : move.tool;
    if (tool == scene.tools.size() || scene.tools[tool].number != number)
      tool = std::size_t(std::ranges::find(scene.tools, number, &Tool::number) - scene.tools.begin());
    if (tool == scene.tools.size()) continue;  // an empty spindle
    const ToolParts* own = parts[2 * tool + (move.upright() ? 0 : 1)];
    const bool follows = !strokes.empty() && strokes.back().end + dwells == i && strokes.back().scene == &scene &&
                         strokes.back().parts->tool.number == number && !move.from_assumed;
    const bool breaks = std::exchange(dwells, 0) > 0;
    const bool stopped = move.spin == Spin::stopped || (move.spin == Spin::unsaid && starts_spindle);
    Action action = move.kind == MoveKind::rapid ? Action::rapid : stopped ? Action::drags : Action::cuts;
    const std::optional<double> rise = follows && !own->cutter.undercuts ? axial_rise(move) : std::nullopt;
    if (action != Action::cuts && rise && *rise + room > -1e-6) action = Action::retraces;
    room = rise ? std::max(room + *rise, 0.0) : 0;
    const bool plunges = move.from_assumed || (rise && *rise < 0);
    const auto like = [&](const Stroke& last) {
      return last.action == action && last.parts == own && last.plunges == plunges && !last.appears;
    };
    if (!follows || breaks || !like(strokes.back()))
      strokes.push_back(
          {i, i, &scene, own, action, move.from_assumed, plunges, !to_blank.matrix().isIdentity(0), to_blank});
    strokes.back().end = i + 1;
    strokes.back().sink = std::max(strokes.back().sink, outline.sink(move));
  }
}

}  // namespace millstock::verify
