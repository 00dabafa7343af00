#pragma once

#include "core/sim/checks/initialised_memory.h"

#include <functional>
#include <mutex>
#include <vector>

namespace crosslane::sim {

/// What a launch overwrites in global memory, so that it can run again from the same start.
class Journal {
public:
  struct Piece {
    std::vector<std::byte> bytes;
    /// Empty for memory that is not tracked.
    std::vector<std::uint8_t> marks;
  };
  /// By address.
  using Pieces = std::map<std::uint64_t, Piece>;

  static constexpr std::uint64_t pieceBytes = 4096;

  Journal(const GlobalMemory& memory, const InitialisedMemory& initialised)
      : memory_(memory), initialised_(initialised) {}

  /// Before a store, from any thread. Returns the piece around the address, which need not be kept again.
  Allocation keep(std::uint64_t address);

  /// What the pieces hold now.
  Pieces outcome() const;
  /// Memory becomes as it was at the start, and then as the outcome says.
  void restore(const Pieces& outcome = {}) const;
  /// Whether memory is as the outcome says, leaving aside bytes that were never written, or whose values are excused.
  bool matches(const Pieces& outcome, const std::function<bool(std::byte)>& isExcused) const;

private:
  Piece read(std::uint64_t address, std::uint64_t size) const;
  /// A launch's own memory, such as its printf buffer, goes with it.
  bool lasts(std::uint64_t address) const { return memory_.find(address).has_value(); }

  const GlobalMemory& memory_;
  const InitialisedMemory& initialised_;
  std::mutex mutex_;
  Pieces start_;
};

} // namespace crosslane::sim
