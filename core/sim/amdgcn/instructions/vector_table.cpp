#include "core/sim/amdgcn/instructions/vector_table.h"

#include "core/base/text.h"

namespace crosslane::sim::amdgcn {

std::string VectorTable::typed(std::string_view names) const {
  std::string result(names);
  replaceAll(result, "{}", type_);
  return result;
}

void VectorTable::define(std::string_view names, const Operation& operation) {
  set_.addOperation(typed(names), operation);
  set_.add(typed(names), [](Emitter& emitter, Instruction& instruction) {
    translateVector(emitter, instruction, {.operation = instruction.mnemonic});
  });
}

void VectorTable::addReversed(std::string_view names, std::string_view original) {
  set_.add(typed(names), [operation = typed(original)](Emitter& emitter, Instruction& instruction) {
    translateVector(emitter, instruction, {.operation = operation, .reversed = true});
  });
}

} // namespace crosslane::sim::amdgcn
