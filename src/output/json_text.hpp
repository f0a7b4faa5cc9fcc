// JSON that is only written. nlohmann's arrays and objects allocate as they are freed, which would end the process
// if memory had run out, so it spells only the numbers and the strings.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

namespace millstock {

class JsonText {
 public:
  using Members = std::vector<std::pair<const char*, JsonText>>;

  JsonText() = default;

  template <class Scalar>
  JsonText(const Scalar& value)
      : text_(nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {}

  static JsonText object(const Members& members) {
    return join('{', members, '}',
                [](const auto& member) { return JsonText(member.first).text_ + ':' + member.second.text_; });
  }

  /// Of `value_of(item)` for each item.
  static JsonText array(const auto& items, const auto& value_of) {
    return join('[', items, ']', [&](const auto& item) { return JsonText(value_of(item)).text_; });
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  static JsonText join(char open, const auto& items, char close, const auto& text_of) {
    JsonText joined;
    joined.text_ = open;
    for (const auto& item : items) joined.text_.append(joined.text_.size() > 1 ? "," : "").append(text_of(item));
    joined.text_ += close;
    return joined;
  }

  std::string text_ = "null";
};

}  // namespace millstock
