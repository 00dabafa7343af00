// Branches, calls, barriers, messages and the hardware registers.
#include "core/sim/amdgcn/instructions/control.h"

#include "core/base/text.h"
#include "core/sim/amdgcn/decode/emitter.h"
#include "core/sim/amdgcn/run/hostcall.h"
#include "core/sim/fault.h"

#include <fmt/core.h>

namespace crosslane::sim::amdgcn {
namespace {

using State = Wave::State;

template <class Condition> const Step* branchIf(WaveState& wave, const Step& step) {
  if (Condition{}(wave)) return &step + step.offset;
  return &step + 1;
}

template <class Condition> void addBranch(InstructionSet& set, std::string_view name, Condition /*condition*/) {
  set.add(name, [](Emitter& emitter, Instruction& instruction) {
    emitter.emitBranch(branchIf<Condition>, branchTarget(instruction).value());
  });
}

const Step* jumpTarget(WaveState& wave, const Step& step) {
  wave.current = &step;
  const u64 address = wave.scalar<u64>(step.sources[0]);
  const auto found = wave.program->stepAt.find(address);
  if (found == wave.program->stepAt.end())
    throw Fault(Fault::Kind::OutOfBounds, fmt::format("jump to {:#x}, where no function starts", address),
                "Check the function pointer or the object of the virtual call.");
  return &wave.program->steps[found->second];
}

const Step* call(WaveState& wave, const Step& step) {
  const Step* callee = jumpTarget(wave, step);
  wave.setScalar(step.target.offset, wave.scalar<u64>(step.sources[1]));
  wave.calls.push_back(step.instruction);
  return callee;
}

/// A return, a tail call or a far branch.
const Step* jump(WaveState& wave, const Step& step) {
  const Step* next = jumpTarget(wave, step);
  if (!wave.calls.empty() && wave.calls.back() + 1 == next->instruction) wave.calls.pop_back();
  return next;
}

const Step* endProgram(WaveState& wave, const Step& step) { return wave.pause(State::Finished, step); }

const Step* barrier(WaveState& wave, const Step& step) {
  wave.current = &step;
  wave.block->arrive({.instruction = step.instruction, .lanes = wave.exec()});
  return wave.pause(State::AtBarrier, step);
}

/// Source 0 is how many waves take part, less one. The target gets the number of arrivals at which the barrier opens.
void arriveAtGridBarrier(WaveState& wave, const Step& step) {
  wave.current = &step;
  if (wave.gridArrivals == nullptr)
    throw Fault(Fault::Kind::Trap, "a grid barrier in a launch that is not cooperative",
                "Use hipLaunchCooperativeKernel.");
  const u64 waves = u64{wave.laneValue(step.sources[0], wave.firstLane())} + 1;
  wave.setScalar(step.target.offset, (wave.gridArrivals->fetch_add(1) / waves + 1) * waves);
}

const Step* waitAtGridBarrier(WaveState& wave, const Step& step) {
  if (*wave.gridArrivals >= wave.scalar<u64>(step.sources[0])) return runNext(wave, step);
  ++wave.block->repeatedPolls;
  wave.pause(State::Running, step);
  // A run starts after its head, so this step comes again.
  wave.resume = &step - 1;
  return nullptr;
}

const Step* sleep(WaveState& wave, const Step& step) {
  constexpr u64 cyclesPerUnit = 64;
  wave.clock += cyclesPerUnit * step.detail;
  wave.pause(State::Running, step);
  wave.current = wave.resume;
  return nullptr;
}

const Step* trap(WaveState& wave, const Step& step) {
  wave.current = &step;
  throw Fault(Fault::Kind::Trap, "the kernel trapped", "Look for the abort or failed check at that line.")
      .inLane(wave.firstLane());
}

void interruptHost(WaveState& wave, const Step& step) {
  wave.current = &step;
  if (wave.hostcalls != nullptr) wave.hostcalls->serve(*wave.block);
}

void readClock(WaveState& wave, const Step& step) {
  const u64 time = wave.clock & firstLanes(step.detail);
  if (step.detail > 32)
    wave.setScalar(step.target.offset, time);
  else
    wave.setScalar(step.target.offset, static_cast<u32>(time));
}

/// The operand `hwreg(ID, OFFSET, SIZE)`.
struct HardwareField {
  static constexpr u32 mode = 1;

  explicit HardwareField(const Instruction& instruction)
      : id(instruction.firstWord() & 0x3f), offset((instruction.firstWord() >> 6) & 0x1f),
        size(((instruction.firstWord() >> 11) & 0x1f) + 1) {}

  u32 id, offset, size;
};

void writeModeField(WaveState& wave, const Step& step) {
  const u32 field = firstLanes(step.detail) << step.offset;
  wave.setScalar(Mode, (wave.scalar(Mode) & ~field) | ((wave.scalar(step.sources[0]) << step.offset) & field));
}

void readModeField(WaveState& wave, const Step& step) {
  wave.setScalar(step.target.offset, static_cast<u32>((wave.scalar(Mode) >> step.offset) & firstLanes(step.detail)));
}

void emitModeWrite(Emitter& emitter, const Operand& value, u32 offset, u32 size) {
  emitter.emit({.run = thenNext<writeModeField>,
                .sources = {emitter.source(value)},
                .offset = static_cast<i32>(offset),
                .detail = size});
}

void translateSetRegister(Emitter& emitter, Instruction& instruction) {
  const HardwareField field(instruction);
  if (field.id != HardwareField::mode || field.offset + field.size > 8) throw NotImplemented{"this register of"};
  emitModeWrite(emitter, instruction.operands.back(), field.offset, field.size);
}

void translateGetRegister(Emitter& emitter, Instruction& instruction) {
  const HardwareField field(instruction);
  const std::string& name = instruction.operands.back().text;
  Step step{.target = emitter.target(instruction.operands[0]),
            .offset = static_cast<i32>(field.offset),
            .detail = field.size};
  // Every wave says that it runs on the first compute unit.
  if (contains(name, "HW_REG_HW_ID") || contains(name, "HW_REG_XCC_ID"))
    return emitter.apply("s_mov_b32", step.target, {emitter.constant(0)});
  if (field.id == HardwareField::mode)
    step.run = thenNext<readModeField>;
  else if (contains(name, "HW_REG_SHADER_CYCLES") && field.offset == 0)
    step.run = thenNext<readClock>;
  else
    throw NotImplemented{"this register of"};
  emitter.emit(step);
}

void translateMessage(Emitter& emitter, Instruction& instruction) {
  const std::string& message = instruction.operands.back().text;
  if (contains(message, "MSG_INTERRUPT"))
    emitter.emit({.run = thenNext<interruptHost>});
  else if (contains(message, "MSG_RTN_GET_REALTIME"))
    emitter.emit({.run = thenNext<readClock>,
                  .target = emitter.target(instruction.operands[0]),
                  .detail = 32 * instruction.operands[0].count});
  else if (!contains(message, "MSG_DEALLOC_VGPRS"))
    throw NotImplemented{"this message of"};
}

void addJumps(InstructionSet& set) {
  addBranch(set, "s_branch", [](const WaveState&) { return true; });
  addBranch(set, "s_cbranch_scc0", [](const WaveState& wave) { return wave.scalar(Scc) == 0; });
  addBranch(set, "s_cbranch_scc1", [](const WaveState& wave) { return wave.scalar(Scc) != 0; });
  addBranch(set, "s_cbranch_vccz", [](const WaveState& wave) { return wave.mask(Vcc) == 0; });
  addBranch(set, "s_cbranch_vccnz", [](const WaveState& wave) { return wave.mask(Vcc) != 0; });
  addBranch(set, "s_cbranch_execz", [](const WaveState& wave) { return wave.exec() == 0; });
  addBranch(set, "s_cbranch_execnz", [](const WaveState& wave) { return wave.exec() != 0; });

  set.add("s_getpc_b64", [](Emitter& emitter, Instruction& instruction) {
    emitter.apply("s_mov_b64", emitter.target(instruction.operands[0]), {emitter.constant(instruction.nextAddress())});
  });
  set.add("s_setpc_b64", [](Emitter& emitter, Instruction& instruction) {
    emitter.emit({.run = jump, .sources = {emitter.source(instruction.operands[0], valueType<u64>)}});
  });
  set.add("s_swappc_b64", [](Emitter& emitter, Instruction& instruction) {
    emitter.emit({.run = call,
                  .target = emitter.target(instruction.operands[0]),
                  .sources = {emitter.source(instruction.operands[1], valueType<u64>),
                              emitter.constant(instruction.nextAddress())}});
  });
}

} // namespace

std::optional<u64> branchTarget(const Instruction& instruction) {
  if (instruction.mnemonic != "s_branch" && !instruction.mnemonic.starts_with("s_cbranch_")) return std::nullopt;
  return instruction.nextAddress() + i64{4} * static_cast<i16>(instruction.firstWord());
}

bool endsStraightRun(const Instruction& instruction) {
  const std::string& name = instruction.mnemonic;
  return branchTarget(instruction) || name == "s_setpc_b64" || name == "s_swappc_b64" || name == "s_endpgm" ||
         name == "s_barrier" || name == "s_sleep";
}

bool changesFloatMode(const Instruction& instruction) {
  const std::string& name = instruction.mnemonic;
  return name.starts_with("s_setreg") || name == "s_denorm_mode" || name == "s_round_mode";
}

const Step* runOffTheEnd(WaveState& wave, const Step& step) {
  wave.current = &step;
  throw Fault(Fault::Kind::Trap, "the wave ran past the end of a function",
              "Look for undefined behaviour, such as a function that returns no value.");
}

void addControlInstructions(InstructionSet& set) {
  addJumps(set);
  set.add("s_endpgm", [](Emitter& emitter, Instruction&) { emitter.emit({.run = endProgram}); });
  set.add("s_barrier", [](Emitter& emitter, Instruction&) { emitter.emit({.run = barrier}); });
  set.add("ds_gws_barrier", [](Emitter& emitter, Instruction& instruction) {
    instruction.take("gds");
    const Place opening = scalarPlace(Held);
    emitter.emit({.run = thenNext<arriveAtGridBarrier>,
                  .target = opening,
                  .sources = {emitter.vector(instruction.operands[0])}});
    emitter.emit({.run = waitAtGridBarrier, .sources = {opening}});
  });
  set.add("s_trap", [](Emitter& emitter, Instruction&) { emitter.emit({.run = trap}); });
  set.add("s_sleep", [](Emitter& emitter, Instruction& instruction) {
    emitter.emit({.run = sleep, .detail = instruction.firstWord() & 0x7f});
  });
  set.add("s_sendmsg s_sendmsg_rtn_b32 s_sendmsg_rtn_b64", translateMessage);
  set.add("s_memtime s_memrealtime", [](Emitter& emitter, Instruction& instruction) {
    emitter.emit({.run = thenNext<readClock>, .target = emitter.target(instruction.operands[0]), .detail = 64});
  });

  set.add("s_getreg_b32", translateGetRegister);
  set.add("s_setreg_b32 s_setreg_imm32_b32", translateSetRegister);
  set.add("s_round_mode",
          [](Emitter& emitter, Instruction& instruction) { emitModeWrite(emitter, instruction.operands[0], 0, 4); });
  set.add("s_denorm_mode",
          [](Emitter& emitter, Instruction& instruction) { emitModeWrite(emitter, instruction.operands[0], 4, 4); });

  // These steer timing, of which there is none: every step is complete before the next.
  set.add("s_nop v_nop s_waitcnt s_waitcnt_vscnt s_waitcnt_vmcnt s_waitcnt_lgkmcnt s_waitcnt_expcnt s_waitcnt_depctr "
          "s_delay_alu s_clause s_setprio s_wakeup s_set_inst_prefetch_distance s_icache_inv s_dcache_inv s_dcache_wb "
          "s_gl1_inv s_incperflevel s_decperflevel s_ttracedata s_ttracedata_imm",
          [](Emitter&, Instruction& instruction) { instruction.modifiers.clear(); });
}

} // namespace crosslane::sim::amdgcn
