#include "output/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "input/text.hpp"
#include "job/cutting.hpp"
#include "output/escapes.hpp"

namespace millstock {
namespace {

std::string point_text(const Vec3& at) {
  const Vec3 shown = (at.array() * 1000).round() / 1000 + 0.0;  // never -0.000
  return fmt::format("X{:.3f} Y{:.3f} Z{:.3f}", shown.x(), shown.y(), shown.z());
}

std::string box_text(const Box& box) { return point_text(box.min()) + " to " + point_text(box.max()); }
std::string counted(std::size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

using KindCounts = std::array<std::size_t, finding_names.size()>;

KindCounts count_kinds(const Result& result) {
  KindCounts counts = {};
  for (const PlacedFinding& finding : result.findings) ++counts[std::size_t(finding.kind)];
  return counts;
}

void add_stock_facts(const Result& result, Table& facts) {
  const Simulation& stock = *result.simulation;
  facts.push_back({"stock", box_text(stock.blank().bounds)});
  facts.push_back({"cut", fmt::format("{} at {:g} mm, in {:.3f} s", model_names[std::size_t(stock.model())],
                                      stock.resolution(), result.cut_seconds)});
  facts.push_back({"removed", fmt::format("{:.3f} mm3", result.removed_volume)});
  if (const auto& left = result.measures)
    facts.push_back({"left", fmt::format("{:.3f} mm3 in {}", left->volume, counted(left->pieces, "piece"))});
  if (const auto& deviation = result.deviation) {
    facts.push_back({"deviation", fmt::format("deepest gouge {:.3f} mm, thickest excess {:.3f} mm",
                                              deviation->deepest_gouge, deviation->thickest_excess)});
    if (deviation->untouched_area > 0) {
      facts.push_back({"untouched", fmt::format("{:.1f} mm2 of the blank stands up to {:.3f} mm from the design",
                                                deviation->untouched_area, deviation->untouched_depth)});
    }
  }
}

std::string stickout_text(const Result& result, std::int32_t tool) {
  std::string text;
  for (const Stickout& stickout : result.stickouts) {
    if (stickout.tool != tool) continue;
    text += fmt::format("{}{:.2f} mm", text.empty() ? "" : ", ", std::ceil(stickout.least * 100 - 1e-6) / 100 + 0.0);
    if (stickout.given > 0) text += fmt::format(" (has {:g})", stickout.given);
  }
  return text;
}

/// Goes through a file once for all of its findings. Lines end as the interpreter takes them to.
void quote(std::string_view text, const std::vector<QuotedFinding*>& findings, std::uint32_t context) {
  std::multimap<std::uint32_t, QuotedFinding*> wanted;
  for (QuotedFinding* quoted : findings) {
    const std::uint32_t line = quoted->finding->place.line;
    for (std::uint32_t i = std::max(line, context + 1) - context; i <= line + context; ++i) wanted.emplace(i, quoted);
  }
  auto next = wanted.begin();
  for (Lines lines(text); next != wanted.end() && lines.next();) {
    for (; next != wanted.end() && next->first == lines.number(); ++next)
      next->second->lines.push_back({lines.number(), printable(lines.text(), 160)});
  }
}

}  // namespace

std::string clock_text(double seconds) {
  if (seconds < 59.95) return fmt::format("0:00:{:04.1f}", seconds);
  const double whole = std::round(seconds);
  return fmt::format("{:.0f}:{:02.0f}:{:02.0f}", std::floor(whole / 3600), std::floor(std::fmod(whole, 3600) / 60),
                     std::fmod(whole, 60));
}

std::string tool_text(std::int32_t tool) { return tool == no_tool ? "none" : fmt::format("T{}", tool); }

std::string place_text(const Place& place) {
  return place.line != 0 ? fmt::format("{}:{}", place.file, place.line) : place.file;
}

std::string verdict_reason(const Result& result) {
  std::vector<std::string> kinds;
  const KindCounts counts = count_kinds(result);
  for (std::size_t kind = 0; kind < counts.size(); ++kind) {
    if (counts[kind] > 0) kinds.push_back(fmt::format("{} {}", counts[kind], finding_names[kind]));
  }
  std::string found = kinds.empty()
                          ? fmt::format("no finding at a tolerance of {:g} mm", result.tolerance)
                          : fmt::format("{} ({})", counted(result.findings.size(), "finding"), fmt::join(kinds, ", "));
  switch (result.verdict) {
    case Verdict::pass:
      return found + (result.deviation ? "" : "; no design was compared");
    case Verdict::inconclusive:
      return kinds.empty() ? "the checks could not decide; see the warnings" : "the checks could not decide: " + found;
    case Verdict::unchecked:
      return result.stock_guessed ? "the stock was guessed, so nothing was checked" : "the checks were off";
    default:
      return found;
  }
}

std::string finding_details(const PlacedFinding& finding) {
  std::vector<std::string> parts;
  if (finding.tool != no_tool) parts.push_back(tool_text(finding.tool));
  if (finding.move != no_move) parts.push_back(clock_text(finding.time));
  parts.push_back(point_text(finding.position));
  // Past an axis's travel it may be in degrees, and the finding's text says which.
  if (finding.depth > 0 && finding.kind != FindingKind::travel)
    parts.push_back(fmt::format("{:.3f} mm deep", finding.depth));
  if (finding.area > 0) parts.push_back(fmt::format("{:.3f} mm2", finding.area));
  return fmt::to_string(fmt::join(parts, ", "));
}

Table facts_table(const Result& result) {
  const Totals& totals = result.totals;
  Table facts{{"moves", fmt::format("{} ({})", totals.moves, result.dialect)}};
  if (totals.max_feed > 0) {
    facts.push_back({"feed", fmt::format("{:.3f} mm at {:g} to {:g} mm/min", totals.feed_length, totals.min_feed,
                                         totals.max_feed)});
    facts.push_back({"bounds", box_text(totals.feed_bounds)});
  }
  facts.push_back({"rapid", fmt::format("{:.3f} mm", totals.rapid_length)});
  facts.push_back({"end", point_text(totals.end)});
  facts.push_back({"cycle time", clock_text(result.schedule->duration())});
  if (result.simulation) add_stock_facts(result, facts);
  return facts;
}

Table tool_table(const Result& result) {
  std::map<std::int32_t, double> times = result.tool_times;
  for (const Stickout& stickout : result.stickouts) times[stickout.tool];
  if (result.cutting) {
    for (const auto& [tool, load] : result.cutting->tools) times[tool];
  }
  Table table{{"tool", "time"}};
  if (result.cutting) table[0].insert(table[0].end(), {"cutting", "air cutting", "rapid", "removed"});
  if (!result.stickouts.empty()) table[0].emplace_back("least stickout");
  for (const auto& [tool, time] : times) {
    std::vector<std::string> row{tool_text(tool), clock_text(time)};
    if (result.cutting) {
      const auto found = result.cutting->tools.find(tool);
      const ToolLoad load = found != result.cutting->tools.end() ? found->second : ToolLoad{};
      row.insert(row.end(), {clock_text(load.cutting_time), clock_text(load.air_time), clock_text(load.rapid_time),
                             fmt::format("{:.1f} mm3", load.volume)});
    }
    if (!result.stickouts.empty()) row.push_back(stickout_text(result, tool));
    table.push_back(std::move(row));
  }
  return table;
}

Table operation_table(const Result& result, std::size_t limit) {
  Table table{{"operation", "tool", "start", "time"}};
  const std::vector<Operation>& all = result.operations;
  const auto add = [&](std::string name, std::string tool, std::size_t first, std::size_t last) {
    const double start = result.schedule->time_at(first);
    table.push_back(
        {std::move(name), std::move(tool), clock_text(start), clock_text(result.schedule->time_at(last) - start)});
  };
  for (const Operation& operation : std::span(all).first(std::min(limit, all.size())))
    add(printable(operation.name, 60), tool_text(operation.tool), operation.first, operation.last);
  if (all.size() > limit) add(fmt::format("and {} more", all.size() - limit), "", all[limit].first, all.back().last);
  return table;
}

std::vector<QuotedFinding> quote_findings(const Result& result, std::size_t limit, std::uint32_t context) {
  const KindCounts counts = count_kinds(result);
  KindCounts shares = {};
  for (std::size_t left = std::min(limit, result.findings.size()), kind = 0; left > 0;
       kind = (kind + 1) % counts.size()) {
    if (shares[kind] == counts[kind]) continue;
    ++shares[kind];
    --left;
  }
  std::vector<QuotedFinding> chosen;
  for (std::size_t i = 0; i < result.findings.size(); ++i) {
    if (std::size_t& share = shares[std::size_t(result.findings[i].kind)]; share > 0) {
      --share;
      chosen.push_back({&result.findings[i], i + 1, {}});
    }
  }
  std::map<std::string, std::vector<QuotedFinding*>> by_file;
  for (QuotedFinding& quoted : chosen) {
    if (quoted.finding->place.line != 0) by_file[quoted.finding->place.file].push_back(&quoted);
  }
  for (const auto& [path, findings] : by_file) quote(result.job->inputs.find(path).bytes.text, findings, context);
  return chosen;
}

std::string more_findings(const Result& result, std::size_t shown) {
  return fmt::format("and {}; the JSON result lists them all", counted(result.findings.size() - shown, "more finding"));
}

}  // namespace millstock
