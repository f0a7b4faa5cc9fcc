#include <nlohmann/json.hpp>

#include "job/cutting.hpp"

namespace millstock {
namespace {

using Json = nlohmann::ordered_json;

Json point(const Vec3& at) { return {at.x(), at.y(), at.z()}; }
Json corners(const Box& box) { return box.isEmpty() ? Json() : Json::array({point(box.min()), point(box.max())}); }

Json tool_number(std::int32_t tool) { return tool == no_tool ? Json() : Json(tool); }

Json operations(const Result& result) {
  Json list = Json::array();
  for (const Operation& operation : result.operations) {
    const Place place = result.program->place(operation.first);
    const double start = result.schedule->time_at(operation.first);
    list.push_back({{"name", operation.name},
                    {"tool", tool_number(operation.tool)},
                    {"file", place.file},
                    {"line", place.line},
                    {"start", start},
                    {"time", result.schedule->time_at(operation.last) - start}});
  }
  return list;
}

Json tool_times(const Result& result) {
  Json list = Json::array();
  for (const auto& [tool, time] : result.tool_times) list.push_back({{"tool", tool_number(tool)}, {"time", time}});
  return list;
}

Json cutting(const Cutting& data) {
  Json tools = Json::array();
  for (const auto& [tool, load] : data.tools) {
    tools.push_back({{"tool", tool_number(tool)},
                     {"volume", load.volume},
                     {"cutting_time", load.cutting_time},
                     {"air_time", load.air_time},
                     {"rapid_time", load.rapid_time}});
  }
  return {{"rows", data.bites.size()}, {"correction", data.correction}, {"tools", tools}};
}

Json findings(const Result& result) {
  Json list = Json::array();
  for (const PlacedFinding& finding : result.findings) {
    Json callers = Json::array();
    for (const Place& caller : finding.callers) callers.push_back({{"file", caller.file}, {"line", caller.line}});
    list.push_back({{"kind", finding_names[std::size_t(finding.kind)]},
                    {"file", finding.place.file},
                    {"line", finding.place.line},
                    {"last_line",
                     finding.last_move != no_move ? result.program->place(finding.last_move).line : finding.place.line},
                    {"tool", finding.tool != no_tool ? Json(finding.tool) : Json()},
                    {"time", finding.time},
                    {"move", finding.move != no_move ? Json(finding.move) : Json()},
                    {"position", point(finding.position)},
                    {"contact", point(finding.contact)},
                    {"depth", finding.depth},
                    {"area", finding.area},
                    {"text", finding.text},
                    {"call_stack", callers}});
  }
  return list;
}

Json stickouts(const Result& result) {
  Json list = Json::array();
  for (const auto& [tool, given, least] : result.stickouts)
    list.push_back({{"tool", tool}, {"stickout", given > 0 ? Json(given) : Json()}, {"least", least}});
  return list;
}

Json deviation(const Deviation& found) {
  return {{"deepest_gouge", found.deepest_gouge},
          {"thickest_excess", found.thickest_excess},
          {"untouched_area", found.untouched_area},
          {"untouched_depth", found.untouched_depth}};
}

}  // namespace

std::string to_json(const Result& result) {
  const Totals& totals = result.totals;
  Json json{{"moves", totals.moves},
            {"feed_length", totals.feed_length},
            {"rapid_length", totals.rapid_length},
            {"cycle_time", result.schedule->duration()},
            {"operations", operations(result)},
            {"tool_times", tool_times(result)},
            {"feed_range", totals.max_feed > 0 ? Json{totals.min_feed, totals.max_feed} : Json()},
            {"feed_bounds", corners(totals.feed_bounds)},
            {"end", point(totals.end)},
            {"dialect", result.dialect},
            {"warnings", result.warnings}};
  if (result.simulation) {
    const Simulation& stock = *result.simulation;
    const std::optional<Measures>& measures = result.measures;
    json.update(Json{{"model", model_names[std::size_t(stock.model())]},
                     {"backend", result.backend},
                     {"simd", result.simd},
                     {"resolution", stock.resolution()},
                     {"stock_bounds", corners(stock.blank().bounds)},
                     {"removed_volume", result.removed_volume},
                     {"cutting", result.cutting ? cutting(*result.cutting) : Json()},
                     {"volume", measures ? Json(measures->volume) : Json()},
                     {"bounds", measures ? corners(measures->bounds) : Json()},
                     {"pieces", measures ? Json(measures->pieces) : Json()},
                     {"verdict", verdict_names[std::size_t(result.verdict)]},
                     {"tolerance", result.tolerance},
                     {"findings", findings(result)},
                     {"stickouts", stickouts(result)},
                     {"deviation", result.deviation ? deviation(*result.deviation) : Json()}});
  }
  json["seconds"] = {{"parse", result.parse_seconds},
                     {"cut", result.cut_seconds},
                     {"mesh", result.mesh_seconds},
                     {"compare", result.compare_seconds}};
  if (result.cutting) json["seconds"]["cutting_data"] = result.cutting->seconds;
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace millstock
