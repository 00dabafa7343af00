#include "core/port/ptx/instructions/instructions.h"

#include "core/ptx/matrix_operation.h"

#include <fmt/core.h>

namespace crosslane::lift {
namespace {

Expression readFragment(Builder& builder, const ptx::MatrixOperation::Registers& registers) {
  const Scalar type = registers.type.isFloat() ? Scalar::of(registers.type) : unsignedInt(32);
  std::vector<Expression> values;
  values.reserve(registers.operands.size());
  for (const ptx::Operand& operand : registers.operands) values.push_back(builder.read(operand, type));
  return call(fmt::format("ptx::fragment<{}>", type.name()), {}, {list(type, std::move(values))});
}

void remarkOnSpeed(Builder& builder) {
  constexpr std::string_view id = "ptx-matrix-slow";
  if (std::ranges::count(builder.routine.remarks, id, &Remark::id) == 0)
    builder.remark(
        std::string(id), Finding::Severity::Slower,
        "matrix products keep NVIDIA's register layout and rounding, so they use no matrix cores and are slow",
        "For speed, rewrite the kernel with rocWMMA.");
}

} // namespace

bool addMatrixSteps(Builder& builder, const ptx::Instruction& instruction) {
  const std::optional<ptx::MatrixOperation> operation = ptx::describeMatrix(instruction);
  if (!operation) return false;
  builder.include(operation->header);
  builder.include(glueHeader);

  Expression action = collectiveCall({}, {}, {});
  action.op = Op::Pattern;
  const auto slotFor = [&](Expression operand) {
    action.operands.push_back(std::move(operand));
    return fmt::format("${}", action.operands.size() - 1);
  };
  const std::vector<ptx::Operand>& results = operation->output.operands;
  const Scalar type = operation->output.type.isFloat() ? Scalar::of(operation->output.type) : unsignedInt(32);
  const Expression array = builder.routine.add(
      {"fragment", Variable::Role::Local, type.bits, {type}, true, static_cast<unsigned>(results.size())});
  const std::string outputSlot = results.empty() ? "" : slotFor(output(array));
  std::vector<std::string> inputSlots;
  inputSlots.reserve(operation->inputs.size());
  for (const ptx::MatrixOperation::Registers& input : operation->inputs)
    inputSlots.push_back(slotFor(readFragment(builder, input)));
  const std::string pointer =
      operation->address ? slotFor(pointerArgument(builder, *operation->address, operation->space, unsignedInt(8)))
                         : "";
  const std::string stride =
      operation->stride ? slotFor(argument(unsignedInt(32), builder.read(*operation->stride, unsignedInt(32)))) : "";
  action.text = operation->call(outputSlot, inputSlots, pointer, stride);
  builder.add({}, std::move(action));
  for (unsigned index = 0; index < results.size(); ++index) builder.write(results[index], type, element(array, index));
  if (operation->kind == ptx::MatrixOperation::Kind::Product) remarkOnSpeed(builder);
  return true;
}

} // namespace crosslane::lift
