// The parts of `Stock` that bring in the cutting and meshing of both models.
#pragma once

#include <algorithm>
#include <vector>

#include "millstock/simulation/stock.hpp"
#include "millstock/stock/heightfield/cut.hpp"
#include "millstock/stock/heightfield/from_mesh.hpp"
#include "millstock/stock/voxel/cut.hpp"
#include "millstock/stock/voxel/make.hpp"
#include "millstock/stock/without_moves.hpp"
#include "millstock/surface/cubes/voxel_mesh.hpp"
#include "millstock/surface/heightfield/assembly.hpp"
#include "millstock/surface/heightfield/volume.hpp"

namespace millstock {

MILLSTOCK_DEFINITION Stock::Stock(const Blank& blank, double resolution, double tolerance, Model model,
                                  const Kernels* kernels, const Backend* backend, const Task& task)
    : blank_(blank),
      resolution_(resolution),
      tolerance_(tolerance),
      replays_(model == Model::automatic),
      kernels_(kernels != nullptr ? kernels : &scalar_kernels),
      backend_(backend),
      uncut_(std::make_shared<const Material>(make_state(model, task))),
      state_(*uncut_) {}

MILLSTOCK_DEFINITION Stock::Stock(Blank blank, Samples saved, double tolerance, bool replays, const Kernels* kernels)
    : blank_(std::move(blank)),
      resolution_(std::visit([](const auto& state) { return state.resolution(); }, saved)),
      tolerance_(tolerance),
      replays_(replays),
      kernels_(kernels != nullptr ? kernels : &scalar_kernels),
      saved_(std::make_shared<const Samples>(saved)),
      state_{std::move(saved)} {}

MILLSTOCK_DEFINITION void Stock::cut(Batch batch, std::span<const Cutter> cutters, const Task& task) {
  if (batch.path.empty()) return;
  auto entry = std::make_shared<const Log>(std::move(batch), Mesh{}, log_);
  if (entry->batch.needs_voxels && !is_voxels()) return become_voxels(std::move(entry), cutters, task);
  cut(state_, entry->batch.path, entry->batch.axes, cutters, task);
  log_ = std::move(entry);
}

MILLSTOCK_DEFINITION void Stock::cut(Material& material, Path path, Axes axes, std::span<const Cutter> cutters,
                                     const Task& task) const {
  if (backend_ != nullptr) {
    material.place = material.on(*backend_, task)->cut(path, axes, cutters, tolerance_, task);
  } else if (auto& samples = std::get<Samples>(material.place); material.is_voxels()) {
    millstock::cut(std::get<Voxels>(samples), path, axes, cutters, tolerance_, task, *kernels_);
  } else {
    millstock::cut(std::get<Heightfield>(samples), path, cutters, task, *kernels_);
  }
}

MILLSTOCK_DEFINITION void Stock::subtract(Mesh mesh, std::span<const Cutter> cutters, const Task& task) {
  if (!holds_any_shape()) throw needs_voxels("a solid that is subtracted");
  if (mesh.triangles.empty()) return;
  auto entry =
      std::make_shared<const Log>(Batch{}, Mesh{std::move(mesh.vertices), {}, std::move(mesh.triangles), {}}, log_);
  if (!is_voxels()) return become_voxels(std::move(entry), cutters, task);
  subtract(entry->solid, task);
  log_ = std::move(entry);
}

MILLSTOCK_DEFINITION Stock Stock::recut(const Box& window, double resolution, std::span<const Cutter> cutters,
                                        const Task& task) const {
  const Box within = window.intersection(blank_.bounds);
  if (within.isEmpty()) throw Error("the window is outside the stock");
  const Blank box = Blank::box(within.min(), within.max());
  const bool boxed = !saved_ && !blank_.surface && !blank_.round;
  Stock part(box, resolution, tolerance_, boxed && !is_voxels() ? Model::automatic : Model::voxel, kernels_, backend_,
             task.part(0, 0));
  if (!boxed) {
    Voxels start = *part.voxels();
    start.root = intersect(start_on(start.lattice, task.part(0, 0.1)).root, start.root, start.lattice.size);
    part.state_ = {start};
    part.blank_ = blank_of(part, share_of(task.part(0.1, 0.2)));
    part.uncut_ = std::make_shared<const Material>(Material{*part.blank_.voxels});
    if (saved_) part.saved_ = std::make_shared<const Samples>(start);
  }
  part.log_ = log_;
  part.replay(cutters, task.part(0.2, 1));
  return part;
}

MILLSTOCK_DEFINITION Mesh Stock::mesh(const Control& control) const {
  if (backend_ != nullptr && is_voxels()) return state_.on(*backend_, {control, Stage::mesh})->mesh(control);
  return std::visit([&](const auto& state) { return make_mesh(state, control); }, state_.samples(control));
}

MILLSTOCK_DEFINITION Mesh Stock::cavity_mesh(const Control& control) const {
  return make_mesh(*voxels(), control, &std::get<Voxels>(uncut_->samples()));
}

MILLSTOCK_DEFINITION double Stock::removed_volume(const Control& control) const {
  const Model model = is_voxels() ? Model::voxel : Model::heightfield;
  const auto uncut =
      uncut_ ? uncut_ : std::make_shared<const Material>(make_state(model, {control, Stage::measure, 0, 0}));
  const auto measure = [&]<class T>(const T& state) {
    return millstock::removed_volume(state, std::get<T>(uncut->samples()), control);
  };
  return std::clamp(std::visit(measure, state_.samples(control)), 0.0, blank_.volume);
}

MILLSTOCK_DEFINITION Material Stock::make_state(Model model, const Task& task) const {
  if (model != Model::voxel && blank_.one_layer()) return {make_heightfield(blank_, resolution_, task)};
  if (model == Model::heightfield) throw needs_voxels("a blank that is not one layer on a level bottom");
  if (backend_ != nullptr && blank_.surface && !blank_.voxels) return {backend_->voxelize(blank_, resolution_, task)};
  return {make_voxels(blank_, resolution_, task)};
}

MILLSTOCK_DEFINITION Voxels Stock::start_on(const voxel::Lattice& lattice, const Task& task) const {
  if (!saved_) return make_voxels(blank_, lattice, task);
  const Mesh surface =
      std::visit([&](const auto& state) { return make_mesh(state, share_of(task.part(0, 0.5))); }, *saved_);
  return {lattice, voxel::voxelize({.mesh = surface, .keeps_moves = true}, lattice, task.part(0.5, 1))};
}

MILLSTOCK_DEFINITION void Stock::subtract(const Mesh& solid, const Task& task) {
  Voxels left = *voxels();
  millstock::subtract(left, solid, task);
  state_ = {std::move(left)};
}

MILLSTOCK_DEFINITION void Stock::replay(std::span<const Cutter> cutters, const Task& task) {
  std::vector<const Batch*> batches;
  std::vector<const Mesh*> solids;
  for (const Log* entry = log_.get(); entry != nullptr; entry = entry->earlier.get())
    entry->batch.path.empty() ? solids.push_back(&entry->solid) : batches.push_back(&entry->batch);
  Batch all;
  for (std::size_t k = batches.size(); batches.size() > 1 && k-- > 0;) {
    for (std::size_t i = 0; i < batches[k]->path.size(); ++i)
      all.add(batches[k]->path[i], axis_at(batches[k]->axes, i));
  }
  const double share = 1 / double(solids.size() + 1);
  const Batch& whole = batches.size() == 1 ? *batches[0] : all;
  if (!batches.empty()) cut(state_, whole.path, whole.axes, cutters, task.part(0, share));
  for (std::size_t i = 1; i <= solids.size(); ++i)
    subtract(*solids[i - 1], task.part(double(i) * share, double(i + 1) * share));
}

MILLSTOCK_DEFINITION void Stock::become_voxels(std::shared_ptr<const Log> log, std::span<const Cutter> cutters,
                                               const Task& task) {
  Stock result = *this;
  const Task start = task.part(0, 0.05);
  result.state_ =
      saved_ ? Material{start_on(voxel::Lattice(blank_.bounds, resolution_), start)} : make_state(Model::voxel, start);
  result.uncut_ = saved_ ? nullptr : std::make_shared<const Material>(result.state_);
  result.log_ = std::move(log);
  result.replay(cutters, task.part(0.05, 1));
  *this = std::move(result);
}

namespace detail {

inline bool has_material(const Voxels& stock, const Control& /*control*/) { return !stock.root.empty(); }

inline bool has_material(const Heightfield& stock, const Control& control) {
  for (int y = 0; y < stock.y().samples; ++y) {
    Task{control, Stage::measure}.report(0);
    for (int x = 0; x < stock.x().samples; ++x) {
      if (stock.has_material(x, y)) return true;
    }
  }
  return false;
}

}  // namespace detail

MILLSTOCK_DEFINITION Blank blank_of(const Samples& samples, const Blank& first, const Control& control) {
  if (!std::visit([&](const auto& state) { return detail::has_material(state, control); }, samples))
    throw Error("nothing is left of the stock");
  Blank blank{.bounds = first.bounds,
              .start = first.start,
              .end = first.end,
              .radius = first.radius,
              .volume = first.bounds.volume()};
  if (const auto* voxels = std::get_if<Voxels>(&samples)) {
    blank.voxels = std::make_shared<const Voxels>(without_moves(*voxels));
  } else {
    blank.heightfield = std::make_shared<const Heightfield>(without_moves(std::get<Heightfield>(samples)));
  }
  blank.surface =
      BlankMesh([voxels = blank.voxels, field = blank.heightfield, limit = control.memory_limit](Control lent) {
        lent.memory_limit = std::min(lent.memory_limit, limit);
        Mesh surface = voxels ? make_mesh(*voxels, lent) : make_mesh(*field, lent);
        return Mesh{std::move(surface.vertices), {}, std::move(surface.triangles), {}};
      });
  return blank;
}

MILLSTOCK_DEFINITION Blank blank_of(const Stock& stock, const Control& control) {
  return blank_of(stock.material().samples(), stock.blank(), control);
}

}  // namespace millstock
