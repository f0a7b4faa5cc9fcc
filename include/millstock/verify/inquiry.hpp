// What a search is asked, and what it answers.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "millstock/geometry/triangle_tree.hpp"
#include "millstock/verify/track.hpp"

namespace millstock::verify {

/// An overlap of `found_from` may be reported, and one of `missed_below` must be.
struct Question {
  double found_from, missed_below;
};

inline Question contact(double tolerance) { return {tolerance, 1.25 * tolerance}; }

/// If nothing answers this, `known` is near enough to the deepest overlap.
inline Question deeper_than(double known, double tolerance) {
  const double gap = std::max(tolerance / 5, known / 100);
  return {known + gap / 16, known + gap};
}

/// Which witnesses are needed.
enum class Wanted { any, each_move, each_label, deepest };

/// A box to look in.
struct Spot {
  Box box;
  std::size_t label;
};

struct Inquiry {
  Wanted wanted;
  double tolerance;
  std::span<const Spot> spots = {};      ///< If there are any, nowhere else is searched. Labels are below their count.
  const TriangleTree* design = nullptr;  ///< Its creases are sampled, and not searched through.
  Question question = contact(tolerance);
  /// With `each_move`, a flag for each that is known to meet material. Bytes are quick to search.
  std::string met = {};
};

/// Depth in material counts up to this. A search for the deepest overlap has room to raise its question.
inline double depth_cap(const Inquiry& inquiry) {
  return inquiry.question.missed_below * (inquiry.wanted == Wanted::deepest ? 2 : 1);
}

/// Whether any move of a span has this flag.
inline bool has_move(std::string_view flags, const Span& span, bool flag) {
  return flags.substr(span.first_move(), span.end_move() - span.first_move()).find(char(flag)) != flags.npos;
}

inline void flag(std::string& flags, const Span& span) {
  std::fill(&flags[span.first_move()], &flags[span.end_move()], char(true));
}

/// No overlap is deeper than that of the bounds.
inline double overlap(const Box& a, const Box& b) { return (a.max() - b.min()).cwiseMin(b.max() - a.min()).minCoeff(); }

/// A point at which a probe overlaps material.
struct Witness {
  Span span;  ///< It does so in each of these moves.
  Vec3 point;
  double depth;
  std::size_t label = 0;
};

}  // namespace millstock::verify
