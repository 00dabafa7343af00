#pragma once

#include "core/sim/amdgcn/run/step.h"

namespace crosslane::sim::amdgcn {

[[noreturn]] void throwPrivateOutOfBounds(const WaveState& wave, u32 address, u32 size, unsigned lane);

/// A checked access to the lanes' private memory, with the interface of WaveAccess.
template <unsigned laneCount> class PrivateAccess {
public:
  template <class AddressOf>
  PrivateAccess(WaveState& wave, const Access& access, AddressOf addressOf)
      : scratch_(wave.scratch.data()), lanes_(access.lanes) {
    for (unsigned lane = 0; lane < laneCount; ++lane) addresses_[lane] = addressOf(lane);
    const Allocation bounds{0, wave.scratch.size_bytes() / laneCount};
    forEachLane(lanes_, [&](unsigned lane) {
      if (!bounds.holds(addresses_[lane], access.size))
        throwPrivateOutOfBounds(wave, addresses_[lane], access.size, lane);
    });
  }

  template <class Stored> void load(u32* values, unsigned offset = 0) const {
    forEachLane(lanes_, [&](unsigned lane) { values[lane] = read<Stored>(addresses_[lane] + offset, lane); });
  }

  template <class Stored> void store(const u32* values, unsigned offset = 0) const {
    forEachLane(lanes_, [&](unsigned lane) { write<Stored>(addresses_[lane] + offset, lane, values[lane]); });
  }

  template <class Word, class Next, class Done> void update(Next next, Done done) const {
    forEachLane(lanes_, [&](unsigned lane) {
      const Word old = read<Word>(addresses_[lane], lane);
      write<Word>(addresses_[lane], lane, next(old, lane));
      done(old, lane);
    });
  }

private:
  u32* rowAt(u32 address) const { return scratch_ + std::size_t{address / 4} * laneCount; }
  u8& byteAt(u32 address, unsigned lane) const { return reinterpret_cast<u8*>(rowAt(address) + lane)[address % 4]; }

  template <class T> T read(u32 address, unsigned lane) const {
    if (sizeof(T) == 4 && address % 4 == 0) return rowAt(address)[lane];
    T value = 0;
    for (unsigned i = 0; i < sizeof(T); ++i) value |= T{byteAt(address + i, lane)} << (8 * i);
    return value;
  }

  template <class T> void write(u32 address, unsigned lane, T value) const {
    if (sizeof(T) == 4 && address % 4 == 0)
      rowAt(address)[lane] = value;
    else
      for (unsigned i = 0; i < sizeof(T); ++i) byteAt(address + i, lane) = value >> (8 * i);
  }

  alignas(64) u32 addresses_[laneCount];
  u32* scratch_;
  LaneMask lanes_;
};

} // namespace crosslane::sim::amdgcn
