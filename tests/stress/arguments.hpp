// Arguments for the C interface, from dice, for a stock of about 12 x 10 x 4 mm.
#pragma once

#include <algorithm>

#include "trial.hpp"

namespace stress {

using Point = std::array<double, 3>;

inline Point point(Dice& dice) { return {dice.between(-1, 13), dice.between(-1, 11), dice.between(-4.5, 0.5)}; }
inline Point direction(Dice& dice) { return {dice.between(-1, 1), dice.between(-1, 1), dice.between(0.1, 1)}; }
inline Point low_corner(Dice& dice) { return {dice.between(0, 2), dice.between(0, 2), dice.between(-4, -3)}; }
inline Point high_corner(Dice& dice) { return {dice.between(9, 12), dice.between(8, 10), dice.between(-1, 0)}; }

inline constexpr size_t ray_count = 4;

inline std::array<float, 3 * ray_count> floats(Dice& dice, Point (*draw)(Dice&)) {
  std::array<float, 3 * ray_count> values{};
  for (size_t i = 0; i < ray_count; ++i) {
    std::ranges::transform(draw(dice), &values[3 * i],
                           [](double x) { return float(std::abs(x) > 1e38 ? x * HUGE_VAL : x); });
  }
  return values;
}

inline millstock_tool tool(Dice& dice, int32_t number) {
  static constexpr std::array<double, 6> profile{0, 0, 2, 0.5, 3, 2}, holder{6, 2, 9, 5, 12, 5};
  auto made = sized<millstock_tool>();
  made.number = dice.slips() ? dice.pick({INT32_MIN, -1, 0, INT32_MAX}) : number;
  made.shape = dice.word(
      {"flat", "ball", "bull", "vbit", "drill", "taper", "tslot", "dovetail", "lollipop", "barrel", "profile"});
  const auto is = [&](std::string_view shapes) {
    return dice.slips() || (made.shape != nullptr && shapes.find(made.shape) != std::string_view::npos);
  };
  made.diameter = dice.between(3, 4);
  if (is("bull taper tslot")) made.corner_radius = dice.between(0.1, 0.5);
  if (is("vbit drill taper dovetail")) made.angle = dice.between(60, 80);
  if (is("vbit")) made.tip_diameter = dice.between(0, 1);
  if (is("flat taper tslot dovetail barrel")) made.flute_length = dice.between(1, 2);
  if (is("barrel")) made.barrel_radius = dice.between(2, 9);
  if (is("profile")) std::tie(made.diameter, made.profile, made.profile_points) = std::tuple(0, profile.data(), 3);
  if (!dice.flag()) return made;
  made.shank_diameter = dice.between(1, 5);
  made.stickout = dice.between(5, 9);
  made.holder = holder.data();
  made.holder_sections = dice.below(4);
  return made;
}

inline millstock_blank blank(Trial& trial) {
  auto made = sized<millstock_blank>();
  const size_t form = trial.dice.below(6);
  if (form == 4) made.mesh = trial.any<millstock_mesh>();
  if (form == 5) made.stock = trial.any<millstock_stock>();
  if (made.mesh != nullptr || made.stock != nullptr) return made;
  std::ranges::copy(low_corner(trial.dice), made.from);
  std::ranges::copy(high_corner(trial.dice), made.to);
  if (form == 3) made.diameter = trial.dice.between(4, 8);
  return made;
}

inline millstock_stock_options stock_options(Dice& dice) {
  auto made = sized<millstock_stock_options>();
  made.resolution = dice.between(0.4, 1);
  made.chord_tolerance = dice.between(0.02, 0.1);
  made.simd = dice.word({nullptr, "scalar"});
  made.model = dice.word({"auto", "auto", "voxel", "heightfield"});
  return made;
}

using Moves = std::array<millstock_move, 3>;
inline constexpr size_t move_count = std::tuple_size_v<Moves>, move_stride = sizeof(millstock_move);

inline Moves moves(Dice& dice) {
  Moves made{};
  Point at = point(dice);
  for (millstock_move& move : made) {
    move.kind = uint32_t(dice.index(4));
    std::ranges::copy(at, move.start);
    if (move.kind <= MILLSTOCK_MOVE_RAPID || dice.slips()) at = point(dice);
    std::ranges::copy(at, move.end);
    std::ranges::copy(Point{at[0] + dice.between(0.5, 2), at[1], at[2]}, move.centre);
    move.normal[2] = dice.between(1, 1);
    if (dice.below(8) == 7) std::ranges::copy(Point{dice.between(0.28, 0.28), 0, 0.96}, move.end_axis);
    move.feed = dice.between(100, 900);
    move.dwell = dice.between(0, 1);
    move.turns = uint32_t(dice.index(3));
    move.tool = dice.slips() ? 9 : dice.pick({MILLSTOCK_NO_TOOL, 1, 2});
    if (dice.slips()) move.flags = uint32_t(dice.below(256));
  }
  return made;
}

inline millstock_run_options run_options(Dice& dice) {
  auto made = sized<millstock_run_options>();
  made.goal = dice.flag() ? uint32_t(dice.index(4)) : uint32_t{MILLSTOCK_GOAL_MESH};
  made.resolution = dice.between(0.5, 1);
  made.tolerance = dice.between(0.1, 0.3);
  made.model = dice.word({nullptr, nullptr, "voxel"});
  made.ignore = dice.word({nullptr, "shank,travel"});
  made.measure = dice.flag() ? 1 : 0;
  if (dice.flag()) made.spacing = dice.between(5, 9);
  return made;
}

inline millstock_view view(Dice& dice) {
  auto made = sized<millstock_view>();
  made.width = made.height = 16 + dice.index(16);
  std::ranges::copy(direction(dice), made.direction);
  return made;
}

}  // namespace stress
