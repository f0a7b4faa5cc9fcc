// What can be met: a body, less the sweeps that have cut it by then.
#pragma once

#include <algorithm>
#include <optional>
#include <unsupported/Eigen/BVH>
#include <utility>
#include <vector>

#include "millstock/verify/body.hpp"

namespace millstock::verify {

/// What a fault cuts is gone only when its stroke ends. Otherwise a crash in small steps would never be deep.
struct Cut {
  Sweep sweep;
  bool crash;  ///< It is of the whole cutter, and not of the flutes at their proper work.

  [[nodiscard]] double starts() const { return crash ? double(sweep.span.stroke->end) : sweep.span.begin; }
  [[nodiscard]] double ready() const { return crash ? double(sweep.span.stroke->end) : sweep.span.end; }

  /// Once its stroke has ended, all that the flutes cut is part of the whole cutter's sweep.
  [[nodiscard]] bool superseded(double time) const { return !crash && double(sweep.span.stroke->end) <= time; }
};

class Material {
 public:
  /// A cut that has come near a point.
  struct Breach {
    double time;
    Sounding sounding;
  };

  explicit Material(Body body, std::vector<Cut> cuts = {})
      : body_(std::move(body)), bounds_(body_.bounds()), cuts_(std::move(cuts)) {
    std::vector<std::size_t> indices;
    std::vector<Box> boxes;
    for (const Cut& cut : cuts_) {
      indices.push_back(indices.size());
      boxes.push_back(cut.sweep.bounds());
    }
    tree_.init(indices.begin(), indices.end(), boxes.begin(), boxes.end());
  }

  [[nodiscard]] const Body& body() const { return body_; }
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] const std::vector<Cut>& cuts() const { return cuts_; }

  /// Those that may be within `margin` of a place, in their order.
  [[nodiscard]] std::vector<const Cut*> cuts_near(const Box& place, double margin) const {
    std::vector<const Cut*> near;
    any_near(place, margin, [&](const Cut& cut) {
      near.push_back(&cut);
      return false;
    });
    std::sort(near.begin(), near.end());
    return near;
  }

  /// Nothing if the point is surely `margin` from all that is cut before `time`. It errs by no more than `slack`.
  [[nodiscard]] std::optional<Breach> breach(const Vec3& point, double margin, double slack, double time) const {
    const Test test{point, margin, slack, time};
    std::optional<Breach> found;
    any_near(Box(point), margin, [&](const Cut& cut) {
      if (cut.starts() < time && !cut.superseded(std::ceil(time) - 1)) found = test.breach(cut, test.sound(cut.sweep));
      return found.has_value();
    });
    return found;
  }

 private:
  /// The question that `breach` puts to each cut.
  struct Test {
    Vec3 point;
    double margin, slack, time;

    [[nodiscard]] Sounding sound(const Sweep& sweep) const {
      return sweep.sound({point, Vec3::Zero()}, slack / 2, margin);
    }

    /// Tries the nearer half first, so that the way out of what it finds is likely to be a way out of all.
    [[nodiscard]] std::optional<Breach> breach(const Cut& cut, const Sounding& sounding) const {
      const Span& span = cut.sweep.span;
      if (sounding.most <= -margin) return {};
      if (!span.several() && cut.ready() > time) {
        const Sweep begun = cut.sweep.over({span.stroke, span.begin, time});
        return breach({begun, false}, sound(begun));
      }
      if (!span.several() && cut.sweep.error() <= std::max(slack / 4, (sounding.sure + margin) / 16))
        return Breach{cut.starts(), sounding};
      std::optional<std::pair<Cut, Sounding>> first, second;
      const Box near(point.array() - margin, point.array() + margin);
      cut.sweep.for_each_half(near, time, [&](const Sweep& half) {
        if (half.bounds().intersects(near)) (first ? second : first).emplace(Cut{half, cut.crash}, sound(half));
      });
      const auto depth = [](const auto& half) { return half->second.sure + half->second.most; };
      const bool swapped = second && depth(second) > depth(first);
      for (const auto* half : {swapped ? &second : &first, swapped ? &first : &second}) {
        if (auto found = *half ? breach((*half)->first, (*half)->second) : std::nullopt) return found;
      }
      return {};
    }
  };

  template <class Check>
  void any_near(const Box& place, double margin, const Check& test) const {
    struct Visitor {
      const std::vector<Cut>& cuts;
      const Check& test;
      Box box;

      // NOLINTBEGIN(readability-identifier-naming): Eigen's names
      [[nodiscard]] bool intersectVolume(const Box& bounds) const { return box.intersects(bounds); }
      [[nodiscard]] bool intersectObject(std::size_t i) const {
        return box.intersects(cuts[i].sweep.bounds()) && test(cuts[i]);
      }
      // NOLINTEND(readability-identifier-naming)
    } visitor{cuts_, test, {place.min().array() - margin, place.max().array() + margin}};
    Eigen::BVIntersect(tree_, visitor);
  }

  Body body_;
  Box bounds_;
  std::vector<Cut> cuts_;
  Eigen::KdBVH<double, 3, std::size_t> tree_;
};

}  // namespace millstock::verify
