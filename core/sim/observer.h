#pragma once

#include "core/sim/lanes.h"

#include <optional>

namespace crosslane::sim {

enum class Space : std::uint8_t { Global, Shared };

/// What one instruction asks of memory.
struct Access {
  enum class Kind : std::uint8_t { Load, Store, Atomic };

  Kind kind = Kind::Load;
  /// Numbered as in Block::executionCounts.
  std::uint32_t instruction = 0;
  /// Not empty.
  LaneMask lanes = 0;
  /// Bytes for each lane.
  std::uint32_t size = 4;
  /// A power of two. An address that is no multiple of it faults.
  std::uint32_t alignment = 1;
  /// Volatile, relaxed, acquire or release: meant to be seen by other threads, and so no race.
  bool ordered = false;
};

/// A wave's arrival at one of its block's barriers.
struct Arrival {
  static constexpr unsigned barrierCount = 16;

  std::uint32_t instruction = 0;
  /// The lanes that execute it. The wave counts whole, whichever they are.
  LaneMask lanes = 0;
  unsigned barrier = 0;
  /// How many threads the barrier waits for; 0 for all that have not finished.
  std::uint32_t threads = 0;
  /// The lanes whose predicate is true, for a barrier that counts them.
  std::optional<LaneMask> votes;
  /// False for `bar.arrive`, after which the wave runs on.
  bool waits = true;
};

/// What lanes do about their asynchronous copies to shared memory.
enum class CopyStage : std::uint8_t {
  /// The last shared store was one.
  Started,
  /// Those started since the last time become a group.
  Committed,
  /// All but some of the newest groups have arrived.
  Awaited,
};

/// Watches one block at a time, for checks and profiles. Instruction sets call only the first three.
class Observer {
public:
  virtual ~Observer() = default;

  /// The lanes synchronised with each other, as in `bar.warp.sync` or `shfl.sync`. Lock-step waves need not say so.
  virtual void lanesMet(LaneMask /*lanes*/) {}
  /// A shuffle has `lane` read `source`, which takes no part. Returns the value that it gets.
  virtual std::uint32_t readInactiveLane(std::uint32_t /*instruction*/, unsigned /*lane*/, unsigned /*source*/) {
    return 0;
  }
  virtual void copiesReached(CopyStage /*stage*/, LaneMask /*lanes*/, std::uint64_t /*groupsLeft*/) {}

  virtual void blockStarted() {}
  /// Before the access, which is within bounds. The addresses are indexed by lane.
  virtual void accessed(Space space, const Access& access, const std::uint64_t* addresses) = 0;
  /// After a piece of a shared store, with the lanes that changed what was there.
  virtual void storedShared(unsigned /*offset*/, unsigned /*size*/, LaneMask /*changed*/) {}
  virtual void arrived(const Arrival& /*arrival*/) {}
  /// Bit i of `waves` is set where wave i had arrived.
  virtual void barrierOpened(unsigned /*barrier*/, std::uint64_t /*waves*/) {}
};

} // namespace crosslane::sim
