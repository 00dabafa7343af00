#pragma once

#include <cstdint>
#include <vector>

namespace crosslane {

using NodeId = std::uint32_t;

/// The successors of each node. Node 0 is the entry.
using Graph = std::vector<std::vector<NodeId>>;

/// The nodes that the entry reaches, each before all that it leads to, apart from the heads of loops that it is in.
/// Of a node's successors, the first comes last.
std::vector<NodeId> reversePostorder(const Graph& graph);

/// The nodes in `order`, numbered by their places in it. It must hold all that they lead to.
Graph renumbered(const Graph& graph, const std::vector<NodeId>& order);

Graph predecessorsIn(const Graph& graph);

/// The dominators and natural loops of a graph whose nodes are numbered in reverse postorder. A loop is named by its
/// head.
class LoopNest {
public:
  static constexpr NodeId noLoop = UINT32_MAX;

  /// Throws Error for loops that nest deeper.
  explicit LoopNest(const Graph& graph, unsigned maxDepth = UINT32_MAX);

  struct Node {
    /// In rising order.
    std::vector<NodeId> predecessors;
    NodeId dominator = 0;
    /// How many nodes it dominates, itself included.
    unsigned dominated = 1;
    /// The innermost loop that holds it.
    NodeId loop = noLoop;
    /// For a loop's head: the loop around that loop, and how many loops hold the head.
    NodeId outerLoop = noLoop;
    unsigned depth = 1;
  };

  const Node& operator[](NodeId node) const { return nodes_[node]; }
  bool dominates(NodeId first, NodeId second) const;
  bool isInLoop(NodeId node, NodeId loop) const;

private:
  void findDominators();
  void measureDominatorTree();
  void findLoop(NodeId head);
  void checkDepth(unsigned depth) const;

  std::vector<Node> nodes_;
  std::vector<unsigned> preorder_;
  unsigned maxDepth_;
};

} // namespace crosslane
