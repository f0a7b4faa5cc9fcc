// The last steps of a voxel cut: a thread takes one point, and finds whether it goes and where its edges are cut.
// Few points are near the surface, so those are listed first, and then fill whole warps.
#pragma once

#include "cuda/steps/brick.hpp"
#include "cuda/steps/voxel_rules.hpp"

namespace millstock::cuda {

/// For each leaf of each site: whether it has a solid point.
struct OpenBrick {
  const Site* sites;
  Ref* leaves;

  MILLSTOCK_PORTABLE void operator()(std::uint32_t index) const {
    const Corner corner = point_at(index % 8 * 64);
    std::uint64_t some = 0;
    for (int z = corner[2]; z < corner[2] + 4; ++z) some |= layer_of(sites[index / 8].before, z);
    leaves[index] = Ref::uniform((some >> (corner[1] * 8 + corner[0]) & 0x0F0F0F0F) != 0);
  }
};

/// For each candidate of each leaf.
struct LayPlane {
  DistanceRule rule;
  const Site* sites;
  const List* lists;
  std::uint32_t list_count;
  const std::uint32_t* items;
  voxel::Plane* planes;

  MILLSTOCK_PORTABLE void operator()(std::uint32_t position) const {
    const std::uint32_t leaf =
        count_leading(list_count, [&](std::uint32_t i) { return lists[i].first <= position; }) - 1;
    const voxel::Cubes<ScalarLanes> cube(
        rule.cube_at(Division::cubes().corner_of(sites[leaf / 8].corner, leaf % 8, 4), 4));
    const voxel::Bound<ScalarLanes> bound = cube.bound(rule.sweep_at(items[position]));
    planes[position] = {bound.value, {bound.gradient.x, bound.gradient.y, bound.gradient.z}};
  }
};

/// The six edges of one solid point. As on the processor, each follows the candidate that promises to be first, and
/// then those that could still beat it. Their planes are worked out twice here, for a thread has nowhere to keep them.
class PointCarver {
 public:
  Crossing crossings[6];
  unsigned crossed = 0;  ///< A bit for each direction.
  bool renewed = false;

  MILLSTOCK_PORTABLE PointCarver(const DistanceRule& rule, const Site& site, std::uint32_t number)
      : rule_(rule), at_(point_at(number)), point_(rule.place_of(site.corner, at_)) {
    const auto* brick = static_cast<const Brick*>(site.before.content);
    if (brick == nullptr) return;
    for (std::uint32_t i = brick->seek(number << 3); i < brick->count; ++i) {
      const Crossing crossing = brick->crossings[i];
      if (order_of(crossing) >> 3 != number) break;
      set(crossing, 0);
    }
  }

  /// Returns false if the point is inside a candidate.
  MILLSTOCK_PORTABLE bool carve(const std::uint32_t* items, std::uint32_t count) {
    voxel::Likeliest<ScalarLanes> likeliest[6];
    std::uint32_t chosen[6] = {};
    float estimates[6] = {lanes::far, lanes::far, lanes::far, lanes::far, lanes::far, lanes::far};
    std::uint64_t near = 0;  // bit i % 64 is set if candidate i may meet an edge
    for (std::uint32_t i = 0; i < count; ++i) {
      const voxel::Entries<ScalarLanes> entries = entries_of(items[i]);
      if (entries.nearest < 0) return false;
      for (int direction = 0; direction < 6; ++direction) {
        const float distance = earliest(entries, direction);
        near |= distance < limit(direction, items[i]) ? std::uint64_t{1} << i % 64 : 0;
        if (!likeliest[direction].offer(distance, rule_.tie())) continue;
        chosen[direction] = i;
        estimates[direction] = distance;
      }
    }
    unsigned wanted = 0, open = 0;
    for (int direction = 0; direction < 6; ++direction)
      wanted |= (estimates[direction] < limit(direction, 0) ? 1U : 0U) << direction;
    for (; wanted != 0; wanted &= wanted - 1)
      follow(items[chosen[lowest_bit(wanted)]], lowest_bit(wanted), estimates[lowest_bit(wanted)]);

    for (int direction = 0; direction < 6; ++direction)
      open |= (likeliest[direction].second < limit(direction, 0) + rule_.tie() ? 1U : 0U) << direction;
    // Each thread goes straight to its next candidate, so that the threads of a warp all have one.
    const auto next = [&](std::uint32_t i) {
      while (i < count && (near >> i % 64 & 1) == 0) ++i;
      return i;
    };
    for (std::uint32_t i = open != 0 ? next(0) : count; i < count; i = next(i + 1)) {
      const voxel::Entries<ScalarLanes> entries = entries_of(items[i]);
      for (unsigned rest = open; rest != 0; rest &= rest - 1) {
        const int direction = lowest_bit(rest);
        const float distance = earliest(entries, direction);
        if (i != chosen[direction] && distance < limit(direction, items[i])) follow(items[i], direction, distance);
      }
    }
    return true;
  }

 private:
  [[nodiscard]] MILLSTOCK_INLINE voxel::Entries<ScalarLanes> entries_of(std::uint32_t item) const {
    return voxel::estimate_entries<ScalarLanes>(rule_.sweep_at(item), point_, rule_.tie());
  }

  MILLSTOCK_INLINE static float earliest(const voxel::Entries<ScalarLanes>& entries, int direction) {
    const int axis = direction % 3;
    return voxel::earliest<ScalarLanes>(axis == 0   ? entries.along.x
                                        : axis == 1 ? entries.along.y
                                                    : entries.along.z,
                                        direction);
  }

  MILLSTOCK_INLINE void follow(std::uint32_t item, int direction, float estimate) {
    const voxel::Vector<ScalarLanes> step{voxel::step_along(0, direction), voxel::step_along(1, direction),
                                          voxel::step_along(2, direction)};
    const float end = limit(direction, item);
    const voxel::Meeting<ScalarLanes> met =
        voxel::meet<ScalarLanes>(rule_.sweep_at(item), point_, step, estimate, end, true, rule_.tie());
    if (met.found == 0 || met.distance >= voxel::edge_end || voxel::as_stored(met.distance) >= end) return;
    set(Crossing::make(Crossing::edge_of(at_[0], at_[1], at_[2], direction), met.distance,
                       {-met.gradient.x, -met.gradient.y, -met.gradient.z}, rule_.sweeps[item].move),
        item);
    renewed = true;
  }

  /// What a sweep's crossing has to beat.
  [[nodiscard]] MILLSTOCK_INLINE float limit(int direction, std::uint32_t item) const {
    if ((crossed >> direction & 1) == 0) return voxel::edge_end;
    return voxel::limit_of(crossings[direction].reach(), item < makers_[direction], rule_.tie());
  }

  MILLSTOCK_INLINE void set(const Crossing& crossing, std::uint32_t item) {
    crossings[crossing.direction()] = crossing;
    makers_[crossing.direction()] = item;
    crossed |= 1U << crossing.direction();
  }

  const DistanceRule& rule_;
  Corner at_;
  voxel::Vector<ScalarLanes> point_;
  std::uint32_t makers_[6];  // the crossings' sweeps; 0 for those of earlier cuts
};

/// Bits of what became of a point.
inline constexpr std::uint8_t point_solid = 1, point_changed = 2;

/// Some bricks that a cut reaches, with the candidates of each leaf.
struct Carving {
  DistanceRule rule;
  const Site* sites;
  const List* lists;
  const std::uint32_t* items;
  std::uint8_t* fates;
  Sums listed;  ///< The points that may have crossings.
};

/// For each point of each site: settles it, or lists it.
struct ScreenPoint : Carving {
  const Ref* leaves;
  const voxel::Plane* planes;

  MILLSTOCK_PORTABLE void operator()(std::uint32_t index) const {
    const Site& site = sites[index / brick_points];
    const Corner at = point_at(index % brick_points);
    fates[index] = 0;
    listed.cells[index] = 0;
    if (!is_solid(site.before, at)) return;
    fates[index] = point_changed;
    if (leaves[index / 64].empty()) return;

    const List list = lists[index / 64];
    const voxel::Vector<ScalarLanes> offset{float(at[0] & 3) - 1.5F, float(at[1] & 3) - 1.5F, float(at[2] & 3) - 1.5F};
    Best nearest{0, no_candidate};
    for (std::uint32_t i = list.first; i < list.first + list.count; ++i) {
      if (const float least = voxel::least_around<ScalarLanes>(voxel::Plane(planes[i]), offset); least < nearest.score)
        nearest = {least, i};
    }
    const bool near = nearest.position != no_candidate;
    if (near && voxel::reach<ScalarLanes>(rule.sweep_at(items[nearest.position]), rule.place_of(site.corner, at),
                                          voxel::loose, voxel::loose)
                        .high < 0)
      return;
    const auto* brick = static_cast<const Brick*>(site.before.content);
    fates[index] = point_solid;
    listed.cells[index] = near || (brick != nullptr && brick->has_crossing(index % brick_points)) ? 1 : 0;
  }
};

/// For each point that is listed.
struct CarvePoint : Carving {
  Crossing* found;  ///< Room for six each.
  Sums crossings;

  MILLSTOCK_PORTABLE void operator()(std::uint32_t index) const {
    const std::uint32_t point = listed.source_of(index).input;
    const List list = lists[point / 64];
    PointCarver carver(rule, sites[point / brick_points], point % brick_points);
    std::uint32_t count = 0;
    if (carver.carve(items + list.first, list.count)) {
      if (carver.renewed) fates[point] = point_solid | point_changed;
      for (unsigned rest = carver.crossed; rest != 0; rest &= rest - 1)
        found[6 * std::size_t{index} + count++] = carver.crossings[lowest_bit(rest)];
    } else {
      fates[point] = point_changed;
    }
    crossings.cells[index] = count;
  }
};

/// For each crossing: copies it from its point's room to its place.
struct PackCrossing {
  const Crossing* found;
  Sums sums;
  Crossing* packed;

  MILLSTOCK_PORTABLE void operator()(std::uint32_t index) const {
    const Sums::Source source = sums.source_of(index);
    packed[index] = found[6 * std::size_t{source.input} + source.rank];
  }
};

/// For each site: makes the brick, or keeps the old one if nothing has changed.
struct CloseBrick : Carving {
  Sums sums;
  const Crossing* crossings;
  Brick* bricks;

  MILLSTOCK_PORTABLE void operator()(std::uint32_t index) const {
    Brick& brick = bricks[index];
    unsigned any = 0;
    for (int z = 0; z < voxel::brick_size; ++z) {
      std::uint64_t layer = 0;
      for (int bit = 0; bit < 64; ++bit) {
        const std::uint8_t fate = fates[index * brick_points + point_number({bit % 8, bit / 8, z})];
        layer |= std::uint64_t(fate & point_solid) << bit;
        any |= fate;
      }
      brick.solid[z] = layer;
    }
    const std::uint32_t first = sums.first_output(listed.first_output(index * brick_points));
    brick.crossings = crossings + first;
    brick.count = sums.first_output(listed.first_output((index + 1) * brick_points)) - first;
    *sites[index].home = (any & point_changed) != 0 ? brick.ref() : sites[index].before;
  }
};

}  // namespace millstock::cuda
