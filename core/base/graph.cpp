#include "core/base/graph.h"

#include "core/base/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

namespace crosslane {

std::vector<NodeId> reversePostorder(const Graph& graph) {
  std::vector<NodeId> order;
  std::vector<bool> seen(graph.size());
  seen[0] = true;
  for (std::vector<std::pair<NodeId, std::size_t>> path{{0, 0}}; !path.empty();) {
    const auto [node, edgesTaken] = path.back();
    if (edgesTaken == graph[node].size()) {
      order.push_back(node);
      path.pop_back();
      continue;
    }
    ++path.back().second;
    if (const NodeId next = graph[node][edgesTaken]; !seen[next]) {
      seen[next] = true;
      path.emplace_back(next, 0);
    }
  }
  std::ranges::reverse(order);
  return order;
}

Graph renumbered(const Graph& graph, const std::vector<NodeId>& order) {
  std::vector<NodeId> placeOf(graph.size());
  for (NodeId place = 0; place < order.size(); ++place) placeOf[order[place]] = place;
  Graph result;
  result.reserve(order.size());
  for (const NodeId node : order)
    for (NodeId& successor : result.emplace_back(graph[node])) successor = placeOf[successor];
  return result;
}

Graph predecessorsIn(const Graph& graph) {
  Graph predecessors(graph.size());
  for (NodeId node = 0; node < graph.size(); ++node)
    for (const NodeId successor : graph[node]) predecessors[successor].push_back(node);
  return predecessors;
}

LoopNest::LoopNest(const Graph& graph, unsigned maxDepth) : preorder_(graph.size()), maxDepth_(maxDepth) {
  for (std::vector<NodeId>& predecessors : predecessorsIn(graph)) nodes_.push_back({std::move(predecessors)});
  findDominators();
  measureDominatorTree();
  for (auto head = static_cast<NodeId>(nodes_.size()); head-- > 0;) findLoop(head);
  for (Node& node : nodes_)
    if (node.outerLoop != noLoop) checkDepth(node.depth = nodes_[node.outerLoop].depth + 1);
}

/// By the iterative method of Cooper, Harvey and Kennedy.
void LoopNest::findDominators() {
  constexpr NodeId unknown = UINT32_MAX;
  for (Node& node : std::span(nodes_).subspan(1)) node.dominator = unknown;
  for (bool changed = true; std::exchange(changed, false);)
    for (Node& node : std::span(nodes_).subspan(1)) {
      NodeId common = unknown;
      // From the last, so that a long run of branches to one node climbs the tree only once.
      for (NodeId other : std::views::reverse(node.predecessors)) {
        if (nodes_[other].dominator == unknown) continue;
        if (common == unknown) common = other;
        while (common != other) {
          NodeId& later = common > other ? common : other;
          later = nodes_[later].dominator;
        }
      }
      changed |= std::exchange(node.dominator, common) != common;
    }
}

void LoopNest::measureDominatorTree() {
  const auto count = static_cast<NodeId>(nodes_.size());
  for (NodeId node = count; node-- > 1;) nodes_[nodes_[node].dominator].dominated += nodes_[node].dominated;
  std::vector<unsigned> nextFree(count, 1);
  for (NodeId node = 1; node < count; ++node) {
    unsigned& place = nextFree[nodes_[node].dominator];
    preorder_[node] = place;
    nextFree[node] = place + 1;
    place += nodes_[node].dominated;
  }
}

/// Walks back from the loop's last nodes. An inner loop has claimed its own already, and is passed as a whole.
void LoopNest::findLoop(NodeId head) {
  std::vector<NodeId> work;
  for (const NodeId latch : nodes_[head].predecessors)
    if (latch >= head && dominates(head, latch)) work.push_back(latch);
  if (!work.empty()) nodes_[head].loop = head;
  while (!work.empty()) {
    NodeId node = work.back();
    work.pop_back();
    if (nodes_[node].loop == noLoop) {
      nodes_[node].loop = head;
    } else {
      unsigned depth = 2;
      for (node = nodes_[node].loop; nodes_[node].outerLoop != noLoop; ++depth) node = nodes_[node].outerLoop;
      checkDepth(depth);
      if (node == head) continue;
      nodes_[node].outerLoop = head;
    }
    work.insert(work.end(), nodes_[node].predecessors.begin(), nodes_[node].predecessors.end());
  }
}

void LoopNest::checkDepth(unsigned depth) const {
  if (depth > maxDepth_) throw Error(fmt::format("loops are nested deeper than {} levels", maxDepth_));
}

bool LoopNest::dominates(NodeId first, NodeId second) const {
  return preorder_[second] - preorder_[first] < nodes_[first].dominated;
}

bool LoopNest::isInLoop(NodeId node, NodeId loop) const {
  NodeId around = nodes_[node].loop;
  while (around != noLoop && around != loop) around = nodes_[around].outerLoop;
  return around == loop;
}

} // namespace crosslane
