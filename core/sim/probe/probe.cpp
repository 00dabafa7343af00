#include "core/sim/probe/probe.h"

#include "core/sim/probe/steered_kernel.h"

#include <algorithm>

namespace crosslane::sim {
namespace {

constexpr std::uint64_t sectorBytes = 32;
constexpr std::uint64_t bankBytes = 4;
constexpr unsigned bankCount = 32;

/// The different pieces of memory, each of that size, that the lanes touch.
std::vector<std::uint64_t> piecesTouched(LaneMask lanes, const Access& access, const std::uint64_t* addresses,
                                         std::uint64_t size) {
  std::vector<std::uint64_t> pieces;
  forEachLane(lanes, [&](unsigned lane) {
    for (std::uint64_t piece = addresses[lane] / size; piece * size < addresses[lane] + access.size; ++piece)
      pieces.push_back(piece);
  });
  std::ranges::sort(pieces);
  pieces.erase(std::ranges::unique(pieces).begin(), pieces.end());
  return pieces;
}

/// A pass serves as many lanes as fill the banks once. Lanes that share a word do not conflict.
std::uint64_t bankConflicts(const Access& access, const std::uint64_t* addresses) {
  const unsigned lanesInPass =
      bankCount * bankBytes / std::clamp<std::uint64_t>(std::bit_ceil(access.size), bankBytes, 16);
  std::uint64_t conflicts = 0;
  for (unsigned first = 0; first < 64; first += lanesInPass) {
    std::array<unsigned, bankCount> words{};
    for (const std::uint64_t word :
         piecesTouched(access.lanes & firstLanes(lanesInPass) << first, access, addresses, bankBytes))
      ++words.at(word % bankCount);
    conflicts += std::max(std::ranges::max(words), 1U) - 1;
  }
  return conflicts;
}

class MemoryObserver final : public Observer {
public:
  MemoryObserver(Probe& probe, const Launch& launch, const Block& block)
      : probe_(probe), launch_(launch), block_(block) {}

  void accessed(Space space, const Access& access, const std::uint64_t* addresses) override {
    if (probe_.counting) probe_.counters.at(access.instruction).add(costOf(space, asFetched(access), addresses));
    if (space != Space::Global || access.kind == Access::Kind::Load) return;
    forEachLane(access.lanes, [&](unsigned lane) {
      if (probe_.watched - addresses[lane] < access.size)
        probe_.lastStore = {block_.index,
                            launch_.block.at(block_.runningWave * probe_.kernel->traits().waveSize + lane),
                            access.instruction};
    });
  }

private:
  /// Of a scalar load, only the bytes that the program must own are checked.
  Access asFetched(Access access) const {
    if (access.size % bankBytes == 1 && std::has_single_bit(access.lanes) &&
        probe_.kernel->instructionText(access.instruction).starts_with("s_load"))
      access.size = std::bit_ceil(std::max<std::uint32_t>(access.size, bankBytes));
    return access;
  }

  Probe& probe_;
  const Launch& launch_;
  const Block& block_;
};

/// Takes a wave through one instruction at a time, to see which lanes run each.
Wave::State countLanes(Wave& wave, std::uint32_t steps, std::vector<abi::Counters>& counters) {
  Wave::State state = wave.run(0);
  for (; state == Wave::State::Running && steps > 0; --steps) {
    if (const std::vector<std::uint32_t> stack = wave.callStack(); !stack.empty() && stack.front() < counters.size())
      counters[stack.front()].activeLanes += std::popcount(wave.activeLanes());
    state = wave.run(1);
  }
  return state;
}

} // namespace

abi::Counters costOf(Space space, const Access& access, const std::uint64_t* addresses) {
  if (space == Space::Shared) return {.bankConflicts = bankConflicts(access, addresses)};
  const std::uint64_t bytes = std::uint64_t{access.size} * std::popcount(access.lanes);
  const std::uint64_t unit = access.size % bankBytes == 0 ? bankBytes : 1;
  const std::uint64_t distinctBytes = unit * piecesTouched(access.lanes, access, addresses, unit).size();
  return {.bytesRead = access.kind != Access::Kind::Store ? bytes : 0,
          .bytesWritten = access.kind != Access::Kind::Load ? bytes : 0,
          .sectors = piecesTouched(access.lanes, access, addresses, sectorBytes).size(),
          .idealSectors = (distinctBytes + sectorBytes - 1) / sectorBytes};
}

void Probe::run(const Kernel& launched, const Launch& launch, Machine machine) {
  kernel = &launched;
  counters.assign(launched.traits().instructionCount, {});
  lastStore.reset();
  if (counting || watched != 0) {
    machine.hostThreads = 1;
    machine.observe = [&](const Block& block) { return std::make_unique<MemoryObserver>(*this, launch, block); };
  }
  const SteeredKernel stepped(
      launched, [&](Wave& wave, const Block&, std::uint32_t turn) { return countLanes(wave, turn, counters); });
  Launch steps = launch;
  steps.stepping |= counting;
  const LaunchCounts counts = runGrid(counting ? stepped : launched, steps, machine);
  for (std::size_t i = 0; i < counters.size(); ++i) counters[i].executions = counts.executions[i];
}

} // namespace crosslane::sim
