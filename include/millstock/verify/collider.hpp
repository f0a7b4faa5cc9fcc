// Tries each part of the tool and of the machine against all that it could meet.
#pragma once

#include <algorithm>
#include <map>
#include <optional>

#include "millstock/verify/collisions.hpp"
#include "millstock/verify/history.hpp"
#include "millstock/verify/incidents.hpp"
#include "millstock/verify/passage.hpp"
#include "millstock/verify/precedents.hpp"
#include "millstock/verify/tool_review.hpp"

namespace millstock {
namespace verify {

class Collider {
 public:
  Collider(const Program& program, std::span<const Scene> scenes, const Blank& blank, double tolerance,
           const Control& control)
      : task_{control, Stage::check}, history_(program, scenes, blank, task_), scenes_(scenes), tolerance_(tolerance) {}

  Collisions run() {
    for (const Hazard& hazard : hazards) against_stock(hazard);
    for (const Scene& scene : scenes_) {
      for (const Fixture& fixture : scene.fixtures) against_fixture(scene, fixture);
      if (!scene.bodies.empty()) check_bodies(scene);
    }
    review_tools(history_, tolerance_, task_, result_);
    std::sort(result_.findings.begin(), result_.findings.end(), comes_first);
    return std::move(result_);
  }

 private:
  using Part = std::vector<Solid> ToolParts::*;
  static constexpr std::array<Part, 3> all_parts{&ToolParts::flutes, &ToolParts::shank, &ToolParts::holder};

  /// A part of the tool that must keep off the stock, in the strokes to which that applies.
  struct Hazard {
    FindingKind kind;
    const char* text;
    Part part;
    bool (*applies)(const Stroke&);
  };

  static constexpr std::array<Hazard, 4> hazards{{
      {FindingKind::rapid, "a rapid cuts the stock", &ToolParts::flutes,
       [](const Stroke& stroke) { return stroke.action == Action::rapid; }},
      {FindingKind::spindle_off, "the tool cuts with the spindle stopped", &ToolParts::flutes,
       [](const Stroke& stroke) { return stroke.action == Action::drags; }},
      {FindingKind::shank, "the shank meets the stock", &ToolParts::shank,
       [](const Stroke& stroke) {
         return stroke.action != Action::retraces && !(stroke.plunges && stroke.parts->slim);
       }},
      {FindingKind::holder, "the holder meets the stock", &ToolParts::holder, [](const Stroke&) { return true; }},
  }};

  [[nodiscard]] bool reaches(const Stroke& stroke, const Solid& solid) const {
    return stroke.sink > solid.low + tolerance_;
  }

  [[nodiscard]] bool risks(const Stroke& stroke, const Hazard& hazard) const {
    return hazard.applies(stroke) &&
           std::ranges::any_of(stroke.parts->*hazard.part, [&](const Solid& solid) { return reaches(stroke, solid); });
  }

  /// A holder is seldom within what its cutter has cleared.
  const Precedents& precedents() {
    const auto wanted = [&](const Stroke& stroke) {
      return std::ranges::any_of(
          hazards, [&](const Hazard& hazard) { return hazard.part != &ToolParts::holder && risks(stroke, hazard); });
    };
    if (!precedents_) precedents_.emplace(history_.track(), wanted, task_);
    return *precedents_;
  }

  template <class Probe>
  void report(FindingKind kind, const std::string& text, const Material& material,
              const typename Encounter<Probe>::Probes& probes) {
    const Encounter<Probe> encounter{history_.track(), material, probes, tolerance_};
    for (Finding& found : find_incidents(encounter, {kind, text}, task_)) result_.findings.push_back(std::move(found));
  }

  void against_stock(const Hazard& hazard) {
    if (std::ranges::none_of(history_.strokes(), [&](const Stroke& stroke) { return risks(stroke, hazard); })) return;
    const Track& track = history_.track();
    const Precedents& known = precedents();
    report<Sweep>(hazard.kind, hazard.text, history_.stock(), [&](const Span& span, std::vector<Sweep>& made) {
      for (const Solid& solid : span.stroke->parts->*hazard.part) {
        if (!reaches(*span.stroke, solid) || !hazard.applies(*span.stroke)) continue;
        known.for_each_new(span, solid, hazard.part == &ToolParts::flutes,
                           [&](const Span& fresh) { made.emplace_back(track, fresh, solid); });
      }
    });
  }

  static Material material_of(const Scene& scene, const Fixture& fixture) {
    return Material(Body(fixture.shape).placed(scene.placement.inverse()));
  }

  void against_fixture(const Scene& scene, const Fixture& fixture) {
    const Track& track = history_.track();
    report<Sweep>(FindingKind::fixture, "the tool meets " + fixture.name, material_of(scene, fixture),
                  [&](const Span& span, std::vector<Sweep>& made) {
                    if (span.stroke->scene != &scene) return;
                    for (const Part part : all_parts) {
                      for (const Solid& solid : span.stroke->parts->*part) made.emplace_back(track, span, solid);
                    }
                  });
  }

  /// Bodies on one side of the slides are built to touch, so each is tried only against those on the other.
  void check_bodies(const Scene& scene) {
    const Linkage linkage(history_.track(), scene);
    for (const Stroke& stroke : history_.track().strokes(double(scene.moves.first), double(scene.moves.last)))
      make_bodies(*stroke.parts);
    for (const MachineBody& body : scene.bodies) {
      const Link link = link_of(body, linkage.kinematics());
      const Body shape(body.shape);
      const auto meet = [&](FindingKind kind, const std::string& name, const Material& material,
                            const Passage::Pair& pair) {
        pass(kind, body.name + " meets " + name, scene, material, pair,
             [&](const Stroke&) { return std::span(&shape, 1); });
      };
      if (!link.holds_part()) {
        const Passage::Pair pair{&linkage, link, {}, scene.placement};
        meet(link.beside_tool() ? FindingKind::holder : FindingKind::fixture, "the stock", history_.stock(), pair);
        for (const Fixture& fixture : scene.fixtures)
          meet(FindingKind::fixture, fixture.name, material_of(scene, fixture), pair);
      }
      for (const MachineBody& other : scene.bodies) {
        const Link still = link_of(other, linkage.kinematics());
        if (link.beside_tool() && !still.beside_tool())
          meet(FindingKind::fixture, other.name, Material(Body(other.shape)), {&linkage, link, still});
      }
      if (!link.holds_spindle) {
        pass(FindingKind::fixture, "the tool meets " + body.name, scene, Material(shape),
             {&linkage, tool_link(linkage.kinematics()), link},
             [&](const Stroke& stroke) { return std::span(tool_bodies_.at(stroke.parts)); });
      }
    }
  }

  void pass(FindingKind kind, const std::string& text, const Scene& scene, const Material& material,
            const Passage::Pair& pair, const std::function<std::span<const Body>(const Stroke&)>& bodies) {
    const std::size_t first = result_.findings.size();
    report<Passage>(kind, text, material, [&](const Span& span, std::vector<Passage>& made) {
      const bool placed = span.stroke->parts->gauge > 0 || !(pair.moving.from_nose || pair.still.from_nose);
      if (span.stroke->scene != &scene || !placed) return;
      for (const Body& body : bodies(*span.stroke)) made.emplace_back(pair, span, body);
    });
    for (Finding& found : std::span(result_.findings).subspan(first)) {
      const Stroke& stroke = history_.track().stroke_of(found.move);
      found.contact = stroke.to_blank * pair.linkage->frame(pair.still, stroke, found.move + found.fraction) *
                      pair.to_still * found.contact;
    }
  }

  /// A tool with no stickout ends after eight diameters.
  void make_bodies(const ToolParts& parts) {
    const auto [bodies, added] = tool_bodies_.try_emplace(&parts);
    if (!added) return;
    const ToolParts finite = tool_parts(parts.tool, true);
    for (const Part part : all_parts) {
      for (const Solid& solid : finite.*part) bodies->second.emplace_back(solid);
    }
  }

  Task task_;
  History history_;
  std::span<const Scene> scenes_;
  double tolerance_;
  std::optional<Precedents> precedents_;
  std::map<const ToolParts*, std::vector<Body>> tool_bodies_;
  Collisions result_;
};

}  // namespace verify

MILLSTOCK_DEFINITION Collisions find_collisions(const Program& program, std::span<const Scene> scenes,
                                                const Blank& blank, double tolerance, const Control& control) {
  check_tolerance(tolerance);
  return verify::Collider(program, scenes, blank, tolerance, control).run();
}

}  // namespace millstock
