#pragma once

#include "core/sim/written_memory.h"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <shared_mutex>

namespace crosslane::sim {

/// A run of device memory. Device addresses are host addresses, so a checked access needs no translation.
struct Allocation {
  std::uint64_t address = 0;
  std::uint64_t size = 0;

  bool holds(std::uint64_t start, std::uint64_t length) const {
    return start - address <= size && length <= size - (start - address);
  }
};

/// What registers, stacks and shared memory start as. Zeros would hide a port that drops an initialisation.
inline constexpr std::byte undefinedByte{0xCD};
inline constexpr std::uint32_t undefinedWord = 0xCDCDCDCD;

inline std::byte* hostPointer(std::uint64_t address) { return reinterpret_cast<std::byte*>(address); }

/// Unused addresses after each allocation, so that an overrun does not land in a neighbour.
inline constexpr std::uint64_t allocationGap = std::uint64_t{16} << 20;

/// A device's global memory. Any thread may call it, but nothing is released while a kernel may still use it.
class GlobalMemory {
public:
  GlobalMemory() = default;
  ~GlobalMemory();
  GlobalMemory(const GlobalMemory&) = delete;
  GlobalMemory& operator=(const GlobalMemory&) = delete;

  /// Zero-filled and page-aligned. It costs system calls, so keep what each launch needs. Throws std::bad_alloc.
  /// It lies at `wish` if there is room there.
  std::uint64_t allocate(std::uint64_t size, std::uint64_t wish = 0);
  /// Lets kernels use memory that the caller owns, until release(). False where it overlaps an allocation.
  bool adopt(Allocation hostMemory);
  /// False where no allocation starts at the address.
  bool release(std::uint64_t address);

  std::optional<Allocation> find(std::uint64_t address) const;
  /// The allocation that holds all of the bytes. Throws an OutOfBounds Fault that names the nearest one.
  Allocation require(std::uint64_t address, std::uint64_t size) const;

  WrittenMemory written;

private:
  struct Entry {
    std::uint64_t size = 0;
    bool owned = true;
  };

  /// The last allocation that starts at or before the address.
  std::optional<Allocation> below(std::uint64_t address) const;

  mutable std::shared_mutex mutex_;
  std::map<std::uint64_t, Entry> entries_;
  /// The latest to be released, oldest first. Their addresses stay reserved, so that a stale pointer is known as one.
  std::deque<Allocation> freed_;
};

} // namespace crosslane::sim
