#pragma once

#include "core/base/graph.h"
#include "core/port/ptx/routine.h"

namespace crosslane::lift {

inline constexpr unsigned maxLoopDepth = 64;
inline constexpr BlockId noLoop = LoopNest::noLoop;

/// Drops empty and unreachable blocks, joins those that always follow each other, and numbers the rest so that every
/// edge but a loop's leads to a higher number.
void tidyBlocks(Routine& routine);

/// Turns a chain of blocks that only test something into one condition with && and ||.
void joinConditions(Routine& routine);

/// The dominators and loops of tidy blocks.
class FlowGraph : public LoopNest {
public:
  /// Throws Error for loops nested beyond maxLoopDepth.
  explicit FlowGraph(const std::vector<Block>& blocks);

  /// No edge leaves the blocks that it dominates, but to the exit.
  bool endsRoutine(BlockId block) const { return endsRoutine_[block]; }

private:
  std::vector<bool> endsRoutine_;
};

} // namespace crosslane::lift
