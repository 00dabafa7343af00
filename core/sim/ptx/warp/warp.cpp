#include "core/sim/ptx/warp/warp.h"

#include "core/sim/fault.h"
#include "core/sim/vectorised.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace crosslane::sim::nvptx {

namespace {

constexpr unsigned spinPatience = 4096;

} // namespace

Warp::Warp(const LaunchContext& context, const std::vector<std::string_view>& texts)
    : context_(context), code_(context.code), texts_(texts),
      registers_(std::make_unique_for_overwrite<Line[]>(code_.registerBytes / sizeof(Line))),
      stacks_(code_.functions.size() > 1 ? laneCount : 0), fillBlockIndex_(vectorised<&fillBlockIndex>()),
      runBlocks_(vectorised<&runBlocks>()) {
  std::fill_n(at(0), code_.registerBytes / sizeof(Word), undefinedWord);
  privateMemory_.reserve(code_.functions[0].frameBytes);
  for (const auto& [slot, constant] : code_.constants)
    if (const auto axis = blockIndexAxis(constant)) blockIndexSlots_.emplace_back(slot, *axis);
}

void Warp::fillConstants(unsigned firstThread) {
  for (const auto& [slot, constant] : code_.constants) {
    const Wide first = valueOf(constant, context_, firstThread);
    if (constant.isWide)
      std::fill_n(at<Wide>(slot), laneCount, first);
    else
      std::fill_n(at(slot), laneCount, first);
    if (constant.source == Constant::Source::Special)
      for (unsigned lane = 1; lane < laneCount; ++lane)
        at(slot)[lane] = valueOf(constant, context_, firstThread + lane);
  }
  for (const Op& op : code_.invariants) op.run(*this, op, allLanes);
}

/// With stores as wide as the loads that will follow, or those would stall.
void Warp::fillBlockIndex(Warp& warp) {
  static constexpr std::array axes{&Dim3::x, &Dim3::y, &Dim3::z};
  for (const auto& [slot, axis] : warp.blockIndexSlots_)
    warp.write<Word>(slot, allLanes, [index = warp.block_->index.*axes[axis]](unsigned) { return index; });
}

void Warp::start(Block& block, std::uint32_t index) {
  block_ = &block;
  if (std::exchange(index_, index) != index) fillConstants(index * laneCount);
  fillBlockIndex_(*this);
  if (!stacks_.empty()) std::fill_n(at(code_.framePointer), laneCount, 0);
  for (LaneStack& stack : stacks_) {
    stack.calls.clear();
    stack.keptRegisters.clear();
  }
  live_ = firstLanes(launch().block.count() - index * laneCount);
  running_ = {.lanes = live_};
  others_.clear();
  rankLimit_ = UINT32_MAX;
  op_ = &code_.blocks[0].last;
  isAtBarrier_ = false;
  poll_ = spins_ = 0;
}

Wave::State Warp::run(std::uint32_t steps) {
  if (std::exchange(isAtBarrier_, false)) leaveBarrier();
  if (launch().stepping) return step(steps);
  return runBlocks_(*this, steps) ? State::Running : stall();
}

bool Warp::takeNextPath() {
  const std::optional<Path> next = others_.empty() ? std::nullopt : others_.takeNext();
  if (!next) return false;
  running_ = *next;
  rankLimit_ = others_.lowestRank(running_.depth);
  return true;
}

Wave::State Warp::stall() {
  if (live_ == 0) return State::Finished;
  arriveAtBarrier();
  return isAtBarrier_ ? State::AtBarrier : State::Running;
}

[[gnu::always_inline]] inline Lanes Warp::passGuard(const Op& op) const {
  return op.guard == Op::unguarded ? running_.lanes : running_.lanes & (lanesWhere(at(op.guard)) ^ op.guardFlip);
}

[[gnu::always_inline]] inline bool Warp::keepsSpinning(const Edge& edge) {
  if (poll_ == 0 || !edge.closesLoop) return false;
  if (spins_ + poll_ >= spinPatience) return true;
  spins_ += std::exchange(poll_, 0);
  return false;
}

[[gnu::always_inline]] inline bool Warp::followAtOnce(const Edge& edge, bool isReversed) {
  if (edge.rank[isReversed] >= rankLimit_ || keepsSpinning(edge)) return false;
  running_.block = edge.block;
  return true;
}

/// False once no lane can run.
bool Warp::runBlocks(Warp& warp, std::int64_t steps) {
  std::uint64_t* const counts = warp.block_->executionCounts.data();
  Path& running = warp.running_;
  const bool isReversed = warp.launch().reverseOrder, isStepping = warp.launch().stepping;
  while (steps > 0) {
    if (running.lanes == 0 && !warp.takeNextPath()) return false;
    const BasicBlock& block = warp.code_.blocks[running.block];
    if (block.firstInstruction != block.endInstruction) ++counts[block.firstInstruction];
    steps -= 1 + block.endInstruction - block.firstInstruction;
    const Lanes present = running.lanes;
    for (const Op& op : block.ops) {
      warp.op_ = &op;
      if (op.guard == Op::unguarded) [[likely]]
        op.run(warp, op, present);
      else if (const Lanes lanes = warp.passGuard(op))
        op.run(warp, op, lanes);
    }
    warp.op_ = &block.last;
    Lanes taken = block.flow == Flow::Onward ? 0 : warp.passGuard(block.last);

    // Most blocks are left by all of their lanes together, and in the same way.
    if (taken == 0) {
      if (warp.followAtOnce(block.next, isReversed)) continue;
      // A branch lets the host run ahead, where a conditional move would make it wait for the predicate.
      asm volatile("");
    } else if (taken == running.lanes && block.flow == Flow::Branch) {
      if (warp.followAtOnce(block.targets[0], isReversed)) continue;
    } else if (taken == warp.live_ && !isStepping) {
      if (block.flow == Flow::Exit) warp.live_ = 0;
      if (block.flow == Flow::Exit || block.flow == Flow::Barrier) return false;
      if (block.flow == Flow::Exchange) {
        warp.exchange(block.last, std::exchange(taken, 0));
        if (warp.followAtOnce(block.next, isReversed)) continue;
      }
    }
    if (!warp.leave(block, taken)) break;
  }
  return true;
}

Path Warp::along(const Edge& edge, Lanes lanes, std::uint32_t depth) const {
  return {lanes, edge.block, edge.rank[launch().reverseOrder], depth};
}

[[gnu::noinline]] bool Warp::leave(const BasicBlock& block, Lanes taken) {
  bool yields = false;
  const auto follow = [&](const Edge& edge, Lanes lanes) {
    if (lanes == 0) return;
    Path path = along(edge, lanes, running_.depth);
    if (keepsSpinning(edge)) {
      path.state = Path::State::Yielded;
      yields = true;
      poll_ = spins_ = 0;
    }
    others_.add(path);
  };
  const auto wait = [&](Path::State state) { others_.add({taken, running_.block, 0, running_.depth, state}); };

  Lanes onward = running_.lanes & ~taken;
  switch (taken == 0 ? Flow::Onward : block.flow) {
  case Flow::Onward: break;
  case Flow::Branch: follow(block.targets[0], taken); break;
  case Flow::Switch:
    forEachLane(taken, [&](unsigned lane) {
      const Word index = at(block.last.slots[0])[lane];
      if (index >= block.targets.size())
        throw Fault(Fault::Kind::Trap, "a branch's index is beyond its targets").inLane(lane);
      follow(block.targets[index], laneBits[lane]);
    });
    break;
  case Flow::Call: call(block.last, taken); break;
  case Flow::Return: returnFromCall(taken); break;
  case Flow::Exit:
    live_ &= ~taken;
    if (!others_.empty()) releaseExchanges();
    break;
  case Flow::Barrier: wait(Path::State::AtBarrier); break;
  case Flow::Exchange:
    if (isComplete(block.last, taken)) {
      exchange(block.last, taken);
      onward = running_.lanes;
    } else {
      wait(Path::State::AtExchange);
      releaseExchanges();
    }
    break;
  }
  follow(block.next, onward);
  running_.lanes = 0;
  return !yields;
}

std::string Warp::position() const { return texts_.empty() ? "" : std::string(texts_[op_->instruction]); }

std::span<const Warp::Activation> Warp::callsInProgress() const {
  if (stacks_.empty() || live_ == 0) return {};
  return stacks_[std::countr_zero(running_.lanes != 0 ? running_.lanes : live_)].calls;
}

std::vector<std::uint32_t> Warp::callStack() const {
  std::vector<std::uint32_t> instructions{op_->instruction};
  for (const Activation& call : std::views::reverse(callsInProgress()))
    instructions.push_back(code_.blocks[call.callingBlock].last.instruction);
  return instructions;
}

} // namespace crosslane::sim::nvptx
