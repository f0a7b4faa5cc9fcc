// What every part of the interpreter shares while it reads a file: the place, the dialect, warnings and limits.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "millstock/gcode/dialect.hpp"
#include "millstock/gcode/options.hpp"
#include "millstock/gcode/program.hpp"
#include "millstock/runtime/control.hpp"

namespace millstock::gcode {

/// What only the whole of a file shows.
struct Traits {
  const Dialect* dialect;
  Dialects untried;  ///< Those that the file may yet turn out to be in.
  bool has_m6 = false, has_m428 = false;
  std::uint32_t turned = 0;     ///< The rotary axes that words turn: bit 0 for A.
  bool needs_two_axes = false;  ///< A tilted plane is beyond their reach.
};

/// Thrown when a trait comes to light that changes the meaning of what has been read. Traits only ever grow, so a
/// file is read a few times at most.
struct Reread {};

/// Where a block is, and how it was reached.
struct Origin {
  std::uint32_t file = 0, line = 0, call = no_call;
};

class Reading {
 public:
  Program& program;
  const ParseOptions& options;
  const Control& control;
  Traits& traits;
  const Dialect dialect;
  Origin origin;

  Reading(Program& target, const ParseOptions& given, const Control& host, Traits& known)
      : program(target),
        options(given),
        control(host),
        traits(known),
        dialect(*known.dialect),
        budget_(given.setup.max_repeats) {
    origin.file = std::uint32_t(program.files.size() - 1);
  }

  [[nodiscard]] bool is(Dialects set) const { return (dialect.bit & set) != 0; }
  [[nodiscard]] Place place() const { return {program.files[origin.file], origin.line}; }

  /// For what only some dialects have. Reads the file again as one of them if it may, and otherwise throws.
  void require(Dialects set, std::string_view what) {
    if (is(set)) return;
    if ((set & traits.untried) == 0) {
      throw Error(message(what, " is not supported in the ", dialect.name, " dialect"),
                  message("It belongs to ", names_of(set), "."));
    }
    traits.dialect = &first_of(set & traits.untried);
    traits.untried &= ~traits.dialect->bit;
    throw Reread{};
  }

  /// Once a file for each text.
  void warn(std::string_view text) { warn(text, place()); }

  void warn(std::string_view text, const Place& place) {
    if (warned_.size() > max_warnings || warned_.contains(text)) return;
    warned_.emplace(text);
    program.warnings.push_back(message(place.file, ":", place.line, ": ",
                                       warned_.size() > max_warnings ? "further warnings are left out" : text));
  }

  /// Accounts for work that the length of the file does not bound.
  void spend(std::uint64_t steps) {
    if (steps > budget_) {
      throw Error(
          message("loops, calls and cycles have run more than ", options.setup.max_repeats, " steps by this line"),
          "If the program does end, raise max_repeats in the job's [control].");
    }
    budget_ -= steps;
  }

 private:
  static constexpr std::size_t max_warnings = 200;

  std::set<std::string, std::less<>> warned_;
  std::uint64_t budget_;
};

}  // namespace millstock::gcode
