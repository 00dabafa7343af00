#include "core/port/ptx/file/calls.h"

#include "core/base/text.h"
#include "core/port/ptx/instructions/instructions.h"
#include "core/source/tokens.h"

#include <fmt/format.h>

namespace crosslane::lift {
namespace {

using OperandKind = ptx::Operand::Kind;

/// A function that the CUDA runtime provides.
struct RuntimeFunction {
  std::string_view name;
  std::size_t arguments;
  std::string_view pattern;
};

constexpr RuntimeFunction runtimeFunctions[] = {
    {"vprintf", 2, "vprintf"},
    {"malloc", 1, "uint64_t(malloc($0))"},
    {"free", 1, "free((void*)uint64_t($0))"},
    {"__assertfail", 5,
     "__assert_fail((const char*)uint64_t($0), (const char*)uint64_t($1), $2, (const char*)uint64_t($3))"}};

struct CallSite {
  std::span<const ptx::Operand> results;
  const ptx::Operand* target = nullptr;
  std::span<const ptx::Operand> arguments;
};

CallSite readCall(const ptx::Instruction& instruction) {
  std::span<const ptx::Operand> rest = instruction.operands;
  const auto takeList = [&]() -> std::span<const ptx::Operand> {
    if (rest.empty() || rest[0].kind != OperandKind::List) return {};
    return std::exchange(rest, rest.subspan(1))[0].elements;
  };
  CallSite site{takeList()};
  if (rest.empty() || site.results.size() > 1)
    throw Error("a call needs a function, and is ported with at most one result");
  site.target = std::exchange(rest, rest.subspan(1)).data();
  site.arguments = takeList();
  return site;
}

std::optional<Symbol> parameterOf(Builder& builder, const ptx::Operand& operand) {
  std::optional<Symbol> symbol = operand.kind == OperandKind::Name ? builder.find(operand.name) : std::nullopt;
  return symbol && symbol->space == Space::Parameter ? symbol : std::nullopt;
}

/// How an indirect call passes the operand, which is all that tells the function's type.
Passing passingAt(Builder& builder, const ptx::Operand& operand) {
  const std::optional<Symbol> symbol = parameterOf(builder, operand);
  if (!symbol) throw Error("a call through a pointer is ported only with .param operands");
  if (symbol->kind != Symbol::Kind::Parameter)
    return {{}, fmt::format("decltype({})", wholeAggregate(builder.routine, *symbol).text)};
  const Variable& variable = builder.routine.variables[symbol->parts[0].variable()];
  return {{variable.isTypeFixed ? variable.type.scalar : unsignedInt(variable.bits)}};
}

Expression passArgument(Builder& builder, const ptx::Operand& operand, const Passing& passing) {
  const std::optional<Symbol> symbol = parameterOf(builder, operand);
  const bool isAggregate = symbol && symbol->kind == Symbol::Kind::Address;
  if (isAggregate != !passing.aggregate.empty()) throw Error("an argument of this call does not match its parameter");
  if (isAggregate) return wholeAggregate(builder.routine, *symbol);
  const Scalar type = passing.type.pointsInto ? unsignedInt(64) : passing.type.scalar;
  Expression value = symbol ? symbol->parts[0] : builder.read(operand, type);
  if (value.type.bits != type.bits) throw Error("an argument of this call does not match its parameter");
  if (passing.type.pointsInto)
    return atAddress(Op::Pointer, passing.type.scalar, *passing.type.pointsInto, std::move(value));
  return argument(type, std::move(value));
}

void takeResult(Builder& builder, const CallSite& site, Expression value) {
  if (site.results.empty()) return builder.add({}, std::move(value));
  const std::optional<Symbol> symbol = parameterOf(builder, site.results[0]);
  const Scalar type = value.type;
  if (!symbol) return builder.write(site.results[0], type, std::move(value));
  Expression target =
      symbol->kind == Symbol::Kind::Address ? wholeAggregate(builder.routine, *symbol) : symbol->parts[0];
  if (target.type.bits != type.bits) throw Error("the result of this call does not match the function's");
  builder.add(std::move(target), std::move(value));
}

std::string nameOf(const Passing& passing) {
  return passing.aggregate.empty() ? passing.type.scalar.name() : passing.aggregate;
}

void addIndirectCall(Builder& builder, const CallSite& site) {
  const Passing result = site.results.empty() ? Passing() : passingAt(builder, site.results[0]);
  const Expression target = builder.keep("target", builder.read(*site.target, unsignedInt(64)));
  std::vector<std::string> types;
  std::vector<Expression> operands{argument(unsignedInt(64), target)};
  for (const ptx::Operand& operand : site.arguments) {
    const Passing passing = passingAt(builder, operand);
    types.push_back(nameOf(passing));
    operands.push_back(passArgument(builder, operand, passing));
  }
  builder.include(glueHeader);
  takeResult(builder, site,
             orderedCall(fmt::format("ptx::call<{}({})>", nameOf(result), fmt::join(types, ", ")), result.type.scalar,
                         std::move(operands)));
}

/// The arguments that a format takes out of the buffer.
std::vector<Expression> printfArguments(std::string_view format, const Expression& buffer) {
  std::vector<Expression> arguments{text(stringLiteral(format), {Scalar::Kind::Opaque})};
  std::uint64_t offset = 0;
  const auto next = [&](Scalar type) {
    offset = (offset + type.bytes() - 1) / type.bytes() * type.bytes() + type.bytes();
    return argument(type, atAddress(Op::Load, type, Space::Generic, plus(buffer, offset - type.bytes())));
  };
  for (std::size_t at = 0; (at = format.find('%', at)) != std::string_view::npos; ++at) {
    const std::size_t start = at;
    at = format.find_first_not_of("-+ #0123456789.*hlzjtL", at + 1);
    if (at == std::string_view::npos) break;
    const std::string_view flags = format.substr(start, at - start), conversion = format.substr(at, 1);
    for (auto stars = std::ranges::count(flags, '*'); stars > 0; --stars) arguments.push_back(next(signedInt(32)));
    if (contains("aAeEfFgG", conversion))
      arguments.push_back(next(floating(64)));
    else if (contains("sp", conversion))
      arguments.push_back(atAddress(Op::Pointer, unsignedInt(8), Space::Generic, next(unsignedInt(64))));
    else if (conversion != "%")
      arguments.push_back(next(signedInt(flags.find_first_of("lzjt") == std::string_view::npos ? 32 : 64)));
  }
  return arguments;
}

} // namespace

Expression wholeAggregate(const Routine& routine, const Symbol& symbol) {
  const std::string& bytes = routine.variables[symbol.parts[0].variable()].name;
  return text(bytes.substr(0, bytes.find('.')), {}, Effect::Reads);
}

const Callee* addCall(Builder& builder, ModuleScope& scope, const ptx::Instruction& instruction) {
  const CallSite site = readCall(instruction);
  Callee* callee = builder.widthOf(*site.target) == 0 ? scope.findFunction(site.target->name) : nullptr;
  if (callee == nullptr) {
    addIndirectCall(builder, site);
    return nullptr;
  }
  const std::string& name = callee->function->name;
  if (callee->function->isKernel || site.arguments.size() != callee->parameters.size())
    throw Error(fmt::format("this call does not match the declaration of {}", name));
  callee->isSettled = true;
  Expression value = orderedCall(callee->name, callee->result.type.scalar);
  for (std::size_t index = 0; index < site.arguments.size(); ++index)
    value.operands.push_back(passArgument(builder, site.arguments[index], callee->parameters[index]));
  if (!callee->function->isDefined) {
    const auto* runtime = std::ranges::find(runtimeFunctions, name, &RuntimeFunction::name);
    if (runtime == std::end(runtimeFunctions) || runtime->arguments != site.arguments.size())
      throw Refusal("ptx-undefined-function", name + " is called, but this file does not define it",
                    name.starts_with("cuda") ? "Launch the work from the host."
                                             : "Link the PTX that defines it into this file, or write it in the port.");
    value.op = Op::Pattern;
    value.text = runtime->pattern;
  }
  takeResult(builder, site, std::move(value));
  return callee;
}

void unpackPrintfCalls(Routine& routine, const std::unordered_map<VariableId, std::string>& formats) {
  for (Block& block : routine.blocks)
    for (Step& step : block.steps) {
      if (!step.value.is(Op::Pattern, "vprintf")) continue;
      const Expression* format = step.value.operands.data();
      while (format->is(Op::Argument) || format->is(Op::ToGeneric)) format = format->operands.data();
      if (format->is(Op::Variable) && formats.contains(format->variable()))
        step.value = orderedCall("printf", signedInt(32),
                                 printfArguments(formats.at(format->variable()), step.value.operands[1].operands[0]));
      else
        routine.remarks.push_back({step.line, "ptx-unsupported", Finding::Severity::BlocksBuild,
                                   "vprintf is ported only where its format is a constant string",
                                   "Write a printf for each format that can reach this call."});
    }
}

} // namespace crosslane::lift
