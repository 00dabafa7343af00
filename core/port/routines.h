#pragma once

#include "core/port/program.h"
#include "core/source/statements.h"

namespace crosslane {

/// A function with a body, or a macro.
struct Routine {
  const ProgramFile* file = nullptr;
  std::size_t name = noToken;
  TokenRange parameters;
  TokenRange body;
  bool isKernel = false;

  const Tokens& tokens() const { return file->tokens; }
  std::string_view spelling() const { return tokens()[name].text; }
  /// The same for every copy.
  const Token* key() const { return &tokens()[name]; }
};

/// Calls are followed this far, which also ends recursion.
inline constexpr int deepestCall = 16;

std::vector<Routine> routinesIn(const ProgramFile& file);
/// Those of the caller's own file if it has any, since a tree holds many programs with the same names.
std::vector<Routine> routinesNamed(const Program& program, std::string_view name, const ProgramFile& caller);
std::optional<Routine> routineAt(const ProgramFile& file, std::size_t index);
/// The calls that may mean this routine.
std::vector<Program::Call> callersOf(const Program& program, const Routine& routine);

/// Whether the function is marked `__global__` or `__device__`, directly or through macros.
bool runsOnDevice(const Program& program, const ProgramFile& file, const Function& function);
/// Those that have a body.
std::vector<const Function*> deviceFunctionsIn(const Program& program, const ProgramFile& file);

/// The macros that take arguments, hold one of the words, and are used only in device functions.
std::vector<const Macro*> deviceMacrosIn(const Program& program, const ProgramFile& file,
                                         std::initializer_list<std::string_view> words);

} // namespace crosslane
