#pragma once

#include "core/sim/access.h"
#include "core/sim/amdgcn/decode/emitter.h"
#include "core/sim/amdgcn/run/private_access.h"
#include "core/sim/chunk.h"

// How vector memory instructions form addresses. In their steps, source 0 is the lanes' address, source 1 the scalar
// part, and sources 2 and 3 the data.
namespace crosslane::sim::amdgcn {

/// The lanes whose flat address lies in sharedWindow or privateWindow.
inline LaneMask lanesPointingInto(u64 window, const WaveState& wave, const Step& step) {
  return lanesHolding(window >> 32, wave.row(step.sources[0]) + wave.laneCount, wave.laneCount);
}

/// The only swizzled buffer that compilers use is the stack.
inline bool isStackBuffer(const WaveState& wave, const Step& step) {
  return wave.scalar<u64>(step.sources[1]) == stackBuffer;
}

[[noreturn]] void throwStridedBuffer();

/// A step's access by any lanes, fully checked. The Transfer says what happens at the addresses: it has
/// `static Access describe(step, lanes)` and `static void apply(access, wave, step)`.
template <class Transfer> class CheckedAccess {
public:
  static void run(WaveState& wave, const Step& step, Addressing addressing, LaneMask lanes) {
    wave.current = &step;
    const CheckedAccess access(wave, step);
    switch (addressing) {
    case Addressing::Global: return access.global(lanes);
    case Addressing::GlobalWithBase: return access.globalFrom(wave.scalar<u64>(step.sources[1]) + step.offset, lanes);
    case Addressing::Shared: return access.shared(lanes);
    case Addressing::Private: return access.scratch(wave.scalar(step.sources[1]), lanes);
    case Addressing::Flat: return access.flat(lanes);
    case Addressing::Buffer: return access.buffer(lanes);
    }
  }

  /// A handler for steps that have no quicker way.
  static const Step* handler(WaveState& wave, const Step& step) {
    run(wave, step, step.addressing, wave.exec());
    return runNext(wave, step);
  }

private:
  CheckedAccess(WaveState& wave, const Step& step)
      : wave_(wave), step_(step), low_(step.sources[0].isScalar ? noOffsets : wave.row(step.sources[0])) {}

  template <template <unsigned> class Checked, class Context, class AddressOf>
  void transfer(Context& context, LaneMask lanes, AddressOf addressOf) const {
    if (lanes == 0) return;
    if (wave_.laneCount == 64)
      Transfer::apply(Checked<64>(context, Transfer::describe(step_, lanes), addressOf), wave_, step_);
    else
      Transfer::apply(Checked<32>(context, Transfer::describe(step_, lanes), addressOf), wave_, step_);
  }

  void global(LaneMask lanes) const {
    transfer<GlobalAccess>(*wave_.block, lanes, [this](unsigned lane) {
      return join(low_[lane], low_[wave_.laneCount + lane]) + step_.offset;
    });
  }

  void globalFrom(u64 base, LaneMask lanes) const {
    transfer<GlobalAccess>(*wave_.block, lanes, [&](unsigned lane) { return base + low_[lane]; });
  }

  void shared(LaneMask lanes) const {
    transfer<SharedAccess>(*wave_.block, lanes, [this](unsigned lane) { return low_[lane] + step_.offset; });
  }

  void scratch(u32 base, LaneMask lanes) const {
    transfer<PrivateAccess>(wave_, lanes, [&](unsigned lane) { return base + low_[lane] + step_.offset; });
  }

  void flat(LaneMask lanes) const {
    const LaneMask inShared = lanesPointingInto(sharedWindow, wave_, step_) & lanes;
    const LaneMask inScratch = lanesPointingInto(privateWindow, wave_, step_) & lanes;
    global(lanes & ~inShared & ~inScratch);
    shared(inShared);
    scratch(0, inScratch);
  }

  /// Source 1 is the resource descriptor, and `flags` the scalar offset.
  void buffer(LaneMask lanes) const {
    const u32 descriptor = step_.sources[1].offset;
    const u32 scalarOffset = wave_.scalar(step_.flags);
    if (isStackBuffer(wave_, step_)) return scratch(scalarOffset / wave_.laneCount, lanes);
    if (wave_.scalar<u64>(descriptor) >> 48 != 0) throwStridedBuffer();

    // Past the descriptor's size, a load gives 0 and a store does nothing.
    const Allocation records{0, wave_.scalar(descriptor + 2)};
    const u64 offset = u64{scalarOffset} + step_.offset;
    const u32 size = Transfer::describe(step_, lanes).size;
    LaneMask inside = 0;
    forEachLane(lanes, [&](unsigned lane) {
      if (records.holds(offset + low_[lane], size))
        inside |= LaneMask{1} << lane;
      else if (!step_.target.isScalar)
        for (u32 word = 0; word * 4 < size; ++word) wave_.row(step_.target)[word * wave_.laneCount + lane] = 0;
    });
    globalFrom(wave_.scalar<u64>(descriptor) + offset, inside);
  }

  static constexpr u32 noOffsets[64] = {};

  WaveState& wave_;
  const Step& step_;
  const u32* low_;
};

/// The operands of a flat, global, scratch, buffer or DS instruction.
struct MemoryOperands {
  /// With the address filled in.
  Step step;
  const Operand* result = nullptr;
  std::vector<const Operand*> data;
};

/// Takes the offset and the cache hints too.
MemoryOperands takeMemoryOperands(Emitter& emitter, Instruction& instruction, bool hasResult);

} // namespace crosslane::sim::amdgcn
