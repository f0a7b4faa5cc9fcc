// The one exception that the library throws on purpose.
#pragma once

#include <cstdint>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace millstock {

/// Joins text and numbers, whatever the host's locale.
template <class... Parts>
std::string message(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out.exceptions(std::ios::badbit);  // or it would cut the text short when memory runs out
  (out << ... << parts);
  return out.str();
}

enum class Fault { bad_input, file, memory, cancelled, device };

/// A place in the user's input. An empty file or line 0 means unknown.
struct Place {
  std::string file;
  std::uint32_t line = 0;
};

/// `what()` reads "FILE:LINE: cause", then the quoted line and the remedy where they are known.
class Error : public std::runtime_error {
 public:
  explicit Error(std::string cause, std::string remedy = {})
      : Error(Fault::bad_input, std::move(cause), std::move(remedy)) {}
  Error(Fault fault, std::string cause, std::string remedy = {})
      : Error(fault, std::move(cause), std::move(remedy), {}, {}) {}

  /// The same error, placed. One that already has a file keeps its place, as does a cancellation.
  [[nodiscard]] Error at(Place place, std::string_view source_line = {}) const {
    if (!place_.file.empty() || fault_ == Fault::cancelled) return *this;
    return {fault_, cause_, remedy_, std::move(place), source_line};
  }

  /// The same error, not yet placed, with one more line at its end.
  [[nodiscard]] Error noting(const std::string& note) const {
    return place_.file.empty() ? Error(fault_, cause_, remedy_.empty() ? note : remedy_ + "\n  " + note) : *this;
  }

  [[nodiscard]] Fault fault() const { return fault_; }
  [[nodiscard]] const Place& place() const { return place_; }

 private:
  Error(Fault fault, std::string cause, std::string remedy, Place place, std::string_view source_line)
      : std::runtime_error(compose(cause, remedy, place, source_line)),
        fault_(fault),
        cause_(std::move(cause)),
        remedy_(std::move(remedy)),
        place_(std::move(place)) {}

  static std::string compose(const std::string& cause, const std::string& remedy, const Place& place,
                             std::string_view source_line) {
    std::string text = place.file;
    if (place.line != 0) text += message(":", place.line);
    text += (text.empty() ? "" : ": ") + cause;
    if (!source_line.empty()) {
      text += message("\n   ", place.line, " | ");
      // The line may be in any encoding, or not be text at all.
      for (const char c : source_line.substr(0, 160)) text += (c >= ' ' && c <= '~') || c == '\t' ? c : '?';
    }
    return remedy.empty() ? text : text + "\n  " + remedy;
  }

  Fault fault_;
  std::string cause_, remedy_;
  Place place_;
};

}  // namespace millstock
