#pragma once

#include "core/sim/ptx/code.h"

#include <map>
#include <optional>

namespace crosslane::sim::nvptx {

/// An index into Draft::registers.
enum class Register : std::uint32_t {};

/// An op whose registers have no slots yet.
struct Step {
  /// What lay-out may do with it.
  enum class Role : std::uint8_t {
    Other,
    Move,
    /// These three have no rounding modifier, and so may fuse. `detail` is the width of their type.
    Product,
    Sum,
    Difference,
    /// `mul.wide` of 32 bits, and `add` of 64.
    SignedScaling,
    UnsignedScaling,
    AddressSum,
    /// Of one Word or Wide.
    GlobalLoad,
    GlobalStore,
  };

  Handler run = nullptr;
  std::vector<Register> outputs;
  std::vector<Register> inputs;
  std::uint64_t immediate = 0;
  std::uint32_t detail = 0;
  Role role = Role::Other;
  std::uint32_t instruction = 0;
  std::optional<Register> guard;
  bool guardIsNegated = false;
  Handler fallback = nullptr;
  /// Its one output depends on nothing but its inputs, and it cannot fault.
  bool isPure = false;
};

struct DraftBlock {
  /// Unless the flow is Onward, the last step is the block's end.
  std::vector<Step> steps;
  Flow flow = Flow::Onward;
  /// Labels.
  std::vector<std::uint32_t> targets;
  std::uint32_t firstInstruction = 0;
  std::uint32_t endInstruction = 0;
};

/// A decoded kernel and what it calls. Each function's blocks follow each other, and the last never runs onward.
struct Draft {
  struct RegisterFacts {
    bool isWide = false;
    /// Made for one instruction, which writes it before it reads it.
    bool isTemporary = false;
    std::optional<Constant> constant;
  };

  Register add(const RegisterFacts& facts) {
    registers.push_back(facts);
    return static_cast<Register>(registers.size() - 1);
  }
  Register constant(const Constant& value) {
    const auto known = constants.find(value);
    return known != constants.end() ? known->second
                                    : constants[value] = add({.isWide = value.isWide, .constant = value});
  }
  const RegisterFacts& operator[](Register which) const { return registers[static_cast<std::size_t>(which)]; }

  std::vector<RegisterFacts> registers;
  std::map<Constant, Register> constants;
  Register framePointer = add({});
  /// Steps that give the same in every block of the grid.
  DraftBlock invariants;
  std::vector<DraftBlock> blocks;
  std::vector<std::uint32_t> blockOfLabel;
  std::vector<FunctionCode> functions;
  std::uint32_t staticSharedBytes = 0;
  bool isForStepping = false;
  /// Those that the PTX declares, if it is for stepping.
  std::map<Register, NamedRegister> namedRegisters;
};

/// A value for each register of a draft.
template <class T> class ByRegister {
public:
  explicit ByRegister(const Draft& draft) : values_(draft.registers.size()) {}
  T& operator[](Register which) { return values_[static_cast<std::size_t>(which)]; }

private:
  std::vector<T> values_;
};

/// Calls `visit(Register&)` for the guard and each input.
template <class AnyStep, class Visit> void forEachRead(AnyStep& step, Visit visit) {
  if (step.guard) visit(*step.guard);
  for (auto& input : step.inputs) visit(input);
}

/// Drops moves of constants, folds indexing into accesses, joins the products and sums that ptxas may fuse, and takes
/// out the invariants.
void simplify(Draft& draft);

/// Gives registers their slots, and edges their ranks.
Code layOut(const Draft& draft);

} // namespace crosslane::sim::nvptx
