// millstock_faults FIRST_SEED COUNT [MOST [CALL]]
//
// For each seed, makes every call of the C interface. Each is then made again with each of its allocations failing in
// turn, cancelled at each of its callbacks, and with the disk full at each byte of its file; or at MOST places for each
// kind of fault, if there are more. CALL is a part of the names of the calls to trouble.
#include <sys/resource.h>

#include <csignal>
#include <random>

#include "heap.hpp"
#include "steps.hpp"

namespace stress {
namespace {

std::array<char, 200> doing;  // for a crash to show

Hazard short_of_memory(std::size_t first, std::size_t end) {
  Hazard hazard{.status = MILLSTOCK_OUT_OF_MEMORY};
  hazard.around = [=](const auto& call) {
    heap = {true, 0, first, end, heap.live};
    const millstock_status status = call();
    heap.watching = false;
    return status;
  };
  return hazard;
}

Hazard one_allocation_fails(std::size_t place) { return short_of_memory(place, place + 1); }
Hazard memory_runs_out(std::size_t place) { return short_of_memory(place, SIZE_MAX); }

Hazard cancelled(std::size_t place) {
  const auto asked = std::make_shared<std::size_t>();
  Hazard hazard{.cancels = [=] { return (*asked)++ == place; }, .status = MILLSTOCK_CANCELLED};
  hazard.around = [=](const auto& call) {
    const millstock_status status = call();
    expect(*asked <= place || status == MILLSTOCK_CANCELLED, "a call that was cancelled went on");
    return status;
  };
  return hazard;
}

Hazard disk_fills(std::size_t place) {
  Hazard hazard{.status = MILLSTOCK_FILE_ERROR};
  hazard.around = [=](const auto& call) {
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, at(rlimit{place, usual.rlim_max}));
    const millstock_status status = call();
    setrlimit(RLIMIT_FSIZE, &usual);
    return status;
  };
  return hazard;
}

class Ordeal {
 public:
  std::size_t calls = 0, refusals = 0, faults = 0;

  Ordeal(std::size_t most, std::string_view names) : most_(most), names_(names) {}

  void run(unsigned seed) {
    random_.seed(seed_ = seed);
    std::string bytes(2000, '\0');
    for (char& byte : bytes) byte = char(random_());
    Dice dice(bytes, false);
    Shelf shelf;
    for (const Step& step : all_steps()) {
      std::snprintf(doing.data(), doing.size(), "seed %u, %s\n", seed, step.name);
      std::size_t callbacks = 0;
      Hazard counting = short_of_memory(0, 0);
      counting.cancels = [&] { return ++callbacks == 0; };
      counting.status = MILLSTOCK_OK;
      heap.asked = 0;
      Trial calm(dice, shelf, counting);
      step.take(calm);
      ++calls;
      refusals += calm.status != MILLSTOCK_OK ? 1 : 0;
      if (std::string_view(step.name).find(names_) != std::string_view::npos) {
        const std::size_t allocations = heap.asked;
        const auto again = [&](const Hazard& hazard) {
          Trial troubled(dice, shelf, hazard);
          step.take(troubled);
          expect(troubled.status == calm.status && troubled.seen == calm.seen, "the fault changed the outcome");
        };
        trouble(step, "allocation", allocations, one_allocation_fails, again);
        trouble(step, "all allocations from", allocations, memory_runs_out, again);
        trouble(step, "callback", callbacks, cancelled, again);
        trouble(step, "byte", calm.bytes_written, disk_fills, again);
      }
      dice = calm.dice;
      shelf = calm.shelf;
    }
  }

 private:
  void trouble(const Step& step, const char* kind, std::size_t places, Hazard (*hazard_at)(std::size_t),
               const std::function<void(const Hazard&)>& again) {
    const std::size_t stride = (places + most_ - 1) / most_;
    for (std::size_t place = stride > 1 ? random_() % stride : 0; place < places; place += stride, ++faults) {
      std::snprintf(doing.data(), doing.size(), "seed %u, %s, %s %zu\n", seed_, step.name, kind, place);
      const auto leaks = [&] {
        const long before = heap.live;
        again(hazard_at(place));
        return heap.live > before;
      };
      if (leaks()) expect(!leaks(), "memory leaks");  // the first may have grown a pool that an older stock shares
    }
  }

  std::size_t most_;
  std::string_view names_;
  unsigned seed_ = 0;
  std::mt19937 random_;
};

}  // namespace
}  // namespace stress

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that is a failure too
  stress::expect(argc >= 3, "usage: millstock_faults FIRST_SEED COUNT [MOST [CALL]]");
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGABRT, [](int) { std::fputs(stress::doing.data(), stderr); });  // NOLINT(bugprone-signal-handler)
  const auto first = unsigned(std::stoul(argv[1])), count = unsigned(std::stoul(argv[2]));
  stress::Ordeal ordeal(argc > 3 ? std::stoul(argv[3]) : UINT32_MAX, argc > 4 ? argv[4] : "");
  for (unsigned seed = first; seed < first + count; ++seed) ordeal.run(seed);
  std::printf("%zu calls, of which %zu were refused, came through %zu faults\n", ordeal.calls, ordeal.refusals,
              ordeal.faults);
  return 2 * ordeal.refusals < ordeal.calls ? 0 : 1;
}
