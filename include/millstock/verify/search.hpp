// Finds where moving solids, the probes, meet material: a body, less what has been cut from it by then.
//
// A point that is a deep in a probe and b deep in the material shows an overlap of a + b. Cells are halved until each
// either has such a point at its centre, or cannot hold one: a probe's depth is nowhere above a plane, and the
// material's nowhere above the corners of any one earlier cut. No grid limits what is found.
#pragma once

#include <algorithm>
#include <atomic>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "millstock/verify/cuts.hpp"
#include "millstock/verify/inquiry.hpp"

namespace millstock::verify {

/// What may matter in a cell.
template <class Probe>
struct Prospect {
  Cell cell = {};
  int axis = 0;          ///< To halve it along.
  bool tangled = false;  ///< See `needs_halving`.
  Legacy<Asked<Probe>> probes = {};
  Legacy<Cut> cuts = {};
  std::vector<const Spot*> spots = {};
};

/// One thread's search. A probe has the members of `Sweep` that are used here.
template <class Probe>
class Searcher {
 public:
  std::vector<Witness> witnesses;

  Searcher(const Body& body, const Inquiry& inquiry)
      : body_(body),
        inquiry_(inquiry),
        finest_(inquiry.tolerance / 64),
        film_(inquiry.tolerance / 4),
        efforts_(inquiry.questions.size(), inquiry.effort),
        met_(inquiry.moves, '\0'),
        labelled_(inquiry.spots.size()),
        cuts_(finest_, film_) {}

  /// Halves cells at most `levels` times or, given 0, until it first finds that a move meets material. Returns whether
  /// nothing is left open. Calls `poll()` now and then, which may throw.
  bool search(const Prospect<Probe>& parent, std::size_t levels, const std::function<void()>& poll,
              std::size_t depth = 0) {
    if (++visits_ % 256 == 0) poll();
    if (levels == 0 ? any_met_ : depth == levels) return false;
    if (levels_.size() == depth) levels_.emplace_back();
    bool closed = true;
    for (const int side : {-1, 1}) {
      if (narrow(parent, parent.cell.part(parent.axis, side), levels_[depth]))
        closed &= search(levels_[depth], levels, poll, depth + 1);
    }
    return closed;
  }

  /// Takes note of a witness, which may be another searcher's.
  void learn(const Witness& witness) {
    if (!labelled_.empty()) {
      labelled_[witness.label] = true;
    } else if (inquiry_.questions[witness.question].each_move) {
      met_[std::size_t(witness.span.begin)] = 1;
      any_met_ = true;
    } else {
      efforts_[witness.question] = 0;
    }
  }

  /// Returns whether anything is left open in the cell. `open` may point into `parent`.
  bool narrow(const Prospect<Probe>& parent, const Cell& cell, Prospect<Probe>& open) {
    open.cell = cell_ = cell;
    open.spots.clear();
    for (const Spot* spot : parent.spots) {
      if (!labelled_[spot->label] && spot->box.intersects(cell.box())) open.spots.push_back(spot);
    }
    if ((open.spots.empty() && !labelled_.empty()) || cell.radius() < finest_) return false;
    cap_ = 0;
    for (const Asked<Probe>* asked : parent.probes.items) cap_ = std::max(cap_, question(*asked).missed_below);
    solid_ = body_.sound(cell, cap_);
    if (solid_.ceiling.maxCoeff() < 1.5 * film_) return false;

    probes_.clear();
    open.probes.made.clear();
    for (const Asked<Probe>* asked : parent.probes.items) add(*asked, parent.tangled, open.probes);
    if (probes_.empty()) return false;
    std::sort(probes_.begin(), probes_.end(), [](const Entry& a, const Entry& b) { return a.begin < b.begin; });
    clear_probes(cuts_.gather(parent.cuts, cell, probes_.front().begin, last_time(), cap_, open.cuts));
    take_evidence(cell.centre, open);
    std::erase_if(probes_, [&](const Entry& probe) { return settled(*probe.asked); });
    if (probes_.empty() || sample_crease(open)) return false;
    hand_down(open);
    return true;
  }

 private:
  struct Entry {
    const Asked<Probe>* asked;
    double begin;
    Sounding sounding;
  };

  [[nodiscard]] const Question& question(const Asked<Probe>& asked) const { return inquiry_.questions[asked.question]; }

  [[nodiscard]] double last_time() const {
    double end = 0;
    for (const Entry& probe : probes_) end = std::max(end, probe.asked->probe.span.end);
    return end;
  }

  /// Only where each move is asked about.
  [[nodiscard]] bool has_move(const Span& span, bool met) const {
    const auto first = std::size_t(span.begin), end = std::size_t(std::ceil(span.end));
    return std::string_view(met_).substr(first, end - first).find(char(met)) != std::string_view::npos;
  }

  [[nodiscard]] bool settled(const Asked<Probe>& asked) const {
    return efforts_[asked.question] == 0 || (question(asked).each_move && !has_move(asked.probe.span, false));
  }

  /// The material gets deeper along `way`.
  [[nodiscard]] bool clears(const Corners& material, const Vec3& way, const Entry& probe) const {
    const double enough = question(*probe.asked).missed_below;
    return (material + probe.sounding.ceiling).maxCoeff() < enough ||
           (material + probe.asked->probe.facing(cell_, way)).maxCoeff() < enough;
  }

  /// By the last cover. A probe that sinks no more than a little below a floor is cleared by the wall alone.
  [[nodiscard]] bool covered(const Entry& probe) {
    if (clears(cuts_.cover()->ceiling, cuts_.cover()->way, probe)) return true;
    const CutList::Foot* foot = cuts_.foot();
    if (foot == nullptr) return false;
    const double sunk = std::max((foot->below + probe.asked->probe.facing(cell_, foot->down)).maxCoeff(), 0.0);
    return sunk < question(*probe.asked).missed_below && clears(foot->wall.ceiling + sunk, foot->wall.way, probe);
  }

  void add(const Asked<Probe>& asked, bool tangled, Legacy<Asked<Probe>>& to) {
    const Probe& probe = asked.probe;
    if (!probe.bounds().intersects(cell_.box()) || settled(asked)) return;
    if (!probe.vague()) {
      const Entry entry{&asked, probe.span.begin, probe.sound(cell_, finest_, cap_)};
      if (entry.sounding.ceiling.maxCoeff() < 0 || clears(solid_.ceiling, solid_.slope, entry)) return;
      const bool partly_met = question(asked).each_move && has_move(probe.span, true);
      if (!partly_met && !needs_halving(probe, tangled, cell_, finest_)) return probes_.push_back(entry);
    }
    for (const Span& half : probe.span.halves()) {
      to.made.push_back({probe.over(half), asked.question});
      add(to.made.back(), tangled, to);
    }
  }

  /// Drops each probe that the best cut before it clears, and all from the `horizon` on.
  void clear_probes(double horizon) {
    std::size_t kept = 0;
    for (const Entry& probe : probes_) {
      if (probe.begin >= horizon) break;
      if (cuts_.cover() != nullptr && covered(probe)) continue;
      if (cuts_.improve(probe.begin)) {
        if (cuts_.leaves_only_film(solid_.ceiling)) break;
        if (covered(probe)) continue;
      }
      if (kept == 0) slopes_ = cuts_.cover() != nullptr ? cuts_.cover()->slopes : Vec3::Zero();
      probes_[kept++] = probe;
    }
    probes_.resize(kept);
  }

  /// The soundings must be of this point.
  void take_evidence(const Vec3& point, const Prospect<Probe>& open) {
    const auto spot =
        std::find_if(open.spots.begin(), open.spots.end(), [&](const Spot* one) { return one->box.contains(point); });
    if (spot == open.spots.end() && !labelled_.empty()) return;
    label_ = labelled_.empty() ? 0 : (*spot)->label;
    for (const Entry& probe : probes_) testify(*probe.asked, probe.sounding, -HUGE_VAL, point);
  }

  /// Records the moves of a probe that surely meet material at a point, which is at least `material` deep in it.
  void testify(const Asked<Probe>& asked, const Sounding& sounding, double material, const Vec3& point) {
    const Span& span = asked.probe.span;
    const double inside = span.several() ? sounding.most : sounding.sure;
    const double needed = std::max(cuts_.empty() ? -finest_ : film_, question(asked).found_from - inside);
    if (inside < -film_ / 2 || solid_.sure < needed || settled(asked) || (!labelled_.empty() && labelled_[label_]))
      return;
    if (material < needed) material = std::min(solid_.sure, cuts_.clearance(span.end, needed));
    if (material < needed) return;
    if (span.several()) {
      for (const Span& half : span.halves()) {
        const Asked<Probe> part{asked.probe.over(half), asked.question};
        if (!part.probe.vague()) testify(part, part.probe.sound({point, Vec3::Zero()}, finest_, 0), material, point);
      }
      return;
    }
    learn(witnesses.emplace_back(Witness{asked.question, label_, span, point, inside + material}));
  }

  /// Where a tool's edge follows a crease of the design, cells would have to be as small as the tolerance all along
  /// it. Returns true if the cell is small and creased, and has been judged by points of its faces and edges instead.
  bool sample_crease(const Prospect<Probe>& open) {
    if (inquiry_.design == nullptr || cell_.half.maxCoeff() > 16 * inquiry_.tolerance) return false;
    const std::vector<Vec3> points = crease_points(*inquiry_.design, cell_);
    for (const Vec3& point : points) {
      if (cell_.box().exteriorDistance(point) > finest_) continue;
      const Cell at{point, Vec3::Zero()};
      solid_ = body_.sound(at, 0);
      for (Entry& probe : probes_) probe.sounding = probe.asked->probe.sound(at, finest_, 0);
      cuts_.sound(point);
      take_evidence(point, open);
    }
    return !points.empty();
  }

  void hand_down(Prospect<Probe>& open) {
    open.tangled = cuts_.hand_down(probes_.front().begin, last_time(), open.cuts);
    open.probes.items.clear();
    for (const Entry& probe : probes_) {
      std::size_t& effort = efforts_[probe.asked->question];
      if (effort > 0 && (open.probes.items.empty() || open.probes.items.back()->question != probe.asked->question))
        --effort;
      open.probes.items.push_back(probe.asked);
    }
    // Along a wall or a floor nothing changes, so cells grow long that way.
    Vec3 slopes = slopes_.cwiseMax(probes_.front().sounding.slope.cwiseAbs()).cwiseMax(1.0 / 64);
    if (solid_.ceiling.minCoeff() < cap_) slopes = slopes.cwiseMax(solid_.slope.cwiseAbs());
    if (solid_.slope.isZero(0) && solid_.sure < cell_.radius()) slopes.setOnes();
    slopes.cwiseProduct(cell_.half).maxCoeff(&open.axis);
  }

  const Body& body_;
  const Inquiry& inquiry_;
  double finest_, film_;
  std::vector<std::size_t> efforts_;
  std::string met_;  // a flag for each move; bytes are quick to search
  std::vector<bool> labelled_;
  std::deque<Prospect<Probe>> levels_;
  std::size_t visits_ = 0;
  bool any_met_ = false;

  // Of the cell in hand.
  Cell cell_ = {};
  double cap_ = 0;  // depth in material counts up to this
  Sounding solid_ = {};
  std::size_t label_ = 0;
  Vec3 slopes_ = Vec3::Zero();
  std::vector<Entry> probes_;
  CutList cuts_;
};

/// The witnesses are the same on any number of threads.
///
/// Going straight down is quickest where nothing meets. But it comes upon each move at the fringe of its contact, in
/// the finest cells, where one coarse cell would serve many. So a share that finds one starts again, a few levels at a
/// time.
template <class Probe>
std::vector<Witness> search(const Material& material, const Box& place, const std::vector<Asked<Probe>>& probes,
                            const Inquiry& inquiry, const Task& task) {
  constexpr std::size_t shares = 16;
  if (probes.empty() || place.isEmpty()) return {};
  Searcher<Probe> first(material.body, inquiry);
  Prospect<Probe> all;
  for (const Asked<Probe>& asked : probes) all.probes.items.push_back(&asked);
  for (const Cut& cut : material.cuts) all.cuts.items.push_back(&cut);
  for (const Spot& spot : inquiry.spots) all.spots.push_back(&spot);
  std::deque<Prospect<Probe>> prospects;
  const auto open = [&](const Prospect<Probe>& parent, const Cell& cell) {
    if (!first.narrow(parent, cell, prospects.emplace_back())) prospects.pop_back();
  };
  open(all, {place.center(), place.sizes() / 2});
  std::size_t next = 0;
  for (; next < std::min(prospects.size(), 8 * shares) && prospects.size() - next < shares; ++next) {
    for (const int side : {-1, 1}) open(prospects[next], prospects[next].cell.part(prospects[next].axis, side));
  }

  std::vector<Witness> witnesses = std::exchange(first.witnesses, {});
  std::vector<const Prospect<Probe>*> pending;
  for (; next < prospects.size(); ++next) pending.push_back(&prospects[next]);
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<bool> stopped = false;
  for (const std::size_t levels : {0U, 6U, 10U, 14U, 18U, 22U, ~0U}) {
    std::vector<std::vector<Witness>> found(pending.size());
    parallel_for(task, pending.size(), [&] {
      return [&](std::size_t i) {
        const auto poll = [&] {
          if (stopped) throw Error(Fault::cancelled, "cancelled");
          try {
            if (std::this_thread::get_id() == caller) task.report(double(i) / double(found.size()));
          } catch (...) {
            stopped = true;
            throw;
          }
        };
        Searcher<Probe> searcher = first;
        if (searcher.search(*pending[i], levels, poll)) pending[i] = nullptr;
        found[i] = std::move(searcher.witnesses);
      };
    });
    for (const std::vector<Witness>& more : found) {
      for (const Witness& witness : more) first.learn(witnesses.emplace_back(witness));
    }
    if (std::erase(pending, nullptr) == found.size()) break;
  }
  return witnesses;
}

}  // namespace millstock::verify
