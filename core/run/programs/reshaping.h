#pragma once

#include "core/run/kernels/inventory.h"
#include "core/run/programs/trace.h"

namespace crosslane {

/// For people: the first way in which two launches of a kernel differ in their shape or their numbers, such as
/// `n = 1 in the original and 2 in the port`. Empty for none. With `rounded`, floats are left out.
std::string describeReshaping(const KernelInfo& kernel, const TraceReader& original, const TracedLaunch& ours,
                              const TracedLaunch& theirs, bool rounded);

} // namespace crosslane
