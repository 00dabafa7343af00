#pragma once

#include "core/sim/amdgcn/architecture.h"
#include "core/sim/memory.h"

#include <string>
#include <vector>

namespace crosslane::sim::amdgcn {

struct PrintedInstruction {
  Allocation bytes;
  std::string text;
};

/// LLVM's text for each instruction in the code. A word that is no instruction comes as `.long VALUE`.
std::vector<PrintedInstruction> disassemble(Allocation code, const Architecture& architecture, unsigned waveSize);

} // namespace crosslane::sim::amdgcn
