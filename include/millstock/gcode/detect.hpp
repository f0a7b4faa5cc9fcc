// What the top of a file says about the control that it is for.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "millstock/gcode/dialect.hpp"
#include "millstock/gcode/scanner.hpp"

namespace millstock::gcode {

/// Calls `visit(line, number)` for the first lines, in upper case and without their indent, until it returns false.
template <class Visit>
void visit_header(std::string_view text, const Visit& visit) {
  constexpr std::uint32_t header_lines = 200;
  for (Scanner scanner(text); !scanner.finished() && scanner.line() <= header_lines; scanner.next_line()) {
    std::string line(scanner.line_text().substr(0, 200));
    line.erase(0, line.find_first_not_of(" \t"));
    std::ranges::transform(line, line.begin(), to_upper);
    if (!visit(std::string_view(line), scanner.line())) return;
  }
}

/// Throws if the text is in a language that only looks like G-code.
inline void refuse_other_languages(std::string_view text, const std::string& file) {
  constexpr std::string_view siemens = "Siemens Sinumerik", heidenhain = "Heidenhain";
  constexpr std::array<std::pair<std::string_view, std::string_view>, 19> marks{{
      {"BEGIN PGM", heidenhain}, {"BLK FORM", heidenhain}, {"TOOL CALL", heidenhain}, {"CYCL DEF", heidenhain},
      {" G71 *", heidenhain},    {" G70 *", heidenhain},   {"%_N_", siemens},         {"DEF REAL", siemens},
      {"DEF INT", siemens},      {"CYCLE8", siemens},      {"G710", siemens},         {"G700", siemens},
      {"SUPA", siemens},         {"TRAORI", siemens},      {"TRAFOOF", siemens},      {"WORKPIECE", siemens},
      {"MCALL", siemens},        {"CR=", siemens},         {"T=\"", siemens},
  }};
  visit_header(text, [&](std::string_view line, std::uint32_t number) {
    const std::string_view code = line.substr(0, line.find_first_of("(;<"));
    std::string_view language;
    for (const auto& [mark, owner] : marks) {
      if (code.find(mark) != std::string_view::npos) language = owner;
    }
    if (code.starts_with('[') && code.size() > 1 && code[1] >= 'A') language = "WinCNC";
    if (code.starts_with('M') && code.find('"') != std::string_view::npos) language = "RepRapFirmware";
    if (language.empty()) return true;
    throw Error(message("this is a ", language, " program, and that language is not supported"),
                "Post it for Fanuc or LinuxCNC, or as APT.")
        .at({file, number}, line);
  });
}

/// A first guess, from a control's name in a comment or else a program number ahead of all code. A code that the
/// guess lacks overrules it.
inline const Dialect& guess_dialect(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, Dialects>, 7> names{{
      {"LINUXCNC", linuxcnc},
      {"PATHPILOT", linuxcnc},
      {"GRBL", grbl},
      {"FANUC", fanuc},
      {"HAAS", haas},
      {"MACH3", mach},
      {"MACH4", mach},
  }};
  Dialects named = 0, numbered = 0;
  bool code_seen = false;
  visit_header(text, [&](std::string_view line, std::uint32_t /*number*/) {
    for (const auto& [name, dialect] : names) {
      if (line.find(name) != std::string_view::npos) named = dialect;
    }
    const std::string_view code = line.substr(0, line.find_first_of("(;%"));
    if (code.empty() || std::exchange(code_seen, true)) return named == 0;
    const std::size_t end = std::min(code.find_first_not_of("0123456789", 1), code.size());
    if ((code[0] == 'O' || code[0] == ':') && end > 1 && code.find_first_not_of(" \t", end) == std::string_view::npos) {
      numbered = end == 6 ? haas : fanuc;  // a Haas program number has five digits
    }
    return named == 0;
  });
  return first_of(named != 0 ? named : numbered != 0 ? numbered : linuxcnc);
}

}  // namespace millstock::gcode
