#pragma once

#include "core/sim/amdgcn/values.h"

// Integer functions that the scalar and the vector unit share.
namespace crosslane::sim::amdgcn {

template <class T> inline constexpr u32 bitCount = 8 * sizeof(T);

/// Shifts use only as many bits of their count as the type needs.
template <class T> constexpr T shiftLeft(T value, u32 count) { return value << (count % bitCount<T>); }
template <class T> constexpr T shiftRight(T value, u32 count) { return value >> (count % bitCount<T>); }

/// The field of `width` bits at `offset`, extended as the type says.
template <class T> constexpr T extractField(T value, u32 offset, u32 width) {
  const u32 unused = width < bitCount<T> ? bitCount<T> - width : 0;
  return width == 0 ? 0 : shiftRight(shiftLeft(shiftRight(value, offset), unused), unused);
}

template <class T> constexpr T fieldMask(u32 width, u32 offset) {
  return shiftLeft<T>(shiftLeft<T>(1, width) - 1, offset);
}

template <class T> constexpr T reverseBits(T value) {
  T mask = ~T{0};
  for (u32 shift = bitCount<T> / 2; shift != 0; shift /= 2) {
    mask ^= mask << shift;
    value = ((value >> shift) & mask) | ((value & mask) << shift);
  }
  return value;
}

// Each gives -1 where there is no such bit.
template <class T> constexpr i32 firstOneFromBottom(T value) { return value == 0 ? -1 : std::countr_zero(value); }
template <class T> constexpr i32 firstOneFromTop(T value) { return value == 0 ? -1 : std::countl_zero(value); }
template <class T> constexpr i32 firstUnlikeSign(T value) {
  return firstOneFromTop(toBits(value < 0 ? ~value : value));
}

constexpr Flagged<u32> addWithCarry(u32 a, u32 b, bool carry) {
  const u32 sum = a + b + (carry ? 1 : 0);
  return {sum, carry ? sum <= a : sum < a};
}

constexpr Flagged<u32> subtractWithBorrow(u32 a, u32 b, bool borrow) {
  return {a - b - (borrow ? 1 : 0), borrow ? b >= a : b > a};
}

constexpr u32 multiplyHigh(u32 a, u32 b) { return (u64{a} * b) >> 32; }
constexpr i32 multiplyHigh(i32 a, i32 b) { return static_cast<i32>((i64{a} * b) >> 32); }

constexpr u32 packHalves(u16 low, u16 high) { return u32{high} << 16 | low; }

} // namespace crosslane::sim::amdgcn
