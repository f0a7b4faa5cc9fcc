// A program from moves that a host has made.
#pragma once

#include <string>

#include "millstock/gcode/legs.hpp"

namespace millstock {

/// Appends moves as a file of this name. A tool change is added where the tool differs, and an assumed rapid where a
/// move does not start at the end of the last. A move with no line gets its place among them, counted from 1.
template <class Moves>
void append_moves(Program& program, const Moves& moves, const std::string& name, const Machine& machine = {}) {
  program.files.push_back(name);
  program.rigs.push_back({.first_move = program.size(), .machine = machine});
  Move last = program.size() > 0 ? program[program.size() - 1] : Move{};
  const auto append = [&](const Move& move) { program.append(last = move); };
  for (std::size_t i = 0; i < moves.size(); ++i) {
    try {
      Move move = moves[i];
      check_move(move);
      if (move.travels() && move.kind != MoveKind::rapid && !(move.feed >= 1e-6 && std::isfinite(move.feed)))
        throw Error("this move has no feed rate");
      if (!(move.dwell >= 0 && std::isfinite(move.dwell)))
        throw Error(message("a dwell cannot last ", move.dwell, " s"));
      move.file = std::uint32_t(program.files.size() - 1);
      if (move.line == 0) move.line = std::uint32_t(i + 1);
      const auto added = [&](MoveKind kind, const Vec3& tip, const Vec3& axis) {
        Move other = move;
        other.kind = kind;
        other.to = tip;
        other.to_axis = axis;
        return other;
      };
      if (move.tool != last.tool && move.kind != MoveKind::tool_change)
        append(added(MoveKind::tool_change, last.to, last.to_axis));
      if (move.travels() && !move.from_assumed && (move.from != last.to || move.from_axis != last.to_axis || i == 0)) {
        Move leap = added(MoveKind::rapid, move.from, move.from_axis);
        leap.from_assumed = true;
        append(leap);
      }
      append_legs(program, move, machine);
      append(move.travels() ? move : added(move.kind, last.to, last.to_axis));
    } catch (const Error& error) {
      throw error.at({message(name, "[", i, "]")});
    }
  }
}

}  // namespace millstock
