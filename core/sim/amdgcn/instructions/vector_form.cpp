#include "core/sim/amdgcn/instructions/vector_form.h"

#include <fmt/core.h>

#include <algorithm>
#include <cfenv>

namespace crosslane::sim::amdgcn {
namespace {

std::string named(std::string_view stem, ValueType type) { return fmt::format("{}_f{}", stem, 8 * type.bytes); }

/// `detail` is the position of the rounding field in MODE.
template <bool starting> void switchRounding(WaveState& wave, const Step& step) {
  constexpr int hostModes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  if (const u32 mode = (wave.scalar(Mode) >> step.detail) & 3; mode != 0)
    std::fesetround(hostModes[starting ? mode : 0]);
}

/// The part of a register that SDWA selects.
struct Field {
  u32 offset = 0;
  u32 width = 32;
};

Field takeField(Instruction& instruction, std::string_view modifier) {
  const std::string selector = instruction.take(modifier).value_or("DWORD");
  if (selector == "DWORD") return {};
  const u32 width = selector.starts_with("BYTE_") ? 8 : 16;
  return {width * (selector.back() - '0'), width};
}

class VectorTranslator {
public:
  VectorTranslator(Emitter& emitter, Instruction& instruction, const VectorForm& form)
      : emitter_(emitter), instruction_(instruction), form_(form), clamp_(instruction.take("clamp").has_value()),
        operation_(chooseOperation()), selects_(instruction.takeList("op_sel")) {}

  void translate() {
    Step step{.run = operation_.handler};
    const bool hasValue = operation_.result.bytes != 0;
    if (hasValue) takeTarget();
    if (operation_.givesFlag)
      step.flags =
          form_.writesExec && emitter_.shape().architecture.rdna ? scalarPlace(Exec) : emitter_.target(takeOperand());
    if (const std::string quicker = form_.operation + "+null";
        step.flags == scalarPlace(Discard) && emitter_.set().hasOperation(quicker))
      step.run = emitter_.set().operation(quicker).handler;
    for (std::size_t i = 0; i < operation_.sources.size(); ++i) step.sources[i] = source(i);
    if (nextOperand_ < instruction_.operands.size() || (movedLanes_ && form_.writesExec))
      throw NotImplemented{"this form of"};
    if (form_.reversed) std::swap(step.sources[0], step.sources[1]);

    if (hasValue)
      emitWithResult(step);
    else
      emitOperation(emitter_, operation_, step);
    if (form_.writesExec && step.flags != scalarPlace(Exec))
      emitter_.apply("s_mov_b64", scalarPlace(Exec), {step.flags});
    if (movedLanes_) emitter_.apply("s_mov_b64", scalarPlace(Exec), {scalarPlace(Held)});
  }

private:
  const Operation& chooseOperation() {
    const Operation& plain = emitter_.set().operation(form_.operation);
    if (!clamp_ || plain.result.isFloat()) return plain;
    clamp_ = false;
    return emitter_.set().operation(form_.operation + "+clamp");
  }

  const Operand& takeOperand() {
    if (nextOperand_ >= instruction_.operands.size()) throw NotImplemented{"this form of"};
    return instruction_.operands[nextOperand_++];
  }

  /// The last element of `op_sel` is the target's.
  void takeTarget() {
    targetIsHigh_ = takeOperand().highHalf || (!selects_.empty() && selects_.back() != 0);
    if (!selects_.empty()) selects_.pop_back();
  }

  Place source(std::size_t index) {
    const ValueType type = operation_.sources[index];
    if (nextOperand_ == instruction_.operands.size() && index + 1 == operation_.sources.size()) {
      if (type.isBit()) return scalarPlace(Vcc);
      const Place target = emitter_.vector(instruction_.operands[0], type.words());
      return type.bytes == 2 && targetIsHigh_ ? highHalf(emitter_, target) : target;
    }
    const Operand& operand = takeOperand();
    if (type.isBit()) return emitter_.source(operand, valueType<u64>);

    Place value = emitter_.source(operand, type);
    if (const auto moved = index == 0 ? applyDpp(emitter_, instruction_, value, type.words()) : std::nullopt) {
      value = *moved;
      movedLanes_ = true;
    }
    if (const Field field = takeField(instruction_, fmt::format("src{}_sel", index)); field.width < 32)
      value = emitter_.compute(operand.signExtended ? "v_bfe_i32" : "v_bfe_u32",
                               {value, emitter_.constant(field.offset), emitter_.constant(field.width)});
    if (operand.highHalf || (index < selects_.size() && selects_[index] != 0)) {
      if (type.bytes != 2) throw NotImplemented{"the modifier op_sel of"};
      value = highHalf(emitter_, value);
    }
    return withSign(emitter_, value, type.bytes, operand.absolute, operand.negated);
  }

  /// The output modifier.
  double takeScale() {
    if (!operation_.result.isFloat()) return 1;
    const auto times = static_cast<double>(instruction_.takeNumber("mul").value_or(1));
    const auto over = static_cast<double>(instruction_.takeNumber("div").value_or(1));
    return emitter_.shape().ieeeMode ? 1 : times / over;
  }

  void emitWithResult(Step step) {
    const ValueType type = operation_.result;
    const Place target = form_.redirected.value_or(emitter_.vector(instruction_.operands[0], type.words()));
    const double scale = takeScale();
    const Field field = takeField(instruction_, "dst_sel");
    const std::string unused = instruction_.take("dst_unused").value_or("");
    // On CDNA, the 16-bit instructions that have a short encoding clear the high half.
    const bool keepsHalf = type.bytes == 2 && (emitter_.shape().architecture.rdna || !instruction_.suffixed);
    if (targetIsHigh_ && !keepsHalf) throw NotImplemented{"the modifier op_sel of"};

    const bool direct = scale == 1 && !clamp_ && field.width == 32 && !keepsHalf;
    Place value = step.target = direct ? target : emitter_.temporary(type.words());
    emitOperation(emitter_, operation_, step);
    if (direct) return;
    if (scale != 1)
      value = emitter_.compute(named("v_mul", type),
                               {value, emitter_.source({.kind = Operand::Kind::Float, .real = scale}, type)});
    if (clamp_) value = clamped(emitter_, value, type);
    if (keepsHalf)
      writeHalf(emitter_, target, value, targetIsHigh_);
    else if (field.width < 32)
      writeField(target, value, field, unused);
    else
      emitter_.apply(type.bytes == 8 ? "v_mov_b64" : "v_mov_b32", target, {value});
  }

  void writeField(Place target, Place value, Field field, std::string_view unused) {
    const Place offset = emitter_.constant(field.offset);
    value = emitter_.compute(unused == "UNUSED_SEXT" ? "v_bfe_i32" : "v_bfe_u32",
                             {value, emitter_.constant(0), emitter_.constant(field.width)});
    if (unused != "UNUSED_PRESERVE") return emitter_.apply("v_lshlrev_b32", target, {offset, value});
    emitter_.apply("v_bfi_b32", target,
                   {emitter_.constant(firstLanes(field.width) << field.offset),
                    emitter_.compute("v_lshlrev_b32", {offset, value}), target});
  }

  Emitter& emitter_;
  Instruction& instruction_;
  const VectorForm& form_;
  bool clamp_;
  const Operation& operation_;
  std::vector<unsigned> selects_;
  bool targetIsHigh_ = false;
  std::size_t nextOperand_ = 0;
  bool movedLanes_ = false;
};

} // namespace

void translateVector(Emitter& emitter, Instruction& instruction, const VectorForm& form) {
  VectorTranslator(emitter, instruction, form).translate();
}

void emitOperation(Emitter& emitter, const Operation& operation, Step step) {
  if (!emitter.shape().changesFloatMode) return emitter.emit(step);

  // MODE has one set of fields for f32, and one for both f16 and f64. In each, one bit keeps denormal inputs, and the
  // next keeps denormal results.
  const auto keepBit = [&](ValueType type, bool result) {
    return emitter.constant((type.bytes == 4 ? 0x10 : 0x40) << (result ? 1 : 0));
  };
  bool onlySingles = operation.result.bytes == 4;
  for (std::size_t i = 0; i < operation.sources.size(); ++i) {
    const ValueType type = operation.sources[i];
    if (!type.isFloat()) continue;
    onlySingles &= type.bytes == 4;
    step.sources[i] = emitter.compute(named("flush", type), {step.sources[i], scalarPlace(Mode), keepBit(type, false)});
  }
  if (!operation.result.isFloat()) return emitter.emit(step);
  const u32 roundingField = onlySingles ? 0 : 2;
  emitter.emit({.run = thenNext<switchRounding<true>>, .detail = roundingField});
  emitter.emit(step);
  emitter.emit({.run = thenNext<switchRounding<false>>, .detail = roundingField});
  emitter.apply(named("flush", operation.result), step.target,
                {step.target, scalarPlace(Mode), keepBit(operation.result, true)});
}

Place highHalf(Emitter& emitter, Place value) {
  return emitter.compute("v_lshrrev_b32", {emitter.constant(16), value});
}

Place withSign(Emitter& emitter, Place value, unsigned bytes, bool absolute, bool negated) {
  if (!absolute && !negated) return value;
  const u32 sign = bytes == 2 ? 0x8000 : 0x80000000;
  return emitter.compute(bytes == 8 ? "clear_and_flip_high_word" : "clear_and_flip_b32",
                         {value, emitter.constant(absolute ? sign : 0), emitter.constant(negated ? sign : 0)});
}

void writeHalf(Emitter& emitter, Place target, Place value, bool high) {
  emitter.apply(high ? "replace_high_half" : "replace_low_half", target, {target, value});
}

Place clamped(Emitter& emitter, Place value, ValueType type) { return emitter.compute(named("clamp", type), {value}); }

} // namespace crosslane::sim::amdgcn
