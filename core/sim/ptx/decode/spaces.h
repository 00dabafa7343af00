#pragma once

#include "core/ptx/syntax.h"
#include "core/sim/access.h"
#include "core/sim/ptx/warp/warp.h"

namespace crosslane::sim::nvptx {

/// What WaveAccess is for global and shared memory.
class LocalAccess {
public:
  LocalAccess(PrivateMemory& memory, const Access& access, const Word* bases, Word offset) : lanes_(access.lanes) {
    forEachLane(lanes_, [&](unsigned lane) { pointers_[lane] = memory.at(lane, bases[lane] + offset, access.size); });
  }

  std::byte* pointer(unsigned lane) const { return pointers_[lane]; }

  template <class Stored, class Lane> void load(Lane* values, unsigned offset = 0) const {
    forEachLane(lanes_, [&](unsigned lane) {
      Stored value;
      std::memcpy(&value, pointers_[lane] + offset, sizeof value);
      values[lane] = static_cast<Lane>(value); // NOLINT(bugprone-signed-char-misuse): ld.s8 extends the sign
    });
  }

  template <class Stored, class Lane> void store(const Lane* values, unsigned offset = 0) const {
    forEachLane(lanes_, [&](unsigned lane) {
      const auto value = static_cast<Stored>(values[lane]);
      std::memcpy(pointers_[lane] + offset, &value, sizeof value);
    });
  }

private:
  LaneMask lanes_;
  std::array<std::byte*, laneCount> pointers_;
};

/// Checks each lane's access at `base` plus the op's immediate.
template <ptx::Space space> [[gnu::always_inline]] inline auto checkedAccess(Warp& warp, const Op& op, Slot base,
                                                                             const Access& access) {
  using Base = std::conditional_t<space == ptx::Space::Global, Wide, Word>;
  const Base* const bases = warp.at<Base>(base);
  const auto offset = static_cast<Base>(op.immediate);
  const auto addressOf = [=](unsigned lane) { return bases[lane] + offset; };
  if constexpr (space == ptx::Space::Global)
    return GlobalAccess<laneCount>(warp.block(), access, addressOf);
  else if constexpr (space == ptx::Space::Shared)
    return SharedAccess<laneCount>(warp.block(), access, addressOf);
  else
    return LocalAccess(warp.privateMemory(), access, bases, offset);
}

} // namespace crosslane::sim::nvptx
