// The keys of a job file that give solids: the stock, the design, fixtures and the machine's bodies.
#pragma once

#include <algorithm>
#include <vector>

#include "job/job.hpp"
#include "job/value.hpp"
#include "saved/stock_file.hpp"

namespace millstock {

inline double read_unit(const Value& value) { return unit_named(value.choice(unit_names)); }

/// A mesh file has no units, so it has the job's unless `table` gives it its own.
inline Blank read_mesh_solid(const Value& table, const std::string& role, std::string_view file_key,
                             std::string_view units_key, const Vec3& shift = Vec3::Zero()) {
  const std::string path = table[file_key].path();
  std::shared_ptr<const Mesh> mesh = table[file_key].placing([&] { return table.document().inputs.mesh(path); });
  double unit = table.unit();
  table.read(units_key, unit, [](const Value& value) {
    constexpr std::array<std::string_view, 3> names{"mm", "inch", "m"};
    return value.choice(names) == "m" ? 1000 : read_unit(value);
  });
  if (unit != 1 || !shift.isZero(0)) {
    const auto moved = std::make_shared<Mesh>(*mesh);
    for (Float3& vertex : moved->vertices) vertex = to_floats(unit * to_vec(vertex) + shift);
    mesh = moved;
  }
  return table[file_key].placing([&] {
    try {
      return Blank::mesh(mesh);
    } catch (const Error& error) {
      throw error.noting(message("It is ", role, ", in ", path, "."));
    }
  });
}

inline Blank read_solid(const Value& table, const std::string& role) {
  const auto given = [&](const char* key) { return table.find(key).has_value(); };
  if (std::ranges::count_if(std::array{"box", "cylinder", "mesh"}, given) != 1)
    table.refuse("needs one of a box, a cylinder and a mesh");
  if (given("mesh")) return read_mesh_solid(table, role, "mesh", "mesh_units");
  if (given("mesh_units")) table["mesh_units"].refuse("is only for a mesh");
  if (const std::optional<Value> box = table.find("box")) {
    const std::vector<Value> corners = box->list("two corners [[x, y, z], [x, y, z]]", 2);
    return box->placing([&] { return Blank::box(corners[0].point(), corners[1].point()); });
  }
  const Value cylinder = table["cylinder"];
  cylinder.allow({"from", "to", "diameter"});
  return cylinder.placing(
      [&] { return Blank::cylinder(cylinder["from"].point(), cylinder["to"].point(), cylinder["diameter"].length()); });
}

inline Blank read_saved_solid(const std::string& path, const Document& document) try {
  const Control& control = document.control;
  if (const auto& stock = document.inputs.find(path).stock) return blank_of(stock->stock(), control);
  return blank_of(decode_stock(document.inputs.text(path, control.memory_limit), nullptr, control).stock(), control);
} catch (const Error& error) {
  throw error.at({path});
}

inline Blank read_blank(const Value& stock) {
  stock.allow({"box", "cylinder", "mesh", "mesh_units", "saved"});
  const std::optional<Value> saved = stock.find("saved");
  if (!saved) return read_solid(stock, "the stock");
  if (stock.entries().size() > 1) stock.refuse("needs one of a box, a cylinder, a mesh and a saved stock");
  return read_saved_solid(saved->path(), stock.document());
}

inline Blank read_design(const Value& root) {
  Vec3 shift = Vec3::Zero();
  root.read("design_shift", shift, &Value::point);
  return read_mesh_solid(root, "the design", "design", "design_units", shift);
}

inline std::vector<Fixture> read_fixtures(const Value& tables) {
  std::vector<Fixture> fixtures;
  for (const Value& table : tables.list("[[fixture]], with two brackets")) {
    table.allow({"name", "box", "cylinder", "mesh", "mesh_units"});
    std::string name = message("fixture ", fixtures.size() + 1);
    table.read("name", name, &Value::text);
    fixtures.push_back({name, read_solid(table, name)});
  }
  return fixtures;
}

inline std::vector<MachineBody> read_bodies(const Value& tables) {
  constexpr std::array<std::string_view, 8> carriers{"spindle", "base", "x", "y", "z", "a", "b", "c"};
  constexpr std::array<std::string_view, 6> orders{"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"};
  std::vector<MachineBody> bodies;
  for (const Value& table : tables.list("[[body]], with two brackets")) {
    table.allow({"name", "on", "slides", "box", "cylinder", "mesh", "mesh_units"});
    std::string name = message("body ", bodies.size() + 1), order = "xyz";
    table.read("name", name, &Value::text);
    table.read("slides", order, [&](const Value& value) { return value.choice(orders); });
    bodies.push_back(machine_body(name, read_solid(table, name), table["on"].choice(carriers), order));
  }
  return bodies;
}

}  // namespace millstock
