// Makes calls of the C interface, and holds them to its promises: a status comes back, and a call that fails changes
// nothing.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <tuple>
#include <utility>

#include "dice.hpp"
#include "handles.hpp"

namespace stress {

/// The last two handles of each kind that calls have given out.
class Shelf {
 public:
  template <class Handle>
  [[nodiscard]] const Handle* get(bool older) const {
    return std::get<Pair<Handle>>(pairs_)[older && std::get<Pair<Handle>>(pairs_)[1] ? 1 : 0].get();
  }

  template <class Handle>
  void put(std::shared_ptr<Handle> handle) {
    auto& [newer, older] = std::get<Pair<Handle>>(pairs_);
    older = std::exchange(newer, std::move(handle));
  }

 private:
  template <class Handle>
  using Pair = std::array<std::shared_ptr<Handle>, 2>;

  std::tuple<Pair<millstock_program>, Pair<millstock_stock>, Pair<millstock_chunks>, Pair<millstock_spans>,
             Pair<millstock_intervals>, Pair<millstock_section>, Pair<millstock_mesh>, Pair<millstock_job>,
             Pair<millstock_result>, Pair<millstock_timeline>, Pair<millstock_polylines>>
      pairs_;
};

/// An empty folder of this process's own.
inline const std::filesystem::path& scratch() {
  struct Folder {
    std::filesystem::path path = std::filesystem::temp_directory_path() / ("millstock-" + std::to_string(getpid()));
    Folder() { std::filesystem::create_directory(path); }
    ~Folder() { std::filesystem::remove_all(path); }
  };
  static const Folder folder;
  return folder.path;
}

inline std::string contents(const std::string& path) {
  std::ifstream in(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

/// What may go wrong during a call.
struct Hazard {
  /// Makes the call with the trouble on.
  std::function<millstock_status(const std::function<millstock_status()>&)> around = [](const auto& call) {
    return call();
  };
  std::function<bool()> cancels = [] { return false; };  ///< Asked at each callback.
  millstock_status status = MILLSTOCK_OK;                ///< That the trouble gives, if the call does not get by.
};

/// One call, with arguments from the dice and the shelf. Its outcome is the same with any hazard, since a call that
/// the hazard stops is made again without it.
class Trial {
 public:
  Dice dice;
  Shelf shelf;
  Digest seen;
  millstock_status status = MILLSTOCK_OK;
  std::size_t bytes_written = 0;

  Trial(Dice choices, Shelf handles, const Hazard& hazard)
      : dice(choices), shelf(std::move(handles)), hazard_(hazard) {}

  template <class Handle>
  const Handle* any() {
    return dice.slips() ? nullptr : shelf.get<Handle>(dice.below(4) == 3);
  }

  const millstock_control* control() {
    const auto progress = [](const char*, double fraction, void* trial) {
      expect(fraction >= 0 && fraction <= 1, "the progress is not a fraction");
      return sink(nullptr, 0, trial);
    };
    const auto at_once = [](void (*task)(void*), void* argument, void*) { task(argument); };
    const bool helped = dice.below(4) == 3;
    control_ = {sizeof control_, helped ? 3U : 1U, std::size_t{32} << 20, progress, this, helped ? +at_once : nullptr};
    if (dice.slips()) control_.memory_limit = dice.pick({1U, 20'000U, 300'000U});
    if (dice.slips()) control_.size = dice.pick({0U, 5000U});
    return &control_;
  }

  /// A `millstock_write`, whose context is the trial.
  static int sink(const void* /*bytes*/, size_t /*length*/, void* trial) {
    const Trial& self = *static_cast<Trial*>(trial);
    return self.troubled_ && self.hazard_.cancels() ? 1 : 0;
  }

  template <class Function, class... Arguments>
  void call(Function function, Arguments... arguments) {
    attempt([&] { return function(arguments..., &error_); }, [] {});
  }

  template <class Handle, class Function, class... Arguments>
  void give(Function function, Arguments... arguments) {
    auto* handle = reinterpret_cast<Handle*>(this);
    attempt([&] { return function(arguments..., &handle, &error_); },
            [&] { expect(handle == nullptr, "a call that failed left its handle set"); });
    if (status == MILLSTOCK_OK) keep(own(handle));
  }

  /// Changes a copy of a handle.
  template <class Handle, class Function, class... Arguments>
  void change(Function function, Arguments... arguments) {
    const Handle* original = any<Handle>();
    const std::shared_ptr<Handle> twin = copy(original);
    attempt([&] { return function(twin.get(), arguments..., &error_); },
            [&] { expect(digest_of(twin.get()) == digest_of(original), "a call that failed changed its handle"); });
    if (status == MILLSTOCK_OK) keep(twin);
  }

  /// Has `function(handle, path, arguments...)` write over an earlier file, and returns what the file then holds.
  template <class Function, class Handle, class... Arguments>
  std::string write(Function function, const Handle* handle, const char* name, Arguments... arguments) {
    const std::string path = scratch() / name;
    std::ofstream(path) << "earlier";
    attempt([&] { return function(handle, path.c_str(), arguments..., &error_); },
            [&] { expect(contents(path) == "earlier", "a call that failed changed the earlier file"); });
    std::string bytes = contents(path);
    bytes_written = status == MILLSTOCK_OK ? bytes.size() : 0;
    std::filesystem::remove(path);
    expect(std::filesystem::is_empty(scratch()), "a call left a draft behind");
    return bytes;
  }

  /// Has `function(path, arguments...)` read a file.
  template <class Handle, class Function, class... Arguments>
  void read(Function function, const char* name, std::string_view bytes, Arguments... arguments) {
    const std::string path = scratch() / name;
    std::ofstream(path, std::ios::binary) << bytes;
    give<Handle>(function, path.c_str(), arguments...);
    std::filesystem::remove(path);
  }

 private:
  void attempt(const std::function<millstock_status()>& call, const std::function<void()>& check_unchanged) {
    for (const bool troubled : {true, false}) {
      troubled_ = troubled;
      error_.message[0] = '\0';
      status = troubled ? hazard_.around(call) : call();
      if (status == MILLSTOCK_OK) return;
      expect(status != MILLSTOCK_INTERNAL_ERROR && error_.message[0] != '\0', error_.message);
      check_unchanged();
      if (status != hazard_.status) break;
    }
    seen.add(error_.message);
  }

  template <class Handle>
  void keep(const std::shared_ptr<Handle>& handle) {
    seen.add(handle.get());
    shelf.put(handle);
  }

  const Hazard& hazard_;
  bool troubled_ = false;
  millstock_control control_{};
  millstock_error error_{};
};

}  // namespace stress
