#pragma once

#include <cstdint>

namespace crosslane {

/// The first multiple of the alignment that is not below the offset.
constexpr std::uint64_t alignedUp(std::uint64_t offset, std::uint64_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

} // namespace crosslane
