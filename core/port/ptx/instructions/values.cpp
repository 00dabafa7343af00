#include "core/port/ptx/instructions/instructions.h"

#include "core/ptx/operation.h"
#include "core/source/tokens.h"

#include <fmt/core.h>

namespace crosslane::lift {
namespace {

using Kind = Scalar::Kind;
using Inputs = std::vector<Expression>;

bool hasModes(const ptx::Operation& operation, std::initializer_list<std::string_view> modes) {
  return std::ranges::equal(operation.modes, modes);
}

/// Whether C++ has the type: halves and pairs only travel as bits.
bool isNative(ptx::Type type) {
  return !type.isPair && (!type.isFloat() || Scalar::of(type).is(Kind::Float)) && type.bits != 2 && type.bits != 4;
}

std::optional<Expression> integerOperator(const ptx::Operation& operation, const Inputs& in) {
  const std::string& name = operation.function;
  const Scalar type = Scalar::of(operation.types[0]), result = Scalar::of(operation.result);
  const Scalar wrapping = result == boolean ? boolean : unsignedInt(result.bits);
  const auto apply = [&](Op op, const char* sign, Scalar as) { return binary(op, sign, as, in[0], in[1]); };
  const bool byConstant = in.size() == 2 && in[1].is(Op::Literal);

  if (name == "add") return apply(Op::Arithmetic, "+", wrapping);
  if (name == "sub") return apply(Op::Arithmetic, "-", wrapping);
  if (name == "neg") return unary(Op::Negate, wrapping, in[0]);
  if (name == "not_") return unary(Op::Not, wrapping, in[0]);
  if (name == "and_") return apply(Op::Bitwise, "&", wrapping);
  if (name == "or_") return apply(Op::Bitwise, "|", wrapping);
  if (name == "xor_") return apply(Op::Bitwise, "^", wrapping);
  if ((name == "shl" || name == "shr") && byConstant && in[1].value < type.bits)
    return apply(Op::Shift, name == "shl" ? "<<" : ">>", type.is(Kind::Signed) ? type : wrapping);
  if ((name == "div" || name == "rem") && byConstant && in[1].signedValue() > 0)
    return apply(Op::Division, name == "div" ? "/" : "%", type);
  if (!isOneOf(name, {"mul_lo", "mad_lo", "mul_wide", "mad_wide"})) return std::nullopt;
  Expression product = name.ends_with("lo") ? apply(Op::Arithmetic, "*", wrapping)
                                            : binary(Op::Arithmetic, "*", result, convert(result, type, in[0]),
                                                     convert(result, type, in[1]));
  return in.size() == 2 ? product : binary(Op::Arithmetic, "+", wrapping, std::move(product), in[2]);
}

/// With `.rn`, PTX forbids fusing a product and a sum, which C++'s operators allow.
std::optional<Expression> floatOperator(const ptx::Operation& operation, const Inputs& in) {
  const std::string& name = operation.function;
  const Scalar type = Scalar::of(operation.result);
  if (isOneOf(name, {"add", "sub", "mul"}) && operation.modes.empty())
    return binary(Op::Arithmetic, name == "add" ? "+" : name == "sub" ? "-" : "*", type, in[0], in[1]);
  if (name == "neg" && operation.modes.empty()) return unary(Op::Negate, type, in[0]);
  if (!hasModes(operation, {"rn"})) return std::nullopt;
  if (name == "div") return binary(Op::Division, "/", type, in[0], in[1]);
  if (name != "fma" && name != "mad") return std::nullopt;
  return call(type.bits == 32 ? "::fmaf" : "::fma", type,
              {argument(type, in[0]), argument(type, in[1]), argument(type, in[2])});
}

std::optional<Expression> cast(const ptx::Operation& operation, const Expression& value) {
  const Scalar to = Scalar::of(operation.types[0]), from = Scalar::of(operation.types[1]);
  const bool isExact =
      operation.modes.empty() && (to.isInteger() ? from.isInteger() : from == floating(32) && to.bits == 64);
  const bool roundsToNearest =
      hasModes(operation, {"rn"}) && to.is(Kind::Float) && (from.isInteger() || from.bits > to.bits);
  return isExact || roundsToNearest ? std::optional(convert(to, from, value)) : std::nullopt;
}

std::optional<Expression> comparison(std::string_view relation, Scalar type, const Inputs& in) {
  const auto holds = [&](const char* sign) { return compare(sign, type, in[0], in[1]); };
  if (type.isInteger() && (relation == "eq" || relation == "ne"))
    type.kind = Kind::Bits;
  else if (type.is(Kind::Bits))
    return std::nullopt;
  if (relation == "eq") return holds("==");
  if (relation == (type.isInteger() ? "ne" : "neu")) return holds("!=");
  constexpr std::tuple<std::string_view, std::string_view, const char*> orders[] = {
      {"lt", "geu", "<"}, {"le", "gtu", "<="}, {"gt", "leu", ">"}, {"ge", "ltu", ">="}};
  for (const auto& [ordered, itsOpposite, sign] : orders) {
    if (relation == ordered) return holds(sign);
    if (relation == itsOpposite) return opposite(holds(sign));
  }
  return std::nullopt;
}

std::optional<Expression> predicate(const ptx::Operation& operation, const Inputs& in) {
  std::vector<std::string_view> modes = operation.modes;
  const bool isSecond = std::erase(modes, "second") > 0;
  const char* sign = std::erase(modes, "with_and")   ? "&"
                     : std::erase(modes, "with_or")  ? "|"
                     : std::erase(modes, "with_xor") ? "^"
                                                     : nullptr;
  if (modes.size() != 1 || (sign != nullptr) != (in.size() == 3)) return std::nullopt;
  std::optional<Expression> test = comparison(modes[0], Scalar::of(operation.types[0]), in);
  if (test && isSecond) test = opposite(std::move(*test));
  return test && sign != nullptr ? binary(Op::Bitwise, sign, boolean, std::move(*test), in[2]) : test;
}

/// Empty where no C++ operator means exactly the same.
std::optional<Expression> plainCpp(const ptx::Operation& operation, const Inputs& in) {
  if (!std::ranges::all_of(operation.types, isNative)) return std::nullopt;
  if (operation.function == "selp") return select(Scalar::of(operation.result), in[2], in[0], in[1]);
  if (operation.function == "setp") return predicate(operation, in);
  if (operation.function == "cvt") return cast(operation, in[0]);
  if (operation.types[0].isFloat()) return floatOperator(operation, in);
  return operation.modes.empty() ? integerOperator(operation, in) : std::nullopt;
}

Expression valueOf(Builder& builder, const ptx::Operation& operation, const Inputs& in) {
  if (std::optional<Expression> plain = plainCpp(operation, in)) return std::move(*plain);
  builder.include(operation.header);
  Expression result{.op = Op::Pattern, .type = Scalar::of(operation.result)};
  std::vector<std::string> slots;
  for (std::size_t index = 0; index < in.size(); ++index) {
    slots.push_back(fmt::format("${}", index));
    result.operands.push_back(argument(Scalar::of(operation.inputs[index].type), in[index]));
  }
  result.text = operation.call(slots, fmt::format("${}", in.size()));
  if (operation.writesCarry) {
    result.effect = Effect::Ordered;
    result.operands.push_back(output(builder.surroundings.carry()));
  } else if (operation.readsCarry) {
    result.operands.push_back(builder.surroundings.carry());
  }
  return result;
}

void addOperation(Builder& builder, const ptx::Operation& operation) {
  Inputs in;
  for (const ptx::Operation::Input& input : operation.inputs)
    in.push_back(builder.read(input.operand, Scalar::of(input.type), operation.function == "cvt"));
  const Scalar type = Scalar::of(operation.result);
  if (!operation.secondDestination) return builder.write(operation.destination, type, valueOf(builder, operation, in));
  const ptx::Operation second = operation.forSecondDestination();
  const Expression other = builder.keep(second.destination.name, valueOf(builder, second, in));
  builder.write(operation.destination, type, valueOf(builder, operation, in));
  builder.write(second.destination, type, other);
}

void addMove(Builder& builder, const ptx::Instruction& instruction) {
  Modifiers modifiers(instruction);
  const unsigned length = modifiers.takeVectorLength();
  const Scalar type = Scalar::of(modifiers.takeType());
  modifiers.finish(2);
  const ptx::Operand &to = instruction.operands[0], &from = instruction.operands[1];
  if (length > 1) {
    Inputs values;
    for (const ptx::Operand& element : builder.elementsOf(from, length))
      values.push_back(builder.keep("moved", builder.read(element, type)));
    const std::vector<ptx::Operand> targets = builder.elementsOf(to, length);
    for (unsigned index = 0; index < length; ++index) builder.write(targets[index], type, values[index]);
    return;
  }
  const auto countParts = [&](const ptx::Operand& operand) -> std::size_t {
    if (operand.kind == ptx::Operand::Kind::Vector) return operand.elements.size();
    return operand.selector.empty() && builder.widthOf(operand) > 0 ? builder.require(operand.name).parts.size() : 1;
  };
  const std::size_t count = std::max(countParts(to), countParts(from));
  if (count == 1) return builder.write(to, type, builder.read(from, type));
  if ((count != 2 && count != 4) || type.bits / count < 8)
    throw Error(instruction.mnemonic() + " cannot have that many parts");

  const Scalar whole = unsignedInt(type.bits), part = unsignedInt(type.bits / count);
  const auto shifted = [&](const char* sign, Expression value, std::size_t index) {
    return index == 0 ? value
                      : binary(Op::Shift, sign, whole, std::move(value), literal(index * part.bits, unsignedInt(32)));
  };
  if (countParts(to) == count) {
    const Expression value = builder.keep("packed", builder.read(from, type));
    const std::vector<ptx::Operand> targets = builder.elementsOf(to, count);
    for (std::size_t index = 0; index < count; ++index)
      builder.write(targets[index], part, convert(part, whole, shifted(">>", value, index)));
    return;
  }
  const std::vector<ptx::Operand> sources = builder.elementsOf(from, count);
  std::optional<Expression> packed;
  for (std::size_t index = 0; index < count; ++index) {
    Expression next = shifted("<<", convert(whole, part, builder.read(sources[index], part)), index);
    packed = packed ? binary(Op::Bitwise, "|", whole, std::move(*packed), std::move(next)) : std::move(next);
  }
  builder.write(to, type, std::move(*packed));
}

} // namespace

bool addValueSteps(Builder& builder, const ptx::Instruction& instruction) {
  if (instruction.opcode == "mov") {
    addMove(builder, instruction);
    return true;
  }
  const std::optional<ptx::Operation> operation = ptx::describe(instruction);
  if (operation) addOperation(builder, *operation);
  return operation.has_value();
}

} // namespace crosslane::lift
