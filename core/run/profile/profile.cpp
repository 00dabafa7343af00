#include "core/run/profile/profile.h"

#include "core/base/error.h"
#include "core/base/symbols.h"
#include "core/run/compare/judge.h"
#include "core/run/coverage.h"
#include "core/run/plan.h"
#include "core/run/profile/counters.h"
#include "core/run/programs/replay.h"
#include "core/run/trials/launch_file.h"
#include "core/run/trials/search.h"

#include <fmt/core.h>

namespace crosslane {
namespace {

constexpr std::uint32_t timedRuns = 21;
constexpr std::uint32_t sweptRuns = 7;
constexpr std::chrono::seconds countingLimit(3);

/// By their rows in the report.
using TimedLaunches = std::map<std::size_t, JobLaunch>;

Timing timingOf(std::vector<double> times) {
  std::ranges::sort(times);
  return {times[times.size() / 2], times.front(), times.back(), times.size()};
}

void addCounts(KernelProfile& kernel, const std::vector<InstructionCounts>& counts, UserLines& userLines) {
  std::map<SourceLine, Work> lines;
  for (const InstructionCounts& instruction : counts) {
    const InstructionWork& added = kernel.instructions.emplace_back(
        InstructionWork{instruction.text,
                        userLines.in(instruction.source),
                        {instruction.counters, flopsOf(instruction.text) * instruction.counters.activeLanes}});
    kernel.total.add(added.work);
    if (!added.lines.empty()) lines[added.lines.front()].add(added.work);
  }
  for (const auto& [line, work] : lines) kernel.lines.push_back({line, work});
}

/// The same threads in blocks of other sizes, for a launch of one dimension.
std::vector<JobLaunch> otherBlocks(const JobLaunch& launch) {
  std::vector<JobLaunch> launches;
  const std::uint64_t threads = std::uint64_t{launch.grid.x} * launch.block.x;
  for (std::uint32_t size = 32; size <= 1024 && threads == launch.grid.count() * launch.block.count(); size *= 2) {
    JobLaunch& other = launches.emplace_back(launch);
    other.grid = {static_cast<std::uint32_t>((threads + size - 1) / size)};
    other.block = {size};
    other.timedRuns = sweptRuns;
    other.sharedBytes = std::uint64_t{launch.sharedBytes} * size / launch.block.x;
  }
  return launches;
}

class Profiler {
public:
  Profiler(const Workbench& workbench, const ProfileRequest& request, const std::stop_token& stop)
      : request_(request), userLines_(workbench.toolchain()) {
    const bool isHip = request.source.language == Language::Hip;
    if (isHip && request.port)
      throw Error(request.source.path.string() + " is HIP, so it has no port",
                  "Name the CUDA original, or drop --port.");
    const bool onAmd = isHip || request.port || namesAmdDevice(request.on);
    const ChosenDevice device(workbench, request.on, onAmd ? GpuApi::Hip : GpuApi::Cuda, stop);
    CompileRequest first{.source = request.source, .flags = request.portOptions.flags};
    if (!request.port) first.companions = request.companions;
    tell("Compiling " + request.source.path.filename().string());
    source_.emplace(workbench, unitsOf(first, request.restOfSource),
                    onAmd == isHip
                        ? device
                        : ChosenDevice(workbench, "sim:" + request.portOptions.cudaArchitecture, GpuApi::Cuda, stop),
                    stop);
    if (onAmd != isHip)
      port_.emplace(workbench,
                    portUnits(*source_, request.portOptions, request.port, request.companions, request.restOfPort),
                    device, stop);
    if (launchFile_.empty() && !request.kernelsOnly) target().expectWholeRun();
    std::tie(inventory_, portInventory_) = onBothSides([&] { return source_->declaredInventory(); },
                                                       [&] { return port_ ? port_->inventory() : Inventory(); });
  }

  ProfileReport run() {
    const DeviceInfo& device = target().device().info();
    report_.device = device;
    report_.lanes = device.identity.architecture.starts_with("gfx9") ? 64 : 32;
    report_.method =
        fmt::format("{}{} ran on {}. {}", port_ && !request_.port ? "The port of " : "",
                    request_.port.value_or(request_.source).path.filename().string(), describeDevice(device),
                    isSimulated() ? "These are exact counts, not times."
                                  : "Times are between device events, after a run to warm up, with the cache emptied.");
    tell("Running on " + describeDevice(device));
    if (!launchFile_.empty())
      measure(readLaunchFile(launchFile_, inventory_));
    else if (inventory_.isProgram && !request_.kernelsOnly)
      profileProgram();
    else
      measure(madeTrials());
    if (report_.kernels.empty())
      throw Error(fmt::format("no kernel{} was launched", request_.kernel.empty() ? "" : " named " + request_.kernel),
                  "Check the kernel's name, the launch file or the program's arguments.");
    return std::move(report_);
  }

private:
  BuiltSide& target() { return port_ ? *port_ : *source_; }
  bool isSimulated() { return target().device().info().identity.simulated; }
  bool isWanted(const KernelInfo& kernel) const {
    return request_.kernel.empty() || namesSymbol(request_.kernel, kernel.symbol);
  }
  void tell(const std::string& step) const {
    if (request_.progress) request_.progress(step);
  }

  std::vector<Trial> madeTrials() {
    if (request_.source.language == Language::Hip)
      throw Error(request_.source.path.string() + " has no main and no launch file",
                  "Give one with --launch, or profile its CUDA original with --on.");
    std::vector<Subject> subjects;
    for (const KernelInfo& kernel : inventory_.kernels)
      if (isWanted(kernel) && !isLibraryKernel(kernel.symbol)) subjects.push_back({&kernel, &inventory_});
    std::vector<FoundTrials> found = findTrials(*source_, subjects, 1, request_.timeLimit);
    std::vector<Trial> trials;
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (found[i].trials.empty())
        report_.kernels.push_back(
            {shortName(subjects[i].kernel->symbol), describeFailure("kernel", found[i].obstacle)});
      else
        trials.emplace_back(std::move(found[i].trials.front())).description.insert(0, "made-up arguments: ");
    }
    return trials;
  }

  Recording recordFor(ProgramJob::Purpose purpose) {
    Recording recording = record(target(), port_ ? portInventory_ : inventory_,
                                 {.arguments = request_.programArguments, .purpose = purpose, .fill = 0});
    if (!recording.trouble.empty()) throw Error("the program " + recording.trouble, "Try it with `crosslane run`.");
    return recording;
  }

  void profileProgram() {
    const Recording recording = recordFor(isSimulated() ? ProgramJob::Purpose::Count : ProgramJob::Purpose::Timeline);
    TraceReader trace = recording.trace();
    trace.readToEnd();
    report_.timeline = trace.spans;
    if (recording.ending.code != 0)
      report_.method += fmt::format(" The program exited with status {}.", recording.ending.code);
    if (port_) {
      // From here on the launches are the port's own.
      inventory_ = port_->declaredInventory();
      source_.emplace(std::move(*port_));
      port_.reset();
    }
    for (const KernelInfo& kernel : inventory_.kernels)
      if (const auto counts = trace.counts.find(demangle(kernel.symbol));
          counts != trace.counts.end() && isWanted(kernel)) {
        report_.kernels.push_back(
            {shortName(kernel.symbol),
             counted(trace.otherLaunches[counts->first], "launch", "launches") + " by the program", true});
        addCounts(report_.kernels.back(), counts->second, userLines_);
      }
    if (isSimulated()) return;

    std::set<const KernelInfo*> taken;
    std::vector<Trial> trials;
    for (Replay& replay : extractLaunches(
             recordFor(ProgramJob::Purpose::Capture), inventory_,
             [&](std::size_t, const KernelInfo& kernel) { return isWanted(kernel) && taken.insert(&kernel).second; })) {
      if (replay.trial)
        trials.emplace_back(std::move(*replay.trial)).description =
            fmt::format("launch {} of the program, run by itself", replay.launch + 1);
      else
        report_.kernels.push_back({shortName(replay.kernel->symbol), hiddenAddressObstacle});
    }
    measure(std::move(trials));
  }

  void measure(std::vector<Trial> trials) {
    const Pairing pairing(inventory_, port_ ? portInventory_ : inventory_);
    std::erase_if(trials, [&](const Trial& trial) {
      return std::ranges::none_of(pairing.kernels(), [&](const KernelPair& pair) {
        return pair.obstacle.empty() && pair.original->symbol == trial.launch.symbol && isWanted(*pair.original);
      });
    });
    std::vector<JobLaunch> launches;
    for (const Trial& trial : trials) {
      JobLaunch& launch = launches.emplace_back(pairing.forPort(trial.launch));
      launch.timeLimit = request_.timeLimit;
      launch.countAll = true;
      launch.timedRuns = timedRuns;
    }
    const std::vector<LaunchResult> results = target().run(launches);
    TimedLaunches timed;
    for (std::size_t i = 0; i < trials.size(); ++i) {
      const bool ran = results[i].status == LaunchResult::Status::Ran;
      KernelProfile& kernel = report_.kernels.emplace_back(
          KernelProfile{shortName(trials[i].launch.symbol),
                        ran ? trials[i].description : describeFailure("kernel", results[i]), ran});
      addCounts(kernel, results[i].instructions, userLines_);
      if (results[i].deviceMilliseconds.empty()) continue;
      kernel.timing = timingOf(results[i].deviceMilliseconds);
      if (request_.sweep) kernel.sweep = sweep(trials[i], launches[i], results[i]);
      timed.emplace(report_.kernels.size() - 1, launches[i]);
    }
    if (timed.empty()) return;
    addTotals(timed);
    if (request_.readsCounters) addHardwareCounters(timed);
  }

  /// Bytes and FLOPs, to set beside the time.
  void addTotals(const TimedLaunches& timed) {
    tell("Counting the same launches on the simulator");
    for (auto [row, launch] : timed) {
      launch.timeLimit = countingLimit;
      KernelProfile counts;
      try {
        addCounts(counts, target().simulate({launch}).front().instructions, userLines_);
      } catch (const Error&) {
        // The simulator lacks this architecture.
        return;
      }
      report_.kernels[row].total = counts.total;
    }
  }

  void addHardwareCounters(const TimedLaunches& timed) {
    const char* tool = report_.device.api == GpuApi::Cuda ? "ncu" : "rocprofv3";
    tell(fmt::format("Reading hardware counters with {}", tool));
    // One job holds the kernels of one file.
    const std::size_t perJob = target().units().size() == 1 ? timed.size() : 1;
    try {
      for (auto next = timed.begin(); next != timed.end();) {
        std::vector<JobLaunch> launches;
        for (auto entry = next; launches.size() < perJob; ++entry) launches.push_back(entry->second);
        for (auto& counters : readHardwareCounters(target(), std::move(launches), request_.counters))
          report_.kernels[(next++)->first].counters = std::move(counters);
      }
      report_.method += fmt::format(" Hardware counters are from {}, in a run of their own.", tool);
    } catch (const Error& error) {
      if (!request_.counters.empty())
        throw Error(fmt::format("{} gave no counters: {}", tool, error.what()), "Check the names with its own list.");
      report_.method += fmt::format("\nThere are no hardware counters: {}", error.what());
    }
  }

  std::vector<SweepPoint> sweep(const Trial& trial, const JobLaunch& launch, const LaunchResult& baseline) {
    const std::vector<JobLaunch> launches = otherBlocks(launch);
    const std::vector<LaunchResult> results = target().run(launches);
    std::vector<SweepPoint> points;
    for (std::size_t i = 0; i < launches.size(); ++i) {
      SweepPoint& point = points.emplace_back(SweepPoint{launches[i].block.x});
      if (results[i].status == LaunchResult::Status::Ran &&
          snapshotAfter(trial, results[i]) == snapshotAfter(trial, baseline))
        point.timing = timingOf(results[i].deviceMilliseconds);
    }
    return points;
  }

  const ProfileRequest& request_;
  const Path launchFile_ = request_.launchFile.empty() ? launchFileBeside(request_.source.path) : request_.launchFile;
  UserLines userLines_;
  std::optional<BuiltSide> source_;
  Inventory inventory_;
  /// Only where the device is not for the source's own language.
  std::optional<BuiltSide> port_;
  Inventory portInventory_;
  ProfileReport report_;
};

} // namespace

void Work::add(const Work& other) {
  counters.add(other.counters);
  flops += other.flops;
}

ProfileReport profile(const Workbench& workbench, const ProfileRequest& request, std::stop_token stop) {
  return Profiler(workbench, request, stop).run();
}

} // namespace crosslane
