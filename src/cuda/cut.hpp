// The order of the steps that cut each model. Both return the new root, and put what it adds in the layer.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "cuda/descent.hpp"
#include "millstock/stock/heightfield/heightfield.hpp"
#include "millstock/stock/voxel/segments.hpp"
#include "millstock/stock/voxel/voxels.hpp"

namespace millstock::cuda {

/// What one cut takes away.
struct Pass {
  Path path;
  Axes axes;
  std::span<const Cutter> cutters;
  double tolerance;

  /// From one waypoint to another.
  [[nodiscard]] Pass part(std::size_t first, std::size_t last) const {
    const std::size_t count = last - first + 1;
    return {path.subspan(first, count), axes.empty() ? axes : axes.subspan(first, count), cutters, tolerance};
  }
};

inline Plan plan_of(const Heightfield& stock) { return {stock.x(), stock.y(), stock.blank().top()}; }

namespace detail {

/// Goes down to the blocks.
inline Array<Sweep> lay_sweeps(const Device& device, Descent& descent, const Plan& plan, const Pass& pass) {
  static_assert(sizeof(Stop) == sizeof(Waypoint) && offsetof(Stop, move) == sizeof(Vec3));
  std::vector<Outline> outlines;
  std::vector<Sweep> patterns;
  for (const Cutter& cutter : pass.cutters) {
    outlines.push_back(
        {{std::uint32_t(patterns.size()), std::uint32_t(cutter.pieces.size())}, cutter.radius_at(HUGE_VAL)});
    for (const Piece& piece : cutter.pieces) patterns.push_back(sweep_pattern(piece, plan.x.cell));
  }
  const Array<Stop> path = device.allocate<Stop>(pass.path.size());
  device.launcher().upload(path.data(), pass.path.data(), pass.path.size_bytes());
  const Array<Outline> cutters = device.upload(outlines);
  const Array<Sweep> pieces = device.upload(patterns);
  const SegmentRule rule{plan, path.data(), cutters.data(), pieces.data()};
  descent.descend(rule, block_size);
  Array<Sweep> sweeps = descent.make_sweeps(rule);

  const Array<Word> table = device.filled<Word>(2 * sweeps.size, 0xFF);
  const Array<std::uint32_t> slots = device.allocate<std::uint32_t>(sweeps.size);
  Device::check_count(table.size);
  const Repeats repeats{descent.sites().data(), std::uint32_t(descent.sites().size), sweeps.data(), table.data(),
                        slots.data()};
  device.run(sweeps.size, EnterRepeat{repeats});
  device.run(sweeps.size, DropRepeat{repeats});
  return sweeps;
}

/// The host's threads split the path, a fixed number of segments at a time.
inline std::vector<std::optional<voxel::Segments>> split(const voxel::Lattice& lattice, const Pass& pass,
                                                         const Task& task) {
  constexpr std::size_t at_a_time = 2048;
  std::vector<bool> repeated(pass.path.size());
  voxel::RepeatFinder finder(pass.path, pass.axes);
  for (std::size_t i = 1; i < pass.path.size(); ++i)
    repeated[i] = pass.path[i].cutter != no_cutter && finder.repeats(i);

  std::vector<std::optional<voxel::Segments>> parts((pass.path.size() - 2) / at_a_time + 1);
  std::atomic<std::size_t> bytes = 0;
  Control quiet;
  quiet.memory_limit = task.control.memory_limit;
  parallel_for(task, parts.size(), [&] {
    return [&, path = std::vector<Waypoint>()](std::size_t i) mutable {
      const Pass part = pass.part(i * at_a_time, std::min((i + 1) * at_a_time, pass.path.size() - 1));
      path.assign(part.path.begin(), part.path.end());
      for (std::size_t k = 0; k < path.size(); ++k)
        path[k].cutter = repeated[i * at_a_time + k] ? no_cutter : path[k].cutter;
      parts[i].emplace(lattice, path, part.axes, pass.cutters, pass.tolerance, Task{quiet, task.stage});
      if ((bytes += parts[i]->segments.size() * sizeof(voxel::Segment)) > quiet.memory_limit / 4)
        throw lattice.too_large();
    };
  });
  return parts;
}

struct Runs {
  Array<Run> runs;
  Array<voxel::Segment> segments;
  Array<voxel::Sweep> patterns;
};

inline Runs upload_runs(const Device& device, const voxel::Lattice& lattice, const Pass& pass, const Task& task) {
  std::vector<List> solids;
  std::vector<voxel::Sweep> patterns;
  for (const Cutter& cutter : pass.cutters) {
    solids.push_back({std::uint32_t(patterns.size()), std::uint32_t(cutter.solids.size())});
    for (const Solid& solid : cutter.solids) patterns.push_back(voxel::sweep_pattern(solid, lattice.cell));
  }
  const auto parts = split(lattice, pass, task);
  std::vector<Run> runs;
  std::size_t count = 0;
  for (const auto& part : parts) {
    for (const voxel::Run& run : part->runs) {
      const voxel::Index low = run.bounds.min().array().ceil().cast<int>() - 1,
                         high = run.bounds.max().array().floor().cast<int>() + 1;
      runs.push_back({{std::uint32_t(count + run.first), std::uint32_t(run.end - run.first)},
                      solids[part->segments[run.first].cutter],
                      {low.x(), low.y(), low.z()},
                      {high.x(), high.y(), high.z()}});
      Device::check_count((run.end - run.first) * runs.back().solids.count);
    }
    Device::check_count(count += part->segments.size());
  }
  Array<voxel::Segment> segments = device.allocate<voxel::Segment>(count);
  count = 0;
  for (const auto& part : parts) {
    device.write(segments.data() + count, part->segments.data(), part->segments.size());
    count += part->segments.size();
  }
  return {device.upload(runs), std::move(segments), device.upload(patterns)};
}

}  // namespace detail

inline Ref cut(const Device& device, const Heightfield& stock, const Tree& tree, const Pass& pass, Layer& layer,
               const Task& task) {
  Descent descent(device, Division::squares(), tree, pass.path.size(), layer, task);
  const Plan plan = plan_of(stock);
  const Array<Sweep> sweeps = detail::lay_sweeps(device, descent, plan, pass);
  const EnvelopeRule rule{plan, sweeps.data()};
  descent.descend(rule, group_size);
  const std::size_t groups = descent.sites().size, leaf_count = groups * fan_out;
  if (groups * sizeof(millstock::Group) > task.control.memory_limit) throw stock_too_large(stock, task.control);
  const Descent::Leaves leaves = descent.find_leaves<OpenGroup>(rule);

  const Array<std::uint32_t> exposed = device.filled<std::uint32_t>(leaf_count);
  const Lowering lowering{plan,
                          sweeps.data(),
                          descent.sites().data(),
                          leaves.lists.data(),
                          leaves.items.data(),
                          layer.add<Group>(device, groups),
                          exposed.data()};
  device.run(groups * group_samples, LowerSample{lowering});
  const Array<LeafChange> changes = device.allocate<LeafChange>(leaf_count);
  Tally samples(device, leaf_count);
  device.run(leaf_count, SurveyLeaf{lowering, changes.data(), samples.sums});

  const std::size_t sample_count = samples.add_up();
  Tally counts(device, sample_count);
  FindRims find{lowering, descent.root(), tree.size, samples.sums, counts.sums, nullptr};
  device.run(sample_count, find);
  find.rims = layer.add<Rim>(device, counts.add_up());
  if (find.rims != nullptr) device.run(sample_count, find);
  device.run(groups, CloseGroup{lowering, changes.data(), samples.sums, counts.sums, find.rims});
  return descent.climb();
}

inline Ref cut(const Device& device, const Voxels& stock, const Tree& tree, const Pass& pass, Layer& layer,
               const Task& task) {
  const detail::Runs runs = detail::upload_runs(device, stock.lattice, pass, task.part(0, 0.3));
  Descent descent(device, Division::cubes(), tree, runs.runs.size, layer, task.part(0.3, 1));
  const int block = std::min(voxel::block_size, tree.size);
  const RunRule reach{block, runs.runs.data(), runs.segments.data(), runs.patterns.data()};
  descent.descend(reach, block);
  const Array<voxel::Sweep> sweeps = descent.make_sweeps(reach);
  const DistanceRule rule{block, voxel::tie_at(stock.lattice.cell), sweeps.data()};
  descent.descend(rule, voxel::brick_size);
  const std::size_t brick_count = descent.sites().size;
  stock.lattice.check_fits(double(brick_count) * 32, task.control);  // a brick seldom has less surface
  const Descent::Leaves leaves = descent.find_leaves<OpenBrick>(rule);

  const Array<voxel::Plane> planes = device.allocate<voxel::Plane>(leaves.items.size);
  device.run(planes.size, LayPlane{rule, descent.sites().data(), leaves.lists.data(), std::uint32_t(leaves.lists.size),
                                   leaves.items.data(), planes.data()});

  // A brick takes about 10 kB of scratch memory, so they take turns. So many still fill any GPU.
  constexpr std::size_t at_a_time = 32768;
  Brick* bricks = layer.add<Brick>(device, brick_count);
  for (std::size_t first = 0; first < brick_count; first += at_a_time) {
    const std::size_t count = std::min(at_a_time, brick_count - first);
    const Array<std::uint8_t> fates = device.allocate<std::uint8_t>(count * brick_points);
    Tally listed(device, fates.size);
    const Carving carving{
        rule,       descent.sites().data() + first, leaves.lists.data() + 8 * first, leaves.items.data(), fates.data(),
        listed.sums};
    device.run(fates.size, ScreenPoint{carving, leaves.refs.data() + 8 * first, planes.data()});
    const std::size_t point_count = listed.add_up();
    const Array<Crossing> found = device.allocate<Crossing>(6 * point_count);
    Tally counts(device, point_count);
    device.run(point_count, CarvePoint{carving, found.data(), counts.sums});
    const std::size_t crossing_count = counts.add_up();
    task.report(0.9 + 0.1 * double(first) / double(brick_count));
    auto* crossings = layer.add<Crossing>(device, crossing_count);
    device.run(crossing_count, PackCrossing{found.data(), counts.sums, crossings});
    device.run(count, CloseBrick{carving, counts.sums, crossings, bricks + first});
  }
  return descent.climb();
}

}  // namespace millstock::cuda
