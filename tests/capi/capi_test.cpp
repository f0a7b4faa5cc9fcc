#include <array>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>
#include <thread>

#include "millstock.h"
#include "support/catch.hpp"

namespace {

using Stock = std::unique_ptr<millstock_stock, decltype(&millstock_stock_free)>;

constexpr millstock_blank blank{sizeof blank, {0, 0, -5}, {40, 40, 0}, 0, nullptr, nullptr};

Stock make_stock(const millstock_stock_options* options = nullptr) {
  millstock_tool tool{};
  tool.size = sizeof tool;
  tool.diameter = 4;
  millstock_stock* stock = nullptr;
  REQUIRE(millstock_stock_create(&blank, options, nullptr, &stock, nullptr) == MILLSTOCK_OK);
  REQUIRE(millstock_stock_set_tool(stock, &tool, nullptr) == MILLSTOCK_OK);
  return {stock, millstock_stock_free};
}

double removed_from(const Stock& stock) {
  double volume = NAN;
  REQUIRE(millstock_stock_removed_volume(stock.get(), nullptr, &volume, nullptr) == MILLSTOCK_OK);
  return volume;
}

millstock_move ring() {
  millstock_move move{};
  move.kind = MILLSTOCK_MOVE_ARC;
  move.start[0] = move.end[0] = 30;
  move.start[1] = move.end[1] = move.centre[0] = move.centre[1] = 20;
  move.start[2] = move.end[2] = move.normal[2] = -1;
  return move;
}

constexpr double ring_volume = 80 * 3.141592653589793;

}  // namespace

TEST_CASE("moves are cut from a host's own array, at its stride", "[capi]") {
  struct HostMove {
    millstock_move move;
    std::array<char, 24> host_data;
  };
  std::array<HostMove, 2> moves{{{ring(), {}}, {ring(), {}}}};
  moves[1].move.start[2] = moves[1].move.end[2] = -3;
  const Stock stock = make_stock();
  REQUIRE(millstock_stock_cut(stock.get(), &moves[0].move, 2, sizeof(HostMove), nullptr, nullptr) == MILLSTOCK_OK);
  CHECK_THAT(removed_from(stock), near(3 * ring_volume, 0.1));
}

TEST_CASE("a program's moves cut as the program does", "[capi]") {
  constexpr std::string_view text = "G21 G0 Z5\nX30 Y20\nG1 Z-1 F100\nG2 I-10\n";
  millstock_program* program = nullptr;
  REQUIRE(millstock_program_parse(text.data(), text.size(), nullptr, nullptr, &program, nullptr) == MILLSTOCK_OK);
  std::array<millstock_move, 4> moves{};
  CHECK(millstock_program_read_moves(program, 1, 4, moves.data(), sizeof moves[0], nullptr) == MILLSTOCK_BAD_INPUT);
  CHECK(millstock_program_read_moves(program, 0, 4, moves.data(), sizeof moves[0], nullptr) == MILLSTOCK_OK);
  CHECK((moves[3].line == 4 && std::string_view(millstock_program_file(program, moves[3].file)) == "program"));
  const Stock by_program = make_stock(), by_moves = make_stock();
  CHECK(millstock_stock_cut_program(by_program.get(), program, nullptr, nullptr) == MILLSTOCK_OK);
  millstock_program_free(program);
  CHECK(millstock_stock_cut(by_moves.get(), moves.data(), 4, sizeof moves[0], nullptr, nullptr) == MILLSTOCK_OK);
  CHECK_THAT(removed_from(by_program), near(ring_volume, 0.05));
  CHECK(removed_from(by_moves) == removed_from(by_program));
}

TEST_CASE("an error has a status, a message, a file and a line, and gives no handle", "[capi]") {
  const millstock_parse_options options{sizeof options, "part.nc", 0, nullptr, nullptr};
  millstock_error error;
  auto* program = reinterpret_cast<millstock_program*>(&error);
  CHECK(millstock_program_parse("G0 X1\nG0 X", 10, &options, nullptr, &program, &error) == MILLSTOCK_BAD_INPUT);
  CHECK((program == nullptr && std::string_view(error.file) == "part.nc" && error.line == 2));
  CHECK(std::string(error.message) == "part.nc:2: a number is missing\n   2 | G0 X");
  millstock_job* job = nullptr;
  CHECK(millstock_job_load("no such folder/job.toml", &job, &error) == MILLSTOCK_FILE_ERROR);
}

TEST_CASE("a null handle or pointer is an error that names it", "[capi]") {
  millstock_error error;
  const auto refused = [&](millstock_status status, const std::string& name) {
    CHECK(status == MILLSTOCK_BAD_INPUT);
    CHECK_THAT(error.message, mentions("'" + name + "' is null"));
  };
  const Stock stock = make_stock();
  millstock_stock* new_stock = nullptr;
  millstock_program* program = nullptr;
  millstock_mesh* mesh = nullptr;
  millstock_job* job = nullptr;
  millstock_result* result = nullptr;
  double volume = 0;
  refused(millstock_program_parse(nullptr, 5, nullptr, nullptr, &program, &error), "text");
  refused(millstock_program_describe(nullptr, nullptr, &error), "program");
  refused(millstock_program_read_moves(nullptr, 0, 0, nullptr, 0, &error), "program");
  refused(millstock_stock_create(nullptr, nullptr, nullptr, &new_stock, &error), "blank");
  refused(millstock_stock_create(&blank, nullptr, nullptr, nullptr, &error), "handle to set");
  refused(millstock_stock_copy(nullptr, &new_stock, &error), "stock");
  refused(millstock_stock_set_tool(stock.get(), nullptr, &error), "tool");
  refused(millstock_stock_cut(nullptr, nullptr, 0, sizeof(millstock_move), nullptr, &error), "stock");
  refused(millstock_stock_cut(stock.get(), nullptr, 1, sizeof(millstock_move), nullptr, &error), "moves");
  refused(millstock_stock_cut_program(stock.get(), nullptr, nullptr, &error), "program");
  refused(millstock_stock_describe(stock.get(), nullptr, &error), "info");
  refused(millstock_stock_removed_volume(nullptr, nullptr, &volume, &error), "stock");
  refused(millstock_stock_read_cells(nullptr, 0, 0, 1, 1, nullptr, nullptr, &error), "stock");
  refused(millstock_stock_mesh(nullptr, nullptr, &mesh, &error), "stock");
  refused(millstock_mesh_describe(nullptr, nullptr, &error), "mesh");
  refused(millstock_mesh_write(nullptr, "a.stl", nullptr, &error), "mesh");
  refused(millstock_mesh_write_picture(nullptr, "a.png", nullptr, nullptr, &error), "mesh");
  refused(millstock_job_load(nullptr, &job, &error), "path");
  refused(millstock_job_set_blank(nullptr, &blank, &error), "job");
  refused(millstock_job_set_tool(nullptr, nullptr, &error), "job");
  refused(millstock_job_run(nullptr, nullptr, nullptr, &result, &error), "job");
  refused(millstock_result_program(nullptr, &program, &error), "result");
  refused(millstock_result_stock(nullptr, &new_stock, &error), "result");
  refused(millstock_result_mesh(nullptr, &mesh, &error), "result");
  CHECK((millstock_result_json(nullptr) == nullptr && millstock_program_warning(nullptr, 0) == nullptr));
}

TEST_CASE("a shorter struct is read and written only as far as its size", "[capi]") {
  millstock_stock_options options{
      offsetof(millstock_stock_options, chord_tolerance), 0.5, NAN, "nonsense", "nonsense", "nonsense"};
  millstock_stock_info info{};
  info.size = offsetof(millstock_stock_info, min);
  REQUIRE(millstock_stock_describe(make_stock(&options).get(), &info, nullptr) == MILLSTOCK_OK);
  CHECK((info.resolution == 0.5 && info.columns == 0));
  options.size = 0;
  millstock_stock* stock = nullptr;
  CHECK(millstock_stock_create(&blank, &options, nullptr, &stock, nullptr) == MILLSTOCK_BAD_INPUT);
}

TEST_CASE("progress rises, comes on the calling thread, and can cancel", "[capi]") {
  struct Watch {
    std::thread::id caller = std::this_thread::get_id();
    double last = 0, cancel_at = 0;
    bool orderly = true;
  } watch;
  const auto progress = [](const char* stage, double fraction, void* context) {
    Watch& seen = *static_cast<Watch*>(context);
    seen.orderly &= std::this_thread::get_id() == seen.caller && fraction >= seen.last && fraction <= 1 &&
                    std::string_view(stage) == "cut";
    seen.last = fraction;
    return fraction > seen.cancel_at ? 1 : 0;
  };
  const millstock_control control{sizeof control, 2, 0, progress, &watch, nullptr};
  watch.cancel_at = GENERATE(0.5, 2.0);
  const Stock stock = make_stock();
  const millstock_move move = ring();
  const bool cancels = watch.cancel_at < 1;
  CHECK(millstock_stock_cut(stock.get(), &move, 1, sizeof move, &control, nullptr) ==
        (cancels ? MILLSTOCK_CANCELLED : MILLSTOCK_OK));
  CHECK(watch.orderly);
  CHECK_THAT(removed_from(stock), near(cancels ? 0 : ring_volume, 0.05));
}

TEST_CASE("cutting data is read into a host's own array, at its stride", "[capi]") {
  const std::filesystem::path path = std::filesystem::temp_directory_path() / "millstock_capi_slot.nc";
  std::ofstream(path) << "G0 X-10 Y20 Z-1\nG1 X50 F600\n";
  millstock_tool tool{};
  tool.size = sizeof tool;
  tool.diameter = 4;
  millstock_run_options options{};
  options.size = sizeof options;
  options.spacing = 15;
  millstock_job* job = nullptr;
  millstock_result* result = nullptr;
  REQUIRE(millstock_job_load(path.string().c_str(), &job, nullptr) == MILLSTOCK_OK);
  REQUIRE(millstock_job_set_blank(job, &blank, nullptr) == MILLSTOCK_OK);
  REQUIRE(millstock_job_set_tool(job, &tool, nullptr) == MILLSTOCK_OK);
  REQUIRE(millstock_job_run(job, &options, nullptr, &result, nullptr) == MILLSTOCK_OK);
  millstock_job_free(job);
  std::filesystem::remove(path);

  struct HostCut {
    millstock_cut cut;
    int host_data = 7;
  };
  std::array<HostCut, 2> rows;
  CHECK(millstock_result_cut_count(result) == 5);
  CHECK(millstock_result_read_cuts(result, 4, 2, &rows[0].cut, sizeof(HostCut), nullptr) == MILLSTOCK_BAD_INPUT);
  CHECK(millstock_result_read_cuts(result, 2, 2, &rows[0].cut, 8, nullptr) == MILLSTOCK_BAD_INPUT);
  REQUIRE(millstock_result_read_cuts(result, 2, 2, &rows[0].cut, sizeof(HostCut), nullptr) == MILLSTOCK_OK);
  millstock_result_free(result);
  for (const HostCut& row : rows) CHECK(row.host_data == 7);
  CHECK_THAT(rows[1].cut.rate, near(4 * 600, 2));
  CHECK_THAT(rows[1].cut.time - rows[0].cut.time, near(1.5, 1e-9));
  CHECK_THAT(rows[1].cut.position[0], near(35, 1e-9));
}

namespace {

int append(const void* bytes, size_t length, void* to) {
  static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), length);
  return 0;
}

constexpr const char* two_programs = R"(program = ["ring", "crash.nc"]
resolution = 0.1
stock.box = [[0, 0, -5], [40, 40, 0]]
tool = [{ shape = "flat", diameter = 4 }])";

}  // namespace

TEST_CASE("a job in memory and its result go through bytes, and keep their findings", "[capi]") {
  std::array moves{ring(), ring()};
  moves[0].feed = moves[1].feed = 600;
  moves[0].tool = moves[1].tool = 1;
  moves[0].kind = MILLSTOCK_MOVE_LINE;  // down to the ring
  moves[0].start[2] = 5;
  std::array<millstock_input, 2> inputs{};
  inputs[0] = {"ring", nullptr, nullptr, 0, moves.data(), moves.size(), sizeof moves[0], nullptr, nullptr};
  inputs[1].name = "crash.nc";
  inputs[1].text = "G21 G0 X20 Y20 Z5\nG0 Z-1\n";
  millstock_job* job = nullptr;
  millstock_result* result = nullptr;
  std::string job_bytes, result_bytes;
  REQUIRE(millstock_job_parse(two_programs, nullptr, inputs.data(), 2, sizeof inputs[0], nullptr, &job, nullptr) ==
          MILLSTOCK_OK);
  REQUIRE(millstock_job_encode(job, append, &job_bytes, nullptr, nullptr) == MILLSTOCK_OK);
  millstock_job_free(job);
  REQUIRE(millstock_job_decode(job_bytes.data(), job_bytes.size(), nullptr, &job, nullptr) == MILLSTOCK_OK);
  CHECK(std::string_view(millstock_job_name(job)) == "job");
  millstock_run_options options{};
  options.size = sizeof options;
  options.goal = MILLSTOCK_GOAL_MESH;
  REQUIRE(millstock_job_run(job, &options, nullptr, &result, nullptr) == MILLSTOCK_OK);
  millstock_job_free(job);
  REQUIRE(millstock_result_encode(result, append, &result_bytes, nullptr, nullptr) == MILLSTOCK_OK);
  millstock_result_free(result);
  CHECK(millstock_result_decode(job_bytes.data(), job_bytes.size(), nullptr, &result, nullptr) == MILLSTOCK_BAD_INPUT);
  REQUIRE(millstock_result_decode(result_bytes.data(), result_bytes.size(), nullptr, &result, nullptr) == MILLSTOCK_OK);

  millstock_finding finding{};
  finding.size = sizeof finding;
  CHECK(std::string_view(millstock_result_verdict(result)) == "fail");
  CHECK(millstock_result_finding_count(result) == 1);
  CHECK(millstock_result_finding(result, 1, &finding, nullptr) == MILLSTOCK_BAD_INPUT);
  REQUIRE(millstock_result_finding(result, 0, &finding, nullptr) == MILLSTOCK_OK);
  CHECK(std::string(finding.kind) + " in " + finding.file == "rapid in crash.nc");
  CHECK(finding.line == 2);
  CHECK(finding.tool == 1);
  CHECK_THAT(finding.depth, near(1, 0.02));
  CHECK_THAT(finding.fraction, near(5.0 / 6, 0.005));
  CHECK_THAT(finding.position[0], near(20, 1e-9));

  millstock_mesh* mesh = nullptr;
  millstock_measures measures{};
  measures.size = sizeof measures;
  REQUIRE(millstock_result_mesh(result, &mesh, nullptr) == MILLSTOCK_OK);
  millstock_result_free(result);
  REQUIRE(millstock_mesh_measure(mesh, &measures, nullptr) == MILLSTOCK_OK);
  millstock_mesh_free(mesh);
  CHECK_THAT(40 * 40 * 5 - measures.volume, near(ring_volume * 84 / 80, 0.2));
}

TEST_CASE("an input needs a name of its own and one form", "[capi]") {
  const auto refusal = [](const std::array<millstock_input, 2>& inputs, size_t stride = sizeof(millstock_input)) {
    millstock_job* job = nullptr;
    millstock_error error{};
    CHECK(millstock_job_parse(two_programs, "a", inputs.data(), 2, stride, nullptr, &job, &error) ==
          MILLSTOCK_BAD_INPUT);
    return std::string(error.message);
  };
  const millstock_input text{"ring", "G0", nullptr, 0, nullptr, 0, 0, nullptr, nullptr};
  millstock_input both = text;
  both.bytes = "G1";
  CHECK_THAT(refusal({text, text}), mentions("ring: two inputs"));
  CHECK_THAT(refusal({both, text}), mentions("ring: an input needs one of"));
  CHECK(refusal({text, millstock_input{}}) == "input 1 has no name");
  CHECK_THAT(refusal({text, text}, 8), mentions("stride 8"));
}
