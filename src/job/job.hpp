// Everything that a run needs, as a file or a host gave it. Lengths are in millimetres.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/inputs.hpp"
#include "job/amendments.hpp"
#include "millstock/gcode/options.hpp"
#include "millstock/stock/blank.hpp"
#include "millstock/tool/shapes.hpp"
#include "millstock/verify/finding.hpp"
#include "millstock/verify/scene.hpp"

namespace millstock {

struct JobControl {
  ControlSetup setup;
  std::vector<std::string> subprogram_folders;
};

/// One clamping of the stock.
struct Setup {
  std::vector<std::string> programs;                            ///< Paths, run in order.
  Eigen::Isometry3d placement = Eigen::Isometry3d::Identity();  ///< From the blank's frame to that of the programs.
  std::vector<Tool> tools = {};                                 ///< These beat the job's.
  std::optional<Machine> machine = {};                          ///< In place of the job's.
  std::optional<JobControl> control = {};                       ///< In place of the job's.
  std::vector<Fixture> fixtures = {};                           ///< Besides the job's.
  std::vector<MachineBody> bodies = {};                         ///< In place of the job's.
};

/// Runs from a line of a program to the next one in that file, or to its end.
struct NamedOperation {
  std::string name, program;
  std::uint32_t line = 1;
  Place place = {};  ///< In the job.
};

/// A number that is 0 was not given.
struct Job {
  std::string file;                 ///< Where it came from, for messages.
  std::optional<std::string> keys;  ///< Its TOML, if a host gave that in place of a file.
  Inputs inputs;
  Amendments amendments;

  std::vector<Setup> setups;  ///< Run in order on one stock.
  std::vector<NamedOperation> operations;
  std::string dialect = "auto", model = "auto", backend = "cpu";
  std::string simd;  ///< Empty for the fastest.
  double resolution = 0, tolerance = 0, chord_tolerance = 0;
  bool block_delete = false, checks = true, measure = false;
  std::optional<double> cutting_data;  ///< The spacing of its rows, or 0 for one a move.
  std::optional<Blank> blank;
  std::optional<Blank> design;
  std::vector<Fixture> fixtures;
  std::vector<MachineBody> bodies;
  std::vector<FindingKind> ignored;
  bool loose_pieces_fail = false;
  double guess_margin = 0.05;  ///< Around a blank that has to be guessed, as a share of its size.
  Machine machine;
  JobControl control;
  std::vector<Tool> tools;
  std::vector<std::string> tool_libraries;  ///< Paths. An earlier one beats a later one.
  std::string tool_table_units;             ///< Empty for those of the first program.
  bool first_tool_serves_all = false;
  std::vector<std::string> warnings;
};

inline constexpr std::size_t max_job_bytes = std::size_t{16} << 20;

/// A job file (.toml), a CAMotics project (.camotics), or else a program by itself.
Job load_job(const std::string& path);

/// The same, with inputs. Given `keys`, `file` is only a name, and paths are as they are written.
Job read_job(const std::string& file, std::optional<std::string> keys, Inputs inputs, const Control& control);

/// Each fills in a job that has its file, keys and inputs.
void read_job_file(Job& job, const Control& control);
void read_camotics_project(Job& job);

/// Throws, naming the shapes that there are.
Shape shape_named(std::string_view name);

/// The millimetres in "mm" or "inch".
double unit_named(std::string_view name);

}  // namespace millstock
