#include "core/sim/amdgcn/decode/syntax.h"

#include "core/base/text.h"
#include "core/sim/block.h"

#include <charconv>
#include <cstring>

namespace crosslane::sim::amdgcn {
namespace {

std::optional<std::int64_t> parseInteger(std::string_view text) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  const bool hexadecimal = text.starts_with("0x");
  text.remove_prefix(hexadecimal ? 2 : 0);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, hexadecimal ? 16 : 10);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return negative ? 0 - value : value;
}

bool unwrap(std::string_view& text, std::string_view opening, std::string_view closing) {
  if (text.size() <= opening.size() + closing.size() || !text.starts_with(opening) || !text.ends_with(closing))
    return false;
  text = text.substr(opening.size(), text.size() - opening.size() - closing.size());
  return true;
}

/// `v3`, `s[4:7]`, `a0`.
bool parseNumberedRegister(std::string_view text, Operand& operand) {
  const std::size_t file = std::string_view("vas").find(text.front());
  text.remove_prefix(1);
  const std::vector<std::string_view> bounds = unwrap(text, "[", "]") ? split(text, ':') : std::vector{text};
  const auto first = parseInteger(bounds.front());
  const auto last = parseInteger(bounds.back());
  if (file == std::string_view::npos || !first || !last) return false;
  operand.kind = std::array{Operand::Kind::Vector, Operand::Kind::Accumulator, Operand::Kind::Scalar}[file];
  operand.index = *first;
  operand.count = *last - *first + 1;
  return true;
}

bool parseNamedRegister(std::string_view text, Operand& operand) {
  const bool high = unwrap(text, "", "_hi");
  const bool half = high || unwrap(text, "", "_lo");
  constexpr std::pair<std::string_view, NamedScalar> names[] = {
      {"vcc", Vcc}, {"exec", Exec}, {"m0", M0}, {"flat_scratch", FlatScratch}};
  for (const auto& [name, index] : names) {
    if (name != text) continue;
    operand.kind = Operand::Kind::Scalar;
    operand.index = index + (high ? 1 : 0);
    operand.count = half || index == M0 ? 1 : 2;
    return true;
  }
  return false;
}

bool parseConstant(std::string_view text, Operand& operand) {
  unwrap(text, "lit(", ")");
  const std::optional<std::int64_t> integer = text == "src_shared_base"    ? sharedWindow
                                              : text == "src_private_base" ? privateWindow
                                                                           : parseInteger(text);
  if (integer) {
    operand.kind = Operand::Kind::Integer;
    operand.integer = *integer;
    return true;
  }
  if (std::from_chars(text.data(), text.data() + text.size(), operand.real).ptr != text.data() + text.size())
    return false;
  operand.kind = Operand::Kind::Float;
  return true;
}

Operand parseOperand(std::string_view text) {
  Operand operand;
  if (parseConstant(text, operand)) return operand;
  operand.signExtended = unwrap(text, "sext(", ")");
  operand.negated = unwrap(text, "neg(", ")") || unwrap(text, "-", "");
  operand.absolute = unwrap(text, "|", "|");
  operand.highHalf = unwrap(text, "", ".h");
  unwrap(text, "", ".l");
  if (text == "null" || text == "off")
    operand.kind = Operand::Kind::Null;
  else if (!parseConstant(text, operand) && !parseNumberedRegister(text, operand) && !parseNamedRegister(text, operand))
    operand.text = text;
  return operand;
}

/// Splits at the spaces outside parentheses.
std::vector<std::string_view> splitWords(std::string_view text) {
  std::vector<std::string_view> result;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i < text.size()) depth += (text[i] == '(' ? 1 : 0) - (text[i] == ')' ? 1 : 0);
    if (i < text.size() && (text[i] != ' ' || depth != 0)) continue;
    if (i > start) result.push_back(text.substr(start, i - start));
    start = i + 1;
  }
  return result;
}

} // namespace

Instruction parseInstruction(std::string_view text, Allocation bytes) {
  Instruction instruction{.bytes = bytes};
  constexpr std::string_view dualIssue = " :: ";
  if (const std::size_t at = text.find(dualIssue); at != std::string_view::npos) {
    instruction.partner.push_back(parseInstruction(text.substr(at + dualIssue.size()), bytes));
    text = text.substr(0, at);
  }
  std::vector<std::string_view> parts = splitWords(text);
  std::string_view mnemonic = parts.front();
  for (const std::string_view suffix : {"_dpp", "_sdwa", "_e32", "_e64"})
    instruction.suffixed |= unwrap(mnemonic, "", suffix);
  instruction.mnemonic = mnemonic;

  bool moreOperands = true;
  for (std::string_view part : std::span(parts).subspan(1)) {
    if (moreOperands) {
      moreOperands = unwrap(part, "", ",");
      instruction.operands.push_back(parseOperand(part));
      continue;
    }
    const std::size_t colon = std::min(part.find(':'), part.size());
    instruction.modifiers.push_back(
        {std::string(part.substr(0, colon)), std::string(part.substr(std::min(colon + 1, part.size())))});
  }
  return instruction;
}

std::optional<std::string> Instruction::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers, modifier, &Modifier::name);
  if (found == modifiers.end()) return std::nullopt;
  std::string value = std::move(found->value);
  modifiers.erase(found);
  return value;
}

std::optional<std::int64_t> Instruction::takeNumber(std::string_view modifier) {
  const std::optional<std::string> text = take(modifier);
  if (!text) return std::nullopt;
  const std::optional<std::int64_t> value = parseInteger(*text);
  if (!value) throw NotImplemented{"the modifier " + std::string(modifier) + " of"};
  return value;
}

std::vector<unsigned> Instruction::takeList(std::string_view modifier) {
  std::vector<unsigned> elements;
  for (const char digit : take(modifier).value_or(""))
    if (digit >= '0' && digit <= '9') elements.push_back(digit - '0');
  return elements;
}

unsigned Instruction::takeBits(std::string_view modifier, unsigned absent) {
  const std::vector<unsigned> elements = takeList(modifier);
  unsigned bits = elements.empty() ? absent : 0;
  for (std::size_t i = 0; i < elements.size(); ++i) bits |= elements[i] << i;
  return bits;
}

std::uint32_t Instruction::firstWord() const {
  std::uint32_t word = 0;
  std::memcpy(&word, hostPointer(bytes.address), sizeof word);
  return word;
}

} // namespace crosslane::sim::amdgcn
