#pragma once

#include "core/sim/amdgcn/instructions/addressing.h"
#include "core/sim/amdgcn/run/direct_access.h"
#include "core/sim/vectorised.h"

namespace crosslane::sim::amdgcn {

/// A load or a store of `detail` values, between consecutive addresses and consecutive registers.
template <Access::Kind kind, class Stored> class Move {
public:
  static Step::Handler handler(const Step& step) {
    if (step.coherent) return CheckedAccess<Move>::handler;
    switch (step.addressing) {
    case Addressing::Global: return handlerIn<Addressing::Global>(step);
    case Addressing::GlobalWithBase: return handlerIn<Addressing::GlobalWithBase>(step);
    case Addressing::Shared: return handlerIn<Addressing::Shared>(step);
    case Addressing::Flat: return flat;
    default: return vectorised<&scratch>();
    }
  }

  static Access describe(const Step& step, LaneMask lanes) {
    return {kind, step.instruction, lanes, static_cast<u32>(step.detail * sizeof(Stored)), 1, step.coherent};
  }

  template <class Checked> static void apply(const Checked& access, WaveState& wave, const Step& step) {
    for (u32 i = 0; i < count(step); ++i) {
      if constexpr (loads)
        access.template load<Stored>(data(wave, step) + i * wave.laneCount, 4 * i);
      else
        access.template store<Stored>(data(wave, step) + i * wave.laneCount, 4 * i);
    }
  }

private:
  static constexpr bool loads = kind == Access::Kind::Load;

  static u32 count(const Step& step) { return sizeof(Stored) == 4 ? step.detail : 1; }
  static u32* data(const WaveState& wave, const Step& step) { return wave.row(loads ? step.target : step.sources[2]); }

  template <Addressing addressing> static Step::Handler handlerIn(const Step& step) {
    if constexpr (sizeof(Stored) == 4)
      if (step.detail != 1) return vectorised<&run<addressing, false>>();
    return vectorised<&run<addressing, true>>();
  }

  /// A lane's host address is this plus its register, or pair of registers.
  template <Addressing addressing> [[gnu::always_inline]] static u64 baseOf(const WaveState& wave, const Step& step) {
    if constexpr (addressing == Addressing::Shared) return boundsOf<addressing>(wave, step).address;
    return (addressing == Addressing::GlobalWithBase ? wave.scalar<u64>(step.sources[1]) : 0) + step.offset;
  }

  /// In LDS, the instruction's offset is added to the register in 32 bits.
  template <Addressing addressing> static u32 addedOffset(const Step& step) {
    return addressing == Addressing::Shared ? step.offset : 0;
  }

  template <Addressing addressing> [[gnu::always_inline]] static Allocation boundsOf(const WaveState& wave,
                                                                                     const Step& step) {
    const std::span<std::byte> shared = wave.block->shared;
    return addressing == Addressing::Shared ? Allocation{reinterpret_cast<u64>(shared.data()), shared.size()}
                                            : wave.block->lastBounds(step.cacheSlot, !loads);
  }

  /// False where it has left the chunk that starts at lane `first` undone.
  template <Addressing addressing>
  [[gnu::always_inline]] static bool moveChunk(const WaveState& wave, const Step& step, unsigned first, u32 active) {
    const u32* const addresses = wave.row(step.sources[0]) + first;
    const unsigned leader = std::countr_zero(active);
    const u32 highWord = addressing == Addressing::Global ? addresses[wave.laneCount + leader] : 0;
    if (addressing == Addressing::Global &&
        (lanesWhere(loadChunk(addresses + wave.laneCount) != highWord) & active) != 0)
      return false;
    const u32 added = addedOffset<addressing>(step), firstOffset = addresses[leader] + added;
    const u64 address = baseOf<addressing>(wave, step) + join(firstOffset, highWord);
    const Allocation bounds =
        addressing == Addressing::Shared ? boundsOf<addressing>(wave, step) : boundsAt(wave, step, address, !loads);
    const DirectAccess<Stored> access(address - firstOffset, loadChunk(addresses) + added, firstOffset, active,
                                      count(step), bounds);
    if (!access.inBounds()) return false;
    if constexpr (loads)
      access.load(data(wave, step) + first, wave.laneCount);
    else
      access.store(data(wave, step) + first, wave.laneCount);
    return true;
  }

  /// The most common case, kept apart so that it stays small: whole chunks, each at consecutive addresses.
  template <Addressing addressing, bool single> [[gnu::always_inline]] static const Step* run(WaveState& wave,
                                                                                              const Step& step) {
    const std::size_t laneCount = wave.laneCount;
    LaneMask left = wave.exec();
    if (!loads && addressing != Addressing::Shared && left != 0) wave.block->wroteGlobal = true;
    if (wave.block->observer != nullptr || (!loads && !single)) return general<addressing>(wave, step, left);
    const Allocation bounds = boundsOf<addressing>(wave, step);
    const u32 words = single ? 1 : count(step), added = addedOffset<addressing>(step);
    const u64 size = (chunkLanes - 1 + words) * sizeof(Stored), base = baseOf<addressing>(wave, step);
    const u32* const addresses = wave.row(step.sources[0]);
    u32* const registers = data(wave, step);
    for (std::size_t first = 0; (left >> first & wholeChunk) == wholeChunk; first += chunkLanes) {
      const u32 offset = addresses[first] + added;
      const u32 highWord = addressing == Addressing::Global ? addresses[laneCount + first] : 0;
      Chunk difference = (loadChunk(addresses + first) - laneNumbers * u32{sizeof(Stored)}) ^ addresses[first];
      if constexpr (addressing == Addressing::Global) difference |= loadChunk(addresses + laneCount + first) ^ highWord;
      const u64 address = base + join(offset, highWord);
      if (lanesWhere(difference != 0) != 0 || offset > UINT32_MAX - size || !bounds.holds(address, size)) [[unlikely]]
        break;
      if (addressing != Addressing::Shared && first == 0)
        wave.block->prefetch(step.cacheSlot, address, laneCount * sizeof(Stored));
      if constexpr (loads) {
        storeChunk(registers + first, loadPacked<Stored>(address));
        for (u32 i = 1; i < std::min(words, 4U); ++i)
          storeChunk(registers + i * laneCount + first, loadPacked<Stored>(address + 4 * i));
      } else {
        storePacked<Stored>(address, loadChunk(registers + first));
      }
      left &= ~(LaneMask{wholeChunk} << first);
      if (left == 0) return runNext(wave, step);
    }
    return general<addressing>(wave, step, left);
  }

  template <Addressing addressing> [[gnu::noinline]] static const Step* general(WaveState& wave, const Step& step,
                                                                                LaneMask lanes) {
    static const auto widest = vectorised<&moveLanes<addressing>>();
    return widest(wave, step, lanes);
  }

  template <Addressing addressing> [[gnu::always_inline]] static const Step*
  moveLanes(WaveState& wave, const Step& step, LaneMask left) {
    if (wave.block->observer == nullptr) [[likely]] {
      for (unsigned first = 0; left != 0; first += chunkLanes) {
        const u32 active = (left >> first) & wholeChunk;
        if (active != 0 && !moveChunk<addressing>(wave, step, first, active)) break;
        left &= ~(LaneMask{wholeChunk} << first);
      }
    }
    if (left != 0) [[unlikely]]
      return finishChecked(wave, step, left);
    return runNext(wave, step);
  }

  [[gnu::noinline]] static const Step* finishChecked(WaveState& wave, const Step& step, LaneMask lanes) {
    CheckedAccess<Move>::run(wave, step, step.addressing, lanes);
    return runNext(wave, step);
  }

  /// A word that every lane has at the same place in its stack is a whole row there.
  [[gnu::always_inline]] static const Step* scratch(WaveState& wave, const Step& step) {
    const LaneMask exec = wave.exec();
    const bool buffer = step.addressing == Addressing::Buffer;
    if (sizeof(Stored) != 4 || exec == 0 || (buffer && !isStackBuffer(wave, step)))
      return finishChecked(wave, step, exec);
    const u32 common = wave.laneValue(step.sources[0], std::countr_zero(exec));
    const u32 address =
        common + step.offset + (buffer ? wave.scalar(step.flags) / wave.laneCount : wave.scalar(step.sources[1]));
    const std::size_t start = std::size_t{address / 4} * wave.laneCount, size = count(step) * wave.laneCount;
    if (address % 4 != 0 || start + size > wave.scratch.size() ||
        (!step.sources[0].isScalar && (exec & ~lanesHolding(common, wave.row(step.sources[0]), wave.laneCount)) != 0))
      return finishChecked(wave, step, exec);
    u32* const stack = wave.scratch.data() + start;
    u32* const registers = data(wave, step);
    for (std::size_t i = 0; i < size; i += chunkLanes)
      storeLanes((loads ? registers : stack) + i, loadChunk((loads ? stack : registers) + i),
                 exec >> (i & (wave.laneCount - 1)));
    return runNext(wave, step);
  }

  /// The lanes nearly always point into one space.
  static const Step* flat(WaveState& wave, const Step& step) {
    const LaneMask exec = wave.exec();
    if ((exec & ~lanesPointingInto(privateWindow, wave, step)) == 0) return vectorised<&scratch>()(wave, step);
    if ((exec & ~lanesPointingInto(sharedWindow, wave, step)) == 0)
      return handlerIn<Addressing::Shared>(step)(wave, step);
    // It finds no allocation for a lane that points elsewhere, and leaves that to the full check.
    return handlerIn<Addressing::Global>(step)(wave, step);
  }
};

} // namespace crosslane::sim::amdgcn
