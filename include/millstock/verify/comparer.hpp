// From samples of a surface to gouges and excess. A mesh is true at its vertices, but between them it may be a cell
// out. So a deviation that is less than that, and any place where one could hide, is put to the search of search.hpp.
#pragma once

#include <algorithm>
#include <cfloat>
#include <optional>

#include "millstock/verify/comparison.hpp"
#include "millstock/verify/design_fit.hpp"
#include "millstock/verify/history.hpp"
#include "millstock/verify/search.hpp"
#include "millstock/verify/skin.hpp"
#include "millstock/verify/survey.hpp"

namespace millstock {
namespace verify {

class Comparer {
 public:
  Comparer(const Program& program, std::span<const Scene> scenes, const Workpiece& piece, const Blank& design,
           double tolerance, const Control& control)
      : task_{control, Stage::check},
        history_(program, scenes, piece.blank, task_.part(0.8, 1)),
        piece_(piece),
        design_(design),
        part_(Body(design)),
        tolerance_(tolerance),
        chart_(Box(piece.blank.bounds).extend(design.bounds), 2 * piece.resolution),
        sharp_(program.size()) {}

  Comparison run() {
    bool curves = false;
    std::vector<Vec3> ups;
    for (const Stroke& stroke : history_.strokes()) {
      const Vec3 up = stroke.to_blank.linear().col(2);
      if (stroke.action == Action::cuts && history_.program()[stroke.first].upright() &&
          std::ranges::count(ups, up) == 0)
        ups.push_back(up);
      if (sharp(stroke)) std::fill_n(sharp_.begin() + std::ptrdiff_t(stroke.first), stroke.end - stroke.first, true);
      for (std::size_t i = stroke.first; i < stroke.end && !curves; ++i)
        curves = history_.program()[i].kind == MoveKind::arc || !history_.program()[i].upright();
    }
    blur_ = piece_.resolution / 25 + (curves ? piece_.chord_tolerance : 0);
    Survey survey(piece_.surface, design_, part_.body().tree(),
                  {tolerance_, piece_.resolution, blur_,
                   [&](std::uint32_t move) { return move < sharp_.size() && sharp_[move]; }, ups},
                  chart_, task_.part(0, 0.8));
    Notes& notes = survey.notes;
    surface_ = &survey.stock_tree();
    find_window(notes.beyond);
    Comparison result;
    const double gouge = report(FindingKind::gouge, notes.gouges, notes.moves[0], result.findings),
                 excess = report(FindingKind::excess, notes.excesses, notes.moves[1], result.findings);
    if (const Tally& cover = notes.unfaced; cover.depth > 0 && excess == 0) {
      result.findings.push_back({.kind = FindingKind::ambiguous,
                                 .text = "stock stands over the top of the design, as if a facing pass were missing",
                                 .position = cover.point,
                                 .contact = cover.point,
                                 .depth = cover.depth,
                                 .area = cover.area});
    }
    const double low = notes.low, high = notes.high;
    result.deviation = std::move(survey).map();
    result.deviation.deepest_gouge = std::max(gouge, std::abs(low));
    result.deviation.thickest_excess = std::max(excess, high);
    const double furthest = design_.bounds.min().cwiseAbs().cwiseMax(design_.bounds.max().cwiseAbs()).maxCoeff();
    result.conclusive = tolerance_ >= 8 * FLT_EPSILON * furthest;
    return result;
  }

 private:
  /// Whether the tool has an edge or a point that could pass between two samples, or leave a fin between them.
  [[nodiscard]] bool sharp(const Stroke& stroke) const {
    const double least = std::max(2 * piece_.resolution, piece_.resolution * piece_.resolution / tolerance_);
    return stroke.parts->cutter.undercuts || std::ranges::any_of(stroke.parts->cutter.solids, [&](const Solid& solid) {
             return solid.round < least && solid.low < stroke.sink;
           });
  }

  /// Stock may stand beyond a side of the design's bounds, to hold it. On such a side the window stops within them.
  void find_window(const Box& beyond) {
    const Eigen::Array3d low = design_.bounds.min(), high = design_.bounds.max();
    window_ = {(beyond.min().array() < low - tolerance_).select(low + tolerance_, low - chart_.pitch()),
               (beyond.max().array() > high + tolerance_).select(high - tolerance_, high + chart_.pitch())};
  }

  /// Whether the samples alone prove it.
  [[nodiscard]] bool plain(FindingKind kind, const Evidence& evidence) const {
    const bool unsearched =
        kind == FindingKind::excess ? !window_.contains(evidence.stock.point) : evidence.stock.move == no_move;
    return std::max(evidence.stock.depth, evidence.design.depth) > tolerance_ + blur_ + 1.5 * piece_.resolution ||
           (unsearched && evidence.stock.depth > tolerance_ + blur_);
  }

  /// Calls `search(ground, inquiry)` for the spots. With `sharp_only`, gouges by round tools are left out.
  auto look(FindingKind kind, std::span<const Spot> spots, bool sharp_only, double thickness, const auto& search) {
    Box place;
    for (const Spot& spot : spots) place.extend(spot.box);
    const Inquiry inquiry{Wanted::each_label, tolerance_, spots, &part_.body().tree()};
    const Material& stock = history_.stock();
    if (kind == FindingKind::excess) {
      const Skin skin(part_.body(), double(history_.program().size()), thickness);
      return search(Ground<Skin>{stock, place.intersection(window_), {skin}}, inquiry);
    }
    Ground<Sweep> ground{part_, place.intersection(design_.bounds)};
    for (const Cut& cut : stock.cuts()) {
      if (cut.crash && (!sharp_only || sharp_[cut.sweep.span.stroke->first])) ground.probes.push_back(cut.sweep);
    }
    return search(ground, inquiry);
  }

  /// A witness for each label whose spots hold a deviation.
  std::vector<Witness> witnesses(FindingKind kind, std::span<const Spot> spots, bool sharp_only) {
    if (spots.empty()) return {};
    return look(kind, spots, sharp_only, 5 * tolerance_, [&](const auto& ground, const Inquiry& inquiry) {
      return search(ground, inquiry, task_.part(0.8, 1));
    });
  }

  static Tally tally(FindingKind kind, const Witness& witness) {
    return {0, witness.depth, witness.point, kind == FindingKind::gouge ? std::uint32_t(witness.span.begin) : no_move};
  }

  /// Adds exact evidence to the regions that need it, and wherever the samples may have missed something.
  void verify(FindingKind kind, Sightings& sightings) {
    std::vector<bool> taken(chart_.size());
    std::vector<Spot> spots, others;
    std::vector<std::size_t> homes;  // a square for each label
    for (const Region& region : join_regions(chart_, sightings)) {
      const bool proven = plain(kind, region.evidence);
      for (const std::size_t square : region.squares) {
        chart_.for_each_neighbour(square, [&](std::size_t near) {
          if (!taken[near] && !proven) spots.push_back({chart_.box(near), homes.size()});
          taken[near] = true;
          sightings.try_emplace(near);  // so that what is found just beyond joins it
        });
      }
      if (!spots.empty() && spots.back().label == homes.size()) homes.push_back(region.squares.front());
    }
    const std::size_t regions = homes.size();
    if (piece_.surface->triangles.empty()) spots = {{design_.bounds, 0}};  // nothing is left to sample
    const unsigned doubtful = kind == FindingKind::excess ? rough | sharp_made : unsigned{rough};
    const bool any_sharp = kind == FindingKind::gouge && std::ranges::count(sharp_, true) != 0;
    for (std::size_t square = 0, label = regions; square < chart_.size(); ++square) {
      if (taken[square]) continue;
      if ((chart_.marks(square) & doubtful) != 0) {
        spots.push_back({chart_.box(square), label++});
      } else if (any_sharp && (chart_.marks(square) & on_design) != 0) {
        others.push_back({chart_.box(square), others.size()});
      }
    }
    for (const Witness& witness : witnesses(kind, spots, false))
      sightings[witness.label < regions ? homes[witness.label] : chart_.square_at(witness.point)].exact.add(
          tally(kind, witness));
    for (const Witness& witness : witnesses(kind, others, true))
      sightings[chart_.square_at(witness.point)].exact.add(tally(kind, witness));
  }

  /// For a deviation that is too small for samples to measure.
  Tally sound_out(FindingKind kind, const Region& region) {
    std::vector<Spot> spots;
    for (const std::size_t square : region.squares) {
      const Box box = chart_.box(square);
      spots.push_back({{box.min().array() - piece_.resolution, box.max().array() + piece_.resolution}, 0});
    }
    Tally deepest = region.evidence.exact;
    // The skin is thick enough for the next few steps.
    for (double known = 0; deepest.depth > 2 * known;) {
      known = deepest.depth;
      task_.report(0.8);
      const std::optional<Witness> deeper = look(
          kind, spots, false, 8 * known,
          [&](const auto& ground, const Inquiry& inquiry) { return find_deeper(ground, inquiry, known, 300'000); });
      if (deeper) deepest.add(tally(kind, *deeper));
    }
    return deepest;
  }

  /// Returns the greatest depth. `moves` are those that left a sample past the tolerance.
  double report(FindingKind kind, Sightings& sightings, std::vector<std::uint32_t>& moves,
                std::vector<Finding>& findings) {
    constexpr std::size_t most_sounded = 20;
    verify(kind, sightings);
    std::sort(moves.begin(), moves.end());
    double greatest = 0;
    std::size_t sounded = 0;
    for (const Region& region : join_regions(chart_, sightings)) {
      const auto& [stock, design, exact] = region.evidence;
      const bool proven = plain(kind, region.evidence);
      if (!proven && exact.depth == 0) continue;
      // Samples of the design are as far out as the stock's faces are.
      const bool from_design = design.depth > stock.depth + 1.5 * piece_.resolution || (proven && stock.depth == 0);
      Tally deepest = from_design ? design : stock;
      const bool measured = deepest.move != no_move && !from_design && !sharp_[deepest.move];
      if (!proven && !measured) deepest.add(sounded++ < most_sounded ? sound_out(kind, region) : exact);
      Finding& found = findings.emplace_back(Finding{kind, {}});
      for (const std::uint32_t move : {stock.move, exact.move, design.move})
        found.move = found.move != no_move ? found.move : move;
      if (found.move == no_move && !proven) found.move = nearest_move(deepest.point);
      found.last_move = found.move;
      // What is nearest to a missing face of the design need not be what removed it.
      found.position = found.contact = from_design && stock.depth > 0 ? stock.point : deepest.point;
      found.depth = deepest.depth;
      found.area = stock.area > 0 ? stock.area : design.area;
      describe(found, moves);
      greatest = std::max(greatest, found.depth);
    }
    return greatest;
  }

  [[nodiscard]] std::uint32_t nearest_move(const Vec3& point) const {
    const std::size_t triangle = surface_->nearest(point).triangle;
    return triangle != TriangleTree::none ? piece_.surface->moves[triangle] : no_move;
  }

  static void describe(Finding& found, std::span<const std::uint32_t> moves) {
    const bool gouge = found.kind == FindingKind::gouge;
    if (found.move == no_move) {
      found.text = gouge ? "the design stands outside the blank" : "a feature of the design is never cut";
      return;
    }
    found.text = gouge ? "the tool cuts into the design" : "material is left on the design";
    while (found.move > 0 && std::ranges::binary_search(moves, found.move - 1)) --found.move;
    while (std::ranges::binary_search(moves, found.last_move + 1)) ++found.last_move;
  }

  Task task_;
  History history_;
  const Workpiece& piece_;
  const Blank& design_;
  Material part_;
  double tolerance_, blur_ = 0;
  Chart chart_;
  std::vector<bool> sharp_;  // for each move
  Box window_;               // in which excess is searched for
  const TriangleTree* surface_ = nullptr;
};

}  // namespace verify

MILLSTOCK_DEFINITION Comparison compare(const Program& program, std::span<const Scene> scenes, const Workpiece& piece,
                                        const Blank& design, double tolerance, const Control& control) {
  check_tolerance(tolerance);
  if (!design.surface) throw Error("a design must be a mesh");
  verify::check_fit(design.bounds, piece.blank.bounds);
  return verify::Comparer(program, scenes, piece, design, tolerance, control).run();
}

}  // namespace millstock
