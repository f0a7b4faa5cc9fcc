#include "job/loose_pieces.hpp"

#include <algorithm>

#include "millstock/verify/pieces.hpp"

namespace millstock {
namespace {

/// Finds the moves that part a stock, by halving the program.
class PieceFinder {
 public:
  std::vector<Finding> findings;

  PieceFinder(std::span<const Clamping> passes, const Control& control) : passes_(passes), control_(control) {}

  [[nodiscard]] std::vector<StockPiece> pieces_of(const Simulation& simulation) const {
    const Task task{control_, Stage::check};
    const Stock& stock = simulation.stock();
    return stock.is_voxels() ? find_pieces(*stock.voxels(), task) : find_pieces(*stock.heightfield(), task);
  }

  /// `start` is the stock before move `first`, and `after` are the pieces before move `end`.
  void between(const Program& program, const Simulation& start, std::size_t first, std::size_t end,
               const std::vector<StockPiece>& before, const std::vector<StockPiece>& after) {
    constexpr std::size_t most = 100;
    if (after.size() <= before.size() || findings.size() == most) return;
    if (end - first == 1) {
      const auto is_new = [&](const StockPiece& piece) {
        return std::ranges::none_of(before, [&](const StockPiece& old) { return old.bounds.isApprox(piece.bounds); });
      };
      const auto piece = std::find_if(after.rbegin(), after.rend() - 1, is_new);
      findings.push_back({FindingKind::loose_piece, "a piece of " + size_of(*piece) + " is cut loose",
                          std::uint32_t(first), std::uint32_t(first), 1, program[first].to, piece->bounds.center()});
      return;
    }
    const std::size_t middle = (first + end) / 2;
    Simulation half_way = start;
    cut_moves(half_way, passes_, first, middle, control_);
    const std::vector<StockPiece> then = pieces_of(half_way);
    between(program, start, first, middle, before, then);
    between(program, half_way, middle, end, then, after);
  }

  static std::string size_of(const StockPiece& piece) {
    const Vec3 size = (piece.bounds.sizes() * 10).array().round() / 10;
    return message(size.x(), " x ", size.y(), " x ", size.z(), " mm");
  }

 private:
  std::span<const Clamping> passes_;
  const Control& control_;
};

/// A heightfield stays whole until it is cut through.
bool may_come_apart(const Simulation& simulation, std::span<const Work> works) {
  return simulation.model() == Model::voxel || std::ranges::any_of(works, [&](const Work& work) {
           const double bottom = simulation.blank().bounds.transformed(work.placement).min().z();
           return std::ranges::any_of(work.totals.tools,
                                      [&](const auto& use) { return use.second.lowest < bottom + 0.001; });
         });
}

}  // namespace

std::vector<Finding> check_pieces(const Job& job, std::span<const Work> works, const Control& control, Result& result) {
  const Simulation& uncut = *result.uncut;
  if (!may_come_apart(*result.simulation, works)) return {};
  PieceFinder finder(result.passes, control);
  const std::vector<StockPiece> after = finder.pieces_of(*result.simulation);
  if (after.size() <= 1) return {};
  const std::vector<StockPiece> before = finder.pieces_of(uncut);
  if (job.loose_pieces_fail) {
    finder.between(*result.program, uncut, 0, result.program->size(), before, after);
  } else if (after.size() > before.size()) {
    const Vec3 at = (after[1].bounds.center() * 10).array().round() / 10 + 0.0;
    result.warnings.push_back(message("the stock is cut into ", after.size(), " pieces; the second largest, of ",
                                      PieceFinder::size_of(after[1]), ", is loose at (", at.x(), ", ", at.y(), ", ",
                                      at.z(), "). With loose_pieces = \"fail\", each is a finding with its line"));
  }
  return std::move(finder.findings);
}

}  // namespace millstock
