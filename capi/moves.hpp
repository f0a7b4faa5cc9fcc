// Moves as the C interface has them, and back.
#pragma once

#include <algorithm>
#include <cstring>

#include "handles.hpp"

namespace millstock::capi {

static_assert(int(MoveKind::rapid) == MILLSTOCK_MOVE_RAPID && int(MoveKind::arc) == MILLSTOCK_MOVE_ARC &&
              int(MoveKind::tool_change) == MILLSTOCK_MOVE_TOOL_CHANGE);
static_assert(no_tool == MILLSTOCK_NO_TOOL);

inline millstock_move to_c(const Move& move) {
  millstock_move c{};
  copy_point(move.from, c.start);
  copy_point(move.to, c.end);
  copy_point(move.from_axis, c.start_axis);
  copy_point(move.to_axis, c.end_axis);
  copy_point(move.to_angles, c.angles);
  if (move.kind == MoveKind::arc) {
    copy_point(move.arc.centre, c.centre);
    copy_point(move.arc.normal, c.normal);
    c.turns = move.arc.turns;
  }
  c.feed = move.feed;
  c.spindle = move.spindle;
  c.dwell = move.dwell;
  c.kind = std::uint32_t(move.kind);
  c.tool = move.tool;
  c.flags = (move.from_assumed ? unsigned{MILLSTOCK_START_ASSUMED} : 0U) |
            (move.to_assumed ? unsigned{MILLSTOCK_END_ASSUMED} : 0U) |
            (move.swings() ? unsigned{MILLSTOCK_SWINGS} : 0U);
  c.file = move.file;
  c.line = move.line;
  return c;
}

/// Takes out the rounding of a unit vector. Any other is left for `check_move` to refuse.
inline Vec3 to_axis(const double* given) {
  const Vec3 axis(given);
  if (axis.isZero(0) || axis == Vec3::UnitZ()) return Vec3::UnitZ();
  return std::abs(axis.norm() - 1) < 1e-3 ? axis.normalized() : axis;
}

inline Move to_move(const millstock_move& c) {
  if (c.kind > MILLSTOCK_MOVE_TOOL_CHANGE) throw Error(message(c.kind, " is not a kind of move"));
  if ((c.flags & MILLSTOCK_SWINGS) != 0 && (c.flags & (MILLSTOCK_START_ASSUMED | MILLSTOCK_END_ASSUMED)) == 0) {
    throw Error("this move turns rotary axes, so its path depends on its program's machine",
                "Cut the program itself, not a copy of its moves.");
  }
  return {.kind = MoveKind(c.kind),
          .from = Vec3(c.start),
          .to = Vec3(c.end),
          .from_axis = to_axis(c.start_axis),
          .to_axis = to_axis(c.end_axis),
          .arc = {Vec3(c.centre), Vec3(c.normal), std::max(c.turns, 1U)},
          .tool = c.tool,
          .feed = c.feed,
          .spindle = c.spindle,
          .spin = c.spindle != 0 ? Spin::turning : Spin::unsaid,
          .dwell = c.dwell,
          .line = c.line,
          .from_assumed = (c.flags & MILLSTOCK_START_ASSUMED) != 0,
          .to_assumed = (c.flags & MILLSTOCK_END_ASSUMED) != 0};
}

/// The host's array, read where it lies.
struct HostMoves {
  const char* bytes;
  std::size_t count, stride;

  [[nodiscard]] std::size_t size() const { return count; }

  Move operator[](std::size_t index) const {
    millstock_move c;
    std::memcpy(&c, bytes + index * stride, sizeof c);
    return to_move(c);
  }
};

inline HostMoves host_moves(const millstock_move* moves, std::size_t count, std::size_t stride) {
  check_stride<millstock_move>(stride, "a move");
  if (count > 0) require(moves, "moves");
  return {reinterpret_cast<const char*>(moves), count, stride};
}

}  // namespace millstock::capi
