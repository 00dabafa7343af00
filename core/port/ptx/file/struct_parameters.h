#pragma once

#include "core/port/ptx/print/printer.h"

#include <map>

namespace crosslane::lift {

/// The variable of each field of a by-value struct, by its offset.
using Fields = std::map<std::uint64_t, VariableId>;

/// Where a routine only loads separate fields of the struct `name`, whose bytes are `storage`, gives each a variable.
std::optional<Fields> splitIntoFields(Routine& routine, VariableId storage, const std::string& name,
                                      const ptx::Variable& declaration);

/// A struct with the declaration's size and alignment that has those fields.
std::vector<Line> defineStruct(const std::string& type, const Fields& fields, const ptx::Variable& declaration,
                               const Routine& routine, const Style& style);

} // namespace crosslane::lift
