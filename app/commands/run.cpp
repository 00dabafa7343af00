#include "app/commands/command.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/port/finding_formats.h"
#include "core/program/sources.h"
#include "core/run/programs/plain_run.h"

#include <fmt/core.h>

#include <csignal>
#include <cstring>

namespace crosslane::cli {
namespace {

struct RunArguments {
  std::string device;
  std::vector<std::string> otherFiles;
  int optimization = 3;
  bool unfused = false;
  RunOptions options;
};

std::vector<CompileRequest> ported(const std::vector<CompileRequest>& cuda) {
  fmt::print(stderr, "Running the program's port to HIP.\n");
  PortedProgram program = portProgram(cuda);
  for (const Finding& finding : program.findings)
    if (finding.severity != Finding::Severity::Slower) fmt::print(stderr, "{}\n", trim(findingAsText(finding)));
  if (std::ranges::count(program.findings, Finding::Severity::BlocksBuild, &Finding::severity) != 0)
    throw Error("the port needs work by hand before it can run",
                "Write it out with `crosslane port`, settle those errors, and run the port.");
  return std::move(program.units);
}

BuiltProgram buildSource(const CommonOptions& common, const Workbench& workbench, const RunArguments& arguments,
                         const Path& folder) {
  std::vector<CompileRequest> units =
      loadProgram(common.path, common.flags, {arguments.otherFiles.begin(), arguments.otherFiles.end()});
  for (CompileRequest& unit : units) {
    unit.optimization = arguments.optimization;
    unit.fuseMultiplyAdd = !arguments.unfused;
  }
  const GpuApi own = units.front().source.language == Language::Hip ? GpuApi::Hip : GpuApi::Cuda;
  const DeviceInfo device = chooseDeviceToRun(workbench, arguments.device, own, arguments.options, {});
  if (device.api != own) units = ported(units);
  return buildProgram(units, device, workbench.toolchain(), folder);
}

ExitStatus buildAndRun(const CommonOptions& common, RunArguments arguments) {
  const Workbench workbench(common.toolchain());
  const TemporaryFolder folder;
  const std::optional<Executable> executable = inspectExecutable(common.path);
  const BuiltProgram program =
      executable ? prepareToRun(workbench, *executable, arguments.device, arguments.options, folder.path(), {})
                 : buildSource(common, workbench, arguments, folder.path());
  arguments.options.arguments = common.programArguments;
  // Ctrl+C reaches the program too. Outliving it lets the folder be removed.
  if (!contains(program.device.name, "/")) std::signal(SIGINT, [](int) {});
  const ProgramResult result = runPlainly(workbench, program, arguments.options, {});

  const bool crashed = result.process.ending == ProcessResult::Ending::Crashed;
  if (crashed && result.process.exitCode != SIGINT && result.process.exitCode != SIGPIPE)
    fmt::print(stderr, "crosslane: the program's host code stopped: {}\n", ::strsignal(result.process.exitCode));
  if (!result.unsupported.empty()) return ExitStatus::CouldNotBeDone;
  if (!result.defects.empty()) return ExitStatus::No;
  // As a shell numbers a signal.
  return static_cast<ExitStatus>(result.process.exitCode + (crashed ? 128 : 0));
}

} // namespace

Command runCommand() {
  const auto arguments = std::make_shared<RunArguments>();
  return {
      .name = "run",
      .description = "Build a program and run it, with its kernels on a GPU or the simulator",
      .printsJson = false,
      .takesProgramArguments = true,
      .options = {{"--on", "The device; a local GPU if there is one, else the simulator", &arguments->device},
                  {"--check", "Also look for races, uninitialised reads and divergent barriers and shuffles",
                   &arguments->options.check},
                  {"--with", "Another source file of the program", &arguments->otherFiles},
                  {"-O", "The optimisation level; 3 by default", &arguments->optimization, {"0", "1", "2", "3"}},
                  {"--no-fma", "Fuse no multiplication with an addition", &arguments->unfused},
                  {"--reverse", "Simulate blocks and waves in the opposite order", &arguments->options.reverseOrder},
                  {"--timeout", "The seconds that one simulated kernel may take", &arguments->options.kernelSeconds}},
      .run = [arguments](const CommonOptions& common) { return buildAndRun(common, *arguments); }};
}

} // namespace crosslane::cli
