// Reads a job's programs into one, with what each says of its tools and stock.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/header.hpp"
#include "job/job.hpp"
#include "job/tool_crib.hpp"
#include "millstock/gcode/program_range.hpp"
#include "millstock/runtime/control.hpp"

namespace millstock {

/// The moves of one file of a job. Each file may have its own idea of a tool's number.
struct Pass : ProgramRange {
  const Setup* setup;
  ToolCrib crib;
  std::map<std::size_t, std::string> names = {};  ///< Of the operations that the job starts at these moves.
};

/// Points into its job.
struct Reading {
  std::shared_ptr<Program> program = std::make_shared<Program>();
  std::vector<Pass> passes = {};
  std::string dialect = {};                  ///< Of the first file.
  std::optional<DescribedStock> stock = {};  ///< The first that a file describes.
  std::vector<std::string> warnings = {};
};

/// The files come through `inputs`, and not through the job's own.
Reading read_programs(const Job& job, Inputs& inputs, const Control& control);

/// Has `inputs` hold every file that running the job would read, as far as they can be read.
void gather_inputs(const Job& job, Inputs& inputs, const Control& control);

}  // namespace millstock
