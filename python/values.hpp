// The handles, and the values that pass between Python and C.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "calls.hpp"

namespace millstock::python {

using namespace pybind11::literals;
using Program = Handle<millstock_program, millstock_program_free>;
using Stock = Handle<millstock_stock, millstock_stock_free>;
using Mesh = Handle<millstock_mesh, millstock_mesh_free>;
using Job = Handle<millstock_job, millstock_job_free>;
using Result = Handle<millstock_result, millstock_result_free>;
using Point = std::array<double, 3>;
using Name = std::optional<std::string>;

inline const char* c_text(const Name& name) { return name ? name->c_str() : nullptr; }
inline py::tuple to_tuple(const double* point) { return py::make_tuple(point[0], point[1], point[2]); }

/// From what `to_blank` in _setup.py returns, which must outlive it.
inline millstock_blank to_blank(const py::tuple& blank) {
  const auto [from, to, diameter, mesh, stock] =
      blank.cast<std::tuple<Point, Point, double, const Mesh*, const Stock*>>();
  return {sizeof(millstock_blank),
          {from[0], from[1], from[2]},
          {to[0], to[1], to[2]},
          diameter,
          mesh != nullptr ? mesh->get() : nullptr,
          stock != nullptr ? stock->get() : nullptr};
}

inline millstock_field to_field(const float* values, const std::array<size_t, 3>& shape, bool z_fastest,
                                const Point& origin, const Point& spacing, const std::string& backend) {
  return {sizeof(millstock_field),
          values,
          {shape[0], shape[1], shape[2]},
          z_fastest ? 1 : 0,
          {origin[0], origin[1], origin[2]},
          {spacing[0], spacing[1], spacing[2]},
          backend.c_str()};
}

/// Passes a `millstock.Tool` to `millstock_stock_set_tool` or its like.
template <auto function, class Owner>
void set_tool(const Owner& owner, const py::object& tool) {
  const auto size = [&](const char* name) { return double(py::float_(tool.attr(name))); };
  const std::string shape = py::str(tool.attr("shape"));
  const auto pairs = [&](const char* name) {
    std::vector<double> numbers;
    for (const auto& pair : tool.attr(name).cast<std::vector<std::array<double, 2>>>())
      numbers.insert(numbers.end(), pair.begin(), pair.end());
    return numbers;
  };
  const std::vector<double> profile = pairs("profile"), holder = pairs("holder");
  const millstock_tool c{sizeof c,
                         tool.attr("number").cast<int32_t>(),
                         shape.c_str(),
                         size("diameter"),
                         size("corner_radius"),
                         size("angle"),
                         size("tip_diameter"),
                         size("flute_length"),
                         size("shank_diameter"),
                         size("stickout"),
                         profile.data(),
                         profile.size() / 2,
                         size("barrel_radius"),
                         holder.data(),
                         holder.size() / 2};
  call(function, owner.get(), &c);
}

/// All that `function(arguments..., write, context, control, error)` writes.
template <class Function, class... Arguments>
py::bytes collect(const Control& control, Function function, Arguments... arguments) {
  std::string bytes;
  const millstock_write append = [](const void* piece, size_t length, void* to) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(piece), length);
    return 0;
  };
  control.run([&](auto* c, auto* error) { return function(arguments..., append, &bytes, c, error); });
  return bytes;
}

template <auto encode, auto decode, class Owner>
py::class_<Owner> bind_encoded(py::module_& module, const char* name) {
  return py::class_<Owner>(module, name)
      .def("encode", [](const Owner& self, const Control& control) { return collect(control, encode, self.get()); })
      .def_static("decode", [](std::string_view bytes, const Control& control) {
        return Owner::make_slowly(control, decode, bytes.data(), bytes.size());
      });
}

/// Read-only, and keeps `owner` alive.
template <class T>
py::array_t<T> view(const py::object& owner, const T* data, const std::vector<size_t>& shape) {
  py::array_t<T> array(shape, data, owner);
  array.attr("setflags")("write"_a = false);
  return array;
}

}  // namespace millstock::python
