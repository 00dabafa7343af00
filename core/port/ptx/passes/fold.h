#pragma once

#include "core/port/ptx/passes/flow_graph.h"

namespace crosslane::lift {

/// How a variable is used.
struct Usage {
  unsigned reads = 0;
  unsigned writes = 0;
  /// It has one value, which it gets before every read.
  bool isConstant = false;
};

/// By variable. The blocks must be tidy.
std::vector<Usage> findUsage(Routine& routine);

/// Replaces the variables that only hold a literal, a special register or another constant.
void propagateCopies(Routine& routine);

/// Builds larger expressions out of single instructions, drops what nothing uses, and leaves the blocks tidy and
/// each loop with one way in.
void fold(Routine& routine);

} // namespace crosslane::lift
