// Jobs and their results.
#pragma once

#include "reports.hpp"

namespace millstock::python {

/// Each input is a name, and bytes, moves, a mesh or a stock.
inline Job parse_job(const std::string& text, const std::string& name,
                     const std::vector<std::pair<std::string, py::object>>& given, const Control& control) {
  using Moves = py::array_t<millstock_move, py::array::c_style>;
  std::vector<millstock_input> inputs;
  for (const auto& [path, content] : given) {
    millstock_input& input = inputs.emplace_back();
    input.name = path.c_str();
    if (py::isinstance<Mesh>(content)) {
      input.mesh = content.cast<const Mesh&>().get();
    } else if (py::isinstance<Stock>(content)) {
      input.stock = content.cast<const Stock&>().get();
    } else if (py::isinstance<Moves>(content)) {
      const auto moves = content.cast<Moves>();
      input.moves = moves.data();
      input.move_count = size_t(moves.size());
      input.move_stride = sizeof(millstock_move);
    } else {
      const std::string_view bytes = content.cast<py::bytes>();
      input.bytes = bytes.data();
      input.length = bytes.size();
    }
  }
  return Job::make_slowly(control, millstock_job_parse, text.c_str(), name.c_str(), inputs.data(), inputs.size(),
                          sizeof(millstock_input));
}

inline Job copy_job(const Job& job, double resolution, double tolerance, const Name& dialect, const Name& model,
                    const Name& backend, std::optional<bool> block_delete, const Name& tool_table_units,
                    const Name& ignore, const Name& loose_pieces) {
  millstock_run_options options{};
  options.size = sizeof options;
  options.resolution = resolution;
  options.tolerance = tolerance;
  options.dialect = c_text(dialect);
  options.model = c_text(model);
  options.backend = c_text(backend);
  if (block_delete) options.block_delete = *block_delete ? 1 : -1;
  options.tool_table_units = c_text(tool_table_units);
  options.ignore = c_text(ignore);
  options.loose_pieces = c_text(loose_pieces);
  return Job::make(millstock_job_copy, job.get(), &options);
}

inline Result run_job(const Job& job, const Control& control, uint32_t goal, const Name& simd, bool checks,
                      bool measure, bool cutting_data, double spacing) {
  millstock_run_options options{};
  options.size = sizeof options;
  options.goal = goal;
  options.simd = c_text(simd);
  options.no_checks = checks ? 0 : 1;
  options.measure = measure ? 1 : 0;
  options.cutting_data = cutting_data ? 1 : 0;
  options.spacing = spacing;
  return Result::make_slowly(control, millstock_job_run, job.get(), &options);
}

inline void bind_job(py::module_& module) {
  module.attr("GOAL_PATH") = int(MILLSTOCK_GOAL_PATH);
  module.attr("GOAL_BLANK") = int(MILLSTOCK_GOAL_BLANK);
  module.attr("GOAL_STOCK") = int(MILLSTOCK_GOAL_STOCK);
  auto result = bind_encoded<millstock_result_encode, millstock_result_decode, Result>(module, "Result");
  bind_reports(module, result);
  result.def("json", [](const Result& self) { return millstock_result_json(self.get()); })
      .def("job", [](const Result& self) { return Job::make(millstock_result_job, self.get()); })
      .def("program", [](const Result& self) { return Program::make(millstock_result_program, self.get()); })
      .def("stock", [](const Result& self) { return Stock::make(millstock_result_stock, self.get()); })
      .def("deviation", [](const py::object& self) {
        const float* distances = nullptr;
        Mesh surface = Mesh::make(millstock_result_deviation, self.cast<const Result&>().get(), &distances);
        const size_t count = describe<millstock_mesh_info>(millstock_mesh_describe, surface.get()).vertex_count;
        return py::make_tuple(std::move(surface), view(self, distances, {count}));
      });
  bind_encoded<millstock_job_encode, millstock_job_decode, Job>(module, "Job")
      .def(py::init([](const std::string& path) {
        return Job::from([&](millstock_job** made) {
          Control(1, 0, py::none()).run([&](auto*, auto* error) {
            return millstock_job_load(path.c_str(), made, error);
          });
        });
      }))
      .def_static("parse", parse_job)
      .def("copy", copy_job)
      .def("name", [](const Job& self) { return to_text(millstock_job_name(self.get())); })
      .def("set_blank",
           [](const Job& self, const py::tuple& given) {
             const millstock_blank blank = to_blank(given);
             call(millstock_job_set_blank, self.get(), &blank);
           })
      .def("set_design",
           [](const Job& self, const Mesh& mesh) { call(millstock_job_set_design, self.get(), mesh.get()); })
      .def("add_fixture",
           [](const Job& self, const Name& name, const py::tuple& given) {
             const millstock_blank shape = to_blank(given);
             call(millstock_job_add_fixture, self.get(), c_text(name), &shape);
           })
      .def("set_tool", set_tool<millstock_job_set_tool, Job>)
      .def("add_tool_library",
           [](const Job& self, const std::string& path) {
             call(millstock_job_add_tool_library, self.get(), path.c_str());
           })
      .def("run", run_job, "control"_a, "goal"_a, "simd"_a = py::none(), "checks"_a = true, "measure"_a = false,
           "cutting_data"_a = false, "spacing"_a = 0.0);
}

}  // namespace millstock::python
