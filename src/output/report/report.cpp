#include "output/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "output/escapes.hpp"
#include "output/palette.hpp"
#include "output/report/deviation_scale.hpp"
#include "output/report/gallery.hpp"
#include "output/report/plot.hpp"
#include "output/report/style.hpp"

namespace millstock {
namespace {

using namespace report;

constexpr std::size_t findings_on_page = 200, operations_on_page = 200, warnings_on_page = 100;

/// A stock whose cells are much smaller than a pixel is cut again, which costs less than its mesh would.
std::shared_ptr<const Mesh> mesh_to_draw(const Result& result, const Control& control) {
  const Simulation& stock = *result.simulation;
  const Vec3 size = stock.blank().bounds.sizes();
  const double narrowest = stock.model() == Model::voxel ? size.minCoeff() : size.head<2>().minCoeff();
  const double enough = std::min(size.norm() / 1200, narrowest / 10);
  if (enough < 1.5 * stock.resolution()) return result.mesh ? result.mesh : std::make_shared<Mesh>(stock.mesh(control));
  Simulation coarse(stock.blank(), {enough, 0, stock.model(), &stock.stock().kernels()}, control);
  for (const Clamping& pass : result.passes) {
    pass.set_up(coarse);
    coarse.cut(pass.moves, control);
  }
  return std::make_shared<Mesh>(coarse.mesh(control));
}

bool is_region(const Finding& finding) {
  return finding.kind == FindingKind::gouge || finding.kind == FindingKind::excess;
}

std::string table_html(const Table& table, bool headed_rows) {
  std::string html = "<table>";
  for (const auto& row : table) {
    html += "<tr>";
    for (const std::string& cell : row) {
      const bool heading = headed_rows ? &cell == row.data() : &row == table.data();
      html += fmt::format("<{0}>{1}</{0}>", heading ? "th" : "td", markup(cell));
    }
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

std::string finding_html(const QuotedFinding& quoted, const std::string& close_up) {
  const PlacedFinding& finding = *quoted.finding;
  std::string callers, source;
  for (const Place& caller : finding.callers)
    callers += fmt::format(R"(<p class="note">called from {}</p>)", markup(place_text(caller)));
  for (const auto& [number, text] : quoted.lines)
    source +=
        fmt::format("<{0}>{1:>6}  {2}</{0}>", number == finding.place.line ? "mark" : "span", number, markup(text));
  return fmt::format(R"(<article class="finding" id="f{0}">{1}<div><h3>{0}. {2}</h3><p>{3}</p><p class="note">{4}</p>)"
                     R"(<p class="note">{5}</p>{6}</div>{7}</article>)"
                     "\n",
                     quoted.number, close_up, finding_names[std::size_t(finding.kind)], markup(finding.text),
                     markup(place_text(finding.place)), finding_details(finding), callers,
                     source.empty() ? "" : "<pre>" + source + "</pre>");
}

std::string warnings_html(const Result& result) {
  if (result.warnings.empty()) return {};
  std::string html = "<h2>Warnings</h2><ul>";
  for (const std::string& warning :
       std::span(result.warnings).first(std::min(result.warnings.size(), warnings_on_page)))
    html += "<li>" + markup(warning) + "</li>\n";
  if (result.warnings.size() > warnings_on_page)
    html += fmt::format("<li>and {} more</li>", result.warnings.size() - warnings_on_page);
  return html + "</ul>\n";
}

/// The stock, its deviation, and then the findings, which show details of those pictures.
std::string pictured_html(const Result& result, std::span<const QuotedFinding> findings, const Control& control) {
  const Task task{control, Stage::draw};
  const bool underside = result.simulation->model() == Model::voxel;
  const std::shared_ptr<const Mesh> mesh = mesh_to_draw(result, control);
  const Palette palette(*mesh, result.simulation->tool_ranges());
  const Gallery stock("stock", *mesh, paint_by_tool(*mesh, palette), underside, findings,
                      task.part(0, result.deviation ? 0.5 : 1));
  std::string html = stock.figures([](const Finding&) { return true; }) + R"(<div class="legend">)";
  for (std::size_t finish = 0; finish < palette.size(); ++finish)
    html += legend_entry(Palette::colour(finish), finish == 0 ? "blank" : tool_text(palette.tool(finish)));
  html += "</div>\n";

  std::optional<Gallery> map;
  if (const std::optional<Deviation>& deviation = result.deviation; deviation && deviation->surface) {
    const Mesh& surface = *deviation->surface;
    const DeviationScale scale(*deviation, result.tolerance);
    const Paint paint = [&](std::uint32_t triangle, const Float3& weights) {
      float distance = 0;
      for (std::size_t i = 0; i < 3; ++i) distance += weights[i] * deviation->distances[surface.triangles[triangle][i]];
      return scale.colour(distance, surface.moves[triangle] != no_move);
    };
    map.emplace("deviation", surface, paint, underside, findings, task.part(0.5, 1));
    html += fmt::format(R"(<h2>Deviation from the design</h2>{}<div class="legend">{}</div>)", map->figures(is_region),
                        scale.legend());
  }

  if (findings.empty()) return html;
  html += "<h2>Findings</h2>\n";
  for (std::size_t i = 0; i < findings.size(); ++i)
    html += finding_html(findings[i], (map && is_region(*findings[i].finding) ? *map : stock).close_up(i));
  if (findings.size() < result.findings.size()) html += "<p>" + more_findings(result, findings.size()) + "</p>\n";
  return html;
}

}  // namespace

std::string to_html(const Result& result, const Control& control) {
  const std::vector<QuotedFinding> findings = quote_findings(result, findings_on_page, 2);
  const std::string pictured = pictured_html(result, findings, control), plot = rate_plot(result, findings, control);
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{0}: {1}</title>
<style>{2}</style>
</head>
<body>
<h1>{0}</h1>
<p class="verdict {1}"><b>{1}</b> {3}</p>
{4}{5}<h2>Removal rate</h2>
{6}<h2>Job</h2>
<div class="row"><div>{7}</div><div>{8}{9}</div></div>
</body>
</html>
)",
                     markup(result.job->file), verdict_names[std::size_t(result.verdict)], style,
                     markup(verdict_reason(result)), pictured, warnings_html(result), plot,
                     table_html(facts_table(result), true), table_html(tool_table(result), false),
                     table_html(operation_table(result, operations_on_page), false));
}

}  // namespace millstock
