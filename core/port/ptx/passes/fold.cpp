#include "core/port/ptx/passes/fold.h"

#include "core/port/ptx/passes/loop_entries.h"

#include <ranges>

namespace crosslane::lift {
namespace {

using Role = Variable::Role;

/// About what fits on a line.
constexpr unsigned largestExpression = 26;

template <class Visit> void forEachRead(const Expression& expression, const Visit& visit) {
  expression.forEach([&](const Expression& part) {
    if (part.is(Op::Variable)) visit(part.variable());
  });
}

template <class Visit> void forEachRead(const Step& step, const Visit& visit) {
  forEachRead(step.value, visit);
  if (step.target && !step.assigned()) forEachRead(*step.target, visit);
}

template <class Visit> void forEachOutput(const Step& step, const Visit& visit) {
  step.value.forEach([&](const Expression& part) {
    if (part.is(Op::Output)) visit(part.variable());
  });
}

void eraseSteps(Block& block, const std::vector<bool>& erased) {
  std::erase_if(block.steps, [&](const Step& step) { return erased[&step - block.steps.data()]; });
}

/// Gives a variable of its own to each value that the same block overwrites.
void splitReusedVariables(Routine& routine, Block& block) {
  std::unordered_map<VariableId, unsigned> writesLeft;
  std::unordered_map<VariableId, VariableId> renamed;
  for (const Step& step : block.steps)
    if (const auto id = step.assigned()) ++writesLeft[*id];
  const auto rename = [&](Expression& part) {
    if (!part.is(Op::Variable)) return;
    if (const auto found = renamed.find(part.variable()); found != renamed.end()) part.value = found->second;
  };
  for (Step& step : block.steps) {
    step.value.rewrite(rename);
    const auto id = step.assigned();
    if (!id) {
      if (step.target) step.target->rewrite(rename);
    } else if (--writesLeft[*id] > 0 && routine.variables[*id].role == Role::Local) {
      step.target = routine.add(routine.variables[*id]);
      renamed[*id] = step.target->variable();
    } else {
      renamed.erase(*id);
    }
  }
}

bool isScaling(const Expression& value) {
  if (!value.type.isInteger() || value.operands.size() != 2 || !value.operands[1].is(Op::Literal)) return false;
  return value.is(Op::Shift, "<<") || (value.is(Op::Arithmetic, "*") && value.operands[1].value % 2 == 0);
}

/// Where several addresses add one byte offset `i * 4`, keeps `i` and scales it at each use, so each can be `a[i]`.
void keepIndicesUnscaled(Routine& routine) {
  const std::vector<Usage> usage = findUsage(routine);
  std::vector<unsigned> additions(usage.size());
  const bool hasShortAddresses = std::ranges::any_of(
      routine.variables, [](const Variable& variable) { return variable.type.pointsInto == Space::Shared; });
  for (Block& block : routine.blocks)
    for (const Step& step : block.steps)
      if (step.value.is(Op::Arithmetic, "+") && (step.value.type.bits == 64 || hasShortAddresses))
        for (const Expression& term : step.value.operands)
          if (term.is(Op::Variable)) ++additions[term.variable()];

  std::unordered_map<VariableId, Expression> scaled;
  for (Block& block : routine.blocks)
    for (Step& step : block.steps) {
      if (step.value.is(Op::Arithmetic, "+"))
        for (Expression& term : step.value.operands)
          if (term.is(Op::Variable) && scaled.contains(term.variable())) term = scaled[term.variable()];
      const auto id = step.assigned();
      if (!id || !usage[*id].isConstant || additions[*id] != usage[*id].reads || !isScaling(step.value)) continue;
      Expression& use = scaled[*id] = std::move(step.value);
      Expression& index = use.operands[0].is(Op::Convert) ? use.operands[0].operands[0] : use.operands[0];
      step.target = routine.addLocal(routine.variables[*id].name, rawBits(index.type.bits));
      step.value = std::exchange(index, *step.target);
    }
}

void dropUnusedSteps(Routine& routine) {
  std::vector<Usage> usage = findUsage(routine);
  const auto isUnused = [&](VariableId id) {
    return usage[id].reads == 0 && routine.variables[id].role == Role::Local;
  };
  for (Block& block : std::views::reverse(routine.blocks)) {
    std::vector<bool> erased(block.steps.size());
    for (std::size_t index = block.steps.size(); index-- > 0;) {
      Step& step = block.steps[index];
      // The predicate that a shuffle or match can give too is an optional last argument.
      if (std::vector<Expression>& arguments = step.value.operands; step.value.isCollective && !arguments.empty() &&
                                                                    arguments.back().is(Op::Output) &&
                                                                    isUnused(arguments.back().variable()))
        arguments.pop_back();
      const auto id = step.assigned();
      if (!id || !isUnused(*id)) continue;
      step.target.reset();
      erased[index] = !step.value.has(Effect::Ordered);
      if (erased[index]) forEachRead(step, [&](VariableId read) { --usage[read].reads; });
    }
    eraseSteps(block, erased);
  }
}

/// Moves each value that is used once into its use, where nothing between the two changes it.
class Folder {
public:
  explicit Folder(Routine& routine)
      : routine_(routine), variables_(routine.variables), graph_(routine.blocks), usage_(findUsage(routine)),
        lastWrite_(variables_.size()) {}

  void run() {
    for (block_ = 0; block_ < routine_.blocks.size(); ++block_) fold(routine_.blocks[block_]);
    auto entry = history_.begin() + 1;
    for (Block& block : routine_.blocks) {
      std::vector<bool> erased;
      while (erased.size() < block.steps.size()) erased.push_back((entry++)->isFolded);
      eraseSteps(block, erased);
    }
  }

private:
  /// Counts the steps of all blocks, from 1.
  using Time = std::size_t;

  struct Entry {
    Step* step = nullptr;
    BlockId block = 0;
    bool isFolded = false;
  };

  void fold(Block& block) {
    const auto takeAll = [&](Expression& whole) {
      unsigned size = whole.size();
      take(whole, size, true);
    };
    for (Step& step : block.steps) {
      if (!step.target || !step.target->is(Op::Load)) takeOrderedValue(step.value);
      takeAll(step.value);
      if (step.target && !step.assigned()) takeAll(*step.target);
      recordWrites(step);
      history_.push_back({&step, block_});
    }
    block.forEnding(takeAll);
  }

  Time now() const { return history_.size(); }

  /// Only what depends on constants alone moves to another block, and never into a loop.
  Entry* soleDefinition(const Expression& use) {
    if (!use.is(Op::Variable)) return nullptr;
    const VariableId id = use.variable();
    if (!usage_[id].isConstant || usage_[id].reads != 1 || variables_[id].role != Role::Local ||
        variables_[id].length > 0)
      return nullptr;
    Entry& entry = history_[lastWrite_[id]];
    const auto mayVary = [&](const Expression& part) {
      return part.effect != Effect::None || (part.is(Op::Variable) && (!usage_[part.variable()].isConstant ||
                                                                       variables_[part.variable()].role == Role::User));
    };
    const bool canMove =
        entry.block == block_ || (graph_[entry.block].loop == graph_[block_].loop && !entry.step->value.any(mayVary));
    return canMove ? &entry : nullptr;
  }

  static void moveInto(Expression& use, Entry& definition) {
    definition.isFolded = true;
    use = std::move(definition.step->value);
  }

  /// A value with side effects moves only into a plain assignment that comes straight after it.
  void takeOrderedValue(Expression& value) {
    Expression* use = &value;
    while (use->is(Op::Convert)) use = use->operands.data();
    Entry* definition = soleDefinition(*use);
    if (definition == &history_.back() && definition->step->value.has(Effect::Ordered)) moveInto(*use, *definition);
  }

  bool hasChangedSince(const Expression& part, Time time) const {
    if (part.effect == Effect::Ordered) return true;
    if (part.effect == Effect::Reads) return lastStore_ > time || (part.is(Op::Text) && lastUserWrite_ > time);
    if (!part.is(Op::Variable)) return false;
    return lastWrite_[part.variable()] > time || (variables_[part.variable()].role == Role::User && lastStore_ > time);
  }

  void take(Expression& use, unsigned& size, bool isAlwaysEvaluated) {
    if (Entry* definition = soleDefinition(use)) {
      const Expression& value = definition->step->value;
      const Time time = lastWrite_[use.variable()];
      const unsigned grown = size + value.size() - 1;
      // A load that became conditional would turn a select into a branch.
      if ((size > 1 && grown > largestExpression) || (!isAlwaysEvaluated && value.has(Effect::Reads)) ||
          depthOf(value) > largestExpression ||
          value.any([&](const Expression& part) { return hasChangedSince(part, time); }))
        return;
      size = grown;
      return moveInto(use, *definition);
    }
    const bool isLazy = use.is(Op::Select) || (use.is(Op::Bitwise) && use.type == boolean);
    for (std::size_t index = 0; index < use.operands.size(); ++index)
      take(use.operands[index], size, isAlwaysEvaluated && (index == 0 || !isLazy));
  }

  static unsigned depthOf(const Expression& value) {
    unsigned depth = 0;
    for (const Expression& operand : value.operands) depth = std::max(depth, depthOf(operand));
    return depth + 1;
  }

  void recordWrites(const Step& step) {
    const auto write = [&](VariableId id) {
      lastWrite_[id] = now();
      if (variables_[id].role == Role::User) lastUserWrite_ = now();
    };
    forEachOutput(step, write);
    if (const auto id = step.assigned()) write(*id);
    if ((step.target && !step.assigned()) || step.value.has(Effect::Ordered)) lastStore_ = now();
  }

  Routine& routine_;
  const std::vector<Variable>& variables_;
  FlowGraph graph_;
  std::vector<Usage> usage_;
  std::vector<Entry> history_{1};
  std::vector<Time> lastWrite_;
  Time lastStore_ = 0;
  Time lastUserWrite_ = 0;
  BlockId block_ = 0;
};

} // namespace

std::vector<Usage> findUsage(Routine& routine) {
  const FlowGraph graph(routine.blocks);
  std::vector<Usage> usage(routine.variables.size(), {.isConstant = true});
  std::vector<BlockId> home(usage.size());
  const auto isLocal = [&](VariableId id) { return routine.variables[id].role == Role::Local; };
  for (BlockId at = 0; at < routine.blocks.size(); ++at) {
    const auto read = [&](VariableId id) {
      ++usage[id].reads;
      if (isLocal(id) && (usage[id].writes == 0 || !graph.dominates(home[id], at))) usage[id].isConstant = false;
    };
    for (const Step& step : routine.blocks[at].steps) {
      forEachRead(step, read);
      forEachOutput(step, [&](VariableId id) { usage[id] = {usage[id].reads, usage[id].writes + 1, false}; });
      if (const auto id = step.assigned()) {
        if (++usage[*id].writes > 1 || !isLocal(*id)) usage[*id].isConstant = false;
        home[*id] = at;
      }
    }
    routine.blocks[at].forEnding([&](const Expression& ending) { forEachRead(ending, read); });
  }
  return usage;
}

void propagateCopies(Routine& routine) {
  tidyBlocks(routine);
  const std::vector<Usage> usage = findUsage(routine);
  const auto isCostly = [&](const Expression& part) {
    if (part.is(Op::Variable))
      return !usage[part.variable()].isConstant || routine.variables[part.variable()].role == Role::User;
    if (part.is(Op::Convert) && part.operands[0].is(Op::Variable))
      return routine.variables[part.operands[0].variable()].role != Role::Storage;
    if (part.is(Op::FromGeneric) || part.is(Op::ToGeneric)) return part.size() > 3;
    return !part.is(Op::Literal) && !(part.is(Op::Text) && part.effect == Effect::None);
  };
  std::unordered_map<VariableId, Expression> copies;
  const auto substitute = [&](Expression& whole) {
    whole.rewrite([&](Expression& part) {
      if (!part.is(Op::Variable)) return;
      if (const auto found = copies.find(part.variable()); found != copies.end()) part = found->second;
    });
  };
  for (Block& block : routine.blocks) {
    for (Step& step : block.steps) {
      substitute(step.value);
      const auto id = step.assigned();
      if (!id && step.target) substitute(*step.target);
      if (id && usage[*id].isConstant && !step.value.any(isCostly)) copies[*id] = step.value;
    }
    block.forEnding(substitute);
  }
  dropUnusedSteps(routine);
}

void fold(Routine& routine) {
  giveLoopsOneEntry(routine);
  for (Block& block : routine.blocks) splitReusedVariables(routine, block);
  propagateCopies(routine);
  keepIndicesUnscaled(routine);
  propagateCopies(routine);
  tidyBlocks(routine);
  Folder(routine).run();
  tidyBlocks(routine);
  joinConditions(routine);
}

} // namespace crosslane::lift
