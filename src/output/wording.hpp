// A result in words and tables, which the summary, JUnit and the report each lay out their own way. The text is
// not yet escaped.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "job/run.hpp"

namespace millstock {

/// The first row holds the headings, unless each row has its own.
using Table = std::vector<std::vector<std::string>>;

/// H:MM:SS, or tenths of a second below a minute.
std::string clock_text(double seconds);
std::string tool_text(std::int32_t tool);
std::string place_text(const Place& place);

/// Why the verdict is what it is.
std::string verdict_reason(const Result& result);

/// Its tool, time, position, depth and area, as far as it has them.
std::string finding_details(const PlacedFinding& finding);

/// Each row is a name and a value.
Table facts_table(const Result& result);
Table tool_table(const Result& result);
Table operation_table(const Result& result, std::size_t limit);

struct SourceLine {
  std::uint32_t number;
  std::string text;
};

struct QuotedFinding {
  const PlacedFinding* finding;
  std::size_t number;             ///< Among all of the result's, from 1.
  std::vector<SourceLine> lines;  ///< None for a host's own moves.
};

/// At most `limit` findings, in order, with so many lines on each side of their own. The kinds share the limit, so
/// that a flood of one hides no other.
std::vector<QuotedFinding> quote_findings(const Result& result, std::size_t limit, std::uint32_t context);

/// What a list that shows only so many findings ends with.
std::string more_findings(const Result& result, std::size_t shown);

}  // namespace millstock
