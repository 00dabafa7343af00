#pragma once

#include "core/sim/amdgcn/values.h"

#include <cmath>

// The fields of f16, f32 and f64 values.
namespace crosslane::sim::amdgcn {

template <class T> inline constexpr int fractionBits = sizeof(T) == 8 ? 52 : sizeof(T) == 4 ? 23 : 10;
template <class T> inline constexpr int exponentBias = sizeof(T) == 8 ? 1023 : sizeof(T) == 4 ? 127 : 15;
template <class T> inline constexpr BitsOf<T> signBit = BitsOf<T>{1} << (8 * sizeof(T) - 1);
template <class T> inline constexpr BitsOf<T> quietBit = BitsOf<T>{1} << (fractionBits<T> - 1);
template <class T> inline constexpr BitsOf<T> infinityBits = BitsOf<T>{2 * exponentBias<T> + 1} << fractionBits<T>;

/// What a T is computed in. A sum, product, quotient or root of halves rounds the same through a float.
template <class T> using Wide = std::conditional_t<sizeof(T) == 2, f32, T>;

template <class T> constexpr BitsOf<T> magnitudeBits(T value) { return toBits(value) & ~signBit<T>; }
template <class T> constexpr bool isNegative(T value) { return (toBits(value) & signBit<T>) != 0; }
template <class T> constexpr bool isNan(T value) { return magnitudeBits(value) > infinityBits<T>; }
template <class T> constexpr bool isInfinite(T value) { return magnitudeBits(value) == infinityBits<T>; }
template <class T> constexpr bool isFinite(T value) { return magnitudeBits(value) < infinityBits<T>; }
template <class T> constexpr bool isSignalling(T value) { return isNan(value) && (toBits(value) & quietBit<T>) == 0; }
template <class T> constexpr T quieted(T value) { return fromBits<T>(toBits(value) | quietBit<T>); }

/// With the bias: 0 for zeros and denormals.
template <class T> constexpr int exponentField(T value) {
  return static_cast<int>(magnitudeBits(value) >> fractionBits<T>);
}

/// A denormal becomes a zero of its sign.
template <class T> constexpr T flushed(T value) {
  return exponentField(value) == 0 ? fromBits<T>(toBits(value) & signBit<T>) : value;
}

/// For an exponent in the normal range.
template <class T> constexpr T powerOfTwo(int exponent) {
  return fromBits<T>(static_cast<BitsOf<T>>(exponent + exponentBias<T>) << fractionBits<T>);
}

template <class T> T fusedMultiplyAdd(T a, T b, T c) {
  if constexpr (sizeof(T) == 2)
    return static_cast<T>(std::fma(static_cast<f64>(a), static_cast<f64>(b), static_cast<f64>(c)));
  else
    return std::fma(a, b, c);
}

constexpr f32 fromBfloat(u16 bits) { return fromBits<f32>(u32{bits} << 16); }

constexpr u16 nearestBfloat(f32 value) {
  const u32 bits = toBits(value);
  return (isNan(value) ? toBits(quieted(value)) : bits + 0x7fff + ((bits >> 16) & 1)) >> 16;
}

} // namespace crosslane::sim::amdgcn
