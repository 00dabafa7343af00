// What the simulator's libraries add to the vendors'.
#include "core/sim/driver/gpu.h"
#include "core/sim/driver/reports.h"

#include <fmt/core.h>

namespace crosslane::sim {
namespace {

void setOrder(bool fuseMultiplyAdd, bool reverseOrder) {
  gpu().settings.fuseMultiplyAdd = fuseMultiplyAdd;
  gpu().settings.reverseOrder = reverseOrder;
  gpu().hostThreads = 1;
}

constexpr abi::SimulatorExtension extension{
    .setTimeLimit = [](std::uint32_t limit) { gpu().settings.timeLimit = std::chrono::milliseconds(limit); },
    .cause = [] { return gpu().trouble.what(); },
    .cure = [] { return gpu().trouble.cure().c_str(); },
    .setOrder = setOrder};

} // namespace

extern "C" {

const abi::SimulatorExtension* crosslaneSimulator1() {
  gpu().embedded = true;
  gpu().buffers.leaveProgramsAddresses();
  return &extension;
}

/// Called by the stand-in for each vendor's function that a program names and this library lacks.
void crosslaneSimulatorLacks(const char* function) {
  gpu().flushOutput();
  stopAsUnsupported(Error(fmt::format("the program called {}, which the simulator does not have", function),
                          "Run it on a GPU, or leave that call out."));
}
}

} // namespace crosslane::sim
