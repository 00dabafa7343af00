#include "core/sim/amdgcn/decode/program.h"

#include "core/sim/amdgcn/decode/disassembler.h"
#include "core/sim/amdgcn/decode/emitter.h"
#include "core/sim/amdgcn/instructions/control.h"

#include <set>

namespace crosslane::sim::amdgcn {
namespace {

/// To nearest, and denormals kept.
constexpr u32 hostFloatMode = 0xf0;
constexpr u32 mostVectorRegisters = 256;

/// A kernel's code, and that of the functions that it may call.
class ReachableCode {
public:
  ReachableCode(const CodeObject& object, const KernelDescriptor& descriptor)
      : object_(object), waveSize_(descriptor.waveSize) {
    if (!object.functionAt(descriptor.entry)) throwMalformed("a kernel's descriptor points to no function");
    reach(descriptor.entry);
    // A pointer to any function may have come from another kernel.
    if (descriptor.dynamicStack)
      for (const Allocation& function : object.callableFunctions()) reach(function.address);
    // Decoding a function may append more.
    for (std::size_t decoded = 0; decoded < extents.size();) decode(extents[decoded++]);
  }

  std::vector<Allocation> extents;
  std::vector<std::vector<Instruction>> functions;
  /// The addresses at which a straight run of code starts.
  std::set<u64> leaders;

private:
  void reach(u64 address) {
    address = object_.pointerAt(address).value_or(address);
    leaders.insert(address);
    if (const auto function = object_.functionAt(address); function && reached_.insert(address).second)
      extents.push_back(*function);
  }

  void decode(Allocation code) {
    std::vector<Instruction>& instructions = functions.emplace_back();
    for (const auto& [bytes, text] : disassemble(code, object_.architecture(), waveSize_))
      instructions.push_back(parseInstruction(text, bytes));

    // An address is made by `s_getpc_b64 s[n:n+1]`, then `s_add_u32 sn, sn, OFFSET`.
    const Instruction* getpc = nullptr;
    for (const Instruction& instruction : instructions) {
      const std::vector<Operand>& operands = instruction.operands;
      if (instruction.mnemonic == "s_getpc_b64") getpc = &instruction;
      if (getpc != nullptr && instruction.mnemonic == "s_add_u32" && operands[0].index == getpc->operands[0].index) {
        reach(getpc->nextAddress() + static_cast<i32>(operands[2].integer));
        getpc = nullptr;
      }
      if (const std::optional<u64> target = branchTarget(instruction)) leaders.insert(*target);
      if (endsStraightRun(instruction)) leaders.insert(instruction.nextAddress());
    }
  }

  const CodeObject& object_;
  u32 waveSize_;
  std::set<u64> reached_;
};

void widen(ProgramShape& shape, const Instruction& instruction) {
  for (const Operand& operand : instruction.operands) {
    const auto cover = [&](u32& count) { count = std::max(count, operand.index + operand.count); };
    if (operand.kind == Operand::Kind::Vector) cover(shape.registers.vectors);
    if (operand.kind == Operand::Kind::Accumulator) cover(shape.registers.accumulators);
    if (operand.kind == Operand::Kind::Scalar && operand.index < Vcc) cover(shape.registers.scalars);
  }
  shape.changesFloatMode |= changesFloatMode(instruction);
  for (const Instruction& partner : instruction.partner) widen(shape, partner);
}

} // namespace

Program translate(const CodeObject& object, const KernelMetadata& kernel, const KernelDescriptor& descriptor,
                  u32 longestRun) {
  static const InstructionSet set;
  ReachableCode code(object, descriptor);
  ProgramShape shape{.architecture = object.architecture(),
                     .laneCount = descriptor.waveSize,
                     .registers = {.vectors = std::clamp(kernel.vectorRegisters, 1U, mostVectorRegisters)},
                     .changesFloatMode = descriptor.floatMode != hostFloatMode,
                     .ieeeMode = descriptor.ieeeMode};
  for (const std::vector<Instruction>& function : code.functions)
    for (const Instruction& instruction : function) widen(shape, instruction);

  Program program{.functions = code.extents};
  Emitter emitter(set, shape, program);
  std::size_t head = 0;
  const auto startRun = [&](u32 instruction) {
    head = program.steps.size();
    program.steps.push_back({.run = [](WaveState&, const Step& step) { return &step; }, .instruction = instruction});
  };
  for (std::vector<Instruction>& function : code.functions) {
    for (Instruction& instruction : function) {
      const auto number = static_cast<u32>(program.instructions.size());
      program.instructions.push_back(instruction.bytes);
      if (code.leaders.contains(instruction.bytes.address) || program.steps[head].detail == longestRun) {
        startRun(number);
        program.leaders.push_back(number);
        program.stepAt.emplace(instruction.bytes.address, head);
      }
      ++program.steps[head].detail;
      emitter.translate(instruction, number);
    }
    if (function.empty()) continue;
    startRun(program.instructions.size() - 1);
    emitter.emit({.run = runOffTheEnd});
  }
  emitter.linkBranches();
  if (!program.stepAt.contains(descriptor.entry)) throwMalformed("a kernel has no code");
  return program;
}

} // namespace crosslane::sim::amdgcn
