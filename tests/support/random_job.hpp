// Small seeded jobs that seek out the awkward cases.
#pragma once

#include <cstdlib>
#include <random>
#include <vector>

#include "millstock/simulation/simulation.hpp"

namespace millstock {

/// `usual`, times MILLSTOCK_SEEDS if that is set.
inline unsigned seed_count(unsigned usual) {
  const char* factor = std::getenv("MILLSTOCK_SEEDS");
  return factor != nullptr ? unsigned(usual * std::strtod(factor, nullptr)) : usual;
}

struct RandomJob {
  Blank blank;
  double resolution;
  std::vector<Tool> tools;  ///< Numbered from 0.
  std::vector<Move> moves;  ///< Straight, unless it uses a machine.
  std::shared_ptr<const Kinematics> kinematics;

  static constexpr double chord_tolerance = 1e-3;

  /// The blank's corner may be as far as `furthest` from the origin. Most blanks are no more than `cells` wide.
  RandomJob(unsigned seed, double furthest, double cells = 80) : random_(seed) {
    const Vec3 corner = chance(0.3)
                            ? Vec3(between(-furthest, furthest), between(-furthest, furthest), between(-500, 500))
                            : Vec3::Zero();
    resolution = pick({0.05, 0.1, 0.25, 1});
    snapped_ = chance(0.4);
    const Vec3 size(snap(resolution * between(8, chance(0.2) ? 3.75 * cells : cells)),
                    snap(resolution * between(8, cells)), snap(between(1, cells / 10)));
    blank = chance(0.25) ? Blank::cylinder(corner, corner + Vec3(0, 0, size.z()), size.y())
                         : Blank::box(corner, corner + size);
    for (int number = 0, count = int(between(1, 4)); number < count; ++number) tools.push_back(tool(number));
    Move move{.to = point(), .tool = 0};
    for (int count = int(between(1, 40)); count > 0; --count) {
      move.from = chance(0.2) ? point() : move.to;
      move.to = next(move.from);
      if (chance(0.15)) move.tool = int(between(0, double(tools.size())));
      moves.push_back(chance(0.05) && !moves.empty() ? moves[std::size_t(between(0, double(moves.size())))] : move);
    }
  }

  [[nodiscard]] Simulation start(const Kernels& kernels, Model model = Model::heightfield) const {
    Simulation simulation(blank, {resolution, chord_tolerance, model, &kernels});
    for (const Tool& tool : tools) simulation.set_tool(tool);
    return simulation;
  }

  void cut(Simulation& simulation, bool move_by_move) const {
    cut_in_batches(simulation, move_by_move ? 1 : moves.size());
  }

  void cut_in_batches(Simulation& simulation, std::size_t batch) const {
    for (std::size_t i = 0; i < moves.size(); i += batch)
      simulation.cut(std::span(moves).subspan(i, std::min(batch, moves.size() - i)));
  }

  /// Makes some tools undercut, and gives each a stickout.
  void use_undercuts() {
    for (Tool& made : tools) {
      if (chance(0.5)) made = undercutting_tool(made.number, std::min(made.diameter + resolution, 60 * resolution));
      made.stickout = made.flute_length + 6 * made.diameter + 9;
    }
    moves.resize(std::min<std::size_t>(moves.size(), 12));
  }

  /// Also tilts the blank and the moves.
  void use_five_axes() {
    if (chance(0.2))
      blank = Blank::cylinder(blank.bounds.min(),
                              blank.bounds.min() + 30 * resolution * (chance(0.5) ? direction() : Vec3::UnitX()),
                              20 * resolution);
    use_undercuts();
    for (std::size_t i = 0; i < moves.size(); ++i) {
      Move& move = moves[i];
      if ((move.to - move.from).norm() > 50 || blank.bounds.exteriorDistance(move.from) > 50)
        move.from = move.to = point();
      move.from_axis = i > 0 && chance(0.6) ? moves[i - 1].to_axis
                       : chance(0.5)        ? Vec3::Unit(int(between(0, 3)))
                                            : direction();
      move.to_axis =
          chance(0.4) ? move.from_axis : (move.from_axis + pick({1e-4, 0.01, 0.3}) * direction()).normalized();
    }
  }

  /// Makes a few of its five-axis moves into helices, and swings of one of the preset machines.
  void use_machine() {
    use_five_axes();
    std::vector<RotaryAxis> chain = kinematics_presets[std::size_t(between(0, kinematics_presets.size()))].chain();
    for (RotaryAxis& axis : chain) {
      axis.pivot = axis.mount == Mount::table ? point() : Vec3(0, 0, between(0, 30));
      if (chance(0.2)) axis.direction = chance(0.5) ? -axis.direction : direction();
    }
    kinematics = std::make_shared<const Kinematics>(chain);
    moves.resize(std::min<std::size_t>(moves.size(), 3));
    for (Move& move : moves) {
      for (const RotaryAxis& axis : chain) {
        const double from = move.from_angles[axis.index()] = chance(0.3) ? 0 : between(-100, 100);
        move.to_angles[axis.index()] = from + pick({0, 0.1, 3, 15}) * between(-1, 1);
      }
      move.from_axis = kinematics->attitude(move.from_angles).tool_axis;
      move.to_axis = kinematics->attitude(move.to_angles).tool_axis;
      move.tcp = chance(0.5);
      move.kinematics = move.from_angles != move.to_angles ? kinematics.get() : nullptr;
      if (!move.swings()) bend(move);
    }
  }

 private:
  void bend(Move& move) {
    const Vec3 normal = chance(0.5) ? move.to_axis : direction();
    move.kind = MoveKind::arc;
    move.arc = {move.from + resolution * between(1, 20) * normal.unitOrthogonal(), normal};
    move.to = move.arc.centre + Eigen::AngleAxisd(between(0.1, 6), normal) * (move.from - move.arc.centre) +
              pick({0, 1}) * normal;
  }

  Vec3 direction() { return Vec3{between(-1, 1), between(-1, 1), between(-1, 1)}.normalized(); }

  Tool undercutting_tool(int number, double diameter) {
    Tool made{.number = number,
              .shape = Shape(int(between(6, 11))),
              .diameter = diameter,
              .flute_length = snap(diameter * between(0.1, 0.45))};
    made.flute_length = std::min(made.flute_length, diameter / 2);
    if (made.shape == Shape::tslot) made.corner_radius = made.flute_length * pick({0, 0.2, 0.5});
    if (made.shape == Shape::dovetail) made.angle = pick({46, 60, 85});
    if (made.shape == Shape::barrel) made.barrel_radius = diameter * pick({0.5, 2, 20});
    for (int i = 0; i < 4 && made.shape == Shape::profile; ++i)
      made.profile.push_back({diameter * (i == 1 ? 1 : between(0.2, 0.9)), i * made.flute_length});
    return made;
  }

  double between(double low, double high) { return low + (high - low) * double(random_() >> 11) * 0x1p-53; }
  bool chance(double odds) { return between(0, 1) < odds; }
  double pick(const std::vector<double>& values) { return values[std::size_t(between(0, double(values.size())))]; }

  /// Round numbers put walls exactly on samples, on each other and on the blank's faces.
  [[nodiscard]] double snap(double value) const {
    return snapped_ ? std::ceil(value / resolution * 2) * resolution / 2 : value;
  }

  Tool tool(int number) {
    Tool made{.number = number,
              .shape = Shape(int(between(0, 7))),
              .diameter = snap(resolution * pick({0.4, 3, 10, 24, 40, 400}) * between(0.5, 1))};
    const double diameter = made.diameter;
    if (made.shape == Shape::bull) made.corner_radius = diameter * pick({0.01, 0.1, 0.3, 0.49});
    if (made.shape == Shape::vbit) made.angle = pick({10, 30, 60, 90, 150});
    if (made.shape == Shape::vbit && chance(0.5)) made.tip_diameter = diameter * 0.2;
    if (made.shape == Shape::taper) {
      made.angle = pick({2, 10, 40});
      made.corner_radius = diameter * pick({0, 0.2, 0.5});
      made.flute_length = diameter * between(0.6, 3);
    } else if (made.shape == Shape::profile) {
      made.diameter = 0;
      made.profile = {{chance(0.5) ? 0 : diameter / 4, 0}};
      for (int i = 0; i < 4; ++i) {
        const ProfilePoint last = made.profile.back();
        made.profile.push_back({last.diameter + (i > 0 && chance(0.3) ? 0 : diameter / 4),
                                last.height + (chance(0.3) ? 0 : between(0, 2))});
      }
    } else if (chance(0.15) && (made.shape == Shape::flat || made.shape == Shape::ball)) {
      made.flute_length = diameter / 2 + between(0, 2);
      made.shank_diameter = 1.5 * diameter;
    }
    return made;
  }

  Vec3 point() {
    const Vec3 size = blank.bounds.sizes();
    const double depth = chance(0.1) ? size.z() : snap(size.z() * between(-0.2, 1.1));
    return blank.bounds.min() +
           Vec3(snap(size.x() * between(-0.2, 1.2)), snap(size.y() * between(-0.2, 1.2)), size.z() - depth);
  }

  Vec3 next(const Vec3& from) {
    const Vec3 step = point() - from;
    const Vec3 plunge(0, 0, step.z()), level = step - plunge;
    const std::vector<Vec3> steps{step,
                                  step,
                                  level,
                                  level,
                                  plunge,
                                  Vec3::Zero(),
                                  0.02 * step,
                                  0.02 * step,
                                  Vec3(step.x(), 0, 0),
                                  Vec3(0, step.y(), step.z()),
                                  plunge + pick({1e-7, 1e-5, 1e-3}) * level,
                                  level + pick({1e-5, 1e-3, 1e-2}) * plunge,
                                  300 * level + plunge};
    const Vec3 to = from + steps[std::size_t(between(0, double(steps.size())))];
    return blank.bounds.exteriorDistance(from) > 500 ? point() : to;
  }

  std::mt19937_64 random_;
  bool snapped_;
};

}  // namespace millstock
