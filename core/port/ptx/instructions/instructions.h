#pragma once

#include "core/port/ptx/instructions/builder.h"
#include "core/ptx/modifiers.h"

namespace crosslane::lift {

using ptx::Modifiers;

inline constexpr std::string_view glueHeader = "crosslane/ptx.h";
inline constexpr std::string_view aliasHeader = "crosslane/ptx_namespace.h";

/// Adds the steps of an instruction other than a branch or call, leaving its guard aside. Throws Error.
void addSteps(Builder& builder, const ptx::Instruction& instruction);

// Each of these returns false for an opcode of another kind.
bool addValueSteps(Builder& builder, const ptx::Instruction& instruction);
bool addMemorySteps(Builder& builder, const ptx::Instruction& instruction);
bool addWarpSteps(Builder& builder, const ptx::Instruction& instruction);
bool addBarrierSteps(Builder& builder, const ptx::Instruction& instruction);
bool addMatrixSteps(Builder& builder, const ptx::Instruction& instruction);

/// `%tid.x`, `%laneid`, ...; empty for any other name.
std::optional<Expression> specialRegister(Builder& builder, const ptx::Operand& operand);

Expression readLiteral(const ptx::Operand& operand, Scalar type);
/// A call that is neither moved nor dropped.
Expression orderedCall(std::string function, Scalar result, std::vector<Expression> arguments = {});
/// One that lanes or warps make together.
Expression collectiveCall(std::string function, Scalar result, std::vector<Expression> arguments);
/// For the scope `cta`, `sys`, or any other, which is the device.
Expression fence(std::string_view scope);
Expression pointerArgument(Builder& builder, const ptx::Operand& address, Space space, Scalar element);
Expression list(Scalar type, std::vector<Expression> elements);
Expression element(Expression array, unsigned index);
/// A variable that a call writes.
Expression output(Expression variable);

} // namespace crosslane::lift
