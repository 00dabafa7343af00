#include "core/port/ptx/file/globals.h"

#include "core/base/error.h"
#include "core/port/ptx/instructions/instructions.h"
#include "core/source/tokens.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

namespace crosslane::lift {
namespace {

using OperandKind = ptx::Operand::Kind;

constexpr std::uint64_t largestInitialiser = 64 << 20;
constexpr Scalar plainByte = unsignedInt(8);

bool holdsAddresses(const ptx::Variable& variable) {
  return !std::ranges::all_of(variable.initialiser, [](const auto& entry) { return entry.second.isLiteral(); });
}

/// The first values, as far as they are numbers.
std::string bytesOf(const ptx::Variable& variable) {
  if (variable.initialiser.empty()) return {};
  const Scalar type = Scalar::of(*variable.type);
  const std::uint64_t size = (variable.initialiser.back().first + 1) * type.bytes();
  if (size > largestInitialiser || type.bits < 8 || type.bits > 64)
    throw Error(fmt::format("the first values of {} are over 64 MiB, or of a type that is not ported", variable.name));
  std::string bytes(size, '\0');
  for (const auto& [index, value] : variable.initialiser) {
    const std::uint64_t bits = value.isLiteral() ? readLiteral(value, type).value : 0;
    for (unsigned at = 0; at < type.bytes(); ++at)
      bytes[index * type.bytes() + at] = static_cast<char>(bits >> (8 * at));
  }
  return bytes;
}

std::uint64_t elementAt(std::string_view bytes, std::size_t index, Scalar element) {
  std::uint64_t bits = 0;
  const std::string_view own = bytes.substr(std::min(index * element.bytes(), bytes.size()), element.bytes());
  for (std::size_t at = own.size(); at-- > 0;) bits = bits << 8 | static_cast<unsigned char>(own[at]);
  return bits;
}

/// `x`, `generic(x) + 8`, or one of them under a byte's mask.
std::string addressIn(const ptx::Operand& value, ModuleScope& scope) {
  const bool isMasked = value.kind == OperandKind::Applied && value.name.empty();
  if (value.kind == OperandKind::Applied && value.elements.size() != 1) throw Error("an initial value is not ported");
  if (isMasked) return addressIn(value.elements[0], scope);
  const ptx::Operand& target = value.kind == OperandKind::Applied ? value.elements[0] : value;
  const auto offset = static_cast<std::int64_t>(value.value + (&target == &value ? 0 : target.value));
  const Global* global = scope.findGlobal(target.name);
  const Callee* callee = scope.findFunction(target.name);
  if (global != nullptr && !isWindow(global->variable->space))
    return offset == 0 ? fmt::format("uint64_t({})", global->name)
                       : fmt::format("uint64_t((char*){} + {})", global->name, offset);
  if (callee == nullptr || !callee->function->isDefined || callee->function->isKernel)
    throw Error(fmt::format("the address of {} is not ported as an initial value", target.name));
  return fmt::format("uint64_t({})", callee->name);
}

std::vector<std::string> valuesOf(const ptx::Variable& variable, Scalar element, ModuleScope& scope) {
  const std::string bytes = bytesOf(variable);
  std::vector<std::string> values((bytes.size() + element.bytes() - 1) / element.bytes());
  for (std::size_t index = 0; index < values.size(); ++index)
    values[index] = literalCode(elementAt(bytes, index, element), element).text;
  for (const auto& [index, value] : variable.initialiser) {
    if (value.isLiteral()) continue;
    const std::uint64_t offset = index * variable.type->bytes();
    const bool isInPlace =
        variable.type->bytes() == 8 || (value.name.empty() && value.value == std::uint64_t{0xff} << (8 * (offset % 8)));
    if (element.bits != 64 || !isInPlace)
      throw Error(variable.name + " starts with an address that is not a whole aligned word");
    values[offset / 8] = addressIn(value, scope);
  }
  while (!values.empty() && values.back() == "0") values.pop_back();
  return values;
}

} // namespace

Scalar elementFor(const ptx::Variable& variable, Scalar wish) {
  if (holdsAddresses(variable)) wish = unsignedInt(64);
  if (wish.bits < 8 || wish.bits > 64 || variable.bytes() % wish.bytes() != 0) return plainByte;
  // C++ has no literal for these.
  const std::string bytes = wish.is(Scalar::Kind::Float) ? bytesOf(variable) : "";
  for (std::size_t index = 0; index * wish.bytes() < bytes.size(); ++index)
    if (literalCode(elementAt(bytes, index, wish), wish).text.ends_with(')')) return unsignedInt(wish.bits);
  return wish.is(Scalar::Kind::Bits) ? unsignedInt(wish.bits) : wish;
}

std::string arrayDeclarator(const ptx::Variable& variable, const std::string& name, Scalar element, bool mayAlias) {
  const bool isDynamic = variable.space == Space::Shared && (variable.isExtern || variable.arrayLength == 0);
  const std::string_view space = variable.space == Space::Shared     ? "__shared__ "
                                 : variable.space == Space::Constant ? "__constant__ "
                                 : variable.space == Space::Global   ? "__device__ "
                                                                     : "";
  return fmt::format("{}{}{}{} {}[{}]", isDynamic ? "extern " : "", space,
                     variable.alignment > element.bytes() ? fmt::format("__align__({}) ", variable.alignment) : "",
                     memoryType({.mayAlias = mayAlias}, element), name,
                     isDynamic ? "" : std::to_string(std::max<std::uint64_t>(variable.bytes() / element.bytes(), 1)));
}

std::optional<std::string> stringIn(const ptx::Variable& variable) {
  if (variable.initialiser.empty() || variable.type->bits != 8 || holdsAddresses(variable)) return std::nullopt;
  const std::string bytes = bytesOf(variable);
  const std::size_t length = std::min(bytes.find('\0'), bytes.size());
  if (length + 1 != variable.bytes()) return std::nullopt;
  return bytes.substr(0, length);
}

std::vector<Line> defineGlobal(const Global& global, ModuleScope& scope) {
  constexpr std::size_t longestLine = 110;
  const ptx::Variable& variable = *global.variable;
  if (!variable.type)
    throw Error(variable.name + " is a texture or surface, which is not ported", "Pass the data as a pointer.");
  if (variable.isExtern && variable.space != Space::Shared)
    throw Error(variable.name + " is defined in another file", "Link the PTX files into one, and port that.");
  if (variable.space != Space::Shared && variable.space != Space::Global && variable.space != Space::Constant)
    throw Error(variable.name + " is declared outside a function, in a space that is not ported there");

  const Scalar element = global.element ? *global.element : elementFor(variable, Scalar::of(*variable.type));
  // Only a name that a host program can look up is worth keeping.
  const bool isLookedUp = variable.space != Space::Shared && variable.name.find_first_of("$%") == std::string::npos &&
                          scope.findGlobal(variable.name) == &global;
  const std::string head = arrayDeclarator(variable, global.name, element, global.mayAlias) +
                           (isLookedUp ? ModuleScope::labelFor(global.name, variable.name) : "");
  if (const auto text = stringIn(variable); text && element == plainByte)
    return {{0, fmt::format("{} = {};", head, stringLiteral(*text))}};

  std::vector<Line> lines{{0, head}};
  const std::vector<std::string> values = valuesOf(variable, element, scope);
  for (const std::string& value : values) {
    lines.back().text += &value == values.data() ? " = {" : ", ";
    if (lines.back().text.size() + value.size() > longestLine) {
      if (lines.back().text.ends_with(' ')) lines.back().text.pop_back();
      lines.push_back({2, ""});
    }
    lines.back().text += value;
  }
  lines.back().text += values.empty() ? ";" : "};";
  return lines;
}

} // namespace crosslane::lift
