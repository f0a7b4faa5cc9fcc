#include "input/tool_library.hpp"

#include <array>

#include "host/files.hpp"
#include "input/archive.hpp"
#include "input/json.hpp"
#include "input/text.hpp"
#include "input/tool_sheet.hpp"
#include "job/choices.hpp"

namespace millstock {
namespace {

using Tools = std::vector<DescribedTool>;

constexpr std::size_t max_library_bytes = std::size_t{64} << 20;

std::int32_t tool_number(double number) {
  if (number < 0 || number > 1e9 || number != std::floor(number)) throw Error(message(number, " is not a tool number"));
  return std::int32_t(number);
}

/// A line is words such as "T1 P1 D6 Z30", and a remark after a semicolon.
Tools read_linuxcnc_table(const std::string& path, const LibraryOptions& options, Inputs& inputs) {
  Tools tools;
  for_each_line(inputs.text(path, max_library_bytes), path, [&](std::string_view line, std::uint32_t number) {
    const std::string code = lower_case(take_until(line, ';'));
    std::optional<double> tool;
    ToolSheet sheet{.name = std::string(line)};
    std::string_view words = code;
    if (skip_spaces(words); words.empty()) return;
    for (std::string_view word; !(word = take_word(words)).empty();) {
      const std::optional<double> value = to_number(word.substr(1));
      if (!value || !contains("tpxyzabcuvwdijq", word.substr(0, 1)))
        throw Error("this is not a line of a LinuxCNC tool table", "Write it like: T1 P1 D6.35 Z30 ;remark");
      if (word[0] == 't') tool = value;
      if (word[0] == 'd') sheet.diameter = *value * options.table_unit;
    }
    if (!tool) throw Error("the line has no T word");
    read_sizes_in_name(sheet);
    tools.push_back(describe_tool(tool_number(*tool), {path, number}, sheet));
  });
  return tools;
}

/// The sizes go by their codes in ISO 13399.
ToolSheet read_fusion_tool(const Json& entry) {
  const Json& geometry = entry.at("geometry");
  const std::string units = entry.at("unit");
  const double unit =
      choose("unit", units, std::array<std::string_view, 2>{"millimeters", "inches"}) == 1 ? mm_per_inch : 1;
  const auto size = [&](const char* key) { return geometry.value(key, 0.0) * unit; };
  ToolSheet sheet{.name = entry.at("type"),
                  .diameter = size("DC"),
                  .corner_radius = size("RE"),
                  .tip_diameter = size("tip-diameter"),
                  .flank_angle = geometry.value("TA", 0.0),
                  .point_angle = sheet.name == "chamfer mill" ? 0 : geometry.value("SIG", 0.0),
                  .flute_length = size("LCF"),
                  .shank_diameter = size("SFDM"),
                  .stickout = size("LB"),
                  .barrel_radius = size("profile-radius"),
                  .typed = true};
  const bool necked = sheet.name == "slot mill" || sheet.name == "dovetail mill" || sheet.name == "lollipop mill";
  if (necked && size("shoulder-diameter") > 0 && size("shoulder-diameter") < sheet.diameter) {
    sheet.shank_diameter = size("shoulder-diameter");
  } else if (!necked && size("shoulder-length") > sheet.flute_length && sheet.shank_diameter > sheet.diameter) {
    sheet.shank_diameter = 0;  // it starts above the shoulder, and would otherwise cut from the top of the flutes
  }
  if (sheet.name == "dovetail mill") sheet.doubt = "its taper angle is taken from its axis";
  return sheet;
}

Tools read_fusion_text(std::string_view text, const std::string& path) {
  return read_json(text, path, "a Fusion tool library", [&](const Json& library) {
    Tools tools;
    for (const Json& entry : library.at("data")) {
      if (!entry.contains("geometry") || !entry.contains("post-process")) continue;  // a holder
      tools.push_back(
          describe_tool(tool_number(entry.at("post-process").at("number")), {path}, read_fusion_tool(entry)));
    }
    return tools;
  });
}

Tools read_fusion_library(const std::string& path, const LibraryOptions& /*options*/, Inputs& inputs) {
  const std::string_view bytes = inputs.text(path, max_library_bytes);
  if (!bytes.starts_with("PK")) return read_fusion_text(bytes, path);
  return read_fusion_text(unzip(bytes, "tools.json", max_library_bytes, "Export the library again."), path);
}

/// FreeCAD writes "6,35 mm" or "0.25 in", by its user's locale and units. Angles are in degrees.
double read_quantity(const Json& value, const std::string& key) {
  if (value.is_number()) return value;
  std::string text = lower_case(value.get<std::string>());
  std::ranges::replace(text, ',', '.');
  std::string_view unit = text;
  const std::optional<double> number = take_number(unit);
  skip_spaces(unit);
  static constexpr auto units = std::to_array<std::pair<std::string_view, double>>({{"mm", 1},
                                                                                    {"cm", 10},
                                                                                    {"m", 1000},
                                                                                    {"\xC2\xB5m", 0.001},
                                                                                    {"um", 0.001},
                                                                                    {"in", mm_per_inch},
                                                                                    {"\"", mm_per_inch},
                                                                                    {"thou", mm_per_inch / 1000},
                                                                                    {"\xC2\xB0", 1},
                                                                                    {"deg", 1},
                                                                                    {"", 1}});
  for (const auto& [name, scale] : units) {
    if (number && unit == name) return *number * scale;
  }
  throw Error(message("cannot read ", key, " '", text, "'"), "Write it like \"6.35 mm\" or \"0.25 in\".");
}

ToolSheet read_freecad_sheet(const Json& bit) {
  const Json& parameters = bit.at("parameter");
  // Names differ between versions of FreeCAD and of its shapes.
  const auto find = [&](std::initializer_list<const char*> keys) -> std::optional<double> {
    for (const char* key : keys) {
      if (parameters.contains(key)) return read_quantity(parameters.at(key), key);
    }
    return {};
  };
  std::string shape = bit.at("shape");
  shape.erase(0, shape.find_last_of("/\\") + 1);
  ToolSheet sheet{.name = shape,
                  .diameter = find({"Diameter"}).value_or(0),
                  .corner_radius = find({"CornerRadius", "TorusRadius"}),
                  .tip_diameter = find({"TipDiameter"}),
                  .point_angle = find({"TipAngle", "CuttingEdgeAngle", "CuttingAngle"}).value_or(0),
                  .flute_length = find({"BladeThickness", "DovetailHeight", "CuttingEdgeHeight"}).value_or(0),
                  .shank_diameter = find({"NeckDiameter", "ShankDiameter"}).value_or(0),
                  .typed = true};
  if (const std::optional<double> flat = find({"FlatRadius"}); flat && !sheet.corner_radius) {
    sheet.corner_radius = sheet.diameter / 2 - *flat;
    sheet.doubt = "its FlatRadius is taken as the radius of its flat end";
  }
  if (sheet.tip_diameter) sheet.flute_length = 0;  // on a V bit, the height leaves out the cone
  if (contains(lower_case(shape), "dovetail")) {
    sheet.flank_angle = 90 - sheet.point_angle;
    sheet.doubt = "its cutting angle is taken against its base";
  }
  if (find({"CapHeight"}).value_or(0) > 0)
    sheet.doubt = "its tip is the underside of its blade, and its cap is left out";
  const Json& attributes = object_at(bit, "attribute");
  if (attributes.contains("btl-stickout"))
    sheet.stickout = read_quantity(attributes.at("btl-stickout"), "btl-stickout");
  return sheet;
}

Tools read_freecad_bit(const std::string& path, const LibraryOptions& options, Inputs& inputs) {
  return {
      describe_tool(options.bit_number, {path},
                    read_json(inputs.text(path, max_library_bytes), path, "a FreeCAD tool bit", read_freecad_sheet))};
}

/// Where the library says, or in FreeCAD's own folder for bits. A path from another computer still has the name.
std::string find_bit(const std::string& library, const std::string& written, const Inputs& inputs) {
  const std::string name = written.substr(written.find_last_of("/\\") + 1);
  for (const std::string& relative : {written, "../Bit/" + written, "../Bit/" + name, name}) {
    if (inputs.exists(beside(library, relative))) return beside(library, relative);
  }
  return {};
}

Tools read_freecad_library(const std::string& path, const LibraryOptions& /*options*/, Inputs& inputs) {
  return read_json(inputs.text(path, max_library_bytes), path, "a FreeCAD tool library", [&](const Json& library) {
    Tools tools;
    for (const Json& entry : library.at("tools")) {
      const std::int32_t number = tool_number(entry.at("nr"));
      const std::string written = entry.at("path"), bit = find_bit(path, written, inputs);
      tools.push_back(bit.empty()
                          ? DescribedTool{number, Place{path}, {}, 0, message("its file ", written, " is not there")}
                          : read_freecad_bit(bit, {.bit_number = number}, inputs).front());
    }
    return tools;
  });
}

}  // namespace

std::vector<DescribedTool> read_tool_library(const std::string& path, const LibraryOptions& options,
                                             Inputs& inputs) try {
  static constexpr std::array<std::string_view, 5> extensions{".tbl", ".json", ".tools", ".fctl", ".fctb"};
  static constexpr std::array readers{read_linuxcnc_table, read_fusion_library, read_fusion_library,
                                      read_freecad_library, read_freecad_bit};
  Tools tools = readers[choose("tool library format", extension_of(path), extensions)](path, options, inputs);
  if (tools.empty()) throw Error("there are no tools in the library");
  return tools;
} catch (const Error& error) {
  throw error.at({path});
}

}  // namespace millstock
