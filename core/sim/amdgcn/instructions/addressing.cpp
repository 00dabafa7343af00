#include "core/sim/amdgcn/instructions/addressing.h"

#include "core/sim/fault.h"

#include <fmt/core.h>

namespace crosslane::sim::amdgcn {
namespace {

/// `DATA, VADDR, DESCRIPTOR, SOFFSET`, where DATA is also the result.
void takeBufferOperands(Emitter& emitter, Instruction& instruction, MemoryOperands& memory) {
  requireOperands(instruction, 4);
  const std::vector<Operand>& operands = instruction.operands;
  memory.step.addressing = Addressing::Buffer;
  memory.data = {operands.data()};
  memory.step.sources[0] = instruction.take("offen") ? emitter.vector(operands[1]) : emitter.constant(0);
  memory.step.sources[1] = emitter.target(operands[2]);
  memory.step.flags = emitter.source(operands[3]);
}

} // namespace

void throwPrivateOutOfBounds(const WaveState& wave, u32 address, u32 size, unsigned lane) {
  throw Fault(Fault::Kind::OutOfBounds,
              fmt::format("out-of-bounds access of {} bytes at offset {} of the thread's {} bytes of stack", size,
                          static_cast<i32>(address), wave.scratch.size_bytes() / wave.laneCount),
              "Check the indexing of local arrays. For deep recursion, raise hipLimitStackSize.")
      .inLane(lane);
}

void throwStridedBuffer() {
  throw Fault(Fault::Kind::Unsupported, "the simulator does not implement buffers with a stride",
              "Run this kernel on an AMD GPU.");
}

MemoryOperands takeMemoryOperands(Emitter& emitter, Instruction& instruction, bool hasResult) {
  bool coherent = false;
  for (const std::string_view scope : {"glc", "scc", "sc0", "sc1"}) coherent |= instruction.take(scope).has_value();
  for (const std::string_view hint : {"slc", "dlc", "nt"}) instruction.take(hint);
  MemoryOperands memory{.step = {.target = scalarPlace(Discard),
                                 .offset = static_cast<i32>(instruction.takeNumber("offset").value_or(0)),
                                 .cacheSlot = instruction.mnemonic.starts_with("ds_") ? u16{0} : emitter.cacheSlot(),
                                 .coherent = coherent},
                        .result = hasResult ? instruction.operands.data() : nullptr};
  const std::string& name = instruction.mnemonic;
  if (name.starts_with("buffer_")) {
    takeBufferOperands(emitter, instruction, memory);
    return memory;
  }

  // `[RESULT,] ADDRESS, DATA..., [SCALAR ADDRESS]`
  std::span<const Operand> operands = std::span(instruction.operands).subspan(hasResult ? 1 : 0);
  const bool hasScalar = name.starts_with("global_") || name.starts_with("scratch_");
  if (operands.size() < (hasScalar ? 2U : 1U)) throw NotImplemented{"this form of"};
  const Operand scalar = hasScalar ? operands.back() : Operand{.kind = Operand::Kind::Null};
  memory.step.addressing = name.starts_with("ds_")              ? Addressing::Shared
                           : name.starts_with("flat_")          ? Addressing::Flat
                           : name.starts_with("scratch_")       ? Addressing::Private
                           : scalar.kind == Operand::Kind::Null ? Addressing::Global
                                                                : Addressing::GlobalWithBase;
  const bool wide = memory.step.addressing == Addressing::Global || memory.step.addressing == Addressing::Flat;
  memory.step.sources[0] = memory.step.addressing == Addressing::Private ? emitter.source(operands[0])
                                                                         : emitter.vector(operands[0], wide ? 2 : 1);
  memory.step.sources[1] = emitter.source(scalar);
  for (const Operand& operand : operands.subspan(1, operands.size() - (hasScalar ? 2 : 1)))
    memory.data.push_back(&operand);
  return memory;
}

} // namespace crosslane::sim::amdgcn
