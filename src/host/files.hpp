// Whole files in, and whole files or nothing out. Paths are UTF-8.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "millstock/runtime/buffer.hpp"

namespace millstock {

std::filesystem::path to_path(std::string_view utf8);
std::string to_utf8(const std::filesystem::path& path);

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

/// `relative` as seen from the folder that `file` is in.
std::string beside(const std::string& file, std::string_view relative);

class InputFile {
 public:
  /// Refuses a file of more than `max_bytes`, or one that cannot fit in memory.
  InputFile(const std::string& path, std::size_t max_bytes);

  [[nodiscard]] std::string_view text() const { return {bytes_.data(), bytes_.size()}; }

 private:
  Buffer<char> bytes_;
};

/// Written under another name. Until `commit`, an earlier file at the path is untouched.
class OutputFile {
 public:
  explicit OutputFile(std::string path);

  void write(std::string_view bytes);
  void commit();

 private:
  /// Removes the file, if it is still there.
  struct Draft {
    std::filesystem::path path;
    ~Draft();
  };

  void check() const;

  std::string path_;
  std::filesystem::path target_;
  Draft draft_;
  std::ofstream out_;  // closed before the draft is removed
};

}  // namespace millstock
