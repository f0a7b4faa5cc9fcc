// Stocks.
#pragma once

#include "values.hpp"

namespace millstock::python {

template <class T>
py::array_t<T> read_cells(const Stock& stock, size_t column, size_t row, size_t columns, size_t rows) {
  py::array_t<T> cells({rows, columns});
  float* heights = nullptr;
  uint32_t* moves = nullptr;
  std::get<T*&>(std::tie(heights, moves)) = cells.mutable_data();
  Control(1, 0, py::none()).run([&](auto*, auto* error) {
    return millstock_stock_read_cells(stock.get(), column, row, columns, rows, heights, moves, error);
  });
  return cells;
}

template <auto function>
double read_volume(const Stock& stock, const Control& control) {
  double volume = 0;
  control.run([&](auto* c, auto* error) { return function(stock.get(), c, &volume, error); });
  return volume;
}

inline void bind_stock(py::module_& module) {
  module.def("estimate_memory", [](const py::tuple& given, double resolution, const Name& model) {
    const millstock_blank blank = to_blank(given);
    const millstock_stock_options options{sizeof options, resolution, 0, nullptr, c_text(model), nullptr};
    double bytes = 0;
    call(millstock_stock_estimate_memory, &blank, &options, &bytes);
    return bytes;
  });
  bind_encoded<millstock_stock_encode, millstock_stock_decode, Stock>(module, "Stock")
      .def(py::init([](const py::tuple& given, double resolution, double chord_tolerance, const Name& simd,
                       const Name& model, const Name& backend, const Control& control) {
        const millstock_blank blank = to_blank(given);
        const millstock_stock_options options{sizeof options, resolution,    chord_tolerance,
                                              c_text(simd),   c_text(model), c_text(backend)};
        return Stock::make_slowly(control, millstock_stock_create, &blank, &options);
      }))
      .def("place",
           [](const Stock& self, const std::array<double, 12>& placement) {
             call(millstock_stock_place, self.get(), placement.data());
           })
      .def("sweep",
           [](const Stock& self, const py::array_t<millstock_move, py::array::c_style>& moves, const Control& control) {
             return Stock::make_slowly(control, millstock_stock_sweep, self.get(), moves.data(), size_t(moves.size()),
                                       sizeof(millstock_move));
           })
      .def("sweep_program",
           [](const Stock& self, const Program& program, size_t first, size_t count, const Control& control) {
             return Stock::make_slowly(control, millstock_stock_sweep_program, self.get(), program.get(), first, count);
           })
      .def("subtract",
           [](const Stock& self, const Stock& other, const Control& control) {
             control.run(
                 [&](auto* c, auto* error) { return millstock_stock_subtract(self.get(), other.get(), c, error); });
           })
      .def_static("load",
                  [](const std::string& path, const Control& control) {
                    return Stock::make_slowly(control, millstock_stock_load, path.c_str());
                  })
      .def(
          "save",
          [](const Stock& self, const std::string& path, const Control& control) {
            control.run([&](auto* c, auto* error) { return millstock_stock_save(self.get(), path.c_str(), c, error); });
          })
      .def("copy", [](const Stock& self) { return Stock::make(millstock_stock_copy, self.get()); })
      .def("set_tool", set_tool<millstock_stock_set_tool, Stock>)
      .def("tool_mesh", [](const Stock& self, int32_t tool,
                           uint32_t part) { return Mesh::make(millstock_stock_tool_mesh, self.get(), tool, part); })
      .def("cut_moves",
           [](const Stock& self, const py::array_t<millstock_move, py::array::c_style>& moves, const Control& control) {
             control.run([&, data = moves.data(), count = size_t(moves.size())](auto* c, auto* error) {
               return millstock_stock_cut(self.get(), data, count, sizeof(millstock_move), c, error);
             });
           })
      .def("cut_program",
           [](const Stock& self, const Program& program, const Control& control) {
             control.run([&](auto* c, auto* error) {
               return millstock_stock_cut_program(self.get(), program.get(), c, error);
             });
           })
      .def("describe",
           [](const Stock& self) {
             const auto info = describe<millstock_stock_info>(millstock_stock_describe, self.get());
             return py::dict("resolution"_a = info.resolution,
                             "bounds"_a = py::make_tuple(to_tuple(info.min), to_tuple(info.max)),
                             "shape"_a = py::make_tuple(info.rows, info.columns),
                             "first_cell"_a = py::make_tuple(info.first_cell[0], info.first_cell[1]),
                             "moves_cut"_a = info.moves_cut, "model"_a = info.model, "backend"_a = info.backend);
           })
      .def("volume", read_volume<millstock_stock_volume>)
      .def("removed_volume", read_volume<millstock_stock_removed_volume>)
      .def("heights", read_cells<float>)
      .def("move_ids", read_cells<uint32_t>)
      .def("mesh", [](const Stock& self, const Control& control) {
        return Mesh::make_slowly(control, millstock_stock_mesh, self.get());
      });
}

}  // namespace millstock::python
