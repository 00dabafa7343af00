#pragma once

#include "core/base/error.h"
#include "core/sim/checks/journal.h"
#include "core/sim/machine.h"

#include <atomic>
#include <functional>
#include <mutex>
#include <set>

namespace crosslane::sim {

/// What `--check` adds: races on shared memory, reads of uninitialised memory, barriers in divergent code and shuffles
/// from inactive lanes. None of them stops a kernel.
///
/// Correct programs read undefined values and then drop them. So a launch that reads any is run again with others in
/// their place, and the reads are reported only if its results change. Padding may be copied into the results.
class Checks {
public:
  enum class Defect { Race, Uninitialised, DivergentBarrier, InactiveLane };

  /// `report` is called by one thread at a time, once for each kind of defect on a line.
  explicit Checks(std::function<void(const Error&)> report) : report_(std::move(report)) {}

  InitialisedMemory& initialised() { return initialised_; }
  /// Has `runOn` run the launch on the machine, watched. Throws what that throws.
  void run(const Kernel& kernel, const Launch& launch, Machine machine, const std::function<void(Machine)>& runOn);

  // The rest is for the blocks' checkers.

  /// `place` tells defects apart.
  void found(Defect defect, const std::string& place, const Error& description);
  /// Those of undefined values that are no struct's padding.
  void countStrayReads(int change) {
    if (change != 0) strayReads_ += change;
  }
  Journal& journal() { return *journal_; }
  bool isRerun() const { return rerun_ != Rerun::None; }
  /// What an undefined byte holds in a rerun, and otherwise 0. `where` tells bytes apart.
  std::uint8_t undefinedByte(std::uint64_t where) const;

private:
  enum class Rerun { None, Zeros, Ones, Mixed };

  /// Memory is left as it is.
  bool resultsVary(const Kernel& kernel, const Launch& launch, const Machine& machine);
  bool isUndefinedByte(std::byte value) const;
  void reportSuspects();

  std::function<void(const Error&)> report_;
  InitialisedMemory initialised_;
  std::optional<Journal> journal_;
  Rerun rerun_ = Rerun::None;
  std::atomic<std::int64_t> strayReads_ = 0;
  std::mutex mutex_;
  std::set<std::pair<Defect, std::string>> reported_;
  /// This launch's reads of undefined values.
  std::map<std::pair<Defect, std::string>, Error> suspects_;
};

} // namespace crosslane::sim
