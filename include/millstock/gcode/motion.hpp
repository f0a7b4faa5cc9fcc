// From what the machine's axes do to moves on the part, and which of their positions are only assumed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "millstock/gcode/reading.hpp"
#include "millstock/machine/dog_leg.hpp"

namespace millstock::gcode {

/// A set of X, Y and Z, one bit each.
using Axes = unsigned;
inline constexpr Axes all_axes = 7;

constexpr Axes axis_bit(int axis) { return 1U << axis; }

/// Along which axes the tool's position is not known.
struct Doubt {
  Axes unplaced = all_axes;  ///< No block has given them yet.
  Axes lost = 0;             ///< They went somewhere that nobody has tied to the part.

  [[nodiscard]] Axes any() const { return unplaced | lost; }
  friend bool operator==(const Doubt&, const Doubt&) = default;
};

/// A move as the machine makes it. Points are slide positions or, in tool-centre-point mode, the tip on the part.
struct Stroke {
  MoveKind kind = MoveKind::rapid;
  Ending ending = Ending::corner;
  Vec3 to = Vec3::Zero(), angles = Vec3::Zero();
  Arc arc = {};
  Doubt doubt = {};      ///< At its end.
  bool leaps = false;    ///< The tool does not travel it: its position is only being restated.
  double feed = 0;       ///< mm/min.
  double turn_feed = 0;  ///< Degrees a minute, for when only rotary axes move.
  double seconds = 0;    ///< Of a dwell, or of a move whose time is given.
  double spindle = 0;
  Spin spin = Spin::unsaid;
  std::int32_t tool = no_tool;
  Origin origin = {};
};

class Motion {
 public:
  explicit Motion(Reading& reading)
      : reading_(reading),
        program_(reading.program),
        first_(program_.size()),
        kinematics_(choose_kinematics()),
        tcp_(reading.options.machine.tcp),
        position_(program_.end_position()) {
    move_.to = position_;
  }

  [[nodiscard]] const Kinematics& kinematics() const { return kinematics_; }
  [[nodiscard]] const Vec3& position() const { return position_; }
  [[nodiscard]] bool tcp() const { return tcp_; }

  void set_tcp(bool tcp) {
    if (tcp != std::exchange(tcp_, tcp)) position_ = tcp ? move_.to : attitude_.slides(move_.to);
  }

  /// Throws unless the machine has each axis that is not at zero.
  void admit(const Vec3& angles) {
    for (int axis = 0; axis < 3; ++axis) {
      if (angles[axis] == 0) continue;
      const char letter = char('A' + axis);
      if (!(std::abs(angles[axis]) <= 1e9)) throw Error(message(letter, angles[axis], " is out of range"));
      if (!reading_.options.machine.chain) {
        if ((reading_.traits.turned & axis_bit(axis)) != 0) continue;
        reading_.traits.turned |= axis_bit(axis);
        throw Reread{};
      }
      if (kinematics_.find(letter) == nullptr) {
        throw Error(message("the machine has no rotary axis ", letter), "Give it kinematics that have one.");
      }
    }
  }

  void add(const Stroke& stroke) {
    if (reading_.options.machine.dog_leg && stroke.kind == MoveKind::rapid) add_legs(stroke);
    append(stroke);
  }

  /// Marks the assumed positions. An axis that is never placed is taken to start where the last file left it, and one
  /// that is never `commanded` cannot be lost. `part` is the part's origin in the machine's frame.
  void finish(Axes commanded, const Coordinates& part) {
    if (program_.size() == first_) return;
    program_.rigs.push_back({first_, &kinematics_, part.head<3>(), part.tail<3>(), reading_.options.machine});
    const Axes never_placed = spells_.back().doubt.unplaced;
    for (int axis = 0; axis < 3; ++axis) {
      if ((never_placed & axis_bit(axis)) == 0) continue;
      reading_.warn(message(char('X' + axis), " is never given a position, so it is taken to start at ",
                            program_[first_].from[axis]),
                    program_.place(first_));
    }
    const auto assumed = [&](Doubt doubt) { return (doubt.unplaced & ~never_placed) | (doubt.lost & commanded); };
    Axes from = program_[first_].from_angles.isZero(0) ? assumed({}) : all_axes;
    for (std::size_t spell = 0; spell < spells_.size(); ++spell) {
      const Axes to = assumed(spells_[spell].doubt);
      const std::size_t end = spell + 1 < spells_.size() ? spells_[spell + 1].first : program_.size();
      for (std::size_t i = std::max(first_, spells_[spell].first); i < end && (from | to) != 0; ++i, from = to) {
        assume(i, from, to);
      }
    }
  }

 private:
  static constexpr std::uint64_t steps_a_turn = 10;

  /// Moves that end in the same doubt.
  struct Spell {
    std::size_t first;
    Doubt doubt;
  };

  const Kinematics& choose_kinematics() {
    const Machine& machine = reading_.options.machine;
    return program_.keep(machine.kinematics(machine.chain ? *machine.chain : default_chain(),
                                            reading_.options.default_pivot, reading_.traits.has_m428));
  }

  std::vector<RotaryAxis> default_chain() {
    constexpr Axes a = 1, b = 2, c = 4;
    Axes wanted = reading_.traits.turned;
    if (reading_.traits.needs_two_axes && wanted != (a | b)) wanted |= (wanted & b) != 0 ? c : a | c;
    const Place top{program_.files.back(), 1};
    for (const KinematicsPreset& preset : kinematics_presets) {
      Axes present = 0;
      for (const RotaryAxis& axis : preset.chain()) present |= axis_bit(axis.index());
      if (present != wanted) continue;
      const bool reversed = reading_.traits.has_m428 && !reading_.options.machine.reversed;
      if (wanted != 0) {
        reading_.warn(message("no kinematics are given, so they are taken as ", preset.name,
                              reversed ? ", turning against ISO 841 as M428 machines do" : ""),
                      top);
      }
      return preset.chain();
    }
    throw Error("the program turns A, B and C", "Give the machine's chain of axes in the job's [machine].").at(top);
  }

  /// All but the last. A control interpolates in tool-centre-point mode, and where it is given a rate.
  void add_legs(const Stroke& stroke) {
    if (tcp_ || stroke.leaps || stroke.seconds != 0 || stroke.doubt != spells_.back().doubt) return;
    Stroke leg = stroke;
    leg.ending = Ending::leg;
    for_each_knee(reading_.options.machine, to_coordinates(position_, move_.to_angles),
                  to_coordinates(stroke.to, stroke.angles), [&](const Coordinates& knee) {
                    leg.to = knee.head<3>();
                    leg.angles = knee.tail<3>();
                    append(leg);
                  });
  }

  void append(const Stroke& stroke) {
    move_.kind = stroke.kind;
    move_.ending = stroke.ending;
    move_.tool = stroke.tool;
    move_.feed = stroke.feed;
    move_.spindle = stroke.spindle;
    move_.spin = stroke.spin;
    move_.dwell = move_.duration = stroke.seconds;
    move_.file = stroke.origin.file;
    move_.line = stroke.origin.line;
    move_.call = stroke.origin.call;
    move_.from_assumed = stroke.leaps;
    move_.kinematics = nullptr;
    if (move_.travels()) travel(stroke);
    program_.append(move_);
    if (program_.size() % 16384 == 0) program_.check_fits(reading_.control.memory_limit);
  }

  void travel(const Stroke& stroke) {
    if (stroke.doubt != spells_.back().doubt) spells_.push_back({program_.size(), stroke.doubt});
    if (stroke.kind == MoveKind::arc) {
      move_.arc = stroke.arc;
      reading_.spend(steps_a_turn * (stroke.arc.turns - 1));
    }
    move_.to = stroke.to;
    if (!kinematics_.chain().empty()) put_on_part(stroke);
    position_ = stroke.to;
  }

  void put_on_part(const Stroke& stroke) {
    if (stroke.angles != move_.to_angles) {
      swing(stroke);
    } else if (stroke.kind == MoveKind::arc && !tcp_) {
      move_.arc = {attitude_.tip(stroke.arc.centre), attitude_.turn * stroke.arc.normal, stroke.arc.turns};
    }
    if (!tcp_) move_.to = attitude_.tip(stroke.to);
    check_point(move_.to, "position");
  }

  void swing(const Stroke& stroke) {
    move_.from_angles = std::exchange(move_.to_angles, stroke.angles);
    move_.kinematics = &kinematics_;
    move_.tcp = tcp_;
    attitude_ = kinematics_.attitude(stroke.angles);
    move_.to_axis = attitude_.tool_axis;
    detail::check_axes(move_);

    // As on a control, the feed is along X, Y and Z if they move at all.
    const Vec3 turn = move_.to_angles - move_.from_angles;
    const bool arc = stroke.kind == MoveKind::arc;
    const double length = arc ? Helix(position_, stroke.to, stroke.arc).length() : (stroke.to - position_).norm();
    reading_.spend(std::uint64_t(steps_a_turn * (turn.lpNorm<1>() / 360 + (arc ? 1 : 0))));
    if (stroke.seconds != 0) return;
    move_.duration = stroke.kind == MoveKind::rapid
                         ? reading_.options.machine.rapid_seconds(to_coordinates(stroke.to - position_, turn))
                         : 60 * (length > Helix::same_point ? length / stroke.feed : turn.norm() / stroke.turn_feed);
  }

  /// `from` and `to` are the axes that are assumed at each end.
  void assume(std::size_t index, Axes from, Axes to) {
    program_.assume(index, from != 0, to != 0);
    const Move move = program_[index];
    if (!move.travels() || move.kind == MoveKind::rapid) return;
    const bool plunge =
        to == 0 && move.kind == MoveKind::line && (move.to - move.from).cross(move.to_axis).isZero(1e-9);
    if (plunge) return;
    reading_.warn("this feed move starts from a position that the program has not given, so its path is not cut",
                  program_.place(index));
    // At a height that is not known the tool is clear, until it feeds down; and from there it may come in to any place.
    const bool height_known = (to & axis_bit(2)) == 0;
    const bool clear =
        height_known ? to == 0 && (from & axis_bit(2)) != 0 : (move.to - move.from).dot(move.to_axis) > -1e-9;
    if (clear) return;
    std::vector<BlindRun>& runs = program_.blind_runs;
    if (runs.empty() || runs.back().end != index || runs.back().height_known != height_known)
      runs.push_back({index, index, height_known});
    ++runs.back().end;
  }

  Reading& reading_;
  Program& program_;
  std::size_t first_;
  const Kinematics& kinematics_;
  Attitude attitude_;
  bool tcp_;
  Vec3 position_;
  Move move_;
  std::vector<Spell> spells_{{0, {}}};
};

}  // namespace millstock::gcode
