#include "host/resources.hpp"
#include "kernels/dispatch.hpp"
#include "millstock/millstock.hpp"
#include "millstock/surface/heightfield/assembly.hpp"
#include "support/catch.hpp"
#include "support/random_job.hpp"
#include "support/reference.hpp"
#include "support/solid.hpp"

using namespace millstock;
using std::numbers::pi;

namespace {

Simulation cut(const Blank& blank, const Tool& tool, const std::string& program, double resolution = 0.1) {
  Simulation simulation(blank, {resolution, 1e-4, Model::heightfield, &find_kernels()});
  simulation.set_tool(tool);
  simulation.cut(interpret("G21 F100\n" + program));
  return simulation;
}

Mesh closed_mesh(const Simulation& stock) {
  Mesh mesh = stock.mesh();
  REQUIRE(flaw_of(mesh).empty());
  return mesh;
}

/// Of a mesh in one piece.
int holes_through(const Mesh& mesh) { return 1 - (int(mesh.vertices.size()) - int(mesh.triangles.size()) / 2) / 2; }

Blank thin_plate() { return Blank::box({0, 0, -5}, {30, 20, 0}); }
Tool end_mill() { return {1, Shape::flat, 6}; }

}  // namespace

TEST_CASE("an untouched box is twelve triangles, however large", "[surface]") {
  const Blank blank = GENERATE(thin_plate(), Blank::box({-1200, -600, 0}, {1240.03, 620, 18}));
  const Simulation stock(blank, {0.05});
  const Mesh mesh = closed_mesh(stock);
  CHECK(mesh.triangles.size() == 12);
  CHECK_THAT(volume_of(mesh) / blank.volume, near(1, 1e-6));
  CHECK(stock.removed_volume() == 0);
}

TEST_CASE("facing flush with the sides leaves a box with no fin", "[surface]") {
  const Mesh mesh = closed_mesh(cut(thin_plate(), {1, Shape::flat, 10}, "G0 X-6 Y5 Z-1\nG1 X36\nY15\nX-6"));
  CHECK(mesh.triangles.size() == 12);
  CHECK_THAT(volume_of(mesh), near(30 * 20 * 4, 1e-6));
}

TEST_CASE("walls are vertical, stand where the cutter left them, and name their move", "[surface]") {
  const Vec3 from(6.37, 5.11, -2), along = (Vec3(23.9, 14.2, -2) - from).normalized();
  const Mesh mesh = closed_mesh(cut(thin_plate(), end_mill(), "G0 X6.37 Y5.11 Z5\nG1 Z-2\nX23.9 Y14.2"));
  const double length = (Vec3(23.9, 14.2, -2) - from).norm();
  double wall_area = 0;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const Vec3 normal = normal_of(mesh, i);
    if (normal.head<2>() == Eigen::Vector2d::Zero() || mesh.moves[i] == no_move) continue;
    REQUIRE(normal.z() == 0);
    wall_area += normal.norm() / 2;
    const Vec3 offset = corner_of(mesh, i, 0) - from;
    const double u = offset.dot(along);
    REQUIRE_THAT((offset - std::clamp(u, 0.0, length) * along).head<2>().norm(), near(3, 2e-4));
    if (std::abs(u) > 0.3) REQUIRE(mesh.moves[i] == (u < 0 ? 1 : 2));
  }
  CHECK_THAT(wall_area, near(2 * (2 * length + 6 * pi), 0.01));
  CHECK(double(mesh.triangles.size()) < 20 * (2 * length + 6 * pi) / 0.1);  // they follow the wall, not the area
}

TEST_CASE("a deep ball-end slot has a wall that ends at the ball's equator", "[surface]") {
  const Simulation stock = cut(Blank::box({0, 0, -10}, {30, 20, 0}), {1, Shape::ball, 6}, "G0 X-5 Y10.013 Z-5\nG1 X35");
  for (const Float3& vertex : closed_mesh(stock).vertices) {
    if (vertex[2] == 0 || vertex[2] == -10) continue;
    REQUIRE_THAT(std::hypot(vertex[1] - 10.013, vertex[2] + 2), near(3, 1e-4));
  }
  CHECK_THAT(stock.removed_volume(), near(30 * (2 * 6 + 4.5 * pi), 0.6));
}

TEST_CASE("a cut to the bottom or past it is a hole, and one just short of it is not", "[surface]") {
  const auto plunge = [](const Tool& tool, const char* z) {
    return closed_mesh(cut(thin_plate(), tool, std::string("G0 X15 Y10 Z5\nG1 Z") + z));
  };
  CHECK(holes_through(plunge(end_mill(), "-5")) == 1);
  CHECK(holes_through(plunge(end_mill(), "-9")) == 1);
  CHECK(holes_through(plunge(end_mill(), "-4.999")) == 0);
  const Mesh countersink = plunge({1, Shape::vbit, 20, 0, 90}, "-7");
  CHECK(holes_through(countersink) == 1);
  CHECK_THAT(3000 - volume_of(countersink), near(pi / 3 * (343 - 8), 0.35));
}

TEST_CASE("a stock that is all cut away has an empty mesh", "[surface]") {
  const Simulation stock = cut(thin_plate(), {1, Shape::flat, 80}, "G0 X15 Y10 Z-6");
  CHECK(stock.mesh().triangles.empty());
  CHECK_THAT(stock.removed_volume(), near(3000, 1e-6));
}

TEST_CASE("a round blank has its true side, before and after facing", "[surface]") {
  const Blank bar = Blank::cylinder({3, 4, 0}, {3, 4, 8}, 25);
  const Simulation faced = cut(bar, {1, Shape::flat, 25}, "G0 X3 Y4 Z7");
  CHECK_THAT(faced.removed_volume(), near(pi * 12.5 * 12.5, 0.02));
  const Mesh mesh = closed_mesh(faced);
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    REQUIRE(corner_of(mesh, i, 0).z() <= 7);
    if (normal_of(mesh, i).z() == 0)
      REQUIRE_THAT((corner_of(mesh, i, 0) - Vec3(3, 4, 0)).head<2>().norm(), near(12.5, 2e-4));
  }
  CHECK(Simulation(bar, {0.1}).removed_volume() == 0);
}

TEST_CASE("normals point from a ball's dimple at its centre", "[surface]") {
  const Mesh mesh = closed_mesh(cut(thin_plate(), {1, Shape::ball, 12}, "G0 X6.4 Y6.4 Z-2"));
  int checked = 0;
  for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
    const Vec3 at = Eigen::Vector3f(mesh.vertices[i].data()).cast<double>();
    if (at.z() > -0.3 || at.z() < -2) continue;
    REQUIRE(Eigen::Vector3f(mesh.normals[i].data()).cast<double>().dot(Vec3(6.4, 6.4, 4) - at) / 6 > 0.9995);
    ++checked;
  }
  CHECK(checked > 1000);
}

TEST_CASE("the mesh is the same on any number of threads", "[surface]") {
  const Simulation stock = cut(thin_plate(), {1, Shape::bull, 6, 1}, "G0 X8 Y10 Z1\nG3 I7 Z-6 P2", 0.05);
  const Mesh serial = stock.mesh(), threaded = stock.mesh(make_control(4));
  CHECK((serial.vertices == threaded.vertices && serial.normals == threaded.normals));
  CHECK((serial.triangles == threaded.triangles && serial.moves == threaded.moves));
}

TEST_CASE("a mesh that floats or memory cannot hold is refused", "[surface]") {
  CHECK_THROWS_WITH(make_mesh(Heightfield(Blank::box({1e5, 0, 0}, {1e5 + 10, 10, 5}), 0.05)),
                    mentions("Move the origin"));
  CHECK_THROWS_WITH(cut(thin_plate(), {1, Shape::ball, 12}, "G0 X15 Y10 Z-2").mesh(make_control(1, 100'000)),
                    mentions("cannot fit in memory"));
}
