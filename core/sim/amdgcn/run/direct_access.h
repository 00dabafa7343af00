#pragma once

#include "core/sim/amdgcn/run/step.h"
#include "core/sim/chunk.h"

#include <algorithm>

// The usual loads and stores, 16 lanes at a time and on 32-bit offsets. Whatever is unusual, a fault included, is left
// to the machine's WaveAccess.
namespace crosslane::sim::amdgcn {

/// The bounds for an access at the address, or empty ones.
inline const Allocation& boundsAt(const WaveState& wave, const Step& step, u64 address, bool writes) {
  Allocation& last = wave.block->lastBounds(step.cacheSlot, writes);
  if (address - last.address >= last.size) [[unlikely]] {
    last = wave.block->memory->find(address).value_or(Allocation{});
    if (writes) last = wave.block->memory->written.open(last, address, 1);
  }
  return last;
}

template <class Stored> struct Packed {
  using Type [[gnu::vector_size(chunkLanes * sizeof(Stored))]] = Stored;
};

/// From consecutive addresses, each value into a lane.
template <class Stored> [[gnu::always_inline]] inline Chunk loadPacked(u64 address) {
  typename Packed<Stored>::Type values;
  std::memcpy(&values, hostPointer(address), sizeof values);
  return __builtin_convertvector(values, Chunk);
}

template <class Stored> [[gnu::always_inline]] inline void storePacked(u64 address, Chunk chunk) {
  const auto values = __builtin_convertvector(chunk, typename Packed<Stored>::Type);
  std::memcpy(hostPointer(address), &values, sizeof values);
}

/// A chunk of lanes whose host addresses are a base plus an offset for each.
template <class Stored> class DirectAccess {
public:
  /// Each active lane moves `count` values. `firstOffset` is the lowest active lane's.
  [[gnu::always_inline]] DirectAccess(u64 base, Chunk offsets, u32 firstOffset, u32 active, u32 count,
                                      Allocation bounds)
      : offsets_(offsets), base_(base), active_(active), count_(count) {
    const u64 size = u64{count} * sizeof(Stored);
    constexpr u32 span = (chunkLanes - 1) * sizeof(Stored);
    start_ = firstOffset - std::countr_zero(active) * sizeof(Stored);
    if (holdsForAll(offsets == start_ + laneNumbers * u32{sizeof(Stored)}) && start_ <= UINT32_MAX - span &&
        bounds.holds(base + start_, span + size)) [[likely]] {
      pattern_ = Pattern::Consecutive;
      return;
    }
    start_ = firstOffset;
    if (!bounds.holds(base + start_, size)) return;
    if (holdsForAll(offsets == start_)) {
      pattern_ = Pattern::Same;
      return;
    }
    const u64 below = base + start_ - bounds.address;
    const auto lowest = static_cast<u32>(start_ - std::min<u64>(below, start_));
    const auto highest = static_cast<u32>(std::min<u64>(start_ + (bounds.size - size - below), UINT32_MAX));
    if (holdsForAll(offsets - lowest <= highest - lowest)) pattern_ = Pattern::Scattered;
  }

  bool inBounds() const { return pattern_ != Pattern::OutOfBounds; }

  /// Into the lanes of `count` registers that lie `stride` apart.
  [[gnu::always_inline]] void load(u32* row, std::size_t stride) const {
    const auto eachRegister = [&](auto chunkAt) {
      u32 i = 0;
      do storeLanes(row + i * stride, chunkAt(base_ + i * sizeof(Stored)), active_);
      while (++i < count_);
    };
    if (pattern_ == Pattern::Consecutive)
      return eachRegister([&](u64 base) { return loadPacked<Stored>(base + start_); });
    if (pattern_ == Pattern::Same) return eachRegister([&](u64 base) { return spread(read(base + start_)); });
    u32 offsets[chunkLanes];
    storeChunk(offsets, blend(active_, offsets_, spread(start_)));
    eachRegister([&](u64 base) {
      Chunk values{};
      for (unsigned lane = 0; lane < chunkLanes; ++lane) values[lane] = read(base + offsets[lane]);
      return values;
    });
  }

  /// Where lanes write to one address, the highest wins.
  [[gnu::always_inline]] void store(const u32* row, std::size_t stride) const {
    if (pattern_ == Pattern::Consecutive && count_ == 1) [[likely]] {
      if (active_ == wholeChunk) return storePacked<Stored>(base_ + start_, loadChunk(row));
      // Other threads may be writing the inactive lanes' places.
      using Unaligned [[gnu::aligned(1), gnu::may_alias]] = Stored;
      Unaligned* const to = reinterpret_cast<Unaligned*>(base_ + start_);
#pragma omp simd
      for (unsigned lane = 0; lane < chunkLanes; ++lane)
        if (hasBit(active_, lane)) to[lane] = static_cast<Stored>(row[lane]);
      return;
    }
    u32 offsets[chunkLanes];
    storeChunk(offsets, offsets_);
    for (u32 i = 0; i < count_; ++i)
      forEachLane(active_, [&](unsigned lane) {
        write(base_ + offsets[lane] + i * sizeof(Stored), static_cast<Stored>(row[i * stride + lane]));
      });
  }

private:
  enum class Pattern { OutOfBounds, Consecutive, Same, Scattered };

  [[gnu::always_inline]] static Stored read(u64 address) {
    Stored value;
    std::memcpy(&value, hostPointer(address), sizeof value);
    return value;
  }

  [[gnu::always_inline]] static void write(u64 address, Stored value) {
    std::memcpy(hostPointer(address), &value, sizeof value);
  }

  template <class Comparison> [[gnu::always_inline]] bool holdsForAll(Comparison holds) const {
    return (active_ & ~lanesWhere(holds)) == 0;
  }

  Chunk offsets_;
  u64 base_;
  u32 active_;
  u32 count_;
  u32 start_ = 0;
  Pattern pattern_ = Pattern::OutOfBounds;
};

} // namespace crosslane::sim::amdgcn
