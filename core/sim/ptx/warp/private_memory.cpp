#include "core/sim/ptx/warp/private_memory.h"

#include "core/sim/fault.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::sim::nvptx {

void PrivateMemory::reserve(std::uint64_t bytes) {
  if (bytes <= bytesPerLane_) return;
  bytes = std::max(bytes, 2 * bytesPerLane_);
  std::vector<std::byte> grown(laneCount * bytes, undefinedByte);
  for (unsigned lane = 0; lane < laneCount; ++lane)
    std::copy_n(bytes_.data() + lane * bytesPerLane_, bytesPerLane_, &grown[lane * bytes]);
  bytes_ = std::move(grown);
  bytesPerLane_ = bytes;
}

void PrivateMemory::refuse(unsigned lane, std::uint64_t address, std::uint32_t size) const {
  if (address % size != 0)
    throw Fault(Fault::Kind::Misaligned,
                fmt::format("misaligned access of {} bytes at offset {} of local memory", size, address),
                "Align the variable to the size of the access.")
        .inLane(lane);
  throw Fault(Fault::Kind::OutOfBounds,
              fmt::format("out-of-bounds access of {} bytes at offset {} of {} bytes of local memory", size,
                          static_cast<std::int32_t>(address), bytesPerLane_),
              "Check the indexing of the thread's own arrays.")
      .inLane(lane);
}

} // namespace crosslane::sim::nvptx
