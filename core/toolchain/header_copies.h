#pragma once

#include "core/toolchain/target.h"

namespace crosslane {

/// No compiler reads UTF-16, and ptxas takes no path with a double quote. Where a source reaches such a header, all of
/// the user's headers that it reaches become companions, so that none is read both as a copy and as itself.
/// Returns the headers that were copied.
std::vector<Path> copyHeadersIfUnreadable(CompileRequest& request);

} // namespace crosslane
