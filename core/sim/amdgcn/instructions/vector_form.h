#pragma once

#include "core/sim/amdgcn/decode/emitter.h"

// The operands and modifiers that vector ALU instructions have in common.
namespace crosslane::sim::amdgcn {

struct VectorForm {
  std::string operation;
  /// The first two sources change places.
  bool reversed = false;
  /// The flags go to EXEC, as in v_cmpx.
  bool writesExec = false;
  /// Receives the result in place of the instruction's target.
  std::optional<Place> redirected;
};

/// The operands are the target, the mask for flags, and the sources. A last source that the text does not list is VCC
/// where it is a mask, and otherwise the target.
void translateVector(Emitter& emitter, Instruction& instruction, const VectorForm& form);

/// Runs the operation under the MODE register's rounding and denormal rules.
void emitOperation(Emitter& emitter, const Operation& operation, Step step);

Place highHalf(Emitter& emitter, Place value);
/// Takes the absolute value, then negates.
Place withSign(Emitter& emitter, Place value, unsigned bytes, bool absolute, bool negated);
/// Leaves the other half of the target as it is.
void writeHalf(Emitter& emitter, Place target, Place value, bool high);
/// To the range 0 to 1.
Place clamped(Emitter& emitter, Place value, ValueType type);

/// Where the instruction has DPP modifiers: moves `source` between lanes, and switches off those that get no value.
/// The scalar Held then has the EXEC to go back to.
std::optional<Place> applyDpp(Emitter& emitter, Instruction& instruction, Place source, unsigned words);

} // namespace crosslane::sim::amdgcn
