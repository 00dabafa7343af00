#include "core/step/session.h"

#include "core/base/error.h"
#include "core/base/symbols.h"
#include "core/base/text.h"
#include "core/run/programs/verify_program.h"
#include "core/step/ptx_lines.h"
#include "core/toolchain/installation.h"
#include "core/toolchain/process.h"

#include <QRegularExpression>
#include <fmt/core.h>

namespace crosslane {
namespace {

/// None where the program does not launch the kernel, or is not whole.
std::optional<Trial> launchOfProgram(Sides& sides, const VerifyRequest& request) {
  try {
    for (PlannedKernel& kernel : planFromProgram(sides, request))
      if (!kernel.trials.empty()) return std::move(kernel.trials.front());
  } catch (const Error& error) {
    tell(request, std::string("Making arguments, since ") + error.what());
  }
  return std::nullopt;
}

Trial firstTrial(Sides& sides, const VerifyRequest& request) {
  std::vector<PlannedKernel> kernels = sides.chooseKernels();
  if (kernels.empty()) throw Error(request.original.path.string() + " has no kernel to step through");
  if (sides.runsProgram())
    if (std::optional<Trial> launched = launchOfProgram(sides, request)) return std::move(*launched);
  kernels.resize(1);
  kernels = sides.plan(std::move(kernels));
  if (kernels[0].trials.empty())
    throw Error(fmt::format("{} cannot be launched: {}", kernels[0].pair->name, kernels[0].obstacle));
  return std::move(kernels[0].trials[0]);
}

/// By name, since nvcc gives the symbols of unnamed namespaces a new hash in each build.
Trial trialOf(const Difference& difference, const Sides& sides) {
  Trial trial = *difference.launch;
  for (const KernelInfo& kernel : sides.originalInventory.kernels)
    if (demangle(kernel.symbol) == demangle(trial.launch.symbol)) trial.launch.symbol = kernel.symbol;
  return trial;
}

/// The file of a program that defines the kernel, or else its first.
const SourceFile& sourceOfKernel(const BuiltSide& side, const std::string& kernel) {
  const QString name = QString::fromStdString(kernel).section('<', 0, 0).section(':', -1);
  const QRegularExpression definition(R"(__global__[^;{}]*\b)" + QRegularExpression::escape(name) + R"(\b[^;{}]*\{)");
  for (const CompileRequest& unit : side.units())
    if (QString::fromStdString(unit.source.text).contains(definition)) return unit.source;
  return side.request().source;
}

/// In place of those that its `.loc` directives name.
void giveOwnLines(Trace& trace, const StepSession::Build& ptx) {
  std::vector<std::string_view> texts;
  texts.reserve(trace.instructions.size());
  for (const TracedInstruction& instruction : trace.instructions) texts.emplace_back(instruction.text);
  auto instruction = trace.instructions.begin();
  for (const int line : linesInPtx(texts, shortName(ptx.job.launches.at(0).symbol), ptx.source.text))
    (instruction++)->sourceLines.assign(line != 0 ? 1 : 0, line);
}

} // namespace

std::string StepSession::describeAddress(const Trace& trace, std::uint64_t address) const {
  for (std::size_t i = 0; i < std::min(trace.buffers.size(), trial.regions.size()); ++i)
    if (const std::uint64_t offset = address - trace.buffers[i].address; offset < trace.buffers[i].size)
      return fmt::format("{} + {}", trial.regions[i].name, offset);
  return fmt::format("{:#x}", address);
}

StepSession prepareStepping(const Workbench& workbench, const VerifyRequest& request, const Difference* difference,
                            std::stop_token stop) {
  if (difference != nullptr && !difference->launch)
    throw Error("that difference lies in no single launch", "Step through the kernel from its start.");
  Sides sides(workbench, request, stop);
  StepSession session{.trial = difference != nullptr ? trialOf(*difference, sides) : firstTrial(sides, request)};
  const JobLaunch& launch = session.trial.launch;
  session.kernel = shortName(launch.symbol);
  for (const KernelPair& pair : sides.pairing.kernels()) session.allKernels.push_back(pair.name);
  const auto build = [&](auto& side, JobLaunch ofSide) {
    return StepSession::Build{side.request().architecture, sourceOfKernel(side, session.kernel),
                              side.makeJob({std::move(ofSide)})};
  };
  session.builds = {build(sides.original, launch), build(sides.port, sides.pairing.forPort(launch))};
  if (difference != nullptr) session.firstChoice.watched = {difference->region, difference->offset};
  return session;
}

Trace recordWave(const StepSession::Build& build, const WaveChoice& choice, std::stop_token stop) {
  const JobLaunch& launch = build.job.launches.at(0);
  if (choice.block >= launch.grid.count() || choice.thread >= launch.block.count())
    throw Error(fmt::format("the launch has no thread {} in block {}", choice.thread, choice.block),
                fmt::format("It has {} of {}.", counted(launch.grid.count(), "block", "blocks"),
                            counted(launch.block.count(), "thread", "threads")));
  const TemporaryFolder folder;
  writeJob(folder.path(), build.job);
  writeTraceRequest(folder.path(), {build.architecture, build.source.path.filename(), choice});
  const ProcessResult result = runProcess(
      {.program = programPath("crosslane-stepper"), .arguments = {folder.path()}, .timeLimit = std::chrono::minutes(3)},
      std::move(stop));
  if (!result.succeeded())
    throw Error(result.errors.empty() ? "the simulator crashed or took too long" : std::string(trim(result.errors)));
  Trace trace = readTrace(folder.path());
  if (build.source.language == Language::Ptx) giveOwnLines(trace, build);
  return trace;
}

} // namespace crosslane
