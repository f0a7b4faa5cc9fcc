// The last step of a voxel cut, over any lane type L: which points of a leaf go, and where the edges from the rest
// first meet a sweep.
//
// Each edge follows the sweep that promises to be first, and afterwards only those that could still beat what it found.
#pragma once

#include "millstock/stock/voxel/prune.hpp"

namespace millstock::voxel {

template <class L>
class Carver {
 public:
  using F = Float<L>;

  MILLSTOCK_INLINE Carver(const Cube& cube, float tie, const Sweep* sweeps, Candidates candidates, float* scratch,
                          Leaf& leaf)
      : cube_(cube), tie_(tie), sweeps_(sweeps), candidates_(candidates), entries_(scratch), leaf_(leaf) {}

  /// Removes the points inside the best candidate, and returns those left that any candidate may come near.
  MILLSTOCK_INLINE std::uint64_t screen(const Plane* planes, std::size_t best) {
    const std::uint64_t near = near_points(planes) & leaf_.solid;
    for (int first = 0; first < 64; first += L::width) {
      if ((near >> first & every_lane) == 0) continue;
      Vector<L> point{load<L>(lanes::columns + first % 16) + F(cube_.centre[0] - 1.5F),
                      load<L>(lanes::rows + first % 16) + F(cube_.centre[1] - 1.5F),
                      F(float(first >> 4) + cube_.centre[2] - 1.5F)};
      Reach<L> found = reach<L>(broadcast<L>(sweeps_[candidates_.items[best]]), point, loose, loose);
      leaf_.solid &= ~(std::uint64_t{L::bits(found.high < F(0.0F))} << first);
    }
    return near & leaf_.solid;
  }

  /// Takes up to a vector of points from the set, and carves them.
  MILLSTOCK_INLINE void carve(std::uint64_t& points) {
    unsigned live = 0;
    for (int lane = 0; lane < L::width; ++lane) {
      live |= (points != 0 ? 1U : 0U) << lane;
      point_[lane] = points != 0 ? L::lowest_bit(points) : point_[0];
      points &= points - 1;
      for (int axis = 0; axis < 3; ++axis)
        place_[axis][lane] = cube_.centre[axis] - 1.5F + float(point_[lane] >> 2 * axis & 3);
    }
    const unsigned inside = store_entries() & live;
    for (unsigned rest = inside; rest != 0; rest &= rest - 1)
      leaf_.solid &= ~(std::uint64_t{1} << point_[L::lowest_bit(rest)]);
    live &= ~inside;
    if (live == 0) return;

    unsigned open[6];
    for (int axis = 0; axis < 3; ++axis) follow_likeliest(axis, live, open);
    flush();
    for (int direction = 0; direction < 6; ++direction) {
      if (open[direction] != 0) follow_the_rest(direction, open[direction]);
    }
    flush();
  }

 private:
  static constexpr std::uint64_t every_lane = (std::uint64_t{1} << L::width) - 1;

  /// Those from which an edge reaches below some candidate's plane.
  [[nodiscard]] MILLSTOCK_INLINE std::uint64_t near_points(const Plane* planes) const {
    std::uint64_t near = 0;
    for (int first = 0; first < 16; first += L::width) {
      F x = load<L>(lanes::columns + first) - F(1.5F), y = load<L>(lanes::rows + first) - F(1.5F);
      F nearest[4] = {F(lanes::far), F(lanes::far), F(lanes::far), F(lanes::far)};
      for (std::size_t i = 0; i < candidates_.count; ++i) {
        for (int z = 0; z < 4; ++z)
          nearest[z] = L::min(nearest[z], least_around<L>(planes[i], {x, y, F(float(z) - 1.5F)}));
      }
      for (int z = 0; z < 4; ++z) near |= std::uint64_t{L::bits(nearest[z] < F(0.0F))} << (16 * z + first);
    }
    return near;
  }

  /// Stores the entries for each candidate and axis, and returns the lanes that are inside a candidate.
  MILLSTOCK_INLINE unsigned store_entries() {
    Vector<L> point{load<L>(place_[0]), load<L>(place_[1]), load<L>(place_[2])};
    F nearest(lanes::far);
    for (std::size_t i = 0; i < candidates_.count; ++i) {
      Entries<L> found = estimate_entries<L>(broadcast<L>(sweeps_[candidates_.items[i]]), point, tie_);
      nearest = L::min(nearest, found.nearest);
      store<L>(entry(i, 0), found.along.x);
      store<L>(entry(i, 1), found.along.y);
      store<L>(entry(i, 2), found.along.z);
    }
    return L::bits(nearest < F(0.0F));
  }

  [[nodiscard]] MILLSTOCK_INLINE float* entry(std::size_t candidate, int axis) const {
    return entries_ + (3 * candidate + std::size_t(axis)) * L::width;
  }

  [[nodiscard]] MILLSTOCK_INLINE F earliest(std::size_t candidate, int direction) const {
    return voxel::earliest<L>(load<L>(entry(candidate, direction % 3)), direction);
  }

  /// What a sweep's crossing has to beat.
  [[nodiscard]] MILLSTOCK_INLINE float limit(int direction, int point, std::uint32_t sweep) const {
    if ((leaf_.crossed[direction] >> point & 1) == 0) return edge_end;
    const bool earlier = (leaf_.renewed[direction] >> point & 1) != 0 && sweep < makers_[direction][point];
    return limit_of(leaf_.reach[direction][point], earlier, tie_);
  }

  /// Both ways along an axis. For each, `open` gets the lanes in which another candidate may be within the edge too.
  MILLSTOCK_INLINE void follow_likeliest(int axis, unsigned live, unsigned* open) {
    Likeliest<L> ahead, behind;
    F which_ahead(0.0F), which_behind(0.0F), position(0.0F);
    for (std::size_t i = 0; i < candidates_.count; ++i, position = position + F(1.0F)) {
      F along = load<L>(entry(i, axis));
      which_ahead = L::select(ahead.offer(voxel::earliest<L>(along, 0), tie_), position, which_ahead);
      which_behind = L::select(behind.offer(voxel::earliest<L>(along, 3), tie_), position, which_behind);
    }
    open[axis] = follow_chosen(ahead, which_ahead, axis, live);
    open[axis + 3] = follow_chosen(behind, which_behind, axis + 3, live);
  }

  MILLSTOCK_INLINE unsigned follow_chosen(const Likeliest<L>& likeliest, F which, int direction, unsigned live) {
    alignas(64) float chosen[L::width];
    store<L>(chosen, which);
    for (unsigned rest = live & L::bits(likeliest.first < F(edge_end)); rest != 0; rest &= rest - 1) {
      const int lane = L::lowest_bit(rest);
      follow(std::size_t(int(chosen[lane])), direction, lane);
    }
    return live & L::bits(likeliest.second < F(edge_end));
  }

  MILLSTOCK_INLINE void follow_the_rest(int direction, unsigned open) {
    alignas(64) float sooner[L::width], later[L::width], makers[L::width];
    for (int lane = 0; lane < L::width; ++lane) {
      const int point = point_[lane];
      sooner[lane] = limit(direction, point, 0);
      later[lane] = limit(direction, point, ~0U);
      makers[lane] = sooner[lane] > later[lane] ? float(makers_[direction][point]) : 0;
    }
    for (std::size_t i = 0; i < candidates_.count; ++i) {
      F limits = L::select(F(float(candidates_.items[i])) < load<L>(makers), load<L>(sooner), load<L>(later));
      for (unsigned rest = open & L::bits(earliest(i, direction) < limits); rest != 0; rest &= rest - 1)
        follow(i, direction, L::lowest_bit(rest));
    }
  }

  /// Queues one edge and one candidate, and takes that pair out of later searches.
  MILLSTOCK_INLINE void follow(std::size_t candidate, int direction, int lane) {
    float& estimate = entry(candidate, direction % 3)[lane];
    const float distance = estimate < 0 ? -estimate : estimate,
                end = limit(direction, point_[lane], candidates_.items[candidate]);
    estimate = distance > 0 ? lanes::far : direction < 3 ? -least_gap : least_gap;
    if (distance >= end) return;
    for (int axis = 0; axis < 3; ++axis) {
      queue_.start[axis][queued_] = place_[axis][lane];
      queue_.step[axis][queued_] = step_along(axis, direction);
    }
    queue_.distance[queued_] = distance;
    queue_.limit[queued_] = end;
    queue_.sweep[queued_] = candidates_.items[candidate];
    queue_.direction[queued_] = direction;
    queue_.point[queued_] = point_[lane];
    if (++queued_ == L::width) flush();
  }

  void flush() {
    if (queued_ == 0) return;
    alignas(64) float gathered[gathered_floats * L::width], normal[3][L::width];
    gather<L>(sweeps_, {queue_.sweep, queued_}, gathered);
    Vector<L> start{load<L>(queue_.start[0]), load<L>(queue_.start[1]), load<L>(queue_.start[2])};
    Vector<L> step{load<L>(queue_.step[0]), load<L>(queue_.step[1]), load<L>(queue_.step[2])};
    Meeting<L> met = meet<L>(gathered_at<L>(gathered, 0), start, step, load<L>(queue_.distance), load<L>(queue_.limit),
                             load<L>(lanes::steps.index) < F(float(queued_)), tie_);
    store<L>(queue_.distance, met.distance);
    store<L>(normal[0], met.gradient.x);
    store<L>(normal[1], met.gradient.y);
    store<L>(normal[2], met.gradient.z);
    for (unsigned found = met.found; found != 0; found &= found - 1) {
      const int lane = L::lowest_bit(found), direction = queue_.direction[lane], point = queue_.point[lane];
      const float distance = as_stored(queue_.distance[lane]);
      if (queue_.distance[lane] >= edge_end || distance >= limit(direction, point, queue_.sweep[lane])) continue;
      leaf_.reach[direction][point] = distance;
      makers_[direction][point] = queue_.sweep[lane];
      for (int axis = 0; axis < 3; ++axis) leaf_.normal[direction][point][axis] = -normal[axis][lane];
      leaf_.move[direction][point] = sweeps_[queue_.sweep[lane]].move;
      leaf_.crossed[direction] |= std::uint64_t{1} << point;
      leaf_.renewed[direction] |= std::uint64_t{1} << point;
    }
    queued_ = 0;
  }

  struct Queue {
    alignas(64) float start[3][L::width], step[3][L::width], distance[L::width], limit[L::width];
    std::uint32_t sweep[L::width];
    int direction[L::width], point[L::width];
  };

  Queue queue_ = {};
  alignas(64) float place_[3][L::width];
  int point_[L::width];
  std::uint32_t makers_[6][64];  // the sweeps of the crossings that are renewed
  std::size_t queued_ = 0;
  const Cube& cube_;
  float tie_;
  const Sweep* sweeps_;
  Candidates candidates_;
  float* entries_;
  Leaf& leaf_;
};

template <class L>
void carve(const Cube& cube, float tie, const Sweep* sweeps, Candidates candidates, const Plane* planes,
           std::size_t best, float* scratch, Leaf& leaf) {
  Carver<L> carver(cube, tie, sweeps, candidates, scratch, leaf);
  for (std::uint64_t points = carver.screen(planes, best); points != 0;) carver.carve(points);
}

}  // namespace millstock::voxel
