#include "millstock/runtime/decimal.hpp"

#include <string_view>

#include "support/catch.hpp"

TEST_CASE("a decimal is read alike with and without the standard library's help", "[runtime]") {
  struct Case {
    std::string_view text;
    std::chars_format format;
    double value;  // 7 if it is left alone
    std::ptrdiff_t length;
  };
  constexpr auto general = std::chars_format::general, fixed = std::chars_format::fixed;
  const auto read = GENERATE(&millstock::read_decimal<double>, &millstock::read_decimal_by_stream<double>);
  for (const Case& given :
       {Case{"0.1,2", general, 0.1, 3}, Case{"-.5mm", fixed, -0.5, 3}, Case{"6.", fixed, 6, 2},
        Case{"1.5E-3x", general, 1.5e-3, 6}, Case{"1.5E3", fixed, 1.5, 3}, Case{"2e+", general, 2, 1},
        Case{"0x1", general, 0, 1}, Case{"1e999", general, 7, 5}, Case{"-.", general, 7, 0}, Case{"+1", general, 7, 0},
        Case{" 1", general, 7, 0}, Case{"", general, 7, 0}}) {
    CAPTURE(given.text);
    double value = 7;
    const auto [end, failure] = read(given.text.data(), given.text.data() + given.text.size(), value, given.format);
    CHECK(value == given.value);
    CHECK(end - given.text.data() == given.length);
    CHECK((failure == std::errc()) == (given.value != 7));
  }
}
