#include "core/sim/ptx/decode/scopes.h"

#include <charconv>
#include <ranges>

namespace crosslane::sim::nvptx {

void Scopes::declare(const Symbol& symbol) {
  Scope& scope = scopes_.back();
  (symbol.variable->nameCount ? scope.numberedNames : scope.names)[symbol.variable->name] = symbol;
}

const Symbol* Scopes::find(const std::string& name) const {
  constexpr std::size_t mostDigits = 20;
  const std::size_t firstDigit = name.find_last_not_of("0123456789") + 1;
  for (const Scope& scope : std::views::reverse(scopes_)) {
    if (const auto found = scope.names.find(name); found != scope.names.end()) return &found->second;
    for (std::size_t split = firstDigit; split < std::min(name.size(), firstDigit + mostDigits); ++split) {
      const auto found = scope.numberedNames.find(name.substr(0, split));
      std::uint64_t number = UINT64_MAX;
      std::from_chars(&name[split], name.data() + name.size(), number);
      if (found != scope.numberedNames.end() && number < *found->second.variable->nameCount) return &found->second;
    }
  }
  return nullptr;
}

std::optional<std::uint32_t> Scopes::label(const std::string& name) const {
  for (const Scope& scope : std::views::reverse(scopes_))
    if (const auto found = scope.labels.find(name); found != scope.labels.end()) return found->second;
  return std::nullopt;
}

Register Scopes::registerOf(const Symbol& symbol, const std::string& name, unsigned element, Draft& draft) {
  const auto [entry, isNew] = registers_[symbol.variable].try_emplace(name + static_cast<char>(element));
  if (!isNew) return entry->second;
  const unsigned bits = symbol.variable->type->bits;
  entry->second = draft.add({.isWide = bits == 64});
  if (draft.isForStepping)
    draft.namedRegisters[entry->second] = {symbol.variable->vectorLength == 1 ? name : name + '.' + "xyzw"[element],
                                           bits, static_cast<std::uint32_t>(draft.functions.size() - 1)};
  return entry->second;
}

} // namespace crosslane::sim::nvptx
