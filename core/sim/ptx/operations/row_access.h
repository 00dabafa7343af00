#pragma once

#include "core/ptx/syntax.h"
#include "core/sim/ptx/code.h"

// Handlers for the commonest loads and stores of one value, which take few checks: each half of the warp covers a row
// of a tile, or reads one place. They leave all other patterns to the op's fallback.
namespace crosslane::sim::nvptx {

/// Null where there is none.
Handler rowAccess(bool isStore, ptx::Space space, ptx::Type type);

/// For 32 or 64 bits of a global array. In place of an address it takes an index, and then the array as a constant.
Handler indexedAccess(bool isStore, bool isWide, bool indexIsSigned);

} // namespace crosslane::sim::nvptx
