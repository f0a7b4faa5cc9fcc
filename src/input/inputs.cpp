#include "input/inputs.hpp"

#include <utility>

#include "host/files.hpp"
#include "input/mesh_reader.hpp"

namespace millstock {
namespace {

void check_unsealed(const Inputs& inputs, const std::string& path) {
  if (!inputs.sealed) return;
  throw Error(Fault::file, "cannot read the file: it could not be read where the job was saved").at({path});
}

}  // namespace

Bytes hold_bytes(std::string text) {
  const auto owner = std::make_shared<const std::string>(std::move(text));
  return {owner, *owner};
}

const Input& Inputs::find(const std::string& path) const {
  static const Input nothing;
  const auto found = held.find(path);
  return found != held.end() ? found->second : nothing;
}

bool Inputs::exists(const std::string& path) const {
  std::error_code ignored;
  return held.contains(path) || (!sealed && std::filesystem::is_regular_file(to_path(path), ignored));
}

std::string_view Inputs::text(const std::string& path, std::size_t max_bytes) {
  if (!held.contains(path)) {
    check_unsealed(*this, path);
    const auto file = std::make_shared<const InputFile>(path, max_bytes);
    held[path].bytes = {file, file->text()};
  }
  const Input& input = find(path);
  if (!input.bytes.owner) {
    const char* what = input.moves ? "moves" : input.mesh ? "a mesh" : "a stock";
    throw Error(message("this input is ", what, ", which cannot serve here")).at({path});
  }
  if (input.bytes.text.size() > max_bytes)
    throw Error(message("the input is larger than ", max_bytes >> 20, " MiB")).at({path});
  return input.bytes.text;
}

std::shared_ptr<const Mesh> Inputs::mesh(const std::string& path) {
  if (!held.contains(path)) {
    check_unsealed(*this, path);
    held.emplace(path, Input{.mesh = std::make_shared<const Mesh>(read_mesh(path))});
  }
  const Input& input = find(path);
  return input.mesh ? input.mesh : std::make_shared<const Mesh>(parse_mesh(text(path, max_mesh_bytes), path));
}

}  // namespace millstock
