// Kernels for the instruction set that the including source is compiled for. This header alone needs xsimd.
//
// The linker keeps one copy of an inline function, and might keep the one that an older processor cannot run. So the
// kernels use nothing from the standard library or Eigen, and their lane type has internal linkage.
#pragma once

#include <xsimd/xsimd.hpp>

#include "millstock/stock/kernels.hpp"

namespace millstock {
namespace {

struct SimdLanes {
  using Float = xsimd::batch<float>;
  using Mask = Float::batch_bool_type;
  static constexpr int width = Float::size;

  MILLSTOCK_INLINE static Float min(Float a, Float b) { return xsimd::min(a, b); }
  MILLSTOCK_INLINE static Float max(Float a, Float b) { return xsimd::max(a, b); }
  MILLSTOCK_INLINE static Float abs(Float a) { return xsimd::abs(a); }
  MILLSTOCK_INLINE static Float select(Mask mask, Float yes, Float no) { return xsimd::select(mask, yes, no); }
  MILLSTOCK_INLINE static Float bit_or(Float a, Float b) { return a | b; }

  MILLSTOCK_INLINE static Float sqrt(Float a) {
#ifdef __aarch64__
    return vsqrtq_f32(a);  // xsimd 8 only estimates it
#else
    return xsimd::sqrt(a);
#endif
  }

  MILLSTOCK_INLINE static unsigned bits(Mask mask) {
#if defined(__aarch64__)
    return vaddvq_u32(vandq_u32(mask, uint32x4_t{1, 2, 4, 8}));
#elif defined(__AVX512F__)
    return mask.data;
#elif defined(__AVX__)
    return unsigned(_mm256_movemask_ps(mask));
#else
    return unsigned(_mm_movemask_ps(mask));
#endif
  }

  MILLSTOCK_INLINE static int lowest_bit(std::uint64_t word) { return __builtin_ctzll(word); }
};

}  // namespace

/// For `SimulationOptions::kernels`.
constexpr Kernels simd_kernels = make_kernels<SimdLanes>("simd");

}  // namespace millstock
