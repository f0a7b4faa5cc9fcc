// Files of every released version must open for ever: change nothing here that one of them depends on.
#include "saved/stock_file.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "host/files.hpp"
#include "saved/form.hpp"
#include "saved/octants.hpp"
#include "saved/tiles.hpp"

namespace millstock {
namespace saved {
namespace {

constexpr Form stock_form{"stock", "\x89millstock\r\n\x1A\n", 2,
                          "A mesh is read as one only if it is an .stl or an .obj."};

enum BlankKind : std::uint64_t { outline_itself, closed_mesh, earlier_stock };

/// In the file's order, which is not to follow changes to `Shape` or `Tool`.
constexpr std::array shapes{Shape::flat,    Shape::ball,  Shape::bull,     Shape::vbit,     Shape::drill, Shape::taper,
                            Shape::profile, Shape::tslot, Shape::dovetail, Shape::lollipop, Shape::barrel};
constexpr std::array tool_sizes{&Tool::diameter,     &Tool::corner_radius,  &Tool::angle,    &Tool::tip_diameter,
                                &Tool::flute_length, &Tool::shank_diameter, &Tool::stickout, &Tool::barrel_radius};
static_assert(shapes.size() == shape_names.size());

void write_point(Writer& out, const Vec3& point) {
  for (const double coordinate : point) out.real(coordinate);
}

Vec3 read_point(Reader& in) { return Vec3(std::array{in.real(), in.real(), in.real()}.data()); }

template <class Pair>
void write_pairs(Writer& out, const std::vector<Pair>& pairs) {
  out.count(pairs.size());
  for (const auto& [first, second] : pairs) {
    out.real(first);
    out.real(second);
  }
}

template <class Pair>
void read_pairs(Reader& in, std::vector<Pair>& pairs) {
  pairs.resize(in.count(max_profile_points, "a count of points"));
  for (Pair& pair : pairs) pair = {in.real(), in.real()};
}

void write_tool(Writer& out, const Tool& tool) {
  out.count(unsigned(tool.number));
  out.count(std::size_t(std::ranges::find(shapes, tool.shape) - shapes.begin()));
  for (const auto size : tool_sizes) out.real(tool.*size);
  write_pairs(out, tool.profile);
  write_pairs(out, tool.holder);
}

Tool read_tool(Reader& in) {
  Tool tool{std::int32_t(in.count(INT32_MAX, "a tool's number")),
            shapes[in.count(shapes.size() - 1, "a tool's shape")]};
  for (const auto size : tool_sizes) tool.*size = in.real();
  read_pairs(in, tool.profile);
  read_pairs(in, tool.holder);
  in.spend(2 * (tool.profile.size() + tool.holder.size() + 4) * (sizeof(Piece) + sizeof(Solid)));
  return tool;
}

void write_mesh(Writer& out, const Mesh& mesh) {
  out.count(mesh.vertices.size());
  for (const Float3& vertex : mesh.vertices) {
    for (const float coordinate : vertex) out.single(coordinate);
  }
  out.count(mesh.triangles.size());
  std::uint32_t last = 0;
  for (const Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle) out.step(std::exchange(last, corner), corner);
  }
}

/// An item of the mesh takes this many times its size, as the arrays grow and when the mesh is checked.
constexpr std::size_t mesh_overhead = 4;

Mesh read_mesh(Reader& in) {
  Mesh mesh;
  for (std::uint64_t left = in.count_of(mesh_overhead * sizeof(Float3), "a count of vertices"); left > 0; --left)
    mesh.vertices.push_back({in.single(), in.single(), in.single()});
  std::uint32_t last = 0;
  for (std::uint64_t left = in.count_of(mesh_overhead * sizeof(Triangle), "a count of triangles"); left > 0; --left) {
    const Triangle& triangle =
        mesh.triangles.emplace_back(Triangle{last = in.step(last), last = in.step(last), last = in.step(last)});
    if (std::ranges::max(triangle) >= mesh.vertices.size()) Reader::refuse("a triangle's corner");
  }
  return mesh;
}

void write_samples(Writer& out, const Heightfield* field, const Voxels* voxels, const Task& task) {
  out.count(voxels != nullptr ? 1 : 0);
  out.real(voxels != nullptr ? voxels->resolution() : field->resolution());
  if (voxels != nullptr) return OctantWriter(out, task).write(voxels->root, voxels->lattice.size);
  out.count(field->blank().round ? 1 : 0);
  write_tiles(out, *field, task);
}

/// With `meshed`, samples whose mesh would not fit are refused.
Samples read_samples(Reader& in, const Blank& outline, std::uint32_t first_move, bool meshed) {
  const bool voxels = in.flag();
  const double resolution = in.real();
  if (voxels) {
    const voxel::Lattice lattice(outline.bounds, resolution);
    OctantReader octants(in, {in, first_move});
    Voxels read{lattice, octants.read_root(lattice)};
    if (meshed) in.spend(std::size_t(octants.bricks()) * 64 * (sizeof(Float3) + 2 * sizeof(Triangle)));
    return read;
  }
  const bool round = in.flag();
  if (round && !(outline.round && outline.one_layer())) throw Error("a round heightfield has no upright cylinder");
  Heightfield field(round ? outline : Blank::box(outline.bounds.min(), outline.bounds.max()), resolution);
  read_tiles(in, {in, first_move}, field);
  return field;
}

void write_blank(Writer& out, const Blank& blank, const Task& task) {
  write_point(out, blank.bounds.min());
  write_point(out, blank.bounds.max());
  out.count(blank.has_axis() ? 1 : 0);
  if (blank.has_axis()) {
    write_point(out, blank.start);
    write_point(out, blank.end);
    out.real(blank.radius);
  }
  const BlankKind kind = blank.heightfield || blank.voxels ? earlier_stock
                         : blank.surface                   ? closed_mesh
                                                           : outline_itself;
  out.count(kind);
  if (kind == closed_mesh) write_mesh(out, *blank.surface);
  if (kind == earlier_stock) write_samples(out, blank.heightfield.get(), blank.voxels.get(), task);
}

/// The grid follows from the bounds, so those that were saved stand, however they are worked out today.
Blank with_bounds(Blank blank, const Box& bounds) {
  if ((blank.bounds.min() - bounds.min()).norm() + (blank.bounds.max() - bounds.max()).norm() > 1e-6)
    throw Error("its blank does not fill its bounds");
  blank.bounds = bounds;
  return blank;
}

Blank read_outline(Reader& in) {
  const std::array corners{read_point(in), read_point(in)};
  Blank box = Blank::box(corners[0], corners[1]);
  if (!in.flag()) return box;
  const std::array ends{read_point(in), read_point(in)};
  return with_bounds(Blank::cylinder(ends[0], ends[1], 2 * in.real()), box.bounds);
}

void write_simulation(Writer& out, const Simulation& simulation, const Task& task) {
  out.real(simulation.chord_tolerance());
  out.count(simulation.stock().holds_any_shape() ? 1 : 0);
  const Eigen::Isometry3d placement = simulation.placement();
  for (int column = 0; column < 4; ++column) write_point(out, placement.affine().col(column));
  const std::vector<Tool> tools = simulation.tools();
  out.count(tools.size());
  for (const Tool& tool : tools) write_tool(out, tool);
  out.count(simulation.moves_cut());
  out.count(simulation.tool_ranges().size());
  std::uint32_t first = 0;
  for (const ToolRange& range : simulation.tool_ranges()) {
    out.count(range.first_move - std::exchange(first, range.first_move));
    out.step(0, std::uint32_t(range.tool));
  }
  write_blank(out, simulation.blank(), task.part(0, 0));
  write_samples(out, simulation.stock().heightfield(), simulation.stock().voxels(), task);
  out.finish();
}

std::vector<ToolRange> read_ranges(Reader& in, std::uint32_t moves_cut) {
  std::vector<ToolRange> ranges;
  std::uint32_t first = 0;
  for (std::uint64_t left = in.count_of(2 * sizeof(ToolRange), "a count of tool changes"); left > 0; --left) {
    first += std::uint32_t(in.count(moves_cut - first, "a move"));
    ranges.push_back({first, std::int32_t(in.step(0))});
  }
  return ranges;
}

Simulation read_simulation(Reader& in, const Kernels* kernels, const Task& task) {
  const double chord_tolerance = in.real();
  if (chord_tolerance < 1e-6) Reader::refuse("the chord tolerance");
  const bool replays = in.flag();
  Eigen::Isometry3d placement = Eigen::Isometry3d::Identity();
  for (int column = 0; column < 4; ++column) placement.affine().col(column) = read_point(in);
  std::vector<Tool> tools;
  for (std::uint64_t left = in.count_of(sizeof(Tool), "a count of tools"); left > 0; --left) {
    make_cutter(tools.emplace_back(read_tool(in)));
  }
  const auto moves_cut = std::uint32_t(in.count(no_move - 1, "the count of moves"));
  std::vector<ToolRange> ranges = read_ranges(in, moves_cut);
  const Blank outline = read_outline(in);
  const std::uint64_t kind = in.count(earlier_stock, "the kind of blank");
  const auto mesh = kind == closed_mesh ? std::make_shared<const Mesh>(read_mesh(in)) : nullptr;
  const auto earlier = kind == earlier_stock ? std::optional(read_samples(in, outline, no_move, true)) : std::nullopt;
  Samples samples = read_samples(in, outline, ranges.empty() ? no_move : ranges[0].first_move, false);
  in.finish();

  Blank blank = mesh      ? with_bounds(Blank::mesh(mesh), outline.bounds)
                : earlier ? blank_of(*earlier, outline, share_of(task))
                          : outline;
  Simulation simulation(Stock(std::move(blank), std::move(samples), chord_tolerance / 2, replays, kernels),
                        chord_tolerance, moves_cut, std::move(ranges));
  for (const Tool& tool : tools) simulation.set_tool(tool);
  simulation.place(placement);
  return simulation;
}

}  // namespace
}  // namespace saved

void encode_stock(const Simulation& simulation, const std::function<void(std::string_view)>& write,
                  const Control& control) {
  write(saved::stock_form.header());
  saved::Writer out(write);
  saved::write_simulation(out, simulation, {control, Stage::write});
}

Simulation decode_stock(std::string_view bytes, const Kernels* kernels, const Control& control) {
  const Task task{control, Stage::parse};
  return saved::stock_form.read(bytes, task.part(0, 0.9), [&](saved::Reader& in) {
    return saved::read_simulation(in, kernels, task.part(0.9, 1));
  });
}

void save_stock(const Simulation& simulation, const std::string& path, const Control& control) {
  OutputFile file(path);
  encode_stock(
      simulation, [&](std::string_view bytes) { file.write(bytes); }, control);
  file.commit();
}

Simulation load_stock(const std::string& path, const Kernels* kernels, const Control& control) {
  try {
    return decode_stock(InputFile(path, control.memory_limit).text(), kernels, control);
  } catch (const Error& error) {
    throw error.at({path});
  }
}

}  // namespace millstock
