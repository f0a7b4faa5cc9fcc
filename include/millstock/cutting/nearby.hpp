// What has been swept around the tool up to one moment, for asking which points are still material.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <type_traits>
#include <vector>

#include "millstock/cutting/history.hpp"
#include "millstock/stock/heightfield/sweep_list.hpp"

namespace millstock::cutting {

inline constexpr unsigned all_points = 0xFFFF;

/// Part way along a segment. Points near it are in coordinates about the tip.
struct Moment {
  std::uint32_t segment;
  Pose pose;
  double girth;
};

/// The sweeps of one model's formulas, in single precision. Strands are opened only as points are found in them.
template <class AnySweep>
class Nearby {
 public:
  Nearby(const Trail& trail, const History& history, const Kernels& kernels)
      : trail_(trail), history_(history), kernels_(kernels) {}

  void reset(const Moment& now, std::span<const std::uint32_t> roots) {
    now_ = now;
    entries_.clear();
    sweeps_.clear();
    for (const std::uint32_t index : roots) {
      const History::Root& root = history_.root(index);
      if (root.upright != upright) continue;
      const Cutter& cutter = trail_.cutter(root.strand.first);
      for (std::uint32_t i = 0; i < (upright ? cutter.pieces.size() : cutter.solids.size()); ++i) add(root.strand, i);
    }
    roots_ = std::uint32_t(entries_.size());
  }

  /// For points in a row: returns those of the `open` ones that no sweep holds.
  unsigned sift(PointBatch& points, unsigned open) {
    holders_.clear();
    for (std::uint32_t first = 0; first < roots_ && open != 0; first += few)
      open = sift(first, std::min(few, roots_ - first), points, open);
    return open;
  }

  /// Chooses the sweeps that hold a point of the last `sift`, which is next to one that stayed open. They are what
  /// bounds the material between the two.
  void focus(int point) {
    close_.clear();
    for (const auto& [entry, held] : holders_) {
      if ((held >> point & 1) != 0) close_.push_back(sweeps_[entry]);
    }
  }

  /// Returns the points that none of the chosen sweeps holds.
  unsigned sift_closely(const PointBatch& points) {
    close_masks_.resize(close_.size());
    if (!close_.empty()) test(close_.data(), close_.size(), points, close_masks_.data());
    return std::reduce(close_masks_.begin(), close_masks_.end(), 0U, std::bit_or()) ^ all_points;
  }

  /// Keeps the sweeps that hold a point of the last `sift_closely`.
  void narrow(int point) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < close_.size(); ++i) {
      close_[kept] = close_[i];
      kept += close_masks_[i] >> point & 1U;
    }
    close_.resize(kept);
  }

 private:
  static constexpr bool upright = std::is_same_v<AnySweep, Sweep>;
  static constexpr std::uint32_t few = 8;  ///< The latest sweeps often hold all the points.
  static_assert(few >= Strand::fan);

  struct Entry {
    Strand strand;
    std::uint32_t piece;
    std::uint32_t parts = 0, part_count = 0;  ///< Among the entries, once it is opened.
  };

  void test(const AnySweep* sweeps, std::size_t count, const PointBatch& points, std::uint16_t* masks) const {
    if constexpr (upright) {
      kernels_.points_in_upright(sweeps, count, points, masks);
    } else {
      kernels_.points_in_tilted(sweeps, count, points, masks);
    }
  }

  unsigned sift(std::uint32_t first, std::uint32_t count, PointBatch& points, unsigned open) {
    const auto with_neighbours = [&] { return (open | open << 1 | open >> 1) & all_points; };
    std::array<std::uint16_t, few> masks;
    points.wanted = with_neighbours();
    test(sweeps_.data() + first, count, points, masks.data());
    for (std::uint32_t i = first; i < first + count; ++i) {
      const unsigned held = masks[i - first];
      if ((held & with_neighbours()) == 0) continue;
      if (entries_[i].strand.size() == 1) {
        holders_.emplace_back(i, held);
        open &= ~held;
      } else {
        if (entries_[i].parts == 0) unfold(i);
        open = sift(entries_[i].parts, entries_[i].part_count, points, open);
      }
    }
    return open;
  }

  void unfold(std::size_t index) {
    const Entry entry = entries_[index];
    const auto first = std::uint32_t(entries_.size());
    for (std::uint32_t i = 0; i < entry.strand.part_count(); ++i) add(history_.part(entry.strand, i), entry.piece);
    entries_[index].parts = first;
    entries_[index].part_count = std::uint32_t(entries_.size()) - first;
  }

  void add(const Strand& strand, std::uint32_t piece) {
    if (strand.first > now_.segment) return;
    const Cutter& cutter = trail_.cutter(strand.first);
    const bool single = strand.size() == 1, current = single && strand.last == now_.segment;
    const Pose from = trail_.pose(strand.first - 1), to = current ? now_.pose : trail_.pose(strand.last);
    // The tool's surface is on that of its last few sweeps, and rounding must not put it inside them.
    const bool recent = single && trail_.travel(now_.segment - 1) - trail_.travel(strand.last) < now_.girth / 2;
    const double growth = recent ? -voxel::shrink - trail_.stray(cutter, from, to) : strand.slack;
    if constexpr (upright) {
      Sweep sweep = sweep_pattern(grown(cutter.pieces[piece], growth), 0);
      sweep.cover = sweep.radius * sweep.radius;
      if (!lay_along(sweep, from.tip, to.tip, now_.pose.tip, max_tool_size)) return;
      sweeps_.push_back(sweep);
    } else {
      const voxel::Segment segment = voxel::make_segment(from, to, Trail::turn(from, to), {}, now_.pose.tip, 1);
      sweeps_.push_back(
          voxel::make_sweep(segment, grown(cutter.solids[piece], growth + voxel::shrink), Vec3::Zero(), 1));
    }
    entries_.push_back({strand, piece});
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
  Moment now_ = {};
  std::vector<Entry> entries_;  // the roots first
  Buffer<AnySweep> sweeps_;     // one for each entry
  std::uint32_t roots_ = 0;
  std::vector<std::pair<std::uint32_t, unsigned>> holders_;  // entries of one segment, and the points in each
  Buffer<AnySweep> close_;
  std::vector<std::uint16_t> close_masks_;
};

}  // namespace millstock::cutting
