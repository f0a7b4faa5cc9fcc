// Subprograms that are files of their own.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/inputs.hpp"
#include "millstock/gcode/options.hpp"

namespace millstock {

/// Looks among the inputs that the host gave, then beside `program` if that is a file, then in each of `folders`, and
/// nowhere else: a link that leads out of them is passed over.
/// `name` is a number, as in O0100.nc or 100.ngc, or a name in lower case.
std::optional<SourceFile> find_subprogram(const std::string& name, const std::string& program,
                                          const std::vector<std::string>& folders, Inputs& inputs);

}  // namespace millstock
