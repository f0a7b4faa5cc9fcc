#include "job/tool_crib.hpp"

#include <algorithm>

#include "millstock/tool/shapes.hpp"

namespace millstock {
namespace {

std::string where(const Place& place) { return place.line == 0 ? place.file : message(place.file, ":", place.line); }

/// As `--tool` takes it.
std::string as_flag(const Tool& tool) {
  std::string flag = message(tool.number, ":", shape_names[std::size_t(tool.shape)], ":", tool.diameter);
  for (const auto& [key, size] : {std::pair{"corner_radius", tool.corner_radius},
                                  {"angle", tool.angle},
                                  {"tip_diameter", tool.tip_diameter},
                                  {"flute_length", tool.flute_length}}) {
    if (size != 0) flag += message(":", key, "=", size);
  }
  return flag;
}

int completeness(const DescribedTool& entry) { return !entry.tool ? 0 : entry.only_diameter ? 1 : 2; }

/// Of two that both have a tool.
bool agree(const DescribedTool& a, const DescribedTool& b) {
  return a.only_diameter || b.only_diameter ? same_size(a.diameter, b.diameter) : same_shape(*a.tool, *b.tool);
}

/// The most that one source says of a tool. It has no shape if the source contradicts itself, or cannot be right.
std::optional<DescribedTool> look_up(const ToolCrib::Source& source, std::int32_t number) {
  const DescribedTool* best = nullptr;
  const std::vector<DescribedTool>& tools = source.tools();
  for (auto at = std::ranges::lower_bound(tools, number, {}, &DescribedTool::number);
       at != tools.end() && at->number == number; ++at) {
    const DescribedTool& entry = *at;
    if (best != nullptr && best->tool && entry.tool && !agree(*best, entry)) {
      return DescribedTool{
          number, entry.place, {}, 0, message("it is both ", as_flag(*best->tool), " and ", as_flag(*entry.tool))};
    }
    // A bare diameter does not make up for a kind of tool that is known to need more.
    if (best != nullptr && entry.only_diameter && !best->tool && best->diameter > 0) continue;
    if (best == nullptr || completeness(entry) > completeness(*best)) best = &entry;
  }
  if (best == nullptr) return {};
  try {
    if (best->tool) make_cutter(*best->tool);
  } catch (const Error& error) {
    return DescribedTool{number, best->place, {}, best->diameter, error.what()};
  }
  return *best;
}

/// What each source says of one number, and which of them decides.
class Lookup {
 public:
  Lookup(const ToolCrib& crib, std::int32_t number) {
    const auto given = std::ranges::find(crib.given, number, &Tool::number);
    if (given != crib.given.end()) entries_.push_back({number, Place{"the job"}, *given, given->diameter});
    for (const ToolCrib::Source& library : crib.libraries) add(look_up(library, number));
    from_header_ = entries_.size();
    for (const ToolCrib::Source& header : crib.headers) {
      if (entries_.size() == from_header_) add(look_up(header, number));
    }
    // A source that has only the diameter yields to one that has the shape to go with it.
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      if (!entries_[i].tool) continue;
      if (!winner_ ||
          (entries_[*winner_].only_diameter && !entries_[i].only_diameter && agree(entries_[*winner_], entries_[i])))
        winner_ = i;
    }
  }

  [[nodiscard]] const Tool* tool() const { return winner_ ? &*entries_[*winner_].tool : nullptr; }

  [[nodiscard]] double diameter() const {
    if (!winner_) return entries_.empty() ? 0 : entries_.front().diameter;
    double widest = tool()->diameter;
    for (const ProfilePoint& point : tool()->profile) widest = std::max(widest, point.diameter);
    return widest;
  }

  void list_assumptions(std::vector<std::string>& warnings) const {
    const DescribedTool& chosen = entries_[*winner_];
    if (*winner_ >= from_header_ || !chosen.doubt.empty() || chosen.only_diameter) {
      warnings.push_back(message(where(chosen.place), ": tool ", chosen.number, " is taken as ", as_flag(*chosen.tool),
                                 chosen.only_diameter ? "; only its diameter is given" : "",
                                 chosen.doubt.empty() ? "" : "; ", chosen.doubt));
    }
    for (const DescribedTool& other : entries_) {
      if (!other.tool || agree(chosen, other)) continue;
      warnings.push_back(message(where(other.place), ": tool ", other.number, " is ", as_flag(*other.tool),
                                 " here, but ", as_flag(*chosen.tool), " from ", where(chosen.place), " is used"));
    }
  }

  /// For a tool that is not known.
  [[nodiscard]] std::string why_not() const {
    return entries_.empty()
               ? ""
               : message(": ", where(entries_.front().place), " describes it, but ", entries_.front().doubt);
  }

 private:
  void add(std::optional<DescribedTool> entry) {
    if (entry) entries_.push_back(std::move(*entry));
  }

  std::vector<DescribedTool> entries_;
  std::size_t from_header_;
  std::optional<std::size_t> winner_;
};

/// With `numbers`, in order and each once.
std::vector<std::int32_t> numbers_in(std::span<const ToolCrib::Source> sources,
                                     std::vector<std::int32_t> numbers = {}) {
  for (const ToolCrib::Source& source : sources) {
    for (const DescribedTool& entry : source.tools()) numbers.push_back(entry.number);
  }
  if (!std::ranges::is_sorted(numbers)) std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

/// For a program that loads none: the job's first tool, or else the only one that is described.
std::int32_t default_tool(const ToolCrib& crib) {
  if (!crib.given.empty()) return crib.given.front().number;
  for (const std::vector<std::int32_t>& numbers :
       {numbers_in(std::span(crib.headers).first(crib.headers.empty() ? 0 : 1)), numbers_in(crib.libraries)}) {
    if (numbers.size() == 1) return numbers.front();
  }
  return no_tool;
}

Error unknown_tools(const ToolCrib& crib, const std::vector<std::int32_t>& numbers) {
  const std::int32_t number = numbers.front();
  const Lookup lookup(crib, number);
  const double diameter = lookup.diameter() > 0 ? lookup.diameter() : 6;
  std::string remedy = message("Add it: a [[tool]] in a job file, or --tool ", number == no_tool ? 1 : number,
                               ":flat:", diameter, " if it is a ", diameter, " mm end mill.");
  for (std::size_t i = 1; i < numbers.size(); ++i) remedy += message(i == 1 ? " Also needed: T" : ", T", numbers[i]);
  return Error(number == no_tool ? "no tool is defined" : message("tool ", number, " is not defined", lookup.why_not()),
               remedy + (numbers.size() > 1 ? "." : ""));
}

}  // namespace

ToolCrib::Source::Source(std::vector<DescribedTool> tools) {
  if (!std::ranges::is_sorted(tools, {}, &DescribedTool::number))
    std::ranges::stable_sort(tools, {}, &DescribedTool::number);
  tools_ = std::make_shared<const std::vector<DescribedTool>>(std::move(tools));
}

std::map<std::int32_t, double> ToolCrib::radii() const {
  std::vector<std::int32_t> numbers;
  numbers.reserve(given.size());
  for (const Tool& tool : given) numbers.push_back(tool.number);
  numbers = numbers_in(libraries, numbers_in(headers, std::move(numbers)));
  if (numbers.size() > max_tools) throw Error(message("more than ", max_tools, " tools are numbered"));
  std::map<std::int32_t, double> radii;
  for (const std::int32_t number : numbers) {
    if (const double diameter = Lookup(*this, number).diameter(); diameter > 0)
      radii.emplace_hint(radii.end(), number, diameter / 2);
  }
  if (const auto first = radii.find(default_tool(*this)); first != radii.end()) radii[no_tool] = first->second;
  return radii;
}

ToolChoice ToolCrib::choose(const std::map<std::int32_t, ToolUse>& uses, const Program& program,
                            std::size_t first_move) const {
  ToolChoice choice;
  std::vector<std::pair<std::size_t, std::int32_t>> in_order;
  in_order.reserve(uses.size());
  for (const auto& [number, use] : uses) in_order.emplace_back(first_move + use.first_move, number);
  std::ranges::sort(in_order);
  std::vector<std::int32_t> unknown;
  Place first_unknown;
  for (const auto& [move, number] : in_order) {
    const bool stands_in = number == no_tool || (first_serves_all && number != given.front().number);
    const std::int32_t wanted = stands_in ? default_tool(*this) : number;
    const Lookup lookup(*this, wanted);
    const bool feeds = uses.at(number).feeds;
    if (lookup.tool() == nullptr) {
      if (!feeds && number <= 0) continue;  // programs start and park with an empty spindle
      if (unknown.empty()) first_unknown = program.place(move);
      unknown.push_back(wanted);
      continue;
    }
    if (stands_in && (feeds || number != no_tool)) {
      choice.warnings.push_back(message(where(program.place(move)), ": ",
                                        number == no_tool ? "no tool is loaded" : message("there is no tool ", number),
                                        ", so tool ", wanted, " is used"));
    }
    lookup.list_assumptions(choice.warnings);
    choice.tools.push_back(*lookup.tool());
    (number == no_tool ? choice.unloaded : choice.tools.back().number) = number == no_tool ? wanted : number;
  }
  if (!unknown.empty()) throw unknown_tools(*this, unknown).at(first_unknown);
  return choice;
}

}  // namespace millstock
