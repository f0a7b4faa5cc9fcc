// The cuts that reach a cell, and how much material they can have left in it by any time.
#pragma once

#include <algorithm>
#include <forward_list>
#include <optional>
#include <tuple>
#include <vector>

#include "millstock/verify/material.hpp"

namespace millstock::verify {

/// What a cell hands to its halves.
template <class T>
struct Legacy {
  std::vector<const T*> items = {};
  std::forward_list<T> made = {};  ///< Those of them that come from halving here.

  const T* keep(const T& half) { return &made.emplace_front(half); }
};

/// With `tangled`, probes and cuts overlap in time, and only halving can tell which came first.
template <class Mover>
bool needs_halving(const Mover& mover, bool tangled, const Cell& cell, double finest) {
  return mover.coarse(cell, finest) || (tangled && mover.length() > 2 * cell.half.maxCoeff());
}

class CutList {
 public:
  /// From when its cut is ready, no point of the cell is deeper in material than its ceiling.
  struct Cover {
    std::size_t owner;
    Corners ceiling;
    Vec3 way;     ///< Into the material.
    Vec3 slopes;  ///< The steepest along each axis.
  };

  /// The foot of a wall. Material is below its floor or beyond its wall, and one bound for both would be loose by the
  /// size of the cell.
  struct Foot {
    Corners below;
    Vec3 down;
    Cover wall;
  };

  /// Material less deep than `film` may be rounding.
  CutList(double finest, double film) : finest_(finest), film_(film) {}

  /// Takes the cuts that matter to probes from `begin` to `end`, where depth counts up to `cap`. Returns the time from
  /// which the cell is surely empty, or `end`.
  double gather(const Legacy<Cut>& from, const Cell& cell, double begin, double end, double cap, Legacy<Cut>& to) {
    cuts_.clear();
    covers_.clear();
    to.made.clear();
    cell_ = cell;
    begin_ = begin;
    horizon_ = end;
    cap_ = cap;
    ready_ = 0;
    least_ = HUGE_VAL;
    for (std::size_t i = 0; i < from.items.size() && horizon_ > begin; ++i) add(*from.items[i], false, to);
    if (horizon_ > begin)
      std::sort(cuts_.begin(), cuts_.end(), [](const Entry& a, const Entry& b) { return a.ready < b.ready; });
    return horizon_;
  }

  /// How many cuts it has ever tried.
  [[nodiscard]] std::size_t work() const { return work_; }
  [[nodiscard]] bool empty() const { return cuts_.empty(); }

  /// The last that `improve` has made, or null.
  [[nodiscard]] const Cover* cover() const { return covers_.empty() ? nullptr : &covers_.back(); }

  /// Makes a cover of the best cut that is ready by then, unless it has done so already. Time must not go back.
  bool improve(double time) {
    for (; ready_ < cuts_.size() && cuts_[ready_].ready <= time; ++ready_) {
      least_ = std::min(least_, cuts_[ready_].score);
      if (cuts_[ready_].score <= least_ + 1e-9) best_ = ready_;
    }
    if (ready_ == 0 || (!covers_.empty() && covers_.back().owner == best_)) return false;
    covers_.push_back(make_cover(best_));
    foot_sought_ = false;
    return true;
  }

  /// Of the last cover, or null if its cut has none in the cell.
  const Foot* foot() {
    if (std::exchange(foot_sought_, true)) return foot_ ? &*foot_ : nullptr;
    foot_.reset();
    const Sweep& sweep = cuts_[best_].cut->sweep;
    const std::optional<Corners> below = sweep.below_floor(cell_);
    if (!below || below->maxCoeff() < -cell_.radius() || below->minCoeff() > cap_) return nullptr;
    const Sweep wall = sweep.bottomless();
    foot_ = {*below, -sweep.axis(), make_cover(best_, wall, wall.sound(cell_, finest_, cap_))};
    return &*foot_;
  }

  /// Of the last cover. A cut may end just where the body does, or where another cut begins.
  [[nodiscard]] bool leaves_only_film(const Corners& body) const {
    const Corners& ceiling = covers_.back().ceiling;
    const auto thin = [&](const Corners& other) { return (ceiling + other).maxCoeff() < 3 * film_; };
    if (thin(ceiling) || thin(body)) return true;
    std::size_t rival = ready_;
    double least = 3 * film_;
    for (std::size_t i = 0; i < ready_; ++i) {
      const double gap = (ceiling - cuts_[i].sounding.ceiling).maxCoeff();
      if (gap < least) std::tie(rival, least) = std::pair(i, gap);
    }
    return rival < ready_ && thin(make_cover(rival).ceiling);
  }

  /// The point last sounded is at least this far from all cuts that start before `time`; or else less than `needed`.
  double clearance(double time, double needed) {
    double least = cap_;
    // The cut that was too near one probe is likely to be too near the next.
    for (std::size_t tried = 0; tried < cuts_.size(); ++tried, ++nearest_) {
      if (nearest_ >= cuts_.size()) nearest_ = 0;
      if (cuts_[nearest_].cut->starts() < time) least = std::min(least, -cuts_[nearest_].sounding.most);
      if (least < needed) break;
    }
    return least;
  }

  /// After this, only `clearance` may be asked.
  void sound(const Vec3& point) {
    for (Entry& entry : cuts_) entry.sounding = entry.cut->sweep.sound({point, Vec3::Zero()}, finest_, 0);
  }

  /// For probes from `begin` to `end`. Returns whether any cut is tangled with them.
  bool hand_down(double begin, double end, Legacy<Cut>& to) const {
    bool tangled = false;
    to.items.clear();
    for (std::size_t i = 0; i < cuts_.size(); ++i) {
      const Cut* cut = cuts_[i].cut;
      if (cut->starts() >= end || hidden(i, begin)) continue;
      to.items.push_back(cut);
      tangled |= !cut->crash && cut->ready() > begin;
      if (!covers_.empty() && covers_.front().owner == i)
        std::swap(to.items.front(), to.items.back());  // the likeliest
    }
    return tangled;
  }

 private:
  struct Entry {
    const Cut* cut;
    double ready;
    double score;  ///< Least for the one that is likeliest to empty the cell.
    Sounding sounding;
  };

  void add(const Cut& cut, bool is_new, Legacy<Cut>& to) {
    ++work_;
    if (cut.starts() >= horizon_ || cut.superseded(begin_)) return;
    if (cut.sweep.bounds().squaredExteriorDistance(cell_.box()) > cap_ * cap_) return;
    if (!cut.sweep.vague()) {
      double overhang = 0;
      const Sounding sounding = cut.sweep.sound(cell_, finest_, cap_, &overhang);
      if (sounding.ceiling.maxCoeff() < -cap_) return;
      if (sounding.sure > cell_.radius() * (1 + cut.sweep.turn())) horizon_ = std::min(horizon_, cut.ready());
      if (horizon_ <= begin_) return;
      if (!needs_halving(cut.sweep, !cut.crash && cut.ready() > begin_, cell_, finest_))
        return cuts_.push_back({is_new ? to.keep(cut) : &cut, cut.ready(), overhang - sounding.sure, sounding});
    }
    cut.sweep.for_each_half({cell_.box().min().array() - cap_, cell_.box().max().array() + cap_}, horizon_,
                            [&](const Sweep& half) {
                              add({half, cut.crash}, true, to);
                            });
  }

  [[nodiscard]] Cover make_cover(std::size_t owner) const {
    return make_cover(owner, cuts_[owner].cut->sweep, cuts_[owner].sounding);
  }

  [[nodiscard]] Cover make_cover(std::size_t owner, const Sweep& sweep, const Sounding& sounding) const {
    Cover cover{owner, {}, -sounding.slope, {}};
    cover.ceiling = sweep.clearance(cell_, finest_, cover.slopes);
    return cover;
  }

  /// Whether a cut that is ready in time takes all that this one does.
  [[nodiscard]] bool hidden(std::size_t index, double first_probe) const {
    const auto& [cut, ready, score, sounding] = cuts_[index];
    const double needed = std::max(cut->starts(), first_probe);
    const auto after = std::partition_point(covers_.begin(), covers_.end(),
                                            [&](const Cover& cover) { return cuts_[cover.owner].ready <= needed; });
    if (after == covers_.begin() || after[-1].owner == index) return false;
    const Cut& owner = *cuts_[after[-1].owner].cut;
    if (cut->crash && !owner.crash) return false;  // for flutes are dropped in favour of the whole cutter
    return (after[-1].ceiling + sounding.ceiling).maxCoeff() < finest_ || cut->sweep.repeats(owner.sweep);
  }

  double finest_, film_;
  Cell cell_ = {};
  double begin_ = 0, horizon_ = 0, cap_ = 0, least_ = 0;
  std::size_t ready_ = 0, best_ = 0;  // how many cuts `improve` has passed, and the best of them
  std::size_t work_ = 0, nearest_ = 0;
  std::vector<Entry> cuts_;
  std::vector<Cover> covers_;
  std::optional<Foot> foot_;
  bool foot_sought_ = false;
};

}  // namespace millstock::verify
