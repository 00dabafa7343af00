#pragma once

#include "core/analysis/control_flow.h"

namespace crosslane {

/// In registers of 32 bits.
struct LiveCount {
  int vector = 0;
  int scalar = 0;
  int predicates = 0;
};

struct Liveness {
  /// For each instruction: the registers that it names, and those whose values are needed after it.
  std::vector<LiveCount> counts;
  /// The first instruction with the most vector registers, or -1.
  int peak = -1;
  /// The registers whose values are needed at the function's start.
  std::vector<int> incoming;

  /// Sets `peak` from the counts.
  void findPeak();
};

/// What a called function needs is not counted at the call.
Liveness findLiveness(const FunctionCode& code, const ControlFlow& flow);

} // namespace crosslane
