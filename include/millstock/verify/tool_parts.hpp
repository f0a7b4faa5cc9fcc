// A tool as the convex solids that are checked.
#pragma once

#include <algorithm>
#include <vector>

#include "millstock/tool/shapes.hpp"

namespace millstock::verify {

struct ToolParts {
  Tool tool;
  Cutter cutter;  ///< All that it takes from the stock, in a crash too.
  std::vector<Solid> flutes = {}, shank = {}, holder = {};
  double flute_top = 0;  ///< 0 if the flutes are not known to end.
  bool slim = false;     ///< Whether the shank is no wider than the flutes.
  double gauge = 0;      ///< From the tip to the spindle's nose; 0 with no stickout.
};

inline Solid cylinder(double radius, double low, double high) { return Solid::between(radius, low, radius, high); }

/// A holder that is not described is the slimmest that could grip the shank.
inline std::vector<Solid> holder_solids(const ToolParts& parts, double stickout) {
  constexpr double thinnest_wall = 1.5;
  const double shank = parts.tool.shank_diameter > 0 ? parts.tool.shank_diameter : 2 * parts.cutter.radius_at(HUGE_VAL);
  const std::vector<HolderSection> slimmest{{shank + 2 * thinnest_wall, 2 * shank}};
  std::vector<Solid> solids;
  for (const auto& [diameter, length] : parts.tool.holder.empty() ? slimmest : parts.tool.holder) {
    solids.push_back(cylinder(diameter / 2, stickout, stickout + length));
    stickout += length;
  }
  return solids;
}

inline ToolParts tool_parts(const Tool& tool, bool tilted) {
  ToolParts parts{tool, make_cutter(tool, tilted)};
  const Cutter& cutter = parts.cutter;
  const double top = parts.flute_top = cutter.undercuts ? cutter.length : tool.flute_length;
  for (Solid solid : cutter.solids) {
    if (top > 0 && solid.high > top && !cutter.undercuts) {
      if (tool.shank_diameter == 0) parts.shank.emplace_back(solid).low = std::max(solid.low, top);
      solid.high = top;
    }
    if (solid.low < solid.high) parts.flutes.push_back(solid);
  }
  const double unheld = tilted ? top + 16 * cutter.radius_at(HUGE_VAL) : Solid::endless;
  const double end = !cutter.undercuts ? cutter.length : tool.stickout > 0 ? tool.stickout : unheld;
  // A neck that is not described is the slimmest that could drive the cutter.
  const double neck =
      tool.shank_diameter == 0 && cutter.undercuts ? cutter.radius_at(HUGE_VAL) / 10 : tool.shank_diameter / 2;
  if (top > 0 && neck > 0 && end > top) parts.shank = {cylinder(neck, top, end)};
  const double girth = cutter.radius_at(top * (1 - 1e-12)) + 1e-9;
  parts.slim = std::ranges::all_of(parts.shank, [&](const Solid& solid) { return solid.radius <= girth; });
  if (tool.stickout > 0) {
    parts.holder = holder_solids(parts, tool.stickout);
    parts.gauge = parts.holder.back().high;
  }
  return parts;
}

}  // namespace millstock::verify
