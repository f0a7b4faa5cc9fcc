#include <sstream>

#include "job/choices.hpp"
#include "millstock/gcode/given_moves.hpp"
#include "moves.hpp"
#include "output/summary.hpp"
#include "saved/encoding.hpp"

using namespace millstock;
using namespace millstock::capi;

namespace {

/// With the options that a job file could give.
Job overridden(Job job, const millstock_run_options& options) {
  Amendments& given = job.amendments;
  if (options.resolution != 0) given.resolution = options.resolution;
  if (options.tolerance != 0) given.tolerance = options.tolerance;
  if (options.dialect != nullptr) given.dialect = options.dialect;
  if (options.model != nullptr) given.model = options.model;
  if (options.backend != nullptr) given.backend = options.backend;
  if (options.block_delete != 0) given.block_delete = options.block_delete > 0;
  if (options.tool_table_units != nullptr) given.tool_table_units = options.tool_table_units;
  std::istringstream kinds(options.ignore != nullptr ? options.ignore : "");
  kinds.exceptions(std::ios::badbit);
  for (std::string kind; std::getline(kinds, kind, ',');)
    given.ignored.push_back(FindingKind(choose("kind of finding", kind, finding_names)));
  if (options.loose_pieces != nullptr)
    given.loose_pieces_fail = choose("loose_pieces", options.loose_pieces, loose_piece_names) == 1;
  return job;
}

Input to_input(const millstock_input& c) {
  const std::array<const void*, 5> forms{c.text, c.bytes, c.moves, c.mesh, c.stock};
  if (std::ranges::count(forms, nullptr) != 4)
    throw Error("an input needs one of text, bytes, moves, a mesh and a stock").at({c.name});
  Input input{.given = true};
  if (c.text != nullptr) input.bytes = hold_bytes(c.text);
  if (c.bytes != nullptr) input.bytes = hold_bytes(std::string(to_bytes(c.bytes, c.length)));
  if (c.mesh != nullptr) input.mesh = c.mesh->mesh;
  if (c.stock != nullptr) input.stock = std::make_shared<const Simulation>(c.stock->simulation);
  if (c.moves != nullptr) {
    if (c.move_count == 0) throw Error("there are no moves").at({c.name});
    const auto moves = std::make_shared<Program>();
    append_moves(*moves, host_moves(c.moves, c.move_count, c.move_stride), c.name);
    input.moves = moves;
  }
  return input;
}

Inputs to_inputs(const millstock_input* given, std::size_t count, std::size_t stride) {
  if (count > 0) check_stride<millstock_input>(stride, "an input");
  Inputs inputs;
  for (std::size_t i = 0; i < count; ++i) {
    millstock_input c;
    std::memcpy(&c, reinterpret_cast<const char*>(&require(given, "inputs")) + i * stride, sizeof c);
    if (c.name == nullptr || *c.name == '\0') throw Error(message("input ", i, " has no name"));
    if (!inputs.held.emplace(c.name, to_input(c)).second) throw Error("two inputs have this name").at({c.name});
  }
  return inputs;
}

millstock_result to_handle(Result result) {
  std::string json = to_json(result), summary = summarize(result);
  return {std::move(result), std::move(json), std::move(summary)};
}

const Simulation& simulation_of(const millstock_result* result) {
  const std::optional<Simulation>& simulation = require(result, "result").result.simulation;
  if (!simulation) throw Error("the job was only interpreted, so there is no stock");
  return *simulation;
}

}  // namespace

millstock_status millstock_job_load(const char* path, millstock_job** job, millstock_error* error) {
  return give(job, error, [&] { return millstock_job{load_job(&require(path, "path"))}; });
}

millstock_status millstock_job_parse(const char* text, const char* name, const millstock_input* inputs, size_t count,
                                     size_t stride, const millstock_control* control, millstock_job** job,
                                     millstock_error* error) {
  return give(job, error, [&] {
    return millstock_job{read_job(name != nullptr && *name != '\0' ? name : "job", &require(text, "text"),
                                  to_inputs(inputs, count, stride), to_control(control))};
  });
}

millstock_status millstock_job_copy(const millstock_job* job, const millstock_run_options* options,
                                    millstock_job** copy, millstock_error* error) {
  return give(copy, error, [&] { return millstock_job{overridden(require(job, "job").job, read_sized(options))}; });
}

const char* millstock_job_name(const millstock_job* job) { return job != nullptr ? job->job.file.c_str() : nullptr; }

millstock_status millstock_job_set_blank(millstock_job* job, const millstock_blank* blank, millstock_error* error) {
  return guard(error, [&] { require(job, "job").job.amendments.blank = to_solid(blank); });
}

millstock_status millstock_job_set_tool(millstock_job* job, const millstock_tool* tool, millstock_error* error) {
  return guard(error, [&] {
    std::vector<Tool>& tools = require(job, "job").job.amendments.tools;
    Tool added = to_tool(tool);
    make_cutter(added);
    tools.push_back(std::move(added));
  });
}

millstock_status millstock_job_add_tool_library(millstock_job* job, const char* path, millstock_error* error) {
  return guard(error, [&] { add_tool_library(require(job, "job").job, &require(path, "path")); });
}

millstock_status millstock_job_run(const millstock_job* job, const millstock_run_options* options,
                                   const millstock_control* control, millstock_result** result,
                                   millstock_error* error) {
  return give(result, error, [&] {
    const millstock_run_options wanted = read_sized(options);
    constexpr std::array goals{Goal::stock, Goal::path, Goal::mesh, Goal::blank};
    if (wanted.goal >= goals.size()) throw Error(message(wanted.goal, " is not a goal"));
    Job run = overridden(require(job, "job").job, wanted);
    run.simd = wanted.simd != nullptr ? wanted.simd : "";
    run.checks = wanted.no_checks == 0;
    run.measure = wanted.measure != 0;
    run.cutting_data = wanted.cutting_data != 0 || wanted.spacing != 0 ? std::optional(wanted.spacing) : std::nullopt;
    return to_handle(run_job(run, goals[wanted.goal], to_control(control)));
  });
}

millstock_status millstock_job_encode(const millstock_job* job, millstock_write write, void* context,
                                      const millstock_control* control, millstock_error* error) {
  return guard(error, [&] { encode_job(require(job, "job").job, to_sink(write, context), to_control(control)); });
}

millstock_status millstock_job_decode(const void* bytes, size_t length, const millstock_control* control,
                                      millstock_job** job, millstock_error* error) {
  return give(job, error, [&] { return millstock_job{decode_job(to_bytes(bytes, length), to_control(control))}; });
}

void millstock_job_free(millstock_job* job) { delete job; }

const char* millstock_result_json(const millstock_result* result) {
  return result != nullptr ? result->json.c_str() : nullptr;
}

millstock_status millstock_result_job(const millstock_result* result, millstock_job** job, millstock_error* error) {
  return give(job, error, [&] { return millstock_job{*require(result, "result").result.job}; });
}

millstock_status millstock_result_program(const millstock_result* result, millstock_program** program,
                                          millstock_error* error) {
  return give(program, error, [&] {
    const Result& source = require(result, "result").result;
    return millstock_program{source.program, source.totals, source.schedule};
  });
}

millstock_status millstock_result_stock(const millstock_result* result, millstock_stock** stock,
                                        millstock_error* error) {
  return give(stock, error, [&] { return millstock_stock{simulation_of(result)}; });
}

millstock_status millstock_result_mesh(const millstock_result* result, millstock_mesh** mesh, millstock_error* error) {
  return give(mesh, error, [&] {
    const Simulation& simulation = simulation_of(result);
    if (!result->result.mesh) throw Error("the job's goal was not a mesh", "Call millstock_stock_mesh on its stock.");
    return millstock_mesh{result->result.mesh, simulation.tool_ranges()};
  });
}

millstock_status millstock_result_encode(const millstock_result* result, millstock_write write, void* context,
                                         const millstock_control* control, millstock_error* error) {
  return guard(error,
               [&] { encode_result(require(result, "result").result, to_sink(write, context), to_control(control)); });
}

millstock_status millstock_result_decode(const void* bytes, size_t length, const millstock_control* control,
                                         millstock_result** result, millstock_error* error) {
  return give(result, error, [&] { return to_handle(decode_result(to_bytes(bytes, length), to_control(control))); });
}

void millstock_result_free(millstock_result* result) { delete result; }
