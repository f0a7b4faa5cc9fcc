// CAMotics projects, in JSON. Tools have their own units; everything else is in millimetres.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "host/files.hpp"
#include "input/json.hpp"
#include "input/text.hpp"
#include "job/choices.hpp"
#include "job/job.hpp"

namespace millstock {
namespace {

/// The lower half of an ellipsoid, within 0.03% of its size.
std::vector<ProfilePoint> spheroid_profile(double diameter, double length) {
  constexpr int steps = 32;
  std::vector<ProfilePoint> profile;
  for (int i = 0; i <= steps; ++i) {
    const double angle = full_turn / 4 * i / steps;
    profile.push_back({diameter * std::sin(angle), length / 2 * (1 - std::cos(angle))});
  }
  return profile;
}

/// A tool's length gives a cone its angle, and is no limit on how deep it cuts.
Tool read_tool(const std::string& key, const Json& entry, Job& job) {
  Tool tool;
  if (std::from_chars(key.data(), key.data() + key.size(), tool.number).ptr != key.data() + key.size()) {
    throw Error(message("tool '", key, "' is not a number"));
  }
  const auto units = choose("units", lower_case(entry.value("units", "metric")),
                            std::array<std::string_view, 2>{"metric", "imperial"});
  const auto size = [&](const char* name) { return entry.at(name).get<double>() * (units == 1 ? mm_per_inch : 1); };
  static constexpr std::array<std::string_view, 8> shapes{"cylindrical", "cylinder", "ballnose", "conical",
                                                          "cone",        "snubnose", "spheroid", "sphere"};
  const std::string_view shape = shapes[choose("shape", lower_case(entry.value("shape", "cylindrical")), shapes)];
  tool.diameter = size("diameter");
  if (shape == "ballnose") {
    tool.shape = Shape::ball;
  } else if (shape.starts_with("spher")) {
    tool.shape = Shape::profile;
    tool.profile = spheroid_profile(tool.diameter, size("length"));
    job.warnings.push_back(message(job.file, ": tool ", key, " is a spheroid, and is taken to cut no undercut"));
  } else if (!shape.starts_with("cylind")) {
    tool.shape = Shape::profile;
    tool.profile = {{shape == "snubnose" ? size("snub_diameter") : 0, 0}, {tool.diameter, size("length")}};
  }
  make_cutter(tool);
  return tool;
}

Vec3 read_point(const Json& point) {
  return {point.at(0).get<double>(), point.at(1).get<double>(), point.at(2).get<double>()};
}

void read_project(const Json& project, Job& job) {
  std::vector<std::string>& programs = job.setups.emplace_back().programs;
  for (const Json& file : project.at("files")) {
    programs.push_back(beside(job.file, file.get<std::string>()));
    if (extension_of(programs.back()) == ".tpl")
      throw Error("TPL scripts are not supported", "Export the G-code from CAMotics.");
  }
  if (programs.empty()) throw Error("the project has no files");
  for (const auto& entry : object_at(project, "tools").items())
    job.tools.push_back(read_tool(entry.key(), entry.value(), job));
  std::ranges::sort(job.tools, {}, &Tool::number);
  job.first_tool_serves_all = job.tools.size() == 1;

  const Json& workpiece = object_at(project, "workpiece");
  job.guess_margin = workpiece.value("margin", 5.0) / 100;
  if (!workpiece.value("automatic", true)) {
    job.blank = Blank::box(read_point(workpiece.at("bounds").at("min")), read_point(workpiece.at("bounds").at("max")));
  }
  // The other modes store what CAMotics could afford, and not what the user chose.
  if (lower_case(project.value("resolution-mode", "")) == "manual") job.resolution = project.value("resolution", 0.0);
}

}  // namespace

void read_camotics_project(Job& job) {
  read_json(job.inputs.text(job.file, max_job_bytes), job.file, "a CAMotics project",
            [&](const Json& project) { read_project(project, job); });
}

}  // namespace millstock
