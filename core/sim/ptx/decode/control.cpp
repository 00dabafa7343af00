#include "core/sim/fault.h"
#include "core/sim/ptx/decode/decoders.h"
#include "core/sim/ptx/warp/warp.h"

namespace crosslane::sim::nvptx {
namespace {

std::uint32_t labelNamed(const Emitter& emitter, const std::string& name) {
  if (const auto label = emitter.scopes.label(name)) return *label;
  throw Error("there is no label " + name);
}

void trap(Warp& /*warp*/, const Op& /*op*/, Lanes lanes) {
  throw Fault(Fault::Kind::Trap, "the kernel trapped", "Look at the check that leads to this line.")
      .inLane(std::countr_zero(lanes));
}

void sleep(Warp& warp, const Op& /*op*/, Lanes /*lanes*/) { warp.notePoll(false); }

} // namespace

void decodeBranch(Emitter& emitter, Modifiers& modifiers) {
  modifiers.take("uni");
  emitter.requireOperands(1);
  const std::uint32_t target = labelNamed(emitter, emitter.operand(0).name);
  emitter.emit(nullptr, {}, {});
  emitter.endBlock(Flow::Branch, {target});
}

void decodeIndexedBranch(Emitter& emitter, Modifiers& modifiers) {
  modifiers.take("uni");
  modifiers.require("idx");
  const auto names = emitter.branchTargets.find(labelNamed(emitter, emitter.operand(1).name));
  if (names == emitter.branchTargets.end()) throw Error("its label has no .branchtargets");
  std::vector<std::uint32_t> targets;
  for (const std::string& name : *names->second) targets.push_back(labelNamed(emitter, name));
  emitter.emit(nullptr, {}, {emitter.read(emitter.operand(0), wordType)});
  emitter.endBlock(Flow::Switch, std::move(targets));
}

void decodeExit(Emitter& emitter, Modifiers& /*modifiers*/) {
  emitter.emit(nullptr, {}, {});
  emitter.endBlock(Flow::Exit);
}

void decodeTrap(Emitter& emitter, Modifiers& /*modifiers*/) { emitter.emit(trap, {}, {}); }

void decodeSleep(Emitter& emitter, Modifiers& modifiers) {
  modifiers.takeType();
  emitter.emit(sleep, {}, {});
}

void decodeBarrier(Emitter& emitter, Modifiers& modifiers) {
  using enum BarrierKind;
  if (modifiers.take("warp")) return decodeWarpBarrier(emitter, modifiers);
  modifiers.take("cta");
  modifiers.take("aligned");
  auto kind = static_cast<BarrierKind>(modifiers.requireIndex("sync arrive red"));
  std::span operands(emitter.instruction().operands);
  Register vote = emitter.temporary(), predicate = emitter.constant(0);
  if (kind == Count) {
    kind = std::array{Count, All, Any}[modifiers.requireIndex("popc and or")];
    modifiers.takeType();
    if (operands.size() < 3) throw Error("it has too few operands");
    vote = emitter.write(operands.front(), wordType);
    predicate = emitter.read(operands.back(), ptx::predicateType);
    operands = operands.subspan(1, operands.size() - 2);
  }
  if (operands.empty() || operands.size() > 2) throw Error("it takes a barrier's number, and may take a thread count");
  const Register threads = operands.size() == 2 ? emitter.read(operands[1], wordType) : emitter.constant(0);
  emitter.emit(nullptr, {vote}, {emitter.read(operands[0], wordType), threads, predicate}, static_cast<unsigned>(kind));
  emitter.endBlock(Flow::Barrier);
}

} // namespace crosslane::sim::nvptx
