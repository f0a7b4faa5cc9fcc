// One way for something that moves to meet one material, and the moves in which it does.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "millstock/verify/search.hpp"

namespace millstock::verify {

template <class Probe>
struct Encounter {
  /// Adds the probes of a span, if it has any. Threads may call it at once.
  using Probes = std::function<void(const Span&, std::vector<Probe>&)>;

  const Track& track;
  const Material& material;
  Probes add_probes;
  double tolerance;

  /// No overlap of this probe is deeper.
  [[nodiscard]] double bound(const Probe& probe) const { return overlap(probe.bounds(), material.bounds()); }

  /// Of the moves between two times.
  [[nodiscard]] Ground<Probe> ground(double begin = 0, double end = HUGE_VAL) const {
    Ground<Probe> ground{material, {}};
    for (const Stroke& stroke : track.strokes(begin, end))
      for_each_span(Track::whole(stroke), begin, end, [&](const Span& span) { add_probes(span, ground.probes); });
    std::erase_if(ground.probes, [&](const Probe& probe) { return bound(probe) < tolerance; });
    for (const Probe& probe : ground.probes) ground.place.extend(probe.bounds().intersection(material.bounds()));
    return ground;
  }

  [[nodiscard]] bool happens(const Task& task) const {
    return !search(ground(), {Wanted::any, tolerance}, task).empty();
  }

  /// For every move that meets the material, in order. Scouts find most, and the search decides the rest.
  [[nodiscard]] std::vector<Witness> witnesses(const Task& task) const {
    constexpr std::size_t share = 8192;  // moves for a scout
    const Ground<Probe> all = ground();
    if (all.empty()) return {};
    const std::size_t moves = track.program().size();
    Inquiry inquiry{.wanted = Wanted::each_move, .tolerance = tolerance, .met = std::string(moves, '\0')};
    std::vector<std::vector<Witness>> scouted((moves + share - 1) / share);
    parallel_for(task, scouted.size(), [&] {
      return [&](std::size_t i) {
        const auto begin = double(i * share), end = begin + share;
        Scout<Probe> scout(material, tolerance, inquiry.met, scouted[i], begin, end);
        for (const Probe& probe : ground(begin, end).probes) scout.roam(probe);
      };
    });
    std::vector<Witness> found = search(all, inquiry, task);
    for (const std::vector<Witness>& more : scouted) found.insert(found.end(), more.begin(), more.end());
    std::ranges::sort(found, {}, [](const Witness& witness) { return witness.span.first_move(); });
    return found;
  }
};

}  // namespace millstock::verify
