#pragma once

#include "core/port/rewriter.h"

namespace crosslane {

/// Replaces each asm statement that holds PTX with C++. It copies the operands as the rules before it left them.
void portInlineAsm(std::span<Rewriter> files);

} // namespace crosslane
