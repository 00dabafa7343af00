// SPDX-License-Identifier: 0BSD
// CUDA's 8-bit floating-point types, in OCP's formats on every GPU. gfx942's own (FNUZ) end at 240, not 448.
#pragma once

#include "half.h"

#ifdef __HIPCC__
/// For programs that ask whether these types exist.
#define CROSSLANE_FP8_H
namespace crosslane {

using nv_fp8_storage_t = unsigned char;
using nv_fp8x2_storage_t = unsigned short;
using nv_fp8x4_storage_t = unsigned;
enum nv_saturation_t { NV_NOSAT, NV_SATFINITE };
enum nv_fp8_interpretation_t { NV_E4M3, NV_E5M2 };

CROSSLANE_PTX nv_fp8_storage_t nv_cvt_double_to_fp8(double value, nv_saturation_t saturation,
                                                    nv_fp8_interpretation_t format) {
  if (value != value) return 0x7f;
  const nv_fp8_storage_t sign = __builtin_signbit(value) ? 0x80 : 0;
  const double size = __builtin_fabs(value);
  // These are halfway between the largest number and the next step.
  if (saturation == NV_NOSAT && format == NV_E4M3 && size > 464) return sign | 0x7f;
  if (saturation == NV_NOSAT && format == NV_E5M2 && size >= 61440) return sign | 0x7c;
  return format == NV_E4M3 ? ptx::cvt<ptx::e4m3, double>(value, ptx::rn | ptx::satfinite)
                           : ptx::cvt<ptx::e5m2, double>(value, ptx::rn | ptx::satfinite);
}

CROSSLANE_PTX nv_fp8_storage_t nv_cvt_float_to_fp8(float value, nv_saturation_t saturation,
                                                   nv_fp8_interpretation_t format) {
  return nv_cvt_double_to_fp8(value, saturation, format);
}
CROSSLANE_PTX nv_fp8_storage_t nv_cvt_halfraw_to_fp8(__half value, nv_saturation_t saturation,
                                                     nv_fp8_interpretation_t format) {
  return nv_cvt_float_to_fp8(value, saturation, format);
}
CROSSLANE_PTX nv_fp8_storage_t nv_cvt_bfloat16raw_to_fp8(__hip_bfloat16 value, nv_saturation_t saturation,
                                                         nv_fp8_interpretation_t format) {
  return nv_cvt_float_to_fp8(value, saturation, format);
}

CROSSLANE_PTX nv_fp8x2_storage_t nv_cvt_double2_to_fp8x2(double2 pair, nv_saturation_t saturation,
                                                         nv_fp8_interpretation_t format) {
  return nv_cvt_double_to_fp8(pair.y, saturation, format) << 8 | nv_cvt_double_to_fp8(pair.x, saturation, format);
}
CROSSLANE_PTX nv_fp8x2_storage_t nv_cvt_float2_to_fp8x2(float2 pair, nv_saturation_t saturation,
                                                        nv_fp8_interpretation_t format) {
  return nv_cvt_double2_to_fp8x2(make_double2(pair.x, pair.y), saturation, format);
}
CROSSLANE_PTX nv_fp8x2_storage_t nv_cvt_halfraw2_to_fp8x2(__half2 pair, nv_saturation_t saturation,
                                                          nv_fp8_interpretation_t format) {
  return nv_cvt_float2_to_fp8x2(__half22float2(pair), saturation, format);
}
CROSSLANE_PTX nv_fp8x2_storage_t nv_cvt_bfloat16raw2_to_fp8x2(const __hip_bfloat162& pair, nv_saturation_t saturation,
                                                              nv_fp8_interpretation_t format) {
  return nv_cvt_float2_to_fp8x2(__bfloat1622float2(pair), saturation, format);
}

CROSSLANE_PTX __half_raw nv_cvt_fp8_to_halfraw(nv_fp8_storage_t bits, nv_fp8_interpretation_t format) {
  return fromPtx<__half>(format == NV_E4M3 ? ptx::cvt<ptx::f16, ptx::e4m3>(bits, ptx::rn)
                                           : ptx::cvt<ptx::f16, ptx::e5m2>(bits, ptx::rn));
}
CROSSLANE_PTX __half2_raw nv_cvt_fp8x2_to_halfraw2(nv_fp8x2_storage_t bits, nv_fp8_interpretation_t format) {
  return __half2(nv_cvt_fp8_to_halfraw(bits & 0xff, format), nv_cvt_fp8_to_halfraw(bits >> 8, format));
}

template <nv_fp8_interpretation_t Format> struct Fp8 {
  nv_fp8_storage_t __x;

  Fp8() = default;
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  CROSSLANE_PTX explicit Fp8(Number value)
      : __x(nv_cvt_double_to_fp8(static_cast<double>(value), NV_SATFINITE, Format)) {}
  CROSSLANE_PTX explicit Fp8(__half value) : Fp8(static_cast<float>(value)) {}
  CROSSLANE_PTX explicit Fp8(__hip_bfloat16 value) : Fp8(static_cast<float>(value)) {}

  CROSSLANE_PTX explicit operator __half() const { return nv_cvt_fp8_to_halfraw(__x, Format); }
  CROSSLANE_PTX explicit operator __hip_bfloat16() const { return static_cast<float>(*this); }
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  CROSSLANE_PTX explicit operator Number() const {
    const float value = operator __half();
    if constexpr (std::is_integral_v<Number> && !std::is_same_v<Number, bool>)
      return ptx::cvt<Number, float>(value, ptx::rzi);
    else
      return static_cast<Number>(value);
  }
};

template <nv_fp8_interpretation_t Format> struct Fp8x2 {
  nv_fp8x2_storage_t __x;

  Fp8x2() = default;
  template <class Pair, class = decltype(Pair().y)>
  CROSSLANE_PTX explicit Fp8x2(const Pair& pair) : __x(Fp8<Format>(pair.y).__x << 8 | Fp8<Format>(pair.x).__x) {}

  template <class Pair, class = decltype(Pair().y)> CROSSLANE_PTX explicit operator Pair() const {
    const __half2 pair = nv_cvt_fp8x2_to_halfraw2(__x, Format);
    return Pair{decltype(Pair().x)(float(pair.x)), decltype(Pair().x)(float(pair.y))};
  }
};

template <nv_fp8_interpretation_t Format> struct Fp8x4 {
  nv_fp8x4_storage_t __x;

  Fp8x4() = default;
  template <class Pair>
  CROSSLANE_PTX explicit Fp8x4(const Pair& low, const Pair& high)
      : __x(unsigned{Fp8x2<Format>(high).__x} << 16 | Fp8x2<Format>(low).__x) {}
  template <class Vector, class = decltype(Vector().w)>
  CROSSLANE_PTX explicit Fp8x4(const Vector& all) : Fp8x4(make_double2(all.x, all.y), make_double2(all.z, all.w)) {}

  template <class Vector, class = decltype(Vector().w)> CROSSLANE_PTX explicit operator Vector() const {
    const __half2 low = nv_cvt_fp8x2_to_halfraw2(__x & 0xffff, Format),
                  high = nv_cvt_fp8x2_to_halfraw2(__x >> 16, Format);
    return Vector{float(low.x), float(low.y), float(high.x), float(high.y)};
  }
};

using nv_fp8_e4m3 = Fp8<NV_E4M3>;
using nv_fp8_e5m2 = Fp8<NV_E5M2>;
using nv_fp8x2_e4m3 = Fp8x2<NV_E4M3>;
using nv_fp8x2_e5m2 = Fp8x2<NV_E5M2>;
using nv_fp8x4_e4m3 = Fp8x4<NV_E4M3>;
using nv_fp8x4_e5m2 = Fp8x4<NV_E5M2>;

} // namespace crosslane
#endif
