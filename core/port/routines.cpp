#include "core/port/routines.h"

namespace crosslane {
namespace {

Routine routineOf(const ProgramFile& file, const Function& function) {
  return {&file, function.name, function.parameters, function.body,
          file.tokens.contains(function.head, {"__global__"})};
}

Routine routineOf(const ProgramFile& file, const Macro& macro) {
  return {&file, macro.name, macro.parameters, macro.body};
}

bool isOnlyForDevice(const Program& program, const ProgramFile& file, const Macro& macro, int depth) {
  constexpr int deepestMacro = 3;
  const std::span<const Program::Call> calls = program.callsOf(file.tokens[macro.name].text);
  return !calls.empty() && std::ranges::all_of(calls, [&](const Program::Call& call) {
    if (const Function* function = call.file->outline.functionAt(call.name))
      return runsOnDevice(program, *call.file, *function);
    const Macro* outer = call.file->outline.macroAt(call.name);
    return outer != nullptr && depth < deepestMacro && isOnlyForDevice(program, *call.file, *outer, depth + 1);
  });
}

} // namespace

std::vector<Routine> routinesIn(const ProgramFile& file) {
  std::vector<Routine> routines;
  for (const Function& function : file.outline.functions())
    if (!function.body.empty()) routines.push_back(routineOf(file, function));
  for (const Macro& macro : file.outline.macros())
    if (!macro.body.empty()) routines.push_back(routineOf(file, macro));
  return routines;
}

std::vector<Routine> routinesNamed(const Program& program, std::string_view name, const ProgramFile& caller) {
  std::vector<Routine> routines;
  const auto add = [&](const auto& definitions) {
    for (const auto& [file, item] : definitions)
      if (!item->body.empty() && !file->isSkippedOnDevice(item->name)) routines.push_back(routineOf(*file, *item));
  };
  add(program.functionsNamed(name));
  add(program.macrosNamed(name));
  const auto isElsewhere = [&](const Routine& routine) { return routine.file != &caller; };
  if (!std::ranges::all_of(routines, isElsewhere)) std::erase_if(routines, isElsewhere);
  return routines;
}

std::optional<Routine> routineAt(const ProgramFile& file, std::size_t index) {
  if (const Function* function = file.outline.functionAt(index)) return routineOf(file, *function);
  if (const Macro* macro = file.outline.macroAt(index)) return routineOf(file, *macro);
  return std::nullopt;
}

std::vector<Program::Call> callersOf(const Program& program, const Routine& routine) {
  std::unordered_set<const ProgramFile*> withTheirOwn;
  for (const auto& [file, function] : program.functionsNamed(routine.spelling()))
    if (file != routine.file && !function->body.empty()) withTheirOwn.insert(file);
  std::vector<Program::Call> calls;
  for (const Program::Call& call : program.callsOf(routine.spelling()))
    if (!withTheirOwn.contains(call.file) && !call.file->isSkippedOnDevice(call.name)) calls.push_back(call);
  return calls;
}

bool runsOnDevice(const Program& program, const ProgramFile& file, const Function& function) {
  return program.expandsTo(file.tokens, function.head, {"__global__", "__device__"});
}

std::vector<const Function*> deviceFunctionsIn(const Program& program, const ProgramFile& file) {
  std::vector<const Function*> functions;
  for (const Function& function : file.outline.functions())
    if (!function.body.empty() && runsOnDevice(program, file, function)) functions.push_back(&function);
  return functions;
}

std::vector<const Macro*> deviceMacrosIn(const Program& program, const ProgramFile& file,
                                         std::initializer_list<std::string_view> words) {
  std::vector<const Macro*> macros;
  for (const Macro& macro : file.outline.macros())
    if (macro.takesArguments && file.tokens.contains(macro.body, words) && isOnlyForDevice(program, file, macro, 0))
      macros.push_back(&macro);
  return macros;
}

} // namespace crosslane
