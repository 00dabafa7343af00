// SPDX-License-Identifier: 0BSD
// Casts of floats that are out of range. C++ leaves them undefined, and NVIDIA's GPUs saturate.
#pragma once

#include "rounding.h"

#include <type_traits>

namespace crosslane {

/// A float of any width. PTX has names of its own for the half types.
#ifdef __HIPCC__
template <class Value>
constexpr bool isReal = std::is_floating_point_v<Value> || !std::is_same_v<PtxTypeOf<Value>, Value>;
#else
template <class Value> constexpr bool isReal = false;
#endif

/// `(Integer)value`. On the device a half saturates at the type's ends. From a wider float, a narrow integer is the low
/// part of a saturated one of 32 bits.
template <class Integer, class Value> constexpr Integer truncated(Value value) {
#ifdef __HIP_DEVICE_COMPILE__
  if constexpr (isReal<Value> && std::is_integral_v<Integer> && !std::is_same_v<Integer, bool>) {
    using Width = std::conditional_t<std::is_floating_point_v<Value> && sizeof(Integer) < 4, int, Integer>;
    using Whole = std::conditional_t<std::is_signed_v<Integer>, std::make_signed_t<Width>, std::make_unsigned_t<Width>>;
    if (!__builtin_is_constant_evaluated()) return Integer(Conversion<ptx::rz, Whole, Value>()(value));
  }
#endif
  return (Integer)value;
}

template <class Value> struct Saturating {
  Value value;
  template <class To, std::enable_if_t<std::is_arithmetic_v<To>, int> = 0> constexpr operator To() const {
    return truncated<To>(value);
  }
};

/// For an implicit conversion, as in `pixel = saturating(0.5f * sum)`. What is no float passes as it is.
template <class Value> constexpr auto saturating(Value value) {
  if constexpr (isReal<Value>)
    return Saturating<Value>{value};
  else
    return value;
}

} // namespace crosslane
