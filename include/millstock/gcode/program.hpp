// The moves of one or more files, stored compactly.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "millstock/gcode/move.hpp"
#include "millstock/machine/machine.hpp"
#include "millstock/runtime/buffer.hpp"

namespace millstock {

/// One run of a subprogram: the line that called it, and the call that this line was itself in.
struct Call {
  std::uint32_t file, line, caller;
};

/// Code that one control takes one way and the next another.
struct Ambiguity {
  Place place;
  std::uint32_t call;
  Vec3 position;  ///< Of the tip after the block, as it is cut.
  std::string text;
};

/// Consecutive feed moves that may well cut, but whose path nobody has tied to the part.
struct BlindRun {
  std::size_t first, end;
  bool height_known;  ///< Along the tool's axis, at the end of each.
};

/// The machine that a file's moves run on.
struct Rig {
  std::size_t first_move = 0;
  const Kinematics* kinematics = nullptr;  ///< Null for cutter locations, which name no machine.
  /// The part's origin in the machine's frame: added to slide positions and to angles, it gives what the axes read.
  Vec3 origin = Vec3::Zero(), angle_origin = Vec3::Zero();
  Machine machine = {};
};

/// Each move starts where the one before it ended, and the first at the origin.
class Program {
 public:
  std::vector<std::string> files;     ///< What `Move::file` counts in.
  std::vector<std::string> warnings;  ///< Each assumption that reading them took.
  std::vector<Ambiguity> ambiguities;
  std::vector<BlindRun> blind_runs;
  std::vector<Call> calls;
  std::vector<Rig> rigs;                  ///< In the order of their moves.
  std::vector<std::size_t> tool_changes;  ///< The moves of that kind, in order.
  std::string dialect;                    ///< Of the last file.

  [[nodiscard]] std::size_t size() const { return steps_.size(); }
  [[nodiscard]] Vec3 end_position() const { return start_of(size()); }
  [[nodiscard]] Place place(std::size_t index) const {
    return {files[states_[steps_[index].state].file], steps_[index].line};
  }

  [[nodiscard]] const Rig& rig(std::size_t index) const {
    static const Rig plain;
    const auto after = std::ranges::upper_bound(rigs, index, {}, &Rig::first_move);
    return after == rigs.begin() ? plain : after[-1];
  }

  /// The lines that led to a call, innermost first.
  [[nodiscard]] std::vector<Place> call_stack(std::uint32_t call) const {
    std::vector<Place> stack;
    for (; call != no_call; call = calls[call].caller) stack.push_back({files[calls[call].file], calls[call].line});
    return stack;
  }

  /// A move that swings refers to this program, or to any copy of it, which must outlive the move.
  Move operator[](std::size_t index) const {
    const Step& step = steps_[index];
    const State& state = states_[step.state];
    const Tilt& end = tilts_[state.tilt];
    const Tilt& start = index == 0 ? end : tilts_[states_[steps_[index - 1].state].tilt];
    return {.kind = state.kind,
            .from = start_of(index),
            .to = step.to,
            .from_axis = start.axis,
            .to_axis = end.axis,
            .from_angles = start.angles,
            .to_angles = end.angles,
            .kinematics = state.kinematics,
            .tcp = state.tcp,
            .arc = state.kind == MoveKind::arc ? arcs_[state.arc] : Arc{},
            .tool = state.tool,
            .feed = state.feed,
            .spindle = state.spindle,
            .spin = state.spin,
            .dwell = state.kind == MoveKind::dwell ? state.seconds : 0,
            .duration = state.kind == MoveKind::dwell ? 0 : state.seconds,
            .file = state.file,
            .line = step.line,
            .call = state.call,
            .from_assumed = state.from_assumed,
            .to_assumed = state.to_assumed,
            .ending = state.ending};
  }

  void reserve(std::size_t more) {
    if (size() + more > steps_.capacity()) steps_.reserve(2 * size() + more);
  }

  /// Throws if it holds more than a third of `memory`, as it takes that much again, and twice, to grow.
  void check_fits(std::size_t memory) const {
    const auto bytes = [](const auto&... lists) { return ((lists.size() * sizeof lists[0]) + ...); };
    if (bytes(steps_, states_, tilts_, arcs_) <= memory / 3) return;
    throw Error(Fault::memory, message("the ", size(), " moves up to this line cannot fit in memory"),
                "Look for a loop that never ends, or a peck or a step that is too small.");
  }

  /// Holds a machine for as long as the program lives, so that moves may point to it.
  const Kinematics& keep(Kinematics kinematics) {
    return *kinematics_.emplace_back(std::make_shared<const Kinematics>(std::move(kinematics)));
  }

  /// Ignores `move.from`, `move.from_axis` and `move.from_angles`.
  void append(const Move& move) {
    if (move.kind == MoveKind::arc) arcs_.push_back(move.arc);
    if (move.kind == MoveKind::tool_change) tool_changes.push_back(size());
    const State state{move.kinematics,
                      move.feed,
                      move.spindle,
                      move.kind == MoveKind::dwell ? move.dwell : move.duration,
                      move.tool,
                      move.file,
                      move.call,
                      move.kind == MoveKind::arc ? std::uint32_t(arcs_.size() - 1) : 0,
                      intern(tilts_, {move.to_axis, move.to_angles}),
                      move.kind,
                      move.spin,
                      move.tcp,
                      move.from_assumed,
                      move.to_assumed,
                      move.ending};
    steps_.push_back({move.to, move.line, intern_state(state)});
  }

  /// Marks the start of a move as assumed, or its end, or both.
  void assume(std::size_t index, bool from, bool to) {
    State state = states_[steps_[index].state];
    state.from_assumed = state.from_assumed || from;
    state.to_assumed = state.to_assumed || to;
    steps_[index].state = intern(states_, state);
  }

  /// How much the program holds.
  struct Extent {
    std::size_t moves, files, warnings, ambiguities;
  };

  [[nodiscard]] Extent extent() const { return {size(), files.size(), warnings.size(), ambiguities.size()}; }

  /// Forgets what has been added since.
  void truncate(const Extent& extent) {
    steps_.resize(extent.moves);
    std::erase_if(tool_changes, [&](std::size_t move) { return move >= extent.moves; });
    files.resize(extent.files);
    warnings.resize(extent.warnings);
    ambiguities.resize(extent.ambiguities);
  }

 private:
  /// What changes with every move.
  struct Step {
    Vec3 to;
    std::uint32_t line, state;
  };

  /// What consecutive moves mostly share.
  struct State {
    const Kinematics* kinematics;
    double feed, spindle, seconds;
    std::int32_t tool;
    std::uint32_t file, call, arc, tilt;
    MoveKind kind;
    Spin spin;
    bool tcp, from_assumed, to_assumed;
    Ending ending;

    friend bool operator==(const State&, const State&) = default;
  };

  /// What all the moves of a three-axis program share.
  struct Tilt {
    Vec3 axis, angles;

    friend bool operator==(const Tilt&, const Tilt&) = default;
  };

  template <class T>
  std::uint32_t intern(Buffer<T>& list, const T& item) const {
    // A list that most of the first moves add to will go on so, and growing it by halves would touch twice the memory.
    constexpr std::size_t early = 1024, most = 1 << 19;
    if (list.size() == early && size() < 2 * early) list.reserve(std::min(steps_.capacity(), most));
    if (list.empty() || list.back() != item) list.push_back(item);
    return std::uint32_t(list.size() - 1);
  }

  /// Each arc has a state of its own, and the lines between arcs share one.
  std::uint32_t intern_state(const State& state) {
    if (state.kind == MoveKind::arc) return intern(states_, state);
    if (straight_ >= states_.size() || states_[straight_] != state) straight_ = intern(states_, state);
    return straight_;
  }

  [[nodiscard]] Vec3 start_of(std::size_t index) const { return index == 0 ? Vec3::Zero() : steps_[index - 1].to; }

  Buffer<Step> steps_;
  Buffer<State> states_;
  std::uint32_t straight_ = 0;  // the state of the last move that was not an arc
  Buffer<Tilt> tilts_;
  Buffer<Arc> arcs_;
  std::vector<std::shared_ptr<const Kinematics>> kinematics_;
};

}  // namespace millstock
