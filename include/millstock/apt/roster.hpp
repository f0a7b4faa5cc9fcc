// Which tool a CL file has loaded, and what it says of each.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "millstock/apt/cutters.hpp"
#include "millstock/gcode/move.hpp"

namespace millstock::apt {

/// A description may come before its LOADTL, after it, or with none, so the two are paired when the tool next moves.
class Roster {
 public:
  explicit Roster(std::string file) : file_(std::move(file)) {}

  [[nodiscard]] const std::vector<DescribedTool>& tools() const { return tools_; }

  /// The last that loaded or described a tool.
  [[nodiscard]] std::uint32_t line() const { return line_; }

  void load(std::int32_t number, std::uint32_t line) {
    loading_ = number;
    line_ = line;
  }

  void describe(const Outline& outline, std::uint32_t line) {
    outline_ = outline;
    line_ = line;
  }

  /// NX's circles give the size of the tool, which serves if nothing else does.
  void hint(const Outline& outline) { hint_ = outline; }

  /// The tool for the move on a line, given that of the move before.
  std::int32_t settle(std::int32_t loaded, std::uint32_t line) {
    if (hint_ && !outline_ && !loading_ && !outlines_.contains(loaded))
      enter(loaded, *hint_, line, "its size is taken from a CIRCLE statement");
    std::int32_t number = loading_.value_or(loaded);
    if (outline_) number = number_for(*outline_, number);
    hint_.reset();
    loading_.reset();
    outline_.reset();
    return number;
  }

 private:
  std::int32_t number_for(const Outline& outline, std::int32_t number) {
    if (number != no_tool && !outlines_.contains(number)) return enter(number, outline, line_);
    if (number != no_tool && outlines_.at(number) == outline) return number;
    for (const auto& [known, same] : outlines_) {
      if (same == outline) return known;
    }
    // Clear of the numbers that a later LOADTL is likely to give.
    std::int32_t unused = loading_ ? 1001 : 1;
    while (outlines_.contains(unused)) ++unused;
    return enter(unused, outline, line_, "the program gives it no number of its own");
  }

  std::int32_t enter(std::int32_t number, const Outline& outline, std::uint32_t line, const char* doubt = "") {
    constexpr std::size_t max_tools = 1000;
    if (outlines_.size() == max_tools) throw Error(message("the file describes more than ", max_tools, " tools"));
    outlines_[number] = outline;
    const std::optional<Tool> tool = to_tool(outline, number);
    tools_.push_back({number, {file_, line}, tool, outline.diameter, tool ? doubt : "its outline is no known shape"});
    return number;
  }

  std::string file_;
  std::optional<std::int32_t> loading_;
  std::optional<Outline> outline_, hint_;
  std::uint32_t line_ = 0;
  std::map<std::int32_t, Outline> outlines_;
  std::vector<DescribedTool> tools_;
};

}  // namespace millstock::apt
