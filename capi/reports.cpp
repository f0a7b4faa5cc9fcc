#include <filesystem>

#include "handles.hpp"
#include "output/cutting_csv.hpp"
#include "output/report/report.hpp"
#include "output/summary.hpp"

using namespace millstock;
using namespace millstock::capi;

namespace {

std::span<const Bite> bites_of(const Result& result) {
  if (!result.cutting) throw Error("the job was run without cutting data", "Set cutting_data when it is run.");
  return result.cutting->bites;
}

millstock_cut to_c(const CutRow& cut) {
  millstock_cut c{};
  c.begin = cut.bite.begin;
  c.end = cut.bite.end;
  c.time = cut.time;
  c.duration = cut.duration;
  copy_point(cut.end(), c.position);
  c.volume = cut.bite.volume;
  c.rate = cut.rate();
  c.axial_depth = cut.bite.axial_depth;
  c.radial_depth = cut.bite.radial_depth;
  c.angle = cut.bite.angle;
  c.air_time = cut.air_time();
  c.move = cut.bite.move;
  c.tool = cut.move.tool;
  c.file = cut.move.file;
  c.line = cut.move.line;
  return c;
}

/// `write(result, file)` fills a file, which takes the path's place only once it is whole.
template <class Write>
millstock_status write_file(const millstock_result* handle, const char* path, millstock_error* error,
                            const Write& write) {
  return guard(error, [&] {
    const Result& result = require(handle, "result").result;
    if (!result.simulation) throw Error("the job was only interpreted, so there is nothing to report");
    const auto is_path = [target = to_path(&require(path, "path"))](const auto& input) {
      std::error_code missing;
      return !input.second.given && std::filesystem::equivalent(target, to_path(input.first), missing);
    };
    if (std::ranges::any_of(result.job->inputs.held, is_path))
      throw Error("this file is part of the job, and would be lost").at({path});
    OutputFile file(path);
    write(result, file);
    file.commit();
  });
}

}  // namespace

const char* millstock_result_summary(const millstock_result* result) {
  return result != nullptr ? result->summary.c_str() : nullptr;
}

millstock_status millstock_result_write_junit(const millstock_result* result, const char* path,
                                              millstock_error* error) {
  return write_file(result, path, error, [](const Result& source, OutputFile& file) { file.write(to_junit(source)); });
}

millstock_status millstock_result_write_report(const millstock_result* result, const char* path,
                                               const millstock_control* control, millstock_error* error) {
  return write_file(result, path, error,
                    [&](const Result& source, OutputFile& file) { file.write(to_html(source, to_control(control))); });
}

size_t millstock_result_cut_count(const millstock_result* result) {
  return result != nullptr && result->result.cutting ? result->result.cutting->bites.size() : 0;
}

millstock_status millstock_result_read_cuts(const millstock_result* result, size_t first, size_t count,
                                            millstock_cut* cuts, size_t stride, millstock_error* error) {
  return guard(error, [&] {
    const std::span<const Bite> bites = bites_of(require(result, "result").result);
    if (first > bites.size() || count > bites.size() - first)
      throw Error(message("the cutting data has only ", bites.size(), " rows"));
    check_stride<millstock_cut>(stride, "a cut");
    if (count > 0) require(cuts, "cuts");
    for_each_cut(result->result, bites.subspan(first, count), [&](const CutRow& cut) {
      const millstock_cut c = to_c(cut);
      std::memcpy(reinterpret_cast<char*>(cuts) + std::size_t(&cut.bite - &bites[first]) * stride, &c, sizeof c);
    });
  });
}

millstock_status millstock_result_write_cuts(const millstock_result* result, const char* path,
                                             const millstock_control* control, millstock_error* error) {
  return write_file(result, path, error, [&](const Result& source, OutputFile& file) {
    write_cutting_csv(source, bites_of(source), file, to_control(control));
  });
}
