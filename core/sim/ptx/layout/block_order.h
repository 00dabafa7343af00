#pragma once

#include "core/sim/ptx/code.h"

#include <span>

namespace crosslane::sim::nvptx {

/// Ranks the edges of a function whose entry is block number `entry`, the first of `blocks`.
/// A block ranks after those that lead to it, a loop's next round after all of its body, and its exits after that.
/// So lanes that are run lowest rank first meet again as early as they can.
void rankEdges(std::span<BasicBlock> blocks, std::uint32_t entry);

} // namespace crosslane::sim::nvptx
