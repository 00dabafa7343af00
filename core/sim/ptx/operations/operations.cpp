#include "core/sim/ptx/operations/operations.h"

#include "core/sim/ptx/operations/handler_table.h"

namespace crosslane::sim::nvptx {
namespace {

std::string keyOf(std::string_view name, std::span<const ptx::Type> types, std::size_t inputs) {
  std::string key(name);
  for (const ptx::Type type : types)
    key += (type.kind == ptx::Type::Kind::Bits ? ptx::unsignedType(type.bits) : type).name();
  return key + static_cast<char>(inputs);
}

Handler find(std::string_view name, const ptx::Operation& operation) {
  static const HandlerTable table = [] {
    HandlerTable all;
    for (const auto addFamily : {addIntegerOperations, addBitOperations, addVideoOperations, addFloatOperations,
                                 addComparisons, addConversions})
      addFamily(all);
    return all;
  }();
  const std::size_t inputs =
      name.starts_with('v') ? 3 : operation.inputs.size() + (operation.readsCarry || operation.writesCarry);
  return table.find(name, operation.types, inputs, operation.modeBits);
}

} // namespace

void HandlerTable::add(std::string_view name, std::span<const ptx::Type> types, std::size_t inputs, std::uint64_t modes,
                       Handler handler) {
  entries_[keyOf(name, types, inputs)].emplace_back(modes, handler);
}

Handler HandlerTable::find(std::string_view name, std::span<const ptx::Type> types, std::size_t inputs,
                           std::uint64_t modes) const {
  if (const auto found = entries_.find(keyOf(name, types, inputs)); found != entries_.end())
    for (const auto& [allowed, handler] : found->second)
      if ((modes & ~allowed) == 0) return handler;
  return nullptr;
}

std::string carryOf(std::string_view name) { return std::string(name) + " carry"; }

Handler handlerFor(const ptx::Operation& operation) { return find(operation.function, operation); }
Handler carryHandlerFor(const ptx::Operation& operation) { return find(carryOf(operation.function), operation); }

} // namespace crosslane::sim::nvptx
