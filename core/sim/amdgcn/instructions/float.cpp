// Vector floating-point arithmetic. The approximate instructions give a nearly exact result, where the hardware's may
// be off in the last bits.
#include "core/sim/amdgcn/instructions/bits.h"
#include "core/sim/amdgcn/instructions/division.h"
#include "core/sim/amdgcn/instructions/vector_table.h"

#include <algorithm>
#include <numbers>

namespace crosslane::sim::amdgcn {
namespace {

/// The first 1201 bits of 2/pi.
constexpr u64 twoOverPi[] = {0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
                             0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
                             0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
                             0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
                             0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};

/// A segment of 53 bits of 2/pi, for reducing a large argument.
f64 trigonometricSegment(f64 argument, u32 segment) {
  const int exponent = exponentField(argument);
  const int shift = static_cast<int>(segment & 31) * 53 + std::max(exponent - 1077, 0);
  u64 bits = 0;
  for (std::size_t bit = shift; bit < shift + 53U; ++bit)
    bits = bits << 1 | (bit / 64 < std::size(twoOverPi) ? (twoOverPi[bit / 64] >> (63 - bit % 64)) & 1 : 0);
  return std::ldexp(static_cast<f64>(bits), -53 - shift + (exponent >= 1968 ? 128 : 0));
}

/// As in IEEE mode: a signalling NaN wins, a quiet one loses, and -0 is less than +0.
template <bool greatest, class T> [[gnu::always_inline]] inline T extreme(T a, T b) {
  if (isSignalling(a)) return quieted(a);
  if (isSignalling(b)) return quieted(b);
  if (a == b) return fromBits<T>(greatest ? toBits(a) & toBits(b) : toBits(a) | toBits(b));
  return isNan(b) || (greatest ? a > b : a < b) ? a : b;
}

template <class T> [[gnu::always_inline]] inline T minimum(T a, T b) { return extreme<false>(a, b); }
template <class T> [[gnu::always_inline]] inline T maximum(T a, T b) { return extreme<true>(a, b); }

template <class T> T median(T a, T b, T c) {
  if (isNan(a) || isNan(b) || isNan(c)) return minimum(minimum(a, b), c);
  const T greatest = maximum(maximum(a, b), c);
  return greatest == a ? maximum(b, c) : greatest == b ? maximum(a, c) : maximum(a, b);
}

/// IEEE 754-2019's minimum and maximum, in which any NaN wins.
template <bool greatest, class T> T strictExtreme(T a, T b, T c) {
  for (const T value : {a, b, c})
    if (isNan(value)) return quieted(value);
  return extreme<greatest>(extreme<greatest>(a, b), c);
}

/// It stays below 1.
template <class T> T fractionalPart(T a) {
  const Wide<T> wide = a;
  const T result = static_cast<T>(wide - std::floor(wide));
  return result == 1 ? fromBits<T>(toBits(result) - 1) : result;
}

template <class T> T roundToEven(T a) {
  if constexpr (sizeof(T) == 8)
    return __builtin_roundeven(a);
  else
    return static_cast<T>(__builtin_roundevenf(a));
}

/// The f32 forms of the approximate instructions know no denormals, whatever MODE says.
template <auto function, class T> [[gnu::always_inline]] inline T approximate(T a) {
  if constexpr (sizeof(T) == 4)
    return flushed(static_cast<T>(function(flushed(a))));
  else
    return static_cast<T>(function(static_cast<Wide<T>>(a)));
}

template <class T> T reciprocal(T a) { return 1 / a; }
template <class T> T squareRoot(T a) { return std::sqrt(a); }
f64 reciprocalRoot(f64 a) { return 1 / std::sqrt(a); }

/// Of an angle in turns. Whole and half turns give an exact zero.
f64 sineOfTurns(f64 turns) {
  const f64 reduced = turns - std::round(turns);
  const f64 folded = std::abs(reduced) > 0.25 ? std::copysign(0.5, reduced) - reduced : reduced;
  return turns == 0 ? turns : std::sin(2 * std::numbers::pi * folded);
}

f64 cosineOfTurns(f64 turns) { return sineOfTurns(0.25 - std::abs(turns - std::round(turns))); }

/// In steps that cannot round before the last.
f32 scaleByPowerOfTwo(f32 a, i32 exponent) {
  return static_cast<f32>(a * powerOfTwo<f64>(std::clamp(exponent, -300, 300)));
}

/// The same for f64. Only an exponent that no power of two has needs the C library.
f64 scaleByPowerOfTwo(f64 a, i32 exponent) {
  return exponent > -exponentBias<f64> && exponent <= exponentBias<f64> ? a * powerOfTwo<f64>(exponent)
                                                                        : std::ldexp(a, exponent);
}

/// A finite value that is not 0, as a fraction from 0.5 up to 1 and a power of two.
template <class T> [[gnu::always_inline]] inline std::pair<T, i32> decompose(T a) {
  constexpr int lift = fractionBits<T> + 1;
  const bool denormal = exponentField(a) == 0;
  const T normal = denormal ? static_cast<T>(a * powerOfTwo<T>(lift)) : a;
  return {fromBits<T>((toBits(normal) & ~infinityBits<T>) | toBits(powerOfTwo<T>(-1))),
          exponentField(normal) - exponentBias<T> + 1 - (denormal ? lift : 0)};
}

template <class... Higher> constexpr f64 polynomial(f64 x, f64 constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0)
    return constant;
  else
    return constant + x * polynomial(x, higher...);
}

// Series, unlike the C library's functions, become vector code. Each is good to 30 bits.
[[gnu::always_inline]] inline f32 twoToThe(f32 a) {
  const f32 bounded = a < -200 ? -200 : a < 200 ? a : 200;
  const f32 whole = roundToEven(bounded);
  const f64 x = (bounded - whole) * std::numbers::ln2;
  const f64 sum = polynomial(x, 1., 1., 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320);
  return isNan(a) ? quieted(a) : static_cast<f32>(sum * powerOfTwo<f64>(static_cast<i32>(whole)));
}

[[gnu::always_inline]] inline f32 binaryLogarithm(f32 a) {
  const auto [fraction, exponent] = decompose(a);
  const bool doubled = fraction < std::numbers::sqrt2_v<f32> / 2;
  const f64 nearOne = doubled ? 2 * fraction : fraction;
  const f64 x = (nearOne - 1) / (nearOne + 1);
  const f64 sum = polynomial(x * x, 1., 1. / 3, 1. / 5, 1. / 7, 1. / 9, 1. / 11);
  const auto result = static_cast<f32>((exponent - (doubled ? 1 : 0)) + 2 * std::numbers::log2e * x * sum);
  return isNan(a) ? quieted(a) : a < 0 ? -NAN : a == 0 ? -INFINITY : isInfinite(a) ? a : result;
}

template <class T> void addFloatArithmetic(VectorTable& table) {
  table.add("v_add_{}", [](T a, T b) -> T { return a + b; });
  table.add("v_sub_{}", [](T a, T b) -> T { return a - b; });
  table.addReversed("v_subrev_{}", "v_sub_{}");
  table.add("v_mul_{}", [](T a, T b) -> T { return a * b; });
  table.add("v_fma_{} v_fmac_{} v_fmaak_{} v_fmamk_{}", [](T a, T b, T c) { return fusedMultiplyAdd(a, b, c); });
  table.add("v_min_{}", [](T a, T b) { return minimum(a, b); });
  table.add("v_max_{}", [](T a, T b) { return maximum(a, b); });

  constexpr bool common = sizeof(T) > 2;
  using W = Wide<T>;
  table.addAs<common>("v_trunc_{}", [](T a) { return static_cast<T>(std::trunc(W{a})); });
  table.addAs<common>("v_floor_{}", [](T a) { return static_cast<T>(std::floor(W{a})); });
  table.addRare("v_ceil_{}", [](T a) { return static_cast<T>(std::ceil(W{a})); });
  table.addAs<common>("v_rndne_{}", [](T a) { return roundToEven(a); });
  table.addRare("v_fract_{}", [](T a) { return fractionalPart(a); });
  table.addAs<common>("v_frexp_mant_{}", [](T a) { return isFinite(a) && a != 0 ? decompose(a).first : a; });
  table.addAs<common>("v_frexp_exp_i32_{} v_frexp_exp_i16_{}", [](T a) -> std::conditional_t<common, i32, i16> {
    return isFinite(a) && a != 0 ? decompose(a).second : 0;
  });

  table.addAs<common>("v_rcp_{} v_rcp_iflag_{}", [](T a) { return approximate<reciprocal<W>>(a); });
  table.addAs<common>("v_sqrt_{}", [](T a) { return approximate<squareRoot<W>>(a); });
  table.addAs<common>("v_rsq_{}", [](T a) { return approximate<reciprocalRoot>(a); });
  table.addAs<common>("v_div_fixup_{}", [](T q, T d, T n) { return divideFixUp(q, d, n); });

  // A NaN clamps to 0, as kernels run with DX10_CLAMP.
  table.addRare("clamp_{}", [](T a) -> T { return a > 1 ? 1 : a > 0 ? a : 0; });
  table.addAs<common>("flush_{}", [](T a, u32 mode, u32 keep) { return (mode & keep) != 0 ? a : flushed(a); });
}

/// For f16 and f32.
template <class T> void addNarrow(VectorTable& table) {
  constexpr bool common = sizeof(T) == 4;
  table.addAs<common>("v_min3_{}", [](T a, T b, T c) { return minimum(minimum(a, b), c); });
  table.addAs<common>("v_max3_{}", [](T a, T b, T c) { return maximum(maximum(a, b), c); });
  table.addRare("v_med3_{}", [](T a, T b, T c) { return median(a, b, c); });
  table.addRare("v_minmax_{}", [](T a, T b, T c) { return maximum(minimum(a, b), c); });
  table.addRare("v_maxmin_{}", [](T a, T b, T c) { return minimum(maximum(a, b), c); });
  table.addRare("v_minimum3_{}", [](T a, T b, T c) { return strictExtreme<false>(a, b, c); });
  table.addRare("v_maximum3_{}", [](T a, T b, T c) { return strictExtreme<true>(a, b, c); });
  // Not fused, and without denormals.
  table.addRare("v_mad_{} v_mac_{} v_madak_{} v_madmk_{}", [](T a, T b, T c) {
    return flushed(static_cast<T>(flushed(static_cast<T>(flushed(a) * flushed(b))) + flushed(c)));
  });

  table.addAs<common>("v_exp_{}", [](T a) { return approximate<twoToThe>(a); });
  table.addAs<common>("v_log_{}", [](T a) { return approximate<binaryLogarithm>(a); });
  table.addRare("v_sin_{}", [](T a) { return static_cast<T>(sineOfTurns(a)); });
  table.addRare("v_cos_{}", [](T a) { return static_cast<T>(cosineOfTurns(a)); });
}

/// For f32 and f64.
template <class T> void addDivision(VectorTable& table) {
  table.add("v_div_scale_{}", [](T value, T d, T n) { return divideScale(value, d, n); });
  table.add("v_div_fmas_{}", [](T a, T b, T c, bool vcc) { return divideFusedMultiplyAdd(a, b, c, vcc); });
}

f32 halfAt(f16x2 pair, unsigned index) { return fromBits<f16>(static_cast<u32>(pair) >> (16 * index)); }

} // namespace

void addFloatInstructions(InstructionSet& set) {
  VectorTable halves(set, "f16"), singles(set, "f32"), doubles(set, "f64");
  addFloatArithmetic<f16>(halves);
  addFloatArithmetic<f32>(singles);
  addFloatArithmetic<f64>(doubles);
  addNarrow<f16>(halves);
  addNarrow<f32>(singles);
  addDivision<f32>(singles);
  addDivision<f64>(doubles);

  halves.addRare("v_ldexp_f16",
                 [](f16 a, i16 exponent) { return static_cast<f16>(scaleByPowerOfTwo(f32{a}, exponent)); });
  singles.add("v_ldexp_f32", [](f32 a, i32 exponent) { return scaleByPowerOfTwo(a, exponent); });
  doubles.addRare("v_ldexp_f64", [](f64 a, i32 exponent) { return scaleByPowerOfTwo(a, exponent); });
  doubles.addRare("v_trig_preop_f64", [](f64 a, u32 segment) { return trigonometricSegment(a, segment); });
  singles.addRare("v_mul_legacy_f32 v_mul_dx9_zero_f32", [](f32 a, f32 b) { return a == 0 || b == 0 ? 0 : a * b; });

  halves.add("v_pack_b32_f16", [](f16 a, f16 b) { return packHalves(toBits(a), toBits(b)); });
  singles.addRare("v_dot2_f32_f16 v_dot2c_f32_f16 v_dot2acc_f32_f16", [](f16x2 a, f16x2 b, f32 c) {
    return c + halfAt(a, 0) * halfAt(b, 0) + halfAt(a, 1) * halfAt(b, 1);
  });
  halves.addRare("v_dot2_f16_f16", [](f16x2 a, f16x2 b, f16 c) {
    return static_cast<f16>(c + halfAt(a, 0) * halfAt(b, 0) + halfAt(a, 1) * halfAt(b, 1));
  });
  singles.addRare("v_dot2_f32_bf16 v_dot2c_f32_bf16", [](u32 a, u32 b, f32 c) {
    return c + fromBfloat(a) * fromBfloat(b) + fromBfloat(a >> 16) * fromBfloat(b >> 16);
  });
}

} // namespace crosslane::sim::amdgcn
