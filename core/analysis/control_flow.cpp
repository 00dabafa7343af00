#include "core/analysis/control_flow.h"

#include "core/base/graph.h"

#include <algorithm>

namespace crosslane {
namespace {

using EdgeKind = FlowEdge::Kind;

std::vector<BasicBlock> splitIntoBlocks(const FunctionCode& code) {
  const int count = static_cast<int>(code.instructions.size());
  std::vector<bool> leads(count + 1);
  leads[0] = true;
  for (int i = 0; i < count; ++i) {
    if (code.instructions[i].flow != Flow::Next) leads[i + 1] = true;
    for (const int target : code.instructions[i].targets) leads[target] = true;
  }
  std::vector<BasicBlock> blocks;
  for (int i = 0; i < count; ++i) {
    if (leads[i]) blocks.push_back({.first = i});
    blocks.back().end = i + 1;
  }
  return blocks;
}

void connect(ControlFlow& flow, int from, int to, EdgeKind kind) {
  std::vector<int>& predecessors = flow.blocks[to].predecessors;
  if (!predecessors.empty() && predecessors.back() == from) return;
  predecessors.push_back(from);
  flow.blocks[from].successors.push_back({to, kind});
}

void addEdges(ControlFlow& flow, const FunctionCode& code) {
  const int count = static_cast<int>(flow.blocks.size());
  int indirect = -1;
  for (int block = 0; block < count; ++block) {
    const CodeInstruction& last = code.instructions[flow.blocks[block].end - 1];
    const EdgeKind kind = last.targets.size() > 1 ? EdgeKind::Indirect
                          : last.isConditional    ? EdgeKind::Taken
                                                  : EdgeKind::Always;
    for (const int target : last.targets) connect(flow, block, flow.blockOf(target), kind);
    if (block + 1 < count && (last.flow == Flow::Next || last.isConditional))
      connect(flow, block, block + 1, last.flow == Flow::Next ? EdgeKind::Always : EdgeKind::NotTaken);
  }
  for (int block = 0; block < count; ++block) {
    if (indirect >= 0 && flow.blocks[block].predecessors.empty()) connect(flow, indirect, block, EdgeKind::Indirect);
    if (code.instructions[flow.blocks[block].end - 1].isIndirect) indirect = block;
  }
}

void findLoops(ControlFlow& flow) {
  Graph graph(flow.blocks.size());
  for (std::size_t block = 0; block < graph.size(); ++block)
    for (const FlowEdge& edge : flow.blocks[block].successors) graph[block].push_back(edge.to);
  const std::vector<NodeId> order = reversePostorder(graph);
  const Graph ordered = renumbered(graph, order);
  const LoopNest nest(ordered);

  // Inner loops have the later heads.
  std::vector<int> loopHeadedBy(order.size(), -1);
  for (auto head = static_cast<NodeId>(order.size()); head-- > 0;) {
    if (nest[head].loop != head) continue;
    loopHeadedBy[head] = static_cast<int>(flow.loops.size());
    flow.loops.push_back({.head = static_cast<int>(order[head]), .depth = static_cast<int>(nest[head].depth)});
  }
  for (NodeId node = 0; node < order.size(); ++node) {
    BasicBlock& block = flow.blocks[order[node]];
    if (nest[node].loop != LoopNest::noLoop) block.loop = loopHeadedBy[nest[node].loop];
    if (nest[node].outerLoop != LoopNest::noLoop) flow.loops[block.loop].parent = loopHeadedBy[nest[node].outerLoop];
    for (std::size_t edge = 0; edge < block.successors.size(); ++edge)
      block.successors[edge].isBack = nest.dominates(ordered[node][edge], node);
  }
}

} // namespace

int ControlFlow::blockOf(int instruction) const {
  return static_cast<int>(std::ranges::upper_bound(blocks, instruction, {}, &BasicBlock::end) - blocks.begin());
}

ControlFlow findControlFlow(const FunctionCode& code) {
  ControlFlow flow{.blocks = splitIntoBlocks(code)};
  if (flow.blocks.empty()) return flow;
  addEdges(flow, code);
  findLoops(flow);
  return flow;
}

} // namespace crosslane
