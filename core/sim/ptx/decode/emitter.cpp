#include "core/sim/ptx/decode/emitter.h"

#include "core/sim/ptx/operations/lanewise.h"

#include <fmt/core.h>

namespace crosslane::sim::nvptx {
namespace {

using Kind = ptx::Operand::Kind;
using ptx::Space;

template <class To, class From> To converted(From value) { return static_cast<To>(value); }
bool negation(bool predicate) { return !predicate; }
template <class T> T offsetBy(T address, T offset) { return address + offset; }

/// Outputs: whether each lane's address is shared, local or global, and its low half. Inputs: address, guard.
void sortAddresses(Warp& warp, const Op& op, Lanes lanes) {
  const Wide* base = warp.at<Wide>(op.slots[4]);
  const Word* guard = warp.at(op.slots[5]);
  const Wide offset = op.immediate;
  const auto isIn = [=](Wide window, unsigned lane) { return ((base[lane] + offset) ^ window) >> 32 == 0; };
  const auto passes = [=, negated = op.detail != 0](unsigned lane) { return (guard[lane] != 0) != negated; };
  warp.write<Word>(op.slots[0], lanes, [=](unsigned lane) { return passes(lane) && isIn(sharedWindow, lane); });
  warp.write<Word>(op.slots[1], lanes, [=](unsigned lane) { return passes(lane) && isIn(privateWindow, lane); });
  warp.write<Word>(op.slots[2], lanes, [=](unsigned lane) {
    return passes(lane) && !isIn(sharedWindow, lane) && !isIn(privateWindow, lane);
  });
  warp.write<Word>(op.slots[3], lanes, [=](unsigned lane) { return base[lane] + offset; });
}

bool needsWide(ptx::Type type) {
  if (type.bits > 64) throw Error(fmt::format("the type .{} is not supported", type.name()));
  return type.bits == 64;
}

std::string spelling(const ptx::Operand& operand) {
  return operand.selector.empty() ? operand.name : operand.name + '.' + operand.selector;
}

} // namespace

void Emitter::begin(const ptx::Instruction& instruction) {
  instruction_ = &instruction;
  if (!instruction.guard) return;
  guard_ = read({.name = instruction.guard->name}, ptx::predicateType);
  guardIsNegated_ = instruction.guard->negated;
}

void Emitter::end() {
  for (Step& step : extensions_) emit(step.run, step.outputs, step.inputs);
  extensions_.clear();
  guard_.reset();
}

void Emitter::startBlock() {
  const std::uint32_t next = linker.texts.size();
  linker.draft.blocks.push_back({.firstInstruction = next, .endInstruction = next});
}

const ptx::Operand& Emitter::operand(std::size_t index) const {
  if (index >= instruction_->operands.size()) throw Error("it has too few operands");
  return instruction_->operands[index];
}

void Emitter::requireOperands(std::size_t count) const {
  if (instruction_->operands.size() != count) throw Error(fmt::format("it takes {} operands", count));
}

std::size_t Emitter::lengthOf(const ptx::Operand& operand) const {
  if (operand.kind == Kind::Vector) return operand.elements.size();
  const Symbol* symbol = operand.kind == Kind::Name && operand.selector.empty() ? scopes.find(operand.name) : nullptr;
  return symbol && symbol->variable->space == Space::Register ? symbol->variable->vectorLength : 1;
}

std::vector<ptx::Operand> Emitter::elements(const ptx::Operand& operand, std::size_t count) const {
  if (lengthOf(operand) != count || count == 0 || (count > 4 && operand.kind != Kind::Vector))
    throw Error(fmt::format("an operand needs {} elements", count));
  if (operand.kind == Kind::Vector) return operand.elements;
  if (count == 1) return {operand};
  std::vector<ptx::Operand> parts(count, operand);
  for (std::size_t i = 0; i < count; ++i) parts[i].selector = "xyzw"[i];
  return parts;
}

Register Emitter::carry() { return carry_ ? *carry_ : carry_.emplace(linker.draft.add({})); }

std::optional<Register> Emitter::namedRegister(const ptx::Operand& operand) {
  const Symbol* symbol = scopes.find(operand.name);
  if (!symbol || symbol->variable->space != Space::Register) return std::nullopt;
  const ptx::Variable& variable = *symbol->variable;
  if (!variable.type || variable.type->bits > 64) throw Error("the type of " + operand.name + " is not supported");
  const std::size_t element = operand.selector.empty() ? 0 : std::string_view("xyzwrgba").find(operand.selector);
  if (operand.selector.empty() != (variable.vectorLength == 1) || operand.selector.size() > 1 || element > 7 ||
      element % 4 >= variable.vectorLength)
    throw Error(spelling(operand) + " is not a scalar register");
  return scopes.registerOf(*symbol, operand.name, element % 4, linker.draft);
}

std::optional<Symbol> Emitter::namedVariable(const ptx::Operand& operand) const {
  if (const Symbol* symbol = scopes.find(operand.name))
    return symbol->variable->space == Space::Register ? std::nullopt : std::optional(*symbol);
  if (const ptx::Variable* variable = linker.program.variable(operand.name)) return Symbol{variable};
  return std::nullopt;
}

Register Emitter::resized(Register from, bool isWide) {
  if (linker.draft[from].isWide == isWide) return from;
  const Register to = temporary(isWide);
  move(to, from);
  return to;
}

Register Emitter::plus(Register base, std::uint64_t offset) {
  if (offset == 0) return base;
  const bool isWide = linker.draft[base].isWide;
  const Register sum = temporary(isWide);
  emit(isWide ? inVectors<&offsetBy<Wide>>() : inVectors<&offsetBy<Word>>(), {sum}, {base, constant(offset, isWide)});
  return sum;
}

Register Emitter::variableAddress(const Symbol& symbol, std::uint64_t offset, bool isWide) {
  const ptx::Variable& variable = *symbol.variable;
  Constant address{.value = symbol.offset};
  if (symbol.isKernelParameter) {
    address.source = Constant::Source::ArgumentAddress;
  } else if (variable.space == Space::Shared) {
    address = linker.sharedAddress(variable);
  } else if (variable.space != Space::Local && variable.space != Space::Parameter) {
    const auto place = linker.program.place(variable);
    if (!place) throw Error(variable.name + " is not defined in this module");
    address.value = place->address;
  } else if (!function_.isKernel) {
    return resized(plus(linker.draft.framePointer, symbol.offset + offset), isWide);
  }
  address.value += offset;
  address.isWide = isWide;
  return linker.draft.constant(address);
}

Register Emitter::read(const ptx::Operand& operand, ptx::Type type) {
  const bool isWide = needsWide(type);
  if (operand.isLiteral()) return constant(operand.literalBits(type), isWide);
  if (operand.kind != Kind::Name || !operand.elements.empty() || (operand.negated && !type.isPredicate()))
    throw Error("an operand is not a register, a variable or a constant");
  if (const auto named = namedRegister(operand)) {
    if (!operand.negated) return plus(resized(*named, isWide), operand.value);
    const Register negated = temporary();
    emit(inVectors<&negation>(), {negated}, {*named});
    return negated;
  }
  if (const auto symbol = namedVariable(operand)) return variableAddress(*symbol, operand.value, isWide);
  if (const auto special = specialRegister(spelling(operand))) return resized(linker.draft.constant(*special), isWide);
  if (const ptx::Function* named = linker.program.function(operand.name))
    return constant(linker.program.addressOf(*named), isWide);
  throw Error(spelling(operand) + " is not declared, and is no special register that the simulator has");
}

Register Emitter::write(const ptx::Operand& operand, ptx::Type type) {
  const bool isWide = needsWide(type);
  if (operand.isSink()) return temporary(isWide);
  const auto named = operand.kind == Kind::Name ? namedRegister(operand) : std::nullopt;
  if (!named) throw Error("the destination is not a declared register");
  if (linker.draft[*named].isWide == isWide) return *named;
  if (isWide) throw Error(operand.name + " is too narrow for the result");
  const Register narrow = temporary();
  const bool isSigned = type.kind == ptx::Type::Kind::Signed;
  extensions_.push_back({isSigned ? inVectors<&converted<Wide, std::int32_t>>() : inVectors<&converted<Wide, Word>>(),
                         {*named},
                         {narrow}});
  return narrow;
}

std::vector<Register> Emitter::readVector(const ptx::Operand& operand, ptx::Type type, std::size_t count) {
  std::vector<Register> values;
  for (const ptx::Operand& element : elements(operand, count)) values.push_back(read(element, type));
  return values;
}

std::vector<Register> Emitter::writeVector(const ptx::Operand& operand, ptx::Type type, std::size_t count) {
  std::vector<Register> values;
  for (const ptx::Operand& element : elements(operand, count)) values.push_back(write(element, type));
  return values;
}

Address Emitter::inFrame(std::uint64_t offset) {
  return {Space::Local, function_.isKernel ? constant(0) : linker.draft.framePointer, offset};
}

Address Emitter::address(const ptx::Operand& operand, Space space) {
  if (operand.kind != Kind::Address || !operand.elements.empty())
    throw Error("it needs an address such as [base+offset]");
  const auto symbol = namedVariable(operand);
  if (symbol) space = symbol->variable->space;
  // A kernel's parameters are in global memory, and those of calls are in frames.
  if (space == Space::Parameter)
    space = (symbol ? symbol->isKernelParameter : function_.isKernel) ? Space::Global : Space::Local;
  if (space == Space::Constant || space == Space::Texture) space = Space::Global;
  if (symbol && space == Space::Local) return inFrame(symbol->offset + operand.value);
  const bool isWide = space == Space::Global || space == Space::Generic;
  return {space,
          operand.name.empty() ? constant(0, isWide) : read({.name = operand.name}, isWide ? wideType : wordType),
          operand.value};
}

void Emitter::forEachSpace(const Address& address, const std::function<void(const Address&)>& decode) {
  if (address.space != Space::Generic) return decode(address);
  const std::optional<Register> guard = std::exchange(guard_, std::nullopt);
  const bool isNegated = std::exchange(guardIsNegated_, false);
  const Register isShared = temporary(), isLocal = temporary(), isGlobal = temporary(), low = temporary();
  emit(vectorised<&sortAddresses>(), {isShared, isLocal, isGlobal, low}, {address.base, guard.value_or(constant(1))},
       address.offset, guard && isNegated);
  for (const auto& [test, specific] : {std::pair{isGlobal, Address{Space::Global, address.base, address.offset}},
                                       {isShared, {Space::Shared, low}},
                                       {isLocal, {Space::Local, low}}}) {
    guard_ = test;
    decode(specific);
  }
  guard_ = guard;
  guardIsNegated_ = isNegated;
}

Step& Emitter::emit(Handler run, std::vector<Register> outputs, std::vector<Register> inputs, std::uint64_t immediate,
                    std::uint32_t detail) {
  const auto number = static_cast<std::uint32_t>(std::max<std::size_t>(linker.texts.size(), 1) - 1);
  return linker.draft.blocks.back().steps.emplace_back(Step{run, std::move(outputs), std::move(inputs), immediate,
                                                            detail, Step::Role::Other, number, guard_,
                                                            guardIsNegated_});
}

void Emitter::move(Register to, Register from) {
  static const Handler moves[2][2] = {{inVectors<&converted<Word, Word>>(), inVectors<&converted<Word, Wide>>()},
                                      {inVectors<&converted<Wide, Word>>(), inVectors<&converted<Wide, Wide>>()}};
  const bool toWide = linker.draft[to].isWide, fromWide = linker.draft[from].isWide;
  Step& step = emit(moves[toWide][fromWide], {to}, {from});
  step.role = toWide == fromWide ? Step::Role::Move : Step::Role::Other;
  step.isPure = true;
}

void Emitter::endBlock(Flow flow, std::vector<std::uint32_t> targets) {
  linker.draft.blocks.back().flow = flow;
  linker.draft.blocks.back().targets = std::move(targets);
  startBlock();
}

void Emitter::copyGuard() {
  if (!guard_) return;
  const Register copy = temporary();
  move(copy, *std::exchange(guard_, std::nullopt));
  guard_ = copy;
}

} // namespace crosslane::sim::nvptx
