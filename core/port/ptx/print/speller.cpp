#include "core/port/ptx/print/speller.h"

#include "core/base/text.h"

#include <fmt/format.h>

namespace crosslane::lift {
namespace {

using Kind = Scalar::Kind;

Binding tighter(Binding binding) { return static_cast<Binding>(static_cast<int>(binding) + 1); }

Code infix(const Code& left, std::string_view sign, const Code& right, Binding binding, Scalar type) {
  // C++'s order among shifts, bit operators and sums is easy to misread, so they get brackets.
  const bool isObscure = binding == Binding::Bitwise || binding == Binding::Shift;
  const Binding leftContext = isObscure ? Binding::Product : binding == Binding::Comparison ? Binding::Sum : binding;
  const Binding rightContext = isObscure ? Binding::Prefix : std::max(leftContext, tighter(binding));
  const auto side = [&](const Code& code, Binding context) {
    return binding == Binding::Or && code.binding == Binding::And ? code.within(Binding::Name) : code.within(context);
  };
  return {fmt::format("{} {} {}", side(left, leftContext), sign, side(right, rightContext)), {type}, binding};
}

Code prefix(char sign, const Code& operand, Scalar type) {
  return {sign + operand.within(operand.text.starts_with(sign) && sign == '-' ? Binding::Name : Binding::Prefix),
          {type},
          Binding::Prefix};
}

/// C++ computes on narrow integers as ints.
Code narrowed(const Code& code, Scalar type) { return type.bits < 32 ? castTo(type, code) : code; }

bool isUnsignedValue(const Code& code) { return code.is(Kind::Unsigned) && !code.literal; }

bool isWidening(const Expression& value) {
  return value.is(Op::Convert) && value.type.isInteger() && value.source.isInteger() &&
         value.type.bits > value.source.bits;
}

} // namespace

std::string memoryType(const Style& style, Scalar element, unsigned length) {
  if (length > 1) return fmt::format("{}Vector<{}, {}>", style.ptxPrefix, element.name(), length);
  if (!style.mayAlias || element.bits <= 8) return element.name();
  return fmt::format("{}any_{}", style.isInline ? style.ptxPrefix : "",
                     element.bits == 128 ? "uint128_t" : element.name());
}

std::string declarator(const Style& style, const Variable& variable, bool isConstant) {
  const Scalar scalar = variable.type.scalar;
  if (variable.type.pointsInto) return fmt::format("{}* {}", memoryType(style, scalar), variable.name);
  if (variable.length > 0 && !variable.isVector)
    return fmt::format("{} {}[{}]", scalar.name(), variable.name, variable.length);
  return fmt::format("{}{} {}", isConstant ? "const " : "",
                     variable.isVector ? memoryType(style, scalar, variable.length) : scalar.name(), variable.name);
}

std::string Speller::statement(const Step& step) const {
  if (!step.target) return spell(step.value, step.value.type).text;
  const Code target = spell(*step.target, step.target->type);
  const std::string value = valueFor(step.value, target.type);
  if (target.is(Kind::Opaque)) return qualified("ptx::assign") + fmt::format("({}, {})", target.text, value);

  // `a = a + b` becomes `a += b`, where b is all that follows.
  const Expression& whole = step.value;
  const bool isBinary =
      whole.is(Op::Arithmetic) || whole.is(Op::Shift) || (whole.is(Op::Bitwise) && whole.type != boolean);
  for (const char* sign : {" + ", " - ", " * ", " & ", " | ", " ^ ", " << ", " >> "}) {
    const std::string start = target.text + sign;
    if (!isBinary || !step.assigned() || !whole.operands[0].is(Op::Variable) || !value.starts_with(start)) continue;
    const std::string rest = value.substr(start.size());
    if (!target.type.pointsInto || (sign[1] == '+' && !contains(rest, " + ") && !contains(rest, " - ")))
      return fmt::format("{} {}= {}", target.text, trim(sign), rest);
  }
  return fmt::format("{} = {}", target.within(Binding::Prefix), value);
}

std::string Speller::valueFor(const Expression& value, const CppType& type) const {
  if (type.pointsInto) return pointer(value, *type.pointsInto, type.scalar).text;
  return implicitly(value, type.scalar.is(Kind::Opaque) ? rawBits(type.scalar.bits) : type.scalar).text;
}

std::string Speller::qualified(std::string name) const {
  replaceAll(name, "ptx::", style_.ptxPrefix);
  return style_.isInline || !name.starts_with("::") ? name : name.substr(2);
}

Code Speller::spell(const Expression& expression, Scalar wish) const {
  const Scalar type = expression.type;
  const std::vector<Expression>& operands = expression.operands;
  switch (expression.op) {
  case Op::Literal: return literalCode(expression.value, wish.bits == type.bits ? wish : type);
  case Op::Output:
  case Op::Variable: return {variables_[expression.variable()].name, variables_[expression.variable()].type};
  case Op::Text: return {expression.text, {type}, expression.value == 0 ? Binding::Name : Binding::Conditional};
  case Op::Arithmetic: return isPointer(expression) ? pointerSum(expression) : arithmetic(expression);
  case Op::Division: {
    const Code quotient =
        infix(firmly(operands[0], type), expression.text, exactly(operands[1], type), Binding::Product, type);
    return narrowed(quotient, type);
  }
  case Op::Bitwise: return bitwise(expression);
  case Op::Shift:
    return narrowed(infix(firmly(operands[0], type), expression.text, integer(operands[1]), Binding::Shift, type),
                    type);
  case Op::Compare: return comparison(expression);
  case Op::Negate:
  case Op::Not: return negation(expression);
  case Op::Select: return selection(expression, wish);
  case Op::Convert: return conversion(expression);
  case Op::Argument: return implicitly(operands[0], type);
  case Op::Call:
  case Op::Pattern:
  case Op::List: return application(expression);
  case Op::Load: return load(expression);
  case Op::Pointer: return pointer(operands[0], expression.space, type);
  case Op::ToGeneric:
  case Op::FromGeneric: return spaceChange(expression);
  case Op::Element: break;
  }
  const Variable& whole = variables_[operands[0].variable()];
  return {whole.isVector && whole.length <= 4 ? fmt::format("{}.{}", whole.name, "xyzw"[expression.value])
                                              : fmt::format("{}[{}]", whole.name, expression.value),
          whole.type};
}

Code Speller::exactly(const Expression& expression, Scalar type) const {
  if (expression.is(Op::Convert) && expression.type.isInteger() && expression.source.isInteger() && type.isInteger() &&
      !type.is(Kind::Bits) && !isPointer(expression)) {
    Expression retyped = expression;
    retyped.type = type;
    return conversion(retyped);
  }
  return reinterpret(spell(expression, type), type, style_.ptxPrefix);
}

Code Speller::firmly(const Expression& expression, Scalar type) const {
  Code code = exactly(expression, type);
  if (!code.literal || type.is(Kind::Float)) return code;
  return type == unsignedInt(32) ? Code{code.text + "u", {type}} : castTo(type, code);
}

Code Speller::implicitly(const Expression& expression, Scalar type) const {
  if (isWidening(expression) && type.isInteger() && !isPointer(expression) && !expression.operands[0].is(Op::Literal))
    return exactly(expression.operands[0], expression.source);
  if (!type.isInteger() || expression.is(Op::Literal)) return exactly(expression, type);
  return reinterpret(spell(expression, type), rawBits(type.bits), style_.ptxPrefix);
}

Code Speller::integer(const Expression& expression) const { return exactly(expression, rawBits(expression.type.bits)); }

Code Speller::arithmetic(const Expression& expression) const {
  const Scalar type = expression.type;
  const Expression &a = expression.operands[0], &b = expression.operands[1];
  std::string_view sign = expression.text;
  const Binding binding = sign == "*" ? Binding::Product : Binding::Sum;
  if (type.is(Kind::Float)) return infix(exactly(a, type), sign, exactly(b, type), binding, type);

  Code right;
  if (b.is(Op::Literal)) {
    const bool subtracts = sign == "+" && b.signedValue() < 0 && b.signedValue() > -0x10000000;
    right =
        literalCode(subtracts ? -b.value : b.value,
                    std::abs(b.signedValue() / 2) < 0x8000000 || type.is(Kind::Signed) ? signedInt(type.bits) : type);
    if (subtracts) sign = "-";
  } else {
    right = type.is(Kind::Signed) ? exactly(b, type) : integer(b);
  }
  if (type.bits < 32) {
    const Code left = integer(a);
    return castTo(type, infix(sign == "*" ? castTo(unsignedInt(32), left) : left, sign, right, binding, type));
  }
  // One operand of the full type brings the other to it.
  if (isWidening(b) && !isPointer(b) && !b.operands[0].is(Op::Literal)) right = exactly(b.operands[0], b.source);
  const bool rightDecides = !type.is(Kind::Signed) && isUnsignedValue(right) && right.type.scalar.bits == type.bits;
  return infix(rightDecides ? integer(a) : firmly(a, type), sign, right, binding, type);
}

Code Speller::bitwise(const Expression& expression) const {
  const Expression &a = expression.operands[0], &b = expression.operands[1];
  const std::string& sign = expression.text;
  const unsigned bits = expression.type.bits;
  if (expression.type == boolean) {
    const Binding binding = sign == "&" ? Binding::And : sign == "|" ? Binding::Or : Binding::Comparison;
    return infix(exactly(a, boolean), sign == "^" ? "!=" : sign + sign, exactly(b, boolean), binding, boolean);
  }
  Code left = a.is(Op::Literal) && b.is(Op::Literal) ? firmly(a, unsignedInt(bits)) : integer(a);
  Code right = integer(b);
  if (b.is(Op::Literal) && bits >= 32 && bits <= 64 && b.signedValue() < -1 && b.signedValue() > -0x2000)
    right = {fmt::format("~{}", ~b.signedValue()), {signedInt(32)}, Binding::Prefix};
  if (a.is(Op::Bitwise, sign)) left.binding = Binding::Name;
  const Scalar type = isUnsignedValue(left) || isUnsignedValue(right) || bits < 32 ? unsignedInt(bits) : rawBits(bits);
  return narrowed(infix(left, sign, right, Binding::Bitwise, type), type);
}

Code Speller::comparison(const Expression& expression) const {
  const Expression &a = expression.operands[0], &b = expression.operands[1];
  Scalar type = expression.source;
  if (type.is(Kind::Bits)) {
    // Equality holds in either sign, so the left operand keeps its own.
    const Code left = integer(a);
    type = left.is(Kind::Signed) && !left.literal ? signedInt(type.bits) : unsignedInt(type.bits);
    if (b.is(Op::Literal) && b.signedValue() >= 0)
      return infix(left, expression.text, integer(b), Binding::Comparison, boolean);
    return infix(reinterpret(left, type, style_.ptxPrefix), expression.text, exactly(b, type), Binding::Comparison,
                 boolean);
  }
  return infix(exactly(a, type), expression.text, exactly(b, type), Binding::Comparison, boolean);
}

Code Speller::negation(const Expression& expression) const {
  const Scalar type = expression.type;
  const Expression& operand = expression.operands[0];
  if (type == boolean) {
    if (operand.is(Op::Bitwise, "^"))
      return infix(exactly(operand.operands[0], type), "==", exactly(operand.operands[1], type), Binding::Comparison,
                   type);
    const Expression plain = opposite(operand);
    return plain.is(Op::Not) ? prefix('!', exactly(operand, type), type) : spell(plain, type);
  }
  return narrowed(prefix(expression.is(Op::Not) ? '~' : '-', firmly(operand, type), type), type);
}

Code Speller::selection(const Expression& expression, Scalar wish) const {
  const std::vector<Expression>& operands = expression.operands;
  if (wish.bits != expression.type.bits || wish.is(Kind::Opaque)) wish = expression.type;
  const auto isSmallLiteral = [](const Expression& arm) {
    return arm.is(Op::Literal) && std::abs(arm.signedValue() / 2) < 0x1000;
  };
  if (wish.isInteger() && wish.bits <= 64 && isSmallLiteral(operands[1]) && isSmallLiteral(operands[2]))
    wish.kind = Kind::Signed;
  Code yes = spell(operands[1], wish), no = spell(operands[2], wish);
  const Code& decisive = yes.literal ? no : yes;
  CppType type = decisive.type;
  if (!type.pointsInto || yes.type != no.type) {
    const bool keepsType =
        !type.pointsInto && (decisive.is(Kind::Float) || decisive.is(Kind::Signed) || type.scalar == boolean);
    if (!keepsType) type = {unsignedInt(wish.bits)};
    yes = yes.literal && no.literal && type.scalar.isInteger() && type.scalar != signedInt(32)
              ? firmly(operands[1], type.scalar)
              : reinterpret(yes, type.scalar, style_.ptxPrefix);
    no = reinterpret(no, type.scalar, style_.ptxPrefix);
  }
  return {fmt::format("{} ? {} : {}", exactly(operands[0], boolean).within(Binding::Or), yes.within(Binding::Shift),
                      no.within(Binding::Shift)),
          type, Binding::Conditional};
}

Code Speller::conversion(const Expression& expression) const {
  const Expression& operand = expression.operands[0];
  const Scalar from = expression.source;
  const Scalar to = expression.type.is(Kind::Bits) ? unsignedInt(expression.type.bits) : expression.type;
  if (isPointer(expression)) return spell(operand, from);
  if (!to.isInteger() || !from.isInteger()) return castTo(to, exactly(operand, from));
  if (operand.is(Op::Literal))
    return literalCode(from.is(Kind::Signed) ? static_cast<std::uint64_t>(operand.signedValue()) : operand.value, to);
  return castTo(to, to.bits < from.bits ? integer(operand) : exactly(operand, from));
}

Code Speller::application(const Expression& expression) const {
  std::vector<std::string> arguments;
  for (const Expression& operand : expression.operands) {
    // Braces allow no narrowing, not even between signs.
    const bool isStrict = expression.is(Op::List) && operand.is(Op::Argument);
    Code code = isStrict ? exactly(operand.operands[0], operand.type) : spell(operand, operand.type);
    if (isStrict && code.binding == Binding::Conditional) code = narrowed(code, operand.type);
    arguments.push_back(operand.is(Op::Text) && operand.type.is(Kind::None) ? qualified(code.text) : code.text);
  }
  if (expression.is(Op::Pattern)) {
    std::string filled = qualified(expression.text);
    for (std::size_t at = 0; (at = filled.find('$', at)) != std::string::npos;) {
      const std::string& argument = arguments[filled[at + 1] - '0'];
      filled.replace(at, 2, argument);
      at += argument.size();
    }
    return {filled, {expression.type}};
  }
  const std::string list = fmt::to_string(fmt::join(arguments, ", "));
  if (expression.is(Op::Call)) return {fmt::format("{}({})", qualified(expression.text), list), {expression.type}};
  return {
      fmt::format("{}{{{}}}", expression.value == 0 ? "" : memoryType(style_, expression.type, arguments.size()), list),
      {expression.type}};
}

} // namespace crosslane::lift
