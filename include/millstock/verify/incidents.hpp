// From single contacts to findings: runs of moves, each with where it begins and how deep it gets. Both are felt for
// first, which leaves a search little to do but show that there is nothing better.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "millstock/verify/encounter.hpp"
#include "millstock/verify/finding.hpp"

namespace millstock::verify {

/// Consecutive moves that meet the material.
template <class Probe>
class Incident {
 public:
  Incident(const Encounter<Probe>& encounter, const Witness& first)
      : encounter_(encounter),
        feeler_(encounter.material),
        first_(first),
        deepest_(first),
        end_(first.span.end_move()) {}

  /// Takes a later witness, unless there is a gap before it. A dwell is no gap.
  bool join(const Witness& witness) {
    std::size_t next = end_;
    while (next < witness.span.first_move() && encounter_.track.program()[next].kind == MoveKind::dwell) ++next;
    if (next < witness.span.first_move()) return false;
    end_ = std::max(end_, witness.span.end_move());
    deepen(witness);
    return true;
  }

  /// Fills in where it is, and how deep.
  void measure(Finding& finding, std::ptrdiff_t effort) {
    finding.move = std::uint32_t(first_.span.first_move());
    finding.last_move = std::uint32_t(end_ - 1);
    find_depth(effort);
    finding.depth = deepest_.depth;
    finding.contact = deepest_.point;
    const double start = find_start(std::max<std::ptrdiff_t>(effort, 32'000));
    finding.fraction = start - finding.move;
    finding.position = encounter_.track.pose(*first_.span.stroke, start).tip;
  }

 private:
  void deepen(const std::optional<Witness>& witness) {
    if (witness && witness->depth > deepest_.depth) deepest_ = *witness;
  }

  void find_depth(std::ptrdiff_t effort) {
    constexpr std::size_t samples = 3;
    const std::size_t first = first_.span.first_move(), moves = end_ - first;
    const Ground<Probe> ground = encounter_.ground(double(first), double(end_));
    if (!ground.empty()) feel_deeper(likeliest(ground.probes));
    for (std::size_t i = 0; i < samples && moves >= samples; ++i) {
      const std::size_t move = first + moves * (2 * i + 1) / (2 * samples);
      for (const Probe& probe : encounter_.ground(double(move), double(move + 1)).probes) feel_deeper(probe);
    }
    deepen(find_deeper(ground, {Wanted::deepest, encounter_.tolerance}, deepest_.depth, effort));
  }

  /// Of the moves of these probes, the one that is furthest within the body's bounds.
  [[nodiscard]] Probe likeliest(const std::vector<Probe>& probes) const {
    const Probe best = std::ranges::max(probes, {}, [&](const Probe& probe) { return encounter_.bound(probe); });
    return best.span.several() ? likeliest({best.over(best.span.halves()[0]), best.over(best.span.halves()[1])}) : best;
  }

  /// An overlap may be deepest well inside the material, well inside the probe, or between.
  void feel_deeper(const Probe& probe) {
    const auto next = [&] { return deeper_than(deepest_.depth, encounter_.tolerance).missed_below; };
    for (const double share : {1.0, 0.0, 0.5}) {
      const auto reaches = [&](double depth, bool afresh) {
        const Aim aim = Aim::at(depth, share, encounter_.tolerance);
        const std::optional<Witness> found =
            afresh ? feeler_.find(probe, aim) : feeler_.seek(probe, aim, deepest_.point);
        if (found) deepen(feeler_.at_its_worth(*found, aim));
        return found.has_value();
      };
      double beyond = encounter_.bound(probe);
      if (next() >= beyond || !reaches(next(), true)) continue;
      for (double tried = 0.99 * beyond; next() < beyond; tried = (deepest_.depth + beyond) / 2) {
        if (!reaches(tried, false)) beyond = tried;
      }
    }
  }

  /// A time at which it meets the material, and a little before which it does not. Where the search finds what was not
  /// felt, the next one halves what is in doubt.
  double find_start(std::ptrdiff_t effort) {
    const Move move = encounter_.track.program()[first_.span.first_move()];
    const double tolerance = encounter_.tolerance;
    const double length = move.from_assumed ? 0 : move.length() + (move.to_angles - move.from_angles).norm();
    const double little = length > 0 ? std::max(1.25 * tolerance / length, 1e-5) : 1;
    const Aim aim = Aim::at(tolerance, 0, tolerance);
    auto clear = double(first_.span.first_move());
    double met = std::min(first_.span.end, clear + 1);
    const auto take = [&](const std::optional<Witness>& earlier) {
      if (earlier) met = (first_ = *earlier).span.end;
      return earlier.has_value();
    };
    const auto feels = [&](double until, const auto& feel) {
      return std::ranges::any_of(encounter_.ground(clear, until).probes,
                                 [&](const Probe& probe) { return take(feel(probe)); });
    };
    // Most often the move sets out from a wall, or is in the material already.
    if (met - clear <= little || feels(clear + little, [&](const Probe& probe) { return feeler_.find(probe, aim); }))
      return met;
    for (bool hopeful = true; met - clear > little && effort > 0; hopeful = !hopeful) {
      for (double low = clear; hopeful && met - low > little / 8;) {
        const double middle = (low + met) / 2;
        if (!feels(middle, [&](const Probe& probe) { return feeler_.seek(probe, aim, first_.point); })) low = middle;
      }
      if (met - clear <= little) break;
      const double tried = hopeful ? met - 0.99 * little : (clear + met) / 2;
      if (!take(delve(encounter_.ground(clear, tried), {Wanted::any, tolerance}, effort))) clear = tried;
    }
    return met;
  }

  const Encounter<Probe>& encounter_;
  Feeler<Probe> feeler_;
  Witness first_, deepest_;
  std::size_t end_;
};

/// Copies of `pattern`, one for each run of moves that meets the material.
template <class Probe>
std::vector<Finding> find_incidents(const Encounter<Probe>& encounter, const Finding& pattern, const Task& task) {
  std::vector<Incident<Probe>> incidents;
  for (const Witness& witness : encounter.witnesses(task)) {
    if (incidents.empty() || !incidents.back().join(witness)) incidents.emplace_back(encounter, witness);
  }
  // Measuring a finding is cut short where there are very many. Finding it never is.
  const auto effort = std::clamp<std::ptrdiff_t>(4'000'000 / (std::ssize(incidents) + 1), 4000, 400'000);
  std::vector<Finding> findings(incidents.size(), pattern);
  parallel_for(task, incidents.size(),
               [&] { return [&](std::size_t i) { incidents[i].measure(findings[i], effort); }; });
  return findings;
}

}  // namespace millstock::verify
