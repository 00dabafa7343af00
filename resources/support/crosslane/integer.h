// SPDX-License-Identifier: 0BSD
// Integer intrinsics with CUDA's result types: in HIP, `__popc(a) - __popc(b)` is never negative.
#pragma once
#ifdef __HIPCC__

#include <hip/hip_runtime.h>

namespace crosslane {

__device__ inline int popc(unsigned bits) { return __builtin_popcount(bits); }
__device__ inline int popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
__device__ inline int ffsll(long long bits) { return __builtin_ffsll(bits); }
__device__ inline unsigned fns(unsigned bits, unsigned base, int offset) { return ::__fns(bits, base, offset); }
__device__ inline unsigned umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
__device__ inline unsigned sad(int a, int b, unsigned c) { return c + (a < b ? 0U + b - a : 0U + a - b); }
__device__ inline unsigned usad(unsigned a, unsigned b, unsigned c) { return c + (a < b ? b - a : a - b); }

} // namespace crosslane

#endif
