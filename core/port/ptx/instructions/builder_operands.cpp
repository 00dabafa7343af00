#include "core/port/ptx/instructions/instructions.h"

#include <fmt/core.h>

#include <charconv>

namespace crosslane::lift {
namespace {

using OperandKind = ptx::Operand::Kind;

Error wrongWidth(const ptx::Operand& operand, unsigned has, unsigned needs) {
  const auto describe = [](unsigned bits) { return bits == 1 ? "a predicate" : fmt::format("{} bits", bits); };
  return Error(
      fmt::format("{} holds {}, where the instruction needs {}", operand.name, describe(has), describe(needs)));
}

} // namespace

Expression readLiteral(const ptx::Operand& operand, Scalar type) {
  const ptx::Type::Kind kind = type.is(Scalar::Kind::Float) ? ptx::Type::Kind::Float : ptx::Type::Kind::Bits;
  if (operand.kind != OperandKind::Integer && type.bits < 32)
    throw Error("a floating-point constant stands for fewer than 32 bits");
  return literal(operand.literalBits({kind, type.bits}), type);
}

std::optional<Symbol> Builder::find(const std::string& name) {
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  for (std::size_t at = scope_;; at = scopes_[at].parent) {
    Scope& scope = scopes_[at];
    if (const auto found = scope.symbols.find(name); found != scope.symbols.end()) return found->second;
    // The stem may end in digits of its own.
    for (std::size_t stem = digits; stem < name.size() && !scope.numbered.empty(); ++stem) {
      const auto found = scope.numbered.find(name.substr(0, stem));
      std::uint64_t number = UINT64_MAX;
      std::from_chars(name.data() + stem, name.data() + name.size(), number);
      if (found != scope.numbered.end() && number < *found->second->nameCount)
        return scope.symbols[name] = makeRegister(*found->second, name, at == 0);
    }
    if (at == 0) return surroundings.find(name);
  }
}

Symbol Builder::require(const std::string& name) {
  std::optional<Symbol> symbol = find(name);
  if (!symbol) throw Error(name + " is not declared, or is a special register that is not ported");
  return std::move(*symbol);
}

Expression Builder::registerOf(const ptx::Operand& operand, const Symbol& symbol) const {
  if (operand.selector.empty() && symbol.parts.size() == 1) return symbol.parts[0];
  for (const std::string_view letters : {"xyzw", "rgba"})
    if (const std::size_t index = letters.find(operand.selector);
        operand.selector.size() == 1 && symbol.parts.size() > 1 && index < symbol.parts.size())
      return symbol.parts[index];
  throw Error(fmt::format("{}{}{} is not a single register", operand.name, operand.selector.empty() ? "" : ".",
                          operand.selector));
}

unsigned Builder::widthOf(const ptx::Operand& operand) {
  const std::optional<Symbol> symbol = operand.kind == OperandKind::Name ? find(operand.name) : std::nullopt;
  return symbol && symbol->kind == Symbol::Kind::Register ? symbol->parts[0].type.bits : 0;
}

Expression Builder::read(const ptx::Operand& operand, Scalar type, bool mayBeWider) {
  if (operand.isLiteral()) return readLiteral(operand, type);
  if (operand.kind == OperandKind::Vector && operand.elements.size() == 1)
    return read(operand.elements[0], type, mayBeWider);
  if (operand.kind != OperandKind::Name || !operand.elements.empty())
    throw Error("an operand is neither a register nor a constant");
  if (operand.negated && type != boolean) throw Error(operand.name + " cannot be negated here");

  const std::optional<Symbol> symbol = find(operand.name);
  std::optional<Expression> special = symbol ? std::nullopt : specialRegister(*this, operand);
  Expression value = special ? std::move(*special) : registerOf(operand, symbol ? *symbol : require(operand.name));
  if (symbol && symbol->kind == Symbol::Kind::Constant) {
    if (type.is(Scalar::Kind::Float)) throw Error("an \"n\" operand stands where a floating-point value is needed");
    value = value.is(Op::Literal) ? literal(value.value, type) : value;
    if (!value.is(Op::Literal)) value.type.bits = type.bits;
  } else if (symbol && symbol->kind == Symbol::Kind::Parameter) {
    throw Error(fmt::format("the address of the parameter {} is taken, which is not ported here", operand.name));
  }
  const unsigned bits = value.type.bits;
  const bool isAddress = symbol && symbol->kind == Symbol::Kind::Address;
  if (bits != type.bits &&
      (bits < type.bits || type == boolean || !(mayBeWider || special || (isAddress && isWindow(symbol->space)))))
    throw wrongWidth(operand, bits, type.bits);
  if (bits > type.bits) value = convert(rawBits(type.bits), rawBits(bits), std::move(value));
  return operand.negated ? opposite(std::move(value)) : plus(std::move(value), operand.value);
}

void Builder::write(const ptx::Operand& operand, Scalar type, Expression value) {
  if (operand.kind == OperandKind::Vector && operand.elements.size() == 1)
    return write(operand.elements[0], type, std::move(value));
  if (operand.isSink()) {
    keep("unused", std::move(value));
    return;
  }
  const std::optional<Symbol> symbol =
      operand.kind == OperandKind::Name ? std::optional(require(operand.name)) : std::nullopt;
  if (!symbol || symbol->kind != Symbol::Kind::Register || operand.negated || operand.value != 0)
    throw Error("a destination is not a register");
  Expression target = registerOf(operand, *symbol);
  const unsigned bits = target.type.bits;
  if (bits < type.bits || (type == boolean && bits != 1)) throw wrongWidth(operand, bits, type.bits);
  if (bits > type.bits) {
    const auto extended = type.is(Scalar::Kind::Signed) ? signedInt : unsignedInt;
    value = convert(extended(bits), extended(type.bits), std::move(value));
  }
  add(std::move(target), std::move(value));
}

std::vector<ptx::Operand> Builder::elementsOf(const ptx::Operand& operand, std::size_t count) {
  std::vector<ptx::Operand> elements = operand.elements;
  if (operand.kind != OperandKind::Vector) {
    const std::size_t parts = operand.kind == OperandKind::Name && operand.selector.empty() && count > 1
                                  ? require(operand.name).parts.size()
                                  : 1;
    elements.assign(std::min<std::size_t>(parts, 4), operand);
    for (std::size_t index = 0; index < elements.size() && parts > 1; ++index) elements[index].selector = "xyzw"[index];
  }
  if (elements.size() != count)
    throw Error(fmt::format("an operand has {} elements, where the instruction needs {}", elements.size(), count));
  return elements;
}

Expression Builder::address(const ptx::Operand& operand, Space space) {
  if (operand.kind != OperandKind::Address) throw Error("an address must stand in square brackets");
  if (operand.name.empty()) return literal(operand.value, unsignedInt(64));
  const Symbol symbol = require(operand.name);
  const unsigned bits = symbol.kind == Symbol::Kind::Register ? symbol.parts[0].type.bits : 64;
  if (bits != 64 && (bits != 32 || !isWindow(space))) throw wrongWidth(operand, bits, 64);
  Expression sum = read({.name = operand.name, .selector = operand.selector}, unsignedInt(bits));
  if (symbol.kind == Symbol::Kind::Address && space == Space::Generic)
    sum = atAddress(Op::ToGeneric, unsignedInt(bits), symbol.space, std::move(sum));
  for (const ptx::Operand& term : operand.elements)
    sum = binary(Op::Arithmetic, "+", unsignedInt(bits), std::move(sum), read(term, unsignedInt(bits)));
  return plus(std::move(sum), operand.value);
}

} // namespace crosslane::lift
