#include "core/sim/fault.h"
#include "core/sim/ptx/decode/decoders.h"
#include "core/sim/ptx/decode/spaces.h"
#include "core/sim/ptx/operations/lanewise.h"
#include "core/sim/ptx/operations/row_access.h"

namespace crosslane::sim::nvptx {
namespace {

using ptx::Space;

/// A load's or store's `detail` is its number of values, plus this if it is volatile or atomic.
constexpr std::uint32_t orderedFlag = 1 << 8;

template <class Stored> [[gnu::always_inline]] inline Access accessOf(Access::Kind kind, const Op& op, Lanes lanes) {
  const std::uint32_t size = op.detail % orderedFlag * sizeof(Stored);
  return {kind, op.instruction, lanes, size, size, op.detail >= orderedFlag};
}

/// Outputs: the values. Input: the address.
template <Space space, class Stored> void load(Warp& warp, const Op& op, Lanes lanes) {
  const unsigned count = op.detail % orderedFlag;
  const auto access = checkedAccess<space>(warp, op, op.slots[count], accessOf<Stored>(Access::Kind::Load, op, lanes));
  for (unsigned i = 0; i < count; ++i)
    access.template load<Stored>(warp.at<LaneOf<Stored>>(op.slots[i]), i * sizeof(Stored));
  if (op.detail >= orderedFlag) warp.notePoll(false);
}

/// Inputs: the values, then the address.
template <Space space, class Stored> void store(Warp& warp, const Op& op, Lanes lanes) {
  const unsigned count = op.detail % orderedFlag;
  const auto access = checkedAccess<space>(warp, op, op.slots[count], accessOf<Stored>(Access::Kind::Store, op, lanes));
  for (unsigned i = 0; i < count; ++i)
    access.template store<Stored>(warp.at<LaneOf<Stored>>(op.slots[i]), i * sizeof(Stored));
}

/// Moves each lane's vector in one piece, as a GPU does. CUB's scans pass a flag and a value between blocks in one.
template <Access::Kind kind, class Stored, unsigned count> void moveWhole(Warp& warp, const Op& op, Lanes lanes) {
  using Vector [[gnu::vector_size(count * sizeof(Stored))]] = Stored;
  const auto access = checkedAccess<Space::Global>(warp, op, op.slots[count], accessOf<Stored>(kind, op, lanes));
  forEachLane(lanes, [&](unsigned lane) {
    auto* const memory = reinterpret_cast<volatile Vector*>(access.pointer(lane));
    Vector vector{};
    if (kind == Access::Kind::Load) vector = *memory;
    for (unsigned i = 0; i < count; ++i) {
      Stored& value = warp.at<Stored>(op.slots[i])[lane];
      if (kind == Access::Kind::Load)
        value = vector[i];
      else
        vector[i] = value;
    }
    if (kind == Access::Kind::Store) *memory = vector;
  });
  if (kind == Access::Kind::Load) warp.notePoll(false);
}

/// Null where the plain handler will do.
template <Access::Kind kind> Handler wholeHandler(Space space, ptx::Type type, std::size_t count, bool ordered) {
  if (!ordered || space != Space::Global) return nullptr;
  if (type.bits == 64) return count == 2 ? moveWhole<kind, Wide, 2> : nullptr;
  return type.bits != 32 ? nullptr
         : count == 2    ? moveWhole<kind, Word, 2>
         : count == 4    ? moveWhole<kind, Word, 4>
                         : nullptr;
}

template <class Stored> Handler loadFrom(Space space) {
  if (space == Space::Local) return load<Space::Local, Stored>;
  return space == Space::Shared ? vectorised<&load<Space::Shared, Stored>>()
                                : vectorised<&load<Space::Global, Stored>>();
}

template <class Stored> Handler storeTo(Space space) {
  if (space == Space::Local) return store<Space::Local, Stored>;
  return space == Space::Shared ? vectorised<&store<Space::Shared, Stored>>()
                                : vectorised<&store<Space::Global, Stored>>();
}

Handler loadHandler(Space space, ptx::Type type) {
  const bool isSigned = type.kind == ptx::Type::Kind::Signed;
  switch (type.bytes()) {
  case 1: return isSigned ? loadFrom<ptx::s8>(space) : loadFrom<ptx::u8>(space);
  case 2: return isSigned ? loadFrom<ptx::s16>(space) : loadFrom<ptx::u16>(space);
  case 4: return loadFrom<Word>(space);
  default: return loadFrom<Wide>(space);
  }
}

Handler storeHandler(Space space, ptx::Type type) {
  switch (type.bytes()) {
  case 1: return storeTo<ptx::u8>(space);
  case 2: return storeTo<ptx::u16>(space);
  case 4: return storeTo<Word>(space);
  default: return storeTo<Wide>(space);
  }
}

template <Access::Kind kind> void emitAccess(Emitter& emitter, const Address& address, ptx::Type type,
                                             const std::vector<Register>& values, bool ordered) {
  constexpr bool isStore = kind == Access::Kind::Store;
  emitter.forEachSpace(address, [&](const Address& at) {
    const Handler general = isStore ? storeHandler(at.space, type) : loadHandler(at.space, type);
    const bool isPlain = values.size() == 1 && !ordered;
    const Handler special =
        isPlain ? rowAccess(isStore, at.space, type) : wholeHandler<kind>(at.space, type, values.size(), ordered);
    Step& step =
        emitter.emit(special ? special : general, {}, {}, at.offset, values.size() + (ordered ? orderedFlag : 0));
    (isStore ? step.inputs : step.outputs) = values;
    step.inputs.push_back(at.base);
    step.fallback = general;
    if (isPlain && at.space == Space::Global && type.bits >= 32)
      step.role = isStore ? Step::Role::GlobalStore : Step::Role::GlobalLoad;
  });
}

struct Transfer {
  Space space;
  ptx::Type type;
  unsigned count;
  bool ordered;
};

Transfer readTransfer(Emitter& emitter, Modifiers& modifiers) {
  const bool bypassesCache = modifiers.take("cv cg");
  modifiers.take("ca cs lu wb wt");
  modifiers.take("nc");
  emitter.requireOperands(2 + modifiers.takeCacheHints());
  return {modifiers.takeSpace(), modifiers.takeType(), modifiers.takeVectorLength(),
          takeOrdering(modifiers) || bypassesCache};
}

/// A kernel's arguments are constants of the launch.
bool loadArguments(Emitter& emitter, ptx::Type type, const std::vector<Register>& values) {
  const ptx::Operand& address = emitter.operand(1);
  const auto symbol = emitter.namedVariable(address);
  if (!symbol || !symbol->isKernelParameter) return false;
  if (!Allocation{0, symbol->variable->bytes()}.holds(address.value, values.size() * type.bytes()))
    throw Error("it reads beyond the parameter");
  Constant argument{type.kind == ptx::Type::Kind::Signed ? Constant::Source::SignedArgument
                                                         : Constant::Source::Argument,
                    symbol->offset + address.value, type.bits == 64, static_cast<std::uint8_t>(type.bytes())};
  for (const Register value : values) {
    emitter.move(value, emitter.linker.draft.constant(argument));
    argument.value += argument.size;
  }
  return true;
}

/// For a wait, `immediate` is how many groups may be left.
template <CopyStage stage> void tellOfCopies(Warp& warp, const Op& op, Lanes lanes) {
  if (Observer* observer = warp.block().observer) observer->copiesReached(stage, lanes, op.immediate);
}

/// Inputs: the shared address, the global address, and how many bytes to read. `detail` is how many to write, and
/// `immediate` the offset of the shared address.
void copyToShared(Warp& warp, const Op& op, Lanes lanes) {
  const auto target = checkedAccess<Space::Shared>(warp, op, op.slots[0],
                                                   {Access::Kind::Store, op.instruction, lanes, op.detail, op.detail});
  tellOfCopies<CopyStage::Started>(warp, op, lanes);
  const Wide* sources = warp.at<Wide>(op.slots[1]);
  const Word* sizes = warp.at(op.slots[2]);
  while (lanes != 0) {
    const Word size = sizes[std::countr_zero(lanes)];
    Lanes alike = 0;
    forEachLane(lanes, [&](unsigned lane) { alike |= sizes[lane] == size ? laneBits[lane] : 0; });
    lanes &= ~alike;
    if (size > op.detail)
      throw Fault(Fault::Kind::Trap, "an asynchronous copy reads more than it writes").inLane(std::countr_zero(alike));
    forEachLane(alike, [&](unsigned lane) { std::memset(target.pointer(lane), 0, op.detail); });
    if (size == 0) continue;
    const GlobalAccess<laneCount> source(warp.block(), {Access::Kind::Load, op.instruction, alike, size, op.detail},
                                         [&](unsigned lane) { return sources[lane]; });
    forEachLane(alike, [&](unsigned lane) { std::memcpy(target.pointer(lane), source.pointer(lane), size); });
  }
}

Word unlessIgnored(bool ignored, Word size) { return ignored ? 0 : size; }

Register bytesToRead(Emitter& emitter, Register size, bool isGiven) {
  if (!isGiven) return size;
  const ptx::Operand& given = emitter.operand(3);
  const Symbol* symbol = emitter.scopes.find(given.name);
  if (!symbol || symbol->variable->type != ptx::predicateType) return emitter.read(given, wordType);
  const Register bytes = emitter.temporary();
  emitter.emit(Lanewise<&unlessIgnored>::oneByOne, {bytes}, {emitter.read(given, ptx::predicateType), size});
  return bytes;
}

void fence(Warp& /*warp*/, const Op& /*op*/, Lanes /*lanes*/) { std::atomic_thread_fence(std::memory_order_seq_cst); }

} // namespace

bool takeOrdering(Modifiers& modifiers) {
  modifiers.take("cta cluster gpu sys");
  modifiers.take("weak mmio");
  return modifiers.take("volatile relaxed acquire release acq_rel sc");
}

void emitLoad(Emitter& emitter, const Address& address, ptx::Type type, const std::vector<Register>& values,
              bool ordered) {
  emitAccess<Access::Kind::Load>(emitter, address, type, values, ordered);
}

void emitStore(Emitter& emitter, const Address& address, ptx::Type type, const std::vector<Register>& values,
               bool ordered) {
  emitAccess<Access::Kind::Store>(emitter, address, type, values, ordered);
}

void decodeLoad(Emitter& emitter, Modifiers& modifiers) {
  const auto [space, type, count, ordered] = readTransfer(emitter, modifiers);
  const std::vector<Register> values = emitter.writeVector(emitter.operand(0), type, count);
  if (!loadArguments(emitter, type, values))
    emitLoad(emitter, emitter.address(emitter.operand(1), space), type, values, ordered);
}

void decodeStore(Emitter& emitter, Modifiers& modifiers) {
  const auto [space, type, count, ordered] = readTransfer(emitter, modifiers);
  const std::vector<Register> values = emitter.readVector(emitter.operand(1), type, count);
  emitStore(emitter, emitter.address(emitter.operand(0), space), type, values, ordered);
}

/// A copy is done at once. Commits and waits matter only to the checks.
void decodeAsyncCopy(Emitter& emitter, Modifiers& modifiers) {
  modifiers.require("async");
  const bool waitsForAll = emitter.instruction().has("wait_all") || emitter.instruction().has("mbarrier");
  if (waitsForAll || emitter.instruction().has("commit_group"))
    emitter.emit(tellOfCopies<CopyStage::Committed>, {}, {});
  if (waitsForAll || emitter.instruction().has("wait_group"))
    emitter.emit(tellOfCopies<CopyStage::Awaited>, {}, {}, waitsForAll ? 0 : emitter.operand(0).value);
  if (modifiers.take("commit_group wait_group wait_all")) return;
  if (modifiers.take("mbarrier")) {
    if (modifiers.take("noinc")) return decodeMemoryBarrier(emitter, modifiers);
    return modifiers.takeAll();
  }
  modifiers.require("ca cg");
  modifiers.require("shared shared::cta");
  modifiers.require("global");
  const std::size_t operands = emitter.instruction().operands.size() - modifiers.takeCacheHints();
  const Address to = emitter.address(emitter.operand(0), Space::Shared),
                from = emitter.address(emitter.operand(1), Space::Global);
  const std::uint64_t size = emitter.operand(2).value;
  if ((size != 4 && size != 8 && size != 16) || to.space != Space::Shared || from.space != Space::Global)
    throw Error("it copies 4, 8 or 16 bytes from global to shared memory");
  const Register source = emitter.plus(from.base, from.offset);
  emitter.emit(copyToShared, {}, {to.base, source, bytesToRead(emitter, emitter.constant(size), operands > 3)},
               to.offset, size);
}

void decodeFence(Emitter& emitter, Modifiers& modifiers) {
  modifiers.takeAll();
  emitter.emit(fence, {}, {});
}

void decodeCacheHint(Emitter& /*emitter*/, Modifiers& modifiers) { modifiers.takeAll(); }

void decodeCachePolicy(Emitter& emitter, Modifiers& modifiers) {
  modifiers.takeAll();
  emitter.move(emitter.write(emitter.operand(0), wideType), emitter.constant(0, true));
}

} // namespace crosslane::sim::nvptx
