#include "core/sim/amdgcn/decode/emitter.h"

#include "core/sim/amdgcn/decode/fusion.h"
#include "core/sim/fault.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::sim::amdgcn {
namespace {

const Step* refuse(WaveState& wave, const Step& step) {
  wave.current = &step;
  throw Fault(Fault::Kind::Unsupported, wave.program->refusals[step.detail], "Run this kernel on an AMD GPU.");
}

u64 encodeFloat(double value, ValueType type) {
  if (type.bytes == 8) return toBits(value);
  if ((type.isFloat() && type.bytes == 2) || type.kind == ValueType::Kind::HalfPair)
    return toBits(static_cast<f16>(static_cast<f32>(value)));
  return toBits(static_cast<f32>(value));
}

u64 encodeInteger(i64 value, ValueType type) {
  constexpr i64 largestInline = 64;
  const bool literal = value > largestInline && value <= UINT32_MAX;
  if (!literal || type.bytes != 8) return value;
  // A literal has 32 bits: a double's high half, or an integer's low half.
  if (type.isFloat()) return value << 32;
  return type.kind == ValueType::Kind::Signed ? static_cast<i32>(value) : value;
}

} // namespace

Emitter::Emitter(const InstructionSet& set, const ProgramShape& shape, Program& program)
    : set_(set), shape_(shape), program_(program) {
  program_.registers = shape.registers;
  program_.vectorRows = temporaryRows + shape.registers.vectors + shape.registers.accumulators;
}

void Emitter::translate(Instruction& instruction, u32 number) {
  instruction_ = number;
  temporariesUsed_ = 0;
  const std::size_t firstStep = program_.steps.size();
  try {
    if ((indexing.source || indexing.target) && instruction.mnemonic.starts_with("v_") &&
        instruction.mnemonic != "v_mov_b32")
      throw NotImplemented{"register indexing in"};
    set_.translator(instruction.mnemonic)(*this, instruction);
    if (!instruction.modifiers.empty()) throw NotImplemented{"the modifier " + instruction.modifiers[0].name + " of"};
  } catch (const NotImplemented& missing) {
    program_.steps.resize(firstStep);
    std::erase_if(branches_, [&](const auto& branch) { return branch.first >= firstStep; });
    emit({.run = refuse, .detail = static_cast<u32>(program_.refusals.size())});
    program_.refusals.push_back(fmt::format("the simulator does not implement {}{}the instruction {}", missing.part,
                                            missing.part.empty() ? "" : " ", instruction.mnemonic));
  }
}

void Emitter::linkBranches() {
  for (const auto& [step, address] : branches_) {
    const auto found = program_.stepAt.find(address);
    if (found == program_.stepAt.end()) throwMalformed("a branch leads to no instruction");
    program_.steps[step].offset = static_cast<i32>(found->second - step);
  }
}

Place Emitter::source(const Operand& operand, ValueType type) {
  switch (operand.kind) {
  case Operand::Kind::Integer: return constant(encodeInteger(operand.integer, type));
  case Operand::Kind::Float: return constant(encodeFloat(operand.real, type));
  case Operand::Kind::Null: return constant(0);
  case Operand::Kind::Vector:
  case Operand::Kind::Accumulator: return vector(operand, type.words());
  default: return operand.text == "src_scc" && type.bytes < 8 ? scalarPlace(Scc) : target(operand);
  }
}

Place Emitter::target(const Operand& operand) {
  switch (operand.kind) {
  case Operand::Kind::Vector: return row(temporaryRows + operand.index);
  case Operand::Kind::Accumulator: return row(temporaryRows + shape_.registers.vectors + operand.index);
  case Operand::Kind::Scalar: return scalarPlace(operand.index);
  case Operand::Kind::Null: return scalarPlace(Discard);
  default: throw NotImplemented{fmt::format("the operand {} of", operand.text)};
  }
}

Place Emitter::vector(const Operand& operand, u32 words) {
  if (!operand.inVectorFile() || operand.count < words) throw NotImplemented{"this form of"};
  return target(operand);
}

Place Emitter::constant(u64 value) {
  const auto [entry, added] = constants_.try_emplace(value);
  if (added) entry->second = constants(std::array{static_cast<u32>(value), static_cast<u32>(value >> 32)});
  return entry->second;
}

Place Emitter::constants(std::span<const u32> values) {
  const Place first = scalarPlace(FirstConstant + program_.constants.size());
  program_.constants.insert(program_.constants.end(), values.begin(), values.end());
  return first;
}

Place Emitter::temporary(u32 words) {
  if (temporariesUsed_ + words > temporaryRows) throw NotImplemented{"so many modifiers on"};
  temporariesUsed_ += words;
  return row(temporariesUsed_ - words);
}

Place Emitter::word(Place first, u32 index) const {
  return {first.offset + index * (first.isScalar ? 1 : shape_.laneCount), first.isScalar};
}

void Emitter::emit(Step step) {
  step.instruction = instruction_;
  if (program_.steps.empty() || !fuse(*this, program_.steps.back(), step)) program_.steps.push_back(step);
}

void Emitter::emitBranch(Step::Handler handler, u64 address) {
  branches_.emplace_back(program_.steps.size(), address);
  emit({.run = handler});
}

void Emitter::apply(std::string_view operation, Place target, std::initializer_list<Place> sources) {
  Step step{.run = set_.operation(operation).handler, .target = target};
  std::ranges::copy(sources, step.sources.begin());
  emit(step);
}

Place Emitter::compute(std::string_view operation, std::initializer_list<Place> sources) {
  const Place result = temporary(set_.operation(operation).result.words());
  apply(operation, result, sources);
  return result;
}

void requireOperands(const Instruction& instruction, std::size_t count) {
  if (instruction.operands.size() != count) throw NotImplemented{"this form of"};
}

} // namespace crosslane::sim::amdgcn
