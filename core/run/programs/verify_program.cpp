#include "core/run/programs/verify_program.h"

#include "core/base/symbols.h"
#include "core/base/text.h"
#include "core/program/elf_imports.h"
#include "core/run/compare/kernels.h"
#include "core/run/programs/products.h"
#include "core/run/programs/replay.h"
#include "core/run/programs/scan.h"
#include "core/run/programs/stream_order.h"
#include "core/run/reach.h"

#include <fmt/format.h>

namespace crosslane {
namespace {

constexpr std::size_t launchesReplayed = 4;

bool ranWell(const Recording& recording) { return recording.trouble.empty() && recording.ending.code == 0; }

bool calls(const Recording& recording, std::string_view part) {
  return std::ranges::any_of(readImports(readFile(recording.folder / programFileName)).symbols,
                             [&](const std::string& symbol) { return contains(symbol, part); });
}

/// Many programs take new memory to be zero, as it mostly is.
Recording recordOriginal(const Sides& sides, RecordOptions& options, const VerifyRequest& request) {
  tell(request, "Running the original on " + describeDevice(sides.original.ranOn()));
  Recording recording = record(sides.original, sides.originalInventory, options);
  if (ranWell(recording) || recording.isInconclusive || !request.importedJob.empty()) return recording;
  RecordOptions zeroed = options;
  zeroed.fill = 0;
  Recording again = record(sides.original, sides.originalInventory, zeroed);
  if (!ranWell(again)) return recording;
  options = zeroed;
  return again;
}

PlannedKernel planReplay(Replay replay, const Sides& sides, const VerifyRequest& request,
                         const RecordOptions& options) {
  PlannedKernel kernel{&*std::ranges::find(sides.pairing.kernels(), replay.kernel, &KernelPair::original)};
  kernel.obstacle = replay.trial ? kernel.pair->obstacle : hiddenAddressObstacle;
  if (!kernel.obstacle.empty()) return kernel;
  JobLaunch& launch = kernel.trials.emplace_back(std::move(*replay.trial)).launch;
  launch.timeLimit = request.timeLimit.value_or(std::chrono::minutes(10));
  launch.fuseMultiplyAdd = options.fused;
  if (options.reverseOrder) kernel.trials.front().reverse();
  return kernel;
}

/// Both programs, built one way.
class Pass {
public:
  Pass(Sides& sides, const VerifyRequest& request, bool fused)
      : sides_(sides), request_(request), options_(recordOptionsFor(request)) {
    options_.fused = fused;
    original_ = recordOriginal(sides, options_, request);
    if (!original_.trouble.empty()) {
      whole_.detail = fmt::format("the original {}.", original_.trouble);
      return;
    }
    tell(request, "Running the port on " + describeDevice(sides.port.ranOn()));
    runPort(false);
  }

  /// A barrier that the port lacks may do no harm in one order of its waves. Gives the pass in the other order where
  /// that differs, and else this one.
  Pass inEitherOrder() const {
    const bool cooperates = std::ranges::any_of(sides_.pairing.kernels(), [&](const KernelPair& pair) {
      return scan_.kernels.contains(pair.name) && pair.original != nullptr && pair.original->habits.cooperates;
    });
    if (verdict() != Verdict::Agree || !cooperates || !sides_.port.ranOn().identity.simulated) return *this;
    tell(request_, "Running the port under another schedule");
    Pass reversed = *this;
    reversed.whole_ = {"main"};
    reversed.runPort(true);
    return reversed.verdict() == Verdict::Differ ? reversed : *this;
  }

  /// Capture waits for each launch, which hides a wait that a hand-edited port lacks. The automatic one keeps them all.
  Pass& withStreamsChecked() {
    if (verdict() != Verdict::Agree || !request_.port || !(port_.isAsynchronous || kernelsMayPrint())) return *this;
    tell(request_, "Running the port with each of its streams held back");
    OrderFinding finding = checkStreamOrder(sides_, options_, kernelsMayPrint());
    if (finding.verdict != Verdict::Agree)
      whole_ = {"main", finding.verdict, std::move(finding.detail)};
    else if (!finding.detail.empty())
      whole_.caveats.push_back(std::move(finding.detail));
    return *this;
  }

  Verdict verdict() const { return whole_.verdict; }
  /// Whether the kernels' arithmetic differed, and no kernel is wrong by itself.
  bool mayBeFusing() const {
    return whole_.verdict != Verdict::Agree && !culprit_ && port_.trouble.empty() &&
           (scan_.rounded || (scan_.parting && scan_.parting->launch));
  }

  VerifyReport report() const {
    VerifyReport result{.kernels = {whole_}};
    if (original_.trouble.empty()) addKernels(result);
    result.verdict = std::ranges::max(result.kernels, {}, &KernelVerdict::verdict).verdict;
    const bool isPartial =
        std::ranges::any_of(result.kernels, [](const KernelVerdict& row) { return !row.caveats.empty(); });
    result.summary = result.verdict == Verdict::Differ ? "the programs differ"
                     : result.verdict == Verdict::NotShown
                         ? whole_.verdict == Verdict::Agree
                               ? "not shown: the runs agree, but not every kernel is shown to"
                               : "not shown: the programs could not be compared to the end"
                     : isPartial ? "the programs agree in all that was compared, but parts were not"
                                 : "the programs agree";
    result.method =
        "Both ran as whole programs. Their exit status, their output and files, what they copy to the host, and "
        "device memory before and after each launch were compared";
    if (options_.fused != !request_.exact)
      result.method += " in builds without fused multiply-add, which the compilers place differently";
    if (portOptions_.reverseOrder) result.method += ", with the port's waves in reverse order";
    if (options_.fill == 0) result.method += " (new memory was zero, as the original needs)";
    return result;
  }

private:
  bool kernelsMayPrint() const {
    std::optional<TraceReader> trace;
    return std::ranges::any_of(sides_.pairing.kernels(), [&](const KernelPair& pair) {
      if (pair.original == nullptr || !pair.original->habits.prints) return false;
      if (calls(original_, "GraphLaunch")) return true;
      if (!scan_.kernels.contains(pair.name)) return false;
      if (!trace) trace.emplace(original_.trace()).readToEnd();
      // Only the simulator counts. To print is to call.
      const std::vector<InstructionCounts>& counts = trace->counts[demangle(pair.original->symbol)];
      return counts.empty() || std::ranges::any_of(counts, [](const InstructionCounts& instruction) {
               return instruction.counters.executions != 0 && contains(instruction.text, "call");
             });
    });
  }

  void runPort(bool reverseOrder) {
    portOptions_ = options_;
    portOptions_.reverseOrder = portOptions_.simulated = reverseOrder;
    port_ = record(sides_.port, sides_.portInventory, portOptions_);
    compare();
    conclude();
  }

  /// The original on the simulator, in both orders.
  const std::vector<Recording>& schedules() {
    if (!schedules_.empty()) return schedules_;
    tell(request_, "Running the original under another schedule");
    RecordOptions options = options_;
    options.simulated = true;
    schedules_.push_back(sides_.original.ranOn().identity.simulated
                             ? original_
                             : record(sides_.original, sides_.originalInventory, options));
    options.reverseOrder = true;
    schedules_.push_back(record(sides_.original, sides_.originalInventory, options));
    return schedules_;
  }

  void compare() {
    scan_ = scanRecordings({original_, port_}, sides_, request_);
    second_ = original_;
    if (!port_.isInconclusive && (!scan_.isIdentical() || !haveSameProducts(original_, port_))) {
      const Recording& plain = schedules().front();
      const Recording& reversed = schedules().back();
      // Only runs on one device are compared with each other, so that a fault of the simulator's excuses nothing.
      if (haveSameProducts(plain, original_) && reversed.trouble.empty()) second_ = reversed;
      if (plain.trouble.empty() && reversed.trouble.empty())
        scan_ = scanRecordings({original_, port_, &plain, &reversed}, sides_, request_);
    }
    if (scan_.parting && !scan_.parting->launch &&
        (calls(original_, "pthread_create") || calls(original_, "_M_start_thread"))) {
      scan_.parting->verdict = Verdict::NotShown;
      scan_.parting->detail += " The program has several host threads, whose calls may come in any order.";
    }
    if (scan_.parting && scan_.parting->launch && !port_.isInconclusive) scan_.doubtful[*scan_.parting->launch] = false;
    if (!scan_.doubtful.empty()) replay();
  }

  void replay() {
    std::vector<PlannedKernel> planned;
    std::vector<std::size_t> launches;
    for (Replay& one : extractLaunches(original_, sides_.originalInventory, [&](std::size_t launch, const KernelInfo&) {
           return scan_.doubtful.contains(launch);
         })) {
      launches.push_back(one.launch);
      planned.push_back(planReplay(std::move(one), sides_, request_, portOptions_));
    }
    std::vector<KernelVerdict> verdicts = compareKernels(sides_, planned, request_);
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      const bool parts = scan_.parting && scan_.parting->launch == launches[i];
      if (verdicts[i].verdict == Verdict::Differ ||
          (verdicts[i].verdict == Verdict::NotShown && scan_.doubtful.at(launches[i]))) {
        culprit_ = std::move(verdicts[i]);
      } else if (parts && verdicts[i].verdict == Verdict::Agree && scan_.reshaped.empty()) {
        scan_.parting->verdict = Verdict::NotShown;
        scan_.parting->detail +=
            " On the original's inputs the two kernels agree, so small differences may have grown.";
      }
      if (!culprit_ && !parts) continue;
      if (!request_.savedLaunch.empty()) saveFirstLaunch({&planned[i], 1}, request_);
      if (culprit_) return;
    }
  }

  void settle(Verdict verdict, std::string detail, std::optional<Difference> difference = {}) {
    whole_.verdict = verdict;
    whole_.detail = std::move(detail);
    whole_.difference = std::move(difference);
  }

  void conclude() {
    const ProductComparison output =
        compareProducts(original_, port_, second_, {{}, kernelsMayPrint(), scan_.rounded, original_.asksAboutDevice});
    const std::string portTrouble = port_.trouble.empty() ? "" : fmt::format("the port {}.", port_.trouble);
    if (culprit_) return settle(culprit_->verdict, fmt::format("the first difference is in {}.", culprit_->kernel));
    if (port_.isInconclusive) return settle(Verdict::NotShown, portTrouble);
    if (scan_.parting)
      return settle(portTrouble.empty() ? scan_.parting->verdict : Verdict::Differ,
                    scan_.parting->detail + (portTrouble.empty() ? "" : " In the end " + portTrouble),
                    scan_.parting->difference);
    if (!portTrouble.empty()) return settle(Verdict::Differ, portTrouble);
    if (original_.ending != port_.ending)
      return settle(Verdict::Differ, fmt::format("the original exits with status {} and the port with {}.",
                                                 original_.ending.code, port_.ending.code));
    if (!output.difference.empty()) {
      const bool hasCause =
          output.isDoubtful || scan_.rounded || scan_.reordered || !scan_.unstable.empty() || original_.asksAboutDevice;
      return settle(hasCause ? Verdict::NotShown : Verdict::Differ, output.difference + ".");
    }
    describeAgreement(output);
  }

  void describeAgreement(const ProductComparison& output) {
    std::size_t writing = 0;
    for (const auto& [name, tally] : scan_.kernels) {
      whole_.launches += tally.launches;
      writing += tally.writingLaunches;
    }
    TraceReader trace = original_.trace();
    trace.readToEnd();
    const std::size_t lines = std::ranges::count(original_.output, '\n') -
                              std::min<std::size_t>(output.linesLeftOut, std::ranges::count(original_.output, '\n'));
    const bool kernelsPrinted = std::ranges::any_of(sides_.pairing.kernels(), [&](const KernelPair& pair) {
      return scan_.kernels.contains(pair.name) && pair.original->habits.prints;
    });
    if (writing == 0 && !((kernelsPrinted || !trace.otherLaunches.empty()) && lines + scan_.copies + output.files != 0))
      return settle(Verdict::NotShown, fmt::format("no kernel of the original changed any memory, and it exits with "
                                                   "status {}. Arguments for it go after --.",
                                                   original_.ending.code));
    if (!scan_.unstable.empty() && lines == 0)
      return settle(Verdict::NotShown,
                    fmt::format("{} depends on the order of the original's own threads.", *scan_.unstable.begin()));

    settle(Verdict::Agree,
           fmt::format("both exit with status {}; {}, {} to the host{} and {} of output agree", original_.ending.code,
                       counted(whole_.launches, "launch", "launches"), counted(scan_.copies, "copy", "copies"),
                       output.files != 0 ? ", " + counted(output.files, "file", "files") : "",
                       counted(lines, "line", "lines")));
    const auto caveat = [&](bool applies, std::string text) {
      if (applies) whole_.caveats.push_back(std::move(text));
    };
    caveat(original_.ending.code != 0, "the original does not exit with status 0");
    caveat(original_.lacksInput, "the program may read its standard input, which was empty; --input gives it a file");
    caveat(!scan_.unstable.empty(),
           fmt::format("values that depend on the order of the original's own threads were not compared, from {:.200}",
                       fmt::to_string(fmt::join(scan_.unstable, ", "))));
    caveat(output.linesLeftOut != 0,
           counted(output.linesLeftOut, "line of output that tells", "lines of output that tell") +
               " of times, the device or rounding differed");
    caveat(output.linesLeftOut == 0 && original_.output != port_.output,
           "its lines of output came in another order, as those that kernels print may");
    caveat(!scan_.reshaped.empty(), "only final results need agree once " + scan_.reshaped);
    caveat(!trace.otherLaunches.empty(), fmt::format("graphs and libraries' kernels were compared only by their "
                                                     "results, less {} to the host that could not be paired",
                                                     counted(scan_.copiesLeftOut, "copy", "copies")));
  }

  void addKernels(VerifyReport& result) const {
    std::array traces{original_.trace(), port_.trace()};
    for (TraceReader& trace : traces) trace.readToEnd();
    Reach reach(sides_, request_);
    std::vector<std::string> idle;
    std::vector<PlannedKernel> unlaunched;
    for (const KernelPair& pair : sides_.pairing.kernels()) {
      const auto tally = scan_.kernels.find(pair.name);
      if (culprit_ && culprit_->kernel == pair.name) {
        result.kernels.push_back(*culprit_);
      } else if (tally == scan_.kernels.end() && request_.port && pair.original != nullptr) {
        unlaunched.push_back({.pair = &pair, .obstacle = pair.obstacle});
      } else if (tally == scan_.kernels.end() || !pair.obstacle.empty()) {
        idle.push_back(pair.name);
      } else if (whole_.verdict == Verdict::Agree) {
        KernelVerdict row{.kernel = pair.name,
                          .verdict = Verdict::Agree,
                          .launches = tally->second.launches,
                          .floats = tally->second.floats};
        row.detail = counted(row.launches, "launch", "launches") + describeRounding(row.floats);
        row.original.coverage = reach.measure({&traces[0].counts[demangle(pair.original->symbol)]});
        row.port.coverage = reach.measure({&traces[1].counts[demangle(pair.port->symbol)]});
        reach.qualify(row);
        result.kernels.push_back(std::move(row));
      }
    }
    if (!unlaunched.empty() && whole_.verdict == Verdict::Agree) addUnlaunched(std::move(unlaunched), reach, result);
    if (!idle.empty() && whole_.verdict == Verdict::Agree)
      result.kernels.front().caveats.push_back(fmt::format(
          "no launch of {:.300} was compared; --kernels-only makes some", fmt::to_string(fmt::join(idle, ", "))));
  }

  /// Nothing vouches for a kernel of a hand-edited port that this run does not launch.
  void addUnlaunched(std::vector<PlannedKernel> kernels, Reach& reach, VerifyReport& result) const {
    for (KernelVerdict& row : compareKernels(sides_, sides_.plan(std::move(kernels)), request_)) {
      if (row.verdict == Verdict::Agree) reach.qualify(row);
      row.detail.insert(0, "the program did not launch it, so its arguments were made up: ");
      result.kernels.push_back(std::move(row));
    }
  }

  Sides& sides_;
  const VerifyRequest& request_;
  RecordOptions options_;
  RecordOptions portOptions_;
  Recording original_;
  std::vector<Recording> schedules_;
  Recording port_;
  /// Another run of the original, or the same.
  Recording second_;
  Scan scan_;
  /// The first launch that does not agree when it is run by itself.
  std::optional<KernelVerdict> culprit_;
  KernelVerdict whole_{"main"};
};

} // namespace

RecordOptions recordOptionsFor(const VerifyRequest& request) {
  return {.arguments = request.programArguments,
          .timeLimit = request.timeLimit,
          .fused = !request.exact,
          .input = request.inputFile};
}

VerifyReport verifyProgram(Sides& sides, const VerifyRequest& request) {
  const Pass asBuilt(sides, request, !request.exact);
  if (!request.exact && asBuilt.mayBeFusing()) {
    tell(request, "Building both without fused multiply-add");
    if (request.importedJob.empty()) compileUnfused(sides.original, sides.port);
    if (const Pass unfused(sides, request, false); unfused.verdict() != Verdict::NotShown)
      return unfused.inEitherOrder().withStreamsChecked().report();
  }
  return asBuilt.inEitherOrder().withStreamsChecked().report();
}

std::vector<PlannedKernel> planFromProgram(Sides& sides, const VerifyRequest& request) {
  std::vector<PlannedKernel> kernels = sides.chooseKernels();
  RecordOptions options = recordOptionsFor(request);
  const Recording recording = recordOriginal(sides, options, request);
  const auto entryFor = [&](const KernelInfo* kernel) {
    return std::ranges::find(kernels, kernel, [](const PlannedKernel& entry) { return entry.pair->original; });
  };
  std::map<const KernelInfo*, std::size_t> taken;
  for (Replay& replay : extractLaunches(recording, sides.originalInventory, [&](std::size_t, const KernelInfo& kernel) {
         return entryFor(&kernel) != kernels.end() && taken[&kernel]++ < launchesReplayed;
       })) {
    PlannedKernel& kernel = *entryFor(replay.kernel);
    PlannedKernel one = planReplay(std::move(replay), sides, request, options);
    std::ranges::move(one.trials, std::back_inserter(kernel.trials));
    if (!one.obstacle.empty()) kernel.obstacle = std::move(one.obstacle);
  }
  for (PlannedKernel& kernel : kernels)
    if (kernel.obstacle.empty() && kernel.trials.empty())
      kernel.obstacle = fmt::format("the original {} before it launched this kernel; --kernels-only makes launches.",
                                    recording.trouble.empty() ? "ended" : recording.trouble);
  return kernels;
}

} // namespace crosslane
