#pragma once

#include "core/port/ptx/routine.h"

namespace crosslane::lift {

/// Adds calls that do nothing, but keep clang 22's AMD back end from two of its faults. Types must be inferred.
///
/// - From an arm that several branches share, it may hoist a value that costs no instruction, and then lose it.
/// - In a loop with several ways back, it may take a predicate from another lane's last round.
void addPins(Routine& routine);

} // namespace crosslane::lift
