#pragma once

#include "core/port/ptx/file/module_scope.h"
#include "core/port/ptx/instructions/builder.h"

namespace crosslane::lift {

/// Adds the steps of a `call`. Returns the function that it calls, or null for one of the runtime's or a pointer.
const Callee* addCall(Builder& builder, ModuleScope& scope, const ptx::Instruction& instruction);

/// Turns each call of vprintf, whose arguments PTX packs into memory, into one of printf. `formats` has the strings
/// that variables of the routine point to.
void unpackPrintfCalls(Routine& routine, const std::unordered_map<VariableId, std::string>& formats);

/// The struct that a `.param` symbol stands for, as a whole.
Expression wholeAggregate(const Routine& routine, const Symbol& symbol);

} // namespace crosslane::lift
