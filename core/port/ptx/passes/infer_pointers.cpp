#include "core/port/ptx/passes/infer.h"

#include <map>

namespace crosslane::lift {
namespace {

using Kind = Scalar::Kind;

/// How surely a value is an address. An offset is one in shared or local memory.
enum class Origin { Number, Unknown, Address, Offset };

class PointerInference {
public:
  explicit PointerInference(Routine& routine)
      : routine_(routine), families_(routine.variables.size()), origins_(routine.variables.size()),
        definitions_(routine.variables.size()) {}

  void run() {
    findOrigins();
    std::vector<std::pair<VariableId, Scalar>> accesses;
    for (Block& block : routine_.blocks)
      block.forExpressions([&](const Expression& whole) {
        whole.forEach([&](const Expression& part) {
          if (!part.is(Op::Load) && !part.is(Op::Pointer)) return;
          for (const VariableId base : markBases(part.operands[0], part.space)) accesses.emplace_back(base, part.type);
        });
      });
    while (!work_.empty()) {
      const VariableId id = work_.back();
      work_.pop_back();
      for (const Expression* value : definitions_[id])
        for (const VariableId base : markBases(*value, *routine_.variables[id].type.pointsInto))
          families_.join(id, base);
    }
    choosePointees(accesses);
  }

private:
  Origin originOf(const Expression& value) const {
    const auto strongest = [&](std::size_t first) {
      Origin origin = Origin::Number;
      for (const Expression& operand : std::span(value.operands).subspan(first))
        origin = std::max(origin, originOf(operand));
      return origin;
    };
    switch (value.op) {
    case Op::Variable: return origins_[value.variable()];
    case Op::ToGeneric: return Origin::Address;
    case Op::FromGeneric: return isWindow(value.space) ? Origin::Offset : Origin::Address;
    case Op::Select: return strongest(1);
    case Op::Convert: return strongest(0) == Origin::Offset ? Origin::Offset : Origin::Number;
    case Op::Arithmetic:
      if (value.text == "+") return strongest(0);
      return value.text == "*" ? Origin::Number : std::min(strongest(0), Origin::Unknown);
    case Op::Bitwise: return std::min(strongest(0), Origin::Unknown);
    case Op::Load:
    case Op::Element:
    case Op::Pattern:
    case Op::Call: return value.type.bits == 64 ? Origin::Unknown : Origin::Number;
    default: return Origin::Number;
    }
  }

  void findOrigins() {
    for (VariableId id = 0; id < origins_.size(); ++id) {
      const Variable& variable = routine_.variables[id];
      if (variable.type.pointsInto)
        origins_[id] = isWindow(*variable.type.pointsInto) ? Origin::Offset : Origin::Address;
      else if (variable.role != Variable::Role::Local && variable.bits == 64)
        origins_[id] = Origin::Unknown;
    }
    // The second round carries origins around loops.
    for (const bool isFirstRound : {true, false})
      for (const Block& block : routine_.blocks)
        for (const Step& step : block.steps)
          if (const auto id = step.assigned()) {
            origins_[*id] = std::max(origins_[*id], originOf(step.value));
            if (isFirstRound) definitions_[*id].push_back(&step.value);
          }
  }

  /// Makes pointers of the variables that an address in the space is counted from, and returns them.
  std::vector<VariableId> markBases(const Expression& address, Space space) {
    const std::vector<Expression>& operands = address.operands;
    switch (address.op) {
    case Op::Variable: return mark(address.variable(), space);
    case Op::ToGeneric: return markBases(operands[0], address.space);
    case Op::FromGeneric: return markBases(operands[0], isWindow(address.space) ? Space::Generic : address.space);
    case Op::Convert: return isWindow(space) ? markBases(operands[0], space) : std::vector<VariableId>();
    case Op::Select: {
      std::vector<VariableId> bases = markBases(operands[1], space);
      std::ranges::copy(markBases(operands[2], space), std::back_inserter(bases));
      return bases;
    }
    case Op::Arithmetic:
      if (const Origin left = originOf(operands[0]), right = originOf(operands[1]);
          address.text == "+" && left != right)
        return markBases(operands[left > right ? 0 : 1], space);
      return {};
    default: return {};
    }
  }

  /// A pointer into shared or local memory keeps only 32 bits of what it is given.
  bool holdsOffset(const Expression& value) const {
    if (value.is(Op::Select)) return holdsOffset(value.operands[1]) && holdsOffset(value.operands[2]);
    return originOf(value) == Origin::Offset;
  }

  std::vector<VariableId> mark(VariableId id, Space space) {
    Variable& variable = routine_.variables[id];
    // What is also used as a generic address may point anywhere.
    if (variable.type.pointsInto == Space::Global && space == Space::Generic &&
        variable.role != Variable::Role::Storage)
      variable.type.pointsInto = space;
    if (variable.type.pointsInto) return {id};
    const auto fitsOffset = [&](const Expression* value) { return holdsOffset(*value); };
    const bool isSure =
        isWindow(space) ? origins_[id] == Origin::Offset &&
                              (variable.bits == 32 || (variable.role == Variable::Role::Local &&
                                                       std::ranges::all_of(definitions_[id], fitsOffset)))
                        : (origins_[id] == Origin::Unknown || origins_[id] == Origin::Address) && variable.bits == 64;
    if (!isSure || variable.isTypeFixed || variable.length > 0) return {};
    variable.type = {unsignedInt(8), space};
    work_.push_back(id);
    return {id};
  }

  void choosePointees(const std::vector<std::pair<VariableId, Scalar>>& accesses) {
    std::map<std::tuple<VariableId, Kind, unsigned>, unsigned> counts;
    std::unordered_map<VariableId, std::pair<unsigned, Scalar>> commonest;
    for (auto [base, type] : accesses) {
      if (type.is(Kind::Bits)) type.kind = Kind::Unsigned;
      const VariableId family = families_.of(base);
      const unsigned count = ++counts[{family, type.kind, type.bits}];
      if (count > commonest[family].first) commonest[family] = {count, type};
    }
    for (VariableId id = 0; id < origins_.size(); ++id) {
      Variable& variable = routine_.variables[id];
      const auto found = commonest.find(families_.of(id));
      if (variable.type.pointsInto && !variable.isTypeFixed && found != commonest.end())
        variable.type.scalar = found->second.second;
    }
  }

  Routine& routine_;
  Families families_;
  std::vector<Origin> origins_;
  std::vector<std::vector<const Expression*>> definitions_;
  std::vector<VariableId> work_;
};

} // namespace

void inferPointers(Routine& routine) { PointerInference(routine).run(); }

bool mixesTypesInMemory(Routine& routine) {
  // C++ lets bytes and vectors alias anything, and an integer alias the same one of the other sign.
  std::map<Space, std::set<std::pair<bool, unsigned>>> types;
  bool passesMemory = false;
  for (Block& block : routine.blocks)
    block.forExpressions([&](const Expression& whole) {
      whole.forEach([&](const Expression& part) {
        // The support headers have their own types for what they access.
        passesMemory |= part.is(Op::Pointer) && part.type.bits == 64 && part.type.isInteger();
        if ((!part.is(Op::Load) && !part.is(Op::Pointer)) || part.value > 1 || part.type.bits == 8) return;
        for (const Space space : {Space::Global, Space::Shared, Space::Local, Space::Parameter})
          if (part.space == space || part.space == Space::Generic)
            types[space].emplace(part.type.is(Kind::Float), part.type.bits);
      });
    });
  return passesMemory || std::ranges::any_of(types, [](const auto& entry) { return entry.second.size() > 1; });
}

} // namespace crosslane::lift
