#include "core/port/ptx/instructions/instructions.h"

#include "core/source/tokens.h"

#include <fmt/core.h>

namespace crosslane::lift {
namespace {

constexpr std::string_view warpHeader = "crosslane/ptx_warp.h";
constexpr Scalar laneWord = unsignedInt(32);

Expression wordArgument(Builder& builder, const ptx::Operand& operand) {
  return argument(laneWord, builder.read(operand, laneWord));
}

/// The last operand or, for the forms from before sm_70, the lanes that are there.
Expression memberMask(Builder& builder, const ptx::Instruction& instruction) {
  return instruction.has("sync") ? wordArgument(builder, instruction.operands.back()) : literal(~0U, laneWord);
}

/// Writes `d` or `d|p`.
void writeResults(Builder& builder, const ptx::Operand& destination, Scalar type, std::string function,
                  std::vector<Expression> arguments) {
  builder.include(warpHeader);
  if (destination.kind != ptx::Operand::Kind::Pair)
    return builder.write(destination, type, collectiveCall(std::move(function), type, std::move(arguments)));
  const Expression flag = builder.routine.addLocal(destination.elements[1].name, boolean);
  arguments.push_back(output(flag));
  builder.write(destination.elements[0], type, collectiveCall(std::move(function), type, std::move(arguments)));
  builder.write(destination.elements[1], boolean, flag);
}

void addShuffle(Builder& builder, const ptx::Instruction& instruction) {
  Modifiers modifiers(instruction);
  const std::string_view mode = modifiers.require("up down bfly idx");
  modifiers.require("b32");
  modifiers.finish(modifiers.take("sync") ? 5 : 4);
  const std::vector<ptx::Operand>& operands = instruction.operands;
  writeResults(builder, operands[0], laneWord, fmt::format("ptx::shfl_sync_{}", mode),
               {wordArgument(builder, operands[1]), wordArgument(builder, operands[2]),
                wordArgument(builder, operands[3]), memberMask(builder, instruction)});
}

void addVote(Builder& builder, const ptx::Instruction& instruction) {
  Modifiers modifiers(instruction);
  const std::string_view mode = modifiers.require("all any uni ballot");
  modifiers.require(mode == "ballot" ? "b32" : "pred");
  modifiers.finish(modifiers.take("sync") ? 3 : 2);
  writeResults(builder, instruction.operands[0], mode == "ballot" ? laneWord : boolean,
               fmt::format("ptx::vote_sync_{}", mode),
               {builder.read(instruction.operands[1], boolean), memberMask(builder, instruction)});
}

void addMatchOrReduction(Builder& builder, const ptx::Instruction& instruction) {
  const bool isMatch = instruction.opcode == "match";
  Modifiers modifiers(instruction);
  modifiers.require("sync");
  const std::string_view mode = modifiers.require(isMatch ? "any all" : "add min max and or xor");
  const std::string_view typeName = modifiers.require(isMatch ? "b32 b64" : "u32 s32 b32");
  modifiers.finish(3);
  const Scalar type = Scalar::of(*ptx::Type::named(typeName));
  writeResults(builder, instruction.operands[0], isMatch ? laneWord : type,
               isMatch ? fmt::format("ptx::match_{}_sync<ptx::{}>", mode, typeName)
                       : fmt::format("ptx::redux_sync_{}<ptx::{}>", mode, typeName),
               {argument(type, builder.read(instruction.operands[1], type)), memberMask(builder, instruction)});
}

void addElection(Builder& builder, const ptx::Instruction& instruction) {
  Modifiers modifiers(instruction);
  modifiers.require("sync");
  modifiers.finish(2);
  if (instruction.operands[0].kind != ptx::Operand::Kind::Pair) throw Error("elect needs a destination such as d|p");
  writeResults(builder, instruction.operands[0], laneWord, "ptx::elect_sync", {memberMask(builder, instruction)});
}

void addBarrier(Builder& builder, const ptx::Instruction& instruction) {
  const std::vector<ptx::Operand>& operands = instruction.operands;
  Modifiers modifiers(instruction);
  modifiers.take("cta");
  modifiers.take("aligned");
  const bool isForWarp = modifiers.take("warp");
  const std::string_view kind = modifiers.require("sync arrive red");
  const auto syncWarp = [&](std::vector<Expression> mask) {
    builder.include(warpHeader);
    builder.add({}, collectiveCall("crosslane::syncwarp", {}, std::move(mask)));
  };
  if (isForWarp) {
    modifiers.finish(1);
    return syncWarp({wordArgument(builder, operands[0])});
  }
  const bool reduces = kind == "red";
  const std::string_view reduction = reduces ? modifiers.require("popc and or") : "";
  if (reduces) modifiers.require(reduction == "popc" ? "u32" : "pred");
  const std::size_t fewest = reduces ? 3 : 1;
  const bool hasCount = operands.size() == fewest + 1;
  modifiers.finish(hasCount ? fewest + 1 : fewest);

  const Expression count = hasCount ? builder.read(operands[reduces ? 2 : 1], laneWord) : Expression();
  const auto countIs = [&](unsigned threads) {
    return hasCount && count.is(Op::Literal) && count.value == threads && threads > 0;
  };
  if (kind == "sync" && countIs(32)) return syncWarp({});
  // In a smaller block, a barrier for the most threads would never open.
  if (kind == "arrive" || (hasCount && !countIs(builder.surroundings.mostThreads()) && !countIs(1024)))
    throw Refusal("ptx-named-barrier",
                  fmt::format("{} is a barrier for some of a block's warps, and AMD GPUs have one only for all of them",
                              instruction.mnemonic()),
                  "Let every warp of the block reach one barrier, with no thread count. Two warps of a 64-lane wave "
                  "cannot wait for each other.");
  if (!reduces) return builder.add({}, collectiveCall("__syncthreads", {}, {}));
  builder.include("crosslane/block_votes.h");
  Expression votes = collectiveCall(fmt::format("crosslane::syncthreads_{}", reduction == "popc" ? "count" : reduction),
                                    signedInt(32), {builder.read(operands.back(), boolean)});
  if (reduction == "popc") return builder.write(operands[0], laneWord, std::move(votes));
  builder.write(operands[0], boolean,
                compare("!=", rawBits(32), builder.keep("votes", std::move(votes)), literal(0, laneWord)));
}

void addFence(Builder& builder, const ptx::Instruction& instruction) {
  Modifiers modifiers(instruction);
  modifiers.take("sc acq_rel acquire release");
  const std::string_view scope = modifiers.require("cta gl gpu sys");
  modifiers.finish(0);
  builder.add({}, fence(scope));
}

} // namespace

bool addWarpSteps(Builder& builder, const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  if (opcode == "shfl")
    addShuffle(builder, instruction);
  else if (opcode == "vote")
    addVote(builder, instruction);
  else if (opcode == "match" || opcode == "redux")
    addMatchOrReduction(builder, instruction);
  else if (opcode == "elect")
    addElection(builder, instruction);
  else if (opcode == "activemask" && instruction.operands.size() == 1)
    writeResults(builder, instruction.operands[0], laneWord, "ptx::activemask", {});
  else
    return false;
  return true;
}

bool addBarrierSteps(Builder& builder, const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  if (opcode == "mbarrier" || instruction.has("mbarrier"))
    throw Refusal("ptx-named-barrier",
                  instruction.mnemonic() +
                      " makes threads wait for each other in a loop, which two warps of a 64-lane wave cannot do",
                  "Use __syncthreads(), at a place that every thread of the block reaches.");
  if (opcode == "bar" || opcode == "barrier")
    addBarrier(builder, instruction);
  else if (opcode == "membar" || opcode == "fence")
    addFence(builder, instruction);
  // PTX allows a sleep of any length from none to twice the time asked for.
  else if (opcode == "nanosleep")
    builder.add({}, orderedCall("__builtin_amdgcn_s_sleep", {}, {literal(1, laneWord)}));
  else if (opcode == "brkpt")
    builder.add({}, orderedCall("__builtin_trap", {}));
  // Kernels on AMD GPUs never start before the one they depend on has ended.
  else
    return isOneOf(opcode, {"pmevent", "setmaxnreg", "griddepcontrol"});
  return true;
}

std::optional<Expression> specialRegister(Builder& builder, const ptx::Operand& operand) {
  const std::string& name = operand.name;
  constexpr std::pair<std::string_view, std::string_view> coordinates[] = {
      {"%tid", "threadIdx"}, {"%ntid", "blockDim"}, {"%ctaid", "blockIdx"}, {"%nctaid", "gridDim"}};
  for (const auto& [ptxName, hipName] : coordinates)
    if (name == ptxName && isOneOf(operand.selector, {"x", "y", "z"}))
      return text(fmt::format("{}.{}", hipName, operand.selector), laneWord);
  if (!operand.selector.empty()) return std::nullopt;

  const auto helper = [&](std::string_view header, Scalar type, Effect effect) {
    builder.include(header);
    return call("ptx::" + name.substr(1), type, {}, effect);
  };
  if (isOneOf(name, {"%laneid", "%lanemask_eq", "%lanemask_lt", "%lanemask_le", "%lanemask_gt", "%lanemask_ge"}))
    return helper(warpHeader, laneWord, Effect::None);
  if (isOneOf(name, {"%warpid", "%nwarpid", "%dynamic_smem_size", "%total_smem_size"}))
    return helper(glueHeader, laneWord, Effect::None);
  const bool isWide = name == "%clock64" || name == "%globaltimer";
  const auto warn = [&](std::string cause, std::string fix) {
    builder.remark("ptx-machine-register", Finding::Severity::MayChangeResults, std::move(cause), std::move(fix));
  };
  if (isWide || isOneOf(name, {"%clock", "%clock_hi", "%globaltimer_lo", "%globaltimer_hi"}))
    warn(name + " becomes an AMD counter, which runs at another rate", "Check what the code assumes of its rate.");
  else if (name == "%smid")
    warn("%smid becomes the number of a compute unit, which has another range and gaps in it",
         "Check that what it indexes is sized by %nsmid.");
  else if (name == "%nsmid")
    warn("%nsmid becomes 1024, which is above the number of every compute unit",
         "Check that the code does not take it for a count of multiprocessors.");
  else
    return std::nullopt;
  return builder.keep(name, helper(glueHeader, unsignedInt(isWide ? 64 : 32), Effect::Ordered));
}

} // namespace crosslane::lift
