// Reads a floating-point number, whatever the host's locale. Apple's standard library has no std::from_chars for that.
#pragma once

#include <algorithm>
#include <charconv>
#include <locale>
#include <sstream>
#include <string>
#include <system_error>

namespace millstock {

/// As std::from_chars, but slower, and with no "inf" or "nan".
template <class T>
std::from_chars_result read_decimal_by_stream(const char* first, const char* last, T& value, std::chars_format format) {
  const auto past = [&](const char* at, char c) { return at != last && *at == c ? at + 1 : at; };
  const auto past_digits = [&](const char* at) {
    return std::find_if(at, last, [](char c) { return c < '0' || c > '9'; });
  };
  const char *whole = past(first, '-'), *point = past_digits(whole);
  const char *fraction = past(point, '.'), *end = past_digits(fraction);
  if (point == whole && end == fraction) return {first, std::errc::invalid_argument};
  if (format != std::chars_format::fixed && end != last && (*end == 'e' || *end == 'E')) {
    const char* exponent = std::max(past(end + 1, '+'), past(end + 1, '-'));
    if (past_digits(exponent) != exponent) end = past_digits(exponent);
  }
  std::istringstream in(std::string(first, end));
  in.imbue(std::locale::classic());
  T read = 0;
  if (!(in >> read)) return {end, std::errc::result_out_of_range};
  value = read;
  return {end, std::errc()};
}

template <class T>
std::from_chars_result read_decimal(const char* first, const char* last, T& value,
                                    std::chars_format format = std::chars_format::general) {
#ifdef __cpp_lib_to_chars
  return std::from_chars(first, last, value, format);
#else
  return read_decimal_by_stream(first, last, value, format);
#endif
}

}  // namespace millstock
