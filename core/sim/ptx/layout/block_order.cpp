#include "core/sim/ptx/layout/block_order.h"

#include "core/base/graph.h"
#include "core/sim/fault.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace crosslane::sim::nvptx {
namespace {

constexpr NodeId unreached = ~NodeId{0};
constexpr std::size_t deepestLoop = 200;

std::vector<Edge*> edgesOf(BasicBlock& block) {
  std::vector<Edge*> edges;
  edges.reserve(block.targets.size() + 1);
  for (Edge& target : block.targets) edges.push_back(&target);
  if (block.flow == Flow::Onward || block.flow == Flow::Call || block.flow >= Flow::Barrier ||
      block.last.guard != Op::unguarded)
    edges.push_back(&block.next);
  return edges;
}

/// For each block, by position: the positions of its loops' headers, outermost first.
Graph enclosingLoops(const Graph& predecessors) {
  Graph loops(predecessors.size());
  for (NodeId header = 0; header < predecessors.size(); ++header) {
    for (std::vector<NodeId> pending = predecessors[header]; !pending.empty();) {
      const NodeId block = pending.back();
      pending.pop_back();
      if (block < header || (!loops[block].empty() && loops[block].back() == header)) continue;
      loops[block].push_back(header);
      if (loops[block].size() > deepestLoop)
        throw Fault(Fault::Kind::BadModule, fmt::format("loops nest deeper than {} levels", deepestLoop));
      if (block != header) pending.insert(pending.end(), predecessors[block].begin(), predecessors[block].end());
    }
  }
  return loops;
}

void rankOneWay(std::span<BasicBlock> blocks, NodeId entry, bool reversed) {
  Graph successors(blocks.size());
  for (NodeId block = 0; block < blocks.size(); ++block) {
    for (const Edge* edge : edgesOf(blocks[block])) successors[block].push_back(edge->block - entry);
    if (reversed) std::ranges::reverse(successors[block]);
  }
  const std::vector<NodeId> order = reversePostorder(successors);
  std::vector<NodeId> position(blocks.size(), unreached);
  for (NodeId i = 0; i < order.size(); ++i) position[order[i]] = i;

  // Key 2i is for the block at position i, and key 2i + 1 for the next round of the loop that it heads.
  Graph keys;
  for (std::vector<NodeId>& loops : enclosingLoops(predecessorsIn(renumbered(successors, order)))) {
    loops.push_back(keys.size() / 2);
    keys.push_back(loops);
    loops.back() = unreached;
    keys.push_back(std::move(loops));
  }
  std::vector<NodeId> sorted(keys.size()), rank(keys.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::ranges::sort(sorted, [&](NodeId a, NodeId b) { return keys[a] < keys[b]; });
  for (NodeId i = 0; i < sorted.size(); ++i) rank[sorted[i]] = i;

  for (const NodeId block : order)
    for (Edge* edge : edgesOf(blocks[block])) {
      const NodeId target = position[edge->block - entry];
      const bool goesBack = target <= position[block];
      edge->rank[reversed] = rank[2 * target + goesBack];
      edge->closesLoop |= goesBack;
    }
}

} // namespace

void rankEdges(std::span<BasicBlock> blocks, std::uint32_t entry) {
  rankOneWay(blocks, entry, false);
  rankOneWay(blocks, entry, true);
}

} // namespace crosslane::sim::nvptx
