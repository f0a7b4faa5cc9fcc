// Which points near the tool are still material at a moment: those in the blank, and in no earlier sweep.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "millstock/cutting/nearby.hpp"
#include "millstock/cutting/scene.hpp"

namespace millstock::cutting {

/// One thread's. Points come in rows, and in coordinates about `origin()`.
class Remains {
 public:
  explicit Remains(const Scene& scene)
      : scene_(scene),
        upright_(scene.trail, scene.history, scene.kernels),
        tilted_(scene.trail, scene.history, scene.kernels) {}

  [[nodiscard]] const Vec3& origin() const { return origin_; }

  /// What is learnt at one moment serves the next, and shows in its last bits. After this none of it does.
  void forget() { origin_.setConstant(HUGE_VAL); }

  /// The moment must outlast the questions about it.
  void begin(const Moment& now) {
    if ((now.pose.tip - origin_).cwiseAbs().maxCoeff() > roaming || upright_.crowded() || tilted_.crowded()) {
      origin_ = now.pose.tip;
      upright_.move_to(origin_);
      tilted_.move_to(origin_);
    }
    now_ = &now;
    rooted_ = false;
    upright_.begin(now);
    tilted_.begin(now);
  }

  /// The points that may be material, by the blank's bounds and the sweeps that are known to matter here. The row is
  /// within `box`.
  Open guess(PointBatch& points, const Box& box) {
    buried_ = scene_.blank.bounds_surely_hold(box);
    Open open;
    open.close(in_bounds(points) ^ all_points);
    upright_.sift_known(points, open);
    tilted_.sift_known(points, open);
    return open;
  }

  /// Tries the last guess against every other sweep.
  void make_sure(PointBatch& points, Open& open) {
    if (!std::exchange(rooted_, true)) add_roots();
    upright_.sift_all(points, open);
    tilted_.sift_all(points, open);
  }

  [[nodiscard]] unsigned in_mesh(const PointBatch& points, unsigned open) const {
    return scene_.blank.in_mesh(points, origin_, open);
  }

  /// For rows between a point of the last guess, which is not material, and its neighbour, which is.
  void focus(int point) {
    upright_.focus(point);
    tilted_.focus(point);
  }

  /// How many points of such a row are material before the first that is not.
  int count_closely(const PointBatch& points) {
    const unsigned open = in_bounds(points) & upright_.sift_closely(points) & tilted_.sift_closely(points);
    return std::countr_one(in_mesh(points, open));
  }

  /// For rows that lie just before a point of the last one.
  void narrow(int point) {
    upright_.narrow(point);
    tilted_.narrow(point);
  }

 private:
  static constexpr double roaming = 16;  ///< From the origin, which keeps rounding far below `voxel::shrink`.

  /// One search of the history serves for as long as the tool stays near.
  void add_roots() {
    const Moment& now = *now_;
    if (now.segment > horizon_ || !vicinity_.contains(now.reach)) {
      const Vec3 margin = Vec3::Constant(now.girth / 2);
      vicinity_ = {now.reach.min() - margin, now.reach.max() + margin};
      horizon_ = now.segment + 64;
      scene_.history.find(vicinity_, horizon_, roots_);
    }
    for (const std::uint32_t root : roots_) {
      if (!scene_.history.may_touch(root, now)) continue;
      if (scene_.history.root(root).upright) {
        upright_.add_root(root);
      } else {
        tilted_.add_root(root);
      }
    }
  }

  [[nodiscard]] unsigned in_bounds(const PointBatch& points) const {
    return buried_ ? all_points : scene_.blank.in_bounds(points, origin_);
  }

  const Scene& scene_;
  Nearby<Sweep> upright_;
  Nearby<voxel::Sweep> tilted_;
  const Moment* now_ = nullptr;
  Vec3 origin_ = Vec3::Constant(HUGE_VAL);
  bool buried_ = false, rooted_ = false;
  std::vector<std::uint32_t> roots_;  // those in the vicinity that begin by the horizon
  Box vicinity_;
  std::uint32_t horizon_ = 0;
};

}  // namespace millstock::cutting
