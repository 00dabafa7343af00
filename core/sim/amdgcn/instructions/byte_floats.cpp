#include "core/sim/amdgcn/instructions/byte_floats.h"

#include "core/sim/amdgcn/instructions/vector_table.h"

#include <fmt/core.h>
#include <llvm/ADT/APFloat.h>

namespace crosslane::sim::amdgcn {
namespace {

using llvm::APFloat;

const llvm::fltSemantics& semanticsOf(ByteFloat format) {
  switch (format) {
  case ByteFloat::Fp8: return APFloat::Float8E4M3FN();
  case ByteFloat::Bf8: return APFloat::Float8E5M2();
  case ByteFloat::Fp8Fnuz: return APFloat::Float8E4M3FNUZ();
  default: return APFloat::Float8E5M2FNUZ();
  }
}

/// It does not saturate: what is too large becomes an infinity, or a NaN where there is none.
u8 nearestByteFloat(f32 value, ByteFloat format) {
  APFloat number(value);
  bool inexact = false;
  number.convert(semanticsOf(format), APFloat::rmNearestTiesToEven, &inexact);
  return number.bitcastToAPInt().getZExtValue();
}

/// The format is one more source.
void addForBothFormats(InstructionSet& set, const std::string& pattern) {
  const auto named = [&](std::string_view format) { return fmt::format(fmt::runtime(pattern), format); };
  for (const bool bf8 : {false, true}) {
    set.add(named(bf8 ? "bf8" : "fp8"),
            [bf8, operation = named("byte_float")](Emitter& emitter, Instruction& instruction) {
              const ByteFloat format = byteFloat(bf8, emitter.shape().architecture.fnuz);
              instruction.operands.push_back({.kind = Operand::Kind::Integer, .integer = static_cast<i64>(format)});
              translateVector(emitter, instruction, {.operation = operation});
            });
  }
}

} // namespace

f32 fromByteFloat(u8 bits, ByteFloat format) {
  return APFloat(semanticsOf(format), llvm::APInt(8, bits)).convertToFloat();
}

void addByteFloatInstructions(InstructionSet& set) {
  VectorTable table(set);
  table.addRare("v_cvt_f32_byte_float", [](u32 a, u32 format) { return fromByteFloat(a, ByteFloat{format}); });
  table.addRare("v_cvt_pk_f32_byte_float", [](u32 a, u32 format) {
    return join(toBits(fromByteFloat(a, ByteFloat{format})), toBits(fromByteFloat(a >> 8, ByteFloat{format})));
  });
  table.addRare("v_cvt_pk_byte_float_f32", [](f32 a, f32 b, u32 format) -> u16 {
    return nearestByteFloat(b, ByteFloat{format}) << 8 | nearestByteFloat(a, ByteFloat{format});
  });
  addForBothFormats(set, "v_cvt_f32_{}");
  addForBothFormats(set, "v_cvt_pk_f32_{}");
  addForBothFormats(set, "v_cvt_pk_{}_f32");
}

} // namespace crosslane::sim::amdgcn
