// Judges one cell of a search for where moving solids, the probes, meet material.
//
// A point that is a deep in a probe and b deep in the material shows an overlap of a + b. A cell's centre may be such a
// point, or the cell may be unable to hold one: a probe's depth is nowhere above a plane, and the material's nowhere
// above the corners of any one earlier cut.
#pragma once

#include <algorithm>
#include <vector>

#include "millstock/verify/cuts.hpp"
#include "millstock/verify/scout.hpp"

namespace millstock::verify {

/// What may matter in a cell.
template <class Probe>
struct Prospect {
  Cell cell = {};
  int axis = 0;          ///< To halve it along.
  bool tangled = false;  ///< See `needs_halving`.
  double promise = 0;    ///< No overlap in it is deeper.
  Legacy<Probe> probes = {};
  Legacy<Cut> cuts = {};
  std::vector<const Spot*> spots = {};
};

/// For one thread. A probe has the members of `Sweep` that are used here.
template <class Probe>
class Searcher {
 public:
  std::vector<Witness> witnesses;

  Searcher(const Material& material, const Inquiry& inquiry)
      : material_(material),
        inquiry_(inquiry),
        cap_(depth_cap(inquiry)),
        finest_(inquiry.tolerance / 64),
        film_(inquiry.tolerance / 4),
        labelled_(inquiry.spots.size()),
        cuts_(finest_, film_) {}

  /// How many cells, probes and cuts it has tried.
  [[nodiscard]] std::size_t work() const { return work_ + cuts_.work(); }

  /// Whether it has all that is wanted; or, of the deepest overlap, one that calls for a search with a higher cap.
  [[nodiscard]] bool done() const { return done_; }

  /// Whether a cell that was left open still is.
  [[nodiscard]] bool worth(const Prospect<Probe>& open) const { return open.promise >= inquiry_.question.missed_below; }

  /// Returns whether anything is left open in the cell. `open` may point into `parent`.
  bool narrow(const Prospect<Probe>& parent, const Cell& cell, Prospect<Probe>& open) {
    open.cell = cell_ = cell;
    work_ += 4 + parent.spots.size() / 16;
    open.spots.clear();
    for (const Spot* spot : parent.spots) {
      if (!labelled_[spot->label] && spot->box.intersects(cell.box())) open.spots.push_back(spot);
    }
    if (done_ || (open.spots.empty() && !labelled_.empty()) || cell.radius() < finest_) return false;
    solid_ = material_.body().sound(cell, cap_);
    const double thickest = solid_.ceiling.maxCoeff();
    if (thickest < 1.5 * film_) return false;

    probes_.clear();
    open.probes.made.clear();
    for (const Probe* probe : parent.probes.items) add(*probe, false, parent.tangled, open.probes);
    if (probes_.empty()) return false;
    std::sort(probes_.begin(), probes_.end(), [](const Entry& a, const Entry& b) { return a.begin < b.begin; });
    clear_probes(
        cuts_.gather(parent.cuts, cell, probes_.front().begin, last_time(), std::min(cap_, thickest), open.cuts));
    take_evidence(cell.centre, open);
    std::erase_if(probes_, [&](const Entry& entry) { return settled(*entry.probe) || cleared(entry); });
    if (probes_.empty() || sample_crease(open)) return false;
    hand_down(open);
    return true;
  }

 private:
  struct Entry {
    const Probe* probe;
    double begin;
    Sounding sounding;
    double promise = HUGE_VAL;
  };

  [[nodiscard]] double last_time() const {
    double end = 0;
    for (const Entry& entry : probes_) end = std::max(end, entry.probe->span.end);
    return end;
  }

  [[nodiscard]] bool settled(const Probe& probe) const {
    return done_ || (inquiry_.wanted == Wanted::each_move && !has_move(inquiry_.met, probe.span, false));
  }

  [[nodiscard]] bool cleared(const Entry& entry) const { return entry.promise < inquiry_.question.missed_below; }

  /// Lowers a probe's promise by a bound on the material, which gets deeper along `way`.
  bool clears(const Corners& material, const Vec3& way, Entry& entry, double at_least = -HUGE_VAL) const {
    const auto lower = [&](const Corners& probe) {
      entry.promise = std::min(entry.promise, std::max((material + probe).maxCoeff(), at_least));
      return cleared(entry);
    };
    return lower(entry.sounding.ceiling) || lower(entry.probe->facing(cell_, way));
  }

  /// By the last cover. A probe that sinks no more than a little below a floor is cleared by the wall alone.
  bool covered(Entry& entry) {
    if (clears(cuts_.cover()->ceiling, cuts_.cover()->way, entry)) return true;
    const CutList::Foot* foot = cuts_.foot();
    if (foot == nullptr) return false;
    const double sunk = std::max((foot->below + entry.probe->facing(cell_, foot->down)).maxCoeff(), 0.0);
    return sunk < inquiry_.question.missed_below && clears(foot->wall.ceiling + sunk, foot->wall.way, entry, sunk);
  }

  void add(const Probe& probe, bool is_new, bool tangled, Legacy<Probe>& to) {
    ++work_;
    if (!probe.bounds().intersects(cell_.box()) || settled(probe)) return;
    const bool partly_met = inquiry_.wanted == Wanted::each_move && has_move(inquiry_.met, probe.span, true);
    if (!probe.vague() && !partly_met) {
      Entry entry{&probe, probe.span.begin, probe.sound(cell_, finest_, cap_)};
      if (entry.sounding.ceiling.maxCoeff() < 0 || clears(solid_.ceiling, solid_.slope, entry)) return;
      if (!needs_halving(probe, tangled, cell_, finest_)) {
        if (is_new) entry.probe = to.keep(probe);
        return probes_.push_back(entry);
      }
    }
    for (const Span& half : probe.span.halves()) add(probe.over(half), true, tangled, to);
  }

  /// Drops each probe that the best cut before it clears, and all from the `horizon` on.
  void clear_probes(double horizon) {
    std::size_t kept = 0;
    for (Entry& entry : probes_) {
      if (entry.begin >= horizon) break;
      if (cuts_.cover() != nullptr && covered(entry)) continue;
      if (cuts_.improve(entry.begin)) {
        if (cuts_.leaves_only_film(solid_.ceiling)) break;
        if (covered(entry)) continue;
      }
      if (kept == 0) slopes_ = cuts_.cover() != nullptr ? cuts_.cover()->slopes : Vec3::Zero();
      probes_[kept++] = entry;
    }
    probes_.resize(kept);
  }

  /// The soundings must be of this point.
  void take_evidence(const Vec3& point, const Prospect<Probe>& open) {
    const auto spot =
        std::find_if(open.spots.begin(), open.spots.end(), [&](const Spot* one) { return one->box.contains(point); });
    if (spot == open.spots.end() && !labelled_.empty()) return;
    label_ = labelled_.empty() ? 0 : (*spot)->label;
    for (const Entry& entry : probes_) testify(*entry.probe, entry.sounding, -HUGE_VAL, point);
  }

  /// Records the moves of a probe that surely meet material at a point, which is at least `material` deep in it.
  void testify(const Probe& probe, const Sounding& sounding, double material, const Vec3& point) {
    const Span& span = probe.span;
    const double inside = span.several() ? sounding.most : sounding.sure;
    const double needed = std::max(cuts_.empty() ? -finest_ : film_, inquiry_.question.found_from - inside);
    if (inside < -film_ / 2 || solid_.sure < needed || settled(probe) || (!labelled_.empty() && labelled_[label_]))
      return;
    if (material < needed) material = std::min(solid_.sure, cuts_.clearance(span.end, needed));
    if (material < needed) return;
    if (!span.several()) return record(probe, {span, point, inside + material, label_});
    for (const Span& half : span.halves()) {
      const Probe part = probe.over(half);
      if (!part.vague()) testify(part, part.sound({point, Vec3::Zero()}, finest_, 0), material, point);
    }
  }

  void record(const Probe& probe, const Witness& witness) {
    if (inquiry_.wanted == Wanted::each_move)
      return Scout<Probe>(material_, inquiry_.tolerance, inquiry_.met, witnesses).spread(probe, witness);
    witnesses.push_back(witness);
    if (inquiry_.wanted == Wanted::each_label) {
      labelled_[witness.label] = true;
    } else {
      inquiry_.question = deeper_than(witness.depth, inquiry_.tolerance);
      done_ = inquiry_.wanted == Wanted::any || inquiry_.question.missed_below > cap_;
    }
  }

  /// Where a tool's edge follows a crease of the design, cells would have to be as small as the tolerance all along
  /// it. Returns true if the cell is small and creased, and has been judged by points of its faces and edges instead.
  bool sample_crease(const Prospect<Probe>& open) {
    if (inquiry_.design == nullptr || cell_.half.maxCoeff() > 16 * inquiry_.tolerance) return false;
    const std::vector<Vec3> points = crease_points(*inquiry_.design, cell_);
    for (const Vec3& point : points) {
      if (cell_.box().exteriorDistance(point) > finest_) continue;
      const Cell at{point, Vec3::Zero()};
      solid_ = material_.body().sound(at, 0);
      for (Entry& entry : probes_) entry.sounding = entry.probe->sound(at, finest_, 0);
      cuts_.sound(point);
      take_evidence(point, open);
    }
    return !points.empty();
  }

  void hand_down(Prospect<Probe>& open) {
    open.tangled = cuts_.hand_down(probes_.front().begin, last_time(), open.cuts);
    open.probes.items.clear();
    open.promise = 0;
    for (const Entry& entry : probes_) {
      open.probes.items.push_back(entry.probe);
      open.promise = std::max(open.promise, entry.promise);
    }
    // Along a wall or a floor nothing changes, so cells grow long that way.
    Vec3 slopes = slopes_.cwiseMax(probes_.front().sounding.slope.cwiseAbs()).cwiseMax(1.0 / 64);
    if (solid_.ceiling.minCoeff() < cap_) slopes = slopes.cwiseMax(solid_.slope.cwiseAbs());
    if (solid_.slope.isZero(0) && solid_.sure < cell_.radius()) slopes.setOnes();
    slopes.cwiseProduct(cell_.half).maxCoeff(&open.axis);
  }

  const Material& material_;
  Inquiry inquiry_;
  double cap_, finest_, film_;
  std::vector<bool> labelled_;
  bool done_ = false;
  std::size_t work_ = 0;

  // Of the cell in hand.
  Cell cell_ = {};
  Sounding solid_ = {};
  std::size_t label_ = 0;
  Vec3 slopes_ = Vec3::Zero();
  std::vector<Entry> probes_;
  CutList cuts_;
};

}  // namespace millstock::verify
