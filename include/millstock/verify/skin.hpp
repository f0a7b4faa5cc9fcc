// What finds excess: a thin shell of the air around a design.
#pragma once

#include "millstock/verify/body.hpp"

namespace millstock::verify {

/// A probe that stands still after the last move.
class Skin {
 public:
  Span span;

  Skin(const Body& design, double time, double thickness)
      : span{nullptr, time, time + 1}, air_(design.inverted()), thickness_(thickness) {}

  [[nodiscard]] static Box bounds() { return {Vec3::Constant(-HUGE_VAL), Vec3::Constant(HUGE_VAL)}; }
  [[nodiscard]] static double length() { return 0; }
  [[nodiscard]] static bool vague() { return false; }
  [[nodiscard]] static bool coarse(const Cell& /*cell*/, double /*finest*/) { return false; }
  [[nodiscard]] static Corners facing(const Cell& /*cell*/, const Vec3& /*way*/) { return Corners::Constant(HUGE_VAL); }
  [[nodiscard]] Skin over(const Span& /*part*/) const { return *this; }

  [[nodiscard]] Sounding sound(const Cell& cell, double /*finest*/, double cap) const {
    Sounding sounding = air_.sound(cell, cap);
    if (sounding.sure - cell.radius() > thickness_ / 2) sounding.ceiling.setConstant(-1);
    if (sounding.slope.isZero(0) || sounding.sure > thickness_) sounding.slope.setOnes();
    if (sounding.sure > thickness_) sounding.sure = -1;
    return sounding;
  }

 private:
  Body air_;
  double thickness_;
};

}  // namespace millstock::verify
