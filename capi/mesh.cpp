#include "cuda/gpu.hpp"
#include "field.hpp"
#include "handles.hpp"
#include "input/mesh_reader.hpp"
#include "kernels/dispatch.hpp"
#include "millstock/surface/cubes/field_mesh.hpp"
#include "output/mesh_file.hpp"
#include "output/picture.hpp"
#include "output/simplify.hpp"
#include "saved/encoding.hpp"

using namespace millstock;
using namespace millstock::capi;

namespace {

/// With the normals and moves that only a stock's mesh starts with.
std::shared_ptr<const Mesh> complete(const millstock_mesh* handle) {
  const std::shared_ptr<const Mesh>& mesh = require(handle, "mesh").mesh;
  if (!mesh->normals.empty()) return mesh;
  const auto copy = std::make_shared<Mesh>(*mesh);
  add_normals(*copy);
  copy->moves.assign(copy->triangles.size(), no_move);
  return copy;
}

View to_view(const millstock_view* view) {
  const millstock_view given = read_sized(view);
  View wanted;
  if (given.width != 0) wanted.width = given.width;
  if (given.height != 0) wanted.height = given.height;
  if (Vec3(given.direction) != Vec3::Zero()) wanted.direction = Vec3(given.direction);
  return wanted;
}

}  // namespace

millstock_status millstock_mesh_create(const float* vertices, size_t vertex_count, const uint32_t* triangles,
                                       size_t triangle_count, millstock_mesh** mesh, millstock_error* error) {
  return give(mesh, error, [&] {
    check_mesh_fits(vertex_count, triangle_count, to_control(nullptr).memory_limit);
    const auto made = std::make_shared<Mesh>();
    made->vertices.resize(vertex_count);
    made->triangles.resize(triangle_count);
    if (vertex_count > 0)
      std::memcpy(made->vertices.data(), &require(vertices, "vertices"), vertex_count * sizeof(Float3));
    if (triangle_count > 0)
      std::memcpy(made->triangles.data(), &require(triangles, "triangles"), triangle_count * sizeof(Triangle));
    for (const Float3& vertex : made->vertices) check_point(to_vec(vertex), "vertex");
    for (const Triangle& triangle : made->triangles) {
      if (std::ranges::max(triangle) >= vertex_count)
        throw Error(message("a triangle names vertex ", std::ranges::max(triangle), " of ", vertex_count));
    }
    return millstock_mesh{made, {}};
  });
}

millstock_status millstock_mesh_read(const char* path, millstock_mesh** mesh, millstock_error* error) {
  return give(mesh, error, [&] {
    return millstock_mesh{std::make_shared<Mesh>(read_mesh(&require(path, "path"))), {}};
  });
}

millstock_status millstock_field_mesh(const millstock_field* field, float level, const millstock_control* control,
                                      millstock_mesh** mesh, millstock_error* error) {
  return give(mesh, error, [&] {
    const millstock_field c = read_sized(&require(field, "field"));
    const cuda::Gpu* gpu = find_backend(c.backend != nullptr ? c.backend : "cpu");
    return millstock_mesh{std::make_shared<Mesh>(
                              gpu != nullptr ? gpu->marching_cubes(to_field(c), level, to_control(control))
                                             : marching_cubes(to_field(c), level, to_control(control), find_kernels())),
                          {}};
  });
}

millstock_status millstock_mesh_measure(const millstock_mesh* mesh, millstock_measures* measures,
                                        millstock_error* error) {
  return guard(error, [&] {
    const Measures found = measure(*require(mesh, "mesh").mesh);
    millstock_measures c{0, found.volume, {}, {}, found.pieces};
    copy_point(found.bounds.min(), c.min);
    copy_point(found.bounds.max(), c.max);
    write_sized(measures, c);
  });
}

millstock_status millstock_mesh_describe(const millstock_mesh* mesh, millstock_mesh_info* info,
                                         millstock_error* error) {
  return guard(error, [&] {
    const Mesh& source = *require(mesh, "mesh").mesh;
    write_sized(info, {0, source.vertices.size(), source.triangles.size(),
                       reinterpret_cast<const float*>(source.vertices.data()),
                       reinterpret_cast<const float*>(source.normals.data()),
                       reinterpret_cast<const std::uint32_t*>(source.triangles.data()), source.moves.data()});
  });
}

millstock_status millstock_mesh_write(const millstock_mesh* mesh, const char* path, const millstock_control* control,
                                      millstock_error* error) {
  return guard(error, [&] {
    const std::shared_ptr<const Mesh> source = complete(mesh);
    write_mesh(*source, mesh->tools, &require(path, "path"), to_control(control));
  });
}

millstock_status millstock_mesh_simplify(const millstock_mesh* mesh, double max_error, const millstock_control* control,
                                         millstock_mesh** simplified, millstock_error* error) {
  return give(simplified, error, [&] {
    const millstock_mesh& source = require(mesh, "mesh");
    return millstock_mesh{std::make_shared<Mesh>(simplify(*source.mesh, source.tools, max_error, to_control(control))),
                          source.tools};
  });
}

millstock_status millstock_mesh_write_picture(const millstock_mesh* mesh, const char* path, const millstock_view* view,
                                              const millstock_control* control, millstock_error* error) {
  return guard(error, [&] {
    const std::shared_ptr<const Mesh> source = complete(mesh);
    write_picture(*source, mesh->tools, to_view(view), &require(path, "path"), to_control(control));
  });
}

millstock_status millstock_mesh_encode_picture(const millstock_mesh* mesh, const millstock_view* view,
                                               millstock_write write, void* context, const millstock_control* control,
                                               millstock_error* error) {
  return guard(error, [&] {
    const std::shared_ptr<const Mesh> source = complete(mesh);
    to_sink(write, context)(to_png(*source, mesh->tools, to_view(view), to_control(control)));
  });
}

millstock_status millstock_mesh_encode(const millstock_mesh* mesh, millstock_write write, void* context,
                                       const millstock_control* control, millstock_error* error) {
  return guard(error, [&] {
    const millstock_mesh& source = require(mesh, "mesh");
    encode_mesh(*source.mesh, source.tools, to_sink(write, context), to_control(control));
  });
}

millstock_status millstock_mesh_decode(const void* bytes, size_t length, const millstock_control* control,
                                       millstock_mesh** mesh, millstock_error* error) {
  return give(mesh, error, [&] {
    auto [decoded, tools] = decode_mesh(to_bytes(bytes, length), to_control(control));
    return millstock_mesh{std::make_shared<const Mesh>(std::move(decoded)), std::move(tools)};
  });
}

void millstock_mesh_free(millstock_mesh* mesh) { delete mesh; }
