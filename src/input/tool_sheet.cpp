#include "input/tool_sheet.hpp"

#include <array>
#include <string_view>

#include "input/text.hpp"

namespace millstock {
namespace {

enum class Kind {
  unnamed,
  unsupported,
  flat,
  ball,
  bull,
  drill,
  spot,
  vbit,
  taper,
  thread,
  tslot,
  dovetail,
  lollipop,
  barrel
};

/// The first entry with a match decides. A match starts at the start of a word.
constexpr auto kind_words = std::to_array<std::pair<Kind, std::string_view>>(
    {{Kind::unsupported,
      "center drill|centre drill|radius mill|form mill|segment lens|segment oval|segment taper|roundover|corner round|"
      "ogee|dragknife|drag knife|laser|turning|chamdrill"},
     {Kind::barrel, "barrel"},
     {Kind::dovetail, "dovetail"},
     {Kind::lollipop, "lollipop"},
     {Kind::tslot, "slot mill|t slot|tslot|slitting|woodruff|keyseat"},
     {Kind::spot, "spot"},
     {Kind::vbit, "chamfer|counter sink|countersink|csink|v bit|vbit|vee |v carve|vcarve|engrav"},
     {Kind::flat, "slot drill"},
     {Kind::drill, "drill"},
     {Kind::taper, "taper"},
     {Kind::ball, "ball|spher|probe"},
     {Kind::bull, "bull|torus|toroid"},
     {Kind::thread, "thread|tap "},
     {Kind::flat, "flat|face|end mill|endmill|em |e m |cylindrical|ream|counter bore|counterbore|boring"}});

Kind kind_of(const std::string& name) {
  std::string words = " ";
  for (const char c : name) {
    if (is_letter(c) || words.back() != ' ') words += is_letter(c) ? to_lower(c) : ' ';
  }
  if (words.back() != ' ') words += ' ';
  const auto starts_a_word = [&](std::string_view choice) {
    for (std::size_t at = 1; at < words.size(); ++at) {
      if (words[at] == choice[0] && words[at - 1] == ' ' && words.compare(at, choice.size(), choice) == 0) return true;
    }
    return false;
  };
  for (auto [kind, choices] : kind_words) {
    while (!choices.empty()) {
      if (starts_a_word(take_until(choices, '|'))) return kind;
    }
  }
  return Kind::unnamed;
}

/// 6, .25, 0,8, 1/4, 1-1/4 or 1 1/4.
double take_size(std::string_view& text) {
  const double whole = take_number(text).value_or(0);
  std::string_view rest = text;
  if (take_prefix(rest, ",") && !rest.empty() && is_digit(rest[0])) {
    const std::size_t before = rest.size();
    const double decimals = take_number(rest).value_or(0);
    text = rest;
    return whole + decimals / std::pow(10.0, double(before - rest.size()));
  }
  const bool mixed = take_prefix(rest, "-") || take_prefix(rest, " ");
  const std::optional<double> above = mixed ? take_number(rest) : whole;
  const std::optional<double> below = above && take_prefix(rest, "/") ? take_number(rest) : std::nullopt;
  if (!below || *below <= 0) return whole;
  text = rest;
  return (mixed ? whole : 0) + *above / *below;
}

/// Builds the tool, and notes each thing that the sheet leaves open.
class Builder {
 public:
  Builder(std::int32_t number, const ToolSheet& sheet)
      : doubt(sheet.doubt), sheet_(sheet), tool_(end_mill(number, sheet.diameter, sheet.corner_radius.value_or(0))) {}

  std::optional<Tool> build() {
    if (sheet_.diameter <= 0) return refuse("it gives no diameter with a unit");
    tool_.flute_length = sheet_.flute_length;
    tool_.shank_diameter = sheet_.shank_diameter;
    if (sheet_.stickout >= sheet_.flute_length) tool_.stickout = sheet_.stickout;
    switch (kind_of(sheet_.name)) {
      case Kind::unnamed:
        if (!sheet_.typed) return unnamed();
        [[fallthrough]];
      case Kind::unsupported:
        return refuse("no shape stands for this kind of tool");
      case Kind::flat:
        return sheet_.flank_angle > 0 && sheet_.flank_angle < 90 ? taper() : tool_;
      case Kind::ball:
        return as(Shape::ball);
      case Kind::bull:
        return sheet_.corner_radius ? tool_ : refuse("it gives no corner radius");
      case Kind::drill:
        return drill(118);
      case Kind::spot:
        return drill(90);
      case Kind::vbit:
        return vbit();
      case Kind::taper:
        return taper();
      case Kind::thread:
        assume("its thread is cut as a plain bore");
        return as(Shape::flat);
      case Kind::tslot:
        return undercutting(Shape::tslot);
      case Kind::dovetail:
        return undercutting(Shape::dovetail);
      case Kind::barrel:
        assume("it is taken to be widest half way up its flutes, and to end flat");
        return undercutting(Shape::barrel);
      case Kind::lollipop:
        return undercutting(Shape::lollipop);
    }
    return {};
  }

  std::string doubt;

 private:
  /// The name may be in any language.
  std::optional<Tool> unnamed() {
    if (sheet_.point_angle > 90) return drill(0);
    if (sheet_.point_angle > 0 || sheet_.flank_angle > 0) return refuse("it gives an angle and no known kind of tool");
    if (!sheet_.corner_radius) return {};
    assume("its kind is not known, and is taken as an end mill");
    return tool_;
  }

  Tool drill(double usual_angle) {
    if (sheet_.point_angle == 0) assume(message("its point is taken as ", usual_angle, " degrees"));
    tool_.angle = sheet_.point_angle > 0 ? sheet_.point_angle : usual_angle;
    tool_.tip_diameter = flat_tip();
    return as(Shape::drill);
  }

  std::optional<Tool> vbit() {
    tool_.angle = sheet_.point_angle > 0 ? sheet_.point_angle : 2 * sheet_.flank_angle;
    if (tool_.angle <= 0) return refuse("it gives no angle");
    if (!sheet_.tip_diameter) assume("its tip is taken as sharp");
    tool_.tip_diameter = flat_tip();
    return as(Shape::vbit);
  }

  std::optional<Tool> taper() {
    constexpr double long_enough = 50;
    if (sheet_.flank_angle <= 0) return refuse("it gives no taper angle");
    if (sheet_.flute_length == 0) assume(message("its taper is taken to go on for ", long_enough, " mm"));
    if (sheet_.flute_length == 0) tool_.flute_length = long_enough;
    if (tool_.shape == Shape::ball) tool_.corner_radius = tool_.diameter / 2;
    tool_.angle = 2 * sheet_.flank_angle;
    tool_.shape = Shape::taper;
    return tool_;
  }

  std::optional<Tool> undercutting(Shape shape) {
    if (shape != Shape::lollipop && sheet_.flute_length <= 0) return refuse("it gives no flute length");
    if (shape == Shape::dovetail) tool_.angle = 90 - sheet_.flank_angle;
    if (shape == Shape::barrel) tool_.barrel_radius = sheet_.barrel_radius;
    if (shape != Shape::tslot) return as(shape);
    tool_.shape = shape;
    return tool_;
  }

  /// Libraries fill this in with the diameter where it does not apply.
  [[nodiscard]] double flat_tip() const {
    return sheet_.tip_diameter && *sheet_.tip_diameter < sheet_.diameter ? *sheet_.tip_diameter : 0;
  }

  Tool as(Shape shape) {
    tool_.shape = shape;
    tool_.corner_radius = 0;
    return tool_;
  }

  void assume(const std::string& text) { doubt += (doubt.empty() ? "" : ", and ") + text; }

  std::optional<Tool> refuse(const char* cause) {
    doubt = cause;
    return {};
  }

  const ToolSheet& sheet_;
  Tool tool_;
};

}  // namespace

bool names_a_kind(const std::string& name) { return kind_of(name) != Kind::unnamed; }

void read_sizes_in_name(ToolSheet& sheet) {
  const std::string name = lower_case(sheet.name);
  bool first = true;  // a later size is a length, a shank or a thread's pitch
  for (std::string_view rest = name; skip_to_number(rest);) {
    const double size = take_size(rest);
    skip_spaces(rest);
    if (take_prefix(rest, "deg") || take_prefix(rest, "\xC2\xB0") || take_prefix(rest, "\xB0")) {
      const bool of_helix = contains(rest.substr(0, 11), "helix");
      if (!of_helix && sheet.point_angle == 0 && sheet.flank_angle == 0) sheet.point_angle = size;
      continue;
    }
    const std::optional<double> unit = take_unit(rest);
    skip_spaces(rest);
    if (unit && (rest.starts_with("rad") || rest.starts_with("corner"))) {
      if (!sheet.corner_radius) sheet.corner_radius = size * *unit;
    } else if (std::exchange(first, false) && unit && sheet.diameter == 0) {
      sheet.diameter = size * *unit;
      sheet.doubt = "its diameter is read from its name";
    }
  }
}

DescribedTool describe_tool(std::int32_t number, const Place& place, const ToolSheet& sheet) {
  Builder builder(number, sheet);
  std::optional<Tool> tool = builder.build();
  const bool only_diameter = !tool && builder.doubt == sheet.doubt;
  if (only_diameter) tool = end_mill(number, sheet.diameter, 0);
  return {number, place, std::move(tool), sheet.diameter, builder.doubt, only_diameter};
}

}  // namespace millstock
