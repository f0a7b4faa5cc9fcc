#include "job/reading.hpp"

#include <algorithm>

#include "host/files.hpp"
#include "input/tool_library.hpp"
#include "job/choices.hpp"
#include "job/subprograms.hpp"
#include "millstock/apt/read.hpp"
#include "millstock/gcode/given_moves.hpp"
#include "millstock/gcode/interpret.hpp"
#include "millstock/path/operations.hpp"

namespace millstock {
namespace {

class JobReader {
 public:
  JobReader(const Job& job, Inputs& inputs, const Control& control) : job_(job), inputs_(inputs), control_(control) {
    for (const Setup& setup : job.setups) files_ += setup.programs.size();
    constexpr std::size_t max_programs = 1000;
    if (files_ > max_programs) throw Error(message("the job has more than ", max_programs, " programs"));
  }

  Reading run() {
    choose("dialect", job_.dialect, dialect_names);
    for (const Setup& setup : job_.setups) {
      if (!setup.tools.empty()) empty_spindle();
      for (const std::string& path : setup.programs) read_file(setup, path);
    }
    return std::move(reading_);
  }

 private:
  void read_file(const Setup& setup, const std::string& path) {
    Program& program = *reading_.program;
    const std::shared_ptr<const Program> moves = inputs_.find(path).moves;
    const std::string_view text = moves ? "" : inputs_.text(path, max_program_bytes);
    const auto done = double(reading_.passes.size());
    const Task task{control_, Stage::parse, done / double(files_), (done + 1) / double(files_)};
    const std::size_t first = program.size();
    const bool located = moves || is_apt(text, job_.dialect);
    const Header header =
        located ? read_cutter_locations(setup, moves.get(), text, path, task) : read_header(text, path);
    if (reading_.passes.empty()) read_libraries(header.unit);
    if (!reading_.stock) reading_.stock = header.stock;
    crib_.headers.emplace(crib_.headers.begin(), header.tools);
    crib_.given = setup.tools;
    crib_.given.insert(crib_.given.end(), job_.tools.begin(), job_.tools.end());
    const std::string dialect = moves ? "moves" : located ? "apt" : read_gcode(setup, text, path, header, task);
    if (reading_.passes.empty()) reading_.dialect = dialect;
    reading_.passes.push_back({{&program, first, program.size()}, &setup, crib_});
    name_operations(path, reading_.passes.back());
  }

  [[nodiscard]] const JobControl& control_of(const Setup& setup) const {
    return setup.control ? *setup.control : job_.control;
  }

  void name_operations(const std::string& path, Pass& pass) const {
    for (const NamedOperation& operation : job_.operations) {
      if (operation.program != path) continue;
      const std::optional<std::size_t> first =
          find_line(pass, operation.line, [&](std::uint32_t file) { return pass.program->files[file] == path; });
      if (!first || !pass.names.emplace(*first, operation.name).second) {
        throw Error(
            message("operation '", operation.name, "' has no move of its own from line ", operation.line, " of ", path))
            .at(operation.place);
      }
    }
  }

  /// From a host's moves, or else from APT.
  Header read_cutter_locations(const Setup& setup, const Program* moves, std::string_view text, const std::string& path,
                               const Task& task) {
    Program& program = *reading_.program;
    const Machine machine = setup.machine.value_or(job_.machine);
    Header header;
    if (moves != nullptr) {
      append_moves(program, *moves, path, machine);
    } else {
      header.tools = read_apt(program, text, path, task, machine);
    }
    const std::map<int, Coordinates>& offsets = control_of(setup).setup.work_offsets;
    if (const auto g54 = offsets.find(1); g54 != offsets.end()) program.rigs.back().origin = g54->second.head<3>();
    return header;
  }

  /// Returns the dialect.
  std::string read_gcode(const Setup& setup, std::string_view text, const std::string& path, const Header& header,
                         const Task& task) {
    ParseOptions options;
    options.block_delete = job_.block_delete;
    options.dialect = job_.dialect;
    const JobControl& control = control_of(setup);
    options.setup = control.setup;
    options.find_subprogram = [&](const std::string& name) {
      return find_subprogram(name, path, control.subprogram_folders, inputs_);
    };
    options.machine = setup.machine.value_or(job_.machine);
    if (job_.blank && job_.blank->has_axis()) options.default_pivot = setup.placement * job_.blank->axis_point();
    options.tool_comments = header.tool_comments;
    options.tool_radii = crib_.radii();
    interpret(*reading_.program, text, path, options, task);
    return reading_.program->dialect;
  }

  void read_libraries(double program_unit) {
    const double unit = job_.tool_table_units.empty() ? program_unit : unit_named(job_.tool_table_units);
    for (const std::string& path : job_.tool_libraries) {
      crib_.libraries.emplace_back(read_tool_library(path, {unit, std::int32_t(crib_.libraries.size() + 1)}, inputs_));
      if (extension_of(path) != ".tbl" || !job_.tool_table_units.empty()) continue;
      reading_.warnings.push_back(message(path, ": a tool table has no units, so it is read in ",
                                          unit == 1 ? "millimetres" : "inches", "; tool_table_units says otherwise"));
    }
  }

  /// So that a setup's own first tool serves a program that loads none.
  void empty_spindle() {
    Program& program = *reading_.program;
    if (program.size() == 0) return;
    Move change = program[program.size() - 1];
    if (change.tool == no_tool) return;
    change.kind = MoveKind::tool_change;
    change.kinematics = nullptr;
    change.duration = 0;
    change.tool = no_tool;
    program.append(change);
    ++reading_.passes.back().last;
  }

  const Job& job_;
  Inputs& inputs_;
  const Control& control_;
  std::size_t files_ = 0;
  ToolCrib crib_{.given = {}, .first_serves_all = job_.first_tool_serves_all};
  Reading reading_;
};

}  // namespace

Reading read_programs(const Job& job, Inputs& inputs, const Control& control) {
  return JobReader(job, inputs, control).run();
}

void gather_inputs(const Job& job, Inputs& inputs, const Control& control) {
  const auto attempt = [](const auto& read) {
    try {
      read();
    } catch (const Error& error) {
      if (error.fault() != Fault::bad_input && error.fault() != Fault::file) throw;
    }
  };
  for (const Setup& setup : job.setups) {
    for (const std::string& path : setup.programs) attempt([&] { inputs.text(path, max_program_bytes); });
  }
  for (const std::string& path : job.tool_libraries) attempt([&] { read_tool_library(path, {}, inputs); });
  attempt([&] { read_programs(job, inputs, control); });  // only this finds the subprograms
}

}  // namespace millstock
