#include "core/port/ptx/print/speller.h"

#include <fmt/core.h>

namespace crosslane::lift {
namespace {

using Kind = Scalar::Kind;

constexpr Scalar byte = unsignedInt(8);

bool isSameNumbering(Space a, Space b) { return a == b || (!isWindow(a) && !isWindow(b)); }

/// The offset in elements, where its form shows that it is a multiple of their size.
std::optional<Expression> divided(const Expression& offset, unsigned size) {
  if (size == 1) return offset;
  const Scalar type = offset.type;
  if (offset.is(Op::Literal))
    return offset.signedValue() % size == 0 ? std::optional(literal(offset.signedValue() / size, type)) : std::nullopt;
  const bool isShift = offset.is(Op::Shift, "<<");
  if ((!isShift && !offset.is(Op::Arithmetic, "*")) || !offset.operands[1].is(Op::Literal)) return std::nullopt;
  const Expression& scale = offset.operands[1];
  if (isShift && scale.value > 30) return std::nullopt;
  const std::int64_t factor = isShift ? std::int64_t{1} << scale.value : scale.signedValue();
  if (factor % size != 0) return std::nullopt;
  if (factor == size) return offset.operands[0];
  return binary(Op::Arithmetic, "*", type, offset.operands[0], literal(factor / size, type));
}

/// Takes those offsets out of the list that are multiples of the size, and gives them in elements.
std::vector<Expression> takeMultiples(std::vector<Expression>& offsets, unsigned size) {
  std::vector<Expression> indices;
  std::erase_if(offsets, [&](const Expression& offset) {
    const auto index = divided(offset, size);
    if (index) indices.push_back(*index);
    return index.has_value();
  });
  return indices;
}

/// Whether a few such 64-bit values can be added without overflow.
bool isSmall(const Expression& term) {
  if (term.is(Op::Literal)) return term.signedValue() == static_cast<std::int32_t>(term.signedValue());
  if (term.is(Op::Arithmetic, "*"))
    return term.operands[0].is(Op::Convert) && term.operands[1].is(Op::Literal) && term.operands[1].value < 0x100000;
  return term.is(Op::Convert);
}

} // namespace

struct Speller::Address {
  const Expression* base = nullptr;
  /// In bytes.
  std::vector<Expression> offsets;
};

bool Speller::isPointer(const Expression& expression) const {
  const std::vector<Expression>& operands = expression.operands;
  switch (expression.op) {
  case Op::Variable:
    return variables_[expression.variable()].type.pointsInto && variables_[expression.variable()].length == 0;
  case Op::Arithmetic:
    return expression.text == "+" && expression.type.isInteger() && isPointer(operands[0]) != isPointer(operands[1]);
  case Op::ToGeneric:
  case Op::FromGeneric: return isWindow(expression.space) || isPointer(operands[0]);
  case Op::Convert: {
    // An offset into shared or local memory fits in 32 bits, so only the width of its register changes.
    if (!expression.type.isInteger() || expression.type.bits < 32 || !isPointer(operands[0])) return false;
    const Expression* origin = operands.data();
    while (origin->is(Op::Arithmetic) || origin->is(Op::Convert))
      origin = &origin->operands[isPointer(origin->operands[0]) ? 0 : 1];
    return origin->is(Op::Variable) ? isWindow(*variables_[origin->variable()].type.pointsInto)
                                    : origin->is(Op::FromGeneric) && isWindow(origin->space);
  }
  default: return false;
  }
}

Speller::Address Speller::takeApart(const Expression& address, bool needsBase) const {
  Address parts{&address};
  std::uint64_t constant = 0;
  while (parts.base->is(Op::Arithmetic, "+") && parts.base->type.isInteger()) {
    const std::vector<Expression>& terms = parts.base->operands;
    if (!isPointer(*parts.base) && (needsBase || !terms[1].is(Op::Literal))) break;
    const bool baseIsSecond = isPointer(terms[1]);
    const Expression& offset = terms[baseIsSecond ? 0 : 1];
    if (offset.is(Op::Literal))
      constant += offset.value;
    else
      parts.offsets.insert(parts.offsets.begin(), offset);
    parts.base = &terms[baseIsSecond ? 1 : 0];
  }
  if (const Expression sum = literal(constant, address.type); sum.value != 0) parts.offsets.push_back(sum);
  return parts;
}

Code Speller::pointerTo(const Code& address, Space space, Scalar element, unsigned length) const {
  if (element.is(Kind::Bits)) element.kind = Kind::Unsigned;
  // A vector's pointer matches no scalar's.
  const CppType type{length == 1 ? element : Scalar{}, space};
  const std::string name = memoryType(style_, element, length);
  const bool isAlready = address.type.pointsInto && isSameNumbering(*address.type.pointsInto, space);
  if (isAlready && address.type.scalar == type.scalar) return {address.text, type, address.binding};
  if (isAlready || (address.is(Kind::Opaque) && !isWindow(space)))
    return {fmt::format("({}*){}", name, address.within(Binding::Prefix)), type, Binding::Prefix};

  const unsigned bits = address.type.pointsInto ? 64 : address.type.scalar.bits;
  const Code number = reinterpret(address, rawBits(bits), style_.ptxPrefix);
  if (!isWindow(space) && space != Space::Global)
    return {fmt::format("({}*){}", name, number.within(Binding::Prefix)), type, Binding::Prefix};
  // A template argument loses the attribute that allows aliasing, so the cast comes after the call.
  const std::string_view window = space == Space::Shared ? "shared" : space == Space::Local ? "local" : "global";
  return {fmt::format("({}*){}{}_memory({})", name, style_.ptxPrefix, window, number.text), type, Binding::Prefix};
}

Code Speller::index(std::vector<Expression> terms) const {
  const unsigned bits = terms[0].type.bits;
  if (terms.size() == 1 && terms[0].is(Op::Convert) && terms[0].source.isInteger() && terms[0].source.bits < bits &&
      !isPointer(terms[0]))
    return exactly(terms[0].operands[0], terms[0].source);
  const bool cannotOverflow = bits == 64 && std::ranges::all_of(terms, isSmall);
  Expression sum = std::move(terms[0]);
  if (cannotOverflow && sum.is(Op::Arithmetic)) sum.type = signedInt(bits);
  for (Expression& term : std::span(terms).subspan(1))
    sum = binary(Op::Arithmetic, "+", cannotOverflow ? signedInt(bits) : unsignedInt(bits), std::move(sum),
                 std::move(term));
  return exactly(sum, signedInt(bits));
}

Code Speller::advance(Code pointer, std::vector<Expression> offsets) const {
  const auto add = [&](std::vector<Expression> terms) {
    if (terms.empty()) return;
    const Code amount = index(std::move(terms));
    const std::string step =
        amount.literal && amount.text[0] == '-' ? "- " + amount.text.substr(1) : "+ " + amount.within(Binding::Product);
    pointer = {fmt::format("{} {}", pointer.within(Binding::Sum), step), pointer.type, Binding::Sum};
  };
  std::vector<Expression> indices = takeMultiples(offsets, pointer.type.scalar.bytes());
  add(std::move(indices));
  if (offsets.empty()) return pointer;
  pointer = pointerTo(pointer, *pointer.type.pointsInto, byte);
  add(std::move(offsets));
  return pointer;
}

Code Speller::pointerSum(const Expression& sum) const {
  Address parts = takeApart(sum, true);
  return advance(spell(*parts.base, sum.type), std::move(parts.offsets));
}

Code Speller::pointer(const Expression& address, Space space, Scalar element, unsigned length) const {
  return pointerTo(spell(address, unsignedInt(address.type.bits)), space, element, length);
}

Code Speller::spaceChange(const Expression& change) const {
  const Expression& address = change.operands[0];
  Code code = spell(address, unsignedInt(address.type.bits));
  if (!isWindow(change.space)) return code;
  const bool toGeneric = change.is(Op::ToGeneric);
  code = pointerTo(code, toGeneric ? change.space : Space::Generic, code.type.pointsInto ? code.type.scalar : byte);
  code.type.pointsInto = toGeneric ? Space::Generic : change.space;
  return code;
}

Code Speller::load(const Expression& access) const {
  const auto length = static_cast<unsigned>(access.value);
  Scalar element = access.type.is(Kind::Bits) ? unsignedInt(access.type.bits) : access.type;
  Address parts = takeApart(access.operands[0], false);
  Code base = spell(*parts.base, unsignedInt(parts.base->type.bits));
  const Scalar pointee = base.type.pointsInto ? base.type.scalar : Scalar{};
  if (length == 1 && element.isInteger() && pointee.isInteger() && pointee.bits == element.bits) element = pointee;

  std::vector<Expression> indices;
  if (length == 1 || !base.type.pointsInto) indices = takeMultiples(parts.offsets, element.bytes() * length);
  if (!parts.offsets.empty())
    base = advance(pointerTo(base, access.space, base.type.pointsInto ? pointee : byte), std::move(parts.offsets));
  base = pointerTo(base, access.space, element, length);
  if (!access.text.empty()) {
    const std::string plainCast = fmt::format("({}*)", memoryType(style_, element, length));
    const std::string operand = base.text.starts_with(plainCast) && base.binding == Binding::Prefix
                                    ? base.text.substr(plainCast.size())
                                    : base.within(Binding::Prefix);
    base = {fmt::format("({} {}{}", access.text, plainCast.substr(1), operand), base.type, Binding::Prefix};
  }
  if (indices.empty() && base.binding != Binding::Name)
    return {"*" + base.within(Binding::Prefix), {element}, Binding::Prefix};
  return {fmt::format("{}[{}]", base.within(Binding::Name), indices.empty() ? "0" : index(std::move(indices)).text),
          {element}};
}

} // namespace crosslane::lift
