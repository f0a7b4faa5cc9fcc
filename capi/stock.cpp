#include <limits>

#include "cells.hpp"
#include "job/choices.hpp"
#include "kernels/dispatch.hpp"
#include "millstock/gcode/program_range.hpp"
#include "millstock/simulation/defaults.hpp"
#include "millstock/simulation/footprint.hpp"
#include "moves.hpp"
#include "saved/stock_file.hpp"

using namespace millstock;
using namespace millstock::capi;

namespace {

static_assert(no_move == MILLSTOCK_NO_MOVE);

/// With the resolution that the blank gets if none is given.
SimulationOptions to_options(const millstock_stock_options* given, const Blank& blank) {
  const millstock_stock_options wanted = read_sized(given);
  const auto model = Model(choose("model", wanted.model != nullptr ? wanted.model : "auto", model_names));
  const double resolution = wanted.resolution != 0 ? wanted.resolution : choose_resolution(blank, {}, model);
  check_resolution(resolution);
  return {resolution, wanted.chord_tolerance, model, &find_kernels(wanted.simd != nullptr ? wanted.simd : "")};
}

}  // namespace

millstock_status millstock_stock_create(const millstock_blank* blank, const millstock_stock_options* options,
                                        const millstock_control* control, millstock_stock** stock,
                                        millstock_error* error) {
  return give(stock, error, [&] {
    const Blank material = to_solid(blank, control).blank;
    SimulationOptions chosen = to_options(options, material);
    if (const char* backend = read_sized(options).backend) chosen.backend = find_backend(backend);
    return millstock_stock{{material, chosen, to_control(control)}};
  });
}

millstock_status millstock_stock_estimate_memory(const millstock_blank* blank, const millstock_stock_options* options,
                                                 double* bytes, millstock_error* error) {
  return guard(error, [&] {
    const Blank material = to_solid(blank).blank;
    const SimulationOptions chosen = to_options(options, material);
    require(bytes, "bytes") = estimate_memory(material, chosen.resolution, chosen.model);
  });
}

millstock_status millstock_stock_copy(const millstock_stock* stock, millstock_stock** copy, millstock_error* error) {
  return give(copy, error, [&] { return require(stock, "stock"); });
}

millstock_status millstock_stock_set_tool(millstock_stock* stock, const millstock_tool* tool, millstock_error* error) {
  return guard(error, [&] { require(stock, "stock").simulation.set_tool(to_tool(tool)); });
}

millstock_status millstock_stock_cut(millstock_stock* stock, const millstock_move* moves, size_t count, size_t stride,
                                     const millstock_control* control, millstock_error* error) {
  return guard(error,
               [&] { require(stock, "stock").simulation.cut(host_moves(moves, count, stride), to_control(control)); });
}

millstock_status millstock_stock_cut_program(millstock_stock* stock, const millstock_program* program,
                                             const millstock_control* control, millstock_error* error) {
  return guard(error, [&] {
    require(stock, "stock").simulation.cut(*require(program, "program").program, to_control(control));
  });
}

millstock_status millstock_stock_place(millstock_stock* stock, const double placement[12], millstock_error* error) {
  return guard(error, [&] {
    Eigen::Isometry3d transform = Eigen::Isometry3d::Identity();
    transform.affine() = Eigen::Matrix<double, 3, 4, Eigen::RowMajor>(&require(placement, "placement"));
    require(stock, "stock").simulation.place(transform);
  });
}

millstock_status millstock_stock_sweep(const millstock_stock* stock, const millstock_move* moves, size_t count,
                                       size_t stride, const millstock_control* control, millstock_stock** swept,
                                       millstock_error* error) {
  return give(swept, error, [&] {
    return millstock_stock{
        require(stock, "stock").simulation.swept(host_moves(moves, count, stride), to_control(control))};
  });
}

millstock_status millstock_stock_sweep_program(const millstock_stock* stock, const millstock_program* program,
                                               size_t first, size_t count, const millstock_control* control,
                                               millstock_stock** swept, millstock_error* error) {
  return give(swept, error, [&] {
    const ProgramRange range{&program_holding(program, first, count), first, first + count};
    return millstock_stock{require(stock, "stock").simulation.swept(range, to_control(control))};
  });
}

millstock_status millstock_stock_subtract(millstock_stock* stock, const millstock_stock* other,
                                          const millstock_control* control, millstock_error* error) {
  return guard(error, [&] {
    require(stock, "stock").simulation.subtract(require(other, "other").simulation, to_control(control));
  });
}

millstock_status millstock_stock_recut(const millstock_stock* stock, const double min[3], const double max[3],
                                       double resolution, const millstock_control* control, millstock_stock** window,
                                       millstock_error* error) {
  return give(window, error, [&] {
    return millstock_stock{require(stock, "stock").simulation.recut(to_box(min, max), resolution, to_control(control))};
  });
}

millstock_status millstock_stock_mesh(const millstock_stock* stock, const millstock_control* control,
                                      millstock_mesh** mesh, millstock_error* error) {
  return give(mesh, error, [&] {
    const Simulation& simulation = require(stock, "stock").simulation;
    return millstock_mesh{std::make_shared<Mesh>(simulation.mesh(to_control(control))), simulation.tool_ranges()};
  });
}

millstock_status millstock_stock_describe(const millstock_stock* stock, millstock_stock_info* info,
                                          millstock_error* error) {
  return guard(error, [&] {
    const Simulation& simulation = require(stock, "stock").simulation;
    millstock_stock_info c{};
    c.resolution = simulation.resolution();
    copy_point(simulation.blank().bounds.min(), c.min);
    copy_point(simulation.blank().bounds.max(), c.max);
    if (const Stock& held = simulation.stock(); !held.is_voxels()) {
      c.columns = cells_along(held, 0);
      c.rows = cells_along(held, 1);
      c.first_cell[0] = axis_of(held, 0).at(1);
      c.first_cell[1] = axis_of(held, 1).at(1);
    }
    c.backend = simulation.stock().backend_name().data();
    c.moves_cut = simulation.moves_cut();
    c.model = model_names[std::size_t(simulation.model())].data();
    write_sized(info, c);
  });
}

millstock_status millstock_stock_volume(const millstock_stock* stock, const millstock_control* control, double* volume,
                                        millstock_error* error) {
  return guard(error,
               [&] { require(volume, "volume") = require(stock, "stock").simulation.volume(to_control(control)); });
}

millstock_status millstock_stock_removed_volume(const millstock_stock* stock, const millstock_control* control,
                                                double* volume, millstock_error* error) {
  return guard(error, [&] {
    require(volume, "volume") = require(stock, "stock").simulation.removed_volume(to_control(control));
  });
}

millstock_status millstock_stock_read_cells(const millstock_stock* stock, size_t column, size_t row, size_t columns,
                                            size_t rows, float* heights, uint32_t* moves, millstock_error* error) {
  return guard(error, [&] {
    const cuda::Cells cells = to_cells(stock_of(stock), column, row, columns, rows);
    const Heightfield& field = heightfield_of(stock);
    for (int y = cells.first_y; y < cells.first_y + int(rows); ++y) {
      for (int x = cells.first_x; x < cells.first_x + int(columns); ++x) {
        if (moves != nullptr) *moves++ = field.move_at(x, y);
        if (heights == nullptr) continue;
        *heights++ = field.has_material(x, y) ? float(field.blank().top() + field.height_at(x, y))
                                              : std::numeric_limits<float>::quiet_NaN();
      }
    }
  });
}

millstock_status millstock_stock_save(const millstock_stock* stock, const char* path, const millstock_control* control,
                                      millstock_error* error) {
  return guard(error,
               [&] { save_stock(require(stock, "stock").simulation, &require(path, "path"), to_control(control)); });
}

millstock_status millstock_stock_load(const char* path, const millstock_control* control, millstock_stock** stock,
                                      millstock_error* error) {
  return give(stock, error, [&] {
    return millstock_stock{load_stock(&require(path, "path"), &find_kernels(), to_control(control))};
  });
}

millstock_status millstock_stock_encode(const millstock_stock* stock, millstock_write write, void* context,
                                        const millstock_control* control, millstock_error* error) {
  return guard(error,
               [&] { encode_stock(require(stock, "stock").simulation, to_sink(write, context), to_control(control)); });
}

millstock_status millstock_stock_decode(const void* bytes, size_t length, const millstock_control* control,
                                        millstock_stock** stock, millstock_error* error) {
  return give(stock, error, [&] {
    return millstock_stock{decode_stock(to_bytes(bytes, length), &find_kernels(), to_control(control))};
  });
}

void millstock_stock_free(millstock_stock* stock) { delete stock; }
