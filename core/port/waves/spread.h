#pragma once

#include "core/port/routines.h"

namespace crosslane {

/// Among which threads a value differs.
enum class Spread : unsigned char {
  /// The whole block agrees.
  None,
  Warps,
  Lanes,
  /// No two threads of a block agree.
  Threads,
};

/// Follows thread indices through variables, macros, arguments and results. It reads tokens and not types, so it is an
/// estimate: where it finds a spread, the values may still agree when the program runs.
class Spreads {
public:
  explicit Spreads(const Program& program) : program_(program) {}

  Spread of(const Routine& routine, TokenRange expression);

private:
  struct Variable {
    Spread spread = Spread::None;
    /// The token at which it goes out of scope.
    std::size_t end = 0;
    bool isShared = false;
  };
  /// The spread of each variable at each token of a routine's body that names it.
  using Uses = std::unordered_map<std::size_t, Spread>;
  using Variables = std::unordered_map<std::string_view, std::vector<Variable>>;

  const Uses& usesIn(const Routine& routine);
  Variables parametersOf(const Routine& routine);
  void follow(const Routine& routine, Variables variables, Uses& uses);
  void assign(const Routine& routine, std::size_t name, Spread control, Variables& variables, const Uses& uses);
  Spread evaluate(const Routine& routine, TokenRange expression, const Uses& uses);
  Spread operand(const Routine& routine, TokenRange tokens, const Uses& uses);
  Spread resultOf(std::string_view name, const ProgramFile& caller);
  std::optional<long long> constantAt(const Routine& routine, std::size_t index) const;

  const Program& program_;
  std::unordered_map<const Token*, Uses> uses_;
  std::map<std::pair<std::string_view, const ProgramFile*>, Spread> results_;
  int depth_ = 0;
};

} // namespace crosslane
