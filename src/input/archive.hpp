// One file out of a zip archive.
#pragma once

#include <minizip/unzip.h>

#include <memory>
#include <string>
#include <string_view>

#include "millstock/runtime/error.hpp"

namespace millstock {

/// The bytes of an archive, as minizip reads them. It would open a path on Windows in the user's code page.
struct ArchiveStream {
  std::string_view bytes;
  std::size_t at = 0;

  zlib_filefunc64_def callbacks() {
    zlib_filefunc64_def to{};
    to.opaque = this;
    to.zopen64_file = [](void* self, const void*, int) { return self; };
    to.zclose_file = to.zerror_file = [](void*, void*) { return 0; };
    to.ztell64_file = [](void* self, void*) { return ZPOS64_T(static_cast<ArchiveStream*>(self)->at); };
    to.zread_file = [](void* self, void*, void* into, uLong size) {
      ArchiveStream& stream = *static_cast<ArchiveStream*>(self);
      const std::size_t count = stream.bytes.copy(static_cast<char*>(into), size, stream.at);
      stream.at += count;
      return uLong(count);
    };
    to.zseek64_file = [](void* self, void*, ZPOS64_T offset, int origin) {
      ArchiveStream& stream = *static_cast<ArchiveStream*>(self);
      if (origin != ZLIB_FILEFUNC_SEEK_SET)
        offset += origin == ZLIB_FILEFUNC_SEEK_CUR ? stream.at : stream.bytes.size();
      if (offset > stream.bytes.size()) return -1L;
      stream.at = std::size_t(offset);
      return 0L;
    };
    return to;
  }
};

/// `name` is matched in any case. The remedy is for an archive that is damaged.
inline std::string unzip(std::string_view archive, const char* name, std::size_t max_bytes, const char* remedy) {
  ArchiveStream stream{archive};
  zlib_filefunc64_def callbacks = stream.callbacks();
  const std::unique_ptr<void, decltype(&unzClose)> zip(unzOpen2_64("", &callbacks), unzClose);
  unz_file_info64 info{};
  if (!zip || unzLocateFile(zip.get(), name, 2) != UNZ_OK ||
      unzGetCurrentFileInfo64(zip.get(), &info, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK)
    throw Error(message("the archive is damaged, or holds no ", name), remedy);
  if (info.uncompressed_size > max_bytes)
    throw Error(message(name, " in the archive is larger than ", max_bytes >> 20, " MiB"));
  std::string text(info.uncompressed_size, '\0');
  if (unzOpenCurrentFile(zip.get()) != UNZ_OK ||
      unzReadCurrentFile(zip.get(), text.data(), unsigned(text.size())) != int(text.size()) ||
      unzCloseCurrentFile(zip.get()) != UNZ_OK)  // which checks the CRC
    throw Error(message(name, " in the archive is damaged"), remedy);
  return text;
}

}  // namespace millstock
