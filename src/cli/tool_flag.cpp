#include "cli/tool_flag.hpp"

#include <map>
#include <sstream>
#include <stdexcept>

namespace millstock::cli {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream in(text);
  for (std::string part; std::getline(in, part, separator);) parts.push_back(part);
  return parts;
}

template <class T>
T parse(const std::string& text) {
  T value{};
  std::istringstream in(text);
  if (!(in >> std::noskipws >> value) || !in.eof()) throw std::invalid_argument("'" + text + "' is not a number");
  return value;
}

}  // namespace

ToolFlag::ToolFlag(const std::string& text, int32_t default_number) {
  std::vector<std::string> parts = split(text, ':');
  const bool numbered = !text.empty() && text[0] >= '0' && text[0] <= '9';
  tool_.number = numbered ? parse<int32_t>(parts[0]) : default_number;
  if (numbered) parts.erase(parts.begin());
  if (parts.size() < 2) throw std::invalid_argument("a shape and a diameter are needed");
  shape_ = parts[0];
  set("diameter", parts[1]);
  for (std::size_t i = 2; i < parts.size(); ++i) {
    const std::size_t equals = parts[i].find('=');
    if (equals == std::string::npos) throw std::invalid_argument("'" + parts[i] + "' is not KEY=VALUE");
    set(parts[i].substr(0, equals), parts[i].substr(equals + 1));
  }
}

void ToolFlag::set(const std::string& key, const std::string& value) {
  if (key == "profile" || key == "holder") {
    std::vector<double>& pairs = key == "holder" ? holder_ : profile_;
    for (const std::string& number : split(value, ',')) pairs.push_back(parse<double>(number));
    if (pairs.size() % 2 != 0) throw std::invalid_argument("a " + key + " is pairs of numbers");
    return;
  }
  const std::map<std::string, double*> fields{{"diameter", &tool_.diameter},
                                              {"corner_radius", &tool_.corner_radius},
                                              {"angle", &tool_.angle},
                                              {"tip_diameter", &tool_.tip_diameter},
                                              {"flute_length", &tool_.flute_length},
                                              {"shank_diameter", &tool_.shank_diameter},
                                              {"stickout", &tool_.stickout},
                                              {"barrel_radius", &tool_.barrel_radius}};
  if (!fields.contains(key)) throw std::invalid_argument("unknown key '" + key + "'");
  *fields.at(key) = parse<double>(value);
}

millstock_tool ToolFlag::tool() const {
  millstock_tool tool = tool_;
  tool.size = sizeof tool;
  tool.shape = shape_.c_str();
  tool.profile = profile_.data();
  tool.profile_points = profile_.size() / 2;
  tool.holder = holder_.data();
  tool.holder_sections = holder_.size() / 2;
  return tool;
}

}  // namespace millstock::cli
