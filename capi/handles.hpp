// What the opaque handles hold, and the C structs as the core's types.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "boundary.hpp"
#include "job/run.hpp"

struct millstock_program {
  std::shared_ptr<const millstock::Program> program;
  millstock::Totals totals;
  std::shared_ptr<const millstock::Schedule> schedule;
};

struct millstock_stock {
  millstock::Simulation simulation;
};

struct millstock_mesh {
  std::shared_ptr<const millstock::Mesh> mesh;
  std::vector<millstock::ToolRange> tools;
};

struct millstock_job {
  millstock::Job job;
};

struct millstock_result {
  millstock::Result result;
  std::string json, summary = {};
};

namespace millstock::capi {

inline void copy_point(const Vec3& point, double* to) { std::copy_n(point.data(), 3, to); }

inline const Stock& stock_of(const millstock_stock* stock) { return require(stock, "stock").simulation.stock(); }

/// Throws unless the program has `count` moves from `first` on.
inline const Program& program_holding(const millstock_program* handle, std::size_t first, std::size_t count) {
  const Program& program = *require(handle, "program").program;
  if (first > program.size() || count > program.size() - first)
    throw Error(message("the program has only ", program.size(), " moves"));
  return program;
}

inline void check_heightfield(const Stock& stock) {
  if (stock.is_voxels()) throw Error("the stock is voxels, which have no cells with one height");
}

inline const Heightfield& heightfield_of(const millstock_stock* handle) {
  const Stock& stock = stock_of(handle);
  check_heightfield(stock);
  return *stock.heightfield();
}

inline Box to_box(const double* min, const double* max) {
  const Box box(Vec3(&require(min, "min")), Vec3(&require(max, "max")));
  for (const Vec3& corner : {box.min(), box.max()}) check_point(corner, "corner");
  if (!(box.sizes().minCoeff() > 0)) throw Error("the box's first corner is not below its second on every axis");
  return box;
}

inline GivenSolid to_solid(const millstock_blank* given, const millstock_control* control = nullptr) {
  const millstock_blank blank = read_sized(&require(given, "blank"));
  GivenSolid solid{Vec3(blank.from), Vec3(blank.to), blank.diameter};
  if (blank.mesh != nullptr) solid.mesh = blank.mesh->mesh;
  if (blank.stock != nullptr) solid.stock = std::make_shared<const Simulation>(blank.stock->simulation);
  make_blank(solid, to_control(control));
  return solid;
}

/// Reads one more than a tool may have, so that too many are refused.
template <class Pair>
std::vector<Pair> to_pairs(const double* numbers, std::size_t count, const char* name) {
  std::vector<Pair> pairs;
  for (std::size_t i = 0; i < std::min(count, max_profile_points + 1); ++i) {
    const double* pair = &require(numbers, name) + 2 * i;
    pairs.push_back({pair[0], pair[1]});
  }
  return pairs;
}

inline Tool to_tool(const millstock_tool* given) {
  const millstock_tool c = read_sized(&require(given, "tool"));
  Tool tool{c.number,       c.shape != nullptr ? shape_named(c.shape) : Shape::flat,
            c.diameter,     c.corner_radius,
            c.angle,        c.tip_diameter,
            c.flute_length, c.shank_diameter,
            c.stickout};
  tool.profile = to_pairs<ProfilePoint>(c.profile, c.profile_points, "profile");
  tool.barrel_radius = c.barrel_radius;
  tool.holder = to_pairs<HolderSection>(c.holder, c.holder_sections, "holder");
  return tool;
}

}  // namespace millstock::capi
