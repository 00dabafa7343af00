#include "core/run/verify.h"

#include "core/base/error.h"
#include "core/run/compare/kernels.h"
#include "core/run/programs/verify_program.h"
#include "core/run/reach.h"
#include "core/run/trials/launch_file.h"

#include <fmt/core.h>

namespace crosslane {
namespace {

VerifyReport verifyKernels(Sides& sides, const VerifyRequest& request) {
  const std::vector<PlannedKernel> kernels = sides.runsProgram() ? planFromProgram(sides, request) : sides.plan();
  VerifyReport report{.kernels = compareKernels(sides, kernels, request)};
  Reach reach(sides, request);
  for (KernelVerdict& verdict : report.kernels)
    if (verdict.verdict == Verdict::Agree) reach.qualify(verdict);
  if (request.kernel.empty() && !sides.originalInventory.isProgram)
    for (const std::string& name : sides.originalInventory.idleTemplates)
      report.kernels.push_back(
          {name, Verdict::NotShown, "nothing instantiates this template. Add an instantiation to have it compared."});
  summariseKernels(report);
  if (!request.savedLaunch.empty()) {
    const auto differing =
        std::ranges::find_if(report.kernels, [](const KernelVerdict& kernel) { return kernel.difference.has_value(); });
    if (differing == report.kernels.end())
      saveFirstLaunch(kernels, request);
    else
      writeLaunchFile(request.savedLaunch,
                      kernels[differing - report.kernels.begin()].trials.at(differing->difference->trial));
  }

  if (sides.originalInventory.isProgram)
    report.method = sides.runsProgram() ? "Kernels only: the original's first launches were run again by themselves, "
                                          "and the port's host code was not run.\n"
                                        : "Kernels only: the host code was not run.\n";
  if (!sides.launchFile().empty())
    report.method += fmt::format("Launches came from {}.\n", sides.launchFile().filename().string());
  const auto made = std::ranges::count_if(
      kernels, [](const PlannedKernel& kernel) { return !kernel.trials.empty() && kernel.trials.front().isMade; });
  if (made != 0)
    report.method +=
        fmt::format("Arguments for {} were made from {} with seed {}.\n", counted(made, "kernel", "kernels"),
                    made == 1 ? "its signature" : "their signatures", request.seed);
  report.method += "All buffers and device variables were compared";
  return report;
}

std::string describeFloatRule(const VerifyRequest& request) {
  if (request.tolerance)
    return fmt::format("within rtol {:g} and atol {:g}", request.tolerance->relative, request.tolerance->absolute);
  return request.exact ? "too, in builds without fused multiply-add"
                       : "within 4 ULP (1 for 16-bit types) or the original's own sensitivity, with no bias";
}

} // namespace

VerifyReport verify(const Workbench& workbench, const VerifyRequest& request, std::stop_token stop) {
  if (!request.savedLaunch.empty() && std::filesystem::exists(request.savedLaunch))
    throw Error(request.savedLaunch.string() + " is in the way", "Name a new file for the launch.");
  Sides sides(workbench, request, stop, request.importedJob.empty() ? Sides::Use::WholePrograms : Sides::Use::Kernels);
  if (!request.importedJob.empty()) {
    const bool hasOriginal = sides.original.importResults(request.importedJob);
    if (!sides.port.importResults(request.importedJob) && !hasOriginal)
      throw Error(request.importedJob.string() + " holds no results",
                  "Run `sh run.sh` in that folder on a machine with a GPU, and copy the folder back.");
  }
  VerifyReport report =
      sides.runsProgram() && request.kernel.empty() ? verifyProgram(sides, request) : verifyKernels(sides, request);
  report.method = fmt::format("The original ran on {} and {} on {}.\n{}, integers bit for bit and floats {}.",
                              describeDevice(sides.original.ranOn()),
                              request.port ? request.port->path.filename().string() : "its port",
                              describeDevice(sides.port.ranOn()), report.method, describeFloatRule(request));
  if (!sides.original.ranOn().identity.simulated || !sides.port.ranOn().identity.simulated)
    report.method += "\nWhich lines never ran is known only on the simulator.";
  return report;
}

} // namespace crosslane
