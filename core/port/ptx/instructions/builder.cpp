#include "core/port/ptx/instructions/builder.h"

#include "core/port/ptx/instructions/instructions.h"

#include <fmt/core.h>

namespace crosslane::lift {

Remark unsupported(unsigned line, const Error& error) {
  const auto* refusal = dynamic_cast<const Refusal*>(&error);
  return {line, refusal != nullptr ? refusal->id : "ptx-unsupported", Finding::Severity::BlocksBuild, error.what(),
          error.cure().empty() ? "Correct the PTX, or write what it does in C++." : error.cure()};
}

Refusal exitRefusal() {
  return {"ptx-exit", "this ends one thread from inside a function, which AMD GPUs can do only for a whole wave",
          "Return to the kernel, and return from there."};
}

void Builder::addStatements(std::span<const ptx::Statement> statements) {
  findLabels(statements);
  for (const ptx::Statement& statement : statements) {
    line_ = statement.line;
    ++position_;
    try {
      addStatement(statement);
    } catch (const Error& error) {
      routine.remarks.push_back(unsupported(line_, error));
    }
  }
  closeGuard();
}

void Builder::add(std::optional<Expression> target, Expression value) {
  Block& block = routine.blocks[current_];
  block.steps.push_back({line_, std::move(target), std::move(value)});
  if (guard_ && block.steps.back().assigned() == guard_->predicate) isGuardOverwritten_ = true;
}

Expression Builder::keep(std::string name, Expression value) {
  const Scalar type = value.type.is(Scalar::Kind::Opaque) ? rawBits(value.type.bits) : value.type;
  Expression local = routine.addLocal(std::move(name), type);
  add(local, std::move(value));
  return local;
}

void Builder::remark(std::string id, Finding::Severity severity, std::string cause, std::string fix) {
  routine.remarks.push_back({line_, std::move(id), severity, std::move(cause), std::move(fix)});
}

BlockId Builder::newBlock() {
  routine.blocks.push_back({.position = position_});
  return static_cast<BlockId>(routine.blocks.size() - 1);
}

void Builder::continueIn(BlockId block) {
  routine.blocks[current_].next = block;
  routine.blocks[block].position = position_;
  current_ = block;
}

void Builder::findLabels(std::span<const ptx::Statement> statements) {
  scopes_.assign(1, {});
  std::size_t scope = 0;
  const ptx::Label* previous = nullptr;
  for (const ptx::Statement& statement : statements) {
    const auto* label = std::get_if<ptx::Label>(&statement.content);
    const auto* directive = std::get_if<ptx::Directive>(&statement.content);
    line_ = statement.line;
    if (label != nullptr && !scopes_[scope].labels.emplace(label->name, newBlock()).second)
      remark("ptx-unsupported", Finding::Severity::BlocksBuild,
             fmt::format("the label {} is defined twice", label->name), "Rename one of them.");
    if (directive != nullptr && previous != nullptr) scopes_[scope].tables[previous->name] = directive;
    if (std::holds_alternative<ptx::ScopeBegin>(statement.content))
      scopes_.push_back({std::exchange(scope, scopes_.size())});
    if (std::holds_alternative<ptx::ScopeEnd>(statement.content)) scope = scopes_[scope].parent;
    previous = label;
  }
}

BlockId Builder::blockOf(const std::string& label) {
  for (std::size_t scope = scope_;; scope = scopes_[scope].parent) {
    if (const auto found = scopes_[scope].labels.find(label); found != scopes_[scope].labels.end())
      return found->second;
    if (scope == 0)
      throw Error(fmt::format("the label {} is not defined here", label), "Keep a branch and its label together.");
  }
}

void Builder::addStatement(const ptx::Statement& statement) {
  if (const auto* instruction = std::get_if<ptx::Instruction>(&statement.content)) {
    addInstruction(*instruction);
  } else if (const auto* variable = std::get_if<ptx::Variable>(&statement.content)) {
    declare(*variable);
  } else if (const auto* label = std::get_if<ptx::Label>(&statement.content)) {
    closeGuard();
    continueIn(blockOf(label->name));
  } else if (const auto* directive = std::get_if<ptx::Directive>(&statement.content)) {
    if (std::ranges::count(directive->arguments, "\"nounroll\"") > 0) routine.blocks[current_].forbidsUnrolling = true;
  } else {
    scope_ = std::holds_alternative<ptx::ScopeBegin>(statement.content) ? ++scopesOpened_ : scopes_[scope_].parent;
  }
}

void Builder::declare(const ptx::Variable& variable) {
  Scope& scope = scopes_[scope_];
  if (variable.space != Space::Register)
    scope.symbols[variable.name] = surroundings.declare(variable);
  else if (variable.nameCount)
    scope.numbered[variable.name] = &variable;
  else
    scope.symbols[variable.name] = makeRegister(variable, variable.name, scope_ == 0);
}

Symbol Builder::makeRegister(const ptx::Variable& variable, const std::string& name, bool isOutermost) {
  if (!variable.type || variable.arrayLength != 1)
    throw Error(fmt::format("the register {} has a type that is not ported", name));
  Symbol symbol;
  for (unsigned index = 0; index < variable.vectorLength; ++index)
    symbol.parts.push_back(
        surroundings.declareRegister(variable.vectorLength == 1 ? name : fmt::format("{}_{}", name, index),
                                     Scalar::of(*variable.type), isOutermost));
  return symbol;
}

void Builder::branchIf(Expression condition, BlockId target) {
  Block& block = routine.blocks[current_];
  block.condition = std::move(condition);
  block.taken = target;
  block.line = line_;
  continueIn(newBlock());
}

void Builder::branchByIndex(const ptx::Instruction& instruction) {
  const ptx::Directive* table = nullptr;
  for (std::size_t scope = scope_; table == nullptr && instruction.operands.size() == 2;
       scope = scopes_[scope].parent) {
    if (const auto found = scopes_[scope].tables.find(instruction.operands[1].name);
        found != scopes_[scope].tables.end())
      table = found->second;
    if (scope == 0) break;
  }
  if (table == nullptr || table->name != "branchtargets")
    throw Error("brx.idx needs an index and a list of .branchtargets");
  const Scalar type = rawBits(32);
  const Expression index = read(instruction.operands[0], type);
  for (std::size_t target = 0; target < table->arguments.size(); ++target)
    branchIf(target + 1 < table->arguments.size() ? compare("==", type, index, literal(target, type))
                                                  : literal(1, boolean),
             blockOf(table->arguments[target]));
}

void Builder::openGuard(const ptx::Operand& predicate) {
  const Expression value = read({.name = predicate.name}, boolean);
  if (guard_ && guard_->predicate == value.variable() && guard_->isNegated == predicate.negated && !isGuardOverwritten_)
    return;
  closeGuard();
  const BlockId after = newBlock();
  branchIf(predicate.negated ? value : opposite(value), after);
  guard_ = {value.variable(), predicate.negated, after};
  isGuardOverwritten_ = false;
}

void Builder::closeGuard() {
  if (guard_) continueIn(std::exchange(guard_, std::nullopt)->after);
}

void Builder::addInstruction(const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  if (opcode == "bra") {
    closeGuard();
    Modifiers modifiers(instruction);
    modifiers.take("uni");
    modifiers.finish(1);
    return branchIf(instruction.guard ? read(*instruction.guard, boolean) : literal(1, boolean),
                    blockOf(instruction.operands[0].name));
  }
  if (instruction.guard)
    openGuard(*instruction.guard);
  else
    closeGuard();

  if (opcode == "brx") return branchByIndex(instruction);
  if (opcode == "call") return surroundings.call(*this, instruction);
  if (opcode == "trap") return add({}, orderedCall("__builtin_trap", {}));
  if (opcode != "ret" && opcode != "exit") return addSteps(*this, instruction);
  returnValue(surroundings.leave(instruction));
}

void Builder::returnValue(std::optional<Expression> result) {
  Block& block = routine.blocks[current_];
  block.line = line_;
  // Returning the value itself spares a variable that every `ret` would share.
  if (result && result->is(Op::Variable) && !block.steps.empty() &&
      block.steps.back().assigned() == result->variable()) {
    block.steps.back().target = result = routine.add(routine.variables[result->variable()]);
  }
  block.result = std::move(result);
  current_ = newBlock();
}

} // namespace crosslane::lift
