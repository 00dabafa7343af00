// Instructions that do two things at once: packed math, mixed precision and dual issue.
#include "core/base/text.h"
#include "core/sim/amdgcn/instructions/vector_form.h"

namespace crosslane::sim::amdgcn {
namespace {

bool isSet(unsigned bits, std::size_t index) { return ((bits >> index) & 1) != 0; }

/// Which part of each source one half of the result is computed from, and which sources are negated.
struct HalfSelection {
  unsigned high = 0;
  unsigned negated = 0;
};

Place selectPart(Emitter& emitter, const Operand& operand, ValueType type, bool high) {
  if (type.bytes == 2) {
    const Place whole = emitter.source(operand, type);
    return high ? highHalf(emitter, whole) : whole;
  }
  return emitter.word(emitter.source(operand, type), high ? 1 : 0);
}

/// v_pk_NAME does v_NAME twice.
void translatePacked(Emitter& emitter, Instruction& instruction) {
  std::string name = instruction.mnemonic;
  replaceAll(name, "v_pk_", "v_");
  const ValueType type = emitter.set().operation(name).result;
  const bool clamp = instruction.take("clamp").has_value();
  const Operation& operation = emitter.set().operation(clamp && !type.isFloat() ? name + "+clamp" : name);
  if (name == "v_fmac_f16") instruction.operands.push_back(instruction.operands[0]);
  requireOperands(instruction, 1 + operation.sources.size());
  const HalfSelection selections[] = {{instruction.takeBits("op_sel"), instruction.takeBits("neg_lo")},
                                      {instruction.takeBits("op_sel_hi", 7), instruction.takeBits("neg_hi")}};
  if (!type.isFloat() && (selections[0].negated | selections[1].negated) != 0) throw NotImplemented{"negation in"};

  Step steps[2];
  for (unsigned half = 0; half < 2; ++half) {
    steps[half].run = operation.handler;
    for (std::size_t i = 0; i < operation.sources.size(); ++i) {
      const Place part =
          selectPart(emitter, instruction.operands[1 + i], operation.sources[i], isSet(selections[half].high, i));
      steps[half].sources[i] = withSign(emitter, part, type.bytes, false, isSet(selections[half].negated, i));
    }
  }

  const Place target = emitter.vector(instruction.operands[0], type.bytes / 2);
  const bool direct = type.bytes == 4 && !clamp && std::ranges::count(steps[1].sources, target) == 0;
  Place results[2];
  for (unsigned half = 0; half < 2; ++half) {
    results[half] = steps[half].target = direct ? emitter.word(target, half) : emitter.temporary();
    emitOperation(emitter, operation, steps[half]);
    if (clamp && type.isFloat()) results[half] = clamped(emitter, results[half], type);
  }
  if (type.bytes == 2) return emitter.apply("replace_high_half", target, {results[0], results[1]});
  for (unsigned half = 0; half < 2 && !direct; ++half)
    emitter.apply("v_mov_b32", emitter.word(target, half), {results[half]});
}

void translatePackedMove(Emitter& emitter, Instruction& instruction) {
  const unsigned high = instruction.takeBits("op_sel");
  instruction.take("op_sel_hi");
  const auto part = [&](unsigned i) {
    return selectPart(emitter, instruction.operands[1 + i], valueType<u32>, isSet(high, i));
  };
  const Place target = emitter.vector(instruction.operands[0], 2);
  const Place second = emitter.compute("v_mov_b32", {part(1)});
  emitter.apply("v_mov_b32", target, {part(0)});
  emitter.apply("v_mov_b32", emitter.word(target, 1), {second});
}

/// An f32 fma whose sources may each be a half, as may its result.
void translateMixed(Emitter& emitter, Instruction& instruction) {
  requireOperands(instruction, 4);
  const unsigned high = instruction.takeBits("op_sel");
  const unsigned isHalf = instruction.takeBits("op_sel_hi");
  const Operation& fma = emitter.set().operation("v_fma_f32");
  Step step{.run = fma.handler, .target = emitter.temporary()};
  for (std::size_t i = 0; i < 3; ++i) {
    const Operand& operand = instruction.operands[1 + i];
    const Place value =
        isSet(isHalf, i)
            ? emitter.compute("v_cvt_f32_f16", {selectPart(emitter, operand, valueType<f16>, isSet(high, i))})
            : emitter.source(operand, valueType<f32>);
    step.sources[i] = withSign(emitter, value, sizeof(f32), operand.absolute, operand.negated);
  }
  emitOperation(emitter, fma, step);
  const Place result = instruction.take("clamp") ? clamped(emitter, step.target, fma.result) : step.target;
  const Place target = emitter.vector(instruction.operands[0]);
  if (instruction.mnemonic == "v_fma_mix_f32") return emitter.apply("v_mov_b32", target, {result});
  writeHalf(emitter, target, emitter.compute("v_cvt_f16_f32", {result}), instruction.mnemonic == "v_fma_mixhi_f16");
}

bool readsTargetOf(const Instruction& reader, const Instruction& writer) {
  return std::ranges::any_of(std::span(reader.operands).subspan(1), [&](const Operand& operand) {
    return operand.kind == Operand::Kind::Vector && operand.index == writer.operands[0].index;
  });
}

/// Both halves read their sources before either writes.
void translateDual(Emitter& emitter, Instruction& instruction) {
  if (instruction.partner.empty()) throw NotImplemented{"this form of"};
  const auto translateHalf = [&](Instruction& half, std::optional<Place> redirected) {
    std::string name = half.mnemonic;
    replaceAll(name, "v_dual_", "v_");
    const bool reversed = name == "v_subrev_f32";
    translateVector(emitter, half, {reversed ? "v_sub_f32" : name, reversed, false, redirected});
  };
  Instruction& second = instruction.partner[0];
  const std::optional<Place> held =
      readsTargetOf(second, instruction) ? std::optional(emitter.temporary()) : std::nullopt;
  translateHalf(instruction, held);
  translateHalf(second, std::nullopt);
  if (held) emitter.apply("v_mov_b32", emitter.vector(instruction.operands[0]), {*held});
}

} // namespace

void addPackedInstructions(InstructionSet& set) {
  set.add("v_pk_add_f32 v_pk_mul_f32 v_pk_fma_f32 v_pk_add_f16 v_pk_mul_f16 v_pk_fma_f16 v_pk_fmac_f16 v_pk_min_f16 "
          "v_pk_max_f16 v_pk_minimum3_f16 v_pk_maximum3_f16 v_pk_add_u16 v_pk_add_i16 v_pk_sub_u16 v_pk_sub_i16 "
          "v_pk_mul_lo_u16 v_pk_mad_u16 v_pk_mad_i16 v_pk_min_u16 v_pk_min_i16 v_pk_max_u16 v_pk_max_i16 "
          "v_pk_lshlrev_b16 v_pk_lshrrev_b16 v_pk_ashrrev_i16",
          translatePacked);
  set.add("v_pk_mov_b32", translatePackedMove);
  set.add("v_fma_mix_f32 v_fma_mixlo_f16 v_fma_mixhi_f16", translateMixed);
  set.add("v_dual_mov_b32 v_dual_cndmask_b32 v_dual_add_f32 v_dual_sub_f32 v_dual_subrev_f32 v_dual_mul_f32 "
          "v_dual_mul_dx9_zero_f32 v_dual_fmac_f32 v_dual_fmaak_f32 v_dual_fmamk_f32 v_dual_min_f32 v_dual_max_f32 "
          "v_dual_dot2acc_f32_f16",
          translateDual);
}

} // namespace crosslane::sim::amdgcn
