// Cuts a whole path from voxels at once, top down through the octree. Each cube hands its children only the
// candidates that may bound the cut there, and a cube inside any one sweep is empty at once, so surfaces that later
// moves remove are never built.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <numeric>
#include <vector>

#include "millstock/stock/kernels.hpp"
#include "millstock/stock/voxel/segments.hpp"
#include "millstock/stock/voxel/voxels.hpp"

namespace millstock {
namespace voxel {

/// A cube that one thread cuts, and the runs that reach it.
struct Block {
  Index corner;
  int size;
  std::vector<std::uint32_t> runs;
  Octant octant;
};

/// One thread's traversal.
class BlockCutter {
 public:
  BlockCutter(const Segments& segments, std::span<const Cutter> cutters, const Kernels& kernels, double cell)
      : segments_(segments), cutters_(cutters), kernels_(kernels), tie_(tie_at(cell)) {}

  /// Returns the bytes that it has added.
  std::size_t cut(Block& block) {
    const Vec3 origin = block.corner.cast<double>().array() + (block.size - 1) / 2.0;
    bytes_ = 0;
    const auto flush = [&] {
      std::vector<std::uint32_t> all(sweeps_.size());
      std::iota(all.begin(), all.end(), 0);
      if (!all.empty())
        block.octant = cut_cube(block.octant, {{0, 0, 0}, float(block.size)}, {all.data(), all.size()}, 0);
      sweeps_.clear();
    };
    for (const std::uint32_t index : block.runs) {
      const Run& run = segments_.runs[index];
      for (const Segment& segment : std::span(&segments_.segments[run.first], run.end - run.first)) {
        for (const Solid& solid : cutters_[segment.cutter].solids)
          sweeps_.push_back(segments_.sweep(segment, solid, origin));
        if (sweeps_.size() > max_sweeps) flush();
      }
    }
    flush();
    return bytes_;
  }

 private:
  static constexpr std::size_t max_sweeps = 65'536;  // in one pass, which bounds scratch memory

  struct Level {
    Buffer<float> gathered;
    Buffer<std::uint32_t> kept;
  };

  static Cube child_of(const Cube& cube, int child) {
    const auto centre = [&](int axis) {
      return cube.centre[axis] + ((child >> axis & 1) != 0 ? cube.size : -cube.size) / 4;
    };
    return {{centre(0), centre(1), centre(2)}, cube.size / 2};
  }

  Octant cut_cube(const Octant& before, const Cube& cube, Candidates candidates, std::size_t depth) {
    Level& level = levels_[depth];
    const std::size_t padded = (candidates.count + 15) / 16 * 16;
    grow(level.gathered, gathered_floats * padded);
    grow(level.kept, padded);
    grow(scratch_, scratch_floats * padded);
    kernels_.gather(sweeps_.data(), candidates, level.gathered.data());
    if (cube.size == brick_size) return cut_brick(before, cube, candidates, level);

    return branch_from(before, [&](int i) {
      const Octant& child = before.child(i);
      if (child.empty()) return child;
      const Pruned pruned = prune(child_of(cube, i), candidates, level, nullptr);
      if (pruned.emptied) return Octant(false);
      if (pruned.count == 0) return child;
      return cut_cube(child, child_of(cube, i), {level.kept.data(), pruned.count}, depth + 1);
    });
  }

  Pruned prune(const Cube& cube, Candidates candidates, Level& level, Plane* planes) {
    return kernels_.prune_cube(cube, tie_, sweeps_.data(), candidates, level.gathered.data(), scratch_.data(),
                               level.kept.data(), planes);
  }

  Octant cut_brick(const Octant& octant, const Cube& cube, Candidates candidates, Level& level) {
    const Brick& before = octant.brick();
    grow(planes_, candidates.count);
    unpack(before);
    bool changed = false;
    for (int i = 0; i < 8; ++i) {
      Leaf& leaf = (*leaves_)[std::size_t(i)];
      const std::uint64_t solid = leaf.solid;
      if (solid == 0) continue;
      const Pruned pruned = prune(child_of(cube, i), candidates, level, planes_.data());
      if (pruned.emptied) leaf.solid = 0;
      if (pruned.count > 0)
        kernels_.carve(child_of(cube, i), tie_, sweeps_.data(), {level.kept.data(), pruned.count}, planes_.data(),
                       pruned.best, scratch_.data(), leaf);
      changed |= leaf.solid != solid || std::ranges::count(leaf.renewed, 0) != 6;
    }
    return changed ? Octant(pack(before)) : octant;
  }

  /// The leaf that holds a crossing, and its point there.
  std::pair<Leaf&, int> place_of(const Crossing& crossing) {
    const Index at = point_of(crossing);
    return {(*leaves_)[std::size_t(at.x() >> 2 | (at.y() >> 2) << 1 | (at.z() >> 2) << 2)],
            (at.x() & 3) | (at.y() & 3) << 2 | (at.z() & 3) << 4};
  }

  /// Calls `visit(leaf, bit in the leaf, layer of the brick, bit in the layer)` for each row of four points.
  template <class Visit>
  void for_each_row(const Visit& visit) {
    for (int i = 0; i < 8; ++i) {
      const Index corner = 4 * child_offset(i);
      for (int row = 0; row < 16; ++row)
        visit((*leaves_)[std::size_t(i)], 4 * row, unsigned(corner.z() + row / 4),
              8 * (corner.y() + row % 4) + corner.x());
    }
  }

  void unpack(const Brick& brick) {
    for (Leaf& leaf : *leaves_) {
      std::ranges::fill(leaf.crossed, 0);
      std::ranges::fill(leaf.renewed, 0);
      leaf.solid = 0;
    }
    for_each_row(
        [&](Leaf& leaf, int bit, std::size_t z, int from) { leaf.solid |= (brick.solid[z] >> from & 15) << bit; });
    for (const Crossing& crossing : brick.crossings) {
      const auto [leaf, point] = place_of(crossing);
      leaf.reach[crossing.direction()][point] = crossing.reach();
      leaf.crossed[crossing.direction()] |= std::uint64_t{1} << point;
    }
  }

  Brick pack(const Brick& before) {
    Brick brick;
    for_each_row([&](Leaf& leaf, int bit, std::size_t z, int to) { brick.solid[z] |= (leaf.solid >> bit & 15) << to; });
    crossings_.clear();
    for (const Crossing& crossing : before.crossings) {
      const auto [leaf, point] = place_of(crossing);
      if (((leaf.solid & ~leaf.renewed[crossing.direction()]) >> point & 1) != 0) crossings_.push_back(crossing);
    }
    for (int i = 0; i < 8; ++i) {
      const Leaf& leaf = (*leaves_)[std::size_t(i)];
      const Index corner = 4 * child_offset(i);
      for (int direction = 0; direction < 6; ++direction) {
        for (std::uint64_t rest = leaf.renewed[direction] & leaf.solid; rest != 0; rest &= rest - 1) {
          const int point = std::countr_zero(rest);
          const unsigned edge = Crossing::edge_of(corner.x() + (point & 3), corner.y() + (point >> 2 & 3),
                                                  corner.z() + (point >> 4), direction);
          crossings_.push_back(Crossing::make(edge, leaf.reach[direction][point],
                                              std::to_array(leaf.normal[direction][point]),
                                              leaf.move[direction][point]));
        }
      }
    }
    brick.crossings = crossings_;
    bytes_ += 2 * sizeof brick + crossings_.size() * sizeof(Crossing);
    return brick;
  }

  const Segments& segments_;
  std::span<const Cutter> cutters_;
  const Kernels& kernels_;
  float tie_;
  std::size_t bytes_ = 0;
  Buffer<Sweep> sweeps_;
  std::array<Level, 5> levels_;  // from a block down to a brick
  Buffer<float> scratch_;
  Buffer<Plane> planes_;
  std::vector<Crossing> crossings_;
  std::unique_ptr<std::array<Leaf, 8>> leaves_{new std::array<Leaf, 8>};
};

/// Calls `visit(block)` for each block with material that a run reaches, and puts the octant that it returns there.
template <class Visit>
Octant for_each_block(const Segments& segments, const Block& parent, const Visit& visit) {
  if (parent.runs.empty() || parent.octant.empty()) return parent.octant;
  if (parent.size <= block_size) return visit(parent);
  return branch_from(parent.octant, [&](int i) {
    Block child{parent.corner + parent.size / 2 * child_offset(i), parent.size / 2, {}, parent.octant.child(i)};
    const Box reach((child.corner.array() - 1).cast<double>(), (child.corner.array() + child.size).cast<double>());
    for (std::size_t k = 0; k < parent.runs.size() && !child.octant.empty(); ++k) {
      if (segments.runs[parent.runs[k]].bounds.intersects(reach)) child.runs.push_back(parent.runs[k]);
    }
    return for_each_block(segments, child, visit);
  });
}

}  // namespace voxel

/// Removes what the cutters sweep along the path. Turns of the tool's axis are followed to within `tolerance`. The
/// result has the same bits on any number of threads. If this throws, the stock is as it was.
inline void cut(Voxels& stock, Path path, Axes axes, std::span<const Cutter> cutters, double tolerance,
                const Task& task, const Kernels& kernels = scalar_kernels) {
  using voxel::Block;
  const voxel::Segments segments(stock.lattice, path, axes, cutters, tolerance, task);
  Block root{voxel::Index::Zero(), stock.lattice.size, std::vector<std::uint32_t>(segments.runs.size()), stock.root};
  std::iota(root.runs.begin(), root.runs.end(), 0);
  std::vector<Block> blocks;
  std::atomic<std::size_t> bytes = 0;
  const auto spend = [&](std::size_t more) {
    if ((bytes += more) > task.control.memory_limit) throw stock.lattice.too_large();
  };
  for_each_block(segments, root, [&](const Block& block) {
    // A cut that passes through so many blocks leaves at least a small share of their area as surface.
    stock.lattice.check_fits(double(blocks.size()) * voxel::block_size * voxel::block_size / 16, task.control);
    spend(sizeof block + block.runs.size() * sizeof(std::uint32_t));
    return blocks.emplace_back(block).octant;
  });
  parallel_for(task, blocks.size(), [&] {
    return [&, cutter = voxel::BlockCutter(segments, cutters, kernels, stock.lattice.cell)](std::size_t i) mutable {
      spend(cutter.cut(blocks[i]));
    };
  });
  const Block* next = blocks.data();
  stock.root = for_each_block(segments, root, [&](const Block&) { return next++->octant; });
}

}  // namespace millstock
