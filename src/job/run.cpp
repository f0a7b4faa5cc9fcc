#include "job/run.hpp"

#include <algorithm>
#include <chrono>

#include "job/checks.hpp"
#include "job/cutting.hpp"

namespace millstock {
namespace {

template <class Action>
double seconds_of(const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void warn_of_buried_holders(const Work& work, const Blank& blank, Result& result) {
  const double top = blank.bounds.transformed(work.placement).max().z();
  for (const auto& [number, use] : work.totals.tools) {
    const auto tool = std::ranges::find(work.tools, number == no_tool ? work.moves.unloaded : number, &Tool::number);
    if (tool == work.tools.end() || tool->stickout == 0 || top - use.lowest <= tool->stickout) continue;
    result.warnings.push_back(
        message("tool ", tool->number, " goes ", top - use.lowest,
                " mm below the stock's top, past its stickout; all above its tip is taken as cleared"));
  }
}

bool checked(const Job& job, const Result& result) { return job.checks && !result.stock_guessed; }

std::vector<Work> cut(const Job& job, const Reading& reading, const Control& control, Result& result) {
  std::vector<Work> works = prepare(job, reading, control, result);
  cut_moves(*result.simulation, result.passes, 0, reading.program->size(), control);
  if (checked(job, result)) {
    check_moves(job, works, control, result);
  } else if (result.simulation->model() == Model::heightfield) {
    for (const Work& work : works) warn_of_buried_holders(work, result.uncut->blank(), result);
  }
  return works;
}

}  // namespace

Result run_job(const Job& job, Goal goal, const Control& control) {
  try {
    const Job whole = amended(job);
    const auto kept = std::make_shared<Job>(job);
    Result result;
    result.job = kept;
    result.goal = goal;
    Reading reading;
    result.parse_seconds = seconds_of([&] { reading = parse(whole, kept->inputs, control, result); });
    if (goal == Goal::blank) prepare(whole, reading, control, result);
    if (goal <= Goal::blank) return result;
    std::vector<Work> works;
    result.cut_seconds = seconds_of([&] { works = cut(whole, reading, control, result); });
    result.removed_volume = result.simulation->removed_volume(control);
    const bool compares = whole.design && checked(whole, result);
    if (goal == Goal::mesh || compares)
      result.mesh_seconds = seconds_of([&] { result.mesh = std::make_shared<Mesh>(result.simulation->mesh(control)); });
    if (compares)
      result.compare_seconds = seconds_of([&] { check_design(whole, works, result.mesh, control, result); });
    if (goal == Goal::mesh || whole.measure)
      result.measures = result.mesh ? measure(*result.mesh) : result.simulation->measure(control);
    if (whole.cutting_data) {
      const auto cutting = std::make_shared<Cutting>();
      cutting->seconds = seconds_of([&] { *cutting = measure_cutting(result, *whole.cutting_data, control); });
      result.cutting = cutting;
    }
    return result;
  } catch (const Error& error) {
    throw error.at({job.file});
  }
}

}  // namespace millstock
