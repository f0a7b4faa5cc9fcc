// Job files, in TOML.
#include <algorithm>

#include "job/choices.hpp"
#include "job/job.hpp"
#include "job/machine_keys.hpp"
#include "job/solid_keys.hpp"
#include "job/toml_guard.hpp"
#include "job/tool_crib.hpp"

namespace millstock {
namespace {

template <class Pair>
std::vector<Pair> read_pairs(const Value& pairs, const char* form) {
  std::vector<Pair> points;
  for (const Value& pair : pairs.list(form)) {
    const std::vector<Value> parts = pair.list(form, 2);
    points.push_back({parts[0].length(), parts[1].length()});
  }
  return points;
}

Tool read_tool(const Value& table, std::int32_t default_number) {
  table.allow({"number", "shape", "diameter", "corner_radius", "angle", "tip_diameter", "flute_length",
               "shank_diameter", "stickout", "holder", "profile", "barrel_radius"});
  Tool tool{.number = default_number};
  table.read("number", tool.number, &Value::whole);
  tool.shape = shape_named(table["shape"].choice(shape_names));
  table.read("diameter", tool.diameter, &Value::length);
  table.read("corner_radius", tool.corner_radius, &Value::length);
  table.read("angle", tool.angle, &Value::number);
  table.read("tip_diameter", tool.tip_diameter, &Value::length);
  table.read("flute_length", tool.flute_length, &Value::length);
  table.read("shank_diameter", tool.shank_diameter, &Value::length);
  table.read("stickout", tool.stickout, &Value::length);
  table.read("barrel_radius", tool.barrel_radius, &Value::length);
  table.read("profile", tool.profile,
             [](const Value& value) { return read_pairs<ProfilePoint>(value, "[[diameter, height], ...]"); });
  table.read("holder", tool.holder,
             [](const Value& value) { return read_pairs<HolderSection>(value, "[[diameter, length], ...]"); });
  table.placing([&] { return make_cutter(tool); });
  return tool;
}

std::vector<Tool> read_tools(const Value& tables) {
  std::vector<Tool> tools;
  for (const Value& table : tables.list("[[tool]], with two brackets")) {
    if (tools.size() == max_tools) table.refuse(message("is one more than the ", max_tools, " that a job may have"));
    Tool tool = read_tool(table, std::int32_t(tools.size() + 1));
    if (std::ranges::count(tools, tool.number, &Tool::number) != 0)
      table.refuse(message("number ", tool.number, " is defined twice"));
    tools.push_back(std::move(tool));
  }
  return tools;
}

/// Each setup places the stock afresh, from where [stock] has it: flipped, then rotated, then shifted.
Eigen::Isometry3d read_placement(const Value& table, const std::optional<Blank>& blank) {
  Eigen::Isometry3d placement = Eigen::Isometry3d::Identity();
  if (const std::optional<Value> flip = table.find("flip")) {
    const int axis = flip->choice(std::array<std::string_view, 2>{"x", "y"})[0] - 'x';
    if (!blank) flip->refuse("needs a [stock] to turn over");
    placement.linear() = Rotation(Vec3::Unit(axis), 180).matrix();
    placement.translation() = blank->bounds.center() - placement.linear() * blank->bounds.center();
  }
  if (const std::optional<Value> rotate = table.find("rotate")) {
    const std::vector<Value> angles = rotate->list("[x, y, z], in degrees about each axis in turn", 3);
    for (int axis = 0; axis < 3; ++axis)
      placement.prerotate(Rotation(Vec3::Unit(axis), std::fmod(angles[std::size_t(axis)].number(), 360)).matrix());
  }
  if (const std::optional<Value> shift = table.find("shift")) placement.pretranslate(shift->point());
  table.placing([&] { check_point(placement.translation(), "shift"); });
  return placement;
}

std::vector<Setup> read_setups(const Value& root, const Job& job) {
  if (!root.find("setup")) return {{.programs = root["program"].paths()}};
  if (root.find("program")) root["program"].refuse("belongs in a [[setup]], since the job has setups");
  std::vector<Setup> setups;
  for (const Value& table : root["setup"].list("[[setup]], with two brackets")) {
    table.allow({"program", "flip", "rotate", "shift", "tool", "machine", "control", "fixture", "body"});
    Setup& setup = setups.emplace_back(Setup{table["program"].paths(), read_placement(table, job.blank)});
    table.read("tool", setup.tools, read_tools);
    table.read("machine", setup.machine, read_machine);
    table.read("control", setup.control, read_control);
    table.read("fixture", setup.fixtures, read_fixtures);
    table.read("body", setup.bodies, read_bodies);
  }
  if (setups.empty()) root["setup"].refuse("is empty");
  return setups;
}

std::vector<NamedOperation> read_operations(const Value& tables, const Job& job) {
  std::vector<std::string> programs;
  for (const Setup& setup : job.setups) programs.insert(programs.end(), setup.programs.begin(), setup.programs.end());
  std::vector<NamedOperation> operations;
  for (const Value& table : tables.list("[[operation]], with two brackets")) {
    table.allow({"name", "program", "line"});
    NamedOperation operation{table["name"].text(), programs.front(), 1, table.place()};
    if (operation.name.empty()) table["name"].refuse("is empty");
    if (programs.size() > 1 || table.find("program")) operation.program = table["program"].path();
    if (std::ranges::count(programs, operation.program) == 0) table["program"].refuse("is not one that the job runs");
    table.read("line", operation.line, [](const Value& value) {
      if (value.whole() < 1) value.refuse("must be 1 or more");
      return std::uint32_t(value.whole());
    });
    operations.push_back(std::move(operation));
  }
  return operations;
}

void read_checks(const Value& root, Job& job) {
  if (root.find("design")) job.design = read_design(root);
  root.read("fixture", job.fixtures, read_fixtures);
  root.read("body", job.bodies, read_bodies);
  if (const std::optional<Value> kinds = root.find("ignore")) {
    for (const Value& kind : kinds->list(R"(["shank", "excess"])"))
      job.ignored.push_back(
          kind.placing([&] { return FindingKind(choose("kind of finding", kind.text(), finding_names)); }));
  }
  root.read("loose_pieces", job.loose_pieces_fail,
            [](const Value& value) { return value.choice(loose_piece_names) == "fail"; });
}

void read_keys(Value root, Job& job) {
  root.allow({"program", "setup",   "operation",    "dialect",      "units",           "resolution",
              "model",   "backend", "design",       "tolerance",    "chord_tolerance", "block_delete",
              "stock",   "machine", "control",      "tool",         "tool_library",    "tool_table_units",
              "fixture", "body",    "design_units", "design_shift", "ignore",          "loose_pieces"});
  if (const std::optional<Value> units = root.find("units")) root = root.in_units(read_unit(*units));
  root.read("dialect", job.dialect, [](const Value& value) { return value.choice(dialect_names); });
  root.read("model", job.model, [](const Value& value) { return value.choice(model_names); });
  root.read("backend", job.backend, [](const Value& value) { return value.choice(backend_names); });
  root.read("resolution", job.resolution, &Value::positive_length);
  root.read("tolerance", job.tolerance, &Value::positive_length);
  root.read("chord_tolerance", job.chord_tolerance, &Value::positive_length);
  root.read("block_delete", job.block_delete, &Value::flag);
  root.read("stock", job.blank, read_blank);
  root.read("machine", job.machine, read_machine);
  root.read("control", job.control, read_control);
  root.read("tool", job.tools, read_tools);
  root.read("tool_library", job.tool_libraries, &Value::paths);
  root.read("tool_table_units", job.tool_table_units, [](const Value& value) { return value.choice(unit_names); });
  job.setups = read_setups(root, job);
  root.read("operation", job.operations, [&](const Value& tables) { return read_operations(tables, job); });
  read_checks(root, job);
}

}  // namespace

void read_job_file(Job& job, const Control& control) {
  const Document document{job.file, job.keys ? "" : job.file, job.inputs, control};
  const std::string_view text = job.keys ? *job.keys : job.inputs.text(job.file, max_job_bytes);
  if (text.size() > max_job_bytes)
    throw Error(message("the job is larger than ", max_job_bytes >> 20, " MiB")).at({job.file});
  check_safe_to_parse(text, job.file);
  try {
    const toml::table root = toml::parse(text);
    read_keys({root, "job", document, 1}, job);
  } catch (const toml::parse_error& error) {
    throw Error(std::string(error.description()), "A job file is TOML, in UTF-8.")
        .at({job.file, error.source().begin.line});
  }
}

}  // namespace millstock
