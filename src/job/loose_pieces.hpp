// Whether a job's stock comes apart.
#pragma once

#include <span>
#include <vector>

#include "job/preparation.hpp"

namespace millstock {

/// A finding for each move that parts it, if the job makes that a fault. Otherwise `result` gets a warning.
std::vector<Finding> check_pieces(const Job& job, std::span<const Work> works, const Control& control, Result& result);

}  // namespace millstock
