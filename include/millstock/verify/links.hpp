// The machine's chain from the part to the tool, and where each of its links is at any time.
#pragma once

#include <algorithm>
#include <vector>

#include "millstock/verify/track.hpp"

namespace millstock::verify {

/// A place in the chain from the part to the tool.
struct Link {
  std::size_t tables = 0;      ///< How many of the table's axes lie between the part and it.
  Vec3 slides = Vec3::Zero();  ///< 1 for each slide that does.
  std::size_t heads = 0;       ///< And how many of the head's.
  bool holds_spindle = false;  ///< Whether it turns as the tool does.
  bool from_nose = false;      ///< Whether its bodies are drawn from the spindle's nose.

  [[nodiscard]] bool beside_tool() const { return slides.z() != 0; }
  [[nodiscard]] bool holds_part() const { return tables == 0 && slides.isZero(0); }
};

inline Link tool_link(const Kinematics* kinematics) {
  Link link{.slides = Vec3::Ones(), .holds_spindle = true};
  for (const RotaryAxis& axis : kinematics != nullptr ? kinematics->chain() : std::span<const RotaryAxis>{})
    ++(axis.mount == Mount::table ? link.tables : link.heads);
  return link;
}

inline Link link_of(const MachineBody& body, const Kinematics* kinematics) {
  Link link = tool_link(kinematics);
  const std::size_t heads = link.heads;
  if (body.carrier == MachineBody::slides) {
    link.slides = body.follows;
    link.heads = 0;
  } else if (body.carrier != MachineBody::spindle) {
    const RotaryAxis* axis = kinematics != nullptr ? kinematics->find(body.carrier) : nullptr;
    if (axis == nullptr) {
      throw Error(message("'", body.name, "' is on axis ", body.carrier, ", which the machine does not have"),
                  "Give the [machine] kinematics that have it.");
    }
    const auto index = std::size_t(axis - kinematics->chain().data());
    if (axis->mount == Mount::table) return {.tables = index};
    link.heads = index + 1 - link.tables;
  }
  link.from_nose = link.beside_tool();
  link.holds_spindle = link.slides.isOnes(0) && link.heads == heads;
  return link;
}

/// The machine's links through one scene, which has one set of kinematics.
class Linkage {
 public:
  Linkage(const Track& track, const Scene& scene)
      : track_(track), kinematics_(track.program().rig(scene.moves.first).kinematics), first_(scene.moves.first) {
    odometer_.reserve(scene.moves.last - scene.moves.first + 1);
    odometer_.emplace_back();
    for (std::size_t i = scene.moves.first; i < scene.moves.last; ++i) {
      const Move move = track.program()[i];
      Reading reading = odometer_.back();
      if (move.travels() && !move.from_assumed) {
        reading.length += move.kind == MoveKind::arc ? move.length() : (move.to - move.from).norm();
        reading.turn += move.swings() ? radians((move.to_angles - move.from_angles).lpNorm<1>())
                                      : 2 * angle_between(move.from_axis, move.to_axis);
      }
      if (kinematics_ != nullptr && !move.to_assumed) lever_ = std::max(lever_, lever(*kinematics_, move.to));
      odometer_.push_back(reading);
    }
  }

  [[nodiscard]] const Track& track() const { return track_; }
  [[nodiscard]] const Kinematics* kinematics() const { return kinematics_; }

  /// From a link's frame to the program's.
  [[nodiscard]] Eigen::Isometry3d frame(const Link& link, const Stroke& stroke, double time) const {
    Eigen::Isometry3d frame = Eigen::Isometry3d::Identity();
    if (link.holds_part()) return frame;
    const Pose pose = track_.pose(stroke, time);
    if (kinematics_ == nullptr || kinematics_->chain().empty()) {
      frame.translate(pose.tip.cwiseProduct(link.slides));
      if (link.holds_spindle) frame.rotate(Eigen::Quaterniond::FromTwoVectors(Vec3::UnitZ(), pose.axis));
    } else {
      const std::size_t index = Track::move_at(stroke, time);
      const Move move = track_.program()[index];
      const Vec3 angles =
          move.to_angles - (stroke.appears ? 0 : double(index + 1) - time) * (move.to_angles - move.from_angles);
      const auto turn = [&](std::size_t first, std::size_t count) {
        for (const RotaryAxis& axis : kinematics_->chain().subspan(first, count))
          frame.translate(axis.pivot)
              .rotate(Rotation(axis.direction, angles[axis.index()]).matrix())
              .translate(-axis.pivot);
      };
      turn(0, link.tables);
      frame.translate(kinematics_->slides(pose.tip, angles).cwiseProduct(link.slides));
      turn(link.tables, link.heads);
    }
    if (link.from_nose) frame.translate(Vec3(0, 0, stroke.parts->gauge));
    return frame;
  }

  /// Of a point within `arm` of a link's origin, as any other link sees it.
  struct Motion {
    double length;  ///< It travels no further than this.
    double bow;     ///< And is this near to the line through its first, middle and last places.
  };

  [[nodiscard]] Motion motion(const Span& span, double arm) const {
    const std::size_t first = span.first_move(), end = std::max(span.end_move(), first + 1);
    const double share = span.several() ? 1 : span.end - span.begin;
    const double tip = share * (odometer_[end - first_].length - odometer_[first - first_].length),
                 turn = share * (odometer_[end - first_].turn - odometer_[first - first_].turn);
    const double stray = track_.chord(span).stray.tip;
    if (turn == 0) return {tip, stray};
    const double swing = (3 * lever_ + arm + span.stroke->parts->gauge) * turn, length = tip + swing;
    return {length, span.several() ? length / 2 : std::min(length / 2, stray + (swing + 2 * length) * turn / 32)};
  }

 private:
  struct Reading {
    double length = 0, turn = 0;  ///< Of the tip, and of all axes in radians, since the scene began.
  };

  const Track& track_;
  const Kinematics* kinematics_;
  std::size_t first_;
  std::vector<Reading> odometer_;
  double lever_ = 0;
};

}  // namespace millstock::verify
