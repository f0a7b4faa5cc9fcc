// Handles of the C interface that free themselves, and a digest of all that each can tell.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "millstock.h"

namespace stress {

inline void expect(bool holds, std::string_view otherwise) {
  if (holds) return;
  std::fprintf(stderr, "%.*s\n", int(otherwise.size()), otherwise.data());
  std::abort();
}

template <class T>
T sized() {
  T value{};
  value.size = sizeof value;
  return value;
}

inline void release(millstock_program* handle) { millstock_program_free(handle); }
inline void release(millstock_stock* handle) { millstock_stock_free(handle); }
inline void release(millstock_chunks* handle) { millstock_chunks_free(handle); }
inline void release(millstock_spans* handle) { millstock_spans_free(handle); }
inline void release(millstock_intervals* handle) { millstock_intervals_free(handle); }
inline void release(millstock_section* handle) { millstock_section_free(handle); }
inline void release(millstock_mesh* handle) { millstock_mesh_free(handle); }
inline void release(millstock_job* handle) { millstock_job_free(handle); }
inline void release(millstock_result* handle) { millstock_result_free(handle); }
inline void release(millstock_timeline* handle) { millstock_timeline_free(handle); }
inline void release(millstock_polylines* handle) { millstock_polylines_free(handle); }

template <class Handle>
std::shared_ptr<Handle> own(Handle* handle) {
  return {handle, [](Handle* last) { release(last); }};
}

/// Null if the call is refused.
template <class Handle, class Function, class... Arguments>
std::shared_ptr<Handle> make(Function function, Arguments... arguments) {
  Handle* handle = nullptr;
  millstock_error error{};
  expect(function(arguments..., &handle, &error) != MILLSTOCK_INTERNAL_ERROR, error.message);
  return own(handle);
}

inline auto copy(const millstock_stock* stock) { return make<millstock_stock>(millstock_stock_copy, stock); }
inline auto copy(const millstock_job* job) { return make<millstock_job>(millstock_job_copy, job, nullptr); }
inline auto copy(const millstock_timeline* timeline) {
  return make<millstock_timeline>(millstock_timeline_copy, timeline);
}

template <class Info, class Function, class Handle>
Info describe(Function function, const Handle* handle) {
  Info info = sized<Info>();
  function(handle, &info, nullptr);
  return info;
}

template <class Function, class Handle>
std::string encoded(Function encode, const Handle* handle) {
  const auto append = [](const void* bytes, size_t length, void* to) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), length);
    return 0;
  };
  std::string bytes;
  encode(handle, append, &bytes, nullptr, nullptr);
  return bytes;
}

/// It reads every byte that it is lent, so that a sanitizer checks them too.
class Digest {
 public:
  bool operator==(const Digest&) const = default;

  void add(std::string_view bytes) { hash_ = hash_ * 31 + std::hash<std::string_view>()(bytes); }

  template <class T>
  void add(const T* items, std::size_t count) {
    if (items != nullptr) add({reinterpret_cast<const char*>(items), count * sizeof(T)});
  }

  void add(const millstock_stock* stock) { add(encoded(millstock_stock_encode, stock)); }
  void add(const millstock_job* job) { add(encoded(millstock_job_encode, job)); }

  void add(const millstock_program* program) {
    const auto info = describe<millstock_program_info>(millstock_program_describe, program);
    std::vector<millstock_move> moves(info.move_count);
    millstock_program_read_moves(program, 0, moves.size(), moves.data(), sizeof moves[0], nullptr);
    add(moves.data(), moves.size());
    for (std::size_t i = 0; i < info.file_count; ++i) add(millstock_program_file(program, i));
    for (std::size_t i = 0; i < info.warning_count; ++i) add(millstock_program_warning(program, i));
  }

  void add(const millstock_mesh* mesh) {
    const auto info = describe<millstock_mesh_info>(millstock_mesh_describe, mesh);
    add(info.vertices, 3 * info.vertex_count);
    add(info.normals, 3 * info.vertex_count);
    add(info.triangles, 3 * info.triangle_count);
    add(info.moves, info.triangle_count);
  }

  void add(const millstock_chunks* chunks) {
    for (std::size_t i = 0; i < millstock_chunks_count(chunks); ++i) {
      const millstock_chunk& chunk = *millstock_chunks_get(chunks, i);
      add(chunk.vertices, chunk.vertex_count);
      add(chunk.triangles, 3 * chunk.triangle_count);
    }
  }

  void add(const millstock_spans* spans) {
    const auto info = describe<millstock_spans_info>(millstock_spans_describe, spans);
    add(info.spans, 3 * info.span_count);
    add(info.heights, info.cell_count);
    add(info.faces, info.cell_count);
    add(info.moves, info.cell_count);
  }

  void add(const millstock_intervals* intervals) {
    const auto info = describe<millstock_intervals_info>(millstock_intervals_describe, intervals);
    add(info.starts, info.ray_count + 1);
    add(info.ends, 2 * info.interval_count);
  }

  void add(const millstock_section* section) {
    const auto info = describe<millstock_section_info>(millstock_section_describe, section);
    add(info.starts, info.loop_count + 1);
    add(info.points, 3 * info.point_count);
  }

  void add(const millstock_polylines* polylines) {
    const auto info = describe<millstock_polylines_info>(millstock_polylines_describe, polylines);
    add(info.starts, info.line_count + 1);
    add(info.points, info.point_count);
  }

  void add(const millstock_result* result) {
    const std::string_view json = millstock_result_json(result);
    add(json.substr(0, json.rfind("\"seconds\"")));
    for (std::size_t i = 0; i < millstock_result_finding_count(result); ++i) {
      auto finding = sized<millstock_finding>();
      millstock_result_finding(result, i, &finding, nullptr);
      for (const char* text : {finding.kind, finding.text, finding.file}) add(text);
    }
  }

  void add(const millstock_timeline* timeline) {
    const auto moment = describe<millstock_moment>(millstock_timeline_moment, timeline);
    add(&moment, 1);
    add(make<millstock_stock>(millstock_timeline_stock, timeline).get());
  }

 private:
  std::size_t hash_ = 0;
};

template <class Handle>
Digest digest_of(const Handle* handle) {
  Digest digest;
  if (handle != nullptr) digest.add(handle);
  return digest;
}

}  // namespace stress
