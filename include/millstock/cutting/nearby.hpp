// What has been swept around the tool, for asking which points are still material.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include "millstock/cutting/history.hpp"
#include "millstock/cutting/row.hpp"
#include "millstock/stock/heightfield/placing.hpp"

namespace millstock::cutting {

/// The sweeps of one model's formulas, in single precision about an origin. Strands are opened only as points are
/// found in them, and stay open for later moments.
///
/// Few sweeps bound the material, and they change slowly round the tool and along the path. So those that have lately
/// done so are **known**, and are tried first.
template <class AnySweep>
class Nearby {
 public:
  Nearby(const Trail& trail, const History& history, const Kernels& kernels)
      : trail_(trail), history_(history), kernels_(kernels) {}

  [[nodiscard]] bool crowded() const { return entries_.size() > capacity; }

  /// Forgets everything.
  void move_to(const Vec3& origin) {
    origin_ = origin;
    if (!entries_.empty()) laid_.fill({});
    entries_.clear();
    sweeps_.clear();
    known_.clear();
  }

  /// Of the known sweeps, keeps those that were useful at the last moment and are the same at this.
  void begin(const Moment& now) {
    now_ = &now;
    roots_.clear();
    known_.keep([&](std::size_t i) {
      Entry& entry = entries_[known_.entries[i]];
      entry.known = std::exchange(entry.useful, false) && !entry.in_wake && entry.strand.last < now.wake;
      return entry.known;
    });
  }

  /// Starts on a row of points, and closes what the known sweeps hold.
  void sift_known(PointBatch& points, Open& open) {
    holders_.clear();
    for_each_holder(known_, points, open, [&](std::uint32_t index, unsigned held) { close(index, held, open); });
  }

  /// Once a moment, before `sift_all`.
  void add_root(std::uint32_t index) {
    const Strand& strand = history_.root(index).strand;
    const Cutter& cutter = trail_.cutter(strand.first);
    Laid fleeting;
    Laid& laid = strand.last < now_->wake ? laid_[index % laid_.size()] : fleeting;
    if (laid.root != index) {
      laid = {index, std::uint32_t(entries_.size())};
      for (std::uint32_t i = 0; i < (upright ? cutter.pieces.size() : cutter.solids.size()); ++i) add(strand, i);
      laid.end = std::uint32_t(entries_.size());
    }
    for (std::uint32_t i = laid.first; i < laid.end; ++i) roots_.add(i, sweeps_[i]);
  }

  /// Goes on from `sift_known` with every other sweep.
  void sift_all(PointBatch& points, Open& open) {
    for_each_holder(roots_, points, open,
                    [&](std::uint32_t index, unsigned held) { descend(index, held, points, open); });
  }

  /// Chooses the sweeps that hold a point of the last row, which is next to one that stayed open. They are what bounds
  /// the material between the two.
  void focus(int point) {
    close_.clear();
    for (const auto& [index, held] : holders_) {
      if ((held >> point & 1) == 0) continue;
      close_.add(index, sweeps_[index]);
      remember(index);
    }
  }

  /// Returns the points that none of the chosen sweeps holds.
  unsigned sift_closely(const PointBatch& points) {
    close_masks_.resize(close_.size());
    if (close_.size() > 0) test(close_.sweeps.data(), close_.size(), points, close_masks_.data());
    return std::reduce(close_masks_.begin(), close_masks_.end(), 0U, std::bit_or()) ^ all_points;
  }

  /// Keeps the sweeps that hold a point of the last `sift_closely`.
  void narrow(int point) {
    close_.keep([&](std::size_t i) { return (close_masks_[i] >> point & 1U) != 0; });
  }

 private:
  static constexpr bool upright = std::is_same_v<AnySweep, Sweep>;
  static constexpr std::size_t capacity = 4096;
  static constexpr float straight = 1e-6F;  ///< A strand with less slack is its chord.
  static constexpr std::uint32_t few = 8;   ///< The first sweeps often hold all the points.
  static_assert(few >= Strand::fan);

  struct Entry {
    Strand strand;
    std::uint32_t piece;
    bool exact;  ///< Whether its sweep is the strand's own, and not a bound.
    bool in_wake;
    bool known = false;
    bool useful = false;                      ///< Whether it has closed anything at this moment.
    std::uint32_t parts = 0, part_count = 0;  ///< Among the entries, once it is opened.
  };

  /// Some of the entries, with their sweeps side by side for the kernels.
  struct Choice {
    std::vector<std::uint32_t> entries;
    Buffer<AnySweep> sweeps;

    [[nodiscard]] std::size_t size() const { return entries.size(); }

    void clear() {
      entries.clear();
      sweeps.clear();
    }

    void add(std::uint32_t index, const AnySweep& sweep) {
      entries.push_back(index);
      sweeps.push_back(sweep);
    }

    template <class Test>
    void keep(const Test& wanted) {
      std::size_t kept = 0;
      for (std::size_t i = 0; i < size(); ++i) {
        entries[kept] = entries[i];
        sweeps[kept] = sweeps[i];
        kept += std::size_t{wanted(i)};
      }
      entries.resize(kept);
      sweeps.resize(kept);
    }
  };

  /// The entries of a root that is wholly before the wake.
  struct Laid {
    std::uint32_t root = no_move, first = 0, end = 0;
  };

  void test(const AnySweep* sweeps, std::size_t count, const PointBatch& points, std::uint16_t* masks) const {
    if constexpr (upright) {
      kernels_.points_in_upright(sweeps, count, points, masks);
    } else {
      kernels_.points_in_tilted(sweeps, count, points, masks);
    }
  }

  /// Calls `visit(i, held)` for each of a few sweeps that holds an end of an open gap. That may close gaps.
  template <class Visit>
  void for_each_holder(const AnySweep* sweeps, std::uint32_t count, PointBatch& points, const Open& open,
                       const Visit& visit) {
    std::array<std::uint16_t, few> masks;
    points.wanted = open.ends();
    test(sweeps, count, points, masks.data());
    for (std::uint32_t i = 0; i < count; ++i) {
      if ((masks[i] & open.ends()) != 0) visit(i, masks[i]);
    }
  }

  template <class Visit>
  void for_each_holder(const Choice& choice, PointBatch& points, const Open& open, const Visit& visit) {
    for (std::uint32_t first = 0; first < choice.size() && open.gaps != 0; first += few) {
      for_each_holder(&choice.sweeps[first], std::min(few, std::uint32_t(choice.size()) - first), points, open,
                      [&](std::uint32_t i, unsigned held) { visit(choice.entries[first + i], held); });
    }
  }

  void descend(std::uint32_t index, unsigned held, PointBatch& points, Open& open) {
    if (entries_[index].exact) {
      if (!entries_[index].known) close(index, held, open);
      return;
    }
    if (entries_[index].parts == 0) unfold(index);
    const std::uint32_t first = entries_[index].parts;
    for_each_holder(sweeps_.data() + first, entries_[index].part_count, points, open,
                    [&](std::uint32_t i, unsigned part_held) { descend(first + i, part_held, points, open); });
  }

  void close(std::uint32_t index, unsigned held, Open& open) {
    holders_.emplace_back(index, held);
    if (!open.close(held)) return;
    remember(index);
    entries_[index].useful = true;
  }

  void remember(std::uint32_t index) {
    if (!std::exchange(entries_[index].known, true)) known_.add(index, sweeps_[index]);
  }

  void unfold(std::size_t index) {
    const Entry entry = entries_[index];
    const auto first = std::uint32_t(entries_.size());
    for (std::uint32_t i = entry.strand.part_count(); i-- > 0;) add(history_.part(entry.strand, i), entry.piece);
    entries_[index].parts = first;
    entries_[index].part_count = std::uint32_t(entries_.size()) - first;
  }

  void add(const Strand& strand, std::uint32_t piece) {
    if (strand.first > now_->segment) return;
    const Cutter& cutter = trail_.cutter(strand.first);
    const bool exact = strand.size() == 1 || (strand.slack < straight && strand.last < now_->wake);
    const bool in_wake = exact && strand.last >= now_->wake;
    const Pose from = trail_.pose(strand.first - 1);
    const Pose to = exact && strand.last == now_->segment ? now_->pose : trail_.pose(strand.last);
    // Rounding must not put the tool's surface inside the sweeps that it lies on.
    const double growth = in_wake ? -voxel::shrink - stray(from, to, trail_.lever(strand.last)) : strand.slack;
    if constexpr (upright) {
      Sweep sweep = sweep_pattern(grown(cutter.pieces[piece], growth), 0);
      sweep.cover = sweep.radius * sweep.radius;
      if (!lay_along(sweep, from.tip, to.tip, origin_, 2 * max_tool_size)) return;
      sweeps_.push_back(sweep);
    } else {
      const voxel::Segment segment = voxel::make_segment(from, to, turn_of(from, to), {}, origin_, 1);
      sweeps_.push_back(
          voxel::make_sweep(segment, grown(cutter.solids[piece], growth + voxel::shrink), Vec3::Zero(), 1));
    }
    entries_.push_back({strand, piece, exact, in_wake});
  }

  static Piece grown(Piece piece, double by) {
    piece.lift -= by;
    piece.radius += by;
    (piece.rounded ? piece.rise : piece.flat_radius) += by;
    return piece;
  }

  static Solid grown(Solid solid, double by) {
    solid.round += by;
    solid.low -= by;
    solid.high += by;
    solid.radius += by;
    return solid;
  }

  const Trail& trail_;
  const History& history_;
  const Kernels& kernels_;
  const Moment* now_ = nullptr;
  Vec3 origin_ = Vec3::Zero();
  std::vector<Entry> entries_;
  Buffer<AnySweep> sweeps_;      // one for each entry
  std::array<Laid, 2048> laid_;  // by the root's index; a collision costs only time
  Choice known_, roots_, close_;
  std::vector<std::pair<std::uint32_t, unsigned>> holders_;  // exact entries, and the points of the row in each
  std::vector<std::uint16_t> close_masks_;
};

}  // namespace millstock::cutting
