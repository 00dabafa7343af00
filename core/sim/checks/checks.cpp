#include "core/sim/checks/checks.h"

#include "core/sim/checks/block_checker.h"

#include <algorithm>
#include <utility>

namespace crosslane::sim {
namespace {

/// The bytes of a mixed rerun make numbers that are large and positive, both as integers and as floats.
constexpr unsigned firstMixedByte = 0x44, mixedByteCount = 53;

} // namespace

void Checks::run(const Kernel& kernel, const Launch& launch, Machine machine,
                 const std::function<void(Machine)>& runOn) {
  journal_.emplace(machine.memory, initialised_);
  strayReads_ = 0;
  machine.observe = [&](const Block& block) { return makeBlockChecker(*this, kernel, launch, block); };
  const auto start = std::chrono::steady_clock::now();
  try {
    runOn(machine);
  } catch (const Fault&) {
    reportSuspects();
    throw;
  }
  if (!suspects_.empty()) {
    // An undefined value may be a loop's bound.
    Launch limited = launch;
    limited.timeLimit = std::chrono::ceil<std::chrono::milliseconds>(10 * (std::chrono::steady_clock::now() - start) +
                                                                     std::chrono::seconds(5));
    if (resultsVary(kernel, limited, machine)) reportSuspects();
    suspects_.clear();
  }
  journal_.reset();
}

bool Checks::resultsVary(const Kernel& kernel, const Launch& launch, const Machine& machine) {
  const Journal::Pieces outcome = journal_->outcome();
  const std::string printed = machine.services.takeOutput();
  machine.services.print(printed);
  DeviceServices services(machine.memory);
  const auto isCopiedPadding = [&](std::byte value) { return strayReads_ == 0 && isUndefinedByte(value); };
  const bool varies = std::ranges::any_of(std::array{Rerun::Mixed, Rerun::Ones, Rerun::Zeros}, [&](Rerun rerun) {
    rerun_ = rerun;
    journal_->restore();
    try {
      runGrid(kernel, launch, {machine.memory, services, machine.observe, machine.hostThreads});
    } catch (const Fault&) {
      return true;
    }
    return services.takeOutput() != printed || !journal_->matches(outcome, isCopiedPadding);
  });
  rerun_ = Rerun::None;
  journal_->restore(outcome);
  return varies;
}

std::uint8_t Checks::undefinedByte(std::uint64_t where) const {
  if (rerun_ == Rerun::Mixed) return static_cast<std::uint8_t>(firstMixedByte + where * 37 % mixedByteCount);
  return rerun_ == Rerun::Ones ? 0xff : 0;
}

bool Checks::isUndefinedByte(std::byte value) const {
  const auto number = std::to_integer<unsigned>(value);
  return rerun_ == Rerun::Mixed ? number - firstMixedByte < mixedByteCount : number == undefinedByte(0);
}

void Checks::found(Defect defect, const std::string& place, const Error& description) {
  const std::scoped_lock lock(mutex_);
  if (isRerun() || reported_.contains({defect, place})) return;
  if (defect == Defect::Uninitialised || defect == Defect::InactiveLane) {
    suspects_.try_emplace({defect, place}, description);
    return;
  }
  reported_.emplace(defect, place);
  report_(description);
}

void Checks::reportSuspects() {
  for (const auto& [key, description] : std::exchange(suspects_, {})) {
    reported_.insert(key);
    report_(description);
  }
}

} // namespace crosslane::sim
