// Values: numbers, #parameters, functions and [expressions]. Angles are in degrees.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "millstock/gcode/parameters.hpp"
#include "millstock/gcode/scanner.hpp"

namespace millstock::gcode {

/// Reads the rest of a name whose '<' has been taken.
inline std::string read_name(Scanner& scanner) {
  std::string name;
  for (; !scanner.take('>'); scanner.advance()) {
    const char c = scanner.peek();
    if (c < ' ' || c > '~') throw unexpected(c);
    name += c;
  }
  if (name.empty()) throw Error("a name is missing between < and >");
  return name;
}

/// A value that counts or names something. `what` is its letter or sign.
inline std::int32_t to_whole(char what, double value) {
  const double whole = std::round(value);
  if (!(whole >= 0 && whole <= 1e9 && std::abs(value - whole) <= 1e-4)) {
    throw Error(message(what, value, " is not a whole number from 0 to 1000000000"));
  }
  return std::int32_t(whole);
}

class ValueReader {
 public:
  ValueReader(Scanner& scanner, Parameters& parameters, Reading& reading)
      : scanner_(scanner), parameters_(parameters), reading_(reading), macro_b_(reading.dialect.macro_b) {}

  /// What may follow a word's letter.
  double value() {
    const bool negative = scanner_.take('-');
    const char c = scanner_.peek();
    double magnitude = 0;
    if (is_digit(c) || c == '.') {
      magnitude = scanner_.number(bare_);
    } else {
      magnitude = computed();
      bare_ = bare_ && c == '+';
    }
    return negative ? -magnitude : magnitude;
  }

  /// Whether the last value was a number with no decimal point.
  [[nodiscard]] bool was_bare() const { return bare_; }

  /// Values and operators, as they stand between brackets.
  double expression(int weakest = 1) {
    double left = value();
    for (const Operator* op = nullptr; (op = take_operator(weakest)) != nullptr;) {
      left = finite(apply(op->kind, left, expression(strength(*op) + 1)));
    }
    return left;
  }

  double bracketed() {
    expect('[');
    const double result = expression();
    expect(']');
    return result;
  }

  bool condition() { return or_zero(bracketed()) != 0; }

  /// What follows a '#'.
  ParameterName parameter_name() {
    if (!scanner_.take('<')) return {to_whole('#', or_zero(value()))};
    reading_.require(ngc, "a named parameter");
    return {0, read_name(scanner_)};
  }

  /// Whether a value comes next, rather than another word or the end.
  bool at_value() {
    const char c = scanner_.peek();
    if (c < 'A' || c > 'Z') return c != Scanner::end_of_line;
    const Scanner before = scanner_;
    const bool found = take_function() != nullptr;
    scanner_ = before;
    return found;
  }

 private:
  static constexpr int max_depth = 100;

  enum class Binary { power, times, over, modulo, plus, minus, eq, ne, gt, ge, lt, le, both, either, one };

  struct Operator {
    std::string_view text;
    Binary kind;
    int strength, macro_b_strength;
  };

  static constexpr std::array<Operator, 15> operators{{
      {"**", Binary::power, 5, 5},
      {"*", Binary::times, 4, 4},
      {"/", Binary::over, 4, 4},
      {"+", Binary::plus, 3, 3},
      {"-", Binary::minus, 3, 3},
      {"MOD", Binary::modulo, 4, 4},
      {"EQ", Binary::eq, 2, 2},
      {"NE", Binary::ne, 2, 2},
      {"GT", Binary::gt, 2, 2},
      {"GE", Binary::ge, 2, 2},
      {"LT", Binary::lt, 2, 2},
      {"LE", Binary::le, 2, 2},
      {"AND", Binary::both, 1, 4},
      {"OR", Binary::either, 1, 3},
      {"XOR", Binary::one, 1, 3},
  }};

  enum class Unary { abs, acos, asin, atan, cos, exists, exp, fix, fup, ln, round, sin, sqrt, tan };

  /// In the order of `Unary`.
  static constexpr std::array<std::string_view, 14> functions{"ABS[",    "ACOS[", "ASIN[", "ATAN[", "COS[",
                                                              "EXISTS[", "EXP[",  "FIX[",  "FUP[",  "LN[",
                                                              "ROUND[",  "SIN[",  "SQRT[", "TAN["};

  static double or_zero(double value) { return std::isnan(value) ? 0 : value; }

  static double finite(double value) {
    if (!std::isfinite(value)) throw Error("expression has no finite value");
    return value;
  }

  [[nodiscard]] int strength(const Operator& op) const { return macro_b_ ? op.macro_b_strength : op.strength; }

  void expect(char c) {
    if (scanner_.take(c)) return;
    const char next = scanner_.peek();
    throw next == Scanner::end_of_line || (next >= 'A' && next <= 'Z') ? Error(message("'", c, "' is missing"))
                                                                       : unexpected(next);
  }

  const Operator* take_operator(int weakest) {
    const char c = scanner_.peek();
    if (c == ']' || c == Scanner::end_of_line) return nullptr;
    for (const Operator& op : operators) {
      if (op.text[0] == c && strength(op) >= weakest && scanner_.take(op.text)) return &op;
    }
    return nullptr;
  }

  const std::string_view* take_function() {
    const char c = scanner_.peek();
    for (const std::string_view& name : functions) {
      if (name[0] == c && scanner_.take(name)) return &name;
    }
    return nullptr;
  }

  double computed() {
    if (++depth_ > max_depth) throw Error(message("expression is nested more than ", max_depth, " deep"));
    double result = 0;
    if (scanner_.take('+') || scanner_.peek() == '-') {
      result = value();
    } else if (scanner_.take('#')) {
      result = parameters_.get(parameter_name());
    } else if (scanner_.peek() == '[') {
      result = bracketed();
    } else if (const std::string_view* name = take_function()) {
      result = finite(call(Unary(name - functions.data())));
    } else {
      const char c = scanner_.peek();
      throw c == Scanner::end_of_line || (c >= 'A' && c <= 'Z') ? Error("a number is missing") : unexpected(c);
    }
    --depth_;
    return result;
  }

  [[nodiscard]] double apply(Binary kind, double left, double right) const {
    const double a = or_zero(left), b = or_zero(right);
    const bool close = std::abs(a - b) < (macro_b_ ? 1e-9 : 1e-4);
    const bool same = close && std::isnan(left) == std::isnan(right);
    const bool tie = macro_b_ && close;  // these controls count in decimals, in which ten tenths make one
    const auto bits = [&](double value) { return macro_b_ ? to_whole(' ', value) : int(value != 0); };
    switch (kind) {
      case Binary::power:
        return std::pow(a, b);
      case Binary::times:
        return a * b;
      case Binary::over:
        return a / b;
      case Binary::modulo:
        return std::fmod(a, b) + (!macro_b_ && std::fmod(a, b) < 0 ? std::abs(b) : 0);
      case Binary::plus:
        return a + b;
      case Binary::minus:
        return a - b;
      case Binary::eq:
        return double(same);
      case Binary::ne:
        return double(!same);
      case Binary::gt:
        return double(a > b && !tie);
      case Binary::ge:
        return double(a >= b || tie);
      case Binary::lt:
        return double(a < b && !tie);
      case Binary::le:
        return double(a <= b || tie);
      case Binary::both:
        return bits(a) & bits(b);
      case Binary::either:
        return bits(a) | bits(b);
      case Binary::one:
        return bits(a) ^ bits(b);
    }
    return 0;
  }

  /// After its opening bracket.
  double call(Unary function) {
    if (function == Unary::exists) expect('#');
    const double x = function == Unary::exists ? double(parameters_.exists(parameter_name())) : or_zero(expression());
    if (function == Unary::atan) return arc_tangent(x);
    expect(']');
    switch (function) {
      case Unary::abs:
        return std::abs(x);
      case Unary::acos:
        return std::acos(x) / radians(1);
      case Unary::asin:
        return std::asin(x) / radians(1);
      case Unary::cos:
        return std::cos(radians(x));
      case Unary::exp:
        return std::exp(x);
      case Unary::fix:
        return macro_b_ ? std::trunc(x) : std::floor(x);
      case Unary::fup:
        return macro_b_ ? std::copysign(std::ceil(std::abs(x)), x) : std::ceil(x);
      case Unary::ln:
        return std::log(x);
      case Unary::round:
        return std::round(x);
      case Unary::sin:
        return std::sin(radians(x));
      case Unary::sqrt:
        return std::sqrt(x);
      case Unary::tan:
        return std::tan(radians(x));
      default:
        return x;
    }
  }

  /// ATAN[y], ATAN[y]/[x] or ATAN[y,x]. Fanuc gives the last two from 0 to 360, and to Haas the second is a division.
  double arc_tangent(double y) {
    std::optional<double> x;
    if (scanner_.take(',') || (!reading_.is(haas) && scanner_.take("]/["))) x = or_zero(expression());
    expect(']');
    const double angle = std::atan2(y, x.value_or(1)) / radians(1);
    return x && macro_b_ && angle < 0 ? angle + 360 : angle;
  }

  Scanner& scanner_;
  Parameters& parameters_;
  Reading& reading_;
  bool macro_b_, bare_ = false;
  int depth_ = 0;
};

}  // namespace millstock::gcode
