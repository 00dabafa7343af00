#pragma once

#include "core/port/ptx/print/printer.h"

#include <deque>

namespace crosslane::lift {

/// A variable in memory that lives outside any call: global, constant, or shared by the whole module.
struct Global {
  const ptx::Variable* variable;
  std::string name;
  /// Of the array that it becomes. The first function that uses it decides.
  std::optional<Scalar> element;
  /// A function reaches it through a type that may alias others.
  bool mayAlias = false;
};

/// How one argument or result is passed.
struct Passing {
  CppType type;
  /// `ptx::Bytes<16, 8>` for a struct, which has no `type`.
  std::string aggregate;
};

struct Callee {
  /// Its definition, where the module has one.
  const ptx::Function* function;
  std::string name;
  std::vector<Passing> parameters;
  Passing result;
  /// Code that relies on the types above exists, so they stay.
  bool isSettled = false;
  bool hasBarrier = false;
};

/// The names that the functions of a PTX file share.
class ModuleScope {
public:
  explicit ModuleScope(const ptx::Module& module);

  Global& addGlobal(const ptx::Variable& variable);
  Global* findGlobal(const std::string& name);
  Callee* findFunction(const std::string& name);
  /// What follows a declarator whose C++ name had to differ from its PTX name.
  static std::string labelFor(const std::string& cppName, const std::string& ptxName);

  Names names;
  std::deque<Global> globals;
  /// Some function is called, so memory passes between functions that know nothing of each other's types.
  bool hasCalls = false;

private:
  /// The PTX name itself where C++ allows it.
  std::string nameFor(const std::string& ptxName);

  std::unordered_map<std::string, Global*> globalsByName_;
  std::unordered_map<std::string, Callee> functions_;
};

/// As it is declared.
Passing passingOf(const ptx::Variable& parameter);

} // namespace crosslane::lift
