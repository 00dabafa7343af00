#pragma once

#include "core/base/error.h"
#include "core/ptx/modifiers.h"
#include "core/sim/ptx/decode/linker.h"
#include "core/sim/ptx/decode/scopes.h"

#include <functional>

namespace crosslane::sim::nvptx {

using ptx::Modifiers;

inline constexpr ptx::Type wordType = ptx::unsignedType(32);
inline constexpr ptx::Type wideType = ptx::unsignedType(64);

/// Where an access goes. `base` is a Wide for global and generic addresses, and otherwise a Word.
struct Address {
  /// Global, Shared, Local or Generic.
  ptx::Space space = ptx::Space::Generic;
  Register base{};
  std::uint64_t offset = 0;
};

/// Turns one function's instructions into steps. A decoder throws an Error for what it cannot run, which stops the
/// kernel only if a thread gets there; a Fault refuses the whole kernel.
class Emitter {
public:
  Emitter(Linker& forKernel, const ptx::Function& function) : linker(forKernel), function_(function) {}

  Linker& linker;
  Scopes scopes;
  /// Where the frame of a function that this one calls starts.
  std::uint32_t frameBytes = 0;
  /// The names in each `.branchtargets`, by its label.
  std::unordered_map<std::uint32_t, const std::vector<std::string>*> branchTargets;

  const ptx::Function& function() const { return function_; }
  /// Later steps belong to this instruction, and have its guard.
  void begin(const ptx::Instruction& instruction);
  /// Steps that follow have no guard.
  void end();
  void startBlock();

  const ptx::Instruction& instruction() const { return *instruction_; }
  const ptx::Operand& operand(std::size_t index) const;
  void requireOperands(std::size_t count) const;
  /// How many elements a `{a, b}` or a vector register has; 1 for anything else.
  std::size_t lengthOf(const ptx::Operand& operand) const;

  Register constant(std::uint64_t value, bool isWide = false) {
    return linker.draft.constant({.value = value, .isWide = isWide});
  }
  Register temporary(bool isWide = false) { return linker.draft.add({.isWide = isWide, .isTemporary = true}); }
  Register carry();
  /// A register of the type's width that holds the operand. A variable's name gives its address.
  Register read(const ptx::Operand& operand, ptx::Type type);
  /// A register of the type's width, which by the end of the instruction has been extended into the operand.
  Register write(const ptx::Operand& operand, ptx::Type type);
  std::vector<Register> readVector(const ptx::Operand& operand, ptx::Type type, std::size_t count);
  std::vector<Register> writeVector(const ptx::Operand& operand, ptx::Type type, std::size_t count);
  /// The register that an operand names, if it does.
  std::optional<Register> namedRegister(const ptx::Operand& operand);
  /// The symbol that an operand names, if it is a variable in memory.
  std::optional<Symbol> namedVariable(const ptx::Operand& operand) const;
  Register resized(Register from, bool isWide);
  Register plus(Register base, std::uint64_t offset);

  Address address(const ptx::Operand& operand, ptx::Space space);
  Address inFrame(std::uint64_t offset);
  /// Calls `decode` with the address or, for a generic one, with each that it may stand for and a guard to match.
  void forEachSpace(const Address& address, const std::function<void(const Address&)>& decode);

  Step& emit(Handler run, std::vector<Register> outputs, std::vector<Register> inputs, std::uint64_t immediate = 0,
             std::uint32_t detail = 0);
  /// From a Word to a Wide it extends with zeros.
  void move(Register to, Register from);
  /// Makes the latest step the end of its block.
  void endBlock(Flow flow, std::vector<std::uint32_t> targets = {});
  /// For an instruction that writes a predicate, which may be its own guard, before its last step.
  void copyGuard();

private:
  std::vector<ptx::Operand> elements(const ptx::Operand& operand, std::size_t count) const;
  Register variableAddress(const Symbol& symbol, std::uint64_t offset, bool isWide);

  const ptx::Function& function_;
  const ptx::Instruction* instruction_ = nullptr;
  std::optional<Register> guard_;
  bool guardIsNegated_ = false;
  std::optional<Register> carry_;
  std::vector<Step> extensions_;
};

} // namespace crosslane::sim::nvptx
