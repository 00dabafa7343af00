// SPDX-License-Identifier: 0BSD
// Overloads that nvcc declares and HIP lacks. They are templates, so a HIP or a program that has its own keeps those.
#pragma once
#ifdef __HIPCC__

#include <hip/hip_runtime.h>
#include <type_traits>

namespace crosslane {

template <class Value>
constexpr bool isNumber = std::is_arithmetic_v<Value> || (std::is_enum_v<Value> && std::is_convertible_v<Value, int>);

template <class Left, class Right, std::enable_if_t<isNumber<Left> && isNumber<Right>, int> = 0>
using CommonNumber = decltype(+Left() + +Right());

} // namespace crosslane

// HIP's own take int and unsigned as doubles on the device, and everything as int on the host. The attribute
// breaks the tie with its templates.

template <class Left, class Right>
__host__ __device__ constexpr crosslane::CommonNumber<Left, Right>(min)(Left left, Right right)
    __attribute__((enable_if(true, ""))) {
  const crosslane::CommonNumber<Left, Right> a = left, b = right;
  if constexpr (std::is_floating_point_v<decltype(+a)>)
    return __builtin_elementwise_min(a, b);
  else
    return b < a ? b : a;
}

template <class Left, class Right>
__host__ __device__ constexpr crosslane::CommonNumber<Left, Right>(max)(Left left, Right right)
    __attribute__((enable_if(true, ""))) {
  const crosslane::CommonNumber<Left, Right> a = left, b = right;
  if constexpr (std::is_floating_point_v<decltype(+a)>)
    return __builtin_elementwise_max(a, b);
  else
    return a < b ? b : a;
}

template <class = void> __host__ __device__ unsigned umin(unsigned a, unsigned b) { return (min)(a, b); }
template <class = void> __host__ __device__ unsigned umax(unsigned a, unsigned b) { return (max)(a, b); }
template <class = void> __host__ __device__ long long llmin(long long a, long long b) { return (min)(a, b); }
template <class = void> __host__ __device__ long long llmax(long long a, long long b) { return (max)(a, b); }
template <class = void> __host__ __device__ unsigned long long ullmin(unsigned long long a, unsigned long long b) {
  return (min)(a, b);
}
template <class = void> __host__ __device__ unsigned long long ullmax(unsigned long long a, unsigned long long b) {
  return (max)(a, b);
}

template <class = void> __host__ double rsqrt(double x) { return 1 / __builtin_sqrt(x); }
template <class = void> __host__ float rsqrtf(float x) { return static_cast<float>(1 / __builtin_sqrt(x)); }
template <class = void> __host__ double normcdf(double x) { return __builtin_erfc(-x * 0.70710678118654752) / 2; }
template <class = void> __host__ float normcdff(float x) { return static_cast<float>(normcdf(double{x})); }

// HIP would compute these in double, and `pow(float, int)` in float.

#define CROSSLANE_FOR_FLOAT(name)                                                                                      \
  template <class Real> __device__ std::enable_if_t<std::is_same_v<Real, float>, float>(name)(Real x) {                \
    return name##f(x);                                                                                                 \
  }
CROSSLANE_FOR_FLOAT(rsqrt)
CROSSLANE_FOR_FLOAT(rcbrt)
CROSSLANE_FOR_FLOAT(exp10)
CROSSLANE_FOR_FLOAT(sinpi)
CROSSLANE_FOR_FLOAT(cospi)
CROSSLANE_FOR_FLOAT(erfinv)
CROSSLANE_FOR_FLOAT(erfcinv)
CROSSLANE_FOR_FLOAT(erfcx)
CROSSLANE_FOR_FLOAT(normcdf)
CROSSLANE_FOR_FLOAT(normcdfinv)
#undef CROSSLANE_FOR_FLOAT

template <class = void> __device__ void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
template <class = void> __device__ void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }

__device__ inline double(pow)(float base, int exponent) __attribute__((enable_if(true, ""))) {
  return (pow)(double{base}, exponent);
}
namespace std {
using ::pow; // NOLINT(bugprone-std-namespace-modification): HIP gives std its device functions in the same way
} // namespace std

#endif
