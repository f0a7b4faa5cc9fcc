// Meshes, and the files made from them.
#pragma once

#include "values.hpp"

namespace millstock::python {

/// `values` has three dimensions, and is contiguous in C or Fortran order.
inline Mesh mesh_of_field(const py::array_t<float, 0>& values, float level, const Point& origin, const Point& spacing,
                          const std::string& backend, const Control& control) {
  const millstock_field field =
      to_field(values.data(), {size_t(values.shape(0)), size_t(values.shape(1)), size_t(values.shape(2))},
               (values.flags() & py::array::c_style) != 0, origin, spacing, backend);
  return Mesh::make_slowly(control, millstock_field_mesh, &field, level);
}

using View = std::tuple<size_t, size_t, Point>;

inline millstock_view to_view(const View& given) {
  const auto& [width, height, toward] = given;
  return {sizeof(millstock_view), width, height, {toward[0], toward[1], toward[2]}};
}

inline void bind_mesh(py::module_& module) {
  bind_encoded<millstock_mesh_encode, millstock_mesh_decode, Mesh>(module, "Mesh")
      .def(py::init([](const py::array_t<float, py::array::c_style>& vertices,
                       const py::array_t<uint32_t, py::array::c_style>& triangles) {
        return Mesh::make(millstock_mesh_create, vertices.data(), size_t(vertices.size()) / 3, triangles.data(),
                          size_t(triangles.size()) / 3);
      }))
      .def_static("read",
                  [](const std::string& path) {
                    return Mesh::from([&](millstock_mesh** made) {
                      Control(1, 0, py::none()).run([&](auto*, auto* error) {
                        return millstock_mesh_read(path.c_str(), made, error);
                      });
                    });
                  })
      .def_static("of_field", mesh_of_field)
      .def("measure",
           [](const Mesh& self) {
             const auto found = describe<millstock_measures>(millstock_mesh_measure, self.get());
             return py::make_tuple(
                 found.volume,
                 found.pieces > 0 ? py::object(py::make_tuple(to_tuple(found.min), to_tuple(found.max))) : py::none(),
                 found.pieces);
           })
      .def("arrays",
           [](const py::object& self) {
             const auto info = describe<millstock_mesh_info>(millstock_mesh_describe, self.cast<const Mesh&>().get());
             return py::make_tuple(view(self, info.vertices, {info.vertex_count, 3}),
                                   view(self, info.normals, {info.normals != nullptr ? info.vertex_count : 0, 3}),
                                   view(self, info.triangles, {info.triangle_count, 3}),
                                   view(self, info.moves, {info.moves != nullptr ? info.triangle_count : 0}));
           })
      .def(
          "write",
          [](const Mesh& self, const std::string& path, const Control& control) {
            control.run([&](auto* c, auto* error) { return millstock_mesh_write(self.get(), path.c_str(), c, error); });
          })
      .def("simplified",
           [](const Mesh& self, double max_error, const Control& control) {
             return Mesh::make_slowly(control, millstock_mesh_simplify, self.get(), max_error);
           })
      .def("picture",
           [](const Mesh& self, const View& given, const Control& control) {
             const millstock_view wanted = to_view(given);
             return collect(control, millstock_mesh_encode_picture, self.get(), &wanted);
           })
      .def("write_picture", [](const Mesh& self, const std::string& path, const View& given, const Control& control) {
        const millstock_view wanted = to_view(given);
        control.run([&](auto* c, auto* error) {
          return millstock_mesh_write_picture(self.get(), path.c_str(), &wanted, c, error);
        });
      });
}

}  // namespace millstock::python
