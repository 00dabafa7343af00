// SPDX-License-Identifier: 0BSD
// Barriers that count. HIP's own give garbage once the block's first thread has left the kernel.
#pragma once

#ifdef __HIPCC__
#include <hip/hip_runtime.h>

namespace crosslane {

__device__ inline int syncthreads_count(int predicate) {
  __shared__ int total;
  const unsigned long long yes = ::__ballot(predicate);
  const bool leadsWave = static_cast<int>(__lane_id()) == __builtin_ctzll(::__ballot(1));
  // Any wave may be the only one left, so each clears the total.
  if (leadsWave) __hip_atomic_store(&total, 0, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
  __syncthreads();
  if (leadsWave)
    __hip_atomic_fetch_add(&total, __builtin_popcountll(yes), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
  __syncthreads();
  const int count = total;
  __syncthreads();
  return count;
}

__device__ inline int syncthreads_and(int predicate) { return syncthreads_count(!predicate) == 0; }
__device__ inline int syncthreads_or(int predicate) { return syncthreads_count(predicate) != 0; }

} // namespace crosslane

#endif
