#include "core/sim/amdgcn/decode/instruction_set.h"

#include "core/base/text.h"

namespace crosslane::sim::amdgcn {
namespace {

template <class Map> const auto& lookUp(const Map& map, std::string_view name) {
  const auto found = map.find(name);
  if (found == map.end()) throw NotImplemented{};
  return found->second;
}

} // namespace

InstructionSet::InstructionSet() {
  for (const auto addFamily :
       {addScalarInstructions, addControlInstructions, addIntegerInstructions, addFloatInstructions,
        addConversionInstructions, addByteFloatInstructions, addMatrixInstructions, addCompareInstructions,
        addPackedInstructions, addCrossLaneInstructions, addMemoryInstructions, addAtomicInstructions})
    addFamily(*this);
}

void InstructionSet::add(std::string_view names, const Translator& translator) {
  for (const std::string_view name : split(names, ' ')) translators_.insert_or_assign(std::string(name), translator);
}

void InstructionSet::addOperation(std::string_view names, const Operation& operation) {
  for (const std::string_view name : split(names, ' ')) operations_.emplace(name, operation);
}

const InstructionSet::Translator& InstructionSet::translator(std::string_view mnemonic) const {
  if (const auto found = translators_.find(mnemonic); found != translators_.end()) return found->second;
  return lookUp(translators_, std::string(mnemonic.substr(0, mnemonic.find('_', 2))) + "_*");
}

const Operation& InstructionSet::operation(std::string_view name) const { return lookUp(operations_, name); }

} // namespace crosslane::sim::amdgcn
