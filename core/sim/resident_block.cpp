#include "core/sim/resident_block.h"

#include "core/base/symbols.h"
#include "core/sim/fault.h"
#include "core/sim/places.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::sim {
namespace {

/// Short enough that a wave which spins on a flag lets the wave that sets it run.
constexpr std::uint32_t stepsPerTurn = 2048;

/// So that what depends on undefined shared memory shows as depending on the schedule.
constexpr std::byte undefinedByteInReverse{0x4B};

} // namespace

ResidentBlock::ResidentBlock(const Kernel& kernel, const Launch& launch, const Dispatch& dispatch,
                             const Block& surroundings)
    : kernel_(kernel), launch_(launch), block_(surroundings) {
  const Kernel::Traits& traits = kernel.traits();
  const std::size_t sharedBytes = traits.staticSharedBytes + launch.dynamicSharedBytes;
  shared_.resize(sharedBytes / sizeof(std::max_align_t) + 1);
  block_.shared = std::as_writable_bytes(std::span(shared_)).first(sharedBytes);
  block_.barriers = &barriers_;
  waves_.resize((launch.block.count() + traits.waveSize - 1) / traits.waveSize);
  for (auto& wave : waves_) wave = dispatch.makeWave();
}

void ResidentBlock::watch(std::unique_ptr<Observer> observer) {
  observer_ = std::move(observer);
  block_.observer = observer_.get();
}

void ResidentBlock::start(std::uint64_t number) {
  number_ = number;
  block_.index = launch_.grid.at(number);
  block_.repeatedPolls = 0;
  std::ranges::fill(block_.shared, launch_.reverseOrder ? undefinedByteInReverse : undefinedByte);
  barriers_.reset(waves_.size(), kernel_.traits().waveSize, block_.observer);
  if (observer_) observer_->blockStarted();
  for (std::uint32_t i = 0; i < waves_.size(); ++i) waves_[i]->start(block_, i);
}

bool ResidentBlock::runRound() {
  const auto ready = [&] { return barriers_.unfinished() & ~barriers_.waiting(); };
  // Waves that a barrier lets go during the round wait for the next, so that their order is always the same.
  const std::uint64_t turns = ready();
  for (unsigned i = 0; i < waves_.size(); ++i)
    if (const unsigned wave = launch_.reverseOrder ? waves_.size() - 1 - i : i; hasLane(turns, wave)) takeTurn(wave);
  if (barriers_.unfinished() != 0 && ready() == 0)
    throw Fault(Fault::Kind::Deadlock,
                fmt::format("deadlock in kernel {}: every wave waits at a barrier that cannot open{}",
                            shortName(kernel_.traits().symbol), describeWaves()),
                "Make every thread that a barrier counts reach it.");
  return barriers_.unfinished() != 0;
}

void ResidentBlock::takeTurn(unsigned wave) {
  block_.runningWave = wave;
  block_.wave = waves_[wave].get();
  try {
    if (waves_[wave]->run(stepsPerTurn) == Wave::State::Finished) barriers_.finish(wave);
  } catch (const Fault& fault) {
    throw Fault(fault.kind(), describeEvent(kernel_, launch_, block_, fault.lane(), fault.what()), fault.cure());
  }
}

std::string ResidentBlock::describeWaves() const {
  const auto stand = [&](unsigned wave) -> std::string {
    if (!hasLane(barriers_.unfinished(), wave)) return "finished";
    const std::string line = userLine(kernel_, waves_[wave]->callStack());
    return fmt::format("{} at {}{}`{}`", hasLane(barriers_.waiting(), wave) ? "waiting" : "running", line,
                       line.empty() ? "" : ", ", waves_[wave]->position());
  };
  const unsigned waveSize = kernel_.traits().waveSize;
  std::string text;
  for (unsigned first = 0, end = 0; first < waves_.size(); first = end) {
    const std::string place = stand(first);
    for (end = first + 1; end < waves_.size() && stand(end) == place;) ++end;
    text +=
        fmt::format("\n  block {}, {} (threads {} to {}): {}", coordinates(block_.index),
                    end - first == 1 ? fmt::format("wave {}", first) : fmt::format("waves {} to {}", first, end - 1),
                    first * waveSize, std::min<std::uint64_t>(end * waveSize, launch_.block.count()) - 1, place);
  }
  return text;
}

} // namespace crosslane::sim
