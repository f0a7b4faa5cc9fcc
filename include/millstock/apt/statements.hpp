// The statements of an APT or CL file: MAJOR/field,field,...
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "millstock/geometry/space.hpp"
#include "millstock/runtime/ascii.hpp"
#include "millstock/runtime/decimal.hpp"

namespace millstock::apt {

/// Reads statement by statement, in upper case and without spaces. `$$` starts a comment, and `$` continues a
/// statement on the next line.
class Statements {
 public:
  explicit Statements(std::string_view text) : text_(without_byte_order_mark(text)) {}

  /// False at the end of the file.
  bool next() {
    for (size_ = 0; size_ == 0 && at_ < text_.size();) {
      line_ = lines_read_ + 1;
      start_ = at_;
      cut_short_ = false;
      while (read_line() && !is_free_text() && !cut_short_) cut_short_ = at_ >= text_.size();
      if (is_free_text() && !whole().starts_with("INSERT")) size_ = 0;
    }
    slash_ = std::min(whole().find('/'), size_);
    return size_ != 0;
  }

  [[nodiscard]] std::string_view whole() const { return {buffer_.data(), size_}; }
  [[nodiscard]] std::string_view major() const { return whole().substr(0, slash_); }
  [[nodiscard]] std::string_view fields() const { return whole().substr(std::min(slash_ + 1, size_)); }
  [[nodiscard]] std::uint32_t line() const { return line_; }
  [[nodiscard]] double fraction() const { return double(at_) / double(text_.size() + 1); }
  [[nodiscard]] std::string_view line_text() const {
    return text_.substr(start_, text_.find_first_of("\r\n", start_) - start_);
  }

  /// Sorts the fields into `numbers` and minor words.
  void split() {
    if (size_ == buffer_.size()) throw Error(message("the statement is longer than ", size_ - 1, " characters"));
    if (cut_short_) throw Error("the file ends inside a statement that $ continues", "Post it again.");
    numbers.clear();
    words_.clear();
    const std::string_view all = fields();
    for (const char *at = all.data(), *end = at + all.size(); at < end; ++at) {
      if (*at >= 'A') {
        const char* comma = std::find(at, end, ',');
        words_.emplace_back(at, comma);
        at = comma;
        continue;
      }
      double value = 0;
      const auto [stop, failure] = read_decimal(at + int(*at == '+'), end, value);
      if (failure != std::errc() || (stop != end && *stop != ',') || !(std::abs(value) <= 1e9))
        throw Error(message("field ", numbers.size() + words_.size() + 1, " is not a number, or is out of range"));
      numbers.push_back(value);
      at = stop;
    }
  }

  [[nodiscard]] bool has(std::string_view word) const { return std::ranges::count(words_, word) != 0; }
  [[nodiscard]] Vec3 vector(std::size_t first) const { return Vec3(&numbers[first]); }

  /// Throws unless the count of numbers is one of `counts`, and each minor word is among `allowed`.
  void expect(const char* form, std::initializer_list<std::size_t> counts,
              std::initializer_list<std::string_view> allowed = {}) const {
    const auto known = [&](std::string_view word) { return std::ranges::count(allowed, word) != 0; };
    if (std::ranges::count(counts, numbers.size()) == 0 || !std::ranges::all_of(words_, known))
      throw Error(message("this form of ", major(), " is not supported"), message("Write ", major(), "/", form, "."));
  }

  std::vector<double> numbers;

 private:
  /// Adds a line to the statement. True if it is continued.
  bool read_line() {
    const auto ends = [&](std::size_t at) { return at >= text_.size() || text_[at] == '\n' || text_[at] == '\r'; };
    std::size_t at = at_, size = size_;
    for (; !ends(at) && text_[at] != '$'; ++at) {
      const char c = text_[at];
      if (c == ' ' || c == '\t' || c == '\x1A' || size == buffer_.size()) continue;  // 1A ends a DOS file
      buffer_[size++] = to_upper(c);
    }
    const bool continued = !ends(at) && !text_.substr(at).starts_with("$$");
    while (!ends(at)) ++at;
    at_ = std::min(at + (text_.substr(at).starts_with("\r\n") ? 2 : 1), text_.size());
    size_ = size;
    ++lines_read_;
    return continued;
  }

  /// These take the rest of their line as it stands, with or without a slash.
  [[nodiscard]] bool is_free_text() const {
    constexpr std::array<std::string_view, 6> words{"PPRINT", "PARTNO", "REMARK", "TPRINT", "DISPLY", "INSERT"};
    return std::ranges::any_of(words, [&](std::string_view word) { return whole().starts_with(word); });
  }

  std::string_view text_;
  std::size_t at_ = 0, start_ = 0, size_ = 0, slash_ = 0;
  std::uint32_t line_ = 0, lines_read_ = 0;
  bool cut_short_ = false;
  std::array<char, 2001> buffer_ = {};
  std::vector<std::string_view> words_;
};

}  // namespace millstock::apt
