// The kernels for one instruction set. The build compiles this once for each, with its name in MILLSTOCK_ISA
// and the name of its table in MILLSTOCK_KERNELS.
#include "millstock/stock/simd.hpp"

namespace millstock {

extern const Kernels MILLSTOCK_KERNELS;
constexpr Kernels MILLSTOCK_KERNELS = make_kernels<SimdLanes>(MILLSTOCK_ISA);

}  // namespace millstock
