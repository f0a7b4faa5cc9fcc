// The whole header-only core. It needs Eigen and nothing else.
#pragma once

// <windows.h> takes these words for macros.
#ifdef _WIN32
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("near")
#pragma push_macro("far")
#pragma push_macro("small")
#undef min
#undef max
#undef near
#undef far
#undef small
#endif

#include "millstock/apt/read.hpp"
#include "millstock/cutting/data.hpp"
#include "millstock/gcode/given_moves.hpp"
#include "millstock/gcode/interpret.hpp"
#include "millstock/runtime/helpers.hpp"
#include "millstock/simulation/changes.hpp"
#include "millstock/simulation/defaults.hpp"
#include "millstock/simulation/guess.hpp"
#include "millstock/simulation/polylines.hpp"
#include "millstock/simulation/queries.hpp"
#include "millstock/simulation/timeline.hpp"
#include "millstock/simulation/tool_mesh.hpp"
#include "millstock/surface/cubes/field_mesh.hpp"
#include "millstock/verify/collisions.hpp"
#include "millstock/verify/comparison.hpp"
#include "millstock/verify/pieces.hpp"

#ifdef _WIN32
#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("near")
#pragma pop_macro("far")
#pragma pop_macro("small")
#endif
