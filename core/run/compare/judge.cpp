#include "core/run/compare/judge.h"

#include "core/run/programs/output.h"

#include <QRegularExpression>
#include <fmt/format.h>

namespace crosslane {
namespace {

using Status = LaunchResult::Status;

/// A port that needs this many times the original's time is taken never to end.
constexpr int endlessFactor = 50;
/// A GPU's buffer for what kernels print is small, and drops lines when it is full.
constexpr std::ptrdiff_t linesThatAGpuKeeps = 1000;

struct Snapshots {
  explicit Snapshots(const TrialRun& run)
      : before(snapshotBefore(*run.trial, run.original)), original(snapshotAfter(*run.trial, run.original)),
        portBefore(snapshotBefore(*run.trial, run.port)), port(snapshotAfter(*run.trial, run.port)) {}

  bool isCompared(const Trial& trial, std::size_t i) const {
    return !trial.regions[i].onlyIfChanged || original[i] != before[i] || port[i] != portBefore[i];
  }

  Snapshot before;
  Snapshot original;
  Snapshot portBefore;
  Snapshot port;
};

std::string_view remarkOn(const Explained& explained) {
  if (explained.explanation == Explanation::Unexplained && explained.mismatches.front().ulps() == 0)
    return " Only the sign of a zero differs: if that is acceptable, say so with --rtol or --atol.";
  switch (explained.explanation) {
  case Explanation::Schedule:
    return " The original itself gives other values there when its threads run in another order.";
  case Explanation::Unexplained:
    return " That is tiny beside the buffer's other values, but more than rounding is known to give: if it is "
           "acceptable, say so with --rtol or --atol.";
  case Explanation::Bias:
    return " The errors are small, but all go one way, as a wrong constant or rounding mode makes them.";
  default: return "";
  }
}

class Judge {
public:
  Judge(const KernelHabits& habits, std::span<const TrialRun> runs, const JudgeOptions& options)
      : habits_(habits), runs_(runs), options_(options) {}

  KernelVerdict run() {
    result_.verdict = Verdict::Agree;
    for (const TrialRun& run : runs_) judge(run);
    if (result_.verdict != Verdict::Agree) return std::move(result_);
    if (result_.valuesWritten == 0 && linesPrinted_ == 0) {
      result_.verdict = Verdict::NotShown;
      result_.detail =
          fmt::format("the original changed no value in {}. Give it a launch file whose arguments make it write.",
                      counted(result_.launches, "launch", "launches"));
    } else {
      result_.detail = describeAgreement();
      if (habits_.prints && linesPrinted_ == 0) result_.caveats.emplace_back("what it prints was not compared");
    }
    return std::move(result_);
  }

private:
  /// The first of the worst findings stands.
  void find(Verdict verdict, const Trial& trial, const std::string& detail, std::optional<Difference> difference = {}) {
    if (verdict <= result_.verdict) return;
    result_.verdict = verdict;
    result_.detail = fmt::format("{} ({})", detail, trial.description);
    if (difference) difference->launch = std::make_shared<const Trial>(trial);
    result_.difference = std::move(difference);
    if (!result_.difference) return;
    result_.difference->trial = std::ranges::find(runs_, &trial, &TrialRun::trial) - runs_.begin();
    result_.difference->region = region_;
  }

  void judge(const TrialRun& run) {
    const Trial& trial = *run.trial;
    if (run.original.status != Status::Ran)
      return find(Verdict::NotShown, trial, describeFailure("original", run.original));
    if (run.port.status != Status::Ran) {
      const bool isEndless =
          run.port.status == Status::TimedOut && run.original.waited * endlessFactor < trial.launch.timeLimit;
      const bool isWrong = isEndless || run.port.status == Status::Faulted || run.port.status == Status::Refused;
      return find(isWrong ? Verdict::Differ : Verdict::NotShown, trial, describeFailure("port", run.port));
    }
    ++result_.launches;
    const Snapshots memory(run);
    for (std::size_t i = 0; i < trial.regions.size(); ++i) {
      region_ = i;
      const Region& region = trial.regions[i];
      const std::size_t written = findMismatches(region.layout, memory.before[i], memory.original[i]).size();
      result_.valuesWritten += written;
      if (written != 0) outputs_.insert(region.name);
      if (memory.port[i].size() != memory.original[i].size()) {
        if (written != 0 || region.expectation)
          find(Verdict::NotShown, trial,
               fmt::format("the original writes the variable {}, and the port has none of that name and size.",
                           region.name));
      } else if (region.expectation) {
        holdToExpectation(trial, region, memory.original[i], memory.port[i]);
      } else if (memory.isCompared(trial, i)) {
        compare(run, memory, i);
      }
    }
    for (std::size_t i = 0; i < run.evidence.reversed.size() && !run.evidence.plain.empty(); ++i)
      if (reordered_.contains(trial.regions[i].name)) compareCompanions(run, memory, i);
    comparePrinted(run);
  }

  /// Buffers whose elements move together under another schedule, as keys and their values do, must do so in the port.
  void compareCompanions(const TrialRun& run, const Snapshots& memory, std::size_t i) {
    const std::vector<Region>& regions = run.trial->regions;
    const Evidence& evidence = run.evidence;
    for (std::size_t other = 0; other < regions.size(); ++other) {
      const auto pairs = [&](const Snapshot& snapshot) {
        std::vector<Element> joined = elementsOf(regions[i].layout, snapshot[i]);
        const std::vector<Element> theirs = elementsOf(regions[other].layout, snapshot[other]);
        joined.resize(std::min(joined.size(), theirs.size()));
        for (std::size_t k = 0; k < joined.size(); ++k) std::ranges::copy(theirs[k], std::back_inserter(joined[k]));
        std::ranges::sort(joined);
        return joined;
      };
      if (other != i && evidence.plain[other] != evidence.reversed[other] &&
          pairs(evidence.plain) == pairs(evidence.reversed) && pairs(evidence.plain) == pairs(memory.original) &&
          pairs(memory.original) != pairs(memory.port))
        find(Verdict::Differ, *run.trial,
             fmt::format("{} and {} hold the same values on both sides, in an order that atomics choose, but the port "
                         "pairs them differently.",
                         regions[i].name, regions[other].name));
    }
  }

  void comparePrinted(const TrialRun& run) {
    const std::string& printed = run.original.printed;
    const std::ptrdiff_t lines = std::ranges::count(printed, '\n');
    const bool areSimulated = !run.original.instructions.empty() && !run.port.instructions.empty();
    if (printed.size() >= maxPrintedBytes || (!areSimulated && lines > linesThatAGpuKeeps)) return;
    linesPrinted_ += lines;
    const std::string difference = compareKernelOutput(printed, run.port.printed);
    if (difference.empty()) return;
    // Addresses, floats and what atomics return may rightly differ, and so may how the pieces of lines mingle.
    static const QRegularExpression mayVary(R"(0x|nan|\d\.\d)");
    const bool isDoubtful = habits_.usesAtomics || QString::fromStdString(difference).contains(mayVary) ||
                            std::multiset(printed.begin(), printed.end()) ==
                                std::multiset(run.port.printed.begin(), run.port.printed.end());
    find(isDoubtful ? Verdict::NotShown : Verdict::Differ, *run.trial, difference + '.');
  }

  void holdToExpectation(const Trial& trial, const Region& region, const std::string& original,
                         const std::string& port) {
    const Expectation& expectation = *region.expectation;
    const auto misses = [&](const std::string& bytes) {
      std::vector<Mismatch> mismatches = findMismatches(region.layout, expectation.bytes, bytes);
      if (expectation.tolerance)
        std::erase_if(mismatches, [&](const Mismatch& mismatch) { return mismatch.isWithin(*expectation.tolerance); });
      return mismatches;
    };
    const auto report = [&](Verdict verdict, std::string_view side, const std::vector<Mismatch>& mismatches,
                            const std::string& bytes) {
      Difference difference = describeMismatches(region.name, region.layout, mismatches, expectation.bytes, bytes);
      const std::string detail = fmt::format("{} is {} in the {} and {} in {}; {} in that buffer.", placeOf(difference),
                                             difference.actual, side, difference.expected, expectation.file.string(),
                                             counted(difference.count, "value differs", "values differ"));
      find(verdict, trial, detail, std::move(difference));
    };
    metExpectation_ = true;
    result_.floats.add(measureFloats(findMismatches(region.layout, original, port)));
    const std::vector<Mismatch> ofOriginal = misses(original);
    // Where the original misses it too, the expectation may be what is wrong.
    if (!ofOriginal.empty()) return report(Verdict::NotShown, "original", ofOriginal, original);
    if (const std::vector<Mismatch> ofPort = misses(port); !ofPort.empty())
      report(Verdict::Differ, "port", ofPort, port);
  }

  /// Whether fusing changes what the original leaves in a region, in any launch.
  bool dependsOnFusing(const std::string& name) const {
    return std::ranges::any_of(runs_, [&](const TrialRun& run) {
      const std::vector<Region>& regions = run.trial->regions;
      const std::size_t i = std::ranges::find(regions, name, &Region::name) - regions.begin();
      return i < run.evidence.unfusedOriginal.size() &&
             !findMismatches(regions[i].layout, snapshotAfter(*run.trial, run.original)[i],
                             run.evidence.unfusedOriginal[i])
                  .empty();
    });
  }

  void compare(const TrialRun& run, const Snapshots& memory, std::size_t i) {
    const Region& region = run.trial->regions[i];
    const Evidence& evidence = run.evidence;
    Outcome outcome{
        &region.layout,           memory.before[i],          memory.original[i],
        memory.port[i],           evidence.sensitivityOf(i), options_.tolerance ? options_.tolerance : region.tolerance,
        options_.exact,           habits_.approximates,      habits_.usesAtomics,
        habits_.choosesSignOfZero};
    const Explained asBuilt = explain(outcome);
    Explanation explanation = asBuilt.explanation;
    std::string_view remark = remarkOn(asBuilt);
    FloatErrors floats = asBuilt.floats;

    if (explanation != Explanation::NoMismatch && !evidence.unfusedOriginal.empty() && !evidence.unfusedPort.empty()) {
      outcome.expected = evidence.unfusedOriginal[i];
      outcome.actual = evidence.unfusedPort[i];
      const Explained unfused = explain(outcome);
      const bool fusingIsToBlame = unfused.explanation < explanation && explanation != Explanation::Reordered &&
                                   explanation != Explanation::Schedule &&
                                   verdictFor(unfused.explanation) == Verdict::Agree;
      if (fusingIsToBlame && unfused.explanation == Explanation::NoMismatch && !outcome.tolerance &&
          habits_.forbidsFusing && !habits_.usesAtomics && !dependsOnFusing(region.name)) {
        explanation = Explanation::Wrong;
        remark =
            " The port fuses a multiplication and an addition that the original rounds one by one, as __fmul_rn asks.";
      } else if (fusingIsToBlame) {
        explanation = unfused.explanation;
        floats = unfused.floats;
        fusedDifferently_.insert(region.name);
      }
    }
    result_.floats.add(floats);
    if (explanation == Explanation::Reordered) reordered_.insert(region.name);
    if (verdictFor(explanation) <= result_.verdict) return;

    Difference difference =
        describeMismatches(region.name, region.layout, asBuilt.mismatches, memory.original[i], memory.port[i]);
    const Mismatch& first = asBuilt.mismatches.front();
    const std::uint64_t start = loadBits(first.field->type, memory.before[i], first.offset);
    const std::string detail =
        fmt::format("{} is {} in the original{} and {} in the port{}; {} in that buffer.{}", placeOf(difference),
                    difference.expected, first.expected == start ? ", which leaves it as it was," : "",
                    difference.actual, first.actual == start ? ", which leaves it as it was" : "",
                    counted(difference.count, "value differs", "values differ"), remark);
    find(verdictFor(explanation), *run.trial, detail, std::move(difference));
  }

  std::string describeAgreement() const {
    const FloatErrors& floats = result_.floats;
    std::string text =
        fmt::format("{} written to {:.200} in {}", counted(result_.valuesWritten, "value", "values"),
                    fmt::to_string(fmt::join(outputs_, ", ")), counted(result_.launches, "launch", "launches"));
    if (result_.valuesWritten == 0) text = counted(result_.launches, "launch", "launches");
    if (linesPrinted_ != 0) text += fmt::format(" and {} printed", counted(linesPrinted_, "line", "lines"));
    text += floats.count == 0 && reordered_.empty() ? ", bit for bit" : describeRounding(floats);
    if (!fusedDifferently_.empty())
      text += fmt::format("; {} compared without fused multiply-add, which the compilers place differently",
                          fmt::join(fusedDifferently_, ", "));
    if (!reordered_.empty())
      text += fmt::format("; the values of {} come in an order that atomics choose", fmt::join(reordered_, ", "));
    return text + (metExpectation_ ? "; both sides give what the launch file expects" : "");
  }

  const KernelHabits& habits_;
  std::span<const TrialRun> runs_;
  const JudgeOptions& options_;
  KernelVerdict result_;
  /// The one that is being compared.
  std::size_t region_ = 0;
  std::set<std::string> outputs_;
  std::set<std::string> fusedDifferently_;
  std::set<std::string> reordered_;
  std::size_t linesPrinted_ = 0;
  bool metExpectation_ = false;
};

} // namespace

bool TrialRun::needsEvidence() const {
  if (original.status != Status::Ran || port.status != Status::Ran) return false;
  const Snapshots memory(*this);
  for (std::size_t i = 0; i < trial->regions.size(); ++i)
    if (!trial->regions[i].expectation && memory.isCompared(*trial, i) &&
        !findMismatches(trial->regions[i].layout, memory.original[i], memory.port[i]).empty())
      return true;
  return false;
}

KernelVerdict judgeKernel(const KernelHabits& habits, std::span<const TrialRun> runs, const JudgeOptions& options) {
  return Judge(habits, runs, options).run();
}

std::string describeFailure(std::string_view side, const LaunchResult& result) {
  const std::string_view what = result.status == Status::Faulted    ? "faulted"
                                : result.status == Status::TimedOut ? "did not end"
                                : result.status == Status::Refused  ? "cannot be launched so"
                                                                    : "could not be run";
  return fmt::format("the {} {}: {}.{}{}", side, what, result.cause, result.cure.empty() ? "" : " ", result.cure);
}

} // namespace crosslane
