// What a back end supplies: the inner loops, and nothing of the traversal.
#pragma once

#include "millstock/stock/heightfield/kernel_data.hpp"
#include "millstock/stock/voxel/kernel_data.hpp"

namespace millstock {

/// Sixteen points anywhere, in the coordinates of the sweeps that they are tried against.
struct alignas(64) PointBatch {
  float x[16], y[16], z[16];
  unsigned wanted;  ///< A bit for each point that is asked about.
};

/// The steps of a cut, compiled for one instruction set. They allocate nothing. Arrays are 64-byte aligned.
struct Kernels {
  const char* name;

  /// Shares `candidates` among the children, leaving out those that cannot matter to each. `peaks` bounds the
  /// stock in each child. `scratch` holds 50 floats for each candidate and 64 more; `items` 16 indices for each.
  void (*prune)(const Node& node, const Sweep* sweeps, Candidates candidates, const float* peaks, float* scratch,
                std::uint16_t* items, Candidates* children);

  /// Finds the highest sample in each leaf of a group.
  void (*find_peaks)(const float* heights, float* peaks);

  /// Lowers a group's samples under the candidates of each leaf. Where a sample is lowered, `makers` gets the index
  /// of the sweep, and elsewhere -1.
  Lowered (*lower)(const Node& group, const Sweep* sweeps, const Candidates* leaves, float* heights, float* makers);

  /// Finds where the candidates' footprints end between the chosen samples of a leaf and their neighbours, and
  /// returns how often. `rims` holds 64 for each candidate; their edges count from the leaf's first. `floors` has 16
  /// heights for each direction, which candidates that do not end there lower; rims above them may be left out.
  std::size_t (*find_rims)(const Node& leaf, const Sweep* sweeps, Candidates candidates, unsigned samples,
                           float* floors, Rim* rims);

  /// Lays out the sweeps of a cube's candidates for `prune_cube`.
  void (*gather)(const voxel::Sweep* sweeps, voxel::Candidates candidates, float* gathered);

  /// Copies to `kept` the gathered candidates that may matter in a cube and, unless that is null, their planes to
  /// `kept_planes`. Distances within `tie` are equal, and the earlier move wins.
  voxel::Pruned (*prune_cube)(const voxel::Cube& cube, float tie, const voxel::Sweep* sweeps,
                              voxel::Candidates candidates, const float* gathered, float* scratch, std::uint32_t* kept,
                              voxel::Plane* kept_planes);

  /// Cuts a cube of 4 x 4 x 4 points with what `prune_cube` kept for it.
  void (*carve)(const voxel::Cube& cube, float tie, const voxel::Sweep* sweeps, voxel::Candidates candidates,
                const voxel::Plane* planes, std::size_t best, float* scratch, voxel::Leaf& leaf);

  /// Sets bit i % 64 of word i / 64 where value i is below the level, and clears the rest of the last word.
  void (*threshold)(const float* values, std::size_t count, float level, std::uint64_t* words);

  /// For each sweep, sets bit i of its mask where point i is wanted, and is inside it.
  void (*points_in_upright)(const Sweep* sweeps, std::size_t count, const PointBatch& points, std::uint16_t* masks);
  void (*points_in_tilted)(const voxel::Sweep* sweeps, std::size_t count, const PointBatch& points,
                           std::uint16_t* masks);
};

}  // namespace millstock
