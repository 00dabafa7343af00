#include "core/port/ptx/passes/pins.h"

#include "core/port/ptx/instructions/instructions.h"
#include "core/port/ptx/passes/fold.h"

#include <map>

namespace crosslane::lift {
namespace {

/// Clang makes one arm only of blocks that lie near each other.
constexpr BlockId longestArm = 64;

/// Most values may: loads become elements of a vector, shifts halves of a pair, and signs modifiers of their use.
bool mayCostNothing(const Expression& value) {
  return !value.is(Op::Literal) && !value.is(Op::Text) && !value.is(Op::Arithmetic) && !value.is(Op::Call);
}

class Pinner {
public:
  explicit Pinner(Routine& routine)
      : routine_(routine), blocks_(routine.blocks), graph_(blocks_), usage_(findUsage(routine)),
        lastReads_(usage_.size()), mayBeFree_(usage_.size()) {
    for (BlockId block = 0; block < blocks_.size(); ++block) survey(block);
  }

  void run() {
    for (BlockId block = 0; block < blocks_.size(); ++block)
      if (isSharedArm(block)) pinWaysOut(block);
    for (const auto& [block, variables] : pinned_) {
      Expression pin = orderedCall("ptx::pin", {});
      for (const VariableId id : variables) pin.operands.push_back(output(routine_.valueOf(id)));
      std::vector<Step>& steps = blocks_[block].steps;
      steps.push_back({steps.empty() ? blocks_[block].line : steps.back().line, {}, std::move(pin)});
      routine_.headers.emplace(glueHeader);
    }
  }

private:
  void survey(BlockId block) {
    // Clang makes predicates of integers too, such as of the one that picks a loop's entry.
    if (std::ranges::count_if(graph_[block].predecessors, [&](BlockId from) { return from >= block; }) > 1)
      pinLoopsAround(block);
    blocks_[block].forExpressions([&](const Expression& whole) {
      whole.forEach([&](const Expression& part) {
        if (!part.is(Op::Variable)) return;
        BlockId& last = lastReads_[part.variable()];
        last = std::max(last, graph_[block].loop == noLoop ? block : exitBlock);
      });
    });
    for (const Step& step : blocks_[block].steps) {
      const auto id = step.assigned();
      if (!id || usage_[*id].isConstant) continue;
      const Variable& variable = routine_.variables[*id];
      if (variable.bits == 1)
        pinLoopsAround(block);
      else if (variable.length == 0 && variable.bits >= 16 && (variable.type.pointsInto || mayCostNothing(step.value)))
        mayBeFree_[*id] = true;
    }
  }

  /// A loop of one block has one way back, whatever clang does.
  void pinLoopsAround(BlockId block) {
    for (BlockId loop = graph_[block].loop; loop != noLoop; loop = graph_[loop].outerLoop) {
      if (graph_[loop].predecessors.back() == loop) continue;
      blocks_[loop].isPinned = true;
      routine_.headers.emplace(glueHeader);
    }
  }

  BlockId startOfBranch(BlockId arm) const { return std::max(graph_[arm].dominator + longestArm, arm) - longestArm; }

  /// Whether several ways lead from one branch to the block, and another goes round it.
  bool isSharedArm(BlockId block) const {
    const FlowGraph::Node& node = graph_[block];
    if (node.predecessors.size() < 2 || node.predecessors[1] >= block) return false;
    for (BlockId from = startOfBranch(block); from < block; ++from)
      for (const BlockId target : blocks_[from].successors()) {
        const bool startsRound = target <= node.dominator;
        const bool onlyReturns = graph_.endsRoutine(target) && graph_[target].predecessors.size() == 1;
        if (graph_.dominates(node.dominator, from) &&
            (startsRound ? graph_.isInLoop(block, target) : target > block && !onlyReturns))
          return true;
      }
    return false;
  }

  void pinWaysOut(BlockId arm) {
    const BlockId end = std::min<BlockId>(arm + longestArm, static_cast<BlockId>(blocks_.size()));
    std::set<VariableId> merged;
    for (BlockId block = startOfBranch(arm); block < end; ++block) {
      const bool isInArm = graph_.dominates(arm, block);
      if (block > arm && !isInArm) continue;
      for (const Step& step : blocks_[block].steps)
        if (const auto id = step.assigned();
            id && mayBeFree_[*id] && (block > graph_[arm].dominator || graph_[block].loop != noLoop))
          merged.insert(*id);
      const auto leavesArm = [&](BlockId target) { return !graph_.dominates(arm, target); };
      if (!isInArm || std::ranges::none_of(blocks_[block].successors(), leavesArm)) continue;
      for (const VariableId id : merged)
        if (lastReads_[id] > block) pinned_[block].insert(id);
    }
  }

  Routine& routine_;
  std::vector<Block>& blocks_;
  FlowGraph graph_;
  std::vector<Usage> usage_;
  /// By variable, the last block that may read it, counting later rounds of loops.
  std::vector<BlockId> lastReads_;
  std::vector<bool> mayBeFree_;
  std::map<BlockId, std::set<VariableId>> pinned_;
};

} // namespace

void addPins(Routine& routine) { Pinner(routine).run(); }

} // namespace crosslane::lift
