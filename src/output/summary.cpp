#include "output/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "output/escapes.hpp"
#include "output/wording.hpp"

namespace millstock {
namespace {

std::string columns_text(const Table& table) {
  const auto width_of = [](const std::string& cell) {
    return std::size_t(std::ranges::count_if(cell, [](char c) { return (c & 0xC0) != 0x80; }));
  };
  std::vector<std::size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) text += row[i] + std::string(widths[i] + 2 - width_of(row[i]), ' ');
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

/// In the form of a compiler's message, which editors can follow to the line.
std::vector<std::string> finding_lines(const QuotedFinding& quoted) {
  const PlacedFinding& finding = *quoted.finding;
  const std::string place = place_text(finding.place);
  std::vector lines{printable(fmt::format("{}{}{}: {}", place, place.empty() ? "" : ": ",
                                          finding_names[std::size_t(finding.kind)], finding.text))};
  for (const SourceLine& line : quoted.lines) lines.push_back(fmt::format("{:>6} | {}", line.number, line.text));
  lines.push_back("  " + finding_details(finding));
  for (const Place& caller : finding.callers) lines.push_back("  called from " + printable(place_text(caller)));
  return lines;
}

}  // namespace

std::string summarize(const Result& result) {
  constexpr std::size_t max_findings = 20, max_operations = 30;
  std::string text = columns_text(facts_table(result));
  for (const Table& table : {tool_table(result), operation_table(result, max_operations)}) {
    if (table.size() > 1) text += '\n' + columns_text(table);
  }
  if (!result.simulation) return text;
  const std::vector<QuotedFinding> findings = quote_findings(result, max_findings, 0);
  for (const QuotedFinding& quoted : findings) text += fmt::format("\n{}\n", fmt::join(finding_lines(quoted), "\n"));
  if (findings.size() < result.findings.size()) text += '\n' + more_findings(result, findings.size()) + '\n';
  return text +
         fmt::format("\nverdict     {}: {}\n", verdict_names[std::size_t(result.verdict)], verdict_reason(result));
}

std::string to_junit(const Result& result) {
  constexpr std::size_t max_findings = 1000;
  const std::string job = markup(result.job->file);
  std::string cases;
  std::size_t tests = 0, failures = 0, errors = 0;
  // Servers merge tests of the same name, and some show a failure's content but not its message.
  const auto add = [&](const std::string& name, std::string_view outcome, std::string_view type,
                       const std::vector<std::string>& lines) {
    ++tests;
    failures += outcome == "failure" ? 1 : 0;
    errors += outcome == "error" ? 1 : 0;
    cases += fmt::format(R"(    <testcase classname="{}" name="{}" time="0">)", job, markup(name));
    if (!outcome.empty()) {
      cases += fmt::format(R"(<{} type="{}" message="{}">)", outcome, type, markup(lines.front()));
      for (const std::string& line : lines) cases += markup(line) + '\n';
      cases += fmt::format("</{}>", outcome);
    }
    cases += "</testcase>\n";
  };

  const std::string_view verdict = verdict_names[std::size_t(result.verdict)];
  add("verdict",
      result.verdict == Verdict::pass   ? ""
      : result.verdict == Verdict::fail ? "failure"
                                        : "error",
      verdict, {fmt::format("{}: {}", verdict, verdict_reason(result))});
  const std::vector<QuotedFinding> findings = quote_findings(result, max_findings, 0);
  for (const QuotedFinding& quoted : findings) {
    const std::string_view kind = finding_names[std::size_t(quoted.finding->kind)];
    add(fmt::format("finding {}: {} {}", quoted.number, kind, place_text(quoted.finding->place)), "failure", kind,
        finding_lines(quoted));
  }
  if (findings.size() < result.findings.size())
    add("more findings", "failure", "more", {more_findings(result, findings.size())});

  std::string warnings;
  for (const std::string& warning : result.warnings) warnings += "warning: " + markup(warning) + '\n';
  const std::string counts = fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", tests, failures,
                                         errors, result.parse_seconds + result.cut_seconds);
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="millstock" {0}>
  <testsuite name="{1}" {0} skipped="0">
{2}    <system-err>{3}</system-err>
  </testsuite>
</testsuites>
)",
                     counts, job, cases, warnings);
}

}  // namespace millstock
