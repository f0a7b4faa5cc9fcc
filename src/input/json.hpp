// Other programs' JSON files.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "millstock/runtime/error.hpp"

namespace millstock {

/// Never copy an array or an object: its destructor allocates, and so ends the process if memory has run out.
using Json = nlohmann::json;

/// Takes the parser's events, and builds a tree that keeps to limits and is freed without allocating.
class JsonTree {
 public:
  Json root;

  JsonTree() = default;
  JsonTree(const JsonTree&) = delete;
  JsonTree& operator=(const JsonTree&) = delete;
  ~JsonTree() { empty(root); }  // NOLINT(bugprone-exception-escape): it iterates only over what has items

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(Json::number_integer_t value) { return add(value); }
  bool number_unsigned(Json::number_unsigned_t value) { return add(value); }
  bool number_float(double value, const std::string& /*text*/) { return add(value); }
  bool string(std::string& value) { return add(std::move(value)); }
  bool binary(Json::binary_t& /*value*/) { return add(nullptr); }
  bool start_object(std::size_t /*size*/) { return open(Json::value_t::object); }
  bool start_array(std::size_t /*size*/) { return open(Json::value_t::array); }
  bool end_object() { return end_array(); }
  bool end_array() {
    open_.pop_back();
    return true;
  }
  bool key(std::string& name) {
    empty(*(slot_ = &(*open_.back())[name]));  // a key may come twice
    return true;
  }
  bool parse_error(std::size_t /*byte*/, const std::string& /*token*/, const auto& error) { throw error; }

 private:
  static constexpr std::size_t max_depth = 100, max_values = 4'000'000;

  static void empty(Json& value) {
    if (!value.is_structured()) return;
    for (Json& item : value) empty(item);
    value.clear();
  }

  bool add(Json value) {
    if (++values_ > max_values) throw Error(message("the file holds more than ", max_values, " values"));
    if (!open_.empty() && open_.back()->is_array()) slot_ = &open_.back()->emplace_back();
    *slot_ = std::move(value);
    return true;
  }

  bool open(Json::value_t kind) {
    if (open_.size() == max_depth) throw Error(message("the file is nested more than ", max_depth, " deep"));
    add(kind);
    open_.push_back(slot_);
    return true;
  }

  std::vector<Json*> open_;
  Json* slot_ = &root;
  std::size_t values_ = 0;
};

/// For an object that may be left out.
inline const Json& object_at(const Json& parent, const char* key) {
  static const Json none = Json::object();
  return parent.contains(key) ? parent.at(key) : none;
}

/// Returns `read(root)`. A fault in the syntax, a missing key or a wrong type says that the file is not `what`.
template <class Read>
auto read_json(std::string_view text, const std::string& path, const char* what, const Read& read) {
  try {
    JsonTree tree;
    Json::sax_parse(text, &tree);
    return read(tree.root);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw Error(message("not ", what, ": ", cause.substr(cause.find("] ") + 2))).at({path});
  } catch (const Error& error) {
    throw error.at({path});
  }
}

}  // namespace millstock
