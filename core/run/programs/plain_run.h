#pragma once

#include "core/program/execution.h"
#include "core/run/devices.h"

// A program that is run for its own sake, with nothing recorded. Each of these throws Error or Cancelled.
namespace crosslane {

/// An empty name is the default for `own`, the vendor that the program was written for. Checks need the simulator.
DeviceInfo chooseDeviceToRun(const Workbench& workbench, const std::string& name, GpuApi own, const RunOptions& options,
                             const std::stop_token& stop);

/// With no name, a simulator is one that the executable has code for. `folder` must outlive the result.
BuiltProgram prepareToRun(const Workbench& workbench, const Executable& executable, const std::string& deviceName,
                          const RunOptions& options, const Path& folder, const std::stop_token& stop);

/// What it prints goes to this process's own output: at once, or from another machine when it has ended.
ProgramResult runPlainly(const Workbench& workbench, const BuiltProgram& program, const RunOptions& options,
                         const std::stop_token& stop);

} // namespace crosslane
