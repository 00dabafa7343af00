#pragma once

#include "core/base/dim3.h"
#include "core/sim/memory.h"
#include "core/sim/observer.h"

#include <array>
#include <optional>
#include <span>
#include <utility>

namespace crosslane::sim {

class Barriers;
class DeviceServices;
class Wave;

/// Generic (flat) addresses of shared and of private memory are these plus a 32-bit offset. No host address is.
inline constexpr std::uint64_t sharedWindow = std::uint64_t{1} << 56;
inline constexpr std::uint64_t privateWindow = std::uint64_t{2} << 56;

struct BarrierVotes {
  std::uint32_t yes = 0;
  std::uint32_t threads = 0;
};

/// What the waves of one running block share. One host thread runs them all, in turns.
struct Block {
  Dim3 index;
  /// Static, then dynamic shared memory.
  std::span<std::byte> shared;
  /// Indexed by instruction; a wave adds one each time that it executes it.
  std::span<std::uint64_t> executionCounts;
  GlobalMemory* memory = nullptr;
  DeviceServices* services = nullptr;
  /// Null unless checks or a profile are on.
  Observer* observer = nullptr;

  /// The running wave arrives. If it waits, it then returns Wave::State::AtBarrier.
  void arrive(const Arrival& arrival) const;
  /// At the barrier that the running wave last waited at.
  BarrierVotes votes() const;

  /// Fetches ahead of a global access at `address`: a few turns of the wave's own loop on, or else what a later wave
  /// will want. One host instruction serves every stream, which hides their strides from the host's own prefetcher.
  [[gnu::always_inline]] void prefetch(unsigned stream, std::uint64_t address, unsigned bytes) {
    constexpr std::uint64_t turnsAhead = 6, forLaterWaves = 1024, cacheLine = 64;
    const Visit last = std::exchange(lastVisit[stream % lastVisit.size()], {wave, address});
    const std::uint64_t ahead = address + (last.wave == wave ? turnsAhead * (address - last.address) : forLaterWaves);
    for (unsigned offset = 0; offset < bytes; offset += cacheLine) __builtin_prefetch(hostPointer(ahead + offset));
  }

  // The rest is the machine's, and access.h's.
  std::uint32_t runningWave = 0;
  const Wave* wave = nullptr;
  Barriers* barriers = nullptr;
  /// Whether other host threads run blocks of this grid.
  bool parallel = false;
  bool wroteGlobal = false;
  /// A wave that keeps reading one global address, in a way that sees others' writes, is waiting for another block.
  std::uint32_t repeatedPolls = 0;
  std::array<std::uint64_t, 32> lastPolled{};
  /// Where an instruction last went, which is nearly always where it goes next. Those that write get theirs from
  /// WrittenMemory::open().
  Allocation& lastBounds(unsigned instruction, bool writes) {
    return bounds[writes ? 1 : 0][instruction % bounds[0].size()];
  }
  std::array<std::array<Allocation, 128>, 2> bounds{};
  struct Visit {
    const Wave* wave = nullptr;
    std::uint64_t address = 0;
  };
  std::array<Visit, 128> lastVisit{};
};

} // namespace crosslane::sim
