#include <span>
#include <thread>

#include "kernels/dispatch.hpp"
#include "millstock/stock/heightfield/sweep_list.hpp"
#include "support/judge_heights.hpp"

using namespace millstock;

namespace {

/// Every height, move and wall.
std::vector<std::uint32_t> bits_of(const Heightfield& stock) {
  std::vector<std::uint32_t> bits;
  for (int y = 0; y < stock.y().samples; ++y) {
    for (int x = 0; x < stock.x().samples; ++x)
      bits.insert(bits.end(), {std::bit_cast<std::uint32_t>(stock.height_at(x, y)), stock.move_at(x, y)});
  }
  for_each_wall(stock, [&](int, int, const Wall& wall) {
    bits.insert(bits.end(), {wall.edge, std::bit_cast<std::uint32_t>(wall.reach),
                             std::bit_cast<std::uint32_t>(wall.foot), wall.move});
  });
  return bits;
}

Simulation with_tool(const Blank& blank, double resolution, const Tool& tool) {
  Simulation simulation(blank, {resolution, 0, Model::heightfield, &find_kernels()});
  simulation.set_tool(tool);
  return simulation;
}

std::vector<Move> wavy_raster(double size, double stepover, double step) {
  std::vector<Move> moves;
  Move move{.to = {0, 0, -3}, .tool = 0};
  for (int row = 0; row * stepover <= size; ++row) {
    for (int column = 0; column * step <= size; ++column) {
      const double x = row % 2 == 0 ? column * step : size - column * step, y = row * stepover;
      move.from = std::exchange(move.to, Vec3(x, y, -3 + 1.5 * std::sin(x / 2) * std::cos(y / 3)));
      moves.push_back(move);
    }
  }
  return moves;
}

}  // namespace

TEST_CASE("random cuts are within a micron of the reference, at once or move by move", "[stock][isa]") {
  for (unsigned seed = 0; seed < seed_count(100); ++seed) {
    const RandomJob job(seed, 1e5);
    const reference::Cut truth(job.tools, job.moves, job.blank.top());
    const std::vector<Expected> expected = expectations(Heightfield(job.blank, job.resolution), truth, seed);
    for (const Kernels* kernels : available_kernels()) {
      INFO("seed " << seed << ", " << kernels->name);
      Simulation at_once = job.start(*kernels), stepped = at_once;
      job.cut(at_once, false);
      job.cut(stepped, true);
      for (const Simulation* simulation : {&at_once, &stepped}) {
        check_samples(*simulation->stock().heightfield(), job, truth, expected);
        check_walls(*simulation->stock().heightfield(), job);
      }
    }
  }
}

TEST_CASE("a dense finishing pass, where nearly every move is pruned, matches the reference", "[stock]") {
  RandomJob job(0, 0);
  job.blank = Blank::box({0, 0, -10}, {14, 14, 0});
  job.resolution = 0.05;
  job.moves = wavy_raster(14, 0.35, 0.25);
  job.tools = {GENERATE(Tool{0, Shape::ball, 3}, Tool{0, Shape::flat, 2}, Tool{0, Shape::bull, 4, 0.8},
                        Tool{0, Shape::vbit, 3, 0, 120})};
  Simulation simulation = job.start(find_kernels());
  simulation.cut(job.moves);
  const reference::Cut truth(job.tools, job.moves, 0);
  check_samples(*simulation.stock().heightfield(), job, truth,
                expectations(*simulation.stock().heightfield(), truth, 0));
}

TEST_CASE("a block with more sweeps than one pass holds matches the reference", "[stock]") {
  RandomJob job(0, 0);
  job.blank = Blank::box({0, 0, -10}, {20, 20, 0});
  job.resolution = 0.5;
  job.moves = wavy_raster(20, 0.1, 0.1);
  job.tools = {{0, Shape::ball, 0.6}};
  REQUIRE(job.moves.size() > SweepList::capacity);
  Simulation simulation = job.start(find_kernels());
  simulation.cut(job.moves);
  const reference::Cut truth(job.tools, job.moves, 0);
  check_samples(*simulation.stock().heightfield(), job, truth,
                expectations(*simulation.stock().heightfield(), truth, 0));
}

TEST_CASE("any number of threads gives the same bits", "[stock]") {
  const std::vector<Move> moves = wavy_raster(40, 1.3, 0.7);
  const Simulation blank = with_tool(Blank::box({0, 0, -4}, {45, 45, 0}), 0.05, {0, Shape::flat, 2});
  Simulation serial = blank;
  serial.cut(moves);
  const Executor spawn = [](std::size_t count, const std::function<void()>& task) {
    std::vector<std::thread> threads;
    while (threads.size() < count) threads.emplace_back(task);
    for (std::thread& thread : threads) thread.join();
  };
  Simulation threaded = blank;
  threaded.cut(moves, {.executor = spawn, .threads = GENERATE(2U, 7U), .progress = {}});
  CHECK((bits_of(*threaded.stock().heightfield()) == bits_of(*serial.stock().heightfield())));
}

TEST_CASE("a sample belongs to the first move that reaches its depth", "[stock]") {
  Simulation simulation = with_tool(Blank::box({0, 0, -5}, {20, 20, 0}), 0.1, {1, Shape::flat, 8});
  const auto pass = [](double y, double z) { return Move{.from = {-5, y, z}, .to = {25, y, z}}; };
  simulation.cut(std::vector{pass(6, -1), pass(6, -2), pass(10, -2), pass(6, -2)});
  CHECK(simulation.stock().heightfield()->move_at(100, 85) == 1);
  CHECK(simulation.stock().heightfield()->move_at(100, 120) == 2);
  CHECK(simulation.stock().heightfield()->move_at(100, 160) == no_move);
}

TEST_CASE("a spring pass that lowers no sample still moves the wall", "[stock]") {
  Simulation simulation = with_tool(Blank::box({0, 0, -5}, {20, 20, 0}), 0.1, {1, Shape::flat, 8});
  for (const double y : {5.96, 6.02, 5.99}) simulation.cut(std::vector{Move{.from = {-5, y, -2}, .to = {25, y, -2}}});
  int walls = 0;
  for_each_wall(*simulation.stock().heightfield(), [&](int, int y, const Wall& wall) {
    if (wall.edge % 4 != 1) return;
    ++walls;
    CHECK_THAT(simulation.stock().heightfield()->y().at(y) + wall.reach, near(10.02, 1e-5));
    CHECK(wall.move == 1);
  });
  CHECK(walls == simulation.stock().heightfield()->x().samples);
}

TEST_CASE("a long diagonal on a large sheet is exact, and stores only what it touches", "[stock]") {
  Simulation simulation = with_tool(Blank::box({0, 0, -18}, {3000, 2000, 0}), 0.05, {1, Shape::ball, 2});
  const Move move{.from = {5, 5, -0.6}, .to = {2995, 1995, -0.6}};
  simulation.cut(std::vector{move});
  const Heightfield& stock = *simulation.stock().heightfield();
  CHECK(stock.pool().bytes_in_use() < 40'000'000);
  for (int x = 200; x < stock.x().samples - 200; x += 97) {
    const Vec3 along = (move.to - move.from).normalized();
    const int y = stock.y().near(5 + (stock.x().at(x) - 5) * along.y() / along.x()) + x % 21 - 10;
    const double across = along.cross(sample_at(stock, x, y) - move.from).z();
    REQUIRE_THAT(stock.height_at(x, y), near(0.4 - std::sqrt(1 - across * across), 1e-5));
  }
}
