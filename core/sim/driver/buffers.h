#pragma once

#include "core/sim/checks/initialised_memory.h"
#include "core/sim/driver/queues.h"

namespace crosslane::sim {

/// Numbered as both vendors number them.
enum class MemoryType { Unregistered, Host, Device, Managed };
enum class CopyKind { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Default };

/// The bytes in a row, the rows in a slice, and the slices.
struct Extent {
  std::size_t width = 0;
  std::size_t height = 1;
  std::size_t depth = 1;
};

/// Where rows lie in memory.
struct Rows {
  const void* start = nullptr;
  std::size_t pitch = SIZE_MAX;
  std::size_t slicePitch = 0;
};

/// The memory that a program allocates, copies and fills.
class Buffers {
public:
  struct Buffer {
    MemoryType type = MemoryType::Unregistered;
    std::size_t size = 0;
    unsigned flags = 0;
    /// The program's own memory, which it registered.
    bool adopted = false;
  };

  /// `initialised` is null unless checks are on.
  Buffers(GlobalMemory& memory, InitialisedMemory* initialised) : memory_(memory), initialised_(initialised) {}

  /// Null for no bytes.
  void* allocate(std::size_t size, MemoryType type, unsigned flags = 0);
  void adopt(void* pointer, std::size_t size, unsigned flags);
  /// Refuses a pointer that does not start a buffer which `accepts`. Null is no error.
  void release(const void* pointer, bool (*accepts)(const Buffer&), Status otherwise = Status::InvalidValue);
  void releaseAll();

  /// A program's memory lies where nothing else does in any process, so that a tool can put it back there. This is for
  /// that tool.
  void leaveProgramsAddresses() { firstAddress_ = 0; }

  /// The one that holds the address. A module's variables count as device memory.
  Buffer describe(const void* pointer) const;
  std::size_t deviceBytes() const { return deviceBytes_; }

  /// Each checks its arguments now.
  Operation copy(Rows target, Rows source, Extent extent, CopyKind kind);
  Operation fill(Rows target, Extent extent, std::uint32_t value, unsigned valueSize);

private:
  /// Whether the device knows the memory. Refuses rows that run past its end.
  bool isKnown(Rows rows, Extent extent) const;
  void noteWritten(Rows rows, Extent extent);

  GlobalMemory& memory_;
  InitialisedMemory* initialised_;
  std::map<std::uint64_t, Buffer> buffers_;
  std::size_t deviceBytes_ = 0;
  /// No everyday number looks like them, and an address of one side's is none of the other's.
  std::uint64_t firstAddress_ = vendor.isCuda ? 0x2d3b'4000'0000 : 0x3d3b'4000'0000;
  std::uint64_t addressesUsed_ = 0;
};

inline std::uint64_t addressOf(const void* pointer) { return reinterpret_cast<std::uint64_t>(pointer); }

} // namespace crosslane::sim
