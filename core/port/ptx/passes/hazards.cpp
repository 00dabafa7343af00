#include "core/port/ptx/passes/hazards.h"

#include "core/port/ptx/passes/fold.h"

#include <map>

namespace crosslane::lift {
namespace {

using Severity = Finding::Severity;

/// The largest group of threads for which a value is the same.
enum class Spread { Block, Warp, Lane };

/// The ways out of a branch by which a block is reached before they meet again.
enum Arms : unsigned { First = 1, Second = 2 };

class HazardFinder {
public:
  HazardFinder(Routine& routine, const std::set<std::string>& barrierCalls)
      : routine_(routine), blocks_(routine.blocks), graph_(blocks_), usage_(findUsage(routine)),
        spreads_(usage_.size()), meetings_(blocks_.size()) {
    for (BlockId block = 0; block < blocks_.size(); ++block)
      for (const Step& step : blocks_[block].steps)
        step.value.forEach([&](const Expression& part) {
          if (!part.is(Op::Call)) return;
          if (part.text.starts_with("__syncthreads") || barrierCalls.contains(part.text))
            meetings_[block].barrier = step.line;
          else if (part.isCollective && std::ranges::any_of(part.operands, isFullMask))
            meetings_[block].shuffle = step.line;
        });
  }

  bool run() {
    findSpinning();
    std::vector<BlockId> work;
    for (BlockId block = 0; block < blocks_.size(); ++block)
      if (meetings_[block].barrier != 0 || meetings_[block].shuffle != 0) work.push_back(block);
    if (work.empty()) return false;
    while (!work.empty()) {
      const BlockId block = work.back();
      work.pop_back();
      if (!std::exchange(meetings_[block].liesAhead, true))
        work.insert(work.end(), graph_[block].predecessors.begin(), graph_[block].predecessors.end());
    }
    constexpr unsigned mostRounds = 32;
    for (unsigned round = 0; round < mostRounds && std::exchange(hasChanged_, false); ++round)
      for (BlockId block = 0; block < blocks_.size(); ++block) visit(block);
    return std::ranges::any_of(meetings_, [](const Meeting& meeting) { return meeting.barrier != 0; });
  }

private:
  struct Meeting {
    /// The line of one in the block, or 0.
    unsigned barrier = 0;
    unsigned shuffle = 0;
    bool liesAhead = false;
    /// How finely its branch was taken to split the threads when it was last followed.
    Spread followed = Spread::Block;
  };

  static bool isFullMask(const Expression& operand) {
    const Expression& value = operand.is(Op::Argument) ? operand.operands[0] : operand;
    return value.is(Op::Literal) && value.type.bits == 32 && value.signedValue() == -1;
  }

  /// Whether it drops the part of a thread's number that counts within the warp.
  static bool picksWarp(const Expression& value) {
    if (value.operands.size() != 2 || !value.operands[1].is(Op::Literal)) return false;
    const std::uint64_t constant = value.operands[1].value;
    if (value.is(Op::Shift, ">>")) return constant >= 5;
    if (value.is(Op::Compare, ">") || value.is(Op::Compare, "<=")) return constant % 32 == 31;
    return constant % 32 == 0 && constant > 0 &&
           (value.is(Op::Division, "/") || value.is(Op::Bitwise, "&") || value.is(Op::Compare, "<") ||
            value.is(Op::Compare, ">="));
  }

  Spread spreadOf(const Expression& value) const {
    if (value.is(Op::Variable)) return spreads_[value.variable()];
    if (value.is(Op::Text))
      return value.text == "threadIdx.x"           ? Spread::Lane
             : value.text.starts_with("threadIdx") ? Spread::Warp
                                                   : Spread::Block;
    if (value.is(Op::Load) && value.space == Space::Local) return Spread::Lane;
    if (value.is(Op::Call) && value.text.starts_with("__syncthreads")) return Spread::Block;
    if (value.is(Op::Call) &&
        (value.text.starts_with("ptx::vote") || value.text.starts_with("ptx::redux") || value.text == "ptx::warpid"))
      return Spread::Warp;
    if (value.is(Op::Call, "ptx::shfl_sync_idx")) return std::max(Spread::Warp, spreadOf(value.operands[1]));
    if (value.is(Op::Call) && (value.effect == Effect::Ordered || value.text.starts_with("ptx::lane")))
      return Spread::Lane;
    Spread spread = Spread::Block;
    for (const Expression& operand : value.operands) spread = std::max(spread, spreadOf(operand));
    return picksWarp(value) ? std::min(spread, Spread::Warp) : spread;
  }

  void raise(VariableId id, Spread spread) {
    hasChanged_ |= spread > spreads_[id];
    spreads_[id] = std::max(spreads_[id], spread);
  }

  void visit(BlockId id) {
    const Block& block = blocks_[id];
    for (const Step& step : block.steps) {
      if (const auto assigned = step.assigned()) raise(*assigned, spreadOf(step.value));
      for (const Expression& operand : step.value.operands)
        if (operand.is(Op::Output)) raise(operand.variable(), Spread::Lane);
    }
    const Spread spread = block.condition ? spreadOf(*block.condition) : Spread::Block;
    if (spread > meetings_[id].followed) followArms(id, spread);
  }

  /// Threads that leave for good hold nobody up, so only blocks with a meeting ahead of them count.
  void followArms(BlockId branch, Spread spread) {
    std::map<BlockId, unsigned> frontier;
    std::unordered_set<BlockId> passed;
    const auto reach = [&](BlockId block, unsigned arms) {
      if (block != exitBlock && meetings_[block].liesAhead && !passed.contains(block)) frontier[block] |= arms;
    };
    reach(blocks_[branch].taken, First);
    reach(blocks_[branch].next, Second);
    Meeting inArm[4];
    // Where one arm has run out without coming back to the branch, all that is left belongs to the other.
    const auto goesOnAlone = [&](unsigned arms) {
      return arms != (First | Second) && !passed.contains(branch) && hasMeeting(inArm[arms ^ (First | Second)]);
    };
    while (frontier.size() > 1 || (frontier.size() == 1 && goesOnAlone(frontier.begin()->second))) {
      const auto [block, arms] = *frontier.begin();
      frontier.erase(frontier.begin());
      passed.insert(block);
      inArm[arms].barrier = std::max(inArm[arms].barrier, meetings_[block].barrier);
      inArm[arms].shuffle = std::max(inArm[arms].shuffle, meetings_[block].shuffle);
      for (const Step& step : blocks_[block].steps)
        if (const auto assigned = step.assigned(); assigned && !usage_[*assigned].isConstant) raise(*assigned, spread);
      if (block != branch)
        for (const BlockId successor : blocks_[block].successors()) reach(successor, arms);
    }
    meetings_[branch].followed = spread;
    // The branches among these blocks have nothing more to show.
    if (std::ranges::none_of(inArm, hasMeeting))
      for (const BlockId block : passed) meetings_[block].followed = std::max(meetings_[block].followed, spread);

    const Meeting &first = inArm[First], &second = inArm[Second];
    if (first.barrier != 0 && second.barrier != 0)
      remark(std::min(first.barrier, second.barrier), "ptx-divergent-barrier", Severity::BlocksBuild,
             "threads of one block take different arms to this barrier and another, and two warps of a 64-lane wave "
             "cannot wait for each other",
             "Move the barrier out of the branch, so that all threads reach the same one.");
    if (spread == Spread::Lane && first.shuffle != 0 && second.shuffle != 0)
      remark(std::min(first.shuffle, second.shuffle), "ptx-divergent-shuffle", Severity::BlocksBuild,
             "lanes of one warp take different arms to this shuffle or vote and another, and on AMD GPUs the arms run "
             "one after the other",
             "Move it out of the branch. If whole warps always take one arm, delete this error.");
  }

  static bool hasMeeting(const Meeting& meeting) { return meeting.barrier != 0 || meeting.shuffle != 0; }

  /// The space of a flag that the value polls: with a volatile load, or an atomic that takes a lock.
  std::optional<Space> polledBy(const Expression& value, BlockId loop) const {
    if (value.is(Op::Load) && value.effect == Effect::Ordered) return value.space;
    const bool takesLock = value.is(Op::Call) &&
                           (value.text.starts_with("ptx::atom_cas") || value.text.starts_with("ptx::atom_exch")) &&
                           value.operands[1].operands[0].is(Op::Literal);
    if (takesLock) return value.operands[0].space;
    if (const auto found = value.is(Op::Variable) ? polled_.find(value.variable()) : polled_.end();
        found != polled_.end() && found->second.second == loop)
      return found->second.first;
    if (value.is(Op::Call)) return std::nullopt;
    for (const Expression& operand : value.operands)
      if (const auto space = polledBy(operand, loop)) return space;
    return std::nullopt;
  }

  void findSpinning() {
    std::unordered_set<BlockId> loopsWithBarriers;
    for (BlockId id = 0; id < blocks_.size(); ++id)
      if (meetings_[id].barrier != 0) loopsWithBarriers.insert(graph_[id].loop);
    for (BlockId id = 0; id < blocks_.size(); ++id) {
      const Block& block = blocks_[id];
      const BlockId loop = graph_[id].loop;
      if (loop == noLoop || loopsWithBarriers.contains(loop)) continue;
      for (const Step& step : block.steps)
        if (const auto space = step.assigned() ? polledBy(step.value, loop) : std::nullopt)
          polled_[*step.assigned()] = {*space, loop};
      const auto staysIn = [&](BlockId next) { return next != exitBlock && graph_.isInLoop(next, loop); };
      const auto space = block.condition && staysIn(block.taken) != staysIn(block.next)
                             ? polledBy(*block.condition, loop)
                             : std::nullopt;
      if (!space) continue;
      remark(block.line, "ptx-spin-wait", space == Space::Shared ? Severity::BlocksBuild : Severity::MayChangeResults,
             "this loop waits for another thread, and never ends if that thread is in the same AMD wave",
             space == Space::Shared ? "Wait with a barrier."
                                    : "Check that the other thread is always in another block.");
    }
  }

  void remark(unsigned line, const char* id, Severity severity, const char* cause, const char* fix) {
    if (reported_.insert(line).second) routine_.remarks.push_back({line, id, severity, cause, fix});
  }

  Routine& routine_;
  const std::vector<Block>& blocks_;
  FlowGraph graph_;
  std::vector<Usage> usage_;
  std::vector<Spread> spreads_;
  std::vector<Meeting> meetings_;
  /// The variables that hold what a loop polls, with its space and the loop.
  std::unordered_map<VariableId, std::pair<Space, BlockId>> polled_;
  std::unordered_set<unsigned> reported_;
  bool hasChanged_ = true;
};

} // namespace

bool findHazards(Routine& routine, const std::set<std::string>& barrierCalls) {
  return HazardFinder(routine, barrierCalls).run();
}

} // namespace crosslane::lift
