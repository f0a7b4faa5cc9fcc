// Choices drawn from a string of bytes, which a seed or a fuzzer supplies.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <string_view>

namespace stress {

/// A copy makes the same choices again.
class Dice {
 public:
  /// Wild dice now and then give what no careful host would pass.
  Dice(std::string_view bytes, bool wild) : bytes_(bytes), wild_(wild) {}

  [[nodiscard]] bool spent() const { return bytes_.empty(); }

  /// At most 256.
  std::size_t below(std::size_t count) {
    if (spent()) return 0;
    const auto byte = static_cast<unsigned char>(bytes_.front());
    bytes_.remove_prefix(1);
    return byte % count;
  }

  bool flag() { return below(2) == 1; }
  bool slips() { return wild_ && below(48) == 47; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  const char* word(std::initializer_list<const char*> words) {
    return slips() ? pick<const char*>({nullptr, "", "\xFF?"}) : pick(words);
  }

  std::size_t index(std::size_t count) {
    return slips() ? pick({count, std::size_t{1} << 32, ~std::size_t{0}}) : below(count + (count == 0 ? 1 : 0));
  }

  double between(double low, double high) {
    if (slips()) return pick<double>({NAN, HUGE_VAL, -HUGE_VAL, 0, -1, 1e-300, 1e-7, 1e-3, 3e3, 999'999, -1e12, 1e300});
    return low + (high - low) * double(below(129)) / 128;
  }

 private:
  std::string_view bytes_;
  bool wild_;
};

}  // namespace stress
