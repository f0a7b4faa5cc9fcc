// What every thread shares, while it measures a route.
#pragma once

#include <algorithm>
#include <vector>

#include "millstock/cutting/blank_probe.hpp"
#include "millstock/cutting/history.hpp"
#include "millstock/cutting/outline.hpp"
#include "millstock/simulation/simulation.hpp"

namespace millstock::cutting {

struct Scene {
  double sliver;  ///< A cut thinner than this may be only the chords of an arc.
  Trail trail;
  History history;
  BlankProbe blank;
  const Kernels& kernels;
  std::vector<std::vector<Edge>> outlines;  ///< Of each cutter.

  Scene(const Simulation& simulation, const Batch& route, const Task& task)
      : sliver(std::max(simulation.chord_tolerance(), 5e-4)),
        trail(simulation.stock(), route, simulation.cutters(), sliver / 4, task.part(0, 0.5)),
        history(trail, task.part(0.5, 1)),
        blank(simulation.blank()),
        kernels(simulation.stock().kernels()) {
    for (const Cutter& cutter : trail.cutters()) outlines.push_back(outline_of(cutter.solids));
  }
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
};

}  // namespace millstock::cutting
