#pragma once

#include "core/base/error.h"
#include "core/port/ptx/routine.h"

#include <span>

namespace crosslane::lift {

/// What a PTX name stands for.
struct Symbol {
  enum class Kind {
    Register,  ///< `parts` has one value, or those of a vector.
    Parameter, ///< A scalar in parameter space, kept as a register is.
    Address,   ///< Of something in `space`.
    Constant,  ///< C++ code that takes on any width.
  };

  Kind kind = Kind::Register;
  std::vector<Expression> parts;
  Space space = Space::Register;
};

/// An instruction that cannot be ported. Any other Error gets the id `ptx-unsupported`.
class Refusal : public Error {
public:
  Refusal(std::string findingId, const std::string& cause, std::string cure)
      : Error(cause, std::move(cure)), id(std::move(findingId)) {}

  std::string id;
};

/// The remark that blocks the build for an error.
Remark unsupported(unsigned line, const Error& error);
/// For `exit` outside a kernel.
Refusal exitRefusal();

class Builder;

/// What differs between a function of a PTX file and an asm statement. Each may throw Error.
class Surroundings {
public:
  virtual ~Surroundings() = default;

  /// A name that the statements do not declare.
  virtual std::optional<Symbol> find(const std::string& name) = 0;
  /// A variable outside the registers.
  virtual Symbol declare(const ptx::Variable& variable) = 0;
  /// A register. `isOutermost` says that no braces enclose it.
  virtual Expression declareRegister(const std::string& name, Scalar type, bool isOutermost) = 0;
  virtual Expression carry() = 0;
  virtual void call(Builder& builder, const ptx::Instruction& instruction) = 0;
  /// For `ret` and `exit`: what is returned.
  virtual std::optional<Expression> leave(const ptx::Instruction& instruction) = 0;
  /// The most threads that a block may have, or 0 if nothing says.
  virtual unsigned mostThreads() const = 0;
};

/// Adds PTX statements to a routine, one step or a few for each instruction. What cannot be ported becomes a remark.
class Builder {
public:
  Builder(Routine& target, Surroundings& around) : routine(target), surroundings(around) {}

  Routine& routine;
  Surroundings& surroundings;

  void addStatements(std::span<const ptx::Statement> statements);
  void add(std::optional<Expression> target, Expression value);
  /// Leaves the routine.
  void returnValue(std::optional<Expression> result);
  /// A new local that holds the value.
  Expression keep(std::string name, Expression value);
  void include(std::string_view header) { routine.headers.emplace(header); }
  void remark(std::string id, Finding::Severity severity, std::string cause, std::string fix);

  // In builder_operands.cpp. Each throws Error for an operand that does not fit.
  std::optional<Symbol> find(const std::string& name);
  Symbol require(const std::string& name);
  /// A wider register is cut down only for `mayBeWider`.
  Expression read(const ptx::Operand& operand, Scalar type, bool mayBeWider = false);
  /// A wider register gets the value extended as its type says.
  void write(const ptx::Operand& operand, Scalar type, Expression value);
  /// The operands in braces, or the parts of a vector register.
  std::vector<ptx::Operand> elementsOf(const ptx::Operand& operand, std::size_t count);
  /// `[a + 4]`, as an address in the space.
  Expression address(const ptx::Operand& operand, Space space);
  /// The width of a register; for anything else, 0.
  unsigned widthOf(const ptx::Operand& operand);

private:
  struct Scope {
    std::size_t parent = 0;
    std::unordered_map<std::string, Symbol> symbols;
    /// `%r<5>`, by its stem.
    std::unordered_map<std::string, const ptx::Variable*> numbered;
    std::unordered_map<std::string, BlockId> labels;
    std::unordered_map<std::string, const ptx::Directive*> tables;
  };

  /// The block that a run of instructions with one guard shares.
  struct Guard {
    VariableId predicate;
    bool isNegated;
    BlockId after;
  };

  BlockId newBlock();
  void continueIn(BlockId block);
  void findLabels(std::span<const ptx::Statement> statements);
  BlockId blockOf(const std::string& label);
  void addStatement(const ptx::Statement& statement);
  void declare(const ptx::Variable& variable);
  Symbol makeRegister(const ptx::Variable& variable, const std::string& name, bool isOutermost);
  void addInstruction(const ptx::Instruction& instruction);
  void branchIf(Expression condition, BlockId target);
  void branchByIndex(const ptx::Instruction& instruction);
  void openGuard(const ptx::Operand& predicate);
  void closeGuard();
  Expression registerOf(const ptx::Operand& operand, const Symbol& symbol) const;

  std::vector<Scope> scopes_;
  std::size_t scope_ = 0;
  std::size_t scopesOpened_ = 0;
  BlockId current_ = 0;
  std::size_t position_ = 0;
  unsigned line_ = 0;
  std::optional<Guard> guard_;
  bool isGuardOverwritten_ = false;
};

} // namespace crosslane::lift
