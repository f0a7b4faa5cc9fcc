#include "host/files.hpp"

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include "host/resources.hpp"
#include "millstock/runtime/error.hpp"

namespace millstock {
namespace {

Error file_error(const std::string& path, const char* action, const std::error_code& why) {
  const Fault fault = why == std::errc::not_enough_memory ? Fault::memory : Fault::file;
  return Error(fault, message("cannot ", action, " the file: ", why.message())).at({path});
}

std::error_code last_error() { return {errno, std::generic_category()}; }

}  // namespace

std::filesystem::path to_path(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

std::string to_utf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::string extension_of(const std::string& path) {
  std::string extension = to_utf8(to_path(path).extension());
  for (char& c : extension) c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
  return extension;
}

std::string beside(const std::string& file, std::string_view relative) {
  return to_utf8(to_path(file).parent_path() / to_path(relative));
}

InputFile::InputFile(const std::string& path, std::size_t max_bytes) {
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(to_path(path), failure);
  if (failure == std::errc::not_supported)
    throw Error(Fault::file, "cannot read the file: it is a pipe or a device", "Copy it to a plain file.").at({path});
  if (failure) throw file_error(path, "read", failure);
  if (size > max_bytes) throw Error(message("the file is larger than ", max_bytes >> 20, " MiB")).at({path});
  if (size > default_memory_limit())
    throw Error(Fault::memory, message("the file's ", size >> 20, " MiB cannot fit in memory")).at({path});
  bytes_.resize(size);
  std::ifstream in(to_path(path), std::ios::binary);
  if (!in.read(bytes_.data(), std::streamsize(size))) throw file_error(path, "read", last_error());
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  std::error_code failure;
  target_ = std::filesystem::weakly_canonical(to_path(path_), failure);  // so that a link stays a link
  if (failure) throw file_error(path_, "write", failure);
  const std::filesystem::file_status earlier = std::filesystem::status(target_, failure);
  if (exists(earlier) && !is_regular_file(earlier)) {
    throw Error(Fault::file, "cannot write the file: something that is not a plain file has its name").at({path_});
  }
  draft_.path = target_.parent_path() / message(".millstock-", std::random_device()(), ".part");
  out_.open(draft_.path, std::ios::binary);
  check();
  if (exists(earlier)) std::filesystem::permissions(draft_.path, earlier.permissions(), failure);  // where it can
}

OutputFile::Draft::~Draft() {
  std::error_code ignored;
  std::filesystem::remove(path, ignored);
}

void OutputFile::write(std::string_view bytes) {
  out_.write(bytes.data(), std::streamsize(bytes.size()));
  check();
}

void OutputFile::commit() {
  out_.close();
  check();
  std::error_code failure;
  std::filesystem::rename(draft_.path, target_, failure);
  if (failure) throw file_error(path_, "write", failure);
}

void OutputFile::check() const {
  if (!out_) throw file_error(path_, "write", last_error());
}

}  // namespace millstock
