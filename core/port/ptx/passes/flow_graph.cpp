#include "core/port/ptx/passes/flow_graph.h"

#include <ranges>

namespace crosslane::lift {
namespace {

constexpr unsigned largestJoinedCondition = 32;

Graph graphOf(const std::vector<Block>& blocks) {
  Graph graph;
  graph.reserve(blocks.size());
  for (const Block& block : blocks) graph.push_back(block.successors());
  return graph;
}

void skipEmptyBlocks(std::vector<Block>& blocks) {
  std::vector<bool> onPath(blocks.size());
  const auto skip = [&](BlockId& target) {
    std::vector<BlockId> path;
    for (; target != exitBlock && !onPath[target]; target = blocks[target].next) {
      const Block& block = blocks[target];
      if (!block.steps.empty() || block.condition || block.result) break;
      onPath[target] = true;
      path.push_back(target);
    }
    for (const BlockId empty : path) {
      onPath[empty] = false;
      blocks[empty].next = target;
    }
  };
  for (Block& block : blocks) {
    skip(block.next);
    if (!block.condition) continue;
    skip(block.taken);
    if (block.condition->is(Op::Literal)) block.next = block.taken = block.condition->value ? block.taken : block.next;
    if (block.taken == block.next) block.condition.reset();
  }
}

void numberInReversePostorder(std::vector<Block>& blocks) {
  // Where the flow leaves the choice, blocks keep the order of the text.
  Graph graph = graphOf(blocks);
  for (std::vector<BlockId>& successors : graph) {
    std::ranges::sort(successors, {}, [&](BlockId successor) { return blocks[successor].position; });
    std::ranges::reverse(successors);
  }
  std::vector<BlockId> number(blocks.size(), exitBlock);
  std::vector<Block> ordered;
  for (const BlockId block : reversePostorder(graph)) {
    number[block] = static_cast<BlockId>(ordered.size());
    ordered.push_back(std::move(blocks[block]));
  }
  for (Block& block : ordered)
    for (BlockId* target : {&block.next, &block.taken})
      if (*target != exitBlock) *target = number[*target];
  blocks = std::move(ordered);
}

std::vector<unsigned> countEntries(const std::vector<Block>& blocks) {
  std::vector<unsigned> entries(blocks.size());
  entries[0] = 1;
  for (const Block& block : blocks)
    for (const BlockId successor : block.successors()) ++entries[successor];
  return entries;
}

void joinChains(std::vector<Block>& blocks) {
  const std::vector<unsigned> entries = countEntries(blocks);
  for (Block& block : blocks)
    while (!block.condition && block.next != exitBlock && entries[block.next] == 1) {
      Block follower = std::exchange(blocks[block.next], {});
      std::ranges::move(follower.steps, std::back_inserter(block.steps));
      follower.steps = std::move(block.steps);
      follower.position = block.position;
      follower.forbidsUnrolling |= block.forbidsUnrolling;
      block = std::move(follower);
    }
}

/// Makes `target` the way that the block goes when its condition holds.
void branchTowards(Block& block, BlockId target) {
  if (block.taken == target) return;
  std::swap(block.taken, block.next);
  block.condition = opposite(std::move(*block.condition));
}

} // namespace

void tidyBlocks(Routine& routine) {
  skipEmptyBlocks(routine.blocks);
  numberInReversePostorder(routine.blocks);
  joinChains(routine.blocks);
  numberInReversePostorder(routine.blocks);
}

void joinConditions(Routine& routine) {
  std::vector<Block>& blocks = routine.blocks;
  std::vector<unsigned> entries = countEntries(blocks);
  const auto absorb = [&](Block& first, BlockId inner, BlockId common) {
    if (inner == exitBlock || entries[inner] != 1) return false;
    Block& second = blocks[inner];
    if (!second.steps.empty() || !second.condition || (second.taken != common && second.next != common) ||
        first.condition->size() + second.condition->size() > largestJoinedCondition)
      return false;
    branchTowards(first, common);
    branchTowards(second, common);
    first.condition = binary(Op::Bitwise, "|", boolean, std::move(*first.condition), std::move(*second.condition));
    first.next = second.next;
    if (common != exitBlock) --entries[common];
    second = {};
    return true;
  };
  for (Block& block : std::views::reverse(blocks))
    while (block.condition && (absorb(block, block.next, block.taken) || absorb(block, block.taken, block.next))) {
    }
  tidyBlocks(routine);
}

FlowGraph::FlowGraph(const std::vector<Block>& blocks)
    : LoopNest(graphOf(blocks), maxLoopDepth), endsRoutine_(blocks.size(), true) {
  std::vector<BlockId> highestReached(blocks.size(), exitBlock);
  for (auto block = static_cast<BlockId>(blocks.size()); block-- > 1;) {
    BlockId& highest = highestReached[block];
    for (const BlockId successor : blocks[block].successors())
      if (successor != block) highest = std::min(highest, (*this)[successor].dominator);
    endsRoutine_[block] = highest >= block;
    BlockId& ofDominator = highestReached[(*this)[block].dominator];
    ofDominator = std::min(ofDominator, highest);
  }
}

} // namespace crosslane::lift
