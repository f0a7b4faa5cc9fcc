// All that comes before a job's first cut: its moves, its tools, its blank and how finely to hold it.
#pragma once

#include <span>
#include <vector>

#include "job/reading.hpp"
#include "job/run.hpp"

namespace millstock {

/// A pass with its tools chosen. Points into its job.
struct Work : Clamping {
  const Setup* setup = nullptr;
  Totals totals = {};
};

void warn_once(const std::string& warning, Result& result);

/// Fills in what `result` holds for `Goal::path`.
Reading parse(const Job& job, Inputs& inputs, const Control& control, Result& result);

/// Gives `result` its uncut simulation, and the settings and warnings that go with it.
std::vector<Work> prepare(const Job& job, const Reading& reading, const Control& control, Result& result);

/// Cuts the moves from `first` up to `end`, each with the tools and the placement of its pass.
void cut_moves(Simulation& simulation, std::span<const Clamping> passes, std::size_t first, std::size_t end,
               const Control& control);

}  // namespace millstock
