#include "cli/progress_bar.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstdio>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace millstock::cli {
namespace {

constexpr int bar_width = 30, line_width = bar_width + 15;
constexpr std::chrono::milliseconds interval(80);

volatile std::sig_atomic_t caught = 0;

}  // namespace

ProgressBar::ProgressBar()
    : terminal_(isatty(fileno(stderr)) != 0), next_(std::chrono::steady_clock::now() + interval) {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int number) { caught = number; });
#ifdef SIGXFSZ
  std::signal(SIGXFSZ, SIG_IGN);  // a file over the size limit is then an ordinary write error
#endif
}

ProgressBar::~ProgressBar() {
  if (drawn_) std::fprintf(stderr, "\r%*s\r", line_width, "");
}

millstock_control ProgressBar::control(size_t threads) {
  const auto progress = [](const char* stage, double fraction, void* bar) {
    static_cast<ProgressBar*>(bar)->draw(stage, fraction);
    return interruption();
  };
  return {sizeof(millstock_control), threads, 0, progress, this, nullptr};
}

int ProgressBar::interruption() { return caught; }

void ProgressBar::draw(const char* stage, double fraction) {
  if (!terminal_ || std::chrono::steady_clock::now() < next_) return;
  next_ = std::chrono::steady_clock::now() + interval;
  drawn_ = true;
  const int filled = int(fraction * bar_width);
  fmt::print(stderr, "\r{:<8}[{:#<{}}{:-<{}}] {:3.0f}%", stage, "", filled, "", bar_width - filled, 100 * fraction);
}

}  // namespace millstock::cli
