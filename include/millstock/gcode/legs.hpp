// The legs of a dog-leg rapid, for moves that name no machine's axes.
#pragma once

#include "millstock/gcode/program.hpp"
#include "millstock/machine/dog_leg.hpp"

namespace millstock {

/// Appends all but the last, which is the move itself. Only an upright rapid between known positions has any.
inline void append_legs(Program& program, const Move& move, const Machine& machine) {
  if (!machine.dog_leg || move.kind != MoveKind::rapid || !move.upright() || move.from_assumed || move.to_assumed)
    return;
  Move leg = move;
  leg.ending = Ending::leg;
  for_each_knee(machine, to_coordinates(move.from, Vec3::Zero()), to_coordinates(move.to, Vec3::Zero()),
                [&](const Coordinates& knee) {
                  leg.to = knee.head<3>();
                  program.append(leg);
                });
}

}  // namespace millstock
