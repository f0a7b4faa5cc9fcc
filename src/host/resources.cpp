#include "host/resources.hpp"

#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <memory>
#include <string>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace millstock {
namespace {

#ifdef _WIN32

std::size_t allowed_memory() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

#else

/// The least limit of this process's control group and of those above it, in either version.
std::size_t control_group_memory() {
  std::size_t least = std::numeric_limits<std::size_t>::max();
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const std::string root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (std::string folder = root + line.substr(line.find(":/") + 1); folder.size() >= root.size();
         folder.erase(folder.rfind('/'))) {
      if (std::size_t limit = 0; std::ifstream(folder + (unified ? "/memory.max" : "/memory.limit_in_bytes")) >> limit)
        least = std::min(least, limit);
    }
  }
  return least;
}

std::size_t allowed_memory() {
  static const std::size_t installed =
      std::min(std::size_t(sysconf(_SC_PHYS_PAGES)) * std::size_t(sysconf(_SC_PAGESIZE)), control_group_memory());
  rlim_t least = installed;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) least = std::min(least, limit.rlim_cur);
  }
  return least;
}

#endif

}  // namespace

std::size_t default_memory_limit() { return allowed_memory() / 5 * 4; }

Control make_control(std::size_t threads, std::size_t memory_limit) {
  Control control;
  control.memory_limit = memory_limit != 0 ? memory_limit : default_memory_limit();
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
