// Runs a job from its files to its cut stock.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "job/job.hpp"
#include "millstock/geometry/mesh.hpp"
#include "millstock/simulation/playlist.hpp"
#include "millstock/verify/collisions.hpp"
#include "millstock/verify/deviation.hpp"
#include "millstock/verify/finding.hpp"

namespace millstock {

enum class Goal { path, blank, stock, mesh };

/// A finding, with where and when its move is.
struct PlacedFinding : Finding {
  Place place;
  std::vector<Place> callers;  ///< The lines that led to it, innermost first.
  std::int32_t tool = no_tool;
  double time = 0;  ///< Seconds from the start of the job.
};

struct Cutting;

struct Result {
  std::shared_ptr<const Job> job;  ///< With every file that it read.
  Goal goal = Goal::path;
  std::shared_ptr<const Program> program;
  Totals totals;
  std::shared_ptr<const Schedule> schedule;
  std::vector<Operation> operations;
  std::map<std::int32_t, double> tool_times;  ///< Seconds, by number.
  std::string dialect;
  std::vector<std::string> warnings;

  std::optional<Simulation> simulation, uncut;  ///< From `Goal::blank` on.
  std::vector<Clamping> passes;
  Model likely_model = Model::automatic;
  std::shared_ptr<const Cutting> cutting;  ///< If the job asks.
  std::string simd, backend;
  bool stock_guessed = false;
  Verdict verdict = Verdict::unchecked;
  std::vector<PlacedFinding> findings;  ///< In the order of their moves.
  std::vector<Stickout> stickouts;
  std::optional<Deviation> deviation;  ///< If the job has a design.
  double tolerance = default_tolerance;
  double removed_volume = 0;
  std::shared_ptr<const Mesh> mesh;  ///< For `Goal::mesh`.
  std::optional<Measures> measures;  ///< With a mesh, or if the job asks.
  double parse_seconds = 0, cut_seconds = 0, mesh_seconds = 0, compare_seconds = 0;
};

Result run_job(const Job& job, Goal goal, const Control& control);

/// One object, with the keys that docs/jobs.md lists.
std::string to_json(const Result& result);

}  // namespace millstock
