#pragma once

#include "core/port/ptx/inline/asm_statement.h"
#include "core/port/ptx/print/printer.h"

namespace crosslane::lift {

/// A register that one asm statement declares and another uses, as a C++ variable of their function.
struct SharedRegister {
  std::string variable;
  Scalar type;
};

/// What an asm statement shares with the others.
struct SharedState {
  /// The C++ variable that holds the carry flag; empty where the flag never leaves the statement.
  std::string carry;
  std::map<std::string, SharedRegister> registers;
};

struct Translation {
  PrintedRoutine code;
  std::set<std::string> headers;
  /// There is no code if one of them blocks the build.
  std::vector<Remark> remarks;
  bool isBlocked = false;
};

Translation translate(const AsmForm& form, const AsmStatement& statement, const SharedState& shared,
                      const Style& style);

} // namespace crosslane::lift
