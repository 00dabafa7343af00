#include "core/sim/ptx/layout/block_order.h"
#include "core/sim/ptx/layout/draft.h"

#include <algorithm>

namespace crosslane::sim::nvptx {
namespace {

struct Life {
  const DraftBlock* block = nullptr;
  const Step* lastStep = nullptr;
  /// Written before it is read, and all in one block. Such registers share slots, which keeps a warp in the cache.
  bool isBrief = false;
  std::optional<Slot> slot;
};

class Layout {
public:
  explicit Layout(const Draft& draft) : draft_(draft), lives_(draft) {}

  Code finish() && {
    code_.functions = draft_.functions;
    code_.staticSharedBytes = draft_.staticSharedBytes;
    code_.framePointer = *(lives_[draft_.framePointer].slot = newSlot(false));
    code_.scratchAddress = newSlot(true);
    for (Slot& slot : code_.exchangeSlots) slot = newSlot(false);
    std::size_t operands = findLives(draft_.invariants);
    for (const DraftBlock& block : draft_.blocks) operands += findLives(block);
    code_.slots.reserve(operands);
    function_ = code_.functions.data();
    for (const Step& step : draft_.invariants.steps) code_.invariants.push_back(opFor(step));
    code_.blocks.reserve(draft_.blocks.size());
    for (std::size_t i = 0; i < code_.functions.size(); ++i) {
      function_ = &code_.functions[i];
      const std::size_t end = i + 1 < code_.functions.size() ? code_.functions[i + 1].entryBlock : draft_.blocks.size();
      while (code_.blocks.size() < end) addBlock(draft_.blocks[code_.blocks.size()]);
      rankEdges(std::span(code_.blocks).subspan(function_->entryBlock), function_->entryBlock);
    }
    for (const auto& [which, named] : draft_.namedRegisters)
      code_.namedRegisters.emplace_back(named).slot = slotOf(which);
    return std::move(code_);
  }

private:
  /// Returns how many operands there are.
  std::size_t findLives(const DraftBlock& block) {
    std::size_t operands = 0;
    for (const Step& step : block.steps) {
      const auto touch = [&](Register which, bool writesAllOfIt) {
        Life& life = lives_[which];
        life.isBrief = life.block ? life.isBrief && life.block == &block : writesAllOfIt;
        life.block = &block;
        life.lastStep = &step;
        ++operands;
      };
      forEachRead(step, [&](Register input) { touch(input, false); });
      for (const Register output : step.outputs)
        touch(output, draft_[output].isTemporary || !(step.guard || draft_.isForStepping));
    }
    return operands;
  }

  Slot newSlot(bool isWide) {
    const Slot slot = code_.registerBytes;
    code_.registerBytes += laneCount * (isWide ? sizeof(Wide) : sizeof(Word));
    return slot;
  }

  Slot slotOf(Register which) {
    Life& life = lives_[which];
    if (life.slot) return *life.slot;
    const Draft::RegisterFacts& facts = draft_[which];
    if (std::vector<Slot>& free = freeSlots_[facts.isWide]; life.isBrief && !free.empty()) {
      life.slot = free.back();
      free.pop_back();
      return *life.slot;
    }
    life.slot = newSlot(facts.isWide);
    if (facts.constant)
      code_.constants.emplace_back(*life.slot, *facts.constant);
    else if (!life.isBrief)
      (facts.isWide ? function_->wides : function_->words).push_back(*life.slot);
    return *life.slot;
  }

  Op opFor(const Step& step) {
    Op op{step.run, code_.slots.data() + code_.slots.size(), step.immediate, step.detail, step.instruction};
    op.fallback = step.fallback;
    if (step.guard) op.guard = slotOf(*step.guard);
    op.guardFlip = step.guardIsNegated ? allLanes : 0;
    for (const Register output : step.outputs) code_.slots.push_back(slotOf(output));
    for (const Register input : step.inputs) code_.slots.push_back(slotOf(input));

    const auto releaseIfDone = [&](Register which) {
      Life& life = lives_[which];
      if (!life.isBrief || life.lastStep != &step) return;
      freeSlots_[draft_[which].isWide].push_back(*life.slot);
      life.lastStep = nullptr;
    };
    forEachRead(step, releaseIfDone);
    std::ranges::for_each(step.outputs, releaseIfDone);
    return op;
  }

  void addBlock(const DraftBlock& draft) {
    BasicBlock& block =
        code_.blocks.emplace_back(BasicBlock{{}, draft.firstInstruction, draft.endInstruction, draft.flow});
    block.ops.reserve(draft.steps.size());
    for (const Step& step : draft.steps) block.ops.push_back(opFor(step));
    block.last.instruction = std::max(draft.endInstruction, 1U) - 1;
    if (draft.flow != Flow::Onward) {
      block.last = block.ops.back();
      block.ops.pop_back();
    }
    block.next.block = code_.blocks.size();
    for (const std::uint32_t label : draft.targets) block.targets.push_back({draft_.blockOfLabel[label]});
  }

  const Draft& draft_;
  ByRegister<Life> lives_;
  /// Words, then Wides.
  std::array<std::vector<Slot>, 2> freeSlots_;
  Code code_;
  FunctionCode* function_ = nullptr;
};

} // namespace

Code layOut(const Draft& draft) { return Layout(draft).finish(); }

} // namespace crosslane::sim::nvptx
