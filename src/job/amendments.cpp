#include "job/amendments.hpp"

#include <algorithm>
#include <utility>

#include "input/tool_library.hpp"
#include "job/job.hpp"
#include "millstock/simulation/simulation.hpp"

namespace millstock {
namespace {

void replace_tool(Job& job, const Tool& tool) {
  for (Setup& setup : job.setups)
    std::erase_if(setup.tools, [&](const Tool& own) { return own.number == tool.number; });
  const auto found = std::ranges::find(job.tools, tool.number, &Tool::number);
  (found != job.tools.end() ? *found : job.tools.emplace_back()) = tool;
}

}  // namespace

void make_blank(GivenSolid& solid, const Control& control) {
  solid.blank = solid.stock           ? blank_of(solid.stock->stock(), control)
                : solid.mesh          ? Blank::mesh(solid.mesh)
                : solid.diameter != 0 ? Blank::cylinder(solid.from, solid.to, solid.diameter)
                                      : Blank::box(solid.from, solid.to);
}

Job amended(Job job) {
  const Amendments given = std::exchange(job.amendments, {});
  if (given.blank) job.blank = given.blank->blank;
  if (given.design) job.design = given.design->blank;
  for (const GivenFixture& fixture : given.fixtures) job.fixtures.push_back({fixture.name, fixture.shape.blank});
  for (const Tool& tool : given.tools) replace_tool(job, tool);
  job.tool_libraries.insert(job.tool_libraries.begin(), given.tool_libraries.rbegin(), given.tool_libraries.rend());
  job.resolution = given.resolution.value_or(job.resolution);
  job.tolerance = given.tolerance.value_or(job.tolerance);
  job.dialect = given.dialect.value_or(job.dialect);
  job.model = given.model.value_or(job.model);
  job.backend = given.backend.value_or(job.backend);
  job.tool_table_units = given.tool_table_units.value_or(job.tool_table_units);
  job.block_delete = given.block_delete.value_or(job.block_delete);
  job.loose_pieces_fail = given.loose_pieces_fail.value_or(job.loose_pieces_fail);
  job.ignored.insert(job.ignored.end(), given.ignored.begin(), given.ignored.end());
  return job;
}

void add_tool_library(Job& job, const std::string& path) {
  if (job.inputs.sealed) {
    Inputs here;
    read_tool_library(path, {}, here);
    for (const auto& [name, input] : here.held) job.inputs.held[name] = input;
  }
  job.amendments.tool_libraries.push_back(path);
}

}  // namespace millstock
