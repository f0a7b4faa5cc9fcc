// The last steps of a heightfield cut: a thread lowers one sample, and then finds the rims beside one.
#pragma once

#include "cuda/steps/heightfield_rules.hpp"
#include "millstock/stock/heightfield/stair.hpp"

namespace millstock::cuda {

/// Samples are in the order of the host's `Group`.
struct alignas(64) Group {
  float heights[group_samples];
  std::uint32_t moves[group_samples];
  std::uint16_t walled[fan_out];  ///< For each leaf, the samples that have rims.
  const Rim* rims;                ///< By rising edge, which counts from the group's first.
  std::uint32_t rim_count;

  constexpr void note(const Rim& rim) { walled[rim.edge / 4 / fan_out] |= std::uint16_t(1U << rim.edge / 4 % fan_out); }
};

struct Sample {
  float height;
  std::uint32_t move;
};

/// `index` counts within the group.
constexpr Sample sample_of(const Ref& ref, std::size_t index) {
  const auto* group = static_cast<const Group*>(ref.content);
  return group != nullptr ? Sample{group->heights[index], group->moves[index]} : Sample{0, no_move};
}

constexpr Sample sample_at(const Ref& root, int size, int x, int y) {
  return sample_of(Division::squares().descend(root, size, group_size, {x, y, 0}), sample_index(x, y) % group_samples);
}

MILLSTOCK_INLINE float leaf_peak(const Group& group, std::uint32_t leaf) {
  return kernel::highest<Lane, fan_out>(group.heights + leaf * fan_out);
}

/// For each leaf of each site. A sweep that lowers nothing may still push back a wall.
struct OpenGroup {
  const Site* sites;
  Ref* leaves;

  MILLSTOCK_PORTABLE void operator()(std::uint32_t index) const {
    const auto* group = static_cast<const Group*>(sites[index / fan_out].before.content);
    const std::uint32_t leaf = index % fan_out;
    leaves[index] = {nullptr, group == nullptr || group->walled[leaf] != 0 ? 0 : leaf_peak(*group, leaf), 1};
  }
};

/// The groups that a cut reaches, with the candidates of each leaf.
struct Lowering {
  Plan plan;
  const Sweep* sweeps;
  const Site* sites;
  const List* lists;
  const std::uint32_t* items;
  Group* groups;
  std::uint32_t* exposed;  ///< For each leaf, the samples that may have a wall. It starts as 0.

  [[nodiscard]] MILLSTOCK_PORTABLE kernel::Places<Lane> place_of(const Site& site, std::uint32_t sample) const {
    return {kernel::child_of<Lane>(plan.node_at(site.corner, group_size), int(sample / fan_out)), float(sample & 3),
            float(sample >> 2 & 3), 0, 0};
  }
};

/// For each sample. The group takes effect at once, so that its neighbours' walls can see it.
struct LowerSample : Lowering {
  MILLSTOCK_PORTABLE void operator()(std::uint32_t index) const {
    const std::uint32_t sample = index % group_samples;
    const Site& site = sites[index / group_samples];
    const List list = lists[index / fan_out];
    const Sample before = sample_of(site.before, sample);
    const kernel::Places<Lane> place = place_of(site, sample);
    kernel::Lowest<Lane> lowest(before.height);
    std::uint32_t move = before.move;
    for (std::uint32_t i = list.first; i < list.first + list.count; ++i) {
      const Sweep sweep = sweeps[items[i]];
      if (lowest.cut(sweep, place)) move = sweep.move;
    }
    Group& group = groups[index / group_samples];
    group.heights[sample] = lowest.height;
    group.moves[sample] = move;
    if (lowest.exposed()) atomic_add(exposed + index / fan_out, 1U << sample % fan_out);
    if (sample == 0) *site.home = {&group, 0, 0};
  }
};

struct LeafChange {
  float peak;
  bool lowered;
};

/// For each leaf.
struct SurveyLeaf : Lowering {
  LeafChange* changes;
  Sums samples;  ///< That may have a wall.

  MILLSTOCK_PORTABLE void operator()(std::uint32_t index) const {
    const Ref before = sites[index / fan_out].before;
    const Group& group = groups[index / fan_out];
    const std::uint32_t leaf = index % fan_out;
    bool lowered = false;
    for (std::uint32_t i = leaf * fan_out; i < (leaf + 1) * fan_out; ++i)
      lowered |= group.heights[i] < sample_of(before, i).height;
    changes[index] = {leaf_peak(group, leaf), lowered};
    if (before.content != nullptr) exposed[index] |= static_cast<const Group*>(before.content)->walled[leaf];
    samples.cells[index] = count_bits(exposed[index]);
  }
};

/// For each sample that may have a wall: counts its rims or, given room for them, writes them.
struct FindRims : Lowering {
  const Ref* root;
  int root_size;
  Sums samples, counts;
  Rim* rims;

  MILLSTOCK_PORTABLE void operator()(std::uint32_t index) const {
    const Sums::Source source = samples.source_of(index);
    const Site& site = sites[source.input / fan_out];
    const std::uint32_t sample =
        source.input % fan_out * fan_out + unsigned(nth_bit(exposed[source.input], source.rank));
    const int x = site.corner[0] + sample_x(sample), y = site.corner[1] + sample_y(sample);
    Rim* next = rims != nullptr ? rims + counts.first_output(index) : nullptr;
    std::uint32_t count = 0;
    for (std::uint32_t direction = 0; direction < 4 && on_grid(x, y); ++direction) {
      const int way = direction < 2 ? 1 : -1;
      const int next_x = direction % 2 == 0 ? x + way : x, next_y = direction % 2 == 0 ? y : y + way;
      if (!on_grid(next_x, next_y)) continue;
      const float top = sample_at(*root, root_size, next_x, next_y).height;
      if (top <= groups[source.input / fan_out].heights[sample]) continue;
      Stair stair;
      build(stair, site, lists[source.input], 4 * sample + direction);
      for (const Rim& rim : stair.rims()) {
        if (!shows(rim, top, float(plan.x.cell))) break;
        if (next != nullptr) next[count] = rim;
        ++count;
      }
    }
    if (next == nullptr) counts.cells[index] = count;
  }

 private:
  [[nodiscard]] constexpr bool on_grid(int x, int y) const {
    return x >= 0 && y >= 0 && x < plan.x.samples && y < plan.y.samples;
  }

  /// From the rims that the edge had, or else its sample's height, and the candidates.
  MILLSTOCK_PORTABLE void build(Stair& stair, const Site& site, List list, std::uint32_t edge) const {
    float floor = sample_of(site.before, edge / 4).height;
    if (const auto* old = static_cast<const Group*>(site.before.content)) {
      std::uint32_t at = count_leading(old->rim_count, [&](std::uint32_t i) { return old->rims[i].edge < edge; });
      for (; at < old->rim_count && old->rims[at].edge == edge; ++at, floor = 0) stair.add(old->rims[at]);
    }
    const kernel::Places<Lane> place = place_of(site, edge / 4);
    for (std::uint32_t i = list.first; i < list.first + list.count; ++i) {
      const Sweep sweep = sweeps[items[i]];
      const kernel::Over<Lane> over(sweep, place);
      if (over.level >= floor) continue;
      if (over.ends(edge % 4, float(plan.x.cell))) {
        const envelope::Exit<Lane> exit = over.exit(edge % 4, float(plan.x.cell));
        stair.add({{edge, exit.distance, exit.height, sweep.move}, over.level});
      } else {
        floor = over.level;
      }
    }
    stair.add(Rim::floor(edge, floor));
  }
};

/// For each site: gives the group its rims, or keeps the old one if nothing has changed.
struct CloseGroup : Lowering {
  const LeafChange* changes;
  Sums samples, rim_sums;
  const Rim* rims;

  MILLSTOCK_PORTABLE void operator()(std::uint32_t index) const {
    const Site& site = sites[index];
    const auto* old = static_cast<const Group*>(site.before.content);
    Group& group = groups[index];
    const std::uint32_t first = rim_sums.first_output(samples.first_output(index * fan_out));
    group.rim_count = rim_sums.first_output(samples.first_output((index + 1) * fan_out)) - first;
    group.rims = rims + first;

    bool changed = group.rim_count != (old != nullptr ? old->rim_count : 0);
    float peak = group.rim_count > 0 ? 0 : -lanes::far;
    for (std::uint32_t leaf = 0; leaf < fan_out; ++leaf) {
      changed |= changes[index * fan_out + leaf].lowered;
      peak = Lane::max(peak, changes[index * fan_out + leaf].peak);
      group.walled[leaf] = 0;
    }
    for (std::uint32_t i = 0; i < group.rim_count; ++i) {
      const Rim rim = group.rims[i];
      group.note(rim);
      changed = changed || rim != old->rims[i];
    }
    *site.home = changed ? Ref{&group, peak, 0} : site.before;
  }
};

}  // namespace millstock::cuda
