// Tools as a catalogue describes them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "millstock/geometry/space.hpp"

namespace millstock {

enum class Shape { flat, ball, bull, vbit, drill, taper, profile, tslot, dovetail, lollipop, barrel };
inline constexpr std::array<std::string_view, 11> shape_names{
    "flat", "ball", "bull", "vbit", "drill", "taper", "profile", "tslot", "dovetail", "lollipop", "barrel"};

struct ProfilePoint {
  double diameter, height;  ///< The height is from the tip.
};

struct HolderSection {
  double diameter, length;
};

/// A size of 0 is one that was not given.
struct Tool {
  std::int32_t number = 1;
  Shape shape = Shape::flat;
  double diameter = 0;       ///< The widest, except that a taper's is at its tip.
  double corner_radius = 0;  ///< Bull, taper and tslot.
  double angle = 0;  ///< Degrees. Included: vbit, taper, drill (118 if not given). A dovetail's flank against its base.
  double tip_diameter = 0;  ///< Of the flat on a vbit or drill.
  double flute_length = 0;
  double shank_diameter = 0;
  double stickout = 0;
  std::vector<ProfilePoint> profile = {};  ///< From the tip up.
  double barrel_radius = 0;                ///< Of a barrel's side, which is widest half way up its flutes.
  std::vector<HolderSection> holder = {};  ///< Going up from the stickout.
};

inline constexpr double max_tool_size = 10'000;
inline constexpr double min_tool_diameter = 0.001;
inline constexpr std::size_t max_profile_points = 256;

namespace detail {

/// The parts of the reason are joined only if it fails.
void require(const Tool& tool, bool holds, auto... otherwise) {
  if (!holds)
    throw Error(message("tool ", tool.number, " (", shape_names[std::size_t(tool.shape)], "): ", otherwise...));
}

/// A size that the shape would ignore is refused: its owner expects some other shape.
inline void check_sizes(const Tool& tool) {
  const auto is = [&](auto... shapes) { return ((tool.shape == shapes) || ...); };
  require(tool, tool.number >= 0, "number is negative");
  for (const auto& [name, size] : {std::pair{"diameter", tool.diameter},
                                   {"corner_radius", tool.corner_radius},
                                   {"tip_diameter", tool.tip_diameter},
                                   {"flute_length", tool.flute_length},
                                   {"shank_diameter", tool.shank_diameter},
                                   {"stickout", tool.stickout},
                                   {"barrel_radius", tool.barrel_radius}}) {
    require(tool, size >= 0 && size <= max_tool_size, name, " is ", size, ", not from 0 to 10000 mm");
  }
  require(tool, is(Shape::profile) || tool.diameter >= min_tool_diameter, "needs a diameter of at least 0.001 mm");
  require(tool, tool.corner_radius <= tool.diameter / 2, "corner_radius is more than half the diameter");
  require(tool, !is(Shape::bull) || tool.corner_radius > 0, "needs a corner_radius");
  require(tool,
          is(Shape::bull, Shape::taper, Shape::tslot) || tool.corner_radius == 0 ||
              (is(Shape::ball, Shape::lollipop) && tool.corner_radius == tool.diameter / 2),
          "only a bull, a taper or a tslot has a corner_radius");
  if (is(Shape::vbit, Shape::taper, Shape::dovetail) || tool.angle != 0) {
    require(tool, is(Shape::vbit, Shape::drill, Shape::taper, Shape::dovetail),
            "only a vbit, a drill, a taper or a dovetail has an angle");
    require(tool, tool.angle >= 0.01 && tool.angle <= 180, "needs an angle from 0.01 to 180 degrees");
  }
  if (tool.tip_diameter > 0) {
    require(tool, is(Shape::vbit, Shape::drill), "only a vbit or a drill has a tip_diameter");
    require(tool, tool.tip_diameter <= tool.diameter, "tip_diameter is more than the diameter");
  }
  require(tool, is(Shape::profile) || tool.profile.empty(), "only the shape \"profile\" has profile points");
  require(tool, is(Shape::barrel) || tool.barrel_radius == 0, "only a barrel has a barrel_radius");
  require(tool, !is(Shape::tslot, Shape::dovetail, Shape::barrel) || tool.flute_length > 0, "needs a flute_length");
  require(tool, tool.stickout == 0 || tool.stickout >= tool.flute_length, "stickout is less than flute_length");
  require(tool, tool.holder.size() <= max_profile_points, "a holder has at most 256 sections");
  for (const auto& [diameter, length] : tool.holder) {
    require(tool, std::min(diameter, length) > 0 && diameter <= max_tool_size && length <= max_tool_size,
            "the holder's diameters and lengths are above 0, and at most 10000 mm");
  }
}

}  // namespace detail
}  // namespace millstock
