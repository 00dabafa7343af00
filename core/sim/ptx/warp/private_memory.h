#pragma once

#include "core/sim/memory.h"
#include "core/sim/ptx/code.h"

namespace crosslane::sim::nvptx {

/// The stack of each lane of a warp: `.local` variables, and the parameters of calls.
class PrivateMemory {
public:
  static constexpr std::uint32_t frameAlignment = 64;
  /// For each lane, as on a GPU.
  static constexpr std::uint64_t mostBytes = 512 << 10;

  /// Grows each lane's to at least this size.
  void reserve(std::uint64_t bytes);
  /// Throws a Fault for bytes that are outside it, or not aligned to their size.
  std::byte* at(unsigned lane, std::uint64_t address, std::uint32_t size) {
    if (!Allocation{0, bytesPerLane_}.holds(address, size) || (address & (size - 1)) != 0) refuse(lane, address, size);
    return &bytes_[lane * bytesPerLane_ + address];
  }

private:
  [[noreturn]] void refuse(unsigned lane, std::uint64_t address, std::uint32_t size) const;

  std::vector<std::byte> bytes_;
  std::uint64_t bytesPerLane_ = 0;
};

} // namespace crosslane::sim::nvptx
