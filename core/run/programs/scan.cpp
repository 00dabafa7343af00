#include "core/run/programs/scan.h"

#include "core/base/symbols.h"
#include "core/run/programs/pointers.h"
#include "core/run/programs/replay.h"
#include "core/run/programs/reshaping.h"

#include <fmt/core.h>

#include <deque>
#include <numeric>
#include <utility>

namespace crosslane {
namespace {

constexpr std::size_t doubtfulPerKernel = 3;
/// A few values may be whichever thread came first. More, and nothing is shown of the buffer.
constexpr std::size_t maxUnstableValues = 16;
/// After rounding differences, floats this close may have drifted apart by no fault of the port's.
constexpr double driftLimit = 0.01;

/// The same memory in the original, the port, and the original's two further runs, which may be missing.
using Copies = std::array<std::string, 4>;

class Scanner {
public:
  Scanner(const ScanInputs& inputs, const Sides& sides, const VerifyRequest& request)
      : sides_(sides), request_(request), original_(inputs.original.trace()), port_(inputs.port.trace()),
        fill_(static_cast<char>(inputs.original.fill)), asksAboutDevice_(inputs.original.asksAboutDevice) {
    if (inputs.reversed == nullptr) return;
    others_.push_back(inputs.plain->trace());
    others_.push_back(inputs.reversed->trace());
  }

  Scan run() {
    for (; !scan_.parting; ++launch_) {
      const std::optional<TracedLaunch> ours = original_.nextLaunch();
      const std::optional<TracedLaunch> theirs = port_.nextLaunch();
      followWithOthers(ours);
      compareCopies();
      if (!ours && !theirs) break;
      compareLaunch(ours, theirs);
    }
    compareLastCopies();
    // Only a later copy to the host shows that the final results agree.
    if (!scan_.parting && hint_ && (!asksAboutDevice_ || scan_.copies == copiesBeforeHint_))
      scan_.parting = Parting{Verdict::NotShown, {}, {}, hint_->detail, hint_->difference};
    return std::move(scan_);
  }

private:
  enum class Stage { Inputs, Outputs, Copy };

  struct Counterpart {
    std::shared_ptr<Allocation> port;
    /// Of both, when they were last compared.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> versions;
  };
  struct PendingCopy {
    Place source;
    Copies bytes;
  };
  struct CopyQueues {
    std::deque<PendingCopy> original;
    std::deque<TracedCopy> port;
  };

  /// Why a right port, too, may part from the original here. Empty where it may not.
  std::string excuse() const {
    if (orderMatters_ || scan_.reordered || !scan_.unstable.empty())
      return " The original's own results depend on the order of its threads.";
    return asksAboutDevice_ && !scan_.reshaped.empty() ? " The program asks about its device." : "";
  }

  void part(bool isCertain, const std::string& detail, std::optional<Difference> difference = {}) {
    if (!scan_.parting)
      scan_.parting = Parting{isCertain && excuse().empty() ? Verdict::Differ : Verdict::NotShown,
                              {},
                              {},
                              detail + (scan_.reshaped.empty() ? "" : " Before that, " + scan_.reshaped) +
                                  (isCertain ? excuse() : ""),
                              std::move(difference)};
  }

  void followWithOthers(const std::optional<TracedLaunch>& ours) {
    for (TraceReader& other : others_) {
      const std::optional<TracedLaunch> theirs = other.nextLaunch();
      orderMatters_ |= theirs.has_value() != ours.has_value() || (ours && ours->symbol != theirs->symbol) ||
                       other.copies.size() != original_.copies.size();
    }
    if (orderMatters_) others_.clear();
  }

  void compareLaunch(const std::optional<TracedLaunch>& ours, const std::optional<TracedLaunch>& theirs) {
    const KernelInfo* kernel = ours ? &kernelOf(*ours, sides_.originalInventory) : nullptr;
    const KernelInfo* ported = theirs ? &kernelOf(*theirs, sides_.portInventory) : nullptr;
    const auto pair = std::ranges::find(sides_.pairing.kernels(), kernel, &KernelPair::original);
    if (kernel == nullptr || ported == nullptr || pair->port != ported) {
      const auto name = [](const KernelInfo* launched) {
        return launched != nullptr ? shortName(launched->symbol) : "missing";
      };
      return part(
          !scan_.rounded && !asksAboutDevice_,
          fmt::format("launch {} is {} in the original and {} in the port.", launch_ + 1, name(kernel), name(ported)));
    }
    kernel_ = &*pair;
    if (!pair->obstacle.empty())
      return part(false, fmt::format("{} cannot be compared: {}.", pair->name, pair->obstacle));

    noteReshaping(*ours, *theirs);
    const Reached reached = followPointers(original_, *ours, *kernel, sides_.originalInventory);
    pairAllocations(reached, *theirs);
    for (const auto& allocation : reached.allocations) compareAllocation(*allocation, Stage::Inputs);
    if (scan_.parting) return;

    const auto changes = [&] {
      return std::accumulate(reached.allocations.begin(), reached.allocations.end(), std::uint64_t{0},
                             [](std::uint64_t sum, const auto& one) { return sum + one->version; });
    };
    const std::uint64_t before = changes();
    for (TraceReader& other : others_) other.finishLaunch();
    if (!original_.finishLaunch())
      return part(false, fmt::format("the original faulted in launch {} ({}).", launch_ + 1, pair->name));
    if (!port_.finishLaunch()) {
      part(true, fmt::format("the port did not finish launch {} ({}).", launch_ + 1, pair->name));
    } else {
      KernelTally& tally = scan_.kernels[pair->name];
      ++tally.launches;
      tally.writingLaunches += changes() != before ? 1 : 0;
      for (const auto& allocation : reached.allocations) compareAllocation(*allocation, Stage::Outputs);
    }
    if (!scan_.parting) return;
    scan_.parting->launch = launch_;
    scan_.parting->kernel = pair->name;
  }

  /// Another shape is no fault in itself: a port may be tuned, and a program may size its grid to the GPU.
  void noteReshaping(const TracedLaunch& ours, const TracedLaunch& theirs) {
    if (!scan_.reshaped.empty()) return;
    const std::string change = describeReshaping(*kernel_->original, original_, ours, theirs, scan_.rounded);
    if (!change.empty()) scan_.reshaped = fmt::format("launch {} ({}) had {}.", launch_ + 1, kernel_->name, change);
  }

  void join(const Allocation& ours, const std::shared_ptr<Allocation>& theirs) {
    if (Counterpart& counterpart = counterparts_[ours.number]; counterpart.port != theirs) counterpart = {theirs};
    originalNumbers_[theirs->number] = ours.number;
  }

  void pairAllocations(const Reached& reached, const TracedLaunch& theirs) {
    std::erase_if(counterparts_,
                  [&](const auto& entry) { return !original_.allocationsByNumber.contains(entry.first); });
    for (const auto& [name, variable] : original_.variables)
      if (const auto found = port_.variables.find(name); found != port_.variables.end()) join(*variable, found->second);
    for (const Link& link : reached.links) {
      const auto holder = link.holder ? counterparts_.find(link.holder->number) : counterparts_.end();
      const std::string_view bytes = !link.holder ? theirs.arguments
                                     : holder != counterparts_.end()
                                         ? std::string_view(port_.bytesOf(*holder->second.port))
                                         : "";
      if (link.offset + sizeOf(Scalar::Pointer) > bytes.size()) continue;
      const Place target = port_.resolve(loadBits(Scalar::Pointer, bytes, link.offset));
      const bool isAlike = target.allocation && target.offset == link.target.offset;
      if (isAlike && (link.isDeclared || (!counterparts_.contains(link.target.allocation->number) &&
                                          !originalNumbers_.contains(target.allocation->number))))
        join(*link.target.allocation, target.allocation);
      else if (!link.holder && link.isDeclared)
        part(true,
             fmt::format(
                 "in launch {} ({}), {} points to offset {} of its buffer in the original, and elsewhere in the port.",
                 launch_ + 1, kernel_->name, link.name, link.target.offset));
    }
  }

  std::string neutral(const TraceReader& trace, const Layout& layout, std::string bytes) const {
    neutraliseAddresses(layout, bytes, [&](std::uint64_t address) -> std::optional<std::uint64_t> {
      const Place place = trace.resolve(address);
      if (!place.allocation) return std::nullopt;
      const bool isPaired = &trace == &port_ ? originalNumbers_.contains(place.allocation->number)
                                             : counterparts_.contains(place.allocation->number);
      if (!isPaired) return addressElsewhere;
      return neutralAddress(&trace == &port_ ? originalNumbers_.at(place.allocation->number) : place.allocation->number,
                            place.offset);
    });
    return bytes;
  }

  void compareAllocation(Allocation& ours, Stage stage) {
    if (scan_.parting) return;
    const auto found = counterparts_.find(ours.number);
    if (found == counterparts_.end()) {
      const bool isUsed = !ours.symbol.empty() &&
                          std::ranges::any_of(kernel_->original->habits.variables, [&](const std::string& symbol) {
                            return variableName(symbol) == ours.name;
                          });
      const bool isWritten = stage == Stage::Outputs && ours.version != unpairedVersions_[ours.number];
      if (isWritten && ours.symbol.empty())
        part(false, fmt::format("{} writes through {}, which leads elsewhere in the port.", kernel_->name, ours.name));
      if (isWritten && isUsed)
        part(false,
             fmt::format("{} writes the variable {}, and the port has none of that name.", kernel_->name, ours.name));
      unpairedVersions_[ours.number] = ours.version;
      return;
    }
    Allocation& theirs = *found->second.port;
    const std::pair versions(ours.version, theirs.version);
    if (std::exchange(found->second.versions, versions) == versions || original_.bytesOf(ours) == port_.bytesOf(theirs))
      return;
    Copies copies{neutral(original_, ours.layout, ours.bytes), neutral(port_, ours.layout, theirs.bytes)};
    for (std::size_t i = 0; i < others_.size(); ++i)
      if (const auto same = others_[i].allocationsByNumber.find(ours.number);
          same != others_[i].allocationsByNumber.end() && same->second->size == ours.size)
        copies.at(2 + i) = neutral(others_[i], ours.layout, others_[i].bytesOf(*same->second));
    compare(ours.name, ours.layout, std::move(copies), stage);
  }

  /// Copies from one allocation are paired in order. Those from memory that no kernel of the user's has been given
  /// are paired by size.
  void compareCopies() {
    const auto key = [](std::optional<std::size_t> number, const TracedCopy& copy) {
      return std::pair(number.has_value(), number.value_or(copy.bytes.size()));
    };
    for (std::size_t i = 0; i < original_.copies.size(); ++i) {
      TracedCopy& copy = original_.copies[i];
      const bool isPaired = copy.source.allocation && counterparts_.contains(copy.source.allocation->number);
      CopyQueues& queues = copies_[key(isPaired ? std::optional(copy.source.allocation->number) : std::nullopt, copy)];
      const Layout layout = layoutAt(copy.source);
      PendingCopy& pending =
          queues.original.emplace_back(PendingCopy{copy.source, {neutral(original_, layout, std::move(copy.bytes))}});
      for (std::size_t other = 0; other < others_.size(); ++other)
        if (std::string& bytes = others_[other].copies[i].bytes; bytes.size() == pending.bytes[0].size())
          pending.bytes.at(2 + other) = neutral(others_[other], layout, std::move(bytes));
    }
    for (TracedCopy& copy : port_.copies) {
      const auto number =
          copy.source.allocation ? originalNumbers_.find(copy.source.allocation->number) : originalNumbers_.end();
      copies_[key(number != originalNumbers_.end() ? std::optional(number->second) : std::nullopt, copy)]
          .port.push_back(std::move(copy));
    }
    original_.copies.clear();
    port_.copies.clear();
    for (TraceReader& other : others_) other.copies.clear();
    for (auto& [which, queues] : copies_)
      if (which.first || original_.otherLaunches.empty()) drain(queues, true);
    std::erase_if(copies_,
                  [](const auto& entry) { return entry.second.original.empty() && entry.second.port.empty(); });
  }

  /// Two libraries make different copies of their own, and those are small.
  void compareLastCopies() {
    constexpr std::size_t libraryCopyBytes = 16;
    const bool onlyGraphs = original_.otherLaunches.size() == 1 && original_.otherLaunches.contains("");
    for (auto& [which, queues] : copies_) {
      const bool mayBeLibrarys = !which.first && !original_.otherLaunches.empty();
      const bool isUsers = which.second > libraryCopyBytes || onlyGraphs;
      if (mayBeLibrarys && isUsers && queues.original.size() == queues.port.size()) drain(queues, false);
      if (mayBeLibrarys && !isUsers)
        scan_.copiesLeftOut += queues.original.size();
      else if (!queues.original.empty())
        part(!scan_.rounded && !mayBeLibrarys,
             fmt::format("the original copies {} bytes of {} to the host, and the port does not.",
                         queues.original.front().bytes[0].size(), nameOf(queues.original.front().source)));
    }
  }

  static Layout layoutAt(const Place& place) {
    return place.allocation ? layoutFrom(place.allocation->layout, place.offset) : Layout::of(Scalar::U8);
  }
  static std::string nameOf(const Place& place) {
    return place.allocation && !place.allocation->name.empty() ? place.allocation->name : "memory";
  }

  void drain(CopyQueues& queues, bool isTyped) {
    for (; !scan_.parting && !queues.original.empty() && !queues.port.empty();
         queues.original.pop_front(), queues.port.pop_front()) {
      PendingCopy& ours = queues.original.front();
      const TracedCopy& theirs = queues.port.front();
      ++scan_.copies;
      if (ours.bytes[0].size() != theirs.bytes.size())
        return part(!scan_.rounded, fmt::format("the original copies {} bytes of {} to the host, and the port {}.",
                                                ours.bytes[0].size(), nameOf(ours.source), theirs.bytes.size()));
      const Layout layout = layoutAt(ours.source);
      ours.bytes[1] = neutral(port_, layout, theirs.bytes);
      compare(nameOf(ours.source), layout, std::move(ours.bytes), Stage::Copy);
      // Bytes of an unknown type may be floats that two libraries round differently.
      if (scan_.parting && !isTyped) scan_.parting->verdict = Verdict::NotShown;
    }
  }

  bool variesByItself(const Explained& explained, const Copies& copies) const {
    return explained.mismatches.size() <= maxUnstableValues &&
           std::ranges::all_of(explained.mismatches, [&](const Mismatch& value) {
             return loadBits(value.field->type, copies[2], value.offset) !=
                    loadBits(value.field->type, copies[3], value.offset);
           });
  }

  void compare(const std::string& name, const Layout& layout, Copies copies, Stage stage) {
    const bool approximates = kernel_ != nullptr && kernel_->original->habits.approximates;
    // The zero byte makes it differ from memory that is still unwritten, where no difference would be rounding.
    const std::string unwritten = std::string(copies[0].size(), fill_) + '\0';
    const Explained explained = explain({&layout,
                                         unwritten,
                                         copies[0],
                                         copies[1],
                                         {copies[2], copies[3]},
                                         request_.tolerance,
                                         request_.exact,
                                         approximates,
                                         true,
                                         kernel_ != nullptr && kernel_->original->habits.choosesSignOfZero});
    const Explanation explanation = explained.explanation;
    if (explanation == Explanation::NoMismatch) return;
    if (explanation == Explanation::Reordered) {
      scan_.reordered = true;
      // A replay also sees whether buffers that move together still do.
      if (stage == Stage::Outputs && scan_.reshaped.empty()) doubt(false);
      return;
    }
    Difference difference = describeMismatches(name, layout, explained.mismatches, copies[0], copies[1]);
    if (explanation == Explanation::Schedule && variesByItself(explained, copies)) {
      scan_.unstable.insert(placeOf(difference));
      return;
    }
    const bool isSmall = explanation != Explanation::Wrong && explanation != Explanation::Schedule;
    if (isSmall && stage == Stage::Outputs && scan_.reshaped.empty()) return noteRounding(explained);
    if (isSmall && (scan_.rounded || explanation == Explanation::Rounding)) {
      scan_.rounded = true;
      return;
    }

    const std::string when =
        stage == Stage::Copy
            ? fmt::format("in a copy to the host after launch {}", launch_)
            : fmt::format("{} launch {} ({})", stage == Stage::Inputs ? "before" : "after", launch_ + 1, kernel_->name);
    const std::string detail = fmt::format("{}, {} is {} in the original and {} in the port; {} there.", when,
                                           placeOf(difference), difference.expected, difference.actual,
                                           counted(difference.count, "value differs", "values differ"));
    // With another shape, partial results may differ while the final ones do not.
    if (!scan_.reshaped.empty() && stage != Stage::Copy) {
      if (hint_) return;
      hint_ = Parting{.detail = detail + " Before that, " + scan_.reshaped, .difference = std::move(difference)};
      copiesBeforeHint_ = scan_.copies;
      return;
    }
    const bool mayHaveDrifted =
        scan_.rounded && explained.floats.count >= difference.count && explained.floats.maxRelative < driftLimit;
    const char* cause = mayHaveDrifted ? " Earlier differences of rounding may have grown to that." : "";
    if (explanation == Explanation::Schedule)
      cause = stage == Stage::Outputs ? " The original itself gives other values there when its threads run in another "
                                        "order: `crosslane run --check` finds races."
                                      : " The original itself gives other values there from one run to the next: look "
                                        "for a seed that varies, or for a race with `crosslane run --check`.";
    part(explanation != Explanation::Schedule && !mayHaveDrifted, detail + cause, std::move(difference));
  }

  void noteRounding(const Explained& explained) {
    scan_.rounded = true;
    scan_.kernels[kernel_->name].floats.add(explained.floats);
    doubt(explained.explanation != Explanation::Rounding);
  }

  void doubt(bool needsReplay) {
    if (doubts_[{kernel_, needsReplay}]++ < doubtfulPerKernel) scan_.doubtful[launch_] |= needsReplay;
  }

  const Sides& sides_;
  const VerifyRequest& request_;
  TraceReader original_;
  TraceReader port_;
  std::vector<TraceReader> others_;
  char fill_;
  bool asksAboutDevice_;

  Scan scan_;
  std::size_t launch_ = 0;
  const KernelPair* kernel_ = nullptr;
  /// Under another schedule the original makes other launches or copies.
  bool orderMatters_ = false;
  /// The first difference in memory between launches of different shapes.
  std::optional<Parting> hint_;
  std::size_t copiesBeforeHint_ = 0;
  /// By the number of the original's allocation, and the reverse.
  std::map<std::size_t, Counterpart> counterparts_;
  std::map<std::size_t, std::size_t> originalNumbers_;
  std::map<std::size_t, std::uint64_t> unpairedVersions_;
  std::map<std::pair<bool, std::size_t>, CopyQueues> copies_;
  std::map<std::pair<const KernelPair*, bool>, std::size_t> doubts_;
};

} // namespace

Scan scanRecordings(const ScanInputs& inputs, const Sides& sides, const VerifyRequest& request) {
  return Scanner(inputs, sides, request).run();
}

} // namespace crosslane
