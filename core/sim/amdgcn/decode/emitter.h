#pragma once

#include "core/sim/amdgcn/decode/instruction_set.h"
#include "core/sim/amdgcn/decode/program.h"

namespace crosslane::sim::amdgcn {

/// What holds for the whole of a program.
struct ProgramShape {
  const Architecture& architecture;
  u32 laneCount = 0;
  RegisterCounts registers;
  /// Whether floating point may run in another mode than the host's: to nearest, with denormals.
  bool changesFloatMode = false;
  /// In it, the hardware ignores output modifiers.
  bool ieeeMode = true;
};

/// Appends steps to a program, and gives operands their places.
class Emitter {
public:
  /// The vector file starts with rows for the values that pass between the steps of one instruction.
  static constexpr u32 temporaryRows = 24;

  Emitter(const InstructionSet& set, const ProgramShape& shape, Program& program);

  const InstructionSet& set() const { return set_; }
  const ProgramShape& shape() const { return shape_; }

  /// Adds an instruction's steps, or one step that stops the run with its name.
  void translate(Instruction& instruction, u32 number);
  /// Points the branches at their steps, once all are there.
  void linkBranches();

  /// A register, or a constant encoded as the type. It ignores the operand's modifiers.
  Place source(const Operand& operand, ValueType type = valueType<u32>);
  Place target(const Operand& operand);
  /// For the operands that must be vector registers, `words` of them at least.
  Place vector(const Operand& operand, u32 words = 1);
  Place constant(u64 value);
  bool isConstant(Place place, u64 value) const { return constants_.contains(value) && constants_.at(value) == place; }
  Place constants(std::span<const u32> values);
  /// Free again at the next instruction.
  Place temporary(u32 words = 1);
  u16 cacheSlot() { return cacheSlots_++; }
  /// The register `index` past this one.
  Place word(Place first, u32 index) const;

  void emit(Step step);
  void emitBranch(Step::Handler handler, u64 address);
  void apply(std::string_view operation, Place target, std::initializer_list<Place> sources);
  /// Into a new temporary.
  Place compute(std::string_view operation, std::initializer_list<Place> sources);

  /// Which operands of a move M0 indexes, between s_set_gpr_idx_on and s_set_gpr_idx_off.
  struct Indexing {
    bool source = false;
    bool target = false;
  } indexing;

private:
  Place row(u32 index) const { return {index * shape_.laneCount, false}; }

  const InstructionSet& set_;
  const ProgramShape& shape_;
  Program& program_;
  std::map<u64, Place> constants_;
  /// Each branch's step and the address that it goes to.
  std::vector<std::pair<std::size_t, u64>> branches_;
  u32 instruction_ = 0;
  u32 temporariesUsed_ = 0;
  u16 cacheSlots_ = 0;
};

/// Throws NotImplemented unless the instruction has so many operands.
void requireOperands(const Instruction& instruction, std::size_t count);

} // namespace crosslane::sim::amdgcn
