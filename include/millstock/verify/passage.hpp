// A body on one link of the machine, as another link sees it pass.
#pragma once

#include <algorithm>
#include <array>

#include "millstock/verify/body.hpp"
#include "millstock/verify/links.hpp"

namespace millstock::verify {

/// A probe, in the frame of the link that holds the material.
class Passage {
 public:
  struct Pair {
    const Linkage* linkage;
    Link moving, still;
    Eigen::Isometry3d to_still = Eigen::Isometry3d::Identity();  ///< From the frame of the search.
  };

  Span span;

  Passage(const Pair& pair, const Span& over, const Body& body) : span(over), pair_(&pair), body_(&body) {
    const Box own = body.bounds();
    const auto [length, bow] = pair.linkage->motion(span, own.min().cwiseAbs().cwiseMax(own.max().cwiseAbs()).norm());
    length_ = length;
    bow_ = bow;
    const std::array times{span.middle(), span.begin, span.end};
    for (std::size_t i = 0; i < 3; ++i) {
      to_body_[i] = pair.linkage->frame(pair.moving, *span.stroke, times[i]).inverse() *
                    pair.linkage->frame(pair.still, *span.stroke, times[i]) * pair.to_still;
      bounds_.extend(own.transformed(to_body_[i].inverse()));
    }
    bounds_ = {bounds_.min().array() - bow_, bounds_.max().array() + bow_};
  }

  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] double length() const { return length_; }
  [[nodiscard]] static bool vague() { return false; }
  [[nodiscard]] bool coarse(const Cell& cell, double finest) const {
    return bow_ > cell.grain(HUGE_VAL, finest) || length_ > 4 * cell.half.maxCoeff();
  }
  [[nodiscard]] static Corners facing(const Cell& /*cell*/, const Vec3& /*way*/) { return Corners::Constant(HUGE_VAL); }
  [[nodiscard]] Passage over(const Span& part) const { return {*pair_, part, *body_}; }

  [[nodiscard]] Sounding sound(const Cell& cell, double /*finest*/, double cap) const {
    const Vec3 centre = to_body_[0] * cell.centre;
    Vec3 half = Vec3::Zero();
    for (const Eigen::Isometry3d& frame : to_body_)
      half = half.cwiseMax((frame * cell.centre - centre).cwiseAbs() + frame.linear().cwiseAbs() * cell.half);
    const Body::Plane plane = body_->plane({centre, half.array() + bow_}, cap);
    Sounding sounding{plane.depth, -HUGE_VAL, Corners::Constant(-HUGE_VAL),
                      to_body_[0].linear().transpose() * plane.slope};
    for (const Eigen::Isometry3d& frame : to_body_) {
      const double value = plane.value + plane.slope.dot(frame * cell.centre - centre) + bow_;
      sounding.most = std::max(sounding.most, value);
      sounding.ceiling = sounding.ceiling.max(cell.corners(value, frame.linear().transpose() * plane.slope));
    }
    if (!plane.slope.isZero(0)) return sounding;
    // With no plane, a cell is halved evenly, and a point is shown the way in.
    sounding.slope =
        cell.half.isZero(0) ? Vec3(to_body_[0].linear().transpose() * body_->depth_at(centre).slope) : Vec3::Ones();
    return sounding;
  }

 private:
  const Pair* pair_;
  const Body* body_;
  std::array<Eigen::Isometry3d, 3> to_body_;  // half way, and at the ends
  Box bounds_;
  double length_, bow_;
};

}  // namespace millstock::verify
