// The millstock command. It is a host like any other, and uses only the C interface.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "cli/progress_bar.hpp"
#include "cli/summary.hpp"
#include "cli/tool_flag.hpp"
#include "millstock.h"

#ifdef _WIN32
#include <windows.h>
#endif

namespace millstock::cli {
namespace {

constexpr int exit_findings = 1, exit_bad_input = 2;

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

void describe_flags(CLI::App& app, Request& request) {
  app.set_version_flag("--version", millstock_version());
  app.allow_windows_style_options(false);  // a path may start with a slash
  app.require_subcommand(1);
  CLI::App* run = app.add_subcommand("run", "Cut the stock");
  CLI::App* path = app.add_subcommand("path", "Interpret the program, and cut nothing");
  for (CLI::App* command : {run, path}) {
    command->add_option("JOB", request.job, "A job file (.toml), a CAMotics project (.camotics) or a program")
        ->required();
    command->add_option("--dialect", request.dialect, "auto, linuxcnc, grbl, fanuc, haas, mach or apt");
    command->add_flag("--block-delete", request.block_delete, "Skip lines that start with /");
    command->add_option("--tool", request.tools, "A tool, such as 1:flat:6 or 2:vbit:12:angle=90; may be repeated")
        ->allow_extra_args(false)
        ->option_text("[N:]SHAPE:DIAMETER[:KEY=VALUE]...");
    command
        ->add_option("--tool-library", request.tool_libraries,
                     "Tools from .tbl, .json, .tools, .fctl or .fctb; may be repeated")
        ->allow_extra_args(false);
    command->add_option("--tool-table-units", request.tool_table_units,
                        "Of a .tbl: mm or inch; default: the program's");
    command->add_flag("--json", request.json, "Print the result as one JSON object");
  }
  run->callback([&] { request.cut = true; });
  const CLI::Validator positive(
      [](const std::string& text) {
        return std::strtod(text.c_str(), nullptr) > 0 ? "" : "'" + text + "' is not a number above 0";
      },
      "");
  const auto numbers = [&](const char* name, auto& values, int count, const char* form, const char* help) {
    return run->add_option(name, values, help)
        ->delimiter(',')
        ->expected(count)
        ->allow_extra_args(false)
        ->option_text(form);
  };
  CLI::Option* box = numbers("--box", request.box, 6, "X0,Y0,Z0,X1,Y1,Z1", "The stock, between two corners");
  CLI::Option* cylinder = numbers("--cylinder", request.cylinder, 7, "X0,Y0,Z0,X1,Y1,Z1,DIAMETER",
                                  "The stock, as round bar between two centres")
                              ->excludes(box);
  run->add_option("--stock", request.stock, "The stock, as a closed .stl or .obj in mm, or as one that was saved")
      ->excludes(box, cylinder);
  run->add_option("--design", request.design, "The part to compare with, as a closed .stl or .obj in mm");
  run->add_option("--ignore", request.ignore, "Kinds of finding that do not count")->option_text("KIND,...");
  run->add_option("--loose-pieces", request.loose_pieces, "warn or fail");
  run->add_option("--resolution", request.resolution, "Width of a cell, in mm")->check(positive);
  run->add_option("--tolerance", request.tolerance, "In mm; contact or deviation below it is no finding")
      ->check(positive);
  run->add_option("--model", request.model, "auto, heightfield or voxel");
  run->add_option("--backend", request.backend, "cpu, or cuda for an NVIDIA GPU");
  run->add_option("--simd", request.simd, "avx512, avx2, sse2, neon or scalar; default: the fastest");
  run->add_option("--threads", request.threads, "Default, or 0: every core")
      ->check(CLI::Range(0, 65536))
      ->option_text("N");
  run->add_flag("--no-checks", request.no_checks, "Cut without looking for findings");
  run->add_flag("--measure", request.measure, "Report the volume, bounds and pieces that are left");
  run->add_option("--mesh", request.meshes, "Write the stock as .stl, .ply, .obj or .glb; may be repeated")
      ->allow_extra_args(false);
  run->add_option("--simplify", request.simplify, "Write meshes with fewer triangles, within this many mm")
      ->check(positive)
      ->needs("--mesh");
  run->add_option("--save-stock", request.saved_stock, "Save what is left, for --stock or a job's [stock]");
  run->add_option("--report", request.report, "Write a report as one page of .html");
  run->add_option("--junit", request.junit, "Write the verdict and the findings as JUnit .xml");
  run->add_option("--cutting-data", request.cutting_data, "Write each move's volume, rate and engagement as .csv");
  run->add_option("--spacing", request.spacing, "Of the rows of cutting data along each move, in mm")
      ->check(positive)
      ->needs("--cutting-data");
  run->add_option("--image", request.image, "Write a picture of the stock as .png");
  numbers("--image-size", request.image_size, 2, "WIDTH,HEIGHT", "In pixels; default 1600,1200");
  numbers("--view", request.view, 3, "X,Y,Z", "From the part toward the viewer; 0,0,1 looks down");
}

/// Calls a C function with an error to fill in, and throws its message.
template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  millstock_error error;
  if (function(arguments..., &error) != MILLSTOCK_OK) throw std::runtime_error(error.message);
}

template <class Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

/// The same, for a function that gives out a handle.
template <class Handle, class Function, class... Arguments>
Owned<Handle> make(void (*release)(Handle*), Function function, Arguments... arguments) {
  Handle* handle = nullptr;
  call(function, arguments..., &handle);
  return {handle, release};
}

void set_blank_from_file(const std::string& path, const millstock_control& control, millstock_job* job) {
  const std::string name = CLI::detail::to_lower(path);
  const bool is_mesh = name.ends_with(".stl") || name.ends_with(".obj");
  const auto mesh = is_mesh ? make(millstock_mesh_free, millstock_mesh_read, path.c_str())
                            : Owned<millstock_mesh>(nullptr, millstock_mesh_free);
  const auto stock = is_mesh ? Owned<millstock_stock>(nullptr, millstock_stock_free)
                             : make(millstock_stock_free, millstock_stock_load, path.c_str(), &control);
  const millstock_blank blank{sizeof blank, {}, {}, 0, mesh.get(), stock.get()};
  millstock_error error;
  if (millstock_job_set_blank(job, &blank, &error) != MILLSTOCK_OK)
    throw std::runtime_error(path + ": " + error.message);
}

void apply_flags(const Request& request, const millstock_control& control, millstock_job* job) {
  if (const std::vector<double>& at = request.box.empty() ? request.cylinder : request.box; !at.empty()) {
    if (at.size() == 7 && !(at[6] > 0)) throw std::runtime_error("--cylinder: the stock needs a positive diameter");
    const millstock_blank blank{
        sizeof blank, {at[0], at[1], at[2]}, {at[3], at[4], at[5]}, at.size() == 7 ? at[6] : 0, nullptr, nullptr};
    call(millstock_job_set_blank, job, &blank);
  }
  if (!request.stock.empty()) set_blank_from_file(request.stock, control, job);
  if (!request.design.empty()) {
    const auto mesh = make(millstock_mesh_free, millstock_mesh_read, request.design.c_str());
    millstock_error error;
    if (millstock_job_set_design(job, mesh.get(), &error) != MILLSTOCK_OK)
      throw std::runtime_error(request.design + ": " + error.message);
  }
  std::for_each(request.tool_libraries.rbegin(), request.tool_libraries.rend(),
                [&](const std::string& path) { call(millstock_job_add_tool_library, job, path.c_str()); });
  for (size_t i = 0; i < request.tools.size(); ++i) {
    try {
      const ToolFlag flag(request.tools[i], int32_t(i + 1));
      const millstock_tool tool = flag.tool();
      call(millstock_job_set_tool, job, &tool);
    } catch (const std::invalid_argument& error) {
      throw std::runtime_error(fmt::format("--tool {}: {}\n  Write it like 1:flat:6, or 2:bull:10:corner_radius=1.",
                                           request.tools[i], error.what()));
    }
  }
}

millstock_run_options run_options(const Request& request) {
  const auto given = [](const std::string& text) { return text.empty() ? nullptr : text.c_str(); };
  const bool mesh = !request.meshes.empty() || !request.image.empty();
  return {.size = sizeof(millstock_run_options),
          .goal = uint32_t(!request.cut ? MILLSTOCK_GOAL_PATH
                           : mesh       ? MILLSTOCK_GOAL_MESH
                                        : MILLSTOCK_GOAL_STOCK),
          .resolution = request.resolution,
          .tolerance = request.tolerance,
          .dialect = given(request.dialect),
          .model = given(request.model),
          .backend = given(request.backend),
          .simd = given(request.simd),
          .block_delete = request.block_delete ? 1 : 0,
          .no_checks = request.no_checks ? 1 : 0,
          .tool_table_units = given(request.tool_table_units),
          .measure = request.measure ? 1 : 0,
          .cutting_data = request.cutting_data.empty() ? 0 : 1,
          .spacing = request.spacing,
          .ignore = given(request.ignore),
          .loose_pieces = given(request.loose_pieces)};
}

Owned<millstock_result> perform(const Request& request) {
  ProgressBar bar;
  const millstock_control control = bar.control(request.threads);
  const auto job = make(millstock_job_free, millstock_job_load, request.job.c_str());
  apply_flags(request, control, job.get());
  const millstock_run_options options = run_options(request);
  auto result = make(millstock_result_free, millstock_job_run, job.get(), &options, &control);
  if (!request.saved_stock.empty()) {
    const auto stock = make(millstock_stock_free, millstock_result_stock, result.get());
    call(millstock_stock_save, stock.get(), request.saved_stock.c_str(), &control);
  }
  if (!request.junit.empty()) call(millstock_result_write_junit, result.get(), request.junit.c_str());
  if (!request.report.empty()) call(millstock_result_write_report, result.get(), request.report.c_str(), &control);
  if (!request.cutting_data.empty())
    call(millstock_result_write_cuts, result.get(), request.cutting_data.c_str(), &control);
  if (options.goal == MILLSTOCK_GOAL_MESH) {
    const auto mesh = make(millstock_mesh_free, millstock_result_mesh, result.get());
    const auto simplified = request.simplify > 0 ? make(millstock_mesh_free, millstock_mesh_simplify, mesh.get(),
                                                        request.simplify, &control)
                                                 : Owned<millstock_mesh>(nullptr, millstock_mesh_free);
    for (const std::string& path : request.meshes)
      call(millstock_mesh_write, simplified ? simplified.get() : mesh.get(), path.c_str(), &control);
    millstock_view view{sizeof view, 0, 0, {}};
    if (!request.image_size.empty())
      std::tie(view.width, view.height) = std::pair(request.image_size[0], request.image_size[1]);
    std::copy(request.view.begin(), request.view.end(), view.direction);
    if (!request.image.empty()) call(millstock_mesh_write_picture, mesh.get(), request.image.c_str(), &view, &control);
  }
  return result;
}

int run_command(int argc, char** argv) {
  CLI::App app("Simulates CNC milling.", "millstock");
  Request request;
  describe_flags(app, request);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : exit_bad_input;
  }
  const bool clean = print_result(perform(request).get(), request.json);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw std::runtime_error("cannot write to standard output");
  return clean ? 0 : exit_findings;
}

/// The arguments are UTF-8.
int exit_status(int argc, char** argv) {
  try {
    return run_command(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    const int signal = ProgressBar::interruption();
    return signal != 0 ? 128 + signal : exit_bad_input;
  }
}

}  // namespace
}  // namespace millstock::cli

#ifdef _WIN32
// What main() is given there has lost every character that is not in the user's code page.
int wmain(int argc, wchar_t** wide) {
  std::vector<std::string> texts(static_cast<size_t>(argc));
  std::vector<char*> argv;
  for (std::string& text : texts) {
    const wchar_t* from = *wide++;
    text.resize(size_t(WideCharToMultiByte(CP_UTF8, 0, from, -1, nullptr, 0, nullptr, nullptr)));
    WideCharToMultiByte(CP_UTF8, 0, from, -1, text.data(), int(text.size()), nullptr, nullptr);
    argv.push_back(text.data());
  }
  const UINT users_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  const int status = millstock::cli::exit_status(argc, argv.data());
  std::fflush(nullptr);
  SetConsoleOutputCP(users_page);
  return status;
}
#else
int main(int argc, char** argv) { return millstock::cli::exit_status(argc, argv); }
#endif
