#include "core/ptx/modifiers.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/ptx/operation_table.h"

#include <fmt/format.h>

namespace crosslane::ptx {

Modifiers::Modifiers(const Instruction& instruction)
    : instruction_(instruction), left_(instruction.modifiers.begin(), instruction.modifiers.end()) {}

std::string_view Modifiers::takeName(std::string_view list) {
  const auto found = std::ranges::find_if(left_, [&](std::string_view modifier) { return lists(list, modifier); });
  if (found == left_.end()) return {};
  const std::string_view modifier = *found;
  left_.erase(found);
  return modifier;
}

std::string_view Modifiers::require(std::string_view list) {
  if (const std::string_view modifier = takeName(list); !modifier.empty()) return modifier;
  throw Error(
      fmt::format("{} is supported only with .{}", instruction_.mnemonic(), fmt::join(split(list, ' '), " or .")));
}

unsigned Modifiers::requireIndex(std::string_view list) {
  const std::vector<std::string_view> words = split(list, ' ');
  return std::ranges::find(words, require(list)) - words.begin();
}

Type Modifiers::takeType() {
  const auto found = std::ranges::find_if(left_, [](std::string_view word) { return Type::named(word).has_value(); });
  if (found == left_.end()) throw Error(instruction_.mnemonic() + " lacks a type");
  return *Type::named(takeName(*found));
}

Space Modifiers::takeSpace() {
  const std::string_view name =
      takeName("global shared shared::cta shared::cluster local const param param::entry param::func");
  return name.empty() ? Space::Generic : *spaceNamed(name.substr(0, name.find(':')));
}

unsigned Modifiers::takeVectorLength() {
  const std::string_view length = takeName("v2 v4 v8");
  return length.empty() ? 1 : length[1] - '0';
}

std::size_t Modifiers::takeCacheHints() {
  const bool hasPolicy = take("L2::cache_hint");
  std::erase_if(left_, [](std::string_view word) { return word.starts_with("L1::") || word.starts_with("L2::"); });
  return hasPolicy ? 1 : 0;
}

void Modifiers::finish() const {
  if (!left_.empty())
    throw Error(fmt::format("{} has the unsupported modifier .{}", instruction_.mnemonic(), left_[0]));
}

void Modifiers::finish(std::size_t operandCount) const {
  finish();
  if (instruction_.operands.size() != operandCount)
    throw Error(fmt::format("{} takes {} operands, not {}", instruction_.mnemonic(), operandCount,
                            instruction_.operands.size()));
}

} // namespace crosslane::ptx
