// Cutting data for a whole route. The load at a moment depends only on the sweeps before it, and on no stock that
// must be cut first, so threads own stretches of the path.
#pragma once

#include <algorithm>
#include <vector>

#include "millstock/cutting/data.hpp"
#include "millstock/cutting/tally.hpp"

namespace millstock {

MILLSTOCK_DEFINITION CuttingData measure_cutting(const Simulation& simulation, const Route& route,
                                                 double removed_volume, double spacing, const Control& control) {
  using namespace cutting;
  if (!(spacing >= 0)) throw Error(message("spacing ", spacing, " is not a positive length"));
  const Task task{control, Stage::measure};
  const Scene scene(simulation, route.batch, task.part(0, 0.05));
  const Layout layout(scene.trail, route.moves, spacing, control);

  constexpr std::size_t stretch = 512;  // segments
  std::vector<Shares> stretches((scene.trail.size() + stretch - 1) / stretch);
  parallel_for(task.part(0.05, 1), stretches.size(), [&] {
    return [&, tally = Tally(scene, layout)](std::size_t i) mutable {
      stretches[i] = tally.run(std::uint32_t(std::max<std::size_t>(i * stretch, 1)),
                               std::uint32_t(std::min((i + 1) * stretch, scene.trail.size())));
    };
  });

  double total = 0;
  for (const Shares& shares : stretches) {
    for (const Share& share : shares.list) total += share.volume;
  }
  CuttingData data{layout.bites(), total > 0 ? removed_volume / total : 1};
  Share sum;
  std::size_t last = 0;
  for (const Shares& shares : stretches) {
    for (std::size_t i = 0; i < shares.list.size(); ++i) {
      if (last != shares.first + i) sum = {};
      last = shares.first + i;
      sum.add(shares.list[i]);
      Bite& bite = data.bites[last];
      bite = {bite.begin,
              bite.end,
              sum.volume * data.correction,
              bite.move,
              sum.engaged > 0 ? sum.engaged / sum.travel : 0,
              sum.axial,
              sum.radial,
              sum.angle};
    }
  }
  return data;
}

MILLSTOCK_DEFINITION std::vector<double> sample_cutting(const Simulation& simulation, const Route& route,
                                                        std::span<const ProgramPoint> points, const Control& control) {
  using namespace cutting;
  const Task task{control, Stage::measure};
  const Scene scene(simulation, route.batch, task.part(0, 0.5));
  const Trail& trail = scene.trail;
  std::vector<double> volumes(points.size());
  parallel_for(task.part(0.5, 1), points.size(), [&] {
    return [&, contact = Contact(scene)](std::size_t i) mutable {
      const std::size_t first = trail.first_of(points[i].move), end = trail.first_of(points[i].move + 1);
      if (first == end) return;
      const double start = trail.travel(first - 1), travel = trail.travel(end - 1) - start;
      const auto [segment, t] = trail.locate(start + points[i].fraction * travel, first, end - 1);
      contact.forget();
      if (trail[segment].cutter != no_cutter) volumes[i] = travel * contact.load(segment, t).flux;
    };
  });
  return volumes;
}

}  // namespace millstock
