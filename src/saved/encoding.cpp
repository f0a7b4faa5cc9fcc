#include "saved/encoding.hpp"

#include <algorithm>

#include "job/reading.hpp"
#include "saved/form.hpp"
#include "saved/packing.hpp"

namespace millstock {
namespace {

constexpr saved::Form mesh_form{"mesh", "\x89millstock mesh\r\n\x1A\n", 1};
constexpr saved::Form job_form{"job", "\x89millstock job\r\n\x1A\n", 1};
constexpr saved::Form result_form{"result", "\x89millstock result\r\n\x1A\n", 1};

void pack(const saved::Form& form, const Sink& write, const Control& control, const auto&... values) {
  write(form.header());
  saved::Packer(write, control).all(values...);
}

void unpack(const saved::Form& form, std::string_view bytes, const Control& control, auto&... values) {
  const Task task{control, Stage::parse};
  form.read(bytes, task, [&](saved::Reader& in) { saved::Unpacker(in, task).all(values...); });
}

bool has_tools_for(const Mesh& mesh, std::span<const ToolRange> tools) {
  return tools.empty() ||
         std::ranges::all_of(mesh.moves, [&](std::uint32_t move) { return move >= tools[0].first_move; });
}

/// From the fields that are saved.
Job read_again(Job saved, const Control& control) {
  saved.inputs.sealed = true;
  Job job = read_job(saved.file, std::move(saved.keys), std::move(saved.inputs), control);
  Amendments& given = job.amendments = std::move(saved.amendments);
  if (given.blank) make_blank(*given.blank, control);
  if (given.design) make_blank(*given.design, control);
  for (GivenFixture& fixture : given.fixtures) make_blank(fixture.shape, control);
  for (const Tool& tool : given.tools) make_cutter(tool);
  return job;
}

/// Whether all that names a move names one of the program's.
bool fits_program(const Result& result) {
  const std::size_t moves = result.program->size();
  const auto placed = [&](const Finding& finding) {
    return (finding.move < moves || finding.move == no_move) &&
           (finding.last_move < moves || finding.last_move == no_move);
  };
  const std::span<const Bite> bites = result.cutting ? result.cutting->bites : std::span<const Bite>();
  return std::ranges::all_of(result.findings, placed) && std::ranges::is_sorted(bites, {}, &Bite::move) &&
         (bites.empty() || bites.back().move < moves);
}

bool fits_stock(const Result& result) {
  if (!result.simulation) return !result.cutting && !result.deviation;
  if (!result.deviation) return true;
  const std::shared_ptr<const Mesh>& surface = result.deviation->surface;
  return surface && surface->vertices.size() == result.deviation->distances.size() &&
         surface->moves.size() == surface->triangles.size() &&
         has_tools_for(*surface, result.simulation->tool_ranges());
}

}  // namespace

void encode_mesh(const Mesh& mesh, const std::vector<ToolRange>& tools, const Sink& write, const Control& control) {
  pack(mesh_form, write, control, mesh, tools);
}

std::pair<Mesh, std::vector<ToolRange>> decode_mesh(std::string_view bytes, const Control& control) {
  std::pair<Mesh, std::vector<ToolRange>> decoded;
  unpack(mesh_form, bytes, control, decoded.first, decoded.second);
  if (!has_tools_for(decoded.first, decoded.second)) throw Error("the saved mesh is damaged: a move has no tool");
  return decoded;
}

void encode_job(Job job, const Sink& write, const Control& control) {
  if (!job.inputs.sealed) gather_inputs(amended(job), job.inputs, control);
  pack(job_form, write, control, job);
}

Job decode_job(std::string_view bytes, const Control& control) {
  Job saved;
  unpack(job_form, bytes, control, saved);
  return read_again(std::move(saved), control);
}

void encode_result(const Result& result, const Sink& write, const Control& control) {
  pack(result_form, write, control, *result.job, result.program->size(), result, result.simulation);
}

Result decode_result(std::string_view bytes, const Control& control) {
  Job saved;
  std::size_t moves = 0;
  Result found;
  std::shared_ptr<const Simulation> stock;
  unpack(result_form, bytes, control, saved, moves, found, stock);

  const auto job = std::make_shared<const Job>(read_again(std::move(saved), control));
  Job here = *job;
  here.amendments.backend = "cpu";
  Result result = run_job(here, stock ? Goal::blank : Goal::path, control);
  result.job = job;
  saved::fields(result) = saved::fields(found);
  if (stock) result.simulation = *stock;
  if (moves != result.program->size() || !fits_program(result) || !fits_stock(result)) {
    throw Error("the saved result does not fit its job, as this version of millstock reads it",
                "Run the job again, or use the version that made the result.");
  }
  if (stock && result.goal == Goal::mesh) result.mesh = std::make_shared<const Mesh>(stock->mesh(control));
  return result;
}

}  // namespace millstock
