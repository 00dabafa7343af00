// A frame starts with the function's results and then its parameters. The caller copies them there and back.

#include "core/sim/ptx/decode/decoders.h"
#include "core/sim/ptx/warp/warp.h"

#include <cstring>

namespace crosslane::sim::nvptx {
namespace {

using Kind = ptx::Operand::Kind;

/// The offset of the next result or parameter.
std::uint64_t claim(std::uint64_t& frameEnd, std::uint64_t bytes) {
  return std::exchange(frameEnd, alignedUp(frameEnd + bytes, frameItemAlignment));
}

/// Calls `visit(variable, offset, isResult)`, and returns the size of them all.
template <class Visit> std::uint64_t forEachFormal(const ptx::Function& function, Visit visit) {
  std::uint64_t end = 0;
  for (const ptx::Variable& result : function.results) visit(result, claim(end, result.bytes()), true);
  for (const ptx::Variable& parameter : function.parameters) visit(parameter, claim(end, parameter.bytes()), false);
  return end;
}

/// Inputs: the frame pointer, and the offsets to copy to and from. `detail` is the size.
void copyInFrames(Warp& warp, const Op& op, Lanes lanes) {
  PrivateMemory& memory = warp.privateMemory();
  forEachLane(lanes, [&](unsigned lane) {
    const Wide frame = warp.at(op.slots[0])[lane], to = frame + warp.at(op.slots[1])[lane],
               from = frame + warp.at(op.slots[2])[lane];
    std::memmove(memory.at(lane, to, 1), memory.at(lane, from, 1), op.detail);
  });
}

/// `immediate` is how much is needed beyond the frame pointer, which is the input.
void reserveStack(Warp& warp, const Op& op, Lanes lanes) {
  forEachLane(lanes, [&](unsigned lane) { warp.privateMemory().reserve(warp.at(op.slots[0])[lane] + op.immediate); });
}

/// A result or an argument of a call.
struct Actual {
  const ptx::Operand* operand;
  /// For a `.param` variable; otherwise it is a register or a constant.
  std::optional<Symbol> variable;
  ptx::Type type;
  /// From the caller's frame pointer.
  std::uint64_t offset;
};

std::vector<Actual> placeActuals(Emitter& emitter, std::span<const ptx::Operand> operands, std::uint64_t& end) {
  std::vector<Actual> actuals;
  for (const ptx::Operand& operand : operands) {
    const Symbol* symbol = emitter.scopes.find(operand.name);
    const bool isInFrame = symbol && symbol->variable->space == ptx::Space::Parameter && !symbol->isKernelParameter;
    const ptx::Type type = symbol                          ? symbol->variable->type.value_or(wideType)
                           : operand.kind == Kind::Float32 ? wordType
                                                           : wideType;
    actuals.push_back({&operand, isInFrame ? std::optional(*symbol) : std::nullopt, type,
                       claim(end, isInFrame ? symbol->variable->bytes() : type.bytes() * emitter.lengthOf(operand))});
  }
  return actuals;
}

void emitCopy(Emitter& emitter, std::uint64_t to, std::uint64_t from, std::uint64_t bytes) {
  if (bytes > 0)
    emitter.emit(copyInFrames, {}, {emitter.inFrame(0).base, emitter.constant(to), emitter.constant(from)}, 0, bytes);
}

bool isCallable(const ptx::Function& function) { return function.isDefined && !function.isKernel; }

void emitTransfer(Emitter& emitter, const ptx::Operand& target) {
  Linker& linker = emitter.linker;
  const ptx::Function* callee = emitter.namedRegister(target) ? nullptr : linker.program.function(target.name);
  if (callee && !isCallable(*callee)) {
    const Handler handler = systemCall(callee->name);
    if (!handler)
      throw Error(callee->name + " is not defined in this module, and is no function that the simulator provides");
    emitter.emit(handler, {}, {emitter.inFrame(0).base}, emitter.frameBytes);
    return;
  }
  if (!callee)
    for (const ptx::Function* candidate : linker.program.addressTaken())
      if (isCallable(*candidate)) linker.require(*candidate);
  const Register address = emitter.read(target, wideType);
  emitter.emit(nullptr, {}, {address}, emitter.frameBytes, callee ? linker.require(*callee) : 0);
  emitter.endBlock(Flow::Call);
}

} // namespace

std::uint64_t declareParameters(Emitter& emitter) {
  const ptx::Function& function = emitter.function();
  if (!function.isKernel)
    return forEachFormal(function, [&](const ptx::Variable& formal, std::uint64_t offset, bool) {
      emitter.scopes.declare({&formal, offset});
    });
  for (std::size_t i = 0; i < function.parameters.size(); ++i)
    emitter.scopes.declare({&function.parameters[i], emitter.linker.traits.parameters[i].offset, true});
  return 0;
}

void emitPrologue(Emitter& emitter) {
  if (emitter.function().isKernel) return;
  forEachFormal(emitter.function(), [&](const ptx::Variable& formal, std::uint64_t offset, bool isResult) {
    if (isResult || formal.space != ptx::Space::Register) return;
    const ptx::Type type = formal.type.value_or(wideType);
    emitLoad(emitter, emitter.inFrame(offset), type,
             emitter.writeVector({.name = formal.name}, type, formal.vectorLength));
  });
}

void emitReturn(Emitter& emitter) {
  forEachFormal(emitter.function(), [&](const ptx::Variable& formal, std::uint64_t offset, bool isResult) {
    const ptx::Type type = formal.type.value_or(wideType);
    if (isResult && formal.space == ptx::Space::Register)
      emitStore(emitter, emitter.inFrame(offset), type,
                emitter.readVector({.name = formal.name}, type, formal.vectorLength));
  });
  emitter.emit(nullptr, {}, {});
  emitter.endBlock(emitter.function().isKernel ? Flow::Exit : Flow::Return);
}

void decodeReturn(Emitter& emitter, Modifiers& modifiers) {
  modifiers.take("uni");
  emitReturn(emitter);
}

void decodeCall(Emitter& emitter, Modifiers& modifiers) {
  modifiers.take("uni");
  const auto listAt = [&](std::size_t index) -> std::span<const ptx::Operand> {
    const std::vector<ptx::Operand>& operands = emitter.instruction().operands;
    if (index < operands.size() && operands[index].kind == Kind::List) return operands[index].elements;
    return {};
  };
  const std::size_t target = emitter.operand(0).kind == Kind::List ? 1 : 0;
  std::uint64_t end = emitter.frameBytes;
  const std::vector<Actual> results = placeActuals(emitter, listAt(0), end),
                            arguments = placeActuals(emitter, listAt(target + 1), end);
  if (end > 2 * PrivateMemory::mostBytes) throw Error("its arguments are too large");

  emitter.copyGuard();
  emitter.emit(reserveStack, {}, {emitter.inFrame(0).base}, alignedUp(end, PrivateMemory::frameAlignment));
  for (const auto& [operand, variable, type, offset] : arguments) {
    if (variable)
      emitCopy(emitter, offset, variable->offset, variable->variable->bytes());
    else
      emitStore(emitter, emitter.inFrame(offset), type, emitter.readVector(*operand, type, emitter.lengthOf(*operand)));
  }
  emitTransfer(emitter, emitter.operand(target));
  for (const auto& [operand, variable, type, offset] : results) {
    if (variable)
      emitCopy(emitter, variable->offset, offset, variable->variable->bytes());
    else
      emitLoad(emitter, emitter.inFrame(offset), type, emitter.writeVector(*operand, type, emitter.lengthOf(*operand)));
  }
}

} // namespace crosslane::sim::nvptx
