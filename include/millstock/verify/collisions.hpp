// Whether a program crashes. The answer comes from the moves themselves, so it is the same for any stock model,
// resolution or back end.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "millstock/gcode/program.hpp"
#include "millstock/runtime/control.hpp"
#include "millstock/runtime/linkage.hpp"
#include "millstock/verify/finding.hpp"
#include "millstock/verify/scene.hpp"

namespace millstock {

/// The least stickout at which a tool's holder would clear the stock. It is never less than the flutes.
struct Stickout {
  std::int32_t tool;
  double given, least;  ///< `given` is 0 if the tool has none.
};

struct Collisions {
  std::vector<Finding> findings;  ///< In the order of their moves.
  std::vector<Stickout> stickouts;
  std::vector<std::string> warnings;  ///< What was assumed.
};

/// The scenes are in order, on one stock. Every overlap of 1.25 times the tolerance is found, and none below it.
MILLSTOCK_DEFINITION Collisions find_collisions(const Program& program, std::span<const Scene> scenes,
                                                const Blank& blank, double tolerance, const Control& control = {});

}  // namespace millstock

#ifndef MILLSTOCK_SEPARATE
#include "millstock/verify/collider.hpp"
#endif
