// Refuses the text that toml++ would not survive. It follows a dotted key until the stack overflows, and its behaviour
// is undefined for some letters outside strings and comments.
#pragma once

#include <utility>

#include "input/text.hpp"

namespace millstock {

inline void check_safe_to_parse(std::string_view toml, const std::string& path) {
  static constexpr int max_dots = 100;
  std::string_view quote;  // that is open
  for_each_line(toml, path, [&](std::string_view line, std::uint32_t /*number*/) {
    if (quote.size() == 1) quote = {};
    for (int dots = 0; !line.empty() && (!quote.empty() || line[0] != '#');) {
      const char c = line[0];
      std::size_t length = 1;
      if (!quote.empty()) {
        length = line.starts_with(quote) ? std::exchange(quote, {}).size() : c == '\\' && quote[0] == '"' ? 2 : 1;
      } else if (c == '"' || c == '\'') {
        length = line.starts_with(R"(""")") || line.starts_with("'''") ? 3 : 1;
        quote = line.substr(0, length);
      } else if ((c & 0x80) != 0) {
        throw Error("outside quotes and comments, a job file is plain ASCII", "Put text between straight quotes.");
      } else if ((dots = c == ',' || c == '=' ? 0 : dots + (c == '.' ? 1 : 0)) > max_dots) {
        throw Error(message("a key is nested more than ", max_dots, " deep"));
      }
      line.remove_prefix(std::min(length, line.size()));
    }
  });
}

}  // namespace millstock
