#include <array>
#include <functional>

#include "job/cutting.hpp"
#include "output/json_text.hpp"

namespace millstock {
namespace {

JsonText point(const Vec3& at) { return JsonText::array(at, std::identity()); }
JsonText corners(const Box& box) {
  return box.isEmpty() ? JsonText() : JsonText::array(std::array{box.min(), box.max()}, point);
}

JsonText tool_number(std::int32_t tool) { return tool == no_tool ? JsonText() : tool; }

JsonText operations(const Result& result) {
  return JsonText::array(result.operations, [&](const Operation& operation) {
    const Place place = result.program->place(operation.first);
    const double start = result.schedule->time_at(operation.first);
    return JsonText::object({{"name", operation.name},
                             {"tool", tool_number(operation.tool)},
                             {"file", place.file},
                             {"line", place.line},
                             {"start", start},
                             {"time", result.schedule->time_at(operation.last) - start}});
  });
}

JsonText tool_times(const Result& result) {
  return JsonText::array(result.tool_times, [](const auto& entry) {
    const auto& [tool, time] = entry;
    return JsonText::object({{"tool", tool_number(tool)}, {"time", time}});
  });
}

JsonText cutting(const Cutting& data) {
  const JsonText tools = JsonText::array(data.tools, [](const auto& entry) {
    const auto& [tool, load] = entry;
    return JsonText::object({{"tool", tool_number(tool)},
                             {"volume", load.volume},
                             {"cutting_time", load.cutting_time},
                             {"air_time", load.air_time},
                             {"rapid_time", load.rapid_time}});
  });
  return JsonText::object({{"rows", data.bites.size()}, {"correction", data.correction}, {"tools", tools}});
}

JsonText findings(const Result& result) {
  const auto place = [](const Place& at) { return JsonText::object({{"file", at.file}, {"line", at.line}}); };
  return JsonText::array(result.findings, [&](const PlacedFinding& finding) {
    return JsonText::object({{"kind", finding_names[std::size_t(finding.kind)]},
                             {"file", finding.place.file},
                             {"line", finding.place.line},
                             {"last_line", finding.last_move != no_move ? result.program->place(finding.last_move).line
                                                                        : finding.place.line},
                             {"tool", tool_number(finding.tool)},
                             {"time", finding.time},
                             {"move", finding.move != no_move ? finding.move : JsonText()},
                             {"position", point(finding.position)},
                             {"contact", point(finding.contact)},
                             {"depth", finding.depth},
                             {"area", finding.area},
                             {"text", finding.text},
                             {"call_stack", JsonText::array(finding.callers, place)}});
  });
}

JsonText stickout(const Stickout& of) {
  return JsonText::object({{"tool", of.tool}, {"stickout", of.given > 0 ? of.given : JsonText()}, {"least", of.least}});
}

JsonText deviation(const Deviation& found) {
  return JsonText::object({{"deepest_gouge", found.deepest_gouge},
                           {"thickest_excess", found.thickest_excess},
                           {"untouched_area", found.untouched_area},
                           {"untouched_depth", found.untouched_depth}});
}

JsonText seconds(const Result& result) {
  JsonText::Members stages{{"parse", result.parse_seconds},
                           {"cut", result.cut_seconds},
                           {"mesh", result.mesh_seconds},
                           {"compare", result.compare_seconds}};
  if (result.cutting) stages.emplace_back("cutting_data", result.cutting->seconds);
  return JsonText::object(stages);
}

}  // namespace

std::string to_json(const Result& result) {
  const Totals& totals = result.totals;
  const std::array feeds{totals.min_feed, totals.max_feed};
  JsonText::Members all{{"moves", totals.moves},
                        {"feed_length", totals.feed_length},
                        {"rapid_length", totals.rapid_length},
                        {"cycle_time", result.schedule->duration()},
                        {"operations", operations(result)},
                        {"tool_times", tool_times(result)},
                        {"feed_range", totals.max_feed > 0 ? JsonText::array(feeds, std::identity()) : JsonText()},
                        {"feed_bounds", corners(totals.feed_bounds)},
                        {"end", point(totals.end)},
                        {"dialect", result.dialect},
                        {"warnings", JsonText::array(result.warnings, std::identity())}};
  if (result.simulation) {
    const Simulation& stock = *result.simulation;
    const std::optional<Measures>& measures = result.measures;
    all.insert(all.end(), {{"model", model_names[std::size_t(stock.model())]},
                           {"backend", result.backend},
                           {"simd", result.simd},
                           {"resolution", stock.resolution()},
                           {"stock_bounds", corners(stock.blank().bounds)},
                           {"removed_volume", result.removed_volume},
                           {"cutting", result.cutting ? cutting(*result.cutting) : JsonText()},
                           {"volume", measures ? measures->volume : JsonText()},
                           {"bounds", measures ? corners(measures->bounds) : JsonText()},
                           {"pieces", measures ? measures->pieces : JsonText()},
                           {"verdict", verdict_names[std::size_t(result.verdict)]},
                           {"tolerance", result.tolerance},
                           {"findings", findings(result)},
                           {"stickouts", JsonText::array(result.stickouts, stickout)},
                           {"deviation", result.deviation ? deviation(*result.deviation) : JsonText()}});
  }
  all.emplace_back("seconds", seconds(result));
  return JsonText::object(all).text();
}

}  // namespace millstock
