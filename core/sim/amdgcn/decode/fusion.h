#pragma once

#include "core/sim/amdgcn/decode/emitter.h"

namespace crosslane::sim::amdgcn {

/// Merges the pairs of steps with which compilers make nearly every address, since each step waits for the last one's
/// stores. Returns whether `first` now does the work of both; otherwise it may have made `second` quicker.
bool fuse(const Emitter& emitter, Step& first, Step& second);

} // namespace crosslane::sim::amdgcn
