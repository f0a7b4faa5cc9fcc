// The steps of a heightfield cut, over any lane type L. The lanes are the 16 children of a node, and candidates
// pass through them one at a time, so nothing is ever reduced or compacted across a vector.
#pragma once

#include "millstock/stock/heightfield/rules.hpp"

namespace millstock::kernel {

template <class L>
MILLSTOCK_INLINE Places<L> samples_of(const Node& leaf, int lane) {
  return {leaf, load<L>(columns + lane), load<L>(rows + lane), 0, 0};
}

inline constexpr std::size_t ring_size = 16;

/// A plane is one long chain of roots and quotients, and the processor cannot see past it to the next. So each turn
/// of this loop calls every `stage(index, place)` with a different index. They hand on their work in a ring's place.
template <class... Stage>
MILLSTOCK_INLINE void overlap(std::size_t count, const Stage&... stage) {
  constexpr std::size_t lag = 3, span = (sizeof...(Stage) - 1) * lag;
  static_assert(span < ring_size);
  for (std::size_t turn = 0; turn < count + span; ++turn) {
    std::size_t i = turn + lag;
    ((i -= lag, i < count ? stage(i, i % ring_size) : void()), ...);  // before a stage starts, its index wraps round
  }
}

template <class L>
class Pruner {
 public:
  using F = Float<L>;

  MILLSTOCK_INLINE Pruner(const Node& node, int lane, const Sweep* sweeps, Candidates candidates, float* planes)
      : squares_(node, load<L>(columns + lane), load<L>(rows + lane)),
        sweeps_(sweeps),
        candidates_(candidates),
        planes_(planes) {}

  /// Stores each candidate's plane, and finds each child's best: the lowest of those that cover it whole.
  MILLSTOCK_INLINE void bound(F peak) {
    for (std::size_t first = 0, end = 0; first < candidates_.count; first = end) {
      const Sweep& sweep = candidate(first);
      // A stretch is a range of sweeps with one piece, and most lists are one stretch.
      end = candidate(candidates_.count - 1).stretch == sweep.stretch ? candidates_.count : first + 1;
      while (end < candidates_.count && candidate(end).stretch == sweep.stretch) ++end;
      if (sweep.form == Form::flat) bound_stretch<Form::flat>(first, end - first, peak);
      if (sweep.form == Form::ball) bound_stretch<Form::ball>(first, end - first, peak);
      if (sweep.form == Form::cone) bound_stretch<Form::cone>(first, end - first, peak);
      if (sweep.form == Form::bull) bound_stretch<Form::bull>(first, end - first, peak);
    }
  }

  /// Writes a bit for each candidate that stays, 32 to a word, with the words of one child 16 apart.
  MILLSTOCK_INLINE void sift(F peak, float* words) const {
    F corners[4];
    best_corners(corners);
    F ceiling = peak - F(height_tie);
    if (L::bits(L::max(L::max(corners[0], corners[1]), L::max(corners[2], corners[3])) >= ceiling) != 0) {
      sift<true>(corners, ceiling, words);
    } else {
      sift<false>(corners, ceiling, words);
    }
  }

 private:
  [[nodiscard]] MILLSTOCK_INLINE const Sweep& candidate(std::size_t i) const { return sweeps_[candidates_.items[i]]; }

  /// The stock's peak drops candidates too, but only where the best is not below it anyway.
  template <bool by_peak>
  MILLSTOCK_INLINE void sift(const F* corners, F ceiling, float* words) const {
    const float* plane = planes_;
    F best = best_;
    for (std::size_t first = 0; first < candidates_.count; first += 32, words += 16) {
      const std::size_t count = candidates_.count - first < 32 ? candidates_.count - first : 32;
      F best_here = best - F(float(first));
      F word(0.0F);
      for (std::size_t i = 0; i < count; ++i, plane += 3 * L::width) {
        Bound<L> stored{load<L>(plane), load<L>(plane + L::width), load<L>(plane + 2 * L::width), F(0.0F)};
        F position(steps.index[i]);
        auto kept = stays<L, by_peak>(stored, corners, position < best_here, position == best_here, ceiling);
        word = L::select(kept, L::bit_or(word, broadcast_bits<L>(steps.bit[i])), word);
      }
      store<L>(words, word);
    }
  }

  template <Form form>
  MILLSTOCK_INLINE void bound_stretch(std::size_t first, std::size_t count, F peak) {
    Reaches<L> reaches(candidate(first).radius, squares_.half, squares_.cell);
    F ceiling = peak - F(height_tie);

    envelope::Anchor<L> anchors[ring_size];
    envelope::Contact<L> contacts[ring_size];
    F distances[ring_size], leads[ring_size];
    F lowest = lowest_, best = best_, position = F(float(first)), x = squares_.x, y = squares_.y;
    float* stored = planes_ + 3 * L::width * first;
    const auto sweep = [sweeps = sweeps_, items = candidates_.items + first](std::size_t i) {
      return envelope::broadcast<L>(sweeps[items[i]]);
    };
    overlap(
        count,
        [&](std::size_t i, std::size_t at) {
          envelope::Point<L> point = envelope::locate<L>(sweep(i), x, y);
          anchors[at] = envelope::anchor<L>(point, reaches.tightness);
          distances[at] = point.distance;
        },
        [&](std::size_t i, std::size_t at) { leads[at] = envelope::lead<L, form>(sweep(i), anchors[at].v); },
        [&](std::size_t i, std::size_t at) {
          contacts[at] = envelope::touch<L, form>(sweep(i), anchors[at].u, anchors[at].v, leads[at]);
        },
        [&, half = squares_.half](std::size_t i, std::size_t at) {
          Bound<L> plane = kernel::bound<L>(sweep(i), anchors[at], contacts[at], distances[at], reaches, half, ceiling);
          store<L>(stored, plane.height);
          store<L>(stored + L::width, plane.main);
          store<L>(stored + 2 * L::width, plane.other);
          best = L::select(plane.offer + F(height_tie) < lowest, position, best);
          lowest = L::min(plane.offer, lowest);
          stored += 3 * L::width;
          position = position + F(1.0F);
        });
    lowest_ = lowest;
    best_ = best;
  }

  /// They are `far` where a child has no best.
  MILLSTOCK_INLINE void best_corners(F* corners) const {
    for (int corner = 0; corner < 4; ++corner) corners[corner] = F(far);
    auto found = best_ >= F(0.0F);
    if (L::bits(found) == 0) return;

    constexpr int fields = sizeof(SweepOf<float>) / sizeof(float);
    alignas(64) float best[L::width], forms[L::width], gathered[fields][L::width];
    store<L>(best, L::max(best_, F(0.0F)));
    for (int lane = 0; lane < L::width; ++lane) {
      const Sweep& sweep = candidate(std::size_t(best[lane]));
      float values[fields];
      std::memcpy(values, static_cast<const SweepOf<float>*>(&sweep), sizeof values);
      for (int field = 0; field < fields; ++field) gathered[field][lane] = values[field];
      forms[lane] = float(int(sweep.form));
    }
    envelope::Sweeps<L> s;
    std::memcpy(static_cast<void*>(&s), gathered, sizeof s);
    for (int form = 0; form < 4; ++form) {
      auto mine = found && load<L>(forms) == F(float(form));
      if (L::bits(mine) == 0) continue;
      for (int corner = 0; corner < 4; ++corner)
        corners[corner] = L::select(mine, squares_.corner_height(Form(form), s, corner), corners[corner]);
    }
  }

  Squares<L> squares_;
  F lowest_ = F(far), best_ = F(-1.0F);
  const Sweep* sweeps_;
  Candidates candidates_;
  float* planes_;
};

template <class L>
void prune(const Node& node, const Sweep* sweeps, Candidates candidates, const float* peaks, float* scratch,
           std::uint16_t* items, Candidates* children) {
  const std::size_t pairs = (candidates.count + 63) / 64;
  float* words = scratch;
  std::memset(words + 32 * pairs - 16, 0, 16 * sizeof(float));
  for (int lane = 0; lane < 16; lane += L::width) {
    Pruner<L> pruner(node, lane, sweeps, candidates, words + 32 * pairs);
    pruner.bound(load<L>(peaks + lane));
    pruner.sift(load<L>(peaks + lane), words + lane);
  }
  for (int child = 0; child < 16; ++child) {
    const std::uint16_t* first = items;
    for (std::size_t pair = 0; pair < pairs; ++pair) {
      std::uint32_t low = 0, high = 0;
      std::memcpy(&low, words + 32 * pair + child, sizeof low);
      std::memcpy(&high, words + 32 * pair + 16 + child, sizeof high);
      for (std::uint64_t word = std::uint64_t{high} << 32 | low; word != 0; word &= word - 1) {
        *items++ = candidates.items[64 * pair + std::size_t(L::lowest_bit(word))];
      }
    }
    children[child] = {first, std::size_t(items - first)};
  }
}

template <class L>
void find_peaks(const float* heights, float* peaks) {
  for (std::size_t leaf = 0; leaf < 16; ++leaf) peaks[leaf] = highest<L, 16>(heights + 16 * leaf);
}

template <class L>
Lowered lower(const Node& group, const Sweep* sweeps, const Candidates* leaves, float* heights, float* makers) {
  using F = Float<L>;
  Lowered lowered{};
  for (int leaf = 0; leaf < 16; ++leaf) {
    const Node node = child_of<L>(group, leaf);
    for (int lane = 0; lane < 16; lane += L::width) {
      const int first = 16 * leaf + lane;
      Places<L> samples = samples_of<L>(node, lane);
      F before = load<L>(heights + first), maker(-1.0F);
      Lowest<L> lowest(before);
      for (std::size_t i = 0; i < leaves[leaf].count; ++i) {
        const int index = leaves[leaf].items[i];
        maker = L::select(lowest.cut(sweeps[index], samples), F(float(index)), maker);
      }
      store<L>(heights + first, lowest.height);
      store<L>(makers + first, maker);
      lowered.any |= L::bits(lowest.height < before) != 0;
      lowered.exposed[leaf] |= std::uint16_t(L::bits(lowest.exposed()) << lane);
    }
  }
  lowered.peak = highest<L, 256>(heights);
  return lowered;
}

template <class L>
std::size_t find_rims(const Node& leaf, const Sweep* sweeps, Candidates candidates, unsigned samples, float* floors,
                      Rim* rims) {
  using F = Float<L>;
  const Rim* first = rims;
  for (int lane = 0; lane < 16; lane += L::width) {
    Places<L> here = samples_of<L>(leaf, lane);
    for (std::size_t i = 0; i < candidates.count; ++i) {
      const Sweep& sweep = sweeps[candidates.items[i]];
      Over<L> over(sweep, here);
      for (std::uint32_t direction = 0; direction < 4; ++direction) {
        float* floor = floors + std::size_t{16} * direction + lane;
        auto ends = over.ends(direction, leaf.cell);
        store<L>(floor, L::min(load<L>(floor), L::select(ends, F(far), over.level)));
        unsigned rest = samples >> lane & L::bits(ends && over.level < load<L>(floor));
        if (rest == 0) continue;
        envelope::Exit<L> exit = over.exit(direction, leaf.cell);
        alignas(64) float reach[L::width], foot[L::width], level[L::width];
        store<L>(reach, exit.distance);
        store<L>(foot, exit.height);
        store<L>(level, over.level);
        for (; rest != 0; rest &= rest - 1) {
          const int at = L::lowest_bit(rest);
          *rims++ = {{std::uint32_t(lane + at) * 4 + direction, reach[at], foot[at], sweep.move}, level[at]};
        }
      }
    }
  }
  return std::size_t(rims - first);
}

}  // namespace millstock::kernel
