#include "core/sim/access.h"

#include "core/sim/fault.h"

#include <fmt/core.h>

namespace crosslane::sim {
namespace {

void checkAddress(Block& block, Space space, const Access& access, std::uint64_t address) {
  if (space == Space::Global) {
    const bool writes = access.kind != Access::Kind::Load;
    if (Allocation& last = block.lastBounds(access.instruction, writes); !last.holds(address, access.size)) {
      last = block.memory->require(address, access.size);
      if (writes) last = block.memory->written.open(last, address, access.size);
    }
  } else if (!Allocation{0, block.shared.size()}.holds(address, access.size)) {
    throw Fault(Fault::Kind::OutOfBounds,
                fmt::format("out-of-bounds access of {} bytes at offset {} of {} bytes of shared memory", access.size,
                            static_cast<std::int32_t>(address), block.shared.size()),
                "Check the kernel's indexing, and the shared memory that the launch asks for.");
  }
  if (address % access.alignment != 0)
    throw Fault(Fault::Kind::Misaligned,
                fmt::format("misaligned access of {} bytes at {:#x} in {} memory", access.size, address,
                            space == Space::Global ? "global" : "shared"),
                fmt::format("Align the address to {} bytes, or access it through a narrower type.", access.alignment));
}

} // namespace

void checkEachLane(Block& block, Space space, const Access& access, const std::uint64_t* addresses) {
  forEachLane(access.lanes, [&](unsigned lane) {
    try {
      checkAddress(block, space, access, addresses[lane]);
    } catch (const Fault& fault) {
      throw fault.inLane(lane);
    }
  });
  if (block.observer != nullptr) block.observer->accessed(space, access, addresses);
}

void storeObserved(Block& block, LaneMask lanes, const std::uint32_t* addresses, unsigned offset, const void* values,
                   unsigned size) {
  LaneMask changed = 0;
  forEachLane(lanes, [&](unsigned lane) {
    std::byte* target = &block.shared[addresses[lane] + offset];
    const std::byte* value = static_cast<const std::byte*>(values) + lane * size;
    changed |= LaneMask{std::memcmp(target, value, size) != 0} << lane;
    std::memcpy(target, value, size);
  });
  block.observer->storedShared(offset, size, changed);
}

const std::byte* checkScalar(Block& block, const Access& access, std::uint64_t address) {
  if (block.observer != nullptr || (address & (access.alignment - 1)) != 0 ||
      !block.lastBounds(access.instruction, false).holds(address, access.size)) {
    std::array<std::uint64_t, 64> addresses{};
    addresses.fill(address);
    checkEachLane(block, Space::Global, access, addresses.data());
  }
  return hostPointer(address);
}

} // namespace crosslane::sim
