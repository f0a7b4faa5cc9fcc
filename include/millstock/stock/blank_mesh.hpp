// The mesh of a blank. That of an earlier job's stock is made when it is first needed, which is seldom.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <utility>

#include "millstock/geometry/mesh.hpp"
#include "millstock/runtime/control.hpp"

namespace millstock {

/// Serves as a pointer to the mesh, which copies share. Any number of threads may use it at once.
class BlankMesh {
 public:
  using Pointer = std::shared_ptr<const Mesh>;
  using Maker = std::function<Mesh(const Control&)>;

  BlankMesh() = default;
  explicit BlankMesh(Pointer mesh) : mesh_(std::move(mesh)) {}
  explicit BlankMesh(Maker make) : deferred_(std::make_shared<Deferred>(std::move(make))) {}

  explicit operator bool() const { return mesh_ || deferred_; }
  operator const Pointer&() const { return get(); }  // NOLINT(google-explicit-constructor)
  const Mesh* operator->() const { return get().get(); }
  const Mesh& operator*() const { return *get(); }

  /// With a way to lend threads to the making, and to cancel it.
  [[nodiscard]] const Pointer& get(const Control& control = {}) const {
    if (!deferred_) return mesh_;
    std::unique_lock lock(deferred_->mutex);
    if (deferred_->mesh) return deferred_->mesh;
    lock.unlock();  // the host's callback may come back here
    Pointer made = std::make_shared<const Mesh>(deferred_->make(control));
    lock.lock();
    if (!deferred_->mesh) deferred_->mesh = std::move(made);
    return deferred_->mesh;
  }

 private:
  struct Deferred {
    explicit Deferred(Maker maker) : make(std::move(maker)) {}

    Maker make;
    std::mutex mutex;
    Pointer mesh;
  };

  Pointer mesh_;
  std::shared_ptr<Deferred> deferred_;
};

}  // namespace millstock
