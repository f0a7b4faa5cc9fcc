// The millstock command. It is a host like any other, and uses only the C interface.
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "cli/flags.hpp"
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

/// Calls a C function with an error to fill in, and throws its message.
template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  millstock_error error;
  if (function(arguments..., &error) != MILLSTOCK_OK) throw std::runtime_error(error.message);
}

/// The same, where the message does not name the file that it is about.
template <class Function, class... Arguments>
void call_about(const std::string& path, Function function, Arguments... arguments) try {
  call(function, arguments...);
} catch (const std::runtime_error& error) {
  throw std::runtime_error(path + ": " + error.what());
}

template <class Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

/// Calls a function that gives out a handle.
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
  call_about(path, millstock_job_set_blank, job, &blank);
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
    call_about(request.design, millstock_job_set_design, job, mesh.get());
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

void write_results(const Request& request, const millstock_control& control, const millstock_result* result) {
  if (!request.saved_stock.empty()) {
    const auto stock = make(millstock_stock_free, millstock_result_stock, result);
    call(millstock_stock_save, stock.get(), request.saved_stock.c_str(), &control);
  }
  if (!request.junit.empty()) call(millstock_result_write_junit, result, request.junit.c_str());
  if (!request.report.empty()) call(millstock_result_write_report, result, request.report.c_str(), &control);
  if (!request.cutting_data.empty()) call(millstock_result_write_cuts, result, request.cutting_data.c_str(), &control);
}

void write_surface(const Request& request, const millstock_control& control, const millstock_result* result) {
  const auto mesh = make(millstock_mesh_free, millstock_result_mesh, result);
  const auto simplified =
      request.simplify > 0 ? make(millstock_mesh_free, millstock_mesh_simplify, mesh.get(), request.simplify, &control)
                           : Owned<millstock_mesh>(nullptr, millstock_mesh_free);
  for (const std::string& path : request.meshes)
    call(millstock_mesh_write, simplified ? simplified.get() : mesh.get(), path.c_str(), &control);
  millstock_view view{sizeof view, 0, 0, {}};
  if (!request.image_size.empty())
    std::tie(view.width, view.height) = std::pair(request.image_size[0], request.image_size[1]);
  std::copy(request.view.begin(), request.view.end(), view.direction);
  if (!request.image.empty()) call(millstock_mesh_write_picture, mesh.get(), request.image.c_str(), &view, &control);
}

Owned<millstock_result> perform(const Request& request) {
  ProgressBar bar;
  const millstock_control control = bar.control(request.threads);
  const auto job = make(millstock_job_free, millstock_job_load, request.job.c_str());
  apply_flags(request, control, job.get());
  const millstock_run_options options = run_options(request);
  auto result = make(millstock_result_free, millstock_job_run, job.get(), &options, &control);
  write_results(request, control, result.get());
  if (options.goal == MILLSTOCK_GOAL_MESH) write_surface(request, control, result.get());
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
