// Instructions that exchange values among a warp's lanes. Their handlers' slots are those of ExchangeSlot.

#include "core/sim/pick_lanes.h"
#include "core/sim/ptx/decode/decoders.h"
#include "core/sim/ptx/operations/lanewise.h"

#include <crosslane/ptx_atomic.h>
#include <crosslane/ptx_warp.h>

namespace crosslane::sim::nvptx {
namespace {

template <ptx::Shuffle kind> void shuffle(Warp& warp, const Op& op, Lanes lanes) {
  const Word *values = warp.at(op.slots[ValueSlot]), *distance = warp.at(op.slots[SecondSlot]),
             *bounds = warp.at(op.slots[ThirdSlot]);
  Word sources[laneCount], inside[laneCount];
  for (unsigned lane = 0; lane < laneCount; ++lane) {
    const ptx::ShuffleSource source = ptx::shuffleSource(kind, lane, distance[lane], bounds[lane]);
    sources[lane] = source.lane;
    inside[lane] = source.inside;
  }
  if (lanes == allLanes) {
    pickLanes(warp.at(op.slots[ResultSlot]), values, sources, laneCount);
  } else {
    // PTX leaves it undefined what a lane that takes no part gives.
    warp.write<Word>(op.slots[ResultSlot], lanes,
                     [&](unsigned lane) { return hasLane(lanes, sources[lane]) ? values[sources[lane]] : 0; });
    if (Observer* observer = warp.block().observer)
      forEachLane(lanes, [&](unsigned lane) {
        if (!hasLane(lanes, sources[lane]))
          warp.at(op.slots[ResultSlot])[lane] = observer->readInactiveLane(op.instruction, lane, sources[lane]);
      });
  }
  warp.write<Word>(op.slots[FlagSlot], lanes, [&](unsigned lane) { return inside[lane]; });
}

enum class Vote : std::uint8_t { All, Any, Uniform, Ballot };

template <Vote kind> void vote(Warp& warp, const Op& op, Lanes lanes) {
  const Lanes ayes = lanesWhere(warp.at(op.slots[ValueSlot]));
  const Word* masks = warp.at(op.slots[MaskSlot]);
  warp.write<Word>(op.slots[ResultSlot], lanes, [&](unsigned lane) -> Word {
    const Lanes yes = masks[lane] & lanes & ayes, no = masks[lane] & lanes & ~ayes;
    return kind == Vote::Ballot ? yes
           : kind == Vote::All  ? no == 0
           : kind == Vote::Any  ? yes != 0
                                : yes == 0 || no == 0;
  });
}

/// Calls `combine(members, lane)` for each lane, before any result is written.
template <class Combine> void amongMembers(Warp& warp, const Op& op, Lanes lanes, Combine combine) {
  const Word* masks = warp.at(op.slots[MaskSlot]);
  warp.write<Word>(op.slots[ResultSlot], lanes, [&](unsigned lane) -> Word {
    return hasLane(lanes, lane) ? combine(masks[lane] & lanes, lane) : 0;
  });
}

/// The value's high half is the second input.
template <bool wantsAll> void match(Warp& warp, const Op& op, Lanes lanes) {
  const Word *low = warp.at(op.slots[ValueSlot]), *high = warp.at(op.slots[SecondSlot]);
  amongMembers(warp, op, lanes, [&](Lanes members, unsigned lane) {
    Lanes same = 0;
    for (unsigned other = 0; other < laneCount; ++other)
      same |= low[other] == low[lane] && high[other] == high[lane] ? laneBits[other] : 0;
    return wantsAll && (members & ~same) != 0 ? 0 : members & same;
  });
  warp.write<Word>(op.slots[FlagSlot], lanes, [&](unsigned lane) { return warp.at(op.slots[ResultSlot])[lane] != 0; });
}

template <class T, ptx::Atomic kind> void reduce(Warp& warp, const Op& op, Lanes lanes) {
  const Word* values = warp.at(op.slots[ValueSlot]);
  Lanes reduced = 0;
  T total = 0;
  amongMembers(warp, op, lanes, [&](Lanes members, unsigned /*lane*/) {
    if (members == 0 || std::exchange(reduced, members) == members) return total;
    total = values[std::countr_zero(members)];
    forEachLane(members & (members - 1),
                [&](unsigned other) { total = ptx::updated<T>(kind, total, values[other], 0, true); });
    return total;
  });
}

template <class T> Handler reduction(unsigned index) {
  using enum ptx::Atomic;
  return std::array{
      reduce<T, Add>, reduce<T, Min>, reduce<T, Max>, reduce<T, And>, reduce<T, Or>, reduce<T, Xor>}[index];
}

void elect(Warp& warp, const Op& op, Lanes lanes) {
  amongMembers(warp, op, lanes, [](Lanes members, unsigned) { return std::countr_zero(members); });
  warp.write<Word>(op.slots[FlagSlot], lanes,
                   [&](unsigned lane) { return warp.at(op.slots[ResultSlot])[lane] == lane; });
}

void activeMask(Warp& warp, const Op& op, Lanes lanes) {
  warp.write<Word>(op.slots[0], lanes, [=](unsigned) { return lanes; });
}

Word highHalf(Wide value) { return value >> 32; }

/// The destination is the first operand, and with `.sync` the mask is the last. Without, the lanes that are there act.
void emitExchange(Emitter& emitter, Modifiers& modifiers, Handler handler, std::size_t operands,
                  std::vector<Register> inputs) {
  const bool waits = modifiers.take("sync");
  emitter.requireOperands(operands + waits);
  inputs.resize(MaskSlot - ValueSlot, emitter.constant(0));
  inputs.push_back(waits ? emitter.read(emitter.operand(operands), wordType) : emitter.constant(allLanes));
  const ptx::Operand& written = emitter.operand(0);
  const bool isPair = written.kind == ptx::Operand::Kind::Pair;
  const Register result = emitter.write(isPair ? written.elements[0] : written, wordType);
  emitter.emit(handler, {result, isPair ? emitter.write(written.elements[1], ptx::predicateType) : emitter.temporary()},
               inputs);
  if (waits) emitter.endBlock(Flow::Exchange);
}

} // namespace

void decodeShuffle(Emitter& emitter, Modifiers& modifiers) {
  using enum ptx::Shuffle;
  static const std::array handlers{vectorised<&shuffle<Up>>(), vectorised<&shuffle<Down>>(),
                                   vectorised<&shuffle<Butterfly>>(), vectorised<&shuffle<Index>>()};
  modifiers.require("b32");
  const auto input = [&](std::size_t index) { return emitter.read(emitter.operand(index), wordType); };
  emitExchange(emitter, modifiers, handlers[modifiers.requireIndex("up down bfly idx")], 4,
               {input(1), input(2), input(3)});
}

void decodeVote(Emitter& emitter, Modifiers& modifiers) {
  using enum Vote;
  static const std::array handlers{vectorised<&vote<All>>(), vectorised<&vote<Any>>(), vectorised<&vote<Uniform>>(),
                                   vectorised<&vote<Ballot>>()};
  modifiers.require("pred b32");
  emitExchange(emitter, modifiers, handlers[modifiers.requireIndex("all any uni ballot")], 2,
               {emitter.read(emitter.operand(1), ptx::predicateType)});
}

void decodeMatch(Emitter& emitter, Modifiers& modifiers) {
  const Register value = emitter.read(emitter.operand(1), modifiers.takeType()), wide = emitter.resized(value, true),
                 high = emitter.temporary();
  emitter.emit(Lanewise<&highHalf>::oneByOne, {high}, {wide});
  emitExchange(emitter, modifiers, modifiers.requireIndex("any all") == 0 ? match<false> : match<true>, 2,
               {emitter.resized(value, false), high});
}

void decodeReduction(Emitter& emitter, Modifiers& modifiers) {
  const unsigned kind = modifiers.requireIndex("add min max and or xor");
  const Handler handler =
      modifiers.requireIndex("s32 u32 b32") == 0 ? reduction<ptx::s32>(kind) : reduction<ptx::u32>(kind);
  emitExchange(emitter, modifiers, handler, 2, {emitter.read(emitter.operand(1), wordType)});
}

void decodeElection(Emitter& emitter, Modifiers& modifiers) { emitExchange(emitter, modifiers, elect, 1, {}); }

void decodeActiveMask(Emitter& emitter, Modifiers& modifiers) {
  modifiers.require("b32");
  emitter.emit(activeMask, {emitter.write(emitter.operand(0), wordType)}, {});
}

void emitWarpBarrier(Emitter& emitter, Register mask) {
  emitter.emit(nullptr, {emitter.temporary(), emitter.temporary()}, {mask, mask, mask, mask});
  emitter.endBlock(Flow::Exchange);
}

void decodeWarpBarrier(Emitter& emitter, Modifiers& modifiers) {
  modifiers.require("sync");
  emitWarpBarrier(emitter, emitter.read(emitter.operand(0), wordType));
}

} // namespace crosslane::sim::nvptx
