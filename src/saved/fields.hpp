// The fields of all that a saved mesh, job or result holds, in order. This is format 1 of each: so are the values of
// the enums among them. Any change needs a new version, and a reader for the old.
#pragma once

#include <concepts>
#include <tuple>

#include "job/cutting.hpp"

namespace millstock::saved {

template <class T, class Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

auto fields(Is<Vec3> auto& x) { return std::tie(x.data()[0], x.data()[1], x.data()[2]); }
auto fields(Is<Float3> auto& x) { return std::tie(x[0], x[1], x[2]); }
auto fields(Is<Triangle> auto& x) { return std::tie(x[0], x[1], x[2]); }
auto fields(Is<Box> auto& x) { return std::tie(x.min(), x.max()); }
auto fields(Is<Mesh> auto& x) { return std::tie(x.vertices, x.normals, x.triangles, x.moves); }
auto fields(Is<ToolRange> auto& x) { return std::tie(x.first_move, x.tool); }

auto fields(Is<ProfilePoint> auto& x) { return std::tie(x.diameter, x.height); }
auto fields(Is<HolderSection> auto& x) { return std::tie(x.diameter, x.length); }
auto fields(Is<Tool> auto& x) {
  return std::tie(x.number, x.shape, x.diameter, x.corner_radius, x.angle, x.tip_diameter, x.flute_length,
                  x.shank_diameter, x.stickout, x.barrel_radius, x.profile, x.holder);
}

/// Of one that a host has made.
auto fields(Is<Move> auto& x) {
  return std::tie(x.kind, x.from, x.to, x.from_axis, x.to_axis, x.arc.centre, x.arc.normal, x.arc.turns, x.tool, x.feed,
                  x.spindle, x.spin, x.dwell, x.line, x.from_assumed, x.to_assumed);
}

auto fields(Is<Input> auto& x) { return std::tie(x.bytes, x.moves, x.mesh, x.stock, x.given); }
auto fields(Is<GivenSolid> auto& x) { return std::tie(x.from, x.to, x.diameter, x.mesh, x.stock); }
auto fields(Is<GivenFixture> auto& x) { return std::tie(x.name, x.shape); }
auto fields(Is<Amendments> auto& x) {
  return std::tie(x.blank, x.design, x.fixtures, x.tools, x.tool_libraries, x.resolution, x.tolerance, x.dialect,
                  x.model, x.backend, x.tool_table_units, x.block_delete, x.loose_pieces_fail, x.ignored);
}

/// The rest is read again from these.
auto fields(Is<Job> auto& x) { return std::tie(x.file, x.keys, x.inputs.held, x.amendments); }

auto fields(Is<Place> auto& x) { return std::tie(x.file, x.line); }
auto fields(Is<PlacedFinding> auto& x) {
  return std::tie(x.kind, x.text, x.move, x.last_move, x.fraction, x.position, x.contact, x.depth, x.area, x.place,
                  x.callers, x.tool, x.time);
}
auto fields(Is<Stickout> auto& x) { return std::tie(x.tool, x.given, x.least); }
auto fields(Is<Deviation> auto& x) {
  return std::tie(x.surface, x.distances, x.deepest_gouge, x.thickest_excess, x.untouched_area, x.untouched_depth);
}
auto fields(Is<Measures> auto& x) { return std::tie(x.volume, x.bounds, x.pieces); }
auto fields(Is<Bite> auto& x) {
  return std::tie(x.begin, x.end, x.volume, x.move, x.engaged, x.axial_depth, x.radial_depth, x.angle);
}
auto fields(Is<ToolLoad> auto& x) { return std::tie(x.volume, x.cutting_time, x.air_time, x.rapid_time); }
auto fields(Is<Cutting> auto& x) { return std::tie(x.bites, x.correction, x.tools, x.seconds); }

/// What cutting and checking found. The rest comes from interpreting the job again.
auto fields(Is<Result> auto& x) {
  return std::tie(x.goal, x.warnings, x.simd, x.backend, x.verdict, x.findings, x.stickouts, x.deviation,
                  x.removed_volume, x.measures, x.cutting, x.parse_seconds, x.cut_seconds, x.mesh_seconds,
                  x.compare_seconds);
}

}  // namespace millstock::saved
