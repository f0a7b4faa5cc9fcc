// Lines, words and numbers in files of plain text.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "millstock/geometry/space.hpp"
#include "millstock/runtime/ascii.hpp"
#include "millstock/runtime/decimal.hpp"

namespace millstock {

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), to_lower);
  return lower;
}

/// Nothing, unless the whole word is one finite number.
template <class T = double>
std::optional<T> to_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  T value{};
  const char* end = word.data() + word.size();
  std::from_chars_result read{};
  if constexpr (std::is_integral_v<T>) {
    read = std::from_chars(word.data(), end, value);
  } else {
    read = read_decimal(word.data(), end, value);
  }
  const bool good = read.ec == std::errc() && read.ptr == end && std::isfinite(double(value));
  return good ? std::optional(value) : std::nullopt;
}

/// Takes the next word off the front of `text`. Empty if there is none.
inline std::string_view take_word(std::string_view& text) {
  const auto blank = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  const auto start = std::ranges::find_if_not(text, blank), end = std::find_if(start, text.end(), blank);
  text = {end, text.end()};
  return {start, end};
}

/// Takes what comes before the next `separator`, and that too.
inline std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

inline bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

inline void skip_any(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}
inline void skip_spaces(std::string_view& text) { skip_any(text, " \t"); }

/// To the next digit, or the point before it. False if there is none.
inline bool skip_to_number(std::string_view& text) {
  const auto digit = std::size_t(std::ranges::find_if(text, is_digit) - text.begin());
  if (digit == text.size()) return false;
  text.remove_prefix(digit > 0 && text[digit - 1] == '.' ? digit - 1 : digit);
  return true;
}

/// A sign, digits and a point. One too large to be a size or a tool's number is taken, and gives nothing.
inline std::optional<double> take_number(std::string_view& text) {
  const char* start = text.data() + int(text.starts_with('+'));
  double value = HUGE_VAL;
  const char* end = read_decimal(start, text.data() + text.size(), value, std::chars_format::fixed).ptr;
  if (end == start || is_letter(end[-1])) return {};  // "inf" and "nan" start ordinary words
  text.remove_prefix(std::size_t(end - text.data()));
  return std::abs(value) <= 1e9 ? std::optional(value) : std::nullopt;
}

/// The millimetres in a unit of length, which is in lower case.
inline std::optional<double> take_unit(std::string_view& text) {
  for (const std::string_view name : {"mm", "\"", "inches", "inch", "in"}) {
    std::string_view rest = text;
    if (!take_prefix(rest, name) || (name == "in" && !rest.empty() && is_letter(rest[0]))) continue;
    text = rest;
    return name == "mm" ? 1 : mm_per_inch;
  }
  return {};
}

/// Lines end in LF, CRLF or CR.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(without_byte_order_mark(text)) {}

  /// False at the end.
  bool next() {
    if (rest_.empty()) return false;
    text_ = {rest_.begin(), std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; })};
    rest_.remove_prefix(text_.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    ++number_;
    return true;
  }

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::uint32_t number() const { return number_; }

 private:
  std::string_view rest_, text_;
  std::uint32_t number_ = 0;
};

/// Calls `read(line, number)` for each line, and places what it throws.
template <class Read>
void for_each_line(std::string_view text, const std::string& name, const Read& read) {
  for (Lines lines(text); lines.next();) {
    try {
      read(lines.text(), lines.number());
    } catch (const Error& error) {
      throw error.at({name, lines.number()}, lines.text());
    }
  }
}

}  // namespace millstock
