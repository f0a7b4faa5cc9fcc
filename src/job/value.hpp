// Typed reading of a job file's TOML, with errors that give the line.
#pragma once

#include <version>
#ifdef __cpp_lib_to_chars
#define TOML_FLOAT_CHARCONV 1  // a stream would take a failed allocation for a bad number
#endif
// Bad input can break the parser's assertions. It copes, unless NDEBUG has made them promises to the optimiser.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include <cmath>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "host/files.hpp"
#include "input/inputs.hpp"
#include "job/choices.hpp"
#include "millstock/geometry/space.hpp"
#include "millstock/runtime/control.hpp"

namespace millstock {

struct Document {
  const std::string& name;
  std::string path;  ///< That other paths start beside. Empty if it is no file.
  Inputs& inputs;
  const Control& control;
};

/// A value in the file, which knows its place and the file's unit of length.
class Value {
 public:
  Value(const toml::node& node, std::string_view name, const Document& document, double unit)
      : node_(&node), name_(name), document_(&document), unit_(unit) {}

  [[nodiscard]] Value in_units(double unit) const { return {*node_, name_, *document_, unit}; }
  [[nodiscard]] const Document& document() const { return *document_; }
  [[nodiscard]] double unit() const { return unit_; }
  [[nodiscard]] Place place() const { return {document_->name, node_->source().begin.line}; }
  [[nodiscard]] bool is_list() const { return node_->is_array(); }

  /// Gives this value's line to any error that `action` throws.
  template <class Action>
  auto placing(const Action& action) const {
    try {
      return action();
    } catch (const Error& error) {
      throw error.at(place());
    }
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw Error(message("'", name_, "' ", cause)).at(place());
  }

  [[nodiscard]] std::string text() const { return as<std::string>("text in quotes"); }
  [[nodiscard]] std::string path() const { return beside(document_->path, text()); }
  [[nodiscard]] bool flag() const { return as<bool>("true or false"); }
  [[nodiscard]] std::int32_t whole() const { return as<std::int32_t>("a whole number"); }
  [[nodiscard]] double length() const { return number() * unit_; }

  [[nodiscard]] double number() const {
    const auto value = as<double>("a number");
    if (!std::isfinite(value)) refuse(message("must be a finite number, not ", value));
    return value;
  }

  [[nodiscard]] double positive_length() const {
    if (length() <= 0) refuse("must be more than 0");
    return length();
  }

  [[nodiscard]] std::string choice(Names names) const {
    return placing([&] { return std::string(names[choose(name_, text(), names)]); });
  }

  /// A `size` of 0 allows any.
  [[nodiscard]] std::vector<Value> list(const char* form, std::size_t size = 0) const {
    const toml::array* array = node_->as_array();
    if (array == nullptr || (size != 0 && array->size() != size)) refuse(message("must be written as ", form));
    std::vector<Value> values;
    for (const toml::node& element : *array) values.emplace_back(element, name_, *document_, unit_);
    return values;
  }

  /// One path or a list of them, each relative to the file.
  [[nodiscard]] std::vector<std::string> paths() const {
    std::vector<std::string> all;
    for (const Value& name : is_list() ? list("a list") : std::vector{*this}) all.push_back(name.path());
    if (all.empty()) refuse("is empty");
    return all;
  }

  [[nodiscard]] Vec3 point() const {
    const std::vector<Value> parts = list("points [x, y, z]", 3);
    return {parts[0].length(), parts[1].length(), parts[2].length()};
  }

  /// Refuses anything but a table of these keys.
  void allow(std::initializer_list<std::string_view> keys) const {
    if (!node_->is_table()) refuse("must be a table");
    for (const auto& entry : *node_->as_table()) {
      const std::string_view key = entry.first.str();
      Value(entry.second, key, *document_, unit_).placing([&] { return choose("key", key, keys); });
    }
  }

  [[nodiscard]] std::optional<Value> find(std::string_view key) const {
    const toml::node* child = node_->as_table()->get(key);
    return child != nullptr ? std::optional(Value(*child, key, *document_, unit_)) : std::nullopt;
  }

  Value operator[](std::string_view key) const {
    const std::optional<Value> child = find(key);
    if (!child) refuse(message("needs the key '", key, "'"));
    return *child;
  }

  /// For a table whose keys the user chooses.
  [[nodiscard]] std::vector<std::pair<std::string_view, Value>> entries() const {
    if (!node_->is_table()) refuse("must be a table");
    std::vector<std::pair<std::string_view, Value>> all;
    for (const auto& [key, node] : *node_->as_table())
      all.emplace_back(key.str(), Value(node, key.str(), *document_, unit_));
    return all;
  }

  /// Leaves `field` alone if the key is absent.
  template <class T, class Read>
  void read(std::string_view key, T& field, Read how) const {
    if (const std::optional<Value> child = find(key)) field = std::invoke(how, *child);
  }

 private:
  template <class T>
  [[nodiscard]] T as(const char* kind) const {
    const std::optional<T> value = node_->is_boolean() == std::is_same_v<T, bool> ? node_->value<T>() : std::nullopt;
    if (!value) refuse(message("must be ", kind));
    return *value;
  }

  const toml::node* node_;
  std::string_view name_;
  const Document* document_;
  double unit_;
};

}  // namespace millstock
