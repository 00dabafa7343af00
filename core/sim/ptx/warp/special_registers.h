#pragma once

#include "core/sim/kernel.h"
#include "core/sim/ptx/code.h"

namespace crosslane::sim::nvptx {

/// What a launch gives to all of its warps.
struct LaunchContext {
  const Code& code;
  const Launch& launch;
  /// Where kernels can read the arguments.
  std::uint64_t argumentAddress = 0;
  /// What the grid barrier of cooperative groups counts in; 0 unless the launch is cooperative.
  std::uint64_t gridWorkspace = 0;
};

/// The constant for a name such as `%tid.x`. Clocks are not among them.
std::optional<Constant> specialRegister(std::string_view name);

/// 0, 1 or 2 for the x, y or z of the block's index, which is left to the warp to fill in.
std::optional<unsigned> blockIndexAxis(const Constant& constant);

std::uint64_t valueOf(const Constant& constant, const LaunchContext& context, unsigned threadInBlock);

} // namespace crosslane::sim::nvptx
