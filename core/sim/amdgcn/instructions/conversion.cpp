// Conversions between number formats.
#include "core/sim/amdgcn/instructions/bits.h"
#include "core/sim/amdgcn/instructions/floats.h"
#include "core/sim/amdgcn/instructions/vector_table.h"

#include <limits>

namespace crosslane::sim::amdgcn {
namespace {

/// Truncates and saturates. A NaN gives 0.
template <class Integer, class T> [[gnu::always_inline]] inline Integer toInteger(T value) {
  using Limits = std::numeric_limits<Integer>;
  constexpr Wide<T> low = Limits::min(), beyond = powerOfTwo<Wide<T>>(Limits::digits);
  const Wide<T> wide = value;
  const auto inside = static_cast<Integer>(wide > low && wide < beyond ? wide : 0);
  return wide >= beyond ? Limits::max() : wide <= low ? Limits::min() : inside;
}

u16 halfTowardZero(f32 value) {
  const auto nearest = static_cast<f16>(value);
  return toBits(nearest) - (std::abs(f32{nearest}) > std::abs(value) ? 1 : 0);
}

template <unsigned byte> void addByteConversion(VectorTable& table) {
  table.addAs<byte == 0>("v_cvt_f32_ubyte" + std::to_string(byte),
                         [](u32 a) { return static_cast<f32>(extractField(a, 8 * byte, 8)); });
}

} // namespace

void addConversionInstructions(InstructionSet& set) {
  VectorTable table(set);
  table.add("v_cvt_f32_i32", [](i32 a) { return static_cast<f32>(a); });
  table.add("v_cvt_f32_u32", [](u32 a) { return static_cast<f32>(a); });
  table.add("v_cvt_f64_i32", [](i32 a) { return static_cast<f64>(a); });
  table.add("v_cvt_f64_u32", [](u32 a) { return static_cast<f64>(a); });
  table.addRare("v_cvt_f16_i16", [](i16 a) { return static_cast<f16>(static_cast<f32>(a)); });
  table.addRare("v_cvt_f16_u16", [](u16 a) { return static_cast<f16>(static_cast<f32>(a)); });
  addByteConversion<0>(table);
  addByteConversion<1>(table);
  addByteConversion<2>(table);
  addByteConversion<3>(table);

  table.add("v_cvt_i32_f32", [](f32 a) { return toInteger<i32>(a); });
  table.add("v_cvt_u32_f32", [](f32 a) { return toInteger<u32>(a); });
  table.add("v_cvt_i32_f64", [](f64 a) { return toInteger<i32>(a); });
  table.addRare("v_cvt_u32_f64", [](f64 a) { return toInteger<u32>(a); });
  table.addRare("v_cvt_i16_f16", [](f16 a) { return toInteger<i16>(a); });
  table.addRare("v_cvt_u16_f16", [](f16 a) { return toInteger<u16>(a); });
  table.addRare("v_cvt_flr_i32_f32 v_cvt_floor_i32_f32", [](f32 a) { return toInteger<i32>(std::floor(a)); });
  table.addRare("v_cvt_rpi_i32_f32 v_cvt_nearest_i32_f32", [](f32 a) { return toInteger<i32>(std::floor(a + 0.5F)); });

  table.add("v_cvt_f64_f32", [](f32 a) { return f64{a}; });
  table.add("v_cvt_f32_f64", [](f64 a) { return static_cast<f32>(a); });
  table.add("v_cvt_f32_f16", [](f16 a) { return f32{a}; });
  table.add("v_cvt_f16_f32", [](f32 a) { return static_cast<f16>(a); });
  table.addRare("v_cvt_f32_bf16", [](u16 a) { return fromBfloat(a); });
  table.addRare("v_cvt_pkrtz_f16_f32 v_cvt_pk_rtz_f16_f32",
                [](f32 a, f32 b) { return packHalves(halfTowardZero(a), halfTowardZero(b)); });
  table.addRare("v_cvt_pk_f16_f32",
                [](f32 a, f32 b) { return packHalves(toBits(static_cast<f16>(a)), toBits(static_cast<f16>(b))); });
  table.addRare("v_cvt_pk_bf16_f32", [](f32 a, f32 b) { return packHalves(nearestBfloat(a), nearestBfloat(b)); });
}

} // namespace crosslane::sim::amdgcn
