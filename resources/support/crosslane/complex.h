// SPDX-License-Identifier: 0BSD
// The magnitudes and quotients of complex numbers, for C too. HIP's square their operands, and so overflow or vanish
// over half of the exponents.
#pragma once

#include <hip/hip_complex.h>

#include <math.h>

#ifdef __HIPCC__
#define CROSSLANE_COMPLEX __host__ __device__ static inline
#else
#define CROSSLANE_COMPLEX static inline
#endif

/// Both scale their operands to about 1 first.
#define CROSSLANE_COMPLEX_FUNCTIONS(Complex, Real, f)                                                                  \
  CROSSLANE_COMPLEX Real crosslane_cabs##f(Complex z) {                                                                \
    const Real x = fabs##f(z.x), y = fabs##f(z.y), large = x > y ? x : y, small = x > y ? y : x;                       \
    if (large == 0 || __builtin_isinf(x) || __builtin_isinf(y)) return x + y;                                          \
    return large * sqrt##f(1 + (small / large) * (small / large));                                                     \
  }                                                                                                                    \
  CROSSLANE_COMPLEX Complex crosslane_cdiv##f(Complex top, Complex bottom) {                                           \
    const Real scale = 1 / (fabs##f(bottom.x) + fabs##f(bottom.y));                                                    \
    const Real a = top.x * scale, b = top.y * scale, c = bottom.x * scale, d = bottom.y * scale;                       \
    const Real inverse = 1 / (c * c + d * d);                                                                          \
    return make_##Complex((a * c + b * d) * inverse, (b * c - a * d) * inverse);                                       \
  }
CROSSLANE_COMPLEX_FUNCTIONS(hipFloatComplex, float, f)
CROSSLANE_COMPLEX_FUNCTIONS(hipDoubleComplex, double, )
#undef CROSSLANE_COMPLEX_FUNCTIONS
#undef CROSSLANE_COMPLEX
