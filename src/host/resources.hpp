// The threads and memory of the machine that is running.
#pragma once

#include <cstddef>

#include "millstock/runtime/control.hpp"

namespace millstock {

/// 80% of the least that the machine, the process's control groups and its resource limits allow.
std::size_t default_memory_limit();

/// Runs on oneTBB. `threads` of 0 is every core, and a `memory_limit` of 0 is the default.
Control make_control(std::size_t threads = 0, std::size_t memory_limit = 0);

}  // namespace millstock
