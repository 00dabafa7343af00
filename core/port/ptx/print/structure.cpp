#include "core/port/ptx/print/structure.h"

#include "core/port/ptx/passes/flow_graph.h"

#include <ranges>

namespace crosslane::lift {
namespace {

using Form = Construct::Kind;
using Sequence = std::vector<Construct>;

/// Past this, the larger arm of a branch follows the other and is not nested.
constexpr unsigned deepestNesting = 24;
/// Running off the end leads to no block, so every way out needs a jump.
constexpr BlockId nowhere = exitBlock - 1;

bool isConditionalBreak(const Construct& construct) {
  return construct.kind == Form::If && construct.otherwise.empty() && construct.body.size() == 1 &&
         construct.body[0].kind == Form::Break;
}

bool continues(const Sequence& body) {
  return std::ranges::any_of(body, [](const Construct& construct) {
    return construct.kind == Form::Continue ||
           (construct.kind == Form::If && (continues(construct.body) || continues(construct.otherwise)));
  });
}

/// Drops the labels that nothing jumps to, and moves a loop's first or last test into its head or foot.
void polish(Sequence& sequence, const std::unordered_set<BlockId>& jumpedTo) {
  std::erase_if(sequence, [&](const Construct& construct) {
    return construct.kind == Form::Label && !jumpedTo.contains(construct.block);
  });
  for (Construct& construct : sequence) {
    Sequence& body = construct.body;
    polish(body, jumpedTo);
    polish(construct.otherwise, jumpedTo);
    if (construct.kind != Form::Forever || construct.isPinned || body.empty()) continue;
    const bool testsFirst = isConditionalBreak(body.front());
    if (!testsFirst && (!isConditionalBreak(body.back()) || continues(body))) continue;
    const auto test = testsFirst ? body.begin() : body.end() - 1;
    construct.kind = testsFirst ? Form::While : Form::DoWhile;
    construct.value = opposite(std::move(*test->value));
    construct.line = test->line;
    body.erase(test);
  }
}

/// A block with one way in is written where that branch is. Any other follows the code of its dominator, or the loop
/// that it is reached from.
class Structurer {
public:
  Structurer(const Routine& routine, bool mayReturn)
      : blocks_(routine.blocks), graph_(blocks_), mayReturn_(mayReturn), isFollower_(blocks_.size()),
        followers_(blocks_.size()), loopFollowers_(blocks_.size()) {}

  Sequence run() {
    placeBlocks();
    Sequence code;
    write(code, {0, exitBlock}, {});
    code.push_back({.kind = Form::Label, .block = exitBlock});
    polish(code, jumpedTo_);
    return code;
  }

private:
  /// A block to write, and where running off the end of its code leads.
  struct Item {
    BlockId block;
    BlockId next;
  };

  struct Context {
    BlockId loop = nowhere;
    BlockId afterLoop = nowhere;
    unsigned depth = 0;

    Context inside() const { return {loop, afterLoop, depth + 1}; }
  };

  bool hasOneWayIn(BlockId block) const {
    return std::ranges::count_if(graph_[block].predecessors,
                                 [&](BlockId from) { return !graph_.dominates(block, from); }) == 1;
  }

  void placeBlocks() {
    std::unordered_map<BlockId, std::set<BlockId>> exits;
    for (BlockId block = 0; block < blocks_.size(); ++block)
      for (const BlockId successor : blocks_[block].successors())
        for (BlockId loop = graph_[block].loop; loop != noLoop && !graph_.isInLoop(successor, loop);
             loop = graph_[loop].outerLoop)
          exits[loop].insert(successor);
    std::unordered_map<BlockId, BlockId> mainExits;
    for (const auto& [loop, targets] : exits) mainExits[loop] = mainExit(targets);

    for (BlockId block = 1; block < blocks_.size(); ++block) {
      BlockId left = noLoop;
      for (BlockId loop = graph_[graph_[block].dominator].loop; loop != noLoop && !graph_.isInLoop(block, loop);
           loop = graph_[loop].outerLoop)
        left = loop;
      isFollower_[block] = !hasOneWayIn(block) || (left != noLoop && mainExits[left] == block);
      if (isFollower_[block])
        (left == noLoop ? followers_[graph_[block].dominator] : loopFollowers_[left]).push_back(block);
    }
  }

  /// The exit whose code belongs after the loop. An exit that only runs to a return can stay inside.
  BlockId mainExit(const std::set<BlockId>& exits) const {
    std::vector<BlockId> open;
    std::ranges::copy_if(exits, std::back_inserter(open),
                         [&](BlockId exit) { return !hasOneWayIn(exit) || !graph_.endsRoutine(exit); });
    if (open.empty())
      return *std::ranges::max_element(exits, {},
                                       [&](BlockId exit) { return std::pair(graph_[exit].dominated, exit); });
    return open.size() == 1 ? open[0] : nowhere;
  }

  /// Plans the followers, and returns where the code before them runs on to.
  static BlockId plan(std::vector<Item>& pending, const std::vector<BlockId>& followers, BlockId next) {
    for (const BlockId follower : std::views::reverse(followers))
      pending.push_back({follower, std::exchange(next, follower)});
    return next;
  }

  void write(Sequence& out, Item first, const Context& context) {
    std::vector<Item> pending{first};
    bool startsLoop = first.block == context.loop;
    while (!pending.empty()) {
      const auto [block, next] = pending.back();
      pending.pop_back();
      const bool isOpenLoop = std::exchange(startsLoop, false);
      if (!isOpenLoop) out.push_back({.kind = Form::Label, .block = block});
      if (graph_[block].loop == block && !isOpenLoop) {
        Construct loop{
            .kind = Form::Forever, .line = blocks_[block].line, .block = block, .isPinned = blocks_[block].isPinned};
        write(loop.body, {block, block}, {block, plan(pending, loopFollowers_[block], next), context.depth + 1});
        out.push_back(std::move(loop));
        continue;
      }
      for (const Step& step : blocks_[block].steps) out.push_back({.line = step.line, .step = &step});
      writeBranch(out, pending, {block, plan(pending, followers_[block], next)}, context);
    }
  }

  bool isWrittenAt(BlockId target, BlockId from) const {
    return target != exitBlock && target > from && !isFollower_[target];
  }

  Construct jump(const Block& from, BlockId target, const Context& context) {
    if (target == context.loop) return {.kind = Form::Continue, .line = from.line};
    if (target == context.afterLoop) return {.kind = Form::Break, .line = from.line};
    if (target == exitBlock && mayReturn_) return {.kind = Form::Return, .line = from.line};
    jumpedTo_.insert(target);
    return {.kind = Form::Goto, .line = from.line, .block = target};
  }

  /// Goes on in the same sequence.
  void proceed(Sequence& out, std::vector<Item>& pending, Item from, BlockId target, const Context& context) {
    if (isWrittenAt(target, from.block))
      pending.push_back({target, from.next});
    else if (target != from.next)
      out.push_back(jump(blocks_[from.block], target, context));
  }

  Sequence arm(Item from, BlockId target, const Context& context) {
    Sequence out;
    std::vector<Item> pending;
    proceed(out, pending, from, target, context);
    if (!pending.empty()) write(out, pending[0], context.inside());
    return out;
  }

  /// Whether an arm ends in a jump whatever follows it, so that the other needs no `else`.
  bool leaves(Item from, BlockId target, const Context& context) const {
    if (!isWrittenAt(target, from.block)) return target != from.next;
    if (context.loop != nowhere && graph_.isInLoop(from.block, context.loop) && !graph_.isInLoop(target, context.loop))
      return true;
    return graph_.endsRoutine(target) && (from.next != exitBlock || blocks_[target].result);
  }

  void writeBranch(Sequence& out, std::vector<Item>& pending, Item from, const Context& context) {
    const Block& block = blocks_[from.block];
    if (block.result) return out.push_back({.kind = Form::Return, .line = block.line, .value = block.result});
    if (!block.condition) return proceed(out, pending, from, block.next, context);

    const auto weight = [&](BlockId target) {
      return isWrittenAt(target, from.block) ? graph_[target].dominated : target == from.next ? UINT32_MAX : 0;
    };
    const auto test = [&](BlockId target) {
      return Construct{.kind = Form::If,
                       .line = block.line,
                       .value = target == block.taken ? *block.condition : opposite(*block.condition)};
    };
    auto [small, large] = std::pair(block.next, block.taken);
    if (weight(small) > weight(large)) std::swap(small, large);
    if (!leaves(from, small, context) && leaves(from, large, context)) std::swap(small, large);
    if (context.depth >= deepestNesting && isWrittenAt(small, from.block) &&
        (!isWrittenAt(large, from.block) || weight(small) > weight(large)))
      std::swap(small, large);

    const bool returnsEarly = mayReturn_ && large == exitBlock && from.next == exitBlock && weight(small) > 2;
    if (returnsEarly) std::swap(small, large);
    if (returnsEarly || leaves(from, small, context) || context.depth >= deepestNesting) {
      Construct guard = test(small);
      guard.body = arm({from.block, nowhere}, small, context);
      out.push_back(std::move(guard));
      return proceed(out, pending, from, large, context);
    }
    Construct branch = test(small);
    branch.body = arm(from, small, context);
    branch.otherwise = arm(from, large, context);
    out.push_back(std::move(branch));
  }

  const std::vector<Block>& blocks_;
  FlowGraph graph_;
  bool mayReturn_;
  std::vector<bool> isFollower_;
  std::vector<std::vector<BlockId>> followers_;
  std::vector<std::vector<BlockId>> loopFollowers_;
  std::unordered_set<BlockId> jumpedTo_;
};

} // namespace

std::vector<Construct> structure(const Routine& routine, bool mayReturn) {
  return Structurer(routine, mayReturn).run();
}

} // namespace crosslane::lift
