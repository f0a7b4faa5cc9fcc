// What a job names: files, or things in memory that stand in for them.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace millstock {

class Program;
class Simulation;
struct Mesh;

struct Bytes {
  std::shared_ptr<const void> owner = nullptr;  ///< Null if there are none.
  std::string_view text = {};
};

Bytes hold_bytes(std::string text);

/// One of the first four is set.
struct Input {
  Bytes bytes = {};
  std::shared_ptr<const Program> moves = nullptr;
  std::shared_ptr<const Mesh> mesh = nullptr;
  std::shared_ptr<const Simulation> stock = nullptr;
  bool given = false;  ///< By the host, and not read from a file.
};

/// A file is read once and then held, so that a result can quote it, or take it to another machine. Copies share what
/// they hold.
struct Inputs {
  std::map<std::string, Input> held = {};  ///< By path.
  bool sealed = false;                     ///< Whether they came from elsewhere, so that no file here is one of them.

  /// Nothing is set in one that is not held.
  [[nodiscard]] const Input& find(const std::string& path) const;
  [[nodiscard]] bool exists(const std::string& path) const;

  /// The bytes live as long as they are held.
  std::string_view text(const std::string& path, std::size_t max_bytes);
  std::shared_ptr<const Mesh> mesh(const std::string& path);
};

}  // namespace millstock
