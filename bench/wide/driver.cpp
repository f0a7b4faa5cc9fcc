// Times one feature of a stock through the headers, as features.py does from Python: driver JOB FEATURE. Prints
// seconds. The library reads the job, and supplies its kernels.
#include <chrono>
#include <functional>
#include <iostream>
#include <map>

#include "job/run.hpp"
#include "millstock/simulation/changes.hpp"
#include "millstock/simulation/queries.hpp"
#include "millstock/simulation/timeline.hpp"
#include "millstock/surface/cubes/field_mesh.hpp"

using namespace millstock;

int main(int argc, char** argv) try {
  constexpr int steps = 200;
  if (argc != 3) return 2;
  Job job = load_job(argv[1]);
  job.checks = false;
  const Result result = run_job(job, Goal::stock, {});
  const Simulation& simulation = result.simulation.value();
  const Stock& stock = simulation.stock();
  const Box bounds = stock.blank().bounds;
  Timeline timeline(result.uncut.value(), Playlist(result.schedule, result.passes, result.operations));
  Simulation shown = timeline.stock();

  const auto side = std::size_t(std::ceil(bounds.sizes().x() / (2 * stock.resolution())));
  std::vector<Float3> points, origins, ways(side * side, {1, 1, -2});
  std::vector<std::array<float, 2>> plan;
  for (std::size_t row = 0; row < side; ++row) {
    for (std::size_t column = 0; column < side; ++column) {
      const auto x = float(2 * stock.resolution() * double(column)), y = float(2 * stock.resolution() * double(row));
      points.push_back({x, y, -3});
      origins.push_back({x - 5, y - 5, 7});
      plan.push_back({x, y});
    }
  }
  Buffer<Hit> hits(points.size());
  Buffer<float> heights(points.size());
  Buffer<std::uint8_t> bytes(8 * points.size());
  const std::array<std::size_t, 3> texels{side / 2, side / 2, 32};
  std::vector<float> values;
  if (std::string_view(argv[2]) == "field") {
    sample(stock, bounds, texels, bytes.data());
    values.assign(bytes.data(), bytes.data() + texels[0] * texels[1] * texels[2]);
  }
  const Field field{values.data(), texels};
  const Box quarter(bounds.min(), Vec3(bounds.center().x(), bounds.center().y(), 0));
  const double duration = timeline.playlist().duration();
  const auto repeat = [](std::size_t count, const std::function<void(std::size_t)>& step) {
    for (std::size_t i = 0; i < count; ++i) step(i);
  };
  const auto play = [&](std::size_t /*step*/) {
    timeline.advance(duration / steps);
    changed_chunks(timeline.stock(), &shown);
    shown = timeline.stock();
  };
  const auto seek = [&](std::size_t step) { timeline.seek(duration * std::fmod(double(step) * 0.618, 1)); };
  const auto singly = [&](std::size_t i) { shown.cut(ProgramRange{result.program.get(), i, i + 1}); };

  const std::map<std::string, std::function<void()>> features{
      {"mesh", [&] { std::ignore = simulation.mesh(); }},
      {"chunks", [&] { changed_chunks(simulation, nullptr); }},
      {"rays",
       [&] {
         cast_rays(stock, {origins, ways}, hits);
       }},
      {"intervals",
       [&] {
         trace_rays(stock, {origins, ways});
       }},
      {"contains", [&] { contains(stock, points, bytes); }},
      {"heights", [&] { heights_at(stock, plan, heights); }},
      {"sample", [&] { sample(stock, bounds, texels, bytes.data()); }},
      {"section",
       [&] {
         section(simulation, {0, 0, -3}, Vec3::UnitZ());
       }},
      {"recut", [&] { std::ignore = simulation.recut(quarter, stock.resolution() / 2); }},
      {"subtract", [&] { shown.subtract(simulation); }},
      {"field", [&] { marching_cubes(field, 127.5F, {}, stock.kernels()); }},
      {"swept", [&] { std::ignore = simulation.swept(*result.program); }},
      {"play", [&] { repeat(steps, play); }},
      {"seek", [&] { repeat(steps, seek); }},
      {"singly", [&] { repeat(result.program->size() / 10, singly); }}};
  const auto start = std::chrono::steady_clock::now();
  features.at(argv[2])();
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
