#include "core/sim/fault.h"
#include "core/sim/ptx/warp/warp.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::sim::nvptx {
namespace {

constexpr std::size_t mostCalls = 2048;

} // namespace

void Warp::call(const Op& op, Lanes lanes) {
  forEachLane(lanes, [&](unsigned lane) {
    const Wide address = at<Wide>(op.slots[0])[lane];
    // `detail` numbers the function where the call names it.
    const auto callee = op.detail != 0 ? code_.functions.begin() + op.detail
                                       : std::ranges::find(code_.functions.begin() + 1, code_.functions.end(), address,
                                                           &FunctionCode::address);
    if (callee == code_.functions.end())
      throw Fault(Fault::Kind::Trap, fmt::format("a call to {:#x}, which is not a device function", address),
                  "Take a function's address, and construct objects with virtual functions, in device code.")
          .inLane(lane);
    LaneStack& stack = stacks_[lane];
    const Word frame = at(code_.framePointer)[lane] += op.immediate;
    if (frame + callee->frameBytes > PrivateMemory::mostBytes || stack.calls.size() == mostCalls)
      throw Fault(Fault::Kind::Trap, fmt::format("the stack overflowed after {} calls", stack.calls.size()),
                  "Look for recursion that never ends.")
          .inLane(lane);
    privateMemory_.reserve(frame + callee->frameBytes);

    const std::uint32_t function = callee - code_.functions.begin();
    const bool isRecursive = std::ranges::find(stack.calls, function, &Activation::function) != stack.calls.end();
    if (isRecursive) {
      for (const Slot slot : callee->words) stack.keptRegisters.push_back(at(slot)[lane]);
      for (const Slot slot : callee->wides) stack.keptRegisters.push_back(at<Wide>(slot)[lane]);
    }
    stack.calls.push_back({running_.block, function, isRecursive});
    others_.add({.lanes = laneBits[lane], .block = callee->entryBlock, .depth = running_.depth + 1});
  });
}

void Warp::returnFromCall(Lanes lanes) {
  forEachLane(lanes, [&](unsigned lane) {
    LaneStack& stack = stacks_[lane];
    const Activation ended = stack.calls.back();
    stack.calls.pop_back();
    if (ended.isRecursive) {
      const FunctionCode& function = code_.functions[ended.function];
      const std::size_t first = stack.keptRegisters.size() - function.words.size() - function.wides.size();
      std::size_t next = first;
      for (const Slot slot : function.words) at(slot)[lane] = stack.keptRegisters[next++];
      for (const Slot slot : function.wides) at<Wide>(slot)[lane] = stack.keptRegisters[next++];
      stack.keptRegisters.resize(first);
    }
    const BasicBlock& caller = code_.blocks[ended.callingBlock];
    at(code_.framePointer)[lane] -= caller.last.immediate;
    others_.add(along(caller.next, laneBits[lane], running_.depth - 1));
  });
}

} // namespace crosslane::sim::nvptx
