// Samples the stock's surface against the design, and the design's against the stock.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "millstock/runtime/control.hpp"
#include "millstock/stock/blank.hpp"
#include "millstock/verify/chart.hpp"
#include "millstock/verify/deviation.hpp"
#include "millstock/verify/gauge.hpp"

namespace millstock::verify {

/// What the samples of some triangles show.
struct Notes {
  Sightings gouges, excesses;
  Tally untouched;
  Tally unfaced;                           ///< Of the design's faces that are uppermost, and under stock.
  Box beyond;                              ///< Around the material that stands clear of the design.
  double low = 0, high = 0;                ///< The extremes within the tolerance.
  std::vector<std::uint32_t> moves[2];     ///< That left a gouge, and an excess.
  std::vector<std::size_t> replaced;       ///< Triangles over which the distance is not linear.
  std::vector<std::array<Reading, 3>> by;  ///< The parts that they are mapped with. Each `triangle` is the whole one.

  void add(Notes other) {
    for (const auto& [square, evidence] : other.gouges) gouges[square].add(evidence);
    for (const auto& [square, evidence] : other.excesses) excesses[square].add(evidence);
    untouched.add(other.untouched);
    unfaced.add(other.unfaced);
    beyond.extend(other.beyond);
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    for (const int i : {0, 1}) moves[i].insert(moves[i].end(), other.moves[i].begin(), other.moves[i].end());
    replaced.insert(replaced.end(), other.replaced.begin(), other.replaced.end());
    by.insert(by.end(), other.by.begin(), other.by.end());
  }
};

/// Reorders a triangle's corners so that its longest edge comes first, and returns that edge's length.
inline double longest_edge_first(std::array<Reading, 3>& corners) {
  const auto edge = [&](std::size_t i) { return (corners[i].point - corners[(i + 1) % 3].point).norm(); };
  while (edge(0) < std::max(edge(1), edge(2))) corners = {corners[1], corners[2], corners[0]};
  return edge(0);
}

class Survey {
 public:
  struct Terms {
    double tolerance, resolution;
    double blur;                               ///< How far a smooth face of the mesh may be from the true one.
    std::function<bool(std::uint32_t)> sharp;  ///< Of a move: see `Mark::sharp_made`.
    std::vector<Vec3> ups;                     ///< Toward the spindle, in each setup.
  };

  Notes notes;

  Survey(std::shared_ptr<const Mesh> stock, const Blank& design, const TriangleTree& tree, Terms terms, Chart& chart,
         const Task& task)
      : stock_(std::move(stock)),
        stock_tree_(stock_, std::clamp<std::size_t>(stock_->triangles.size() / 8192, 1, 32)),
        design_(design),
        tree_(tree),
        terms_(std::move(terms)),
        chart_(chart),
        seen_(design.surface->triangles.size()) {
    distances_.resize(stock_->vertices.size());
    tilts_.resize(stock_->vertices.size());
    in_shares(stock_->vertices.size(), tree_, design.inside_out, task.part(0, 0.5), &Survey::read_vertex);
    // The blank's own faces are exact, and hide nothing where they meet a machined one.
    for (std::size_t i = 0; i < stock_->triangles.size(); ++i) {
      if (stock_->moves[i] != no_move) continue;
      for (const std::uint32_t corner : stock_->triangles[i]) tilts_[corner] = 0;
    }
    in_shares(stock_->triangles.size(), tree_, design.inside_out, task.part(0.5, 0.7), &Survey::read_face);
    if (stock_->triangles.empty()) return;
    in_shares(seen_.size(), stock_tree_, false, task.part(0.7, 1), &Survey::read_design);
  }

  [[nodiscard]] const TriangleTree& stock_tree() const { return stock_tree_; }

  /// Leaves the extremes to the caller.
  Deviation map() && {
    Deviation deviation{stock_, std::move(distances_)};
    deviation.untouched_area = notes.untouched.area;
    deviation.untouched_depth = notes.untouched.depth;
    if (notes.replaced.empty()) return deviation;
    const auto mesh = std::make_shared<Mesh>(*stock_);
    while (!notes.replaced.empty()) {
      const std::size_t triangle = notes.replaced.back();
      notes.replaced.pop_back();
      mesh->triangles[triangle] = mesh->triangles.back();
      mesh->moves[triangle] = mesh->moves.back();
      mesh->triangles.pop_back();
      mesh->moves.pop_back();
    }
    for (const std::array<Reading, 3>& part : notes.by) {
      const auto first = std::uint32_t(mesh->vertices.size());
      for (const Reading& corner : part) {
        mesh->vertices.push_back(to_floats(corner.point));
        mesh->normals.push_back(to_floats(Facet(*stock_, corner.triangle).normal().normalized()));
        deviation.distances.push_back(float(corner.distance));
      }
      mesh->triangles.push_back({first, first + 1, first + 2});
      mesh->moves.push_back(stock_->moves[part[0].triangle]);
    }
    deviation.surface = mesh;
    return deviation;
  }

 private:
  /// A corner of a face of the stock.
  struct Sample {
    Vec3 point;
    double distance;
    double tilt;  ///< The distance between the unit normals of the stock and of the design.
  };

  void in_shares(std::size_t count, const TriangleTree& tree, bool inside_out, const Task& task,
                 void (Survey::*read)(std::size_t, Gauge&, Notes&)) {
    const std::size_t share = std::clamp<std::size_t>(count / 256, 1, 16384);
    std::vector<Notes> parts((count + share - 1) / share);
    parallel_for(task, parts.size(), [&] {
      return [&](std::size_t part) {
        Gauge gauge(tree, inside_out, 2 * terms_.tolerance);
        for (std::size_t i = part * share; i < std::min(count, (part + 1) * share); ++i)
          (this->*read)(i, gauge, parts[part]);
      };
    });
    for (Notes& part : parts) notes.add(std::move(part));
  }

  Sample sample(const Reading& reading, const Vec3& normal) {
    const double tilt = (normal - reading.outward).norm();
    if (std::abs(reading.distance) <= terms_.tolerance && tilt < 0.5)
      seen_[reading.triangle].store(true, std::memory_order_relaxed);
    return {reading.point, reading.distance, tilt};
  }

  void read_vertex(std::size_t vertex, Gauge& gauge, Notes& /*found*/) {
    const Sample read = sample(gauge.read(to_vec(stock_->vertices[vertex])), to_vec(stock_->normals[vertex]));
    distances_[vertex] = float(read.distance);
    tilts_[vertex] = std::uint8_t(std::min(read.tilt * tilt_steps + 0.5, 255.0));
  }

  void read_face(std::size_t triangle, Gauge& gauge, Notes& found) {
    std::array<Sample, 3> corners;
    Box bounds;
    for (std::size_t i = 0; i < 3; ++i) {
      const std::uint32_t vertex = stock_->triangles[triangle][i];
      corners[i] = {to_vec(stock_->vertices[vertex]), distances_[vertex], tilts_[vertex] / tilt_steps};
      bounds.extend(corners[i].point);
    }
    if (bounds.sizes().maxCoeff() <= chart_.pitch()) return note_face(corners, bounds, stock_->moves[triangle], found);
    if (note_even_face(corners, bounds, triangle, gauge, found)) return;
    const std::array whole{gauge.read(corners[0].point), gauge.read(corners[1].point), gauge.read(corners[2].point)};
    if (!divide_face(whole, triangle, gauge, found)) found.replaced.push_back(triangle);
  }

  [[nodiscard]] std::size_t samples_for(const Facet& facet) const {
    return std::size_t(facet.normal().norm() / (chart_.pitch() * chart_.pitch())) + 1;
  }

  /// Returns false, and notes nothing, unless a large face lies on the design or is untouched and evenly clear of it.
  bool note_even_face(std::array<Sample, 3> corners, const Box& bounds, std::size_t triangle, Gauge& gauge,
                      Notes& found) {
    const auto [a, b, c] = corners;
    const double least = std::min({a.distance, b.distance, c.distance}),
                 most = std::max({a.distance, b.distance, c.distance});
    const bool clear = least > terms_.tolerance && stock_->moves[triangle] == no_move;
    bool even = clear || std::max(most, -least) <= terms_.tolerance;
    const Facet facet(*stock_, triangle);
    const Vec3 normal = facet.normal().normalized();
    double tilt = 0;
    Facet::scatter(even ? samples_for(facet) : 0, 7 * triangle, [&](double of_b, double of_c) {
      if (!even) return;
      const Sample read = sample(gauge.read(facet.at(of_b, of_c)), normal);
      const double linear =
          corners[0].distance * (1 - of_b - of_c) + of_b * corners[1].distance + of_c * corners[2].distance;
      even = std::abs(read.distance - linear) < std::max(terms_.tolerance / 4, linear / 50);
      tilt = std::max(tilt, read.tilt);
    });
    for (Sample& corner : corners) corner.tilt = tilt;
    if (even) note_face(corners, bounds, stock_->moves[triangle], found);
    return even;
  }

  /// Returns whether the distance is linear over it. If not, its parts are added to the map.
  bool divide_face(std::array<Reading, 3> corners, std::size_t triangle, Gauge& gauge, Notes& found) {
    const double length = longest_edge_first(corners);
    const auto within = std::ranges::count_if(
        corners, [&](const Reading& corner) { return std::abs(corner.distance) <= terms_.tolerance; });
    // The distance to one triangle is convex.
    const bool settled =
        within == 3 && corners[0].triangle == corners[1].triangle && corners[0].triangle == corners[2].triangle;
    if (settled || length <= chart_.pitch() * (within % 3 == 0 ? 1.5 : 0.4)) {
      const Vec3 normal = Facet(*stock_, triangle).normal().normalized();
      std::array samples{sample(corners[0], normal), sample(corners[1], normal), sample(corners[2], normal)};
      for (Sample& corner : samples) corner.tilt = settled ? 0 : corner.tilt;
      note_face(samples, Box(corners[0].point).extend(corners[1].point).extend(corners[2].point),
                stock_->moves[triangle], found);
      return true;
    }
    const Reading middle = gauge.read((corners[0].point + corners[1].point) / 2);
    std::array<std::array<Reading, 3>, 2> halves{{{corners[0], middle, corners[2]}, {middle, corners[1], corners[2]}}};
    const std::array linear{divide_face(halves[0], triangle, gauge, found),
                            divide_face(halves[1], triangle, gauge, found)};
    const double bend = std::abs(middle.distance - (corners[0].distance + corners[1].distance) / 2);
    if (linear[0] && linear[1] && bend < std::max(terms_.tolerance / 2, std::abs(middle.distance) / 50)) return true;
    for (const std::size_t i : {0U, 1U}) {
      for (Reading& corner : halves[i]) corner.triangle = triangle;
      if (linear[i]) found.by.push_back(halves[i]);
    }
    return false;
  }

  void note_face(const std::array<Sample, 3>& corners, const Box& bounds, std::uint32_t move, Notes& found) {
    double nearest = HUGE_VAL, furthest = 0, tilt = 0;
    // A wall that an earlier move made may have its foot in a gouge, so a face that is only partly out is blamed last.
    const bool whole =
        std::ranges::all_of(corners, [&](const Sample& one) { return std::abs(one.distance) > terms_.tolerance; });
    for (const Sample& corner : corners) {
      nearest = std::min(nearest, std::abs(corner.distance));
      furthest = std::max(furthest, std::abs(corner.distance));
      tilt = std::max(tilt, corner.tilt);
      if (std::abs(corner.distance) > terms_.tolerance) {
        const Vec3 normal = (corners[1].point - corners[0].point).cross(corners[2].point - corners[0].point);
        const bool waste =
            corner.distance > 0 && move != no_move && (bounds_waste(corners, corner, normal) || is_apart(corner));
        const double depth = std::abs(corner.distance) - (whole ? 0 : 1e-6);
        note_sample(corner, {normal.norm() / 6, depth, corner.point, move}, waste, found);
        std::vector<std::uint32_t>& moves = found.moves[corner.distance > 0 ? 1 : 0];
        if (whole && !waste && (moves.empty() || moves.back() != move)) moves.push_back(move);
      } else {
        found.low = std::min(found.low, corner.distance);
        found.high = std::max(found.high, corner.distance);
      }
    }
    const double hidden =
        terms_.blur + tilt * std::max(terms_.resolution, std::min(bounds.sizes().maxCoeff(), 2 * chart_.pitch()) / 4);
    if (nearest > terms_.tolerance + hidden) return;
    unsigned marks = on_design;
    if (move != no_move && furthest + hidden > 1.5 * terms_.tolerance) marks |= rough;
    if (move != no_move && terms_.sharp(move)) marks |= sharp_made;
    const double margin = terms_.resolution + 2 * terms_.tolerance;
    chart_.mark({bounds.min().array() - margin, bounds.max().array() + margin}, marks);
  }

  /// A face that does not look away from the design, such as the far wall of a slot round it, bounds waste.
  [[nodiscard]] bool bounds_waste(const std::array<Sample, 3>& corners, const Sample& sample,
                                  const Vec3& normal) const {
    const auto& [a, b, c] = corners;
    const Vec3 rise = (b.distance - a.distance) * (c.point - a.point) - (c.distance - a.distance) * (b.point - a.point);
    const double steepest = design_.bounds.contains(sample.point) ? 1.1 : 0.5;
    return sample.tilt > steepest || rise.norm() > steepest * 0.8 * normal.norm();
  }

  /// Whether there is air between a sample and the design.
  [[nodiscard]] bool is_apart(const Sample& sample) const {
    if (sample.distance < 2 * chart_.pitch()) return false;
    const Vec3 foot = tree_.nearest(sample.point).point, way = (sample.point - foot) / sample.distance;
    return !stock_tree_.contains(foot + sample.distance / 2 * way) ||
           !stock_tree_.contains(foot + chart_.pitch() * way);
  }

  void note_sample(const Sample& sample, const Tally& tally, bool waste, Notes& found) const {
    const bool excess = sample.distance > 0;
    if (excess && (tally.move == no_move || waste)) {
      if (tally.move == no_move) found.untouched.add(tally);
      if (tally.move == no_move || sample.distance > 3 * terms_.resolution) found.beyond.extend(sample.point);
      return;
    }
    (excess ? found.excesses : found.gouges)[chart_.square_at(sample.point)].stock.add(tally);
  }

  /// Material over the design's outermost faces is the stock that holds it, unless a machined face says otherwise.
  void read_design(std::size_t triangle, Gauge& gauge, Notes& found) {
    const Facet facet(*design_.surface, triangle);
    if (seen_[triangle].load(std::memory_order_relaxed) && facet.bounds().sizes().maxCoeff() <= chart_.pitch()) return;
    const std::size_t count = samples_for(facet);
    const double area = facet.normal().norm() / 2 / double(count);
    const Vec3 normal = facet.normal().normalized();
    bool on_stock = true;  // the last sample, and so most likely the next
    Facet::scatter(count, 7 * triangle, [&](double of_b, double of_c) {
      const Vec3 point = facet.at(of_b, of_c);
      if (on_stock && stock_tree_.is_within(point, terms_.tolerance)) return;
      const Reading read = gauge.read(point);
      on_stock = std::abs(read.distance) <= terms_.tolerance;
      const bool in_front = std::abs(read.outward.dot(normal)) > 0.5;
      const double inset = (read.point - design_.bounds.min()).cwiseMin(design_.bounds.max() - read.point).minCoeff();
      if (on_stock) return;
      if (read.distance < 0 && inset <= terms_.tolerance) return note_cover(read, normal, area, found);
      (read.distance < 0 ? found.excesses : found.gouges)[chart_.square_at(read.point)].design.add(
          {area, std::abs(read.distance), read.point,
           in_front || read.distance > 0 ? stock_->moves[read.triangle] : no_move});
    });
  }

  /// Nothing holds a part by the face that looks at the spindle.
  void note_cover(const Reading& read, const Vec3& normal, double area, Notes& found) const {
    const double blur = stock_->moves[read.triangle] == no_move ? 0 : 1.5 * terms_.resolution;
    const bool uppermost = std::ranges::any_of(terms_.ups, [&](const Vec3& up) {
      return std::abs(normal.dot(up)) > 0.9 && up.dot(read.point - design_.bounds.center()) > 0 &&
             !design_.bounds.contains(read.point + 2 * terms_.tolerance * up);
    });
    if (uppermost && -read.distance > terms_.tolerance + blur) found.unfaced.add({area, -read.distance, read.point});
  }

  static constexpr double tilt_steps = 200;

  std::shared_ptr<const Mesh> stock_;
  TriangleTree stock_tree_;
  const Blank& design_;
  const TriangleTree& tree_;
  Terms terms_;
  Chart& chart_;
  std::vector<std::atomic<bool>> seen_;  // for each triangle of the design, whether the stock lies on it
  Buffer<float> distances_;
  Buffer<std::uint8_t> tilts_;
};

}  // namespace millstock::verify
