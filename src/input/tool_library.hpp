// Tools from the files of controls and CAM systems.
#pragma once

#include <string>
#include <vector>

#include "input/inputs.hpp"
#include "millstock/tool/described.hpp"

namespace millstock {

struct LibraryOptions {
  double table_unit = 1;        ///< In millimetres. A LinuxCNC table does not say.
  std::int32_t bit_number = 1;  ///< A FreeCAD bit by itself has no number.
};

/// A LinuxCNC table (.tbl), a Fusion library (.json, .tools) or a FreeCAD library or bit (.fctl, .fctb). A tool that
/// cannot be understood is no error until it is used.
std::vector<DescribedTool> read_tool_library(const std::string& path, const LibraryOptions& options, Inputs& inputs);

}  // namespace millstock
