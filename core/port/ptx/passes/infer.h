#pragma once

#include "core/port/ptx/routine.h"

namespace crosslane::lift {

/// Gives each variable whose type is open the scalar type that needs the fewest casts. Any choice keeps the meaning.
void inferScalars(Routine& routine);

/// Makes pointers of the variables that addresses are built on. Comes after inferScalars.
void inferPointers(Routine& routine);

/// Whether memory that the routine writes may be reached as two types, which plain C++ forbids.
bool mixesTypesInMemory(Routine& routine);

/// Sets of variables that share a property.
class Families {
public:
  explicit Families(std::size_t count);

  VariableId of(VariableId member);
  void join(VariableId a, VariableId b) { parents_[of(a)] = of(b); }

private:
  std::vector<VariableId> parents_;
};

} // namespace crosslane::lift
