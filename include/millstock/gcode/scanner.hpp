// The characters of a program, without its spaces, comments and letter case.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "millstock/runtime/ascii.hpp"
#include "millstock/runtime/error.hpp"

namespace millstock::gcode {

/// The start of a line.
struct Mark {
  std::size_t offset;
  std::uint32_t line;
};

/// Reads line by line. As in RS274/NGC, spaces mean nothing, even inside a number.
class Scanner {
 public:
  static constexpr char end_of_line = '\n';

  explicit Scanner(std::string_view text)
      : text_(text), at_(text.size() - without_byte_order_mark(text).size()), line_start_(at_) {}

  [[nodiscard]] bool finished() const { return at_ >= text_.size(); }
  [[nodiscard]] std::uint32_t line() const { return line_; }
  [[nodiscard]] Mark mark() const { return {line_start_, line_}; }
  [[nodiscard]] std::string_view line_text() const { return text_.substr(line_start_, line_end() - line_start_); }

  void seek(Mark mark) {
    at_ = line_start_ = mark.offset;
    line_ = mark.line;
  }

  /// Skips what is left of this line.
  void next_line() {
    at_ = line_end();
    if (raw() == '\r') ++at_;
    if (at_ < text_.size() && raw() == '\n') ++at_;
    line_start_ = at_;
    ++line_;
  }

  /// The next character that means something, in upper case.
  char peek() {
    while (true) {
      const char c = raw();
      if (c > ')' && c < 'a' && c != ';') return c;
      if (c == ' ' || c == '\t' || c == '\x1A' || c == '\f') {  // 1A ends a DOS file
        ++at_;
      } else if (c == '\n' || c == '\r' || c == ';') {
        return end_of_line;
      } else if (c == '(') {
        skip_comment();
      } else if (text_.substr(at_).starts_with("\xC2\xA0")) {  // a no-break space, from a web page
        at_ += 2;
      } else {
        return to_upper(c);
      }
    }
  }

  /// The character straight after the one that `peek` gave.
  [[nodiscard]] char peek_second() const { return at_ + 1 < text_.size() ? to_upper(text_[at_ + 1]) : end_of_line; }

  /// Passes the character that `peek` gave.
  void advance() { ++at_; }

  bool take(char wanted) {
    if (peek() != wanted) return false;
    advance();
    return true;
  }

  bool take(std::string_view wanted) {
    const std::size_t start = at_;
    for (const char c : wanted) {
      if (take(c)) continue;
      at_ = start;
      return false;
    }
    return true;
  }

  /// Digits with an optional point. There are no exponents: E is a word. `bare` is set if it has no point.
  double number(bool& bare) {
    constexpr std::uint64_t full = 100'000'000'000'000'000;
    std::uint64_t digits = 0;
    std::size_t count = 0, decimals = 0;
    for (char c = in_number(); is_digit(c); advance(), c = in_number(), ++count) {
      if (digits >= full) throw Error("number is too large");
      digits = digits * 10 + std::uint64_t(c - '0');
    }
    bare = raw() != '.';
    if (!bare) {
      advance();
      for (char c = in_number(); is_digit(c); advance(), c = in_number(), ++count) {
        if (digits >= full || decimals + 1 == powers_of_ten.size()) continue;  // beyond a double
        digits = digits * 10 + std::uint64_t(c - '0');
        ++decimals;
      }
    }
    if (count == 0) throw Error("a number is missing");
    return double(std::int64_t(digits)) / powers_of_ten[decimals];
  }

  double number() {
    bool bare = false;
    return number(bare);
  }

 private:
  static constexpr std::array powers_of_ten{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9, 1e10,
                                            1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20};

  [[nodiscard]] char raw() const { return at_ < text_.size() ? text_[at_] : '\n'; }

  char in_number() {
    while (raw() == ' ' || raw() == '\t') ++at_;
    return raw();
  }

  [[nodiscard]] std::size_t line_end() const {
    std::size_t end = at_;
    while (end < text_.size() && text_[end] != '\n' && text_[end] != '\r') ++end;
    return end;
  }

  /// Comments nest. Where their brackets do not balance, the last one on the line closes them all.
  void skip_comment() {
    std::size_t after_last = 0;
    for (int depth = 0; raw() != '\n' && raw() != '\r';) {
      const char c = text_[at_++];
      depth += int(c == '(') - int(c == ')');
      if (depth == 0) return;
      if (c == ')') after_last = at_;
    }
    if (after_last == 0) throw Error("comment is not closed", "Match each ( with a ) on the same line.");
    at_ = after_last;
  }

  std::string_view text_;
  std::size_t at_, line_start_;
  std::uint32_t line_ = 1;
};

/// For a character that cannot stand where it does.
inline Error unexpected(char c) {
  if (c == Scanner::end_of_line) return Error("the line ends too soon");
  if (c == ',') return Error("unexpected ','", "Write decimals with a point, and corner breaks (,C and ,R) as moves.");
  if (c > ' ' && c <= '~') return Error(message("unexpected '", c, "'"));
  return Error(message("unexpected byte 0x", std::hex, std::uppercase, int(static_cast<unsigned char>(c))),
               "Outside comments a program is plain ASCII. If it is UTF-16, save it as UTF-8.");
}

}  // namespace millstock::gcode
