#pragma once

#include "core/ptx/operation.h"
#include "core/sim/ptx/code.h"

namespace crosslane::sim::nvptx {

/// The handler that calls the operation's function in the support headers; null if there is none.
/// A video instruction always takes three inputs, and a carry comes before the other inputs.
Handler handlerFor(const ptx::Operation& operation);

/// The same for the carry that it leaves.
Handler carryHandlerFor(const ptx::Operation& operation);

/// For a `mul` and an `add` or `sub` of 32 or 64 bits. They round once if the launch says so, and otherwise twice.
/// It takes the modes ftz, negate_product and negate_c.
Handler multiplyAdd(unsigned bits);

} // namespace crosslane::sim::nvptx
