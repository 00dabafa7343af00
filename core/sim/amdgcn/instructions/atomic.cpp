// Atomic instructions on global memory and on LDS.
#include "core/base/text.h"
#include "core/sim/amdgcn/instructions/addressing.h"
#include "core/sim/amdgcn/instructions/bits.h"
#include "core/sim/amdgcn/instructions/floats.h"
#include "core/sim/vectorised.h"

#include <fmt/core.h>

namespace crosslane::sim::amdgcn {
namespace {

/// The new contents of memory, from the old and the data.
using Combine = u64 (*)(u64 old, u64 data, u64 data2);

template <class T, class Definition> constexpr Combine typed(Definition /*definition*/) {
  return [](u64 old, u64 data, u64 data2) -> u64 {
    return toBits(static_cast<T>(Definition{}(fromBits<T>(old), fromBits<T>(data), fromBits<T>(data2))));
  };
}

constexpr auto plus = [](auto old, auto data, auto) { return old + data; };
constexpr auto subtract = [](auto old, auto data, auto) { return old - data; };
constexpr auto subtractFrom = [](auto old, auto data, auto) { return data - old; };
constexpr auto smaller = [](auto old, auto data, auto) { return data < old ? data : old; };
constexpr auto larger = [](auto old, auto data, auto) { return data > old ? data : old; };
constexpr auto bitAnd = [](auto old, auto data, auto) { return old & data; };
constexpr auto bitOr = [](auto old, auto data, auto) { return old | data; };
constexpr auto bitXor = [](auto old, auto data, auto) { return old ^ data; };
constexpr auto increment = [](auto old, auto limit, auto) { return old >= limit ? 0 : old + 1; };
constexpr auto decrement = [](auto old, auto limit, auto) { return old == 0 || old > limit ? limit : old - 1; };
constexpr auto exchange = [](auto, auto data, auto) { return data; };
constexpr auto storeIfEqual = [](auto old, auto data, auto expected) { return old == expected ? data : old; };
constexpr auto ifEqualStore = [](auto old, auto expected, auto data) { return old == expected ? data : old; };
constexpr auto maskThenOr = [](auto old, auto mask, auto data) { return (old & ~mask) | data; };
constexpr auto subtractToZero = [](auto old, auto data, auto) { return old < data ? 0 : old - data; };
/// A NaN in memory loses.
constexpr auto smallerNumber = [](auto old, auto data, auto) { return data < old || isNan(old) ? data : old; };
constexpr auto largerNumber = [](auto old, auto data, auto) { return data > old || isNan(old) ? data : old; };

constexpr auto addHalves = [](u32 old, u32 data, u32) {
  const auto sum = [](u32 a, u32 b) { return toBits(static_cast<f16>(fromBits<f16>(a) + fromBits<f16>(b))); };
  return packHalves(sum(old, data), sum(old >> 16, data >> 16));
};

constexpr auto addBfloats = [](u32 old, u32 data, u32) {
  const auto sum = [](u32 a, u32 b) { return nearestBfloat(fromBfloat(a) + fromBfloat(b)); };
  return packHalves(sum(old, data), sum(old >> 16, data >> 16));
};

struct Atomic {
  /// After `global_atomic_` and its kin, in CDNA's and RDNA's spelling.
  std::string_view names;
  /// After `ds_`. The form that returns the old value has `_rtn` before the type.
  std::string_view sharedNames;
  u32 words;
  Combine combine;
};

constexpr Atomic atomics[] = {
    {"add add_u32", "add_u32", 1, typed<u32>(plus)},
    {"add_x2 add_u64", "add_u64", 2, typed<u64>(plus)},
    {"sub sub_u32", "sub_u32", 1, typed<u32>(subtract)},
    {"sub_x2 sub_u64", "sub_u64", 2, typed<u64>(subtract)},
    {"", "rsub_u32", 1, typed<u32>(subtractFrom)},
    {"", "rsub_u64", 2, typed<u64>(subtractFrom)},
    {"csub_u32", "", 1, typed<u32>(subtractToZero)},
    {"smin min_i32", "min_i32", 1, typed<i32>(smaller)},
    {"smin_x2 min_i64", "min_i64", 2, typed<i64>(smaller)},
    {"umin min_u32", "min_u32", 1, typed<u32>(smaller)},
    {"umin_x2 min_u64", "min_u64", 2, typed<u64>(smaller)},
    {"smax max_i32", "max_i32", 1, typed<i32>(larger)},
    {"smax_x2 max_i64", "max_i64", 2, typed<i64>(larger)},
    {"umax max_u32", "max_u32", 1, typed<u32>(larger)},
    {"umax_x2 max_u64", "max_u64", 2, typed<u64>(larger)},
    {"and and_b32", "and_b32", 1, typed<u32>(bitAnd)},
    {"and_x2 and_b64", "and_b64", 2, typed<u64>(bitAnd)},
    {"or or_b32", "or_b32", 1, typed<u32>(bitOr)},
    {"or_x2 or_b64", "or_b64", 2, typed<u64>(bitOr)},
    {"xor xor_b32", "xor_b32", 1, typed<u32>(bitXor)},
    {"xor_x2 xor_b64", "xor_b64", 2, typed<u64>(bitXor)},
    {"", "mskor_b32", 1, typed<u32>(maskThenOr)},
    {"", "mskor_b64", 2, typed<u64>(maskThenOr)},
    {"inc inc_u32", "inc_u32", 1, typed<u32>(increment)},
    {"inc_x2 inc_u64", "inc_u64", 2, typed<u64>(increment)},
    {"dec dec_u32", "dec_u32", 1, typed<u32>(decrement)},
    {"dec_x2 dec_u64", "dec_u64", 2, typed<u64>(decrement)},
    {"swap swap_b32", "wrxchg_b32 storexchg_b32", 1, typed<u32>(exchange)},
    {"swap_x2 swap_b64", "wrxchg_b64 storexchg_b64", 2, typed<u64>(exchange)},
    {"cmpswap cmpswap_b32", "cmpstore_b32", 1, typed<u32>(storeIfEqual)},
    {"cmpswap_x2 cmpswap_b64", "cmpstore_b64", 2, typed<u64>(storeIfEqual)},
    {"", "cmpst_b32", 1, typed<u32>(ifEqualStore)},
    {"", "cmpst_b64", 2, typed<u64>(ifEqualStore)},
    {"add_f32", "add_f32", 1, typed<f32>(plus)},
    {"add_f64", "add_f64", 2, typed<f64>(plus)},
    {"min_f32", "min_f32", 1, typed<f32>(smallerNumber)},
    {"min_f64", "min_f64", 2, typed<f64>(smallerNumber)},
    {"max_f32", "max_f32", 1, typed<f32>(largerNumber)},
    {"max_f64", "max_f64", 2, typed<f64>(largerNumber)},
    {"pk_add_f16", "pk_add_f16", 1, typed<u32>(addHalves)},
    {"pk_add_bf16", "pk_add_bf16", 1, typed<u32>(addBfloats)},
};

/// `detail` is the index into `atomics`.
template <class Word> struct Update {
  static Access describe(const Step& step, LaneMask lanes) {
    return {Access::Kind::Atomic, step.instruction, lanes, sizeof(Word), sizeof(Word), true};
  }

  template <class Checked> static void apply(const Checked& access, WaveState& wave, const Step& step) {
    const unsigned laneCount = wave.laneCount;
    const auto read = [=](const u32* row, unsigned lane) {
      return sizeof(Word) == 8 ? join(row[lane], row[laneCount + lane]) : row[lane];
    };
    const u32* data = wave.row(step.sources[2]);
    const u32* data2 = wave.row(step.sources[3]);
    u32* result = wave.row(step.target);
    const Combine combine = atomics[step.detail].combine;
    access.template update<Word>(
        [&](Word old, unsigned lane) { return combine(old, read(data, lane), read(data2, lane)); },
        [&](u64 old, unsigned lane) {
          result[lane] = static_cast<u32>(old);
          if (sizeof(Word) == 8) result[laneCount + lane] = old >> 32;
        });
  }
};

/// `ds_add_u32` with no result, as histograms use it. One host thread runs the whole block.
[[gnu::always_inline]] inline const Step* countInShared(WaveState& wave, const Step& step) {
  const std::span<std::byte> shared = wave.block->shared;
  const u32 *addresses = wave.row(step.sources[0]), *data = wave.row(step.sources[2]);
  const u32 offset = step.offset, end = shared.size() / 4 * 4;
  LaneMask unusual = 0;
  for (unsigned first = 0; first < wave.laneCount; first += chunkLanes) {
    const Chunk places = loadChunk(addresses + first) + offset;
    unusual |= LaneMask{lanesWhere((places >= end) | (places % 4 != 0))} << first;
  }
  if ((unusual & wave.exec()) != 0 || wave.block->observer != nullptr) [[unlikely]]
    return CheckedAccess<Update<u32>>::handler(wave, step);
  forEachLane(wave.exec(),
              [&](unsigned lane) { *reinterpret_cast<u32*>(&shared[addresses[lane] + offset]) += data[lane]; });
  return runNext(wave, step);
}

bool returnsOldValue(const Instruction& instruction) {
  if (instruction.mnemonic.starts_with("ds_")) return contains(instruction.mnemonic, "_rtn_");
  return std::ranges::any_of(instruction.modifiers,
                             [](const auto& modifier) { return modifier.name == "glc" || modifier.name == "sc0"; });
}

void translateAtomic(Emitter& emitter, Instruction& instruction, u32 index) {
  const u32 words = atomics[index].words;
  MemoryOperands memory = takeMemoryOperands(emitter, instruction, returnsOldValue(instruction));
  if (memory.data.empty()) throw NotImplemented{"this form of"};
  Step& step = memory.step;
  step.target = memory.result != nullptr ? emitter.vector(*memory.result, words) : emitter.temporary(words);
  step.sources[2] = emitter.vector(*memory.data.front(), words);
  // The second value is an operand of its own in DS instructions, and follows the first in the others.
  step.sources[3] = memory.data.front()->count == 2 * words ? emitter.word(step.sources[2], words)
                                                            : emitter.vector(*memory.data.back(), words);
  step.detail = index;
  step.run = words == 2 ? CheckedAccess<Update<u64>>::handler : CheckedAccess<Update<u32>>::handler;
  if (instruction.mnemonic == "ds_add_u32") step.run = vectorised<&countInShared>();
  emitter.emit(step);
}

} // namespace

void addAtomicInstructions(InstructionSet& set) {
  for (u32 index = 0; index < std::size(atomics); ++index) {
    const auto translator = [index](Emitter& emitter, Instruction& instruction) {
      translateAtomic(emitter, instruction, index);
    };
    for (const std::string_view name : split(atomics[index].names, ' '))
      set.add(fmt::format("global_atomic_{0} flat_atomic_{0} buffer_atomic_{0}", name), translator);
    for (const std::string_view name : split(atomics[index].sharedNames, ' ')) {
      const std::size_t type = name.rfind('_');
      set.add(fmt::format("ds_{} ds_{}_rtn{}", name, name.substr(0, type), name.substr(type)), translator);
    }
  }
}

} // namespace crosslane::sim::amdgcn
