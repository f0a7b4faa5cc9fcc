// What every saved thing is wrapped in: a signature, a version, and one frame.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "saved/stream.hpp"

namespace millstock::saved {

struct Form {
  const char* noun;
  std::string_view signature;
  unsigned version;
  const char* if_other = "";  ///< The remedy for bytes of some other kind.

  [[nodiscard]] std::string header() const {
    return std::string(signature) + char(version & 0xFF) + char(version >> 8);
  }

  /// Returns `body(reader)`. What was saved had passed every check, so any that fails there is damage.
  template <class Body>
  auto read(std::string_view bytes, const Task& task, const Body& body) const {
    const unsigned found = version_of(bytes);
    Reader in(bytes.substr(signature.size() + 2), found, task, noun);
    try {
      return body(in);
    } catch (const Error& error) {
      if (error.fault() != Fault::bad_input) throw;
      const std::string_view text = error.what();
      throw damaged(text.substr(0, text.find('\n')));
    }
  }

 private:
  [[nodiscard]] Error damaged(std::string_view how) const {
    return Error(message("the saved ", noun, " is damaged: ", how), "Copy it again, or run the job that made it.");
  }

  [[nodiscard]] unsigned version_of(std::string_view bytes) const {
    if (!bytes.starts_with(signature)) throw Error(message("this is not a saved ", noun), if_other);
    bytes.remove_prefix(signature.size());
    if (bytes.size() < 2) throw damaged("it is cut short");
    const unsigned found = unsigned{std::uint8_t(bytes[0])} | unsigned{std::uint8_t(bytes[1])} << 8;
    if (found == 0) throw damaged("it has no version");
    if (found > version) {
      throw Error(message("the ", noun, " was saved in format ", found, ", which is newer than the ", version,
                          " that this millstock reads"),
                  "Use a later version of millstock.");
    }
    return found;
  }
};

}  // namespace millstock::saved
