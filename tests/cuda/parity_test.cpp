// The CUDA back end against the processor's, which the other tests hold to geometry.
#include <thread>

#include "cuda/testbed.hpp"
#include "kernels/dispatch.hpp"
#include "millstock/simulation/queries.hpp"
#include "millstock/surface/cubes/field_mesh.hpp"
#include "support/gap.hpp"
#include "support/solid.hpp"

using namespace millstock;

namespace {

const Kernels& scalar() { return find_kernels("scalar"); }

RandomJob job_for(unsigned seed, Model model) {
  RandomJob job(seed, 1e3);
  if (model == Model::voxel) job.use_five_axes();
  return job;
}

/// Returns how many walls or crossings were compared.
std::size_t check_alike(const Simulation& ours, const Simulation& theirs) {
  const Gap gap = gap_between(ours.stock(), theirs.stock());
  CHECK(gap.worst < micron);
  return gap.crossings;
}

/// A ball end mill's raster over a box 40 x 30 x 6, with long lists of candidates.
RandomJob raster(double resolution) {
  RandomJob job(0, 0);
  job.blank = Blank::box({0, 0, -6}, {40, 30, 0});
  job.resolution = resolution;
  job.tools = {Tool{.number = 0, .shape = Shape::ball, .diameter = 4}};
  job.moves.clear();
  Move move{.to = {3, 3, 1}, .tool = 0};
  for (int i = 0; i < 1500; ++i) {
    const int row = i / 60;
    const double x = 3 + (row % 2 == 0 ? i % 60 : 59 - i % 60) / 2.0, y = 3 + 0.7 * row;
    move.from = std::exchange(move.to, Vec3(x, y, std::sin(x / 3) * std::cos(y / 2) - 3));
    job.moves.push_back(move);
  }
  return job;
}

Mesh download(const Testbed& testbed, const cuda::MeshOnDevice& mesh) {
  return {testbed.download(mesh.vertices, mesh.vertex_count),
          {},
          testbed.download(mesh.triangles, mesh.triangle_count),
          {}};
}

}  // namespace

TEST_CASE("random cuts are within a micron of the processor's, at once or move by move", "[parity]") {
  const Model model = GENERATE(Model::heightfield, Model::voxel);
  std::size_t compared = 0;
  for (unsigned seed = 0; seed < seed_count(model == Model::voxel ? 24 : 100); ++seed) {
    INFO("seed " << seed << ", " << model_names[std::size_t(model)]);
    const RandomJob job = job_for(seed, model);
    Simulation ours = Testbed::chosen().start(job, model), theirs = job.start(scalar(), model);
    job.cut(ours, seed % 3 == 0);
    job.cut(theirs, seed % 3 == 0);
    compared += check_alike(ours, theirs);
  }
  CHECK(compared > 1000);
}

TEST_CASE("a raster of many blocks and long lists is the processor's", "[parity]") {
  const auto [model, resolution] = GENERATE(std::pair{Model::heightfield, 0.035}, std::pair{Model::voxel, 0.25});
  const RandomJob job = raster(resolution);
  Simulation ours = Testbed::chosen().start(job, model), theirs = job.start(scalar(), model);
  job.cut(ours, false);
  job.cut(theirs, false);
  CHECK(check_alike(ours, theirs) > 1000);
  CHECK_THAT(ours.removed_volume() / theirs.removed_volume(), near(1, 1e-5));
}

TEST_CASE("the mesh of voxels is closed, and has the processor's triangles", "[parity]") {
  for (unsigned seed = 100; seed < 100 + seed_count(12); ++seed) {
    INFO("seed " << seed);
    const RandomJob job = job_for(seed, Model::voxel);
    Simulation ours = Testbed::chosen().start(job, Model::voxel);
    job.cut(ours, false);
    const Mesh mesh = ours.mesh();
    const Mesh expected = Stock(job.blank, *ours.stock().voxels(), 1e-3, false, nullptr).mesh({});
    CHECK(flaw_of(mesh).empty());
    REQUIRE(mesh.vertices.size() == expected.vertices.size());
    REQUIRE(mesh.moves == expected.moves);
    for (std::size_t i = 0; i < 3 * mesh.triangles.size(); ++i) {
      // Features that fell together step aside by a few floats, each back end its own way.
      const Vec3 corner = corner_of(mesh, i / 3, i % 3);
      if ((corner - corner_of(expected, i / 3, i % 3)).norm() > micron + 1e-6 * corner.norm() ||
          mesh.normals[mesh.triangles[i / 3][i % 3]] != expected.normals[expected.triangles[i / 3][i % 3]])
        FAIL("triangle " << i / 3 << " differs");
    }
  }
}

TEST_CASE("a mesh is voxelized, and then cut, as on the processor", "[parity]") {
  for (unsigned seed = 200; seed < 200 + seed_count(6); ++seed) {
    INFO("seed " << seed);
    RandomJob job = job_for(seed, Model::heightfield);
    job.resolution = std::min(job.blank.thickness(), job.resolution * 2);
    Simulation first = job.start(scalar());
    first.cut(std::span(job.moves).first(1));
    const auto surface = std::make_shared<Mesh>(first.mesh());
    if (surface->triangles.empty()) continue;
    for (Triangle& triangle : surface->triangles) std::swap(triangle[0], triangle[seed % 2]);
    job.blank = Blank::mesh(surface);
    job.resolution = std::min(job.blank.bounds.sizes().minCoeff(), job.resolution * 0.7);
    for (const Model model : {Model::voxel, Model::automatic}) {
      Simulation ours = Testbed::chosen().start(job, model), theirs = job.start(scalar(), model);
      CHECK(corners_of(Stock(job.blank, ours.stock().material().samples(), 1e-3, false, nullptr).mesh({})) ==
            corners_of(theirs.mesh()));
      job.cut(ours, false);
      job.cut(theirs, false);
      check_alike(ours, theirs);
    }
  }
}

TEST_CASE("a field of any shape and alignment has the processor's triangles", "[parity]") {
  const Testbed& testbed = Testbed::chosen();
  using Shape3 = std::array<std::size_t, 3>;
  const Shape3 shape = GENERATE(Shape3{2, 2, 2}, Shape3{63, 5, 3}, Shape3{64, 3, 9}, Shape3{65, 9, 2},
                                Shape3{3, 11, 127}, Shape3{190, 7, 8});
  const std::size_t offset = GENERATE(0U, 1U);
  std::mt19937 random(1);
  std::vector<float> values(shape[0] * shape[1] * shape[2] + offset);
  for (float& value : values) value = float(random() % 9) - 4;
  const std::shared_ptr<float> resident = testbed.upload(values);
  Field field{values.data() + offset, shape, offset == 1, {1, -2, 3}, {0.5, 1, 2}};
  const Mesh expected = marching_cubes(field, 0, {}, scalar());
  field.values = resident.get() + offset;
  const Mesh mesh = download(testbed, testbed.gpu->mesh(field, 0, nullptr, {}));
  CHECK(mesh.vertices.size() == expected.vertices.size());
  CHECK(corners_of(mesh) == corners_of(expected));
  CHECK(testbed.gpu->mesh(field, 10, nullptr, {}).triangle_count == 0);
}

TEST_CASE("heights, rays and volumes that stay on the device are the processor's", "[parity]") {
  const Testbed& testbed = Testbed::chosen();
  const Model model = GENERATE(Model::heightfield, Model::voxel);
  for (unsigned seed = 300; seed < 300 + seed_count(5); ++seed) {
    INFO("seed " << seed << ", " << model_names[std::size_t(model)]);
    const RandomJob job = job_for(seed, model);
    Simulation simulation = testbed.start(job, model);
    job.cut(simulation, false);
    const Stock& stock = simulation.stock();

    std::mt19937 random(seed);
    const auto point = [&](double spread) -> Vec3 {
      const Vec3 share = Vec3::NullaryExpr([&] { return spread * (double(random() % 1000) / 1000 - 0.5); });
      return job.blank.bounds.center() + share.cwiseProduct(job.blank.bounds.sizes());
    };
    std::vector<Float3> origins, directions;
    while (origins.size() < 500) {
      origins.push_back(to_floats(point(2)));
      directions.push_back(to_floats((point(1) - to_vec(origins.back())).normalized()));
    }
    std::vector<Hit> expected(origins.size());
    cast_rays(stock, {origins, directions}, expected);
    const std::shared_ptr<Hit> hits = testbed.allocate<Hit>(origins.size());
    testbed.gpu->cast_rays(stock.material(), testbed.upload(origins).get(), testbed.upload(directions).get(),
                           origins.size(), hits.get(), nullptr, {});
    CHECK(std::ranges::equal(
        testbed.download(hits.get(), origins.size()), expected, [](const Hit& one, const Hit& other) {
          return (one.distance == other.distance || std::abs(one.distance - other.distance) < micron) &&
                 one.move == other.move;
        }));

    std::vector<std::uint8_t> shares(std::size_t{13} * 7 * 5);
    sample(stock, job.blank.bounds, {13, 7, 5}, shares.data());
    const std::shared_ptr<std::uint8_t> fill = testbed.allocate<std::uint8_t>(shares.size());
    testbed.gpu->sample(stock.material(), rays::texels_of(job.blank.bounds, {13, 7, 5}), fill.get(), nullptr, {});
    CHECK(std::ranges::equal(testbed.download(fill.get(), shares.size()), shares,
                             [](int a, int b) { return std::abs(a - b) <= 1; }));

    if (const Heightfield* field = stock.heightfield()) {
      const std::shared_ptr<float> heights = testbed.allocate<float>(30);
      const std::shared_ptr<std::uint32_t> moves = testbed.allocate<std::uint32_t>(30);
      testbed.gpu->read_cells(stock.material(), {2, 1, 6, 5}, heights.get(), moves.get(), nullptr);
      for (int i = 0; i < 30; ++i) {
        const int x = 2 + i % 6, y = 1 + i / 6;
        const float height = testbed.download(heights.get() + i, 1)[0];
        CHECK((field->has_material(x, y) ? height == float(job.blank.top() + field->height_at(x, y))
                                         : std::isnan(height)));
        CHECK(testbed.download(moves.get() + i, 1)[0] == field->move_at(x, y));
      }
    }
  }
}

TEST_CASE("results have the same bits whatever the launcher, the order of threads and the rubbish in memory",
          "[parity]") {
  const Testbed other = Testbed::on_host(2);
  for (unsigned seed = 400; seed < 400 + seed_count(8); ++seed) {
    INFO("seed " << seed);
    const Model model = seed % 2 == 0 ? Model::voxel : Model::heightfield;
    const RandomJob job = job_for(seed, model);
    Simulation one = Testbed::chosen().start(job, model), two = other.start(job, model);
    job.cut(one, false);
    job.cut(two, false);
    CHECK(same_bits(one.mesh(), two.mesh()));
  }
}

TEST_CASE("a snapshot keeps its surface, and only what has changed comes back", "[parity]") {
  const Model model = GENERATE(Model::heightfield, Model::voxel);
  const RandomJob job = raster(model == Model::voxel ? 0.4 : 0.1);
  Simulation simulation = Testbed::chosen().start(job, model), reference = job.start(scalar(), model);
  const std::span<const Move> early = std::span(job.moves).first(300), late = std::span(job.moves).last(5);
  simulation.cut(early);
  const Simulation unread = simulation;
  Simulation further = simulation;
  further.cut(std::span(job.moves).subspan(300, 100));

  std::array<const Samples*, 2> fetched = {};
  std::thread reader([&] { fetched[0] = &unread.stock().material().samples(); });
  fetched[1] = &simulation.stock().material().samples();
  reader.join();
  CHECK(fetched[0] == fetched[1]);
  reference.cut(early);
  check_alike(unread, reference);

  simulation.cut(late);
  reference.cut(late);
  check_alike(simulation, reference);
  if (model == Model::heightfield) {
    REQUIRE(unread.stock().heightfield()->tile_at(64, 0) != nullptr);
    CHECK(simulation.stock().heightfield()->tile_at(64, 0) == unread.stock().heightfield()->tile_at(64, 0));
  } else {
    std::size_t changed = 0;
    const Voxels& after = *simulation.stock().voxels();
    for_each_pair(after.root, unread.stock().voxels()->root, after.lattice.size,
                  [&](const auto&, const auto&) { ++changed; });
    CHECK((changed > 0 && changed <= 24));  // 4 x 3 x 2 bricks hold a slot 6.5 x 4 mm
  }
}

TEST_CASE("a stock that is cut many times is packed afresh", "[memory]") {
  const Testbed testbed = Testbed::on_host(3);
  RandomJob job = raster(1);
  job.moves.clear();
  for (int i = 0; i < 1100; ++i) job.moves.push_back({.from = {5, 5, -i / 500.0}, .to = {7, 6, -i / 500.0}, .tool = 0});
  Simulation ours = testbed.start(job, Model::heightfield), theirs = job.start(scalar());
  job.cut(ours, true);
  job.cut(theirs, true);
  check_alike(ours, theirs);
  CHECK(static_cast<cuda::HostLauncher&>(*testbed.launcher).bytes_held() < 1'000'000);  // each cut adds about 3 kB
}

TEST_CASE("short of memory, a batch is cut in parts or not at all", "[memory]") {
  const Model model = GENERATE(Model::heightfield, Model::voxel);
  const Testbed testbed = Testbed::on_host(4);
  auto& launcher = static_cast<cuda::HostLauncher&>(*testbed.launcher);
  RandomJob job = raster(model == Model::voxel ? 1 : 0.5);
  job.moves.resize(300);
  {
    Simulation ours = testbed.start(job, model), theirs = job.start(scalar(), model);
    for (Simulation* each : {&ours, &theirs}) each->cut(std::span(job.moves).last(20));
    const Mesh before = ours.mesh();
    const std::size_t held = launcher.bytes_held();
    std::size_t room = 64;
    for (;; room += room / 2) {
      launcher.set_capacity(held + room);
      try {
        ours.cut(job.moves);
        break;
      } catch (const Error& error) {
        REQUIRE(error.fault() == Fault::memory);
      }
      REQUIRE(launcher.bytes_held() == held);
      launcher.set_capacity(SIZE_MAX);
      REQUIRE(same_bits(ours.mesh(), before));
    }
    CHECK(room > 10'000);
    launcher.set_capacity(SIZE_MAX);
    theirs.cut(job.moves);
    CHECK_THAT(ours.removed_volume() / theirs.removed_volume(), near(1, 1e-4));
  }
  CHECK(launcher.bytes_held() == 0);
}
