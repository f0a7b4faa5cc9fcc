// For libFuzzer: any bytes, given to a reader or taken as calls of the C interface, are refused with a status or give
// something that works. FUZZ_TARGET names the target, whose seeds are first written to the folder FUZZ_CORPUS.
#include <chrono>
#include <map>

#include "fuzz/seeds.hpp"

namespace stress {
namespace {

std::chrono::steady_clock::time_point deadline;

bool late() { return std::chrono::steady_clock::now() > deadline; }

/// Work that is merely long is cancelled, so a timeout shows a loop that cannot be.
constexpr millstock_control control{
    sizeof control, 1,      std::size_t{64} << 20, [](const char*, double, void*) { return late() ? 1 : 0; },
    nullptr,        nullptr};

void use(const Mesh* mesh) {
  if (mesh == nullptr) return;
  digest_of(mesh);
  describe<millstock_measures>(millstock_mesh_measure, mesh);
  make<Mesh>(millstock_mesh_simplify, mesh, 0.3, &control);
  const millstock_view view{sizeof view, 16, 16, {}};
  const auto discard = [](const void*, size_t, void*) { return 0; };
  millstock_mesh_encode_picture(mesh, &view, discard, nullptr, &control, nullptr);
}

void expect_closed(const Mesh* mesh) {
  static const auto job = make<Job>(millstock_job_load, "any.nc");
  millstock_error error{};
  if (mesh != nullptr) millstock_job_set_design(copy(job.get()).get(), mesh, &error);
  expect(std::string_view(error.message).find("is open") == std::string_view::npos, error.message);
}

void use(Stock* stock) {
  if (stock == nullptr) return;
  digest_of(stock);
  const auto info = describe<millstock_stock_info>(millstock_stock_describe, stock);
  millstock_move move{};
  std::array<float, 3> origin{}, way{};
  for (std::size_t i = 0; i < 3; ++i) {
    if (info.max[i] - info.min[i] > 200 * info.resolution) return;
    origin[i] = float(move.start[i] = info.min[i]);
    way[i] = float(move.end[i] = info.max[i]) - origin[i];
  }
  expect_closed(make<Mesh>(millstock_stock_mesh, stock, &control).get());
  make<millstock_chunks>(millstock_stock_changed_chunks, stock, nullptr, &control);
  make<millstock_intervals>(millstock_stock_trace_rays, stock, origin.data(), way.data(), size_t{1}, &control);
  move.tool = MILLSTOCK_NO_TOOL;
  millstock_stock_cut(stock, &move, 1, sizeof move, &control, nullptr);
}

void use(const Result* result) {
  if (result == nullptr) return;
  digest_of(result);
  millstock_result_write_junit(result, (scratch() / "junit.xml").c_str(), nullptr);
  millstock_result_write_cuts(result, (scratch() / "cuts.csv").c_str(), &control, nullptr);
  expect_closed(make<Mesh>(millstock_result_mesh, result).get());
  const auto timeline = make<Timeline>(millstock_result_timeline, result, nullptr, &control);
  const auto info = describe<millstock_timeline_info>(millstock_timeline_describe, timeline.get());
  millstock_timeline_seek(timeline.get(), info.duration / 3, &control, nullptr);
}

/// Every job is interpreted, and one in `rarity` is also cut and checked.
void use(const Job* job, std::string_view bytes = {}, std::size_t rarity = 1) {
  auto options = sized<millstock_run_options>();
  options.goal = MILLSTOCK_GOAL_PATH;
  const auto path = make<Result>(millstock_job_run, job, &options, &control);
  const auto program = make<Program>(millstock_result_program, path.get());
  if (!program) return;
  const auto info = describe<millstock_program_info>(millstock_program_describe, program.get());
  expect(std::isfinite(info.feed_length + info.rapid_length + info.cycle_time), "a total is not a number");
  const std::size_t hash = std::hash<std::string_view>()(bytes);
  options.goal = hash % rarity == 0 && info.move_count < 60 ? MILLSTOCK_GOAL_MESH : MILLSTOCK_GOAL_BLANK;
  options.cutting_data = hash / rarity % 4 == 0 ? 1 : 0;
  const auto result = make<Result>(millstock_job_run, job, &options, &control);
  if (options.goal == MILLSTOCK_GOAL_MESH) use(result.get());
}

void run(const std::string& keys, const std::vector<millstock_input>& inputs, std::string_view bytes,
         std::size_t rarity) {
  use(make<Job>(millstock_job_parse, keys.c_str(), nullptr, inputs.data(), inputs.size(), sizeof inputs[0], &control)
          .get(),
      bytes, rarity);
}

/// Its second half is also a subprogram.
void program(std::string_view bytes, const char* dialect) {
  std::vector<millstock_input> inputs = inputs_with(bytes);
  inputs.push_back(input("O1.nc", bytes.substr(bytes.size() / 2)));
  run(std::string("dialect = '") + dialect + "'\n" + plain_job, inputs, bytes, 64);
}

void gcode(std::string_view bytes) {
  constexpr std::array dialects{"linuxcnc", "grbl", "fanuc", "haas", "mach"};
  program(bytes, bytes.size() % 2 == 0 ? "auto" : dialects[bytes.size() / 2 % dialects.size()]);
}

void apt(std::string_view bytes) { program(bytes, "apt"); }

/// The tools and the stock are those that the program describes.
void comments(std::string_view bytes) {
  run("program = 'part.nc'\nresolution = 2\ncontrol.max_repeats = 1000", {input("part.nc", bytes)}, bytes, SIZE_MAX);
}

void job(std::string_view bytes) {
  if (!bytes.starts_with('{'))
    return run(std::string(bytes), inputs_with(bytes.size() % 4 == 0 ? turning : milling), bytes, 4);
  std::ofstream(scratch() / "part.nc") << milling;
  std::ofstream(scratch() / "part.camotics", std::ios::binary) << bytes;
  use(make<Job>(millstock_job_load, (scratch() / "part.camotics").c_str()).get(), bytes, 16);
}

void library(std::string_view bytes) {
  for (const std::string name : {"a.tbl", "a.tools", "a.fctl", "a.fctb"}) {
    run("program = 'part.nc'\ntool_library = '" + name + "'",
        {input("part.nc", "T1 M6 G1 X9 F9"), input(name.c_str(), bytes)}, bytes, SIZE_MAX);
  }
}

void mesh(std::string_view bytes) {
  for (const std::string name : {"a.stl", "a.obj"}) {
    std::string keys = "program = 'part.nc'\nresolution = 1\ntolerance = 0.2\ntool_library = 'a.tbl'\n";
    keys += bytes.size() % 2 == 0 ? "stock.mesh = '" : "stock.box = [[0, 0, -4], [12, 10, 0]]\ndesign = '";
    run(keys + name + "'", {input("part.nc", "G1 Z-1 F9\nX9"), input("a.tbl", tool_table), input(name.c_str(), bytes)},
        bytes, 1);
  }
}

void saved_stock(std::string_view bytes) {
  for (const std::string& file : {std::string(bytes), framed(bytes)})
    use(make<Stock>(millstock_stock_decode, file.data(), file.size(), &control).get());
}

void saved_mesh(std::string_view bytes) {
  const std::string file = framed(bytes);
  use(make<Mesh>(millstock_mesh_decode, file.data(), file.size(), &control).get());
}

void saved_job(std::string_view bytes) {
  const std::string file = framed(bytes);
  use(make<Job>(millstock_job_decode, file.data(), file.size(), &control).get(), bytes, 16);
}

void saved_result(std::string_view bytes) {
  const std::string file = framed(bytes);
  use(make<Result>(millstock_result_decode, file.data(), file.size(), &control).get());
}

/// They start with a handle of each kind, so that a short input reaches any call. Most follow the last in its order.
void calls(std::string_view bytes) {
  static const std::vector<Step> steps = all_steps();
  static const Shelf handles = [] {
    const Hazard none;
    const std::string choices = tame_dice(4000, 0);
    Trial trial({choices, false}, {}, none);
    for (const Step& step : steps) step.take(trial);
    return trial.shelf;
  }();
  const Hazard hazard{.cancels = late};
  Trial trial({bytes, true}, handles, hazard);
  for (std::size_t next = trial.dice.below(steps.size()), left = 8; left > 0 && !trial.dice.spent(); --left) {
    steps[next % steps.size()].take(trial);
    next = trial.dice.below(4) == 3 ? trial.dice.below(steps.size()) : next + 1;
  }
}

struct Target {
  void (*take)(std::string_view);
  Seeds (*seeds)();
};

const Target& target() {
  static const std::map<std::string_view, Target> targets{{"gcode", {gcode, program_seeds}},
                                                          {"apt", {apt, apt_seeds}},
                                                          {"comments", {comments, program_seeds}},
                                                          {"job", {job, job_seeds}},
                                                          {"library", {library, library_seeds}},
                                                          {"mesh", {mesh, mesh_seeds}},
                                                          {"saved-stock", {saved_stock, saved_stock_seeds}},
                                                          {"saved-mesh", {saved_mesh, saved_mesh_seeds}},
                                                          {"saved-job", {saved_job, saved_job_seeds}},
                                                          {"saved-result", {saved_result, saved_result_seeds}},
                                                          {"calls", {calls, dice_seeds}}};
  const char* name = std::getenv("FUZZ_TARGET");
  expect(name != nullptr && targets.contains(name), "FUZZ_TARGET names no target");
  return targets.at(name);
}

}  // namespace
}  // namespace stress

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* corpus = std::getenv("FUZZ_CORPUS");
  if (corpus == nullptr) return 0;
  for (int i = 0; const std::string& seed : stress::target().seeds())
    std::ofstream(std::filesystem::path(corpus) / ("seed-" + std::to_string(i++)), std::ios::binary) << seed;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  stress::deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
  stress::target().take({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
