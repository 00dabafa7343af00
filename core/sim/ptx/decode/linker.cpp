#include "core/sim/ptx/decode/linker.h"

#include "core/sim/fault.h"

#include <fmt/core.h>

namespace crosslane::sim::nvptx {

std::uint32_t Linker::require(const ptx::Function& function) {
  const auto [entry, isNew] = functionNumbers.try_emplace(&function, functions.size());
  if (isNew) functions.push_back(&function);
  return entry->second;
}

Constant Linker::sharedAddress(const ptx::Variable& variable) {
  const auto [entry, isNew] = sharedOffsets.try_emplace(&variable, alignedUp(sharedBytes, variable.alignment));
  if (isNew && !variable.isExtern) sharedBytes = entry->second + variable.bytes();
  if (std::max(sharedBytes, variable.alignment) > traits.maxSharedBytes)
    throw Fault(Fault::Kind::BadModule,
                fmt::format("{} does not fit in {} bytes of shared memory", variable.name, traits.maxSharedBytes));
  if (!variable.isExtern) return {.value = entry->second};
  dynamicSharedAlignment = std::max(dynamicSharedAlignment, variable.alignment);
  return {Constant::Source::DynamicShared};
}

} // namespace crosslane::sim::nvptx
