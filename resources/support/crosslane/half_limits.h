// SPDX-License-Identifier: 0BSD
// libcu++'s numeric_limits, which knows half and bfloat16.
#pragma once

#include <hip/hip_runtime.h>

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

#include <limits>

namespace crosslane::libcu {

/// Of a 16-bit float whose significand has `Digits` bits. It has what a float's limits say of IEEE 754 in general.
template <class Half, int Digits> struct HalfLimits : std::numeric_limits<float> {
  static constexpr int digits = Digits;
  static constexpr int digits10 = (Digits - 1) * 3 / 10;
  static constexpr int max_digits10 = 2 + Digits * 3 / 10;
  static constexpr int max_exponent = 1 << (15 - Digits);
  static constexpr int min_exponent = 3 - max_exponent;
  static constexpr int max_exponent10 = max_exponent * 3 / 10;
  static constexpr int min_exponent10 = (min_exponent - 1) * 3 / 10;

  __host__ __device__ static Half(min)() { return fromBits(exponentStep); }
  __host__ __device__ static Half(max)() { return fromBits(infinite - 1); }
  __host__ __device__ static Half lowest() { return fromBits(0x8000 | (infinite - 1)); }
  __host__ __device__ static Half epsilon() { return fromBits((max_exponent - Digits) * exponentStep); }
  __host__ __device__ static Half round_error() { return fromBits((max_exponent - 2) * exponentStep); }
  __host__ __device__ static Half infinity() { return fromBits(infinite); }
  __host__ __device__ static Half quiet_NaN() { return fromBits(infinite | exponentStep / 2); }
  __host__ __device__ static Half signaling_NaN() { return fromBits(infinite | exponentStep / 4); }
  __host__ __device__ static Half denorm_min() { return fromBits(1); }

private:
  static constexpr unsigned exponentStep = 1U << (Digits - 1);
  static constexpr unsigned infinite = 0x8000 - exponentStep;

  __host__ __device__ static Half fromBits(unsigned short bits) {
    Half value;
    __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof bits);
    return value;
  }
};

template <class Value> struct numeric_limits : std::numeric_limits<Value> {};
template <class Value> struct numeric_limits<const Value> : numeric_limits<Value> {};
template <> struct numeric_limits<__half> : HalfLimits<__half, 11> {};
template <> struct numeric_limits<__hip_bfloat16> : HalfLimits<__hip_bfloat16, 8> {};

} // namespace crosslane::libcu
