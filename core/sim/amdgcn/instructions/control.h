#pragma once

#include "core/sim/amdgcn/run/step.h"

namespace crosslane::sim::amdgcn {

/// Where a branch with a fixed target goes.
std::optional<u64> branchTarget(const Instruction& instruction);
/// Whether the next instruction may not follow this one at once.
bool endsStraightRun(const Instruction& instruction);
bool changesFloatMode(const Instruction& instruction);

/// Follows each function.
const Step* runOffTheEnd(WaveState& wave, const Step& step);

} // namespace crosslane::sim::amdgcn
