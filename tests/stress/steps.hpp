// Each call of the C interface that can fail on the processor, in an order that gives each what it needs.
#pragma once

#include "arguments.hpp"
#include "samples.hpp"

namespace stress {

struct Step {
  const char* name;
  void (*take)(Trial&);
};

using Program = millstock_program;
using Stock = millstock_stock;
using Mesh = millstock_mesh;
using Job = millstock_job;
using Result = millstock_result;
using Timeline = millstock_timeline;

/// For a temporary, which lives until its call has returned.
template <class T>
const T* at(const T& value) {
  return &value;
}

inline const char* any_program(Dice& dice) { return dice.pick({milling, milling, turning, cutter_locations}); }

template <class Handle, class Encode, class Decode>
void decode(Trial& t, Encode encode, Decode function) {
  const std::string bytes = encoded(encode, t.any<Handle>());
  t.give<Handle>(function, bytes.data(), t.dice.slips() ? bytes.size() / 2 : bytes.size(), t.control());
}

template <class Output, class Function, class... Arguments>
void query(Trial& t, Function function, Arguments... arguments) {
  std::array<Output, 27> output{};
  t.call(function, t.any<Stock>(), arguments..., t.control(), output.data());
  if (t.status == MILLSTOCK_OK) t.seen.add(output.data(), output.size());
}

inline size_t below_five(Trial& t) { return t.dice.index(5); }

inline const std::vector<Step> stock_steps{
    {"program_create",
     [](Trial& t) {
       t.give<Program>(millstock_program_create, moves(t.dice).data(), move_count, move_stride, nullptr);
     }},
    {"program_parse",
     [](Trial& t) {
       const std::string_view text = any_program(t.dice);
       auto options = sized<millstock_parse_options>();
       options.dialect = t.dice.word({"auto"});
       if (t.dice.flag()) options.after = t.any<Program>();
       t.give<Program>(millstock_program_parse, text.data(), text.size(), &options, t.control());
     }},
    {"mesh_create",
     [](Trial& t) {
       auto vertices = block_vertices;
       auto triangles = block_triangles;
       vertices.back() = floats(t.dice, high_corner).back();
       if (t.dice.slips()) triangles.back() = uint32_t(t.dice.below(256));
       t.give<Mesh>(millstock_mesh_create, vertices.data(), size_t{8}, triangles.data(), size_t{12});
     }},
    {"mesh_read", [](Trial& t) { t.read<Mesh>(millstock_mesh_read, "block.obj", block_obj); }},
    {"stock_create",
     [](Trial& t) { t.give<Stock>(millstock_stock_create, at(blank(t)), at(stock_options(t.dice)), t.control()); }},
    {"stock_set_tool", [](Trial& t) { t.change<Stock>(millstock_stock_set_tool, at(tool(t.dice, 1))); }},
    {"stock_set_tool", [](Trial& t) { t.change<Stock>(millstock_stock_set_tool, at(tool(t.dice, 2))); }},
    {"stock_cut",
     [](Trial& t) {
       t.change<Stock>(millstock_stock_cut, moves(t.dice).data(), move_count, move_stride, t.control());
     }},
    {"stock_place",
     [](Trial& t) {
       const double sign = t.dice.pick({1, 1, -1});
       const std::array<double, 12> rows{1, 0, 0,    t.dice.between(-1, 1), 0, sign, 0, 5 - 5 * sign,
                                         0, 0, sign, 2 * sign - 2};
       t.change<Stock>(millstock_stock_place, rows.data());
     }},
    {"timeline_create",
     [](Trial& t) {
       const millstock_timeline_options options{sizeof options, t.dice.pick({0U, 1U, 30'000U})};
       t.give<Timeline>(millstock_timeline_create, t.any<Stock>(), t.any<Program>(), &options, t.control());
     }},
    {"stock_cut_program",
     [](Trial& t) { t.change<Stock>(millstock_stock_cut_program, t.any<Program>(), t.control()); }},
    {"stock_copy", [](Trial& t) { t.give<Stock>(millstock_stock_copy, t.any<Stock>()); }},
    {"stock_estimate_memory",
     [](Trial& t) {
       double bytes = 0;
       t.call(millstock_stock_estimate_memory, at(blank(t)), at(stock_options(t.dice)), &bytes);
     }},
    {"stock_volume", [](Trial& t) { query<double>(t, millstock_stock_volume); }},
    {"stock_removed_volume", [](Trial& t) { query<double>(t, millstock_stock_removed_volume); }},
    {"stock_read_cells",
     [](Trial& t) {
       std::array<float, 9> heights{};
       t.call(millstock_stock_read_cells, t.any<Stock>(), below_five(t), below_five(t), size_t{3}, size_t{3},
              heights.data(), nullptr);
     }},
    {"stock_changed_chunks",
     [](Trial& t) {
       const Stock* since = t.dice.flag() ? t.shelf.get<Stock>(true) : nullptr;
       t.give<millstock_chunks>(millstock_stock_changed_chunks, t.any<Stock>(), since, t.control());
     }},
    {"stock_changed_spans",
     [](Trial& t) {
       const Stock* since = t.dice.flag() ? t.shelf.get<Stock>(true) : nullptr;
       t.give<millstock_spans>(millstock_stock_changed_spans, t.any<Stock>(), since, t.control());
     }},
    {"stock_cast_rays",
     [](Trial& t) {
       query<millstock_hit>(t, millstock_stock_cast_rays, floats(t.dice, point).data(),
                            floats(t.dice, direction).data(), ray_count);
     }},
    {"stock_trace_rays",
     [](Trial& t) {
       t.give<millstock_intervals>(millstock_stock_trace_rays, t.any<Stock>(), floats(t.dice, point).data(),
                                   floats(t.dice, direction).data(), ray_count, t.control());
     }},
    {"stock_contains",
     [](Trial& t) { query<uint8_t>(t, millstock_stock_contains, floats(t.dice, point).data(), ray_count); }},
    {"stock_heights_at",
     [](Trial& t) { query<float>(t, millstock_stock_heights_at, floats(t.dice, point).data(), ray_count); }},
    {"stock_sample",
     [](Trial& t) {
       const std::array<size_t, 3> shape{3, 3, t.dice.index(3) == ~size_t{0} ? ~size_t{0} : 3};
       query<uint8_t>(t, millstock_stock_sample, low_corner(t.dice).data(), high_corner(t.dice).data(), shape.data());
     }},
    {"stock_section",
     [](Trial& t) {
       t.give<millstock_section>(millstock_stock_section, t.any<Stock>(), point(t.dice).data(),
                                 direction(t.dice).data(), t.control());
     }},
    {"stock_mesh", [](Trial& t) { t.give<Mesh>(millstock_stock_mesh, t.any<Stock>(), t.control()); }},
    {"stock_recut",
     [](Trial& t) {
       t.give<Stock>(millstock_stock_recut, t.any<Stock>(), low_corner(t.dice).data(), high_corner(t.dice).data(),
                     t.dice.between(0.4, 1), t.control());
     }},
    {"stock_tool_mesh",
     [](Trial& t) {
       t.give<Mesh>(millstock_stock_tool_mesh, t.any<Stock>(), t.dice.pick({-1, 1, 2}), uint32_t(t.dice.index(3)));
     }},
    {"stock_save",
     [](Trial& t) { t.seen.add(t.write(millstock_stock_save, t.any<Stock>(), "left.stock", t.control())); }},
    {"stock_load",
     [](Trial& t) {
       t.read<Stock>(millstock_stock_load, "left.stock", encoded(millstock_stock_encode, t.any<Stock>()), t.control());
     }},
    {"stock_encode", [](Trial& t) { t.call(millstock_stock_encode, t.any<Stock>(), Trial::sink, &t, t.control()); }},
    {"stock_decode", [](Trial& t) { decode<Stock>(t, millstock_stock_encode, millstock_stock_decode); }},
    {"stock_sweep",
     [](Trial& t) {
       t.give<Stock>(millstock_stock_sweep, t.any<Stock>(), moves(t.dice).data(), size_t{1}, move_stride, t.control());
     }},
    {"stock_sweep_program",
     [](Trial& t) {
       t.give<Stock>(millstock_stock_sweep_program, t.shelf.get<Stock>(true), t.any<Program>(), below_five(t),
                     size_t{1}, t.control());
     }},
    {"stock_subtract",
     [](Trial& t) { t.change<Stock>(millstock_stock_subtract, t.shelf.get<Stock>(true), t.control()); }},
};

inline const std::vector<Step> job_steps{
    {"job_load", [](Trial& t) { t.read<Job>(millstock_job_load, "part.camotics", camotics_project); }},
    {"job_parse",
     [](Trial& t) {
       const std::vector<millstock_input> inputs = inputs_with(any_program(t.dice));
       t.give<Job>(millstock_job_parse, t.dice.word({plain_job, job_with_setups}), nullptr, inputs.data(),
                   inputs.size(), sizeof inputs[0], t.control());
     }},
    {"job_copy", [](Trial& t) { t.give<Job>(millstock_job_copy, t.any<Job>(), at(run_options(t.dice))); }},
    {"job_set_tool", [](Trial& t) { t.change<Job>(millstock_job_set_tool, at(tool(t.dice, 2))); }},
    {"job_add_tool_library",
     [](Trial& t) { t.change<Job>(millstock_job_add_tool_library, t.dice.word({"tools.json"})); }},
    {"job_add_fixture",
     [](Trial& t) { t.change<Job>(millstock_job_add_fixture, t.dice.word({"a jaw"}), at(blank(t))); }},
    {"job_encode", [](Trial& t) { t.call(millstock_job_encode, t.any<Job>(), Trial::sink, &t, t.control()); }},
    {"job_decode", [](Trial& t) { decode<Job>(t, millstock_job_encode, millstock_job_decode); }},
    {"job_run",
     [](Trial& t) { t.give<Result>(millstock_job_run, t.any<Job>(), at(run_options(t.dice)), t.control()); }},
    {"job_set_blank", [](Trial& t) { t.change<Job>(millstock_job_set_blank, at(blank(t))); }},
    {"job_set_design", [](Trial& t) { t.change<Job>(millstock_job_set_design, t.any<Mesh>()); }},
    {"result_job", [](Trial& t) { t.give<Job>(millstock_result_job, t.any<Result>()); }},
    {"result_program", [](Trial& t) { t.give<Program>(millstock_result_program, t.any<Result>()); }},
    {"result_stock", [](Trial& t) { t.give<Stock>(millstock_result_stock, t.any<Result>()); }},
    {"result_deviation",
     [](Trial& t) {
       const float* distances = nullptr;
       t.give<Mesh>(millstock_result_deviation, t.any<Result>(), &distances);
     }},
    {"result_mesh", [](Trial& t) { t.give<Mesh>(millstock_result_mesh, t.any<Result>()); }},
    {"result_read_cuts",
     [](Trial& t) {
       millstock_cut cut;
       t.call(millstock_result_read_cuts, t.any<Result>(), below_five(t), size_t{1}, &cut, sizeof cut);
     }},
    {"result_write_cuts",
     [](Trial& t) { t.seen.add(t.write(millstock_result_write_cuts, t.any<Result>(), "cuts.csv", t.control())); }},
    {"result_write_junit",
     [](Trial& t) { t.seen.add(t.write(millstock_result_write_junit, t.any<Result>(), "junit.xml")); }},
    {"result_write_report",
     [](Trial& t) {
       if (t.dice.below(8) == 7)  // its pictures take longer than all else
         t.seen.add(t.write(millstock_result_write_report, t.any<Result>(), "report.html", t.control()));
     }},
    {"result_encode", [](Trial& t) { t.call(millstock_result_encode, t.any<Result>(), Trial::sink, &t, t.control()); }},
    {"result_decode", [](Trial& t) { decode<Result>(t, millstock_result_encode, millstock_result_decode); }},
    {"result_timeline",
     [](Trial& t) { t.give<Timeline>(millstock_result_timeline, t.any<Result>(), nullptr, t.control()); }},
};

inline const std::vector<Step> timeline_steps{
    {"timeline_seek",
     [](Trial& t) { t.change<Timeline>(millstock_timeline_seek, t.dice.between(0, 12), t.control()); }},
    {"timeline_advance",
     [](Trial& t) { t.change<Timeline>(millstock_timeline_advance, t.dice.between(-3, 3), t.control()); }},
    {"timeline_enable",
     [](Trial& t) {
       t.change<Timeline>(millstock_timeline_enable, t.dice.index(2), t.dice.pick({0, 0, 1}), t.control());
     }},
    {"timeline_seek_move",
     [](Trial& t) {
       t.change<Timeline>(millstock_timeline_seek_move, t.dice.index(9), t.dice.between(0, 1), t.control());
     }},
    {"timeline_seek_operation",
     [](Trial& t) { t.change<Timeline>(millstock_timeline_seek_operation, t.dice.index(2), t.control()); }},
    {"timeline_seek_line",
     [](Trial& t) {
       t.change<Timeline>(millstock_timeline_seek_line, t.dice.word({nullptr}), uint32_t(t.dice.index(9)), t.control());
     }},
    {"timeline_copy", [](Trial& t) { t.give<Timeline>(millstock_timeline_copy, t.any<Timeline>()); }},
    {"timeline_moment_at",
     [](Trial& t) {
       auto moment = sized<millstock_moment>();
       t.call(millstock_timeline_moment_at, t.any<Timeline>(), t.dice.between(0, 12), &moment);
     }},
    {"timeline_operation",
     [](Trial& t) {
       auto operation = sized<millstock_operation>();
       t.call(millstock_timeline_operation, t.any<Timeline>(), t.dice.index(2), &operation);
     }},
    {"timeline_polylines",
     [](Trial& t) {
       t.give<millstock_polylines>(millstock_timeline_polylines, t.any<Timeline>(), t.dice.between(0, 1), t.control());
     }},
    {"timeline_program", [](Trial& t) { t.give<Program>(millstock_timeline_program, t.any<Timeline>()); }},
    {"timeline_stock", [](Trial& t) { t.give<Stock>(millstock_timeline_stock, t.any<Timeline>()); }},
};

inline const std::vector<Step> mesh_steps{
    {"mesh_measure",
     [](Trial& t) {
       auto measures = sized<millstock_measures>();
       t.call(millstock_mesh_measure, t.any<Mesh>(), &measures);
     }},
    {"mesh_simplify",
     [](Trial& t) { t.give<Mesh>(millstock_mesh_simplify, t.any<Mesh>(), t.dice.between(0.01, 1), t.control()); }},
    {"mesh_write",
     [](Trial& t) {
       const char* name = t.dice.pick({"mesh.stl", "mesh.ply", "mesh.obj", "mesh.glb"});
       t.seen.add(t.write(millstock_mesh_write, t.any<Mesh>(), name, t.control()));
     }},
    {"mesh_write_picture",
     [](Trial& t) {
       t.seen.add(t.write(millstock_mesh_write_picture, t.any<Mesh>(), "mesh.png", at(view(t.dice)), t.control()));
     }},
    {"mesh_encode_picture",
     [](Trial& t) {
       t.call(millstock_mesh_encode_picture, t.any<Mesh>(), at(view(t.dice)), Trial::sink, &t, t.control());
     }},
    {"mesh_encode", [](Trial& t) { t.call(millstock_mesh_encode, t.any<Mesh>(), Trial::sink, &t, t.control()); }},
    {"mesh_decode", [](Trial& t) { decode<Mesh>(t, millstock_mesh_encode, millstock_mesh_decode); }},
    {"field_mesh",
     [](Trial& t) {
       const auto values = floats(t.dice, point);
       auto field = sized<millstock_field>();
       field.values = values.data();
       std::ranges::copy(std::array<size_t, 3>{3, 2, t.dice.slips() ? t.dice.pick({0U, 70'000U}) : 2}, field.shape);
       std::ranges::copy(point(t.dice), field.origin);
       field.spacing[0] = t.dice.between(0, 1);
       field.z_fastest = t.dice.flag() ? 1 : 0;
       t.give<Mesh>(millstock_field_mesh, &field, floats(t.dice, direction)[0], t.control());
     }},
};

inline std::vector<Step> all_steps() {
  std::vector<Step> all;
  for (const auto* steps : {&stock_steps, &job_steps, &timeline_steps, &mesh_steps})
    all.insert(all.end(), steps->begin(), steps->end());
  return all;
}

}  // namespace stress
