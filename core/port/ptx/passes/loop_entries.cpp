#include "core/port/ptx/passes/loop_entries.h"

#include "core/port/ptx/passes/flow_graph.h"

namespace crosslane::lift {
namespace {

/// Blocks with one immediate dominator, of which none dominates the loop that they form.
struct Tangle {
  BlockId dominator;
  BlockId first;
  /// The last block that branches back.
  BlockId last;
};

std::vector<Tangle> findTangles(const FlowGraph& graph, BlockId count) {
  std::vector<Tangle> tangles;
  std::unordered_map<BlockId, std::size_t> latest;
  for (BlockId block = 1; block < count; ++block)
    for (const BlockId from : graph[block].predecessors) {
      if (from < block || graph.dominates(block, from)) continue;
      const BlockId dominator = graph[block].dominator;
      if (!latest.contains(dominator) || tangles[latest[dominator]].last < block) {
        latest[dominator] = tangles.size();
        tangles.push_back({dominator, block, from});
      }
      BlockId& last = tangles[latest[dominator]].last;
      last = std::max(last, from);
    }
  return tangles;
}

BlockId append(Routine& routine, Block block) {
  routine.blocks.push_back(std::move(block));
  return static_cast<BlockId>(routine.blocks.size() - 1);
}

void addHead(Routine& routine, const FlowGraph& graph, const Tangle& tangle) {
  std::vector<BlockId> entries;
  for (BlockId block = tangle.first; block <= tangle.last; ++block)
    if (graph[block].dominator == tangle.dominator) entries.push_back(block);
  constexpr Scalar type = unsignedInt(32);
  const Expression choice = routine.addLocal("entry", type);
  const std::size_t position = routine.blocks[tangle.first].position;

  BlockId head = entries.back();
  for (std::size_t index = entries.size() - 1; index-- > 0;)
    head = append(routine, {.position = position,
                            .condition = compare("==", type, choice, literal(index, type)),
                            .taken = entries[index],
                            .next = head});
  for (std::size_t index = 0; index < entries.size(); ++index)
    for (const BlockId from : graph[entries[index]].predecessors) {
      if (graph.dominates(entries[index], from)) continue;
      const Step choose{routine.blocks[from].line, choice, literal(index, type)};
      const BlockId detour = append(routine, {.position = position, .steps = {choose}, .next = head});
      Block& source = routine.blocks[from];
      (source.next == entries[index] ? source.next : source.taken) = detour;
    }
}

/// Through the new head, lanes that met at a barrier or shuffle may come to it in different rounds.
void warnOfMeetings(Routine& routine, const Tangle& tangle) {
  for (BlockId block = tangle.first; block <= tangle.last; ++block)
    for (const Step& step : routine.blocks[block].steps)
      if (step.value.any([](const Expression& part) { return part.isCollective; }))
        return routine.remarks.push_back(
            {step.line, "ptx-irreducible-loop", Finding::Severity::MayChangeResults,
             "threads meet here in a loop with several ways in, and on AMD GPUs those that came different ways may "
             "miss each other",
             "Check that the threads of a block all take one way, or give the loop one way in."});
}

} // namespace

void giveLoopsOneEntry(Routine& routine) {
  tidyBlocks(routine);
  const FlowGraph graph(routine.blocks);
  for (const Tangle& tangle : findTangles(graph, static_cast<BlockId>(routine.blocks.size()))) {
    warnOfMeetings(routine, tangle);
    addHead(routine, graph, tangle);
  }
  tidyBlocks(routine);
}

} // namespace crosslane::lift
