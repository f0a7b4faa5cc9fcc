// Programs and their moves.
#pragma once

#include "values.hpp"

namespace millstock::python {

inline void bind_program(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(millstock_move, start, end, start_axis, end_axis, angles, centre, normal, feed, spindle, dwell,
                       kind, turns, tool, flags, file, line);
  module.attr("MOVE") = py::dtype::of<millstock_move>();
  py::class_<Program>(module, "Program")
      .def(py::init([](std::string_view text, const std::string& name, bool block_delete, const std::string& dialect,
                       const Program* after, const Control& control) {
        const millstock_parse_options options{sizeof options, name.c_str(), block_delete ? 1 : 0, dialect.c_str(),
                                              after != nullptr ? after->get() : nullptr};
        return Program::make_slowly(control, millstock_program_parse, text.data(), text.size(), &options);
      }))
      .def_static(
          "of_moves",
          [](const py::array_t<millstock_move, py::array::c_style>& moves, const std::string& name,
             const Program* after) {
            const millstock_parse_options options{sizeof options, name.c_str(), 0, nullptr,
                                                  after != nullptr ? after->get() : nullptr};
            return Program::from([&, data = moves.data(), count = size_t(moves.size())](millstock_program** made) {
              Control(1, 0, py::none()).run([&](auto*, auto* error) {
                return millstock_program_create(data, count, sizeof(millstock_move), &options, made, error);
              });
            });
          })
      .def("describe",
           [](const Program& self) {
             const auto info = describe<millstock_program_info>(millstock_program_describe, self.get());
             py::list files, warnings;
             for (size_t i = 0; i < info.file_count; ++i) files.append(to_text(millstock_program_file(self.get(), i)));
             for (size_t i = 0; i < info.warning_count; ++i)
               warnings.append(to_text(millstock_program_warning(self.get(), i)));
             const auto if_fed = [&](const py::tuple& pair) {
               return info.max_feed > 0 ? py::object(pair) : py::none();
             };
             return py::dict("move_count"_a = info.move_count, "files"_a = files, "warnings"_a = warnings,
                             "feed_length"_a = info.feed_length, "rapid_length"_a = info.rapid_length,
                             "cycle_time"_a = info.cycle_time,
                             "feed_range"_a = if_fed(py::make_tuple(info.min_feed, info.max_feed)),
                             "feed_bounds"_a = if_fed(py::make_tuple(to_tuple(info.feed_min), to_tuple(info.feed_max))),
                             "end"_a = to_tuple(info.end));
           })
      .def("moves", [](const Program& self) {
        const size_t count = describe<millstock_program_info>(millstock_program_describe, self.get()).move_count;
        py::array_t<millstock_move> moves{py::ssize_t(count)};
        call(millstock_program_read_moves, self.get(), size_t{0}, count, moves.mutable_data(), sizeof(millstock_move));
        return moves;
      });
}

}  // namespace millstock::python
