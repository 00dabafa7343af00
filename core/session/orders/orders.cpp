#include "core/session/orders/orders.h"

#include "core/run/compare/judge.h"
#include "core/run/kernels/declarations.h"
#include "core/run/plan.h"
#include "core/run/programs/plain_run.h"
#include "core/run/report_formats.h"
#include "core/run/report_page.h"
#include "core/session/heat.h"

#include <fmt/core.h>

#include <cstring>

namespace crosslane {
namespace {

std::string describeEnding(const ProgramResult& result) {
  if (!result.unsupported.empty()) return "was stopped by the simulator: " + result.unsupported;
  if (result.process.ending == ProcessResult::Ending::Crashed)
    return fmt::format("stopped in its host code: {}", ::strsignal(result.process.exitCode));
  return fmt::format("ended with status {}{}", result.process.exitCode,
                     result.defects.empty() ? "" : ", and has " + counted(result.defects.size(), "defect", "defects"));
}

RunReport runAndDescribe(const BuiltProgram& program, const std::string& name, const RunOptions& options,
                         const Workplace& place) {
  place.progress(fmt::format("Running {} on {}", name, describeDevice(program.device)));
  const ProgramResult result = runPlainly(place.workbench, program, options, place.stop);
  return {result.process.succeeded() && result.defects.empty() && result.unsupported.empty(),
          fmt::format("on {}, {} {}", describeDevice(program.device), name, describeEnding(result))};
}

} // namespace

VerifyReport perform(VerifyOrder order, const Workplace& place) {
  order.request.progress = place.progress;
  const VerifyReport report = order.known ? *order.known : verify(place.workbench, order.request, place.stop);
  if (!order.junitFile.empty())
    writeFile(order.junitFile, formatAsJUnit(report, order.request.original.path.filename()));
  if (!order.htmlFile.empty())
    writeFile(order.htmlFile, formatAsHtml(gatherReportPage(place.workbench, order.request, report, place.stop)));
  return report;
}

Path perform(ExportOrder order, const Workplace& place) {
  order.request.progress = place.progress;
  exportJob(place.workbench, order.request, order.folder, place.stop);
  return order.folder;
}

ProfileReport perform(ProfileOrder order, const Workplace& place) {
  order.request.progress = place.progress;
  if (order.request.on.empty()) order.request.on = ChosenDevice(place.workbench, "", order.api, place.stop).info().name;
  ProfileReport report = profile(place.workbench, order.request, place.stop);
  if (order.api == GpuApi::Cuda && order.request.source.language == Language::Ptx)
    creditPtxLines(report, order.request.source);
  return report;
}

RunReport perform(const ProgramOrder& order, const Workplace& place) {
  const SourceFile& first = order.units.front().source;
  const DeviceInfo device =
      chooseDeviceToRun(place.workbench, order.device, first.language == Language::Hip ? GpuApi::Hip : GpuApi::Cuda,
                        order.options, place.stop);
  const std::string name = first.path.filename();
  place.progress(fmt::format("Building {} for {}", name, device.identity.architecture));
  const TemporaryFolder folder;
  return runAndDescribe(buildProgram(order.units, device, place.workbench.toolchain(), folder.path(), place.stop), name,
                        order.options, place);
}

RunReport perform(const ExecutableOrder& order, const Workplace& place) {
  const std::optional<Executable> executable = inspectExecutable(order.file);
  if (!executable)
    throw Error(order.file.string() + " is no executable", "Open a source file, and run it from its tab.");
  const std::string& device = executable->api == GpuApi::Hip ? order.hipDevice : order.cudaDevice;
  const TemporaryFolder folder;
  return runAndDescribe(prepareToRun(place.workbench, *executable, device, order.options, folder.path(), place.stop),
                        order.file.filename(), order.options, place);
}

StepSession perform(StepOrder order, const Workplace& place) {
  order.request.progress = place.progress;
  return prepareStepping(place.workbench, order.request, order.difference ? &*order.difference : nullptr, place.stop);
}

RunReport perform(KernelsOrder order, const Workplace& place) {
  order.request.progress = place.progress;
  Sides sides(place.workbench, order.request, place.stop);
  BuiltSide& side = order.side == Side::Port ? sides.port : sides.original;
  const std::vector<PlannedKernel> kernels = sides.plan();
  std::vector<JobLaunch> launches;
  for (const PlannedKernel& kernel : kernels)
    if (!kernel.trials.empty())
      launches.push_back(order.side == Side::Port ? sides.pairing.forPort(kernel.trials.front().launch)
                                                  : kernel.trials.front().launch);
  place.progress("Running on " + describeDevice(side.device().info()));
  const std::vector<LaunchResult> results = side.run(std::move(launches));

  RunReport report;
  std::size_t ran = 0;
  auto result = results.begin();
  for (const PlannedKernel& kernel : kernels) {
    const std::string& name = kernel.pair->name;
    if (kernel.trials.empty() || result->status != LaunchResult::Status::Ran) {
      fmt::print("{}: {}\n", name, kernel.trials.empty() ? kernel.obstacle : describeFailure("kernel", *result++));
      continue;
    }
    const Trial& trial = kernel.trials.front();
    fmt::print("{}: ran with {}\n", name, trial.description);
    Snapshot before = snapshotBefore(trial, *result);
    Snapshot after = snapshotAfter(trial, *result++);
    for (std::size_t i = 0; i < trial.regions.size(); ++i)
      if (const Region& region = trial.regions[i];
          !after[i].empty() && (!region.onlyIfChanged || before[i] != after[i]))
        report.buffers.push_back({name, region.name, region.layout, std::move(before[i]), std::move(after[i])});
    ++ran;
  }
  report.wentWell = ran != 0 && ran == kernels.size();
  report.summary =
      fmt::format("on {}, {} of {} of the {} ran", describeDevice(side.ranOn()), ran,
                  counted(kernels.size(), "kernel", "kernels"), order.side == Side::Port ? "port" : "original");
  return report;
}

Inventory perform(const CompileRequest& order, const Workplace& place) {
  BuiltSide side(place.workbench, {order}, {place.workbench, "sim:" + order.architecture, GpuApi::Cuda, place.stop},
                 place.stop);
  Inventory inventory = side.inventory();
  if (!side.isPtx()) addDeclarations(inventory, side.request(), side.toolchain());
  return inventory;
}

} // namespace crosslane
