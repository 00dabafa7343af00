#include "core/port/ptx/instructions/instructions.h"

#include "core/ptx/operation_table.h"

#include <fmt/format.h>

namespace crosslane::lift {
namespace {

using ptx::lists;

void refuseWhatAmdLacks(const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  const auto refuse = [&](std::string_view feature, std::string fix) {
    throw Refusal("ptx-no-equivalent",
                  fmt::format("{} needs {}, which has no equivalent on AMD GPUs", instruction.mnemonic(), feature),
                  std::move(fix));
  };
  if (lists("wgmma tcgen05", opcode))
    refuse("NVIDIA's asynchronous tensor cores",
           "Use the mma.sync path if the code has one, or rewrite it with rocWMMA.");
  if (opcode == "tensormap" || instruction.has("bulk"))
    refuse("the tensor memory accelerator", "Copy with cp.async, or with plain loads and stores.");
  if (lists("mapa getctarank clusterlaunchcontrol", opcode) || instruction.has("cluster") ||
      instruction.has("shared::cluster"))
    refuse("clusters of blocks", "Pass the data between blocks through global memory.");
  if (lists("tex tld4 txq suld sust sured suq istypep", opcode))
    throw Error(instruction.mnemonic() + " uses a texture or surface, which is not ported",
                "Read the data with plain loads.");
}

} // namespace

void addSteps(Builder& builder, const ptx::Instruction& instruction) {
  if (addValueSteps(builder, instruction)) return;
  refuseWhatAmdLacks(instruction);
  for (const auto add : {addMemorySteps, addBarrierSteps, addWarpSteps, addMatrixSteps})
    if (add(builder, instruction)) return;
  throw Error(fmt::format("{} is not a PTX instruction that Crosslane can port", instruction.mnemonic()));
}

Expression orderedCall(std::string function, Scalar result, std::vector<Expression> arguments) {
  return call(std::move(function), result, std::move(arguments), Effect::Ordered);
}

Expression collectiveCall(std::string function, Scalar result, std::vector<Expression> arguments) {
  Expression collective = orderedCall(std::move(function), result, std::move(arguments));
  collective.isCollective = true;
  return collective;
}

Expression fence(std::string_view scope) {
  return orderedCall(scope == "cta"   ? "__threadfence_block"
                     : scope == "sys" ? "__threadfence_system"
                                      : "__threadfence",
                     {});
}

Expression pointerArgument(Builder& builder, const ptx::Operand& address, Space space, Scalar element) {
  builder.include(glueHeader);
  return atAddress(Op::Pointer, element, space, builder.address(address, space));
}

Expression list(Scalar type, std::vector<Expression> elements) {
  for (Expression& each : elements) each = argument(type, std::move(each));
  return {.op = Op::List, .type = type, .operands = std::move(elements)};
}

Expression element(Expression array, unsigned index) {
  const Scalar type = array.type;
  Expression result = unary(Op::Element, type, std::move(array));
  result.value = index;
  return result;
}

Expression output(Expression variable) {
  variable.op = Op::Output;
  return variable;
}

} // namespace crosslane::lift
