#include "core/sim/fault.h"
#include "core/sim/ptx/decode/decoders.h"
#include "core/sim/ptx/decode/spaces.h"
#include "core/sim/ptx/operations/handler_table.h"

#include <crosslane/ptx_atomic.h>

namespace crosslane::sim::nvptx {
namespace {

using ptx::Space;

/// Output: the old value. Inputs: b, c, the address. `detail` is a ptx::Atomic.
template <Space space, class T, bool adds = false> void atomic(Warp& warp, const Op& op, Lanes lanes) {
  using Stored = ptx::Bits<T>;
  using Lane = LaneOf<Stored>;
  const auto access = checkedAccess<space>(
      warp, op, op.slots[3], {Access::Kind::Atomic, op.instruction, lanes, sizeof(Stored), sizeof(Stored), true});
  Lane* const results = warp.at<Lane>(op.slots[0]);
  const Lane *b = warp.at<Lane>(op.slots[1]), *c = warp.at<Lane>(op.slots[2]);
  const auto kind = adds ? ptx::Atomic::Add : static_cast<ptx::Atomic>(op.detail);
  const auto value = [](Lane bits) { return fromLane<ptx::Value<T>>(bits); };
  bool changed = false;
  access.template update<Stored>(
      [&](Stored old, unsigned lane) {
        const Stored next =
            toLane(ptx::updated<T>(kind, value(old), value(b[lane]), value(c[lane]), space == Space::Shared));
        changed |= next != old;
        return next;
      },
      [&](Stored old, unsigned lane) { results[lane] = old; });
  warp.notePoll(changed);
}

void atomicOnLocalMemory(Warp& /*warp*/, const Op& /*op*/, Lanes lanes) {
  throw Fault(Fault::Kind::Trap, "an atomic operation on a thread's local memory",
              "Use atomics on global or shared memory.")
      .inLane(std::countr_zero(lanes));
}

template <class T> Handler commonSum(Space space) {
  return space == Space::Shared ? vectorised<&atomic<Space::Shared, T, true>>()
                                : vectorised<&atomic<Space::Global, T, true>>();
}

Handler atomicHandler(Space space, ptx::Type type, ptx::Atomic kind) {
  using namespace ptx;
  if (space == ptx::Space::Local) return atomicOnLocalMemory;
  if (type.kind == Type::Kind::Bits) type.kind = Type::Kind::Unsigned;
  if (kind == Atomic::Add && type == typeOf<u32>()) return commonSum<u32>(space);
  if (kind == Atomic::Add && type == typeOf<f32>()) return commonSum<f32>(space);
  Handler handler = nullptr;
  forTypes<u16, u32, u64, s32, s64, f32, f64, f16, f16x2, bf16, bf16x2>([&]<class T>() {
    if (type == typeOf<T>())
      handler = space == ptx::Space::Shared ? atomic<ptx::Space::Shared, T> : atomic<ptx::Space::Global, T>;
  });
  return handler ? handler : throw Error("this type is not supported");
}

/// The 64 bits of an mbarrier, whose layout PTX leaves open.
struct MemoryBarrier {
  Wide pending : 21;
  Wide expected : 21;
  Wide phase : 22;
};

/// In the order of their modifiers.
enum class BarrierAction : std::uint8_t { Init, Arrive, Drop, Test, Try, Invalidate, TestParity };

/// Output: the state, or whether the phase is over. Inputs: a count, state or parity, and the address.
void useMemoryBarrier(Warp& warp, const Op& op, Lanes lanes) {
  using enum BarrierAction;
  const auto access = checkedAccess<Space::Shared>(
      warp, op, op.slots[2],
      {op.detail == 0 ? Access::Kind::Store : Access::Kind::Atomic, op.instruction, lanes, 8, 8, true});
  const auto action = static_cast<BarrierAction>(op.detail);
  forEachLane(lanes, [&](unsigned lane) {
    auto& barrier = *reinterpret_cast<MemoryBarrier*>(access.pointer(lane));
    const Wide given = warp.at<Wide>(op.slots[1])[lane];
    Wide& result = warp.at<Wide>(op.slots[0])[lane];
    if (action == Init) {
      barrier = {given, given, 0};
    } else if (action == Arrive || action == Drop) {
      result = std::bit_cast<Wide>(barrier);
      if (action == Drop) barrier.expected -= given;
      barrier.pending -= given;
      if (barrier.pending == 0) barrier = {barrier.expected, barrier.expected, barrier.phase + Wide{1}};
    } else {
      result = action == TestParity ? ((barrier.phase ^ given) & 1) != 0
                                    : barrier.phase != std::bit_cast<MemoryBarrier>(given).phase;
    }
  });
  warp.notePoll(action < Test);
}

} // namespace

void decodeAtomic(Emitter& emitter, Modifiers& modifiers) {
  takeOrdering(modifiers);
  modifiers.take("noftz");
  const unsigned kind = modifiers.requireIndex("add min max inc dec and or xor exch cas");
  const ptx::Type type = modifiers.takeType();
  if (type.isFloat() && static_cast<ptx::Atomic>(kind) != ptx::Atomic::Add)
    throw Error("floating-point atomics only add");
  const std::size_t first = emitter.instruction().opcode == "atom" ? 1 : 0;
  const std::size_t values = static_cast<ptx::Atomic>(kind) == ptx::Atomic::Cas ? 2 : 1;
  emitter.requireOperands(first + 1 + values + modifiers.takeCacheHints());
  const Register b = emitter.read(emitter.operand(first + 1), type),
                 c = emitter.read(emitter.operand(first + values), type);
  const Register old = first == 1 ? emitter.write(emitter.operand(0), type) : emitter.temporary(type.bits == 64);
  emitter.forEachSpace(emitter.address(emitter.operand(first), modifiers.takeSpace()), [&](const Address& at) {
    emitter.emit(atomicHandler(at.space, type, static_cast<ptx::Atomic>(kind)), {old}, {b, c, at.base}, at.offset,
                 kind);
  });
}

void decodeMemoryBarrier(Emitter& emitter, Modifiers& modifiers) {
  using enum BarrierAction;
  auto action = static_cast<BarrierAction>(modifiers.requireIndex("init arrive arrive_drop test_wait try_wait inval"));
  if (modifiers.take("parity")) action = TestParity;
  takeOrdering(modifiers);
  modifiers.take("noComplete");
  modifiers.takeSpace();
  modifiers.require("b64");
  if (action == Invalidate) return;
  const std::size_t first = emitter.operand(0).kind == ptx::Operand::Kind::Address ? 0 : 1;
  const Address address = emitter.address(emitter.operand(first), Space::Shared);
  if (address.space != Space::Shared) throw Error("an mbarrier must be in shared memory");
  const bool isGiven = emitter.instruction().operands.size() > first + 1;
  const Register given = isGiven ? emitter.read(emitter.operand(first + 1), wideType) : emitter.constant(1, true);
  const Register result = emitter.temporary(true);
  emitter.emit(useMemoryBarrier, {result}, {given, address.base}, address.offset, static_cast<unsigned>(action));
  if (first == 1)
    emitter.move(emitter.write(emitter.operand(0), action < Test ? wideType : ptx::predicateType), result);
}

} // namespace crosslane::sim::nvptx
