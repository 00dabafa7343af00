#pragma once

#include "core/port/ptx/routine.h"

namespace crosslane::lift {

/// Adds a remark wherever threads wait for each other in a way that the lanes of one AMD wave cannot: barriers or
/// shuffles that meet across the arms of a branch, and loops that spin on memory. `barrierCalls` names the functions
/// that hold a barrier. Returns whether the routine holds one.
bool findHazards(Routine& routine, const std::set<std::string>& barrierCalls);

} // namespace crosslane::lift
