#include "app/commands/command.h"
#include "app/commands/table.h"
#include "core/base/error.h"
#include "core/step/session.h"
#include "core/step/stepper.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace crosslane::cli {
namespace {

using Json = nlohmann::ordered_json;

struct StepArguments {
  VerifyRequest request;
  std::string port;
  std::vector<std::string> otherFiles;
  std::string launchFile;
  std::string side = "original";
  int block = 0;
  int thread = 0;
  std::string type = "hex";
  int position = -1;
  int breakLine = 0;
  bool atDifference = false;
};

std::vector<std::string> laneValues(const Stepper& stepper, std::size_t index, ValueType type) {
  const bool isScalar = stepper.trace().registers[index].shape == TracedRegister::Shape::Scalar;
  std::vector<std::string> values(isScalar ? 1 : stepper.trace().waveSize);
  for (unsigned lane = 0; lane < values.size(); ++lane) values[lane] = stepper.laneValue(index, lane, type);
  return values;
}

/// The step that runs next.
Json describeStep(const StepSession& session, const Stepper& stepper) {
  Json json{{"step", stepper.position()}};
  if (stepper.next() == nullptr) return json;
  const Trace& trace = stepper.trace();
  const TracedInstruction& instruction = trace.instructions[stepper.next()->instruction];
  json["instruction"] = instruction.text;
  json["source_lines"] = instruction.sourceLines;
  json["lanes"] = fmt::format("{:0{}x}", stepper.next()->lanes, trace.waveSize / 4);
  if (const TracedAccess* access = stepper.nextAccess()) {
    json["access"] = describeAccess(*access);
    for (unsigned lane = 0; lane < trace.waveSize; ++lane)
      json["addresses"].push_back((access->lanes >> lane & 1) == 0 ? "-"
                                  : access->isShared ? fmt::format("shared + {}", access->addresses[lane])
                                                     : session.describeAddress(trace, access->addresses[lane]));
  }
  return json;
}

Json describeState(const StepSession& session, const Stepper& stepper, ValueType type) {
  Json json = describeStep(session, stepper);
  for (std::size_t i = 0; i < stepper.trace().registers.size(); ++i)
    json["registers"][stepper.trace().registers[i].name] = laneValues(stepper, i, type);
  for (const std::uint32_t word : stepper.sharedMemory())
    json["shared"].push_back(formatRegisterValue({reinterpret_cast<const char*>(&word), sizeof word}, type));
  return json;
}

/// Each with the registers that it changed.
Json describeSteps(const StepSession& session, Stepper stepper, ValueType type) {
  Json steps = Json::array();
  while (stepper.next() != nullptr) {
    Json& step = steps.emplace_back(describeStep(session, stepper));
    stepper.stepInstruction(Stepper::Direction::Forward);
    for (std::size_t i = 0; i < stepper.trace().registers.size(); ++i)
      if (stepper.hasChanged(i)) step["registers"][stepper.trace().registers[i].name] = laneValues(stepper, i, type);
  }
  return steps;
}

void printStep(const Json& step, std::size_t mostLanes) {
  constexpr std::size_t banks = 32;
  const Json lines = step.value("source_lines", Json::array());
  fmt::print("{:>5}  {:9}{}  {}\n", step["step"].get<std::size_t>(), lines.empty() ? "" : "line " + lines[0].dump(),
             step.value("lanes", ""), step.value("instruction", "the end"));
  if (step.contains("access")) fmt::print("{:16}{}\n", "", step.value("access", ""));
  Table table;
  const auto addRow = [&](const std::string& name, std::vector<std::string> values) {
    if (std::ranges::all_of(values, [](const std::string& value) { return value.size() == 1; }))
      values = {fmt::format("{}", fmt::join(values, ""))};
    if (values.size() > mostLanes) {
      values.resize(mostLanes);
      values.emplace_back("...");
    }
    values.insert(values.begin(), fmt::format("{:16}{}", "", name));
    table.push_back(std::move(values));
  };
  if (step.contains("addresses")) addRow("address", step["addresses"]);
  const Json registers = step.value("registers", Json::object());
  for (const auto& entry : registers.items()) addRow(entry.key(), entry.value());
  const std::vector<std::string> shared = step.value("shared", std::vector<std::string>());
  for (auto row = shared.begin(); row < shared.end(); row += std::min<std::ptrdiff_t>(banks, shared.end() - row))
    addRow(fmt::format("shared + {}", 4 * (row - shared.begin())),
           {row, row + std::min<std::ptrdiff_t>(banks, shared.end() - row)});
  for (std::vector<std::string>& row : table) printTable({std::move(row)});
}

StepSession prepare(const CommonOptions& common, const StepArguments& arguments) {
  VerifyRequest request = arguments.request;
  loadProgramFiles(common.path, arguments.otherFiles).moveTo(request.original, request.restOfOriginal);
  request.programArguments = common.programArguments;
  request.portOptions = common.project.portOptions;
  request.launchFile = givenOr(arguments.launchFile, common.project.launchFile);
  if (common.project.on.starts_with("sim:")) request.on = givenOr(request.on, common.project.on);
  if (common.project.against.starts_with("sim:")) request.against = givenOr(request.against, common.project.against);
  if (!arguments.port.empty()) loadProgramFiles(arguments.port).moveTo(request.port.emplace(), request.restOfPort);
  const Workbench workbench(common.toolchain());
  if (!arguments.atDifference) return prepareStepping(workbench, request);
  const VerifyReport report = verify(workbench, request);
  for (const KernelVerdict& kernel : report.kernels)
    if (kernel.difference) return prepareStepping(workbench, request, &*kernel.difference);
  throw Error("there is no differing value to go to: " + report.summary, "Leave out --difference.");
}

ExitStatus runStep(const CommonOptions& common, const StepArguments& arguments) {
  if (arguments.block < 0 || arguments.thread < 0) throw Error("--block and --thread count from 0");
  const StepSession session = prepare(common, arguments);
  const StepSession::Build& build = session.builds[arguments.side == "port" ? 1 : 0];
  WaveChoice choice = session.firstChoice;
  choice.block = arguments.block;
  choice.thread = arguments.thread;
  Stepper stepper(std::make_shared<const Trace>(recordWave(build, choice)));
  const Trace& trace = stepper.trace();
  if (arguments.atDifference && !trace.watchedStep)
    fmt::print(stderr, "The {} never stores that value.\n", arguments.side);
  if (arguments.position >= 0) stepper.goTo(arguments.position);
  if (arguments.breakLine > 0) {
    stepper.lineBreakpoints = {arguments.breakLine};
    stepper.run(Stepper::Direction::Forward);
  }

  const auto type = static_cast<ValueType>(std::ranges::find(valueTypeNames, arguments.type) - valueTypeNames.begin());
  const bool showsState = arguments.position >= 0 || arguments.breakLine > 0 || arguments.atDifference;
  Json steps =
      showsState ? Json::array({describeState(session, stepper, type)}) : describeSteps(session, stepper, type);
  if (common.json) {
    printJson({{"kernel", session.kernel},
               {"architecture", build.architecture},
               {"block", trace.block},
               {"wave", trace.wave},
               {"wave_size", trace.waveSize},
               {"cut_short", trace.cutShort},
               {"steps", std::move(steps)}});
  } else {
    fmt::print("{} on sim:{}, block {}, wave {}: {}\n", session.kernel, build.architecture, trace.block, trace.wave,
               counted(trace.steps.size(), "step", "steps"));
    for (const Json& step : steps) printStep(step, showsState ? trace.waveSize : 8);
    if (!trace.cutShort.empty()) fmt::print("{}\n", trace.cutShort);
  }
  return trace.cutShort.empty() ? ExitStatus::Yes : ExitStatus::No;
}

} // namespace

Command stepCommand() {
  const auto arguments = std::make_shared<StepArguments>();
  return {
      .name = "step",
      .description = "Follow one wave of a kernel on the simulator, instruction by instruction",
      .takesProgramArguments = true,
      .options = {{"--kernel", "The kernel; the first by default", &arguments->request.kernel},
                  {"--side", "The original's PTX, or the port's AMDGCN", &arguments->side, {"original", "port"}},
                  {"--block", "The block, counted with x varying fastest", &arguments->block},
                  {"--thread", "A thread of the wave to follow", &arguments->thread},
                  {"--type", "How to show values", &arguments->type, {valueTypeNames.begin(), valueTypeNames.end()}},
                  {"--at", "Show all registers and shared memory before this step", &arguments->position},
                  {"--break", "Show them where the wave next comes to this line of its side", &arguments->breakLine},
                  {"--difference", "Verify, and show them at the store of the first value that differs",
                   &arguments->atDifference},
                  {"--on", "The simulator for the port, such as sim:gfx1100", &arguments->request.on},
                  {"--against", "The simulator for the original, such as sim:sm_80", &arguments->request.against},
                  {"--port", "A hand-edited port or its folder", &arguments->port},
                  {"--with", "Another source file of the original", &arguments->otherFiles},
                  {"--kernels-only", "Make arguments up, and do not run the program for its own",
                   &arguments->request.kernelsOnly},
                  {"--launch", "The launch file; NAME.launch.json by default", &arguments->launchFile}},
      .run = [arguments](const CommonOptions& common) { return runStep(common, *arguments); }};
}

} // namespace crosslane::cli
