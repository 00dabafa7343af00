#pragma once

#include "core/run/programs/recording.h"
#include "core/run/trials/trial.h"

#include <functional>

namespace crosslane {

/// A recorded launch, made ready to run by itself.
struct Replay {
  /// Among the captured launches, from 0.
  std::size_t launch = 0;
  const KernelInfo* kernel = nullptr;
  /// Its buffers go back at their addresses. None for the hiddenAddressObstacle.
  std::optional<Trial> trial;
};

inline constexpr const char* hiddenAddressObstacle =
    "it gets an address in a device variable that cannot be moved with that variable, so it cannot be run by itself";

/// Those that `wanted` chooses, in order.
std::vector<Replay> extractLaunches(const Recording& recording, const Inventory& inventory,
                                    const std::function<bool(std::size_t, const KernelInfo&)>& wanted);

/// Throws Error where the inventory has no kernel of that demangled symbol.
const KernelInfo& kernelOf(const TracedLaunch& launch, const Inventory& inventory);

} // namespace crosslane
