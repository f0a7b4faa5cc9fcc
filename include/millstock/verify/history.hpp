// A program's track, and the stock at every moment of it. Most jobs are cleared by their strokes alone, so the rest is
// worked out when it is first asked for.
#pragma once

#include <optional>

#include "millstock/verify/material.hpp"

namespace millstock::verify {

/// All that it is given must outlive it.
class History {
 public:
  History(const Program& program, std::span<const Scene> scenes, const Blank& blank, const Task& task)
      : track_(program, scenes, blank), blank_(blank), task_(task) {}

  [[nodiscard]] const Program& program() const { return track_.program(); }
  [[nodiscard]] std::span<const Stroke> strokes() const { return track_.strokes(); }

  const Track& track() {
    track_.measure(task_);
    return track_;
  }

  const Material& stock() {
    if (!stock_) stock_.emplace(Body(blank_, share_of(task_.part(0, 0))), cuts(track()));
    return *stock_;
  }

 private:
  [[nodiscard]] std::vector<Cut> cuts(const Track& measured) const {
    std::vector<Cut> cuts;
    for (const Stroke& stroke : measured.strokes()) {
      if (stroke.sink <= 0 || stroke.action == Action::retraces) continue;
      const auto add = [&](const std::vector<Solid>& solids, bool crash) {
        for (const Solid& solid : solids) {
          const Sweep sweep(measured, Track::whole(stroke), solid);
          if (sweep.bounds().intersects(blank_.bounds)) cuts.push_back({sweep, crash});
        }
      };
      if (stroke.action == Action::cuts) add(stroke.parts->flutes, false);
      add(stroke.parts->cutter.solids, true);
    }
    return cuts;
  }

  Track track_;
  const Blank& blank_;
  Task task_;
  std::optional<Material> stock_;
};

}  // namespace millstock::verify
