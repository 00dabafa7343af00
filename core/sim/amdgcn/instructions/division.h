#pragma once

#include "core/sim/amdgcn/instructions/floats.h"

// The three instructions around a Newton-Raphson division. The manuals' pseudocode for them has slips (one scale has
// the wrong sign, v_div_fmas only ever scales up, and overflow is tested on the wrong operand); these follow its cases
// so that the sequence gives the correctly rounded quotient, which the manuals promise.
namespace crosslane::sim::amdgcn {

template <class T> inline constexpr int divisionScale = sizeof(T) == 8 ? 128 : 64;

/// Scales `value`, which is the denominator or the numerator, away from overflow and denormals. The flag says that
/// only one of the two is scaled, which v_div_fmas must undo.
template <class T> [[gnu::always_inline]] inline Flagged<T> divideScale(T value, T denominator, T numerator) {
  constexpr T up = powerOfTwo<T>(divisionScale<T>), down = powerOfTwo<T>(-divisionScale<T>);
  constexpr int nearOverflow = sizeof(T) == 8 ? 768 : 96;
  constexpr int tinyNumerator = sizeof(T) == 8 ? 53 : 23;
  const bool hugeDenominator = std::abs(denominator) > powerOfTwo<T>(exponentBias<T> - 1);
  const bool tinyQuotient = exponentField(numerator / denominator) <= 1;

  if (numerator == 0 || denominator == 0) return {static_cast<T>(NAN), true};
  if (exponentField(numerator) - exponentField(denominator) >= nearOverflow)
    return {value == denominator ? value * up : value, true};
  if (exponentField(denominator) == 0) return {value * up, false};
  if (hugeDenominator && tinyQuotient) return {value == denominator ? value * down : value, true};
  if (hugeDenominator) return {value * down, false};
  if (tinyQuotient) return {value == numerator ? value * up : value, true};
  return {exponentField(numerator) <= tinyNumerator ? value * up : value, false};
}

/// a * b + c, then scaled back with only one rounding.
template <class T> [[gnu::always_inline]] inline T divideFusedMultiplyAdd(T a, T b, T c, bool scaled) {
  constexpr T up = powerOfTwo<T>(divisionScale<T>), down = powerOfTwo<T>(-divisionScale<T>);
  const T sum = std::fma(a, b, c);
  const bool scalesDown = scaled && exponentField(c) <= exponentBias<T>;
  const T factor = scalesDown ? down : scaled ? up : 1;
  const T result = sum * factor;
  // Where the sum lies halfway between two denormals, what its own rounding lost decides between them.
  constexpr T halfDenormal = powerOfTwo<T>(divisionScale<T> - exponentBias<T> - fractionBits<T>);
  const T dropped = sum - result * up;
  const T lost = std::fma(a, b, c - sum);
  const bool roundedAway = scalesDown && std::abs(dropped) == halfDenormal && lost != 0 && (lost < 0) == (dropped < 0);
  return roundedAway ? (sum + dropped) * factor : result;
}

/// Gives the quotient its sign, and handles zeros, infinities and NaNs.
template <class T> [[gnu::always_inline]] inline T divideFixUp(T quotient, T denominator, T numerator) {
  const BitsOf<T> sign = (toBits(denominator) ^ toBits(numerator)) & signBit<T>;
  constexpr int underflow = -(exponentBias<T> + fractionBits<T>);
  if (isNan(numerator)) return quieted(numerator);
  if (isNan(denominator)) return quieted(denominator);
  if ((denominator == 0 && numerator == 0) || (isInfinite(denominator) && isInfinite(numerator)))
    return fromBits<T>(signBit<T> | infinityBits<T> | quietBit<T>);
  if (denominator == 0 || isInfinite(numerator)) return fromBits<T>(sign | infinityBits<T>);
  if (isInfinite(denominator) || numerator == 0 ||
      (sizeof(T) > 2 && exponentField(numerator) - exponentField(denominator) < underflow))
    return fromBits<T>(sign);
  return fromBits<T>(sign | (isNan(quotient) ? infinityBits<T> : magnitudeBits(quotient)));
}

} // namespace crosslane::sim::amdgcn
