// A seed makes a tiny job, and chooses its stock, kernels and batches.
#include <numeric>
#include <sstream>

#include "kernels/dispatch.hpp"
#include "support/gap.hpp"
#include "support/judge_heights.hpp"
#include "support/judge_voxels.hpp"
#include "support/solid.hpp"

using namespace millstock;

namespace {

/// As MILLSTOCK_JOBS="FIRST COUNT" has them; or else a slice, and those that have found a fault.
std::vector<unsigned> job_seeds() {
  unsigned first = 0, count = seed_count(1000);
  const char* given = std::getenv("MILLSTOCK_JOBS");
  if (given != nullptr) std::istringstream(given) >> first >> count;
  std::vector<unsigned> seeds(count);
  std::iota(seeds.begin(), seeds.end(), first);
  if (given == nullptr)
    seeds.insert(seeds.end(), {1798,  30320,  35038,  46801,  47421,  49570,  65068,  68739,  71557,  87919,  95332,
                               96442, 102840, 120376, 132901, 139550, 140010, 141693, 151745, 152413, 162609, 394317});
  return seeds;
}

void check_heightfield(const RandomJob& job, const Heightfield& stock, unsigned seed) {
  const reference::Cut truth(job.tools, job.moves, job.blank.top());
  check_samples(stock, job, truth, expectations(stock, truth, seed, 60));
  check_walls(stock, job);
}

void check_faces(const RandomJob& job, const Mesh& mesh, unsigned seed) {
  const reference::Cut truth(job.tools, job.moves, job.blank.top());
  for (std::size_t i = seed % 7; i < mesh.triangles.size(); i += mesh.triangles.size() / 20 + 1) {
    if (mesh.moves[i] == no_move) continue;
    const Vec3 middle = (corner_of(mesh, i, 0) + corner_of(mesh, i, 1) + corner_of(mesh, i, 2)) / 3;
    const double in_from_outline = job.blank.radius - (middle - job.blank.bounds.center()).head<2>().norm();
    if (job.blank.round && in_from_outline < job.resolution) continue;
    if (!truth.passes_near(middle, std::numbers::sqrt2 * job.resolution))
      FAIL("triangle " << i << " at " << middle.transpose());
  }
}

void check_mesh(const RandomJob& job, const Simulation& uncut, const Simulation& stock, unsigned seed) {
  const Mesh mesh = stock.mesh();
  REQUIRE_THAT(flaw_of(mesh), Catch::Matchers::Equals(""));
  if (stock.model() == Model::voxel) {
    const double before = volume_of(uncut.mesh());
    CHECK_THAT(volume_of(mesh), near(before - stock.removed_volume(), before * 0.01));
    return;
  }
  const double slack = job.blank.bounds.volume() / job.blank.thickness() * job.resolution / 25 +
                       job.blank.volume * (job.blank.round ? 0.01 : 1e-3);
  CHECK_THAT(volume_of(mesh), near(job.blank.volume - stock.removed_volume(), slack));
  check_faces(job, mesh, seed);
}

}  // namespace

TEST_CASE("a random job keeps within the stated bounds, in any batches, and leaves a closed manifold",
          "[stress][isa]") {
  enum Kind { heightfield, upright_voxels, five_axes, machine };
  constexpr std::array kinds{heightfield, five_axes, heightfield, machine, heightfield, five_axes, upright_voxels};
  constexpr std::array<std::size_t, 4> batches{1, 2, 3, 11};
  static const std::vector<const Kernels*> all = available_kernels();

  const unsigned seed = GENERATE(from_range(job_seeds()));
  std::mt19937 random(seed);
  const Kind kind = kinds[seed % kinds.size()];
  const bool too_far_to_mesh = random() % 4 == 0;
  const std::size_t batch = batches[random() % batches.size()];
  const Kernels& kernels = *all[random() % all.size()];
  INFO("seed " << seed << ", " << kernels.name << ", in batches of " << batch);

  RandomJob job(seed, too_far_to_mesh ? 1e5 : 3000, random() % 16 == 0 ? 80 : 20);
  if (kind == upright_voxels) job.use_undercuts();
  if (kind == five_axes) job.use_five_axes();
  if (kind == machine) job.use_machine();
  const Simulation uncut = job.start(kernels, kind == heightfield ? Model::heightfield : Model::voxel);
  Simulation at_once = uncut, in_batches = uncut;
  at_once.cut(job.moves);
  job.cut_in_batches(in_batches, batch);
  const double bound = micron + (kind == machine ? 1.5 : kind == five_axes ? 0.5 : 0) * RandomJob::chord_tolerance;
  CHECK(gap_between(at_once.stock(), in_batches.stock()).worst < bound);

  const Simulation& stock = random() % 2 == 0 ? at_once : in_batches;
  if (kind == heightfield) {
    check_heightfield(job, *stock.stock().heightfield(), seed);
  } else {
    check_crossings(job, *stock.stock().voxels(), *uncut.stock().voxels(), bound);
  }
  if (!too_far_to_mesh) check_mesh(job, uncut, stock, seed);
}
