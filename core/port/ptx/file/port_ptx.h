#pragma once

#include "core/port/port.h"

namespace crosslane {

/// A whole PTX file as HIP, whose kernels have the same names and parameter layout. Throws Error, with the line and
/// column, for text that is not PTX.
Port portPtx(const SourceFile& ptx, const std::stop_token& stop = {});

} // namespace crosslane
