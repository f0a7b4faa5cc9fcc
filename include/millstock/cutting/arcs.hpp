// Which arcs of a ring of the tool are in material.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "millstock/cutting/remains.hpp"
#include "millstock/stock/lanes.hpp"

namespace millstock::cutting {

/// A ring in place. Angles on it count from `ahead` toward `aside`, which are as long as its radius.
struct Circle {
  Vec3 centre, ahead, aside;
  std::uint32_t edge;  ///< Of the outline.
  double share;        ///< Of the way along that edge.
};

/// One thread's. An angle ψ is known by tan(ψ / 4), so that points need no sines.
class ArcFinder {
 public:
  explicit ArcFinder(const Scene& scene) : remains_(scene) {}

  void forget() { remains_.forget(); }

  /// The moment must outlast the questions about it.
  void begin(const Moment& now) {
    remains_.begin(now);
    sure_.clear();
  }

  /// Calls `visit(from, to)` for each arc of material within `limit` of straight ahead. The last `inset` at either end
  /// is taken to be like what is next to it.
  template <class Visit>
  void for_each_arc(const Circle& circle, double limit, double inset, const Visit& visit) {
    const auto follow = [&](const Spacing& row, unsigned open) {
      while (open != 0) {
        const int first = std::countr_zero(open), last = first + std::countr_one(open >> first) - 1;
        open &= ~0U << (last + 1);
        const double from = first == 0 ? -limit : boundary(row, first, -1);
        visit(from, last == 15 ? limit : boundary(row, last, 1));
      }
    };
    centre_ = (circle.centre - remains_.origin()).cast<float>();
    ahead_ = circle.ahead.cast<float>();
    aside_ = circle.aside.cast<float>();
    const Vec3 extent = circle.ahead.cwiseAbs() + circle.aside.cwiseAbs();
    const Box box(circle.centre - extent, circle.centre + extent);

    const float end = std::tan(float((limit - inset) / 4));
    const Spacing whole{-end, 2 * end / 15};
    PointBatch points = points_at(whole);
    Open open = remains_.guess(points, box);
    if (open.points != 0 && !vouched_for(circle, open.points)) {
      remains_.make_sure(points, open);
      sure_.push_back({circle.edge, open.points, circle.share});
    }
    follow(whole, remains_.in_mesh(points, open.points));

    for (unsigned seams = open.seams(); seams != 0; seams &= seams - 1) {
      const Spacing seam{whole.at(std::countr_zero(seams)), whole.step / 15};
      points = points_at(seam);
      Open ridge = remains_.guess(points, box);
      if (ridge.points != 0) remains_.make_sure(points, ridge);
      follow(seam, remains_.in_mesh(points, ridge.points & inner_points));
    }
  }

 private:
  static constexpr unsigned inner_points = all_points >> 1 & ~1U;

  /// Where the points of a row stand on the circle.
  struct Spacing {
    float first, step;

    [[nodiscard]] float at(int point) const { return first + float(point) * step; }
  };

  /// A ring that was tried against every sweep.
  struct Sure {
    std::uint32_t edge;
    unsigned open;
    double share;
  };

  [[nodiscard]] PointBatch points_at(const Spacing& row) const {
    const Lanes t = row.first + row.step * Eigen::Map<const Lanes>(lanes::steps.index), inverse = 1 / (1 + t * t);
    const Lanes half_cosine = (1 - t * t) * inverse, half_sine = 2 * t * inverse;
    const Lanes cosine = 1 - 2 * half_sine * half_sine, sine = 2 * half_sine * half_cosine;
    PointBatch batch;
    Lanes::Map(batch.x) = centre_.x() + ahead_.x() * cosine + aside_.x() * sine;
    Lanes::Map(batch.y) = centre_.y() + ahead_.y() * cosine + aside_.y() * sine;
    Lanes::Map(batch.z) = centre_.z() + ahead_.z() * cosine + aside_.z() * sine;
    batch.wanted = all_points;
    return batch;
  }

  /// Whether sure rings close by, on both sides, have material at about these points. A sweep that is not yet known
  /// could then hold one only by passing wholly between them.
  [[nodiscard]] bool vouched_for(const Circle& circle, unsigned open) const {
    bool below = false, above = false;
    for (const Sure& other : sure_) {
      const bool alike = other.edge == circle.edge && std::abs(other.share - circle.share) < 0.25 &&
                         (open & ~(other.open | other.open << 1 | other.open >> 1)) == 0;
      below |= alike && other.share <= circle.share;
      above |= alike && other.share >= circle.share;
    }
    return below && above;
  }

  /// The angle at which material ends, between a point that is in it and the next `way`, which is not.
  double boundary(const Spacing& row, int point, int way) {
    constexpr int rounds = 3;  // an even stepover repeats what error is left on every pass
    remains_.focus(point + way);
    float inside = row.at(point), step = row.step * float(way);
    for (int round = 0; round < rounds; ++round) {
      step /= 17;
      const int count = remains_.count_closely(points_at({inside + step, step}));
      inside += step * float(count);
      if (round + 1 < rounds && count < 16) remains_.narrow(count);
    }
    return 4 * std::atan(inside + step / 2);
  }

  Remains remains_;
  Eigen::Vector3f centre_ = Eigen::Vector3f::Zero(), ahead_ = centre_, aside_ = centre_;  // of the present circle
  std::vector<Sure> sure_;                                                                // at this moment
};

}  // namespace millstock::cutting
