// Follows a fault from move to move. A search pays some hundred cells for a witness, which is too much where a fault
// runs through a whole program. But the point that shows one move's overlap shows the next one's too, or is a few steps
// from one that does.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "millstock/verify/feeler.hpp"

namespace millstock::verify {

/// For one thread. It flags the moves that it finds in `met`, and keeps within those from `begin` to `end`.
template <class Probe>
class Scout {
 public:
  Scout(const Material& material, double tolerance, std::string& met, std::vector<Witness>& witnesses, double begin = 0,
        double end = HUGE_VAL)
      : material_(material),
        feeler_(material),
        aim_(Aim::at(tolerance, 0, tolerance)),
        met_(met),
        witnesses_(witnesses),
        begin_(begin),
        end_(end) {}

  /// Tries ever fewer of the moves that follow a failure, so that a sound program costs little.
  void roam(const Probe& probe) {
    const Span& span = probe.span;
    if (!has_move(met_, span, false)) return;
    if (const std::size_t moves = span.end_move() - span.first_move(); moves <= rest_) {
      rest_ -= moves;
    } else if (overlap(probe.bounds(), material_.bounds()) < aim_.probe + aim_.material) {
      return;
    } else if (span.several()) {
      for (const Span& half : span.halves()) roam(probe.over(half));
    } else if (const std::optional<Witness> found = feeler_.find(probe, aim_)) {
      spread(probe, *found);
      failures_ = 0;
    } else {
      rest_ = (std::size_t{1} << std::min(failures_++, 8)) - 1;
    }
  }

  /// Adds a witness of one move, and goes both ways along its stroke until the contact is lost.
  void spread(const Probe& probe, const Witness& witness) {
    add(witness);
    for (const int way : {1, -1}) {
      feeler_.remember(probe, witness);
      for (double next = double(witness.span.first_move()) + way; is_open(probe, next);) {
        const std::optional<Witness> found = feeler_.find(move(probe, next), aim_);
        if (!found) break;
        const Witness& more = add(stretched(probe, *found, way));
        next = way > 0 ? double(more.span.end_move()) : double(more.span.first_move()) - 1;
      }
    }
  }

 private:
  static Probe move(const Probe& probe, double start) { return probe.over({probe.span.stroke, start, start + 1}); }

  [[nodiscard]] bool is_open(const Probe& probe, double start) const {
    const Span whole = Track::whole(*probe.span.stroke);
    return start >= std::max(whole.begin, begin_) && start < std::min(whole.end, end_) && met_[std::size_t(start)] == 0;
  }

  const Witness& add(const Witness& witness) {
    flag(met_, witness.span);
    return witnesses_.emplace_back(witness);
  }

  /// Over as many more moves as its point serves.
  [[nodiscard]] Witness stretched(const Probe& probe, Witness witness, int way) const {
    const auto start = double(witness.span.first_move());
    double next = start + way;
    while (is_open(probe, next) && feeler_.holds(move(probe, next), aim_, witness.point)) next += way;
    // Going back, the point was material all the longer.
    while (next > start + 1) {
      const auto breach = material_.breach(witness.point, aim_.material, aim_.slack(), next);
      if (!breach) break;
      next = std::max(std::min(std::floor(breach->time), next - 1), start + 1);
    }
    if (next > start + 1) witness.span = {probe.span.stroke, start, next};
    if (next < start - 1) witness.span = {probe.span.stroke, next + 1, start + 1};
    return witness;
  }

  const Material& material_;
  Feeler<Probe> feeler_;
  Aim aim_;
  std::string& met_;
  std::vector<Witness>& witnesses_;
  double begin_, end_;
  int failures_ = 0;      // in a row
  std::size_t rest_ = 0;  // how many moves to pass over
};

}  // namespace millstock::verify
