#include <span>

#include "host/resources.hpp"
#include "kernels/dispatch.hpp"
#include "millstock/surface/cubes/field_mesh.hpp"
#include "support/judge_voxels.hpp"
#include "support/solid.hpp"

using namespace millstock;

namespace {

using reference::micron;

/// From a point to the nearest triangle.
double distance_to(const Mesh& mesh, const Vec3& point) {
  double nearest = HUGE_VAL;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    if ((corner_of(mesh, i, 0) - point).squaredNorm() > 1) continue;
    const Vec3 normal = normal_of(mesh, i).normalized();
    bool over = true;
    for (std::size_t k = 0; k < 3; ++k) {
      const Vec3 offset = point - corner_of(mesh, i, k), side = corner_of(mesh, i, (k + 1) % 3) - corner_of(mesh, i, k);
      nearest = std::min(nearest, (offset - std::clamp(offset.dot(side) / side.squaredNorm(), 0.0, 1.0) * side).norm());
      over &= side.cross(offset).dot(normal) > 0;
    }
    if (over) nearest = std::min(nearest, std::abs(normal.dot(point - corner_of(mesh, i, 0))));
  }
  return nearest;
}

/// The worst along a straight edge, its ends included.
double distance_to(const Mesh& mesh, const Vec3& from, const Vec3& to) {
  double worst = 0;
  for (int i = 0; i <= 23; ++i) worst = std::max(worst, distance_to(mesh, from + (to - from) * i / 23));
  return worst;
}

std::shared_ptr<Mesh> block_mesh(const Eigen::Affine3d& from_unit_cube) {
  auto mesh = std::make_shared<Mesh>();
  for (int i = 0; i < 8; ++i)
    mesh->vertices.push_back(to_floats(from_unit_cube * voxel::child_offset(i).cast<double>()));
  mesh->triangles = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                     {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
  return mesh;
}

Simulation voxels_of(const Blank& blank, double resolution) {
  return {blank, {resolution, 0, Model::voxel, &find_kernels()}};
}

}  // namespace

TEST_CASE("a heightfield and voxels agree on three-axis jobs", "[voxel]") {
  for (unsigned seed = 0; seed < seed_count(60); ++seed) {
    const RandomJob job(seed, 3000);
    INFO("seed " << seed);
    Simulation heights = job.start(find_kernels()), voxels = job.start(find_kernels(), Model::voxel);
    heights.cut(job.moves);
    voxels.cut(job.moves);
    const Heightfield& field = *heights.stock().heightfield();
    for (const auto& [start, step, crossing] : cut_edges(*voxels.stock().voxels())) {
      if (step.z() != 1) continue;
      const Vec3 at = position_of(*voxels.stock().voxels(), start) + job.resolution * crossing.reach() * Vec3::UnitZ();
      const double height = job.blank.top() + field.height_at(start.x(), start.y());
      if (std::abs(at.z() - height) * crossing.normal()[2] <= micron) continue;
      // Then both are on one wall.
      const reference::Cut truth(job.tools, job.moves, job.blank.top());
      REQUIRE((truth.passes_near(at, micron) && truth.passes_near({at.x(), at.y(), height}, micron)));
    }
    SUCCEED();
  }
}

TEST_CASE("a tool that rocks just above a layer of points cuts the edges on both sides of its tip", "[voxel][isa]") {
  const double beside = GENERATE(-0.1, 0.1), lean = GENERATE(-0.005, 0.0, 0.005);
  const Vec3 tip(4.5 + beside, 4.5, 1.504);
  const std::vector tools{Tool{.number = 0, .shape = Shape::flat, .diameter = 3, .flute_length = 1, .stickout = 1.5}};
  const std::vector moves{Move{.from = tip,
                               .to = tip,
                               .from_axis = Vec3(lean - 0.02, 0, 1).normalized(),
                               .to_axis = Vec3(lean + 0.02, 0, 1).normalized(),
                               .tool = 0}};
  for (const Kernels* kernels : available_kernels()) {
    Simulation simulation(Blank::box({0, 0, 0}, {9, 9, 2}), {1, micron, Model::voxel, kernels});
    simulation.set_tool(tools[0]);
    simulation.cut(moves);
    const Voxels& stock = *simulation.stock().voxels();
    REQUIRE(solid_at(stock, {5, 5, 2}));
    check_edges(stock, reference::Swept(tools, moves), {5, 5, 2}, 1.5 * micron);
  }
}

TEST_CASE("voxels and their mesh are the same on any number of threads", "[voxel]") {
  Simulation serial = voxels_of(Blank::cylinder({0, 0, 0}, {30, 4, 5}, 12), 0.1);
  serial.set_tool({1, Shape::bull, 4, 1});
  Simulation threaded = serial;
  const std::vector moves{Move{.from = {0, 0, 3}, .to = {30, 0, 8}, .to_axis = Vec3(0, -0.6, 0.8)}};
  serial.cut(moves);
  threaded.cut(moves, make_control(2));
  const Mesh first = serial.mesh(), second = threaded.mesh(make_control(2));
  CHECK((first.vertices == second.vertices && first.triangles == second.triangles && first.moves == second.moves));
}

TEST_CASE("the mesh passes within a tenth of a cell of a tilted block's edges and corners", "[voxel]") {
  std::mt19937 random(2);
  std::normal_distribution<double> any;
  for (unsigned i = 0; i < seed_count(20); ++i) {
    INFO("block " << i);
    Eigen::Affine3d placement(
        Eigen::Quaterniond(Eigen::Vector4d::NullaryExpr([&] { return any(random); }).normalized()));
    placement.scale(Vec3(4, 3, 2.5));
    const Mesh mesh = voxels_of(Blank::mesh(block_mesh(placement)), 0.2).mesh();
    REQUIRE_THAT(flaw_of(mesh), Catch::Matchers::Equals(""));
    for (int edge = 0; edge < 12; ++edge) {
      const Vec3 start = voxel::child_offset(cubes::start_of(edge)).cast<double>();
      CHECK(distance_to(mesh, placement * start, placement * (start + Vec3::Unit(edge / 4))) < 0.02);
    }
  }
}

TEST_CASE("the mesh passes within a tenth of a cell of a pocket's and a dovetail's edges and corners", "[voxel]") {
  const double heading = GENERATE(0.0, 0.03, 0.4, 0.785), depth = GENERATE(2.0, 2.07, 2.13);
  const Vec3 along(std::cos(heading), std::sin(heading), 0), across = Vec3::UnitZ().cross(along),
                                                             floor(0, 0.03, -depth);
  const double flank = GENERATE(90.0, 60.0, 45.0), lip = 4 - depth / std::tan(radians(flank));
  INFO(heading << " " << depth << " " << flank);
  Simulation simulation = voxels_of(Blank::box({-10, -10, -3}, {10, 10, 0}), 0.2);
  simulation.set_tool(flank == 90 ? Tool{1, Shape::flat, 8}
                                  : Tool{.shape = Shape::dovetail, .diameter = 8, .angle = flank, .flute_length = 3});
  simulation.cut(std::vector{Move{.from = floor - 20 * along, .to = floor + 3 * along}});
  const Mesh mesh = simulation.mesh();
  for (const Vec3& start : {Vec3(floor + 4 * across), Vec3(floor + lip * across + Vec3(0, 0, depth))}) {
    const double to_side = std::max((-10 - start.x()) / along.x(), (-10 - start.y()) / (along.y() + 1e-9));
    CHECK(distance_to(mesh, start + to_side * along, start + 3 * along) < 0.02);
  }
}

TEST_CASE("every case of marching cubes has all of its triangles", "[voxel]") {
  for (const cubes::Case& shape : cubes::cases()) {
    CHECK(shape.triangle_count ==
          std::accumulate(shape.loop_sizes.begin(), shape.loop_sizes.end(), 0) - 2 * shape.loop_count);
  }
}

TEST_CASE("noise within a field's border, with samples on the level, gives a closed manifold", "[voxel][isa]") {
  const std::array<std::size_t, 3> shape =
      GENERATE(std::array<std::size_t, 3>{5, 9, 17}, std::array<std::size_t, 3>{64, 10, 8},
               std::array<std::size_t, 3>{131, 18, 9});
  std::vector<float> values(shape[0] * shape[1] * shape[2]);
  std::mt19937 random(3);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto within = [&](std::size_t at, std::size_t axis) {
      return at % shape[axis] != 0 && at % shape[axis] + 1 != shape[axis];
    };
    values[i] =
        within(i, 0) && within(i / shape[0], 1) && within(i / shape[0] / shape[1], 2) ? float(random() % 4) - 2 : 1;
  }
  for (const Kernels* kernels : available_kernels()) {
    const Mesh mesh = marching_cubes({values.data(), shape}, 0, {}, *kernels);
    CHECK_THAT(flaw_of(mesh), Catch::Matchers::Equals(""));
    CHECK(volume_of(mesh) > 0);
  }
}
