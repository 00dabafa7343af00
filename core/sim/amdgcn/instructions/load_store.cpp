// Loads and stores. Vector ones may be misaligned, as on the hardware under HSA.
#include "core/base/text.h"
#include "core/sim/amdgcn/instructions/move.h"
#include "core/sim/amdgcn/instructions/vector_form.h"

#include <fmt/core.h>

namespace crosslane::sim::amdgcn {
namespace {

/// What one lane moves.
struct Width {
  enum class Part { Whole, Low, High };

  u32 bytes = 4;
  bool isSigned = false;
  /// The d16 forms use one half of a register.
  Part part = Part::Whole;

  u32 words() const { return (bytes + 3) / 4; }
};

template <Access::Kind kind> void emitMove(Emitter& emitter, Step step, Width width) {
  step.detail = width.words();
  step.run = width.bytes == 1   ? Move<kind, u8>::handler(step)
             : width.bytes == 2 ? Move<kind, u16>::handler(step)
                                : Move<kind, u32>::handler(step);
  if (step.addressing != Addressing::Buffer || step.detail == 1) return emitter.emit(step);

  // A buffer checks each word against its size.
  if (!step.sources[0].isScalar) step.sources[0] = emitter.compute("v_mov_b32", {step.sources[0]});
  Place& data = kind == Access::Kind::Load ? step.target : step.sources[2];
  step.detail = 1;
  for (u32 i = 0; i < width.words(); ++i, step.offset += 4, data = emitter.word(data, 1)) emitter.emit(step);
}

void translateLoad(Emitter& emitter, Instruction& instruction, Width width) {
  MemoryOperands memory = takeMemoryOperands(emitter, instruction, true);
  const Place target = emitter.vector(*memory.result, width.words());
  const Place loaded = memory.step.target = width.part == Width::Part::Whole ? target : emitter.temporary();
  emitMove<Access::Kind::Load>(emitter, memory.step, width);
  if (width.isSigned)
    emitter.apply("v_bfe_i32", loaded, {loaded, emitter.constant(0), emitter.constant(8 * width.bytes)});
  if (loaded != target) writeHalf(emitter, target, loaded, width.part == Width::Part::High);
}

void translateStore(Emitter& emitter, Instruction& instruction, Width width) {
  MemoryOperands memory = takeMemoryOperands(emitter, instruction, false);
  if (memory.data.size() != 1) throw NotImplemented{"this form of"};
  const Place data = emitter.vector(*memory.data[0], width.words());
  memory.step.sources[2] = width.part == Width::Part::High ? highHalf(emitter, data) : data;
  emitMove<Access::Kind::Store>(emitter, memory.step, width);
}

/// The DS instructions with two addresses, whose offsets count in `stride` elements.
void translatePair(Emitter& emitter, Instruction& instruction, bool loads, Width width, u32 stride) {
  requireOperands(instruction, loads ? 2 : 3);
  MemoryOperands memory = takeMemoryOperands(emitter, instruction, loads);
  Step step = memory.step;
  const Place target = loads ? emitter.vector(*memory.result, 2 * width.words()) : step.target;
  // The half that overwrites the address goes last.
  const bool backwards = step.sources[0].offset < emitter.word(target, width.words()).offset;
  for (const u32 half : {loads && backwards ? 1 : 0, loads && backwards ? 0 : 1}) {
    step.offset =
        static_cast<i32>(instruction.takeNumber(fmt::format("offset{}", half)).value_or(0) * width.bytes * stride);
    if (loads) {
      step.target = emitter.word(target, half * width.words());
      emitMove<Access::Kind::Load>(emitter, step, width);
    } else {
      step.sources[2] = emitter.vector(*memory.data[half], width.words());
      emitMove<Access::Kind::Store>(emitter, step, width);
    }
  }
}

/// The names of one width: CDNA's and RDNA's, after `global_load_` and its kin or after `ds_read_`.
struct Spelling {
  std::string_view names;
  Width width;
};

constexpr auto lowPart = Width::Part::Low, highPart = Width::Part::High;

constexpr Spelling spellings[] = {
    {"byte ubyte b8 u8", {1}},
    {"sbyte i8", {1, true}},
    {"short ushort b16 u16", {2}},
    {"sshort i16", {2, true}},
    {"dword b32", {4}},
    {"dwordx2 b64", {8}},
    {"dwordx3 b96", {12}},
    {"dwordx4 b128", {16}},
    {"ubyte_d16 d16_u8 u8_d16", {1, false, lowPart}},
    {"ubyte_d16_hi byte_d16_hi d16_hi_u8 d16_hi_b8 u8_d16_hi b8_d16_hi", {1, false, highPart}},
    {"sbyte_d16 d16_i8 i8_d16", {1, true, lowPart}},
    {"sbyte_d16_hi d16_hi_i8 i8_d16_hi", {1, true, highPart}},
    {"short_d16 d16_b16 u16_d16", {2, false, lowPart}},
    {"short_d16_hi d16_hi_b16 u16_d16_hi b16_d16_hi", {2, false, highPart}}};

void addVectorMoves(InstructionSet& set) {
  for (const Spelling& spelling : spellings) {
    const Width width = spelling.width;
    for (const std::string_view name : split(spelling.names, ' ')) {
      set.add(
          fmt::format("global_load_{0} flat_load_{0} scratch_load_{0} buffer_load_{0} ds_read_{0} ds_load_{0}", name),
          [=](Emitter& emitter, Instruction& instruction) { translateLoad(emitter, instruction, width); });
      set.add(fmt::format(
                  "global_store_{0} flat_store_{0} scratch_store_{0} buffer_store_{0} ds_write_{0} ds_store_{0}", name),
              [=](Emitter& emitter, Instruction& instruction) { translateStore(emitter, instruction, width); });
    }
  }
  for (const u32 bytes : {4, 8}) {
    const auto add = [&](std::string_view names, bool loads, u32 stride) {
      set.add(fmt::format(fmt::runtime(names), 8 * bytes), [=](Emitter& emitter, Instruction& instruction) {
        translatePair(emitter, instruction, loads, {bytes}, stride);
      });
    };
    add("ds_read2_b{0} ds_load_2addr_b{0}", true, 1);
    add("ds_read2st64_b{0} ds_load_2addr_stride64_b{0}", true, 64);
    add("ds_write2_b{0} ds_store_2addr_b{0}", false, 1);
    add("ds_write2st64_b{0} ds_store_2addr_stride64_b{0}", false, 64);
  }
}

[[gnu::always_inline]] inline u64 scalarAddress(const WaveState& wave, const Step& step) {
  // The hardware ignores the two low bits.
  return (wave.scalar<u64>(step.sources[0]) + wave.scalar(step.sources[1]) + step.offset) & ~u64{3};
}

/// Compilers widen a load of a byte to its word, and one of three words to four, so that much may lie past the end.
[[gnu::noinline]] void loadScalarsChecked(WaveState& wave, const Step& step) {
  wave.current = &step;
  const u64 address = scalarAddress(wave, step);
  const u32 words = step.detail;
  const Access access{Access::Kind::Load, step.instruction, LaneMask{1} << wave.firstLane(),
                      words == 4 ? 9 : 4 * words - 3};
  const std::byte* bytes = checkScalar(*wave.block, access, address);
  const Allocation& bounds = boundsAt(wave, step, address, false);
  u32 values[16] = {};
  std::memcpy(values, bytes, std::min<u64>(u64{4} * words, bounds.address + bounds.size - address));
  std::copy_n(values, words, wave.scalars + step.target.offset);
}

template <u32 words> const Step* loadScalars(WaveState& wave, const Step& step) {
  const u64 address = scalarAddress(wave, step);
  if (wave.block->observer != nullptr || !wave.block->lastBounds(step.cacheSlot, false).holds(address, 4 * words))
      [[unlikely]]
    return thenNext<loadScalarsChecked>(wave, step);
  std::copy_n(reinterpret_cast<const u32*>(address), words, wave.scalars + step.target.offset);
  return runNext(wave, step);
}

template <u32 words> void addScalarLoad(InstructionSet& set, std::string_view names) {
  set.add(names, [](Emitter& emitter, Instruction& instruction) {
    requireOperands(instruction, 3);
    for (const std::string_view hint : {"glc", "dlc"}) instruction.take(hint);
    const std::vector<Operand>& operands = instruction.operands;
    if (operands[0].count != words) throw NotImplemented{"this form of"};
    const bool immediate = operands[2].kind == Operand::Kind::Integer;
    emitter.emit(
        {.run = loadScalars<words>,
         .target = emitter.target(operands[0]),
         .sources = {emitter.target(operands[1]), immediate ? emitter.constant(0) : emitter.source(operands[2])},
         .offset = static_cast<i32>(operands[2].integer + instruction.takeNumber("offset").value_or(0)),
         .detail = words,
         .cacheSlot = emitter.cacheSlot()});
  });
}

/// There are no caches, but blocks on other host threads must see earlier stores first.
void fence(WaveState& /*wave*/, const Step& /*step*/) { std::atomic_thread_fence(std::memory_order_acq_rel); }

} // namespace

void addMemoryInstructions(InstructionSet& set) {
  addVectorMoves(set);
  addScalarLoad<1>(set, "s_load_dword s_load_b32");
  addScalarLoad<2>(set, "s_load_dwordx2 s_load_b64");
  addScalarLoad<4>(set, "s_load_dwordx4 s_load_b128");
  addScalarLoad<8>(set, "s_load_dwordx8 s_load_b256");
  addScalarLoad<16>(set, "s_load_dwordx16 s_load_b512");
  set.add("buffer_inv buffer_wbl2 buffer_invl2 buffer_wbinvl1 buffer_wbinvl1_vol buffer_gl0_inv buffer_gl1_inv",
          [](Emitter& emitter, Instruction& instruction) {
            instruction.modifiers.clear();
            emitter.emit({.run = thenNext<fence>});
          });
}

} // namespace crosslane::sim::amdgcn
