#pragma once

#include "core/port/ptx/routine.h"

namespace crosslane::lift {

/// Gives each loop one way in: a head that picks the old entry from a variable. Clang's AMD back end would do the same,
/// and can get it wrong. Leaves the blocks tidy.
void giveLoopsOneEntry(Routine& routine);

} // namespace crosslane::lift
