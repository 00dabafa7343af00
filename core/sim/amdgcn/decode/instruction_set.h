#pragma once

#include "core/sim/amdgcn/run/step.h"

#include <functional>
#include <map>

namespace crosslane::sim::amdgcn {

class Emitter;

/// A function of values, for every lane or for the scalar unit.
struct Operation {
  Step::Handler handler = nullptr;
  /// Kind::None where it gives only a flag.
  ValueType result;
  bool givesFlag = false;
  std::vector<ValueType> sources;
};

/// Every instruction that the simulator knows, by mnemonic. Where a function takes `names`, they are separated by
/// spaces: CDNA's and RDNA's for the same instruction, say. `v_mfma_*` stands for all that start so.
class InstructionSet {
public:
  /// Emits an instruction's steps and takes the modifiers that it honours. Throws NotImplemented.
  using Translator = std::function<void(Emitter&, Instruction&)>;

  InstructionSet();

  void add(std::string_view names, const Translator& translator);
  /// An operation that translators may use as a step. The names of those that are no instruction lack `v_` or `s_`.
  void addOperation(std::string_view names, const Operation& operation);

  bool hasOperation(std::string_view name) const { return operations_.contains(name); }
  /// Both throw NotImplemented.
  const Translator& translator(std::string_view mnemonic) const;
  const Operation& operation(std::string_view name) const;

private:
  std::map<std::string, Translator, std::less<>> translators_;
  std::map<std::string, Operation, std::less<>> operations_;
};

// The families.
void addScalarInstructions(InstructionSet& set);
void addControlInstructions(InstructionSet& set);
void addIntegerInstructions(InstructionSet& set);
void addFloatInstructions(InstructionSet& set);
void addConversionInstructions(InstructionSet& set);
void addByteFloatInstructions(InstructionSet& set);
void addMatrixInstructions(InstructionSet& set);
void addCompareInstructions(InstructionSet& set);
void addPackedInstructions(InstructionSet& set);
void addCrossLaneInstructions(InstructionSet& set);
void addMemoryInstructions(InstructionSet& set);
void addAtomicInstructions(InstructionSet& set);

} // namespace crosslane::sim::amdgcn
