// What every C function does on the way in and out: checks pointers, reads sized structs, and turns exceptions
// into a status.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

#include "millstock.h"
#include "millstock/runtime/control.hpp"

namespace millstock::capi {

/// For the exception that is being handled.
millstock_status report(millstock_error* error) noexcept;

template <class Body>
millstock_status guard(millstock_error* error, const Body& body) noexcept {
  try {
    body();
    return MILLSTOCK_OK;
  } catch (...) {
    return report(error);
  }
}

template <class T>
T& require(T* pointer, const char* name) {
  if (pointer == nullptr) throw Error(message("argument '", name, "' is null"));
  return *pointer;
}

/// Sets `*handle` to a new handle that holds what `make` returns, or to null.
template <class Handle, class Make>
millstock_status give(Handle** handle, millstock_error* error, const Make& make) noexcept {
  return guard(error, [&] {
    require(handle, "handle to set") = nullptr;
    *handle = std::make_unique<Handle>(make()).release();
  });
}

inline void check_size(std::size_t size) {
  if (size < sizeof size || size > 4096)
    throw Error(message("a struct's size is ", size), "Set its 'size' field to its sizeof.");
}

/// Fields that the caller's struct is too old to have are zero. Those that this library is too old to know must be.
template <class T>
T read_sized(const T* given) {
  T value{};
  if (given == nullptr) return value;
  check_size(given->size);
  const auto* bytes = reinterpret_cast<const char*>(given);
  if (given->size > sizeof value &&
      std::any_of(bytes + sizeof value, bytes + given->size, [](char c) { return c != 0; })) {
    throw Error("a struct sets a field that this version of millstock does not have");
  }
  std::memcpy(&value, given, std::min(given->size, sizeof value));
  return value;
}

template <class T>
void write_sized(T* to, T value) {
  value.size = require(to, "info").size;
  check_size(value.size);
  std::memcpy(to, &value, std::min(value.size, sizeof value));
}

/// Of an array of the host's. `what` is one of its items.
template <class Item>
void check_stride(std::size_t stride, const char* what) {
  if (stride < sizeof(Item)) throw Error(message("stride ", stride, " is less than the size of ", what));
}

inline std::string_view to_bytes(const void* bytes, std::size_t length) {
  return {&require(static_cast<const char*>(bytes), "bytes"), length};
}

inline std::function<void(std::string_view)> to_sink(millstock_write write, void* context) {
  return [to = &require(write, "write"), context](std::string_view bytes) {
    if (to(bytes.data(), bytes.size(), context) != 0) throw Error(Fault::cancelled, "cancelled");
  };
}

Control to_control(const millstock_control* given);

}  // namespace millstock::capi
