// A stock, its tools, where it stands, and the count of the moves that it has been cut with.
#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "millstock/path/linearize.hpp"
#include "millstock/simulation/shares.hpp"
#include "millstock/simulation/stock.hpp"
#include "millstock/simulation/tool_ranges.hpp"
#include "millstock/stock/voxel/segments.hpp"
#include "millstock/tool/shapes.hpp"

namespace millstock {

/// A `Program`, a `std::vector<Move>`, or a view of a host's own array.
template <class T>
concept Moves = requires(const T& moves, std::size_t index) {
  { moves.size() } -> std::convertible_to<std::size_t>;
  { moves[index] } -> std::convertible_to<Move>;
};

inline constexpr double default_tolerance = 0.01;

struct SimulationOptions {
  double resolution;
  double chord_tolerance = 0;  ///< 0 takes the default.
  /// `automatic` is a heightfield for as long as that is exact, and is then replayed as voxels.
  Model model = Model::automatic;
  const Kernels* kernels = nullptr;  ///< Null for the scalar ones.
  const Backend* backend = nullptr;  ///< Null for the processor.
};

/// A copy is a cheap snapshot. Meshes and measures are in the blank's frame, wherever it has been placed.
class Simulation {  // NOLINT(bugprone-exception-escape): as for `Stock`
 public:
  Simulation(const Blank& blank, const SimulationOptions& options, const Control& control = {})
      : chord_tolerance_(chord_tolerance_of(options)),
        stock_(blank, options.resolution, chord_tolerance_ / 2, options.model, options.kernels, options.backend,
               {control, Stage::cut, 0, 0}) {}

  /// Takes up a stock that was saved. Its tools and its placement are still to be set.
  Simulation(Stock stock, double chord_tolerance, std::size_t moves_cut, std::vector<ToolRange> tool_ranges)
      : chord_tolerance_(chord_tolerance),
        stock_(std::move(stock)),
        tool_ranges_(std::move(tool_ranges)),
        moves_cut_(moves_cut) {}

  [[nodiscard]] const Stock& stock() const { return stock_; }
  [[nodiscard]] const Blank& blank() const { return stock_.blank(); }
  [[nodiscard]] double resolution() const { return stock_.resolution(); }
  [[nodiscard]] Model model() const { return stock_.is_voxels() ? Model::voxel : Model::heightfield; }
  [[nodiscard]] std::span<const Cutter> cutters() const { return cutters_; }
  [[nodiscard]] std::size_t moves_cut() const { return moves_cut_; }
  [[nodiscard]] const std::vector<ToolRange>& tool_ranges() const { return tool_ranges_; }
  [[nodiscard]] double chord_tolerance() const { return chord_tolerance_; }
  [[nodiscard]] std::int32_t first_tool() const { return first_tool_; }
  [[nodiscard]] Eigen::Isometry3d placement() const {
    return to_blank_ ? to_blank_->inverse() : Eigen::Isometry3d::Identity();
  }

  /// The first tool comes first.
  [[nodiscard]] std::vector<Tool> tools() const {
    std::vector<Tool> all;
    for (const auto& [number, loaded] : tools_)
      all.insert(number == first_tool_ ? all.begin() : all.end(), *loaded.tool);
    return all;
  }

  [[nodiscard]] Mesh mesh(const Control& control = {}) const { return stock_.mesh(control); }
  [[nodiscard]] double removed_volume(const Control& control = {}) const { return stock_.removed_volume(control); }
  [[nodiscard]] Measures measure(const Control& control = {}) const { return millstock::measure(mesh(control)); }

  /// Of what is left. A mesh blank's shells may overlap, so there it costs a mesh.
  [[nodiscard]] double volume(const Control& control = {}) const {
    return blank().surface ? measure(control).volume : blank().volume - removed_volume(control);
  }

  /// Replaces the tool of the same number. The first tool serves moves that name none.
  void set_tool(const Tool& tool) {
    const std::array made{make_cutter(tool), make_cutter(tool, true)};
    if (tools_.empty()) first_tool_ = tool.number;
    cutters_.insert(cutters_.end(), made.begin(), made.end());
    tools_[tool.number] = {std::uint32_t(cutters_.size() - 2), std::hypot(made[1].length, made[1].radius_at(HUGE_VAL)),
                           std::make_shared<const Tool>(tool)};
  }

  /// Moves the stock: `placement` leads from the blank's frame to that of the moves that follow. It is the moves
  /// that are turned, so no accuracy is lost.
  void place(const Eigen::Isometry3d& placement) {
    check_point(placement.translation(), "placement");
    if (!placement.linear().isUnitary(1e-6) || !(placement.linear().determinant() > 0))
      throw Error("a placement must be a rotation and a shift");
    Eigen::Isometry3d back = placement.inverse();
    back.linear() =
        back.linear().unaryExpr([](double x) { return std::abs(x - std::round(x)) < 1e-12 ? std::round(x) : x; });
    to_blank_ = back.matrix().isIdentity(0) ? std::nullopt : std::optional(back);
  }

  /// Calls `visit(pose, cutter, index, move)` at the end of each segment that cutting the moves would take, in the
  /// blank's frame. The cutter counts in `cutters()`, or is `no_cutter` where the tool jumps to the start of a move.
  template <Moves T, class Visit>
  void trace(const T& moves, const Task& task, const Visit& visit, const Trim& trim = {}) const {
    std::size_t i = 0;
    try {
      std::optional<Pose> last;
      const Loaded* loaded = nullptr;
      for (std::int32_t tool = no_tool; i < moves.size(); ++i) {
        if (i % 65536 == 0) task.report(0);
        const Move& move = moves[i];
        if (!move.travels() || move.to_assumed) continue;
        check_move(move);
        if (std::exchange(tool, move.tool) != move.tool || loaded == nullptr) loaded = tool_for(move);
        if (loaded == nullptr) continue;
        const auto add = [&](const Pose& pose, std::uint32_t cutter) {
          visit(to_blank_ ? Pose{*to_blank_ * pose.tip, to_blank_->linear() * pose.axis} : pose, cutter, i, move);
        };
        const std::uint32_t cutter = loaded->cutter + (move.upright() && !finite_ ? 0 : 1);
        const Pose end{move.to, move.to_axis}, start = move.from_assumed ? end : Pose{move.from, move.from_axis};
        if (!last || last->tip != start.tip || last->axis != start.axis) add(start, no_cutter);
        const Trim part{i == 0 ? trim.from : 0, i + 1 == moves.size() ? trim.to : 1};
        if (move.from_assumed) {
          if (part.to == 1) add(end, cutter);  // the tool came in along its axis
        } else if (part.from > 0 || part.to < 1) {
          linearize(move, part, chord_tolerance_, loaded->reach,
                    [&](const Pose& pose, bool cuts) { add(pose, cuts ? cutter : no_cutter); });
        } else {
          linearize(move, chord_tolerance_, loaded->reach, [&](const Pose& pose) { add(pose, cutter); });
        }
        last = end;
      }
    } catch (const Error& error) {
      throw error.fault() == Fault::bad_input ? error.at(place_of(moves, i)) : error;
    }
  }

  /// The last fraction, up to this one, where a cut may stop and later go on without a trace. The parts of a segment
  /// do not add up to it if it turns the tool, which is swept only to a tolerance; nor if it ramps, for in a
  /// heightfield the tool's end leaves a wall where it stops.
  [[nodiscard]] double last_joint(const Move& move, double fraction) const {
    const auto tool = tools_.find(move.tool == no_tool ? first_tool_ : move.tool);
    if (!move.travels() || move.from_assumed || tool == tools_.end()) return fraction;
    const Vec3 span = move.bounds().sizes();
    const bool turns = move.swings() || move.from_axis != move.to_axis;
    const bool ramps = move.upright() && span.z() > 0 && span.head<2>().maxCoeff() > 0;
    if (!turns && !ramps) return fraction;
    return millstock::last_joint(move, fraction, chord_tolerance_, tool->second.reach);
  }

  /// Sets the id of the next move: ahead, to pass over some; or back by one, to cut more of the last.
  void number_from(std::size_t id) { moves_cut_ = id; }

  /// Cuts all of the moves or, if it throws, none. They get the ids that follow those of earlier calls.
  template <Moves T>
  void cut(const T& moves, const Control& control = {}, const Trim& trim = {}) {
    if (moves.size() >= no_move - moves_cut_) throw Error("a stock takes at most 4294967294 moves");
    std::optional<Stock> before;  // taken only if there is more than one batch
    Task task{control, Stage::cut};
    std::optional<detail::Traced> shared = stock_.backend() != nullptr && trim.from == 0 && trim.to == 1
                                               ? trace_in_shares(moves, task.part(0, 0))
                                               : std::nullopt;
    detail::Traced traced = shared ? std::move(*shared) : detail::Traced{};
    Batch& batch = traced.batch;
    const std::vector<ToolRange>& ranges = traced.ranges;
    try {
      const auto add = [&](const Pose& pose, std::uint32_t cutter, std::size_t i, const Move& move) {
        if (batch.path.size() == max_batch) {
          if (!before) before = stock_;
          check_log_fits(stock_.log_bytes_beyond(*before), control);
          task.begin = cut_full_batch(batch, {control, Stage::cut, task.begin, double(i) / double(moves.size())});
        }
        extend(traced, pose, i, move.tool, cutter);
      };
      if (!shared) {
        batch.path.reserve(std::min(moves.size() + 1 + moves.size() / 8, max_batch));
        trace(moves, task, add, trim);
      }
      tool_ranges_.reserve(std::bit_ceil(tool_ranges_.size() + ranges.size()));
      stock_.cut(std::move(batch), cutters_, task);
    } catch (...) {
      if (before) stock_ = std::move(*before);
      throw;
    }
    moves_cut_ += moves.size();
    for (const ToolRange& range : ranges) {
      if (tool_ranges_.empty() || tool_ranges_.back().tool != range.tool) tool_ranges_.push_back(range);
    }
  }

  /// Removes another solid, taking the frames of their blanks to be the same. The new surfaces name no move.
  void subtract(const Simulation& other, const Control& control = {}) {
    stock_.subtract(other.mesh(control), cutters_, {control, Stage::cut});
  }

  /// The part of the stock that is within a window, cut afresh at another resolution. It has the same tools and ids.
  [[nodiscard]] Simulation recut(const Box& window, double resolution, const Control& control = {}) const {
    Simulation part = *this;
    part.stock_ = stock_.recut(window, resolution, cutters_, {control, Stage::cut});
    return part;
  }

  /// The space that this stock's tools would sweep on the moves, as an uncut solid with no tools. Here even an
  /// upright tool with no stickout ends after eight diameters.
  template <Moves T>
  [[nodiscard]] Simulation swept(const T& moves, const Control& control = {}) const {
    Box bounds;
    for (std::size_t i = 0; i < moves.size(); ++i) {
      if (const Move& move = moves[i]; move.travels() && !move.to_assumed) bounds.extend(move.bounds());
    }
    if (bounds.isEmpty()) throw Error("no move goes anywhere, so nothing is swept");
    double margin = 0;
    for (const auto& [number, tool] : tools_)
      margin = std::max(margin, cutters_[tool.cutter + 1].length + cutters_[tool.cutter + 1].radius_at(HUGE_VAL));
    if (to_blank_) bounds.transform(*to_blank_);
    margin += 4 * voxel::brick_size * resolution();
    const SimulationOptions options{resolution(), chord_tolerance_, Model::voxel, &stock_.kernels(), stock_.backend()};
    Simulation mould = *this;
    mould.stock_ =
        Simulation(Blank::box(bounds.min().array() - margin, bounds.max().array() + margin), options, control).stock_;
    mould.finite_ = true;
    mould.cut(moves, control);
    const auto cavity = std::make_shared<const Mesh>(mould.stock_.cavity_mesh(control));
    if (cavity->triangles.empty())
      throw Error("what the moves sweep is thinner than a cell", "Use a smaller resolution.");
    return {Blank::mesh(cavity), options, control};
  }

 private:
  /// Waypoints. Pruning works within a batch, so a batch is as large as is cheap to hold.
  static constexpr std::size_t max_batch = std::size_t{1} << 22;

  struct Loaded {
    std::uint32_t cutter;  ///< When upright. The next is for when it is tilted.
    double reach;          ///< From the tip to the furthest point that cuts while the tool is tilted.
    std::shared_ptr<const Tool> tool;
  };

  static double chord_tolerance_of(const SimulationOptions& options) {
    check_resolution(options.resolution);
    if (options.chord_tolerance == 0) return default_chord_tolerance(options.resolution, default_tolerance);
    if (options.chord_tolerance >= 1e-6) return options.chord_tolerance;
    throw Error(message("chord tolerance ", options.chord_tolerance, " is not at least 0.000001 mm"));
  }

  /// Notes what a heightfield cannot hold, unless it stays in the air.
  void extend(detail::Traced& traced, const Pose& pose, std::size_t index, std::int32_t tool,
              std::uint32_t cutter) const {
    auto& [batch, ranges] = traced;
    const auto move = std::uint32_t(moves_cut_ + index);
    if (ranges.empty() || ranges.back().tool != tool) ranges.push_back({move, tool});
    if (cutter != no_cutter && !batch.needs_voxels &&
        (!batch.axes.empty() || pose.axis != Vec3::UnitZ() || cutters_[cutter].undercuts)) {
      const Pose from{batch.path.back().tip, axis_at(batch.axes, batch.path.size() - 1)};
      const bool tilted = from.axis != Vec3::UnitZ() || pose.axis != Vec3::UnitZ();
      if (tilted || cutters_[cutter].undercuts) {
        batch.needs_voxels = !voxel::reach_of(cutters_[cutter], from, pose, blank().bounds).isEmpty();
        if (!batch.needs_voxels) cutter = no_cutter;
      }
      if (batch.needs_voxels && !stock_.holds_any_shape())
        throw Stock::needs_voxels(tilted ? "a tilted tool" : "an undercut");
    }
    batch.add({pose.tip, move, cutter}, pose.axis);
  }

  template <Moves T>
  [[nodiscard]] std::optional<detail::Traced> trace_in_shares(const T& moves, const Task& task) const {
    return detail::trace_in_shares(
        moves, max_batch, task, [&](const auto& share, std::size_t room, detail::Traced& traced) {
          trace(share, {Control{}, Stage::cut},
                [&](const Pose& pose, std::uint32_t cutter, std::size_t i, const Move& move) {
                  if (traced.batch.path.size() == room) throw Error("the moves make more than one batch");
                  extend(traced, pose, share.first + i, move.tool, cutter);
                });
        });
  }

  static void check_log_fits(std::size_t bytes, const Control& control) {
    if (bytes <= control.memory_limit / 4) return;
    throw Error(Fault::memory, "the moves make more segments than can fit in memory",
                "Use a larger chord tolerance, or look for an arc with too many turns.");
  }

  /// Starts the next batch where this one ends, and returns the progress so far.
  double cut_full_batch(Batch& batch, const Task& task) {
    Batch next;
    next.add({batch.path.back().tip, no_move, no_cutter}, axis_at(batch.axes, batch.path.size() - 1));
    stock_.cut(std::exchange(batch, std::move(next)), cutters_, task);
    return task.end;
  }

  /// Null if the spindle is empty and stays clear, which is how programs park with tool 0.
  [[nodiscard]] const Loaded* tool_for(const Move& move) const {
    const std::int32_t number = move.tool == no_tool ? first_tool_ : move.tool;
    if (const auto found = tools_.find(number); found != tools_.end()) return &found->second;
    const double top = to_blank_ ? blank().bounds.transformed(to_blank_->inverse()).max().z() : blank().top();
    if (move.tool <= 0 && move.kind == MoveKind::rapid &&
        (move.from_assumed ? move.to : move.bounds().min()).z() >= top)
      return nullptr;
    throw Error(move.tool == no_tool ? "no tool is defined" : message("tool ", number, " is not defined"),
                message("Add it: a [[tool]] in a job file, or --tool ", number, ":flat:6 for a 6 mm end mill."));
  }

  template <Moves T>
  static Place place_of(const T& moves, std::size_t index) {
    if constexpr (requires { moves.place(index); }) {
      return moves.place(index);
    } else {
      return {message("moves[", index, "]")};
    }
  }

  double chord_tolerance_;
  Stock stock_;
  std::optional<Eigen::Isometry3d> to_blank_;
  std::vector<Cutter> cutters_;  // only grows, for the stock may replay with an earlier one
  std::map<std::int32_t, Loaded> tools_;
  std::int32_t first_tool_ = 1;
  bool finite_ = false;  // whether upright tools end, as tilted ones do
  std::vector<ToolRange> tool_ranges_;
  std::size_t moves_cut_ = 0;
};

}  // namespace millstock
