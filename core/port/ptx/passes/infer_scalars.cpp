#include "core/port/ptx/passes/infer.h"

#include <numeric>

namespace crosslane::lift {
namespace {

using Kind = Scalar::Kind;

/// A shuffle gives a float for a float.
bool isShuffle(const Expression& value) { return value.is(Op::Call) && value.text.starts_with("ptx::shfl"); }

/// The type as which an expression reads one of its operands, given the type wanted of the expression itself.
Scalar wishFor(const Expression& whole, std::size_t index, Scalar wish) {
  const unsigned bits = whole.operands[index].type.bits;
  switch (whole.op) {
  case Op::Select: return index == 0 ? boolean : whole.type.is(Kind::Bits) ? wish : whole.type;
  case Op::Compare: return whole.source;
  case Op::Convert:
    return whole.source.isInteger() && whole.type.isInteger() && whole.type.bits < bits ? rawBits(bits) : whole.source;
  case Op::Argument: return whole.type.isInteger() ? rawBits(bits) : whole.type;
  case Op::Shift: return index == 0 ? whole.type : rawBits(bits);
  case Op::Arithmetic:
  case Op::Division:
  case Op::Bitwise:
  case Op::Negate:
  case Op::Not: return whole.type;
  case Op::Load:
  case Op::Pointer: return unsignedInt(bits);
  case Op::List: return wish;
  default: return rawBits(bits);
  }
}

class ScalarInference {
public:
  explicit ScalarInference(Routine& routine)
      : routine_(routine), families_(routine.variables.size()), votes_(routine.variables.size()) {}

  void run() {
    forEachStep([&](Step& step) {
      if (const auto id = step.assigned()) joinCopies(*id, step.value);
    });
    for (VariableId id = 0; id < votes_.size(); ++id)
      if (const Variable& variable = routine_.variables[id]; variable.isTypeFixed && !variable.type.pointsInto)
        vote(id, variable.type.scalar);
    forEachStep([&](Step& step) {
      collect(step.value, step.target && !step.assigned() ? step.target->type : rawBits(step.value.type.bits));
      if (const auto id = step.assigned())
        vote(*id, typeOf(step.value));
      else if (step.target)
        collect(*step.target, {});
    });
    for (Block& block : routine_.blocks) block.forEnding([&](const Expression& ending) { collect(ending, {}); });
    decide();
    forEachStep([&](Step& step) {
      if (step.target) settle(*step.target, typeOf(step.value));
      settle(step.value, step.target ? typeOf(*step.target) : Scalar{});
      // Vectors do not convert, so both sides get one type.
      if (step.target && step.value.is(Op::List)) step.target->type = step.value.type;
    });
    for (Block& block : routine_.blocks) block.forEnding([&](Expression& ending) { settle(ending, {}); });
  }

private:
  struct Votes {
    unsigned asFloat = 0;
    unsigned asSigned = 0;
    unsigned asUnsigned = 0;
  };

  template <class Visit> void forEachStep(const Visit& visit) {
    for (Block& block : routine_.blocks)
      for (Step& step : block.steps) visit(step);
  }

  bool isOpen(VariableId id) const {
    return !routine_.variables[id].isTypeFixed && !routine_.variables[id].type.pointsInto;
  }

  void joinCopies(VariableId target, const Expression& value) {
    if (value.is(Op::Variable) && routine_.variables[value.variable()].role != Variable::Role::Storage)
      families_.join(target, value.variable());
    if (value.is(Op::Element) || value.is(Op::Argument) || isShuffle(value)) joinCopies(target, value.operands[0]);
    if (value.is(Op::Select))
      for (const Expression& arm : std::span(value.operands).subspan(1)) joinCopies(target, arm);
  }

  void vote(VariableId id, Scalar type) {
    Votes& votes = votes_[families_.of(id)];
    votes.asFloat += type.is(Kind::Float) ? 1 : 0;
    votes.asSigned += type.is(Kind::Signed) ? 1 : 0;
    votes.asUnsigned += type.is(Kind::Unsigned) ? 1 : 0;
  }

  void collect(const Expression& value, Scalar wish) {
    if (value.is(Op::Variable)) return vote(value.variable(), wish);
    if (value.is(Op::Element)) return vote(value.operands[0].variable(), wish);
    for (std::size_t index = 0; index < value.operands.size(); ++index) {
      // One unsigned operand is enough for arithmetic that wraps around.
      const bool isCarriedAlong = value.is(Op::Arithmetic) && value.type.is(Kind::Unsigned) && index == 1;
      collect(value.operands[index], isCarriedAlong ? rawBits(value.type.bits) : wishFor(value, index, wish));
    }
  }

  void decide() {
    for (VariableId id = 0; id < votes_.size(); ++id) {
      if (!isOpen(id)) continue;
      const Votes& votes = votes_[families_.of(id)];
      Scalar& type = routine_.variables[id].type.scalar;
      if (votes.asFloat > 0 && votes.asFloat >= votes.asSigned + votes.asUnsigned &&
          (type.bits == 32 || type.bits == 64))
        type.kind = Kind::Float;
      else
        type.kind = votes.asSigned > votes.asUnsigned ? Kind::Signed : Kind::Unsigned;
    }
    isDecided_ = true;
  }

  Scalar typeOf(const Expression& value) const {
    if (value.is(Op::Element)) return typeOf(value.operands[0]);
    if (value.is(Op::Variable) && isDecided_ && !routine_.variables[value.variable()].type.pointsInto)
      return routine_.variables[value.variable()].type.scalar;
    if (value.is(Op::Select) && value.type.is(Kind::Bits))
      return typeOf(value.operands[typeOf(value.operands[1]).is(Kind::Bits) ? 2 : 1]);
    if (value.is(Op::List) && !value.operands.empty()) return typeOf(value.operands[0]);
    if (value.is(Op::Argument) || isShuffle(value)) return typeOf(value.operands[0]);
    // nvcc writes .u32 for any integer in memory, and PTX's own literals have no type.
    const bool isUntyped = value.is(Op::Literal) || (value.is(Op::Load) && value.type.is(Kind::Unsigned));
    return isUntyped ? rawBits(value.type.bits) : value.type;
  }

  /// Memory is read and written as the type of the value, wherever PTX only moves bits.
  void settle(Expression& value, Scalar wish) {
    const bool isDefinite = wish.is(Kind::Float) || wish.is(Kind::Signed) || wish.is(Kind::Unsigned);
    if (value.is(Op::Load) && (value.type.isInteger() || value.value > 1) && wish.bits == value.type.bits && isDefinite)
      value.type = wish;
    if (isShuffle(value) && typeOf(value).is(Kind::Float)) value.type = value.operands[0].type = floating(32);
    if (value.is(Op::List) && value.type.is(Kind::Bits)) {
      value.type = isDefinite ? wish : unsignedInt(value.type.bits);
      for (Expression& element : value.operands) element.type = value.type;
    }
    for (std::size_t index = 0; index < value.operands.size(); ++index)
      settle(value.operands[index], wishFor(value, index, wish));
  }

  Routine& routine_;
  Families families_;
  std::vector<Votes> votes_;
  bool isDecided_ = false;
};

} // namespace

Families::Families(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

VariableId Families::of(VariableId member) {
  for (; parents_[member] != member; member = parents_[member]) parents_[member] = parents_[parents_[member]];
  return member;
}

void inferScalars(Routine& routine) { ScalarInference(routine).run(); }

} // namespace crosslane::lift
