// Where lanes wait for each other: exchanges within the warp, and the block's barriers.

#include "core/sim/fault.h"
#include "core/sim/ptx/warp/warp.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::sim::nvptx {
namespace {

enum BarrierSlot : std::uint8_t { VoteSlot, NumberSlot, ThreadsSlot, PredicateSlot };

BarrierKind kindOf(const Op& barrier) { return static_cast<BarrierKind>(barrier.immediate); }

} // namespace

bool Warp::isComplete(const Op& exchange, Lanes lanes) const {
  if (lanes == live_) return true;
  Lanes named = 0;
  forEachLane(lanes, [&](unsigned lane) { named |= at(exchange.slots[MaskSlot])[lane]; });
  return (named & live_ & ~lanes) == 0;
}

void Warp::exchange(const Op& op, Lanes lanes) {
  if (op.run) op.run(*this, op, lanes);
  if (!block_->observer) return;
  for (Lanes untold = lanes; untold != 0;) {
    const unsigned first = std::countr_zero(untold);
    const Lanes met = (at(op.slots[MaskSlot])[first] & lanes) | laneBits[first];
    block_->observer->lanesMet(met);
    untold &= ~met;
  }
}

/// Lanes at different instructions meet where those are of one kind and have one mask.
void Warp::releaseExchanges() {
  std::array<const Op*, laneCount> ops{};
  Lanes waiting = 0;
  for (const Path& path : others_.all()) {
    if (path.state != Path::State::AtExchange) continue;
    forEachLane(path.lanes, [&](unsigned lane) { ops[lane] = &code_.blocks[path.block].last; });
    waiting |= path.lanes;
  }
  const auto maskOf = [&](unsigned lane) { return at(ops[lane]->slots[MaskSlot])[lane] & live_; };
  while (waiting != 0) {
    const unsigned first = std::countr_zero(waiting);
    Lanes alike = 0;
    forEachLane(waiting, [&](unsigned lane) {
      if (ops[lane]->run == ops[first]->run && maskOf(lane) == maskOf(first)) alike |= laneBits[lane];
    });
    waiting &= ~alike;
    if ((maskOf(first) & ~alike) != 0) continue;

    Op joint = *ops[first];
    joint.slots = code_.exchangeSlots.data();
    forEachLane(alike, [&](unsigned lane) {
      for (const auto slot : {ValueSlot, SecondSlot, ThirdSlot, MaskSlot})
        at(joint.slots[slot])[lane] = at(ops[lane]->slots[slot])[lane];
    });
    exchange(joint, alike);
    forEachLane(alike, [&](unsigned lane) {
      for (const auto slot : {ResultSlot, FlagSlot}) at(ops[lane]->slots[slot])[lane] = at(joint.slots[slot])[lane];
    });
    resume(alike);
  }
}

/// Sends waiting lanes on to their next blocks.
void Warp::resume(Lanes lanes) {
  while (lanes != 0) {
    const Path waited =
        *std::ranges::find_if(others_.all(), [&](const Path& path) { return (path.lanes & lanes) != 0; });
    const Lanes moved = waited.lanes & lanes;
    others_.remove(moved);
    others_.add(along(code_.blocks[waited.block].next, moved, waited.depth));
    lanes &= ~moved;
  }
}

std::span<const Path> Warp::waitingPaths() const {
  return running_.lanes != 0 ? std::span(&running_, 1) : others_.all();
}

void Warp::passBarrier() {
  if (running_.lanes != 0)
    running_.block = code_.blocks[running_.block].next.block;
  else
    resume(live_);
}

void Warp::arriveAtBarrier() {
  const auto operand = [&](const Path& path, BarrierSlot slot) {
    return at(code_.blocks[path.block].last.slots[slot])[std::countr_zero(path.lanes)];
  };
  const Path& first = waitingPaths().front();
  std::optional<LaneMask> votes;
  for (const Path& path : waitingPaths()) {
    op_ = &code_.blocks[path.block].last;
    const unsigned lane = std::countr_zero(path.lanes);
    if (path.state == Path::State::AtExchange)
      throw Fault(Fault::Kind::Deadlock,
                  fmt::format("deadlock: lanes {:#010x} wait for lanes {:#010x}, which wait elsewhere", path.lanes,
                              at(op_->slots[MaskSlot])[lane] & live_ & ~path.lanes),
                  "Name in the mask only the lanes that reach this call.")
          .inLane(lane);
    if (first.state == path.state && operand(path, NumberSlot) != operand(first, NumberSlot))
      throw Fault(Fault::Kind::Deadlock, "deadlock: the lanes of one warp wait at barriers of different numbers",
                  "Let whole warps choose their barrier.")
          .inLane(lane);
    if (kindOf(*op_) >= BarrierKind::Count)
      votes = votes.value_or(0) | (lanesWhere(at(op_->slots[PredicateSlot])) & path.lanes);
  }
  isAtBarrier_ = kindOf(*op_) != BarrierKind::Arrive;
  block_->arrive(
      {op_->instruction, live_, operand(first, NumberSlot), operand(first, ThreadsSlot), votes, isAtBarrier_});
  if (!isAtBarrier_) passBarrier();
}

void Warp::leaveBarrier() {
  for (const Path& path : waitingPaths()) {
    const Op& op = code_.blocks[path.block].last;
    if (kindOf(op) < BarrierKind::Count) continue;
    const auto [yes, threads] = block_->votes();
    const Word vote = kindOf(op) == BarrierKind::Count ? yes
                      : kindOf(op) == BarrierKind::All ? yes == threads
                                                       : yes != 0;
    write<Word>(op.slots[VoteSlot], path.lanes, [&](unsigned) { return vote; });
  }
  poll_ = spins_ = 0;
  passBarrier();
}

} // namespace crosslane::sim::nvptx
