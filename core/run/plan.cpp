#include "core/run/plan.h"

#include "core/base/error.h"
#include "core/base/symbols.h"
#include "core/base/text.h"
#include "core/port/joint_port.h"
#include "core/run/compare/judge.h"
#include "core/run/trials/launch_file.h"
#include "core/run/trials/search.h"

#include <fmt/format.h>

namespace crosslane {
namespace {

BuiltSide originalSide(const Workbench& workbench, const VerifyRequest& request, const std::stop_token& stop) {
  if (request.original.language == Language::Hip)
    throw Error(request.original.path.string() + " is HIP, so it is not an original",
                "Name the CUDA or PTX file, and give this one with --port.");
  const CompileRequest first{
      .source = request.original, .flags = request.portOptions.flags, .fuseMultiplyAdd = !request.exact};
  return {workbench, unitsOf(first, request.restOfOriginal), {workbench, request.against, GpuApi::Cuda, stop}, stop};
}

BuiltSide portSide(const Workbench& workbench, const VerifyRequest& request, const BuiltSide& original,
                   const std::stop_token& stop) {
  ChosenDevice device(workbench, request.on, GpuApi::Hip, stop);
  if (!request.port) tell(request, "Porting " + request.original.path.filename().string());
  return {workbench, portUnits(original, request.portOptions, request.port, request.portCompanions, request.restOfPort),
          std::move(device), stop};
}

Inventory compilePort(BuiltSide& port, const VerifyRequest& request) {
  try {
    return request.port && request.original.language != Language::Ptx ? port.declaredInventory() : port.inventory();
  } catch (const CompileError& error) {
    if (request.port) throw;
    throw Error(std::string("the automatic port needs work by hand: ") + error.what(),
                "Write it out with `crosslane port`, settle those errors, and give it with --port.");
  }
}

Path launchFileOf(const VerifyRequest& request) {
  return request.launchFile.empty() ? launchFileBeside(request.original.path) : request.launchFile;
}

std::pair<Inventory, Inventory> compileBoth(BuiltSide& original, BuiltSide& port, const VerifyRequest& request,
                                            Sides::Use use) {
  if (use == Sides::Use::WholePrograms && launchFileOf(request).empty() && !request.kernelsOnly) {
    original.expectWholeRun();
    if (request.kernel.empty()) port.expectWholeRun();
  }
  for (const BuiltSide* side : {&original, &port})
    tell(request, fmt::format("Compiling {} for {}", side->request().source.path.filename().string(),
                              side->request().architecture));
  return onBothSides([&] { return original.declaredInventory(); }, [&] { return compilePort(port, request); });
}

/// Without the support headers, which nobody has edited.
std::string allTextOf(const BuiltSide& side) {
  std::string text;
  for (const SourceFile& file : side.files())
    if (file.path.parent_path().filename() != "crosslane") text += file.text + '\n';
  return text;
}

/// A launch file's outputs may start out right, as zeros often do. With other contents, a missing store shows,
/// and in the other order of waves a missing barrier does.
Trial secondRunOf(Trial trial, const KernelInfo& kernel) {
  bool refilled = false;
  for (const JobPointer& pointer : trial.launch.pointers) {
    const auto sharesTarget = [&](const JobPointer& other) {
      return other.target == pointer.target && &other != &pointer;
    };
    if (pointer.holder != JobPointer::Holder::Argument || !kernel.parameters[pointer.index].isOnlyWritten ||
        pointer.target >= trial.launch.buffers.size() || trial.launch.needsAddresses ||
        std::ranges::any_of(trial.launch.pointers, sharesTarget))
      continue;
    std::ranges::fill(trial.launch.buffers[pointer.target], '\x5a');
    refilled = true;
  }
  for (Region& region : trial.regions) {
    if (region.expectation) region.tolerance = region.expectation->tolerance;
    region.expectation.reset();
  }
  if (refilled) trial.description += ", with other bytes in its outputs beforehand";
  trial.reverse();
  trial.isMade = true;
  return trial;
}

} // namespace

std::vector<CompileRequest> unitsOf(CompileRequest first, const RestOfProgram& rest) {
  first.flags = flagsFor(rest, std::move(first.flags));
  std::vector<CompileRequest> units{first};
  for (const SourceFile& file : rest.files) {
    units.emplace_back(first).source = file;
    units.back().source.language = first.source.language;
    if (rest.companions.contains(file.path)) units.back().companions = rest.companions.at(file.path);
  }
  return units;
}

std::vector<Port> automaticPorts(const std::vector<CompileRequest>& units, PortOptions options,
                                 const std::stop_token& stop) {
  options.flags = units.front().flags;
  if (!units.front().architecture.empty()) options.cudaArchitecture = units.front().architecture;
  if (units.size() == 1) return {port(units.front().source, options, stop)};

  if (options.root.empty()) options.root = units.front().source.path.parent_path();
  for (const CompileRequest& unit : units) {
    while (*unit.source.path.lexically_relative(options.root).begin() == "..")
      options.root = options.root.parent_path();
    options.neighbours.push_back(unit.source.path);
  }
  std::optional<JointPort> joint;
  std::vector<Port> ports;
  for (const CompileRequest& unit : units) {
    if (!joint || !joint->has(unit.source.path)) joint.emplace(unit.source, options, stop);
    ports.push_back(joint->of(unit.source.path));
  }
  return ports;
}

std::vector<CompileRequest> portUnits(const BuiltSide& original, const PortOptions& options,
                                      const std::optional<SourceFile>& given,
                                      const std::vector<CompanionFile>& companions, const RestOfProgram& rest) {
  std::vector<CompileRequest> units = original.units();
  CompileRequest edited = units.front();
  if (given) {
    edited.source = {given->path, given->text, Language::Hip};
    edited.companions = companions;
    if (units.size() == 1 || !rest.files.empty()) return unitsOf(edited, rest);
  }
  auto unit = units.begin();
  for (Port& ported : automaticPorts(units, options, original.stop())) {
    unit->source = std::move(ported.hip);
    (unit++)->companions = std::move(ported.companions);
  }
  if (!given) return units;
  unit = std::ranges::find(units, given->path.stem(), [](const CompileRequest& one) { return one.source.path.stem(); });
  (unit != units.end() ? *unit : units.front()) = std::move(edited);
  return units;
}

void saveFirstLaunch(std::span<const PlannedKernel> kernels, const VerifyRequest& request) {
  for (const PlannedKernel& kernel : kernels)
    if (!kernel.trials.empty() && kernel.trials.front().launch.fuseMultiplyAdd != request.exact)
      return writeLaunchFile(request.savedLaunch, kernel.trials.front());
}

void tell(const VerifyRequest& request, const std::string& step) {
  if (request.progress) request.progress(step);
}

Sides::Sides(const Workbench& workbench, const VerifyRequest& request, const std::stop_token& stop, Use use)
    : original(originalSide(workbench, request, stop)), port(portSide(workbench, request, original, stop)),
      inventories(compileBoth(original, port, request, use)), pairing(originalInventory, portInventory),
      request_(request), launchFile_(launchFileOf(request)) {}

std::vector<PlannedKernel> Sides::chooseKernels() const {
  std::vector<PlannedKernel> kernels;
  std::vector<std::string> names;
  for (const KernelPair& pair : pairing.kernels()) {
    names.push_back(pair.name);
    if (request_.kernel.empty() ||
        namesSymbol(request_.kernel, (pair.original != nullptr ? pair.original : pair.port)->symbol))
      kernels.push_back({.pair = &pair, .obstacle = pair.obstacle});
  }
  if (kernels.empty() && !request_.kernel.empty())
    throw Error(fmt::format("{} has no kernel {}", request_.original.path.string(), request_.kernel),
                names.empty() ? "It has no kernel at all." : fmt::format("Choose one of: {}.", fmt::join(names, ", ")));
  return kernels;
}

void Sides::makeTrials(std::vector<PlannedKernel>& kernels) {
  const std::string text = allTextOf(original);
  // A number that only a hand-edited port has may guard a branch that only the port has.
  const std::vector<double> added = request_.port ? numbersOnlyIn(allTextOf(port), text) : std::vector<double>();
  std::vector<PlannedKernel*> needy;
  std::vector<Subject> subjects;
  for (PlannedKernel& kernel : kernels) {
    if (!kernel.obstacle.empty() || !kernel.trials.empty()) continue;
    const KernelHabits& habits = kernel.pair->original->habits;
    Subject subject{kernel.pair->original,
                    &originalInventory,
                    {},
                    added,
                    contains(text, "shl.") || contains(text, "shr."),
                    kernel.pair->port->maxBlockThreads};
    subject.constants.insert(subject.constants.end(), habits.constants.begin(), habits.constants.end());
    for (const VariableInfo& variable : originalInventory.variables) {
      if (variable.hasInitialiser || !habits.variables.contains(variable.symbol)) continue;
      if (pairing.portHas(variable))
        subject.inputVariables.insert(variable.symbol);
      else if (variable.isDeclared)
        kernel.obstacle = fmt::format("it uses the variable {}, and the port has none of that name and size",
                                      variableName(variable.symbol));
    }
    if (!kernel.obstacle.empty()) continue;
    subjects.push_back(std::move(subject));
    needy.push_back(&kernel);
  }
  if (subjects.empty()) return;

  tell(request_, "Making arguments from the kernels' signatures");
  std::vector<FoundTrials> found =
      findTrials(original, subjects, request_.seed, request_.timeLimit.value_or(JobLaunch().timeLimit));
  for (std::size_t i = 0; i < needy.size(); ++i) {
    needy[i]->trials = std::move(found[i].trials);
    if (needy[i]->trials.empty())
      needy[i]->obstacle = describeFailure("original", found[i].obstacle) +
                           " Its arguments were made from its signature; a launch file can give the right ones.";
    else if (!found[i].hasEdges)
      needy[i]->caveats.emplace_back("the original cannot run with edge values, so none were compared");
  }
}

std::vector<PlannedKernel> Sides::plan(std::vector<PlannedKernel> kernels) {
  if (!launchFile_.empty())
    for (const Trial& trial : readLaunchFile(launchFile_, originalInventory))
      for (PlannedKernel& kernel : kernels) {
        if (!kernel.obstacle.empty() || kernel.pair->original->symbol != trial.launch.symbol) continue;
        kernel.trials.push_back(trial);
        kernel.trials.push_back(secondRunOf(trial, *kernel.pair->original));
      }
  makeTrials(kernels);
  for (PlannedKernel& kernel : kernels)
    for (Trial& trial : kernel.trials) {
      trial.launch.timeLimit = request_.timeLimit.value_or(JobLaunch().timeLimit);
      trial.launch.fuseMultiplyAdd = !request_.exact;
    }
  return kernels;
}

} // namespace crosslane
