// What the command line asks for.
#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

namespace millstock::cli {

struct Request {
  std::string job, dialect, model, backend, simd, stock, saved_stock, image, tool_table_units;
  std::string design, ignore, loose_pieces;
  std::vector<std::string> tools, tool_libraries, meshes;
  std::string report, junit, cutting_data;
  std::vector<double> box, cylinder, view;
  std::vector<size_t> image_size;
  double resolution = 0, tolerance = 0, simplify = 0, spacing = 0;
  size_t threads = 0;
  bool cut = false, json = false, no_checks = false, measure = false, block_delete = false;
};

/// Once the app has parsed, the request is filled in.
void describe_flags(CLI::App& app, Request& request);

}  // namespace millstock::cli
