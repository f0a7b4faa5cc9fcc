#include "host/resources.hpp"

#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <memory>

#ifdef _WIN32
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace millstock {
namespace {

std::size_t installed_memory() {
#ifdef _WIN32
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
#else
  const std::size_t physical = std::size_t(sysconf(_SC_PHYS_PAGES)) * std::size_t(sysconf(_SC_PAGESIZE));
  std::size_t container = 0;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> container ? std::min(physical, container) : physical;
#endif
}

}  // namespace

Control make_control(std::size_t threads, std::size_t memory_limit) {
  static const std::size_t default_limit = installed_memory() / 5 * 4;
  Control control;
  control.memory_limit = memory_limit != 0 ? memory_limit : default_limit;
  if (threads == 1) return control;
  const auto cores = std::size_t(tbb::info::default_concurrency());
  control.threads = threads == 0 ? cores : std::min(threads, cores);
  control.executor = [arena = std::make_shared<tbb::task_arena>(int(control.threads))](
                         std::size_t count, const std::function<void()>& task) {
    arena->execute([&] {
      tbb::task_group group;
      for (std::size_t i = 1; i < count; ++i) group.run(task);
      group.run_and_wait(task);
    });
  };
  return control;
}

}  // namespace millstock
