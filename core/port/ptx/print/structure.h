#pragma once

#include "core/port/ptx/routine.h"

namespace crosslane::lift {

/// A statement of structured code.
struct Construct {
  enum class Kind { Step, If, Forever, While, DoWhile, Break, Continue, Return, Goto, Label };

  Kind kind = Kind::Step;
  unsigned line = 0;
  const Step* step = nullptr;
  /// A condition, or what is returned.
  std::optional<Expression> value;
  /// Of a Goto or a Label, and a loop's first block.
  BlockId block = 0;
  /// As Block::isPinned. Such a loop is always Forever.
  bool isPinned = false;
  std::vector<Construct> body;
  std::vector<Construct> otherwise;
};

/// Writes folded blocks as ifs and loops, with gotos only for what those cannot say. It points into the routine.
/// Without `mayReturn`, as in an asm statement, the exit is the end of the statements.
std::vector<Construct> structure(const Routine& routine, bool mayReturn);

} // namespace crosslane::lift
