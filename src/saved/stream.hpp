// Numbers to and from one checksummed Zstandard frame, a piece at a time. docs/saving.md gives their forms.
#pragma once

#include <zstd.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "millstock/runtime/control.hpp"

namespace millstock::saved {

class Writer {
 public:
  explicit Writer(const std::function<void(std::string_view)>& write) : write_(write) {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  void count(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) byte(value | 0x80);
    byte(value);
  }

  /// From one 32-bit value to another, the short way round.
  void step(std::uint32_t from, std::uint32_t to) {
    const std::uint32_t ahead = to - from;
    count(ahead << 1 ^ (0 - (ahead >> 31)));
  }

  void word(std::uint64_t value, int bytes = 8) {
    for (int i = 0; i < bytes; ++i) byte(value >> 8 * i);
  }
  void single(float value) { word(std::bit_cast<std::uint32_t>(value), 4); }
  void real(double value) { word(std::bit_cast<std::uint64_t>(value)); }

  void finish() { flush(ZSTD_e_end); }

 private:
  void byte(std::uint64_t value) {
    if (filled_ == plain_.size()) flush(ZSTD_e_continue);
    plain_[filled_++] = std::uint8_t(value);
  }

  void flush(ZSTD_EndDirective directive) {
    ZSTD_inBuffer in{plain_.data(), std::exchange(filled_, 0), 0};
    for (std::size_t left = 1; in.pos < in.size || (directive == ZSTD_e_end && left != 0);) {
      ZSTD_outBuffer out{packed_.data(), packed_.size(), 0};
      left = ZSTD_compressStream2(context_.get(), &out, &in, directive);
      if (ZSTD_isError(left) != 0) throw std::bad_alloc();  // nothing else can go wrong
      if (out.pos > 0) write_({packed_.data(), out.pos});
    }
  }

  const std::function<void(std::string_view)>& write_;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::vector<std::uint8_t> plain_ = std::vector<std::uint8_t>(ZSTD_CStreamInSize());
  std::vector<char> packed_ = std::vector<char>(ZSTD_CStreamOutSize());
  std::size_t filled_ = 0;
};

/// Nothing is allocated on the word of a count: memory follows what has really been read.
class Reader {
 public:
  unsigned version;  ///< Of the format.

  /// `noun` is what was saved.
  Reader(std::string_view frame, unsigned format, const Task& task, const char* noun)
      : version(format), task_(task), noun_(noun), in_{frame.data(), frame.size(), 0} {
    if (!context_) throw std::bad_alloc();
  }

  std::uint64_t count(std::uint64_t most, const char* what) {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 63; shift += 7) {
      const std::uint64_t next = byte();
      value |= (next & 0x7F) << shift;
      if (next < 0x80 && value <= most) return value;
      if (next < 0x80) break;
    }
    refuse(what);
  }

  /// Of items that will each take so many bytes.
  std::uint64_t count_of(std::size_t bytes, const char* what) {
    const std::uint64_t items = count(UINT32_MAX / 3, what);
    spend(items * bytes);
    return items;
  }

  bool flag() { return count(1, "a flag") != 0; }

  std::uint32_t step(std::uint32_t from) {
    const auto folded = std::uint32_t(count(UINT32_MAX, "a step"));
    return from + (folded >> 1 ^ (0 - (folded & 1)));
  }

  std::uint64_t word(int bytes = 8) {
    std::uint64_t value = 0;
    for (int i = 0; i < bytes; ++i) value |= byte() << 8 * i;
    return value;
  }
  float single() { return sound(std::bit_cast<float>(std::uint32_t(word(4)))); }
  double real() { return sound(std::bit_cast<double>(word())); }

  /// Counts memory that what is read will take.
  void spend(std::size_t bytes) {
    if ((spent_ += bytes) <= task_.control.memory_limit) return;
    throw Error(Fault::memory, message("the saved ", noun_, " cannot fit in memory (the limit is ",
                                       task_.control.memory_limit >> 20, " MiB)"));
  }

  /// Only now is the checksum known to hold.
  void finish() {
    if (next_ < filled_ || refill() || in_.pos < in_.size) throw Error("there is more after its end");
  }

  template <class Number>
  static Number sound(Number value) {
    if (!(std::abs(value) < Number(1e9))) refuse("a number");
    return value;
  }

  [[noreturn]] static void refuse(const char* what) { throw Error(message(what, " is out of range")); }

 private:
  std::uint64_t byte() {
    if (next_ == filled_ && !refill()) throw Error("it is cut short");
    return plain_[next_++];
  }

  /// Returns false at the end of the frame.
  bool refill() {
    task_.report(double(in_.pos) / double(in_.size + 1));
    ZSTD_outBuffer out{plain_.data(), plain_.size(), 0};
    while (out.pos == 0 && !ended_) {
      const std::size_t left = ZSTD_decompressStream(context_.get(), &out, &in_);
      if (ZSTD_isError(left) != 0) throw Error(ZSTD_getErrorName(left));
      ended_ = left == 0;
      if (!ended_ && out.pos == 0 && in_.pos == in_.size) throw Error("it is cut short");
    }
    next_ = 0;
    filled_ = out.pos;
    return filled_ > 0;
  }

  Task task_;
  const char* noun_;
  ZSTD_inBuffer in_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::vector<std::uint8_t> plain_ = std::vector<std::uint8_t>(ZSTD_DStreamOutSize());
  std::size_t next_ = 0, filled_ = 0, spent_ = 0;
  bool ended_ = false;
};

/// Each move is written as a step from the one before.
class MoveReader {
 public:
  /// No surface names a move before `first`.
  MoveReader(Reader& in, std::uint32_t first) : in_(in), first_(first) {}

  std::uint32_t next() {
    last_ = in_.step(last_);
    if (last_ < first_) Reader::refuse("a move");
    return last_;
  }

 private:
  Reader& in_;
  std::uint32_t first_, last_ = 0;
};

}  // namespace millstock::saved
