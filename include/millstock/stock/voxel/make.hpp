// Voxels from a blank, and less a solid.
#pragma once

#include "millstock/stock/voxel/primitive.hpp"
#include "millstock/stock/voxel/voxelize.hpp"
#include "millstock/stock/voxel/voxels.hpp"

namespace millstock {

/// The blank may reach beyond the lattice.
inline Voxels make_voxels(const Blank& blank, const voxel::Lattice& lattice, const Task& task) {
  return {lattice,
          blank.surface
              ? voxel::voxelize({*blank.surface.get(share_of(task.part(0, 0))), blank.inside_out}, lattice, task)
              : voxel::PrimitiveBuilder(blank, lattice, task).build(voxel::Index::Zero(), lattice.size)};
}

inline Voxels make_voxels(const Blank& blank, double resolution, const Task& task) {
  if (blank.voxels && blank.voxels->lattice.cell == resolution) return *blank.voxels;
  return make_voxels(blank, voxel::Lattice(blank.bounds, resolution), task);
}

/// Removes what a closed mesh, whose triangles face outward, encloses.
inline void subtract(Voxels& stock, const Mesh& mesh, const Task& task) {
  stock.root = intersect(stock.root, voxel::voxelize({mesh, false, true}, stock.lattice, task), stock.lattice.size);
}

}  // namespace millstock
