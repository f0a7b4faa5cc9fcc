// Moves that an upright tool has made before, but for their height. Stepping down a wall, a shank slides along it with
// no gap at every level, which a search could clear only in cells as small as the tolerance allows.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "millstock/verify/track.hpp"

namespace millstock::verify {

class Precedents {
 public:
  /// Looks for those of the moves of the `wanted` strokes, in earlier strokes.
  Precedents(const Track& track, const std::function<bool(const Stroke&)>& wanted, const Task& task) {
    const Program& program = track.program();
    const auto for_each_course = [&](const Stroke& stroke, const auto& visit) {
      task.report(0);
      for (std::size_t i = stroke.first; i < stroke.end && !stroke.parts->cutter.undercuts; ++i) {
        const Move move = program[i];
        if (curves_level(move) && move.upright()) visit(i, course_of(stroke, move), move);
      }
    };
    std::vector<const Stroke*> askers;
    std::unordered_set<const ToolParts*> has_cut;
    std::size_t asking = 0;
    for (const Stroke& stroke : track.strokes()) {
      if (stroke.sink <= 0 || has_cut.insert(stroke.parts).second || !wanted(stroke)) continue;
      askers.push_back(&stroke);
      asking += stroke.end - stroke.first;
    }
    if (askers.empty()) return;

    // The table holds the moves that ask, or those that come before them, whichever are fewer.
    const Stroke* last = askers.back();
    const bool by_askers = asking < 2 * last->first;
    std::unordered_map<Plan, Heights, Hash> lowest;
    for (const Stroke* stroke : std::span(askers).first(by_askers ? askers.size() : 0))
      for_each_course(*stroke,
                      [&](std::size_t, const Course& course, const Move&) { lowest.try_emplace(course.plan, none); });
    rises_.assign(program.size(), HUGE_VALF);
    const auto note = [&](const Course& course) {
      const auto found = by_askers ? lowest.find(course.plan) : lowest.try_emplace(course.plan, none).first;
      if (found != lowest.end() && course.heights[0] + course.heights[1] < found->second[0] + found->second[1])
        found->second = course.heights;
    };
    for (const Stroke& stroke : std::span(track.strokes().data(), last + 1)) {
      if (wanted(stroke)) {
        for_each_course(stroke, [&](std::size_t i, const Course& course, const Move&) {
          const auto found = lowest.find(course.plan);
          if (found == lowest.end()) return;
          rises_[i] = float(std::max(found->second[0] - course.heights[0], found->second[1] - course.heights[1]));
        });
      }
      if (stroke.sink <= 0 || &stroke == last) continue;
      for_each_course(stroke, [&](std::size_t, const Course& course, const Move& move) {
        note(course);
        note(straight(stroke, move.to, move.to));
      });
    }
  }

  /// Calls `visit(part)` for the parts of a span over which a solid of its tool may be where the cutter has not been.
  template <class Visit>
  void for_each_new(const Span& span, const Solid& solid, bool is_flutes, const Visit& visit) const {
    if (rises_.empty()) return visit(span);
    const Cutter& cutter = span.stroke->parts->cutter;
    const auto is_new = [&](float rise) {
      const bool under_top = span.stroke->sink - rise <= cutter.length;
      const bool within = (is_flutes && rise <= slack) ||
                          (solid.low - rise + slack >= 0 && cutter.radius_at(solid.low - rise + slack) >= solid.radius);
      return !under_top || !within;
    };
    const auto time = [&](auto at) { return double(at - rises_.begin()); };
    const auto end = rises_.begin() + std::ptrdiff_t(span.end_move());
    for (auto first = rises_.begin() + std::ptrdiff_t(span.begin); (first = std::find_if(first, end, is_new)) != end;) {
      const auto past = std::find_if_not(first, end, is_new);
      for_each_span(span, time(first), time(past), visit);
      first = past;
    }
  }

 private:
  static constexpr double slack = 1e-5;

  /// A tool, and its way seen from above: the ends, and an arc's centre and turn.
  struct Plan {
    const ToolParts* parts;
    std::array<std::int64_t, 7> way;

    friend bool operator==(const Plan&, const Plan&) = default;
  };

  struct Hash {
    std::size_t operator()(const Plan& plan) const {
      return std::hash<std::string_view>()({reinterpret_cast<const char*>(plan.way.data()), sizeof plan.way});
    }
  };

  using Heights = std::array<double, 2>;  ///< Of the ends.
  static constexpr Heights none{HUGE_VAL, HUGE_VAL};

  struct Course {
    Plan plan;
    Heights heights;
  };

  static std::int64_t rounded(double length) { return std::int64_t(length / slack + std::copysign(0.5, length)); }

  /// The same either way round. A plunge stands for its lower end.
  static Course straight(const Stroke& stroke, const Vec3& from, const Vec3& to) {
    const std::array a{rounded(from.x()), rounded(from.y())}, b{rounded(to.x()), rounded(to.y())};
    if (b < a) return straight(stroke, to, from);
    const double low = std::min(from.z(), to.z());
    return {{stroke.parts, {a[0], a[1], b[0], b[1]}}, a == b ? Heights{low, low} : Heights{from.z(), to.z()}};
  }

  static Course course_of(const Stroke& stroke, const Move& move) {
    if (stroke.appears || move.kind != MoveKind::arc)
      return straight(stroke, stroke.appears ? move.to : move.from, move.to);
    const Arc& arc = move.arc;
    return {{stroke.parts,
             {rounded(move.from.x()), rounded(move.from.y()), rounded(move.to.x()), rounded(move.to.y()),
              rounded(arc.centre.x()), rounded(arc.centre.y()), rounded(arc.normal.z() * move.helix().angle())}},
            {move.from.z(), move.to.z()}};
  }

  std::vector<float> rises_;  // for each move: no point of its precedent is further above it than this
};

}  // namespace millstock::verify
