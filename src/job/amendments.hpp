// What a host changes in a job once it has been read.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/inputs.hpp"
#include "millstock/runtime/control.hpp"
#include "millstock/stock/blank.hpp"
#include "millstock/tool/tool.hpp"
#include "millstock/verify/finding.hpp"

namespace millstock {

/// What is left of a stock; or else a mesh; or a cylinder, given a diameter; or a box.
struct GivenSolid {
  Vec3 from = Vec3::Zero(), to = Vec3::Zero();
  double diameter = 0;
  std::shared_ptr<const Mesh> mesh = nullptr;
  std::shared_ptr<const Simulation> stock = nullptr;
  Blank blank = {};  ///< What `make_blank` makes of the rest.
};

/// Throws unless it is a solid.
void make_blank(GivenSolid& solid, const Control& control);

struct GivenFixture {
  std::string name;
  GivenSolid shape;
};

/// Each that is set beats the job's own, except that fixtures and ignored kinds add to them. They are kept apart
/// because a saved job is its text and these.
struct Amendments {
  std::optional<GivenSolid> blank, design;
  std::vector<GivenFixture> fixtures;
  std::vector<Tool> tools;                  ///< A later one beats an earlier one.
  std::vector<std::string> tool_libraries;  ///< Likewise.
  std::optional<double> resolution, tolerance;
  std::optional<std::string> dialect, model, backend, tool_table_units;
  std::optional<bool> block_delete, loose_pieces_fail;
  std::vector<FindingKind> ignored;
};

struct Job;

/// With its amendments worked in, and none left.
Job amended(Job job);

/// A job that came from elsewhere reads it at once, and any other when it runs.
void add_tool_library(Job& job, const std::string& path);

}  // namespace millstock
