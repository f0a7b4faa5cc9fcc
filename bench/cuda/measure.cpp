// Times a back end beside the processor, and compares their results. Prints a row for each measure, as it is taken.
//   millstock_cuda_bench BACKEND time|compare JOB.toml [RESOLUTION]
//   millstock_cuda_bench BACKEND field|voxelize SIDE
#include <algorithm>
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

#include "cuda/gpu.hpp"
#include "cuda/host_launcher.hpp"
#include "host/resources.hpp"
#include "job/run.hpp"
#include "kernels/dispatch.hpp"
#include "millstock/surface/cubes/field_mesh.hpp"
#include "support/gap.hpp"

using namespace millstock;

namespace {

/// The median of as many runs as fit in a few seconds, after one to warm up. `run` returns its own time.
template <class Run>
double median_of(const Run& run) {
  const double first = run();
  std::vector<double> times(std::size_t(std::clamp(2 / first, 1.0, 7.0)));
  std::ranges::generate(times, run);
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// What `make` returns is freed after the clock has stopped.
template <class Make>
double median_to(const Make& make) {
  return median_of([&] {
    const auto start = std::chrono::steady_clock::now();
    [[maybe_unused]] const auto made = make();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  });
}

/// `on_processor(control)` is timed on one thread and on all.
template <class Time>
void print_times(double on_device, const Time& on_processor) {
  std::cout << on_device << ' ' << on_processor(make_control(1)) << ' ' << on_processor(make_control()) << '\n';
}

void time_cut(Job job, const std::string& backend) {
  job.checks = false;
  const auto cut = [&](const Control& control) {
    return median_of([&] { return run_job(job, Goal::stock, control).cut_seconds; });
  };
  job.backend = backend;
  const double on_device = cut(make_control());
  job.backend = "cpu";
  print_times(on_device, cut);
}

/// Prints the gap between the surfaces in mm, and whether the findings agree. Throws if the mesh is open.
void compare(Job job, const std::string& backend) {
  job.simd = "scalar";  // other kernels round differently at rims, where a sample may be on either side
  const Result theirs = run_job(job, Goal::stock, make_control());
  job.backend = backend;
  const Result ours = run_job(job, Goal::mesh, make_control());
  check_closed(*ours.mesh);
  const bool agree = ours.verdict == theirs.verdict &&
                     std::ranges::equal(ours.findings, theirs.findings, [](const Finding& a, const Finding& b) {
                       return a.kind == b.kind && a.move == b.move;
                     });
  std::cout << gap_between(ours.simulation->stock(), theirs.simulation->stock()).worst << ' ' << agree << '\n';
}

/// A gyroid of four periods each way.
void time_field(const cuda::Gpu& gpu, const cuda::Launcher& launcher, std::size_t side) {
  std::vector<float> sines, cosines;
  for (std::size_t i = 0; i < side; ++i) {
    sines.push_back(float(std::sin(4 * full_turn * double(i) / double(side - 1))));
    cosines.push_back(float(std::cos(4 * full_turn * double(i) / double(side - 1))));
  }
  Buffer<float> values(side * side * side);
  for (std::size_t row = 0; row < side * side; ++row) {
    const std::size_t y = row % side, z = row / side;
    for (std::size_t x = 0; x < side; ++x)
      values[row * side + x] = sines[x] * cosines[y] + sines[y] * cosines[z] + sines[z] * cosines[x];
  }
  const std::shared_ptr<void> memory = gpu.allocate(values.size() * sizeof(float));
  launcher.upload(memory.get(), values.data(), values.size() * sizeof(float));
  const Field field{values.data(), {side, side, side}}, resident{static_cast<float*>(memory.get()), field.shape};
  const std::size_t triangles = gpu.mesh(resident, 0, nullptr, {}).triangle_count;
  print_times(median_to([&] { return gpu.mesh(resident, 0, nullptr, {}); }), [&](const Control& control) {
    return median_to([&] {
      Mesh mesh = marching_cubes(field, 0, control, find_kernels());
      if (mesh.triangles.size() != triangles) throw Error("the meshes of the field differ");
      return mesh;
    });
  });
}

/// A bumpy ball of 30,000 triangles.
void time_voxelizing(const cuda::Gpu& gpu, std::size_t side) {
  constexpr std::uint32_t rings = 101, columns = 150;
  const auto mesh = std::make_shared<Mesh>();
  const auto vertex = [](std::uint32_t ring, std::uint32_t column) {
    return ring * columns + (ring % rings == 0 ? 0 : column % columns);
  };
  for (std::uint32_t ring = 0; ring <= rings; ++ring) {
    for (std::uint32_t column = 0; column < columns; ++column) {
      const double polar = full_turn / 2 * ring / rings, around = full_turn * column / columns;
      const double radius = 10 + std::sin(polar) * std::sin(6 * polar) * std::cos(5 * around);
      mesh->vertices.push_back(to_floats(
          radius * Vec3(std::sin(polar) * std::cos(around), std::sin(polar) * std::sin(around), std::cos(polar))));
      if (ring + 1 < rings)
        mesh->triangles.push_back({vertex(ring, column), vertex(ring + 1, column), vertex(ring + 1, column + 1)});
      if (ring > 0 && ring < rings)
        mesh->triangles.push_back({vertex(ring, column), vertex(ring + 1, column + 1), vertex(ring, column + 1)});
    }
  }
  const Blank blank = Blank::mesh(mesh);
  const auto voxelize = [&](const Backend* backend, const Control& control) {
    const SimulationOptions options{blank.bounds.sizes().maxCoeff() / double(side), 0, Model::voxel, nullptr, backend};
    return median_to([&] { return Simulation(blank, options, control); });
  };
  print_times(voxelize(&gpu, {}), [&](const Control& control) { return voxelize(nullptr, control); });
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const std::string &backend = arguments.at(0), &measure = arguments.at(1);
  if (measure == "time" || measure == "compare") {
    Job job = load_job(arguments.at(2));
    if (arguments.size() > 3) job.resolution = std::stod(arguments[3]);
    (measure == "time" ? time_cut : compare)(job, backend);
    return 0;
  }
  const auto launcher =
      backend == "cuda" ? cuda::make_cuda_launcher(cuda::current_device()) : std::make_unique<cuda::HostLauncher>(1);
  const auto gpu = cuda::make_gpu(backend, *launcher);
  const std::size_t side = std::stoul(arguments.at(2));
  measure == "field" ? time_field(*gpu, *launcher, side) : time_voxelizing(*gpu, side);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
