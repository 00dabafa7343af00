#pragma once

#include "core/sim/amdgcn/decode/syntax.h"
#include "core/sim/amdgcn/values.h"
#include "core/sim/kernel.h"

#include <atomic>
#include <span>

namespace crosslane::sim::amdgcn {

class Hostcalls;
struct Program;
struct WaveState;

/// The scalar file goes on past the hardware's registers with these, and then with the program's constants. Held
/// passes 64 bits between the steps of one instruction.
enum ExtraScalar : u32 { Scc = EncodedScalars, Mode, Discard, Held = Discard + 2, FirstConstant = Held + 2 };

/// Where an operand is: in the scalar file, or at the start of a row of lanes in the vector file.
struct Place {
  u32 offset = 0;
  bool isScalar = false;

  bool operator==(const Place&) const = default;
};

constexpr Place scalarPlace(u32 index) { return {index, true}; }

enum class Addressing : u8 { Global, GlobalWithBase, Shared, Private, Flat, Buffer };

/// One operation on a whole wave. An instruction becomes a few steps: modifiers are steps of their own, so that the
/// common ones test for none.
struct Step {
  /// Goes on to the end of the straight run. Returns the head of the next run, or null to end the wave's turn.
  using Handler = const Step* (*)(WaveState&, const Step&);

  Handler run = nullptr;
  Place target;
  /// Receives a bit for each lane.
  Place flags = scalarPlace(Discard);
  std::array<Place, 4> sources{};
  i32 offset = 0;
  /// What else the handler needs, such as a count of words.
  u32 detail = 0;
  u32 instruction = 0;

  /// Which of the block's lastBounds() a memory access uses.
  u16 cacheSlot = 0;
  Addressing addressing = Addressing::Global;
  /// It bypasses the caches, so as to see other blocks' stores or be seen by them.
  bool coherent = false;
};

/// All that a step may read and write.
struct WaveState {
  /// One 32-bit register in each element. With the gaps, a pair is never loaded at once just after its halves were
  /// stored apart, which stalls the host's processor.
  u64* scalars = nullptr;
  u32* vectors = nullptr;
  u32 laneCount = 0;
  Block* block = nullptr;
  const Program* program = nullptr;

  /// Private memory, as rows: word w of lane l is at w * laneCount + l.
  std::span<u32> scratch;
  /// Null where the kernel makes no calls to the host.
  Hostcalls* hostcalls = nullptr;
  /// How often waves of the grid have come to the global barrier; null unless the launch is cooperative.
  std::atomic<u64>* gridArrivals = nullptr;
  /// The instructions that made the calls now in progress, outermost first.
  std::vector<u32> calls;

  /// Instructions executed, which is also what the clocks read.
  u64 clock = 0;
  Wave::State state = Wave::State::Running;
  /// The head of the run that comes next.
  const Step* resume = nullptr;
  /// The last step that could fault or that ended a turn.
  const Step* current = nullptr;

  u32* row(Place place) const { return vectors + place.offset; }

  Place nextWord(Place place) const { return {place.offset + (place.isScalar ? 1 : laneCount), place.isScalar}; }

  template <class T = u32> T scalar(u32 index) const {
    if constexpr (std::is_same_v<T, bool>)
      return scalars[index] != 0;
    else if constexpr (sizeof(T) == 8)
      return fromBits<T>(scalars[index] | scalars[index + 1] << 32);
    else
      return fromBits<T>(scalars[index]);
  }
  template <class T = u32> T scalar(Place place) const { return scalar<T>(place.offset); }

  template <class T> void setScalar(u32 index, T value) const {
    scalars[index] = static_cast<u32>(toBits(value));
    if constexpr (sizeof(T) == 8) scalars[index + 1] = toBits(value) >> 32;
  }

  /// A bit for each lane, in one register or two.
  LaneMask mask(u32 index) const { return laneCount == 64 ? scalar<u64>(index) : scalar(index); }
  void setMask(u32 index, LaneMask lanes) const {
    scalars[index] = static_cast<u32>(lanes);
    if (laneCount == 64) scalars[index + 1] = lanes >> 32;
  }
  LaneMask exec() const { return mask(Exec); }

  /// The lowest that is active, or 0.
  unsigned firstLane() const { return exec() == 0 ? 0 : std::countr_zero(exec()); }

  u32 laneValue(Place place, unsigned lane) const { return place.isScalar ? scalar(place) : row(place)[lane]; }

  /// Ends the turn at a step that ends its run.
  const Step* pause(Wave::State reason, const Step& step) {
    state = reason;
    current = &step;
    resume = &step + 1;
    return nullptr;
  }
};

/// A tail call, so that each handler's jump is predicted by itself. Runs are short, for compilers that make it a call.
[[gnu::always_inline]] inline const Step* runNext(WaveState& wave, const Step& step) {
  const Step& next = (&step)[1];
  return next.run(wave, next);
}

template <void (*action)(WaveState&, const Step&)>
[[gnu::always_inline]] inline const Step* thenNext(WaveState& wave, const Step& step) {
  action(wave, step);
  return runNext(wave, step);
}

} // namespace crosslane::sim::amdgcn
