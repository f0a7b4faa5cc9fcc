// Tries each part of the tool and of the machine against all that it could meet.
#pragma once

#include <algorithm>
#include <map>
#include <optional>

#include "millstock/verify/collisions.hpp"
#include "millstock/verify/history.hpp"
#include "millstock/verify/passage.hpp"
#include "millstock/verify/precedents.hpp"
#include "millstock/verify/stickout.hpp"

namespace millstock {
namespace verify {

class Collider {
 public:
  Collider(const Program& program, std::span<const Scene> scenes, const Blank& blank, double tolerance,
           const Control& control)
      : track_(program, scenes, blank),
        scenes_(scenes),
        blank_(blank),
        tolerance_(tolerance),
        task_{control, Stage::check} {}

  Collisions run() {
    const auto during = [](Action action) {
      return [action](const Stroke& stroke) { return stroke.action == action; };
    };
    against_stock(FindingKind::rapid, "a rapid cuts the stock", &ToolParts::flutes, during(Action::rapid));
    against_stock(FindingKind::spindle_off, "the tool cuts with the spindle stopped", &ToolParts::flutes,
                  during(Action::drags));
    against_stock(FindingKind::shank, "the shank meets the stock", &ToolParts::shank, [](const Stroke& stroke) {
      return stroke.action != Action::retraces && !(stroke.plunges && stroke.parts->slim);
    });
    against_stock(FindingKind::holder, "the holder meets the stock", &ToolParts::holder,
                  [](const Stroke&) { return true; });
    for (const Scene& scene : scenes_) {
      for (const Fixture& fixture : scene.fixtures) against_fixture(scene, fixture);
      if (!scene.bodies.empty()) check_bodies(scene);
    }
    review_tools();
    std::sort(result_.findings.begin(), result_.findings.end(), comes_first);
    return std::move(result_);
  }

 private:
  using Part = std::vector<Solid> ToolParts::*;
  static constexpr std::array<Part, 3> all_parts{&ToolParts::flutes, &ToolParts::shank, &ToolParts::holder};

  const Material& stock() {
    track_.measure(task_);
    if (!stock_) stock_ = stock_history(track_, Body(blank_));
    return *stock_;
  }

  template <class Probe>
  void report(FindingKind kind, const std::string& text, const Material& material,
              const typename Encounter<Probe>::Probes& probes) {
    track_.measure(task_);
    for (Finding& found : Encounter<Probe>(track_, material, probes, tolerance_, task_).findings({kind, text}))
      result_.findings.push_back(std::move(found));
  }

  template <class Filter>
  void against_stock(FindingKind kind, const char* text, Part part, const Filter& applies) {
    const auto reaches = [&](const Stroke& stroke, const Solid& solid) {
      return stroke.sink > solid.low + tolerance_ && applies(stroke);
    };
    const auto any_reaches = [&](const Stroke& stroke) {
      return std::ranges::any_of(stroke.parts->*part, [&](const Solid& solid) { return reaches(stroke, solid); });
    };
    if (std::ranges::none_of(track_.strokes(), any_reaches)) return;
    const auto wanted = [&](const Stroke& stroke) { return part != &ToolParts::holder && any_reaches(stroke); };
    const Precedents precedents(track_, wanted, task_);
    report<Sweep>(kind, text, stock(), [&](const Span& span, std::vector<Sweep>& made) {
      for (const Solid& solid : span.stroke->parts->*part) {
        if (!reaches(*span.stroke, solid)) continue;
        precedents.for_each_new(span, solid, part == &ToolParts::flutes,
                                [&](const Span& fresh) { made.emplace_back(track_, fresh, solid); });
      }
    });
  }

  void against_fixture(const Scene& scene, const Fixture& fixture) {
    const Material material{Body(fixture.shape).placed(scene.placement.inverse())};
    report<Sweep>(FindingKind::fixture, "the tool meets " + fixture.name, material,
                  [&](const Span& span, std::vector<Sweep>& made) {
                    if (span.stroke->scene != &scene) return;
                    for (const Part part : all_parts) {
                      for (const Solid& solid : span.stroke->parts->*part) made.emplace_back(track_, span, solid);
                    }
                  });
  }

  /// Bodies on one side of the slides are built to touch, so each is tried only against those on the other.
  void check_bodies(const Scene& scene) {
    track_.measure(task_);
    const Linkage linkage(track_, scene);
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
        meet(link.beside_tool() ? FindingKind::holder : FindingKind::fixture, "the stock", stock(), pair);
        for (const Fixture& fixture : scene.fixtures)
          meet(FindingKind::fixture, fixture.name, {Body(fixture.shape).placed(scene.placement.inverse())}, pair);
      }
      for (const MachineBody& other : scene.bodies) {
        const Link still = link_of(other, linkage.kinematics());
        if (link.beside_tool() && !still.beside_tool())
          meet(FindingKind::fixture, other.name, {Body(other.shape)}, {&linkage, link, still});
      }
      if (!link.holds_spindle) {
        pass(FindingKind::fixture, "the tool meets " + body.name, scene, {shape},
             {&linkage, tool_link(linkage.kinematics()), link},
             [&](const Stroke& stroke) { return tool_bodies(*stroke.parts); });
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
      const Stroke& stroke = track_.strokes(found.move, found.move + 1.0).front();
      found.contact = stroke.to_blank * pair.linkage->frame(pair.still, stroke, found.move + found.fraction) *
                      pair.to_still * found.contact;
    }
  }

  /// A tool with no stickout ends after eight diameters.
  std::span<const Body> tool_bodies(const ToolParts& parts) {
    const auto [bodies, added] = tool_bodies_.try_emplace(&parts);
    if (added) {
      const ToolParts finite = tool_parts(parts.tool, true);
      for (const Part part : all_parts) {
        for (const Solid& solid : finite.*part) bodies->second.emplace_back(solid);
      }
    }
    return bodies->second;
  }

  /// A number may stand for another tool in another scene.
  void review_tools() {
    const auto key = [](const Stroke& stroke) { return std::pair(stroke.scene, stroke.parts->tool.number); };
    std::map<std::pair<const Scene*, std::int32_t>, const Stroke*> deepest;
    for (const Stroke& stroke : track_.strokes()) {
      const Stroke*& known = deepest.try_emplace(key(stroke), &stroke).first->second;
      if (stroke.sink > known->sink) known = &stroke;
    }
    for (const auto& [id, stroke] : deepest) {
      const ToolParts& parts = *stroke->parts;
      double least = std::max(parts.flute_top, stroke->sink);
      if (!parts.tool.holder.empty() && stroke->sink > parts.flute_top) {
        const auto is_it = [&, own = id](const Stroke& other) { return key(other) == own; };
        least = least_stickout(track_, stock(), is_it, parts.flute_top, stroke->sink, tolerance_, task_);
      }
      const Stickout found{id.second, parts.tool.stickout, std::ceil(least * 1000 - 1e-6) / 1000};
      const auto same = std::ranges::find_if(result_.stickouts, [&](const Stickout& other) {
        return other.tool == found.tool && other.given == found.given;
      });
      Stickout& entry = same != result_.stickouts.end() ? *same : result_.stickouts.emplace_back(found);
      entry.least = std::max(entry.least, found.least);
      note_gaps(*stroke, least);
    }
  }

  /// `least` is the tool's least stickout.
  void note_gaps(const Stroke& deepest, double least) {
    const ToolParts& parts = *deepest.parts;
    const Tool& tool = parts.tool;
    const auto warn = [&](bool applies, const char* text) {
      const std::string warning = message("tool ", tool.number, text);
      if (applies && std::ranges::count(result_.warnings, warning) == 0) result_.warnings.push_back(warning);
    };
    warn(parts.cutter.undercuts && tool.shank_diameter == 0,
         " has no shank_diameter, so a tenth of its diameter is assumed");
    warn(tool.stickout > 0 && tool.holder.empty() && deepest.sink > tool.stickout,
         " has no holder, so one 3 mm wider than its shank is assumed");
    if (tool.stickout > 0) return;
    const auto doubt = [&](bool applies, const char* text) {
      const auto move = std::uint32_t(deepest.first);
      const Vec3 tip = track_.program()[move].to;
      if (applies)
        result_.findings.push_back({FindingKind::ambiguous, message("tool ", tool.number, " has no stickout, ", text),
                                    move, move, 1, tip, deepest.to_blank * tip});
    };
    doubt(!tool.holder.empty() && (least > parts.flute_top + tolerance_ || !deepest.scene->fixtures.empty()),
          "so its holder is not checked");
    const auto by_nose = [&](const MachineBody& body) {
      return link_of(body, track_.program().rig(deepest.first).kinematics).from_nose;
    };
    doubt(std::ranges::any_of(deepest.scene->bodies, by_nose),
          "so the bodies that ride with the spindle are not checked");
  }

  Track track_;
  std::span<const Scene> scenes_;
  const Blank& blank_;
  double tolerance_;
  Task task_;
  std::optional<Material> stock_;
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
