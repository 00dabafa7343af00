#pragma once

#include "core/port/program.h"

namespace crosslane {

/// Names such as `float4`.
using VectorTypes = std::set<std::string_view>;

const VectorTypes& vectorTypes();

/// The vector type that a name spells or makes; empty if none.
std::string_view vectorTypeOf(std::string_view name);
/// The vector type for which a complex type stands; empty if none.
std::string_view complexTypeOf(const Token& name);

/// Those that the program could tell from HIP's, and so needs as plain structs.
VectorTypes findPlainTypes(const Program& program);

} // namespace crosslane
