#include "core/run/programs/plain_run.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/run/programs/recording.h"

#include <fmt/core.h>

namespace crosslane {

DeviceInfo chooseDeviceToRun(const Workbench& workbench, const std::string& name, GpuApi own, const RunOptions& options,
                             const std::stop_token& stop) {
  const ChosenDevice chosen(workbench, name, namesAmdDevice(name) ? GpuApi::Hip : own, stop);
  if (!options.check || chosen.info().identity.simulated) return chosen.info();
  if (!name.empty()) throw Error("--check needs the simulator", "Choose the device sim:sm_90 or sim:gfx942.");
  return chosen.simulator().info();
}

BuiltProgram prepareToRun(const Workbench& workbench, const Executable& executable, const std::string& deviceName,
                          const RunOptions& options, const Path& folder, const std::stop_token& stop) {
  DeviceInfo device = chooseDeviceToRun(workbench, deviceName, executable.api, options, stop);
  if (device.api != executable.api)
    throw Error("a built CUDA program cannot be ported", "Give Crosslane its source, or choose --on sim:sm_90.");
  const std::vector<std::string>& held = executable.architectures;
  if (deviceName.empty() && device.identity.simulated && !held.empty() &&
      std::ranges::count(held, device.identity.architecture) == 0)
    device = ChosenDevice(workbench, "sim:" + held.front(), device.api, stop).info();
  return prepareExecutable(executable, device, workbench.toolchain(), folder, stop);
}

ProgramResult runPlainly(const Workbench& workbench, const BuiltProgram& program, const RunOptions& options,
                         const std::stop_token& stop) {
  if (contains(program.device.name, "/")) {
    const ProcessResult result =
        runProgramThere({workbench, program.device.name, program.device.api, stop}, program, options.arguments);
    fmt::print("{}", result.output);
    fmt::print(stderr, "{}", result.errors);
    return {result};
  }
  Command command = programCommand(program, options);
  command.sharesTerminal = true;
  return runProgram(command, stop);
}

} // namespace crosslane
