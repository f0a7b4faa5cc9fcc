#include "job/subprograms.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "host/files.hpp"

namespace millstock {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_subprogram_bytes = std::size_t{1} << 30;

bool is_named(const fs::path& file, const std::string& name) {
  constexpr std::array<std::string_view, 9> extensions{"",     ".nc",  ".ngc", ".tap", ".gcode",
                                                       ".cnc", ".ncf", ".sub", ".txt"};
  if (std::ranges::count(extensions, extension_of(to_utf8(file))) == 0) return false;
  std::string stem = to_utf8(file.stem());
  for (char& c : stem) c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
  if (stem == name) return true;
  if (name.find_first_not_of("0123456789") != std::string::npos) return false;
  if (stem.starts_with('o')) stem.erase(0, 1);
  return stem.erase(0, stem.find_first_not_of('0')) == name;
}

/// The paths of those with that name: that the host gave, or else that are in `place`.
std::set<std::string> candidates(const std::string& name, const std::optional<fs::path>& place, const Inputs& inputs) {
  std::set<std::string> found;
  for (const auto& [path, input] : inputs.held) {
    const fs::path file = to_path(path);
    if (input.bytes.owner && is_named(file, name) && (place ? file == *place / file.filename() : input.given))
      found.insert(path);
  }
  if (!place || inputs.sealed) return found;
  std::error_code ignored;  // a folder that cannot be read has nothing in it
  const fs::path folder = fs::canonical(place->empty() ? "." : *place, ignored);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (!is_named(entry.path(), name) || !entry.is_regular_file(ignored)) continue;
    if (fs::canonical(entry.path(), ignored).parent_path() != folder) continue;
    found.insert(to_utf8(*place / entry.path().filename()));
  }
  return found;
}

}  // namespace

std::optional<SourceFile> find_subprogram(const std::string& name, const std::string& program,
                                          const std::vector<std::string>& folders, Inputs& inputs) {
  std::vector<std::optional<fs::path>> places{std::nullopt};
  if (!inputs.find(program).given) places.emplace_back(to_path(program).parent_path());
  for (const std::string& folder : folders) places.emplace_back(to_path(folder));
  for (const std::optional<fs::path>& place : places) {
    std::vector<SourceFile> found;  // all are read, so that a saved job fails in the same way
    for (const std::string& path : candidates(name, place, inputs))
      found.push_back({path, std::string(inputs.text(path, max_subprogram_bytes))});
    if (found.size() > 1)
      throw Error(message("the subprogram could be ", found[0].name, " or ", found[1].name), "Rename one.");
    if (!found.empty()) return std::move(found[0]);
  }
  return {};
}

}  // namespace millstock
