// Instructions that only read and write registers.

#include "core/sim/ptx/decode/decoders.h"
#include "core/sim/ptx/operations/lanewise.h"
#include "core/sim/ptx/operations/operations.h"

#include <crosslane/ptx_video.h>

namespace crosslane::sim::nvptx {
namespace {

using ptx::Space;

template <class T> T selected(Word value, Word isHalf, Word index) {
  return isHalf ? ptx::detail::field<T, 16>(value, index) : ptx::detail::field<T, 8>(value, index);
}

void applySelectors(Emitter& emitter, const ptx::Operation& operation, std::vector<Register>& inputs) {
  const std::vector<Register> plain = inputs;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const std::string& selector = operation.inputs[i].selector;
    if (selector.empty()) continue;
    const bool isHalf = selector[0] == 'h', isSigned = operation.inputs[i].type.kind == ptx::Type::Kind::Signed;
    const Register digits = emitter.constant(std::stoul(selector.substr(1), nullptr, 16));
    inputs[i] = emitter.temporary();
    if (operation.isSimdVideo())
      emitter.emit(isHalf ? Lanewise<&ptx::halves>::oneByOne : Lanewise<&ptx::bytes>::oneByOne, {inputs[i]},
                   {plain[0], plain[1], digits});
    else
      emitter.emit(isSigned ? Lanewise<&selected<ptx::s32>>::oneByOne : Lanewise<&selected<ptx::u32>>::oneByOne,
                   {inputs[i]}, {plain[i], emitter.constant(isHalf), digits});
  }
}

Step::Role roleOf(const ptx::Operation& operation) {
  using enum Step::Role;
  if (operation.result.bits == 64 && !operation.result.isFloat()) {
    if (operation.function == "mul_wide")
      return operation.result.kind == ptx::Type::Kind::Signed ? SignedScaling : UnsignedScaling;
    return operation.function == "add" ? AddressSum : Other;
  }
  if (operation.result.kind != ptx::Type::Kind::Float || operation.result.element().bits < 32 ||
      (operation.modeBits & ~ptx::ftz) != 0)
    return Other;
  return operation.function == "mul"   ? Product
         : operation.function == "add" ? Sum
         : operation.function == "sub" ? Difference
                                       : Other;
}

Handler require(Handler handler) { return handler ? handler : throw Error("these types are not supported"); }

/// `detail` is the number of parts, and `immediate` the width of each.
template <class Whole> void pack(Warp& warp, const Op& op, Lanes lanes) {
  Whole whole[laneCount] = {};
  const Word mask = firstLanes(op.immediate);
  for (unsigned i = 0; i < op.detail; ++i) {
    const Word* part = warp.at(op.slots[1 + i]);
    for (unsigned lane = 0; lane < laneCount; ++lane) whole[lane] |= Whole{part[lane] & mask} << i * op.immediate;
  }
  warp.write<Whole>(op.slots[0], lanes, [&](unsigned lane) { return whole[lane]; });
}

template <class Whole> Word partOf(Whole whole, Word shift, Word mask) { return whole >> shift & mask; }

ptx::Type partType(ptx::Type whole, std::size_t count) {
  if (count != 2 && count != 4) throw Error("it packs 2 or 4 registers");
  return ptx::unsignedType(whole.bits / count);
}

void emitPack(Emitter& emitter, ptx::Type type, std::size_t count) {
  const ptx::Type part = partType(type, count);
  emitter.emit(type.bits == 64 ? vectorised<&pack<Wide>>() : vectorised<&pack<Word>>(),
               {emitter.write(emitter.operand(0), type)}, emitter.readVector(emitter.operand(1), part, count),
               part.bits, count);
}

void emitUnpack(Emitter& emitter, ptx::Type type, std::size_t count) {
  const ptx::Type part = partType(type, count);
  const Register whole = emitter.read(emitter.operand(1), type);
  for (unsigned shift = 0; const Register element : emitter.writeVector(emitter.operand(0), part, count)) {
    emitter.emit(type.bits == 64 ? inVectors<&partOf<Wide>>() : inVectors<&partOf<Word>>(), {element},
                 {whole, emitter.constant(shift), emitter.constant(firstLanes(part.bits))});
    shift += part.bits;
  }
}

/// `immediate` is how far to shift it.
void readClock(Warp& warp, const Op& op, Lanes lanes) {
  warp.notePoll(true);
  warp.write<Wide>(op.slots[0], lanes, [now = warp.clock() >> op.immediate](unsigned) { return now; });
}

bool isClock(std::string_view name) {
  return name == "%clock" || name == "%clock64" || name == "%clock_hi" || name == "%globaltimer" ||
         name == "%globaltimer_lo" || name == "%globaltimer_hi";
}

/// Global addresses are their own generic addresses.
Wide windowOf(Space space) { return space == Space::Shared ? sharedWindow : space == Space::Local ? privateWindow : 0; }
Wide flipped(Wide address, Wide window) { return address ^ window; }
bool isInWindow(Wide address, Wide window) { return (address & (sharedWindow | privateWindow)) == window; }

} // namespace

void decodeOperation(Emitter& emitter, const ptx::Operation& operation) {
  if (operation.secondDestination) emitter.copyGuard();
  std::vector<Register> inputs;
  inputs.reserve(operation.inputs.size() + 1);
  for (const ptx::Operation::Input& input : operation.inputs) inputs.push_back(emitter.read(input.operand, input.type));
  if (operation.function.starts_with('v')) {
    applySelectors(emitter, operation, inputs);
    inputs.resize(3, emitter.constant(0));
  }
  if (operation.readsCarry || operation.writesCarry)
    inputs.insert(inputs.begin(), operation.readsCarry ? emitter.carry() : emitter.constant(0));

  // A second result is held back, since either result may replace an input.
  const bool hasSecond = operation.writesCarry || operation.secondDestination;
  const Register second = hasSecond ? emitter.temporary() : Register{};
  if (operation.writesCarry) {
    emitter.emit(require(carryHandlerFor(operation)), {second}, inputs);
  } else if (hasSecond) {
    const ptx::Operation other = operation.forSecondDestination();
    emitter.emit(require(handlerFor(other)), {second}, inputs, other.modeBits);
  }
  Step& step = emitter.emit(require(handlerFor(operation)), {emitter.write(operation.destination, operation.result)},
                            inputs, operation.modeBits, operation.result.bits);
  step.role = roleOf(operation);
  step.isPure = true;
  if (hasSecond)
    emitter.move(operation.writesCarry ? emitter.carry()
                                       : emitter.write(*operation.secondDestination, ptx::predicateType),
                 second);
}

void decodeMove(Emitter& emitter, Modifiers& modifiers) {
  emitter.requireOperands(2);
  const ptx::Type type = modifiers.takeType();
  const ptx::Operand &to = emitter.operand(0), &from = emitter.operand(1);
  if (const unsigned count = modifiers.takeVectorLength(); count > 1) {
    std::vector<Register> values = emitter.readVector(from, type, count);
    for (Register& value : values) {
      const Register source = std::exchange(value, emitter.temporary(type.bits == 64));
      emitter.move(value, source);
    }
    for (std::size_t i = 0; const Register element : emitter.writeVector(to, type, count))
      emitter.move(element, values[i++]);
  } else if (emitter.lengthOf(from) > 1) {
    emitPack(emitter, type, emitter.lengthOf(from));
  } else if (emitter.lengthOf(to) > 1) {
    emitUnpack(emitter, type, emitter.lengthOf(to));
  } else if (isClock(from.name)) {
    const Register now = emitter.temporary(true);
    emitter.emit(readClock, {now}, {}, from.name.ends_with("_hi") ? 32 : 0);
    emitter.move(emitter.write(to, type), now);
  } else {
    const Register value = emitter.readVector(from, type, 1)[0];
    emitter.move(emitter.writeVector(to, type, 1)[0], value);
  }
}

void decodeAddressConversion(Emitter& emitter, Modifiers& modifiers) {
  emitter.requireOperands(2);
  modifiers.take("to");
  modifiers.require("u64");
  const Wide window = windowOf(modifiers.takeSpace());
  const Register from = emitter.read(emitter.operand(1), wideType), to = emitter.write(emitter.operand(0), wideType);
  if (window == 0)
    emitter.move(to, from);
  else
    emitter.emit(inVectors<&flipped>(), {to}, {from, emitter.constant(window, true)});
}

void decodeSpaceTest(Emitter& emitter, Modifiers& modifiers) {
  emitter.requireOperands(2);
  const Space space = modifiers.takeSpace();
  if (space != Space::Global && windowOf(space) == 0)
    throw Error("constants and parameters cannot be told from global memory");
  emitter.emit(Lanewise<&isInWindow>::oneByOne, {emitter.write(emitter.operand(0), ptx::predicateType)},
               {emitter.read(emitter.operand(1), wideType), emitter.constant(windowOf(space), true)});
}

} // namespace crosslane::sim::nvptx
