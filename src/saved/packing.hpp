// Values to and from a stream, by their fields. A list, a map or a text starts with its count, and what may be absent
// with a flag.
#pragma once

#include <algorithm>
#include <bit>
#include <limits>

#include "kernels/dispatch.hpp"
#include "millstock/gcode/given_moves.hpp"
#include "saved/fields.hpp"
#include "saved/stock_file.hpp"
#include "saved/stream.hpp"

namespace millstock::saved {

template <class T>
concept Whole = std::is_integral_v<T> || std::is_enum_v<T>;

class Packer {
 public:
  Packer(const std::function<void(std::string_view)>& write, const Control& control)
      : out_(write), task_{control, Stage::write} {}

  void all(const auto&... values) {
    (put(values), ...);
    out_.finish();
  }

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (Whole<T>) {
      out_.count(sizeof(T) == 8 ? std::uint64_t(value) : std::uint32_t(value));
    } else {
      std::apply([this](const auto&... parts) { (this->put(parts), ...); }, fields(value));
    }
  }

  void put(float value) { out_.single(value); }
  void put(double value) { out_.real(value); }
  void put(const std::string& text) { put_list(text); }
  void put(const Bytes& bytes) {
    put(bytes.owner != nullptr);
    put_list(bytes.text);
  }
  void put(const Program& moves) { put_list(moves); }

  void put(const Simulation& stock) {
    std::string bytes;
    encode_stock(
        stock, [&](std::string_view piece) { bytes += piece; }, share_of(task_.part(0, 0)));
    put(bytes);
  }

  template <class T, class Allocator>
  void put(const std::vector<T, Allocator>& list) {
    put_list(list);
  }

  template <class Key, class T>
  void put(const std::map<Key, T>& map) {
    put(map.size());
    for (const auto& [key, value] : map) {
      put(key);
      put(value);
    }
  }

  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  template <class T>
  void put(const std::shared_ptr<const T>& value) {
    put(value != nullptr);
    if (value) put(*value);
  }

  void put_list(const auto& list) {
    put(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (i % 65536 == 65535) task_.report(0);
      if constexpr (std::is_same_v<std::decay_t<decltype(list[i])>, char>) {
        out_.word(std::uint8_t(list[i]), 1);
      } else {
        put(list[i]);
      }
    }
  }

  Writer out_;
  Task task_;
};

/// Enums and meshes come out within their ranges.
class Unpacker {
 public:
  Unpacker(Reader& in, const Task& task) : in_(in), task_(task) {}

  void all(auto&... values) {
    (get(values), ...);
    in_.finish();
  }

 private:
  /// Each is read as it is asked for.
  struct Moves {
    Unpacker& from;
    std::size_t count;

    [[nodiscard]] std::size_t size() const { return count; }
    Move operator[](std::size_t /*index*/) const { return from.take<Move>(); }
  };

  static constexpr std::uint64_t most(bool) { return 1; }
  static constexpr std::uint64_t most(Shape) { return shape_names.size() - 1; }
  static constexpr std::uint64_t most(FindingKind) { return finding_names.size() - 1; }
  static constexpr std::uint64_t most(Verdict) { return verdict_names.size() - 1; }
  static constexpr std::uint64_t most(MoveKind) { return std::uint64_t(MoveKind::tool_change); }
  static constexpr std::uint64_t most(Goal) { return std::uint64_t(Goal::mesh); }
  static constexpr std::uint64_t most(Spin) { return std::uint64_t(Spin::turning); }
  static constexpr std::uint64_t most(std::integral auto) { return UINT32_MAX; }

  template <class T>
  T take() {
    T value{};
    get(value);
    return value;
  }

  template <class T>
  void get(T& value) {
    if constexpr (Whole<T>) {
      value = T(in_.count(most(T{}), "a number"));
    } else {
      std::apply([this](auto&... parts) { (this->get(parts), ...); }, fields(value));
      if constexpr (Is<T, Mesh>) check(value);
    }
  }

  void get(float& value) { value = std::bit_cast<float>(std::uint32_t(in_.word(4))); }
  void get(double& value) { value = std::bit_cast<double>(in_.word()); }

  void get(std::string& text) {
    std::uint64_t left = in_.count(UINT32_MAX, "the length of a text");
    for (in_.spend(left); left > 0; --left) text += char(in_.word(1));
  }

  void get(Bytes& bytes) {
    const bool held = in_.flag();
    bytes = hold_bytes(take<std::string>());
    if (!held) bytes = {};
  }

  void get(Program& moves) { append_moves(moves, Moves{*this, in_.count_of(128, "a count of moves")}, "moves"); }

  void get(std::shared_ptr<const Simulation>& stock) {
    if (!in_.flag()) return;
    stock = std::make_shared<const Simulation>(
        decode_stock(take<std::string>(), &find_kernels(), share_of(task_.part(0, 0))));
  }

  template <class T, class Allocator>
  void get(std::vector<T, Allocator>& list) {
    for (std::uint64_t left = in_.count_of(2 * sizeof(T), "a count"); left > 0; --left) list.push_back(take<T>());
  }

  template <class Key, class T>
  void get(std::map<Key, T>& map) {
    for (std::uint64_t left = in_.count_of(sizeof(Key) + sizeof(T), "a count"); left > 0; --left) {
      const Key key = take<Key>();
      map[key] = take<T>();
    }
  }

  template <class T>
  void get(std::optional<T>& value) {
    if (in_.flag()) value = take<T>();
  }

  template <class T>
  void get(std::shared_ptr<const T>& value) {
    if (in_.flag()) value = std::make_shared<const T>(take<T>());
  }

  static void check(const Mesh& mesh) {
    const bool plain = mesh.normals.empty() && mesh.moves.empty();
    if (!plain && (mesh.normals.size() != mesh.vertices.size() || mesh.moves.size() != mesh.triangles.size()))
      Reader::refuse("the count of a mesh's normals or moves");
    for (const Float3& vertex : mesh.vertices) {
      if (!to_vec(vertex).allFinite()) Reader::refuse("a vertex");
    }
    for (const Triangle& triangle : mesh.triangles) {
      if (std::ranges::max(triangle) >= mesh.vertices.size()) Reader::refuse("a triangle's corner");
    }
  }

  Reader& in_;
  Task task_;
};

}  // namespace millstock::saved
