#pragma once

#include "core/run/trials/trial.h"
#include "core/run/verify.h"
#include "core/step/trace.h"

#include <array>

namespace crosslane {

/// One launch of a kernel and of its port, compiled and ready to record.
struct StepSession {
  struct Build {
    std::string architecture;
    /// The one that holds the kernel.
    SourceFile source;
    Job job;
  };

  std::string kernel;
  Trial trial;
  /// Those of the file or program.
  std::vector<std::string> allKernels;
  /// The original, then the port.
  std::array<Build, 2> builds;
  /// Where a difference was given, it watches the byte that differs.
  WaveChoice firstChoice;

  /// `x + 16`, for an address in a recording's global memory.
  std::string describeAddress(const Trace& trace, std::uint64_t address) const;
};

/// Takes the launch of a difference, or else the first of the request's kernel or of the first one: from the launch
/// file, from a run of the original program, or made up. A real GPU that the request names gives way to the simulator
/// of its architecture for the recording. Throws Error.
StepSession prepareStepping(const Workbench& workbench, const VerifyRequest& request,
                            const Difference* difference = nullptr, std::stop_token stop = {});

/// Runs the launch in a child process, as far as the chosen wave's end. A fault only cuts the recording short.
/// Throws Error where there is no such wave, or it never starts.
Trace recordWave(const StepSession::Build& build, const WaveChoice& choice, std::stop_token stop = {});

} // namespace crosslane
