// Instructions that move values between lanes, or between registers chosen at run time.
#include "core/base/text.h"
#include "core/sim/amdgcn/instructions/bits.h"
#include "core/sim/amdgcn/instructions/vector_table.h"
#include "core/sim/pick_lanes.h"

namespace crosslane::sim::amdgcn {
namespace {

using Row = std::array<u32, 64>;

/// In a table of source lanes: the lane has none, or is switched off.
constexpr u32 noLane = 64, maskedLane = 65;

/// What becomes of a lane whose source is inactive or missing.
enum SourceRule : u32 { FetchInactive = 1, ZeroIfInvalid = 2 };

[[gnu::always_inline]] inline void writeRow(WaveState& wave, Place target, const Row& values, LaneMask lanes) {
  for (unsigned first = 0; first < wave.laneCount; first += chunkLanes)
    storeLanes(wave.row(target) + first, loadChunk(&values[first]), lanes >> first);
}

/// Returns the lanes that it wrote.
template <class SourceLane>
[[gnu::always_inline]] inline LaneMask permute(WaveState& wave, const Step& step, u32 rules, SourceLane sourceLane) {
  const LaneMask exec = wave.exec();
  const LaneMask readable = (rules & FetchInactive) != 0 ? ~LaneMask{0} : exec;
  const u32* from = wave.row(step.sources[0]);
  Row values{};
  LaneMask written = exec;
  for (unsigned lane = 0; lane < wave.laneCount; ++lane) {
    const u32 source = sourceLane(lane);
    if (source < noLane && hasLane(readable, source))
      values[lane] = from[source];
    else if (source == maskedLane || (rules & ZeroIfInvalid) == 0)
      written &= ~(LaneMask{1} << lane);
  }
  writeRow(wave, step.target, values, written);
  return written;
}

/// Its flags are the lanes that it wrote.
void permuteByTable(WaveState& wave, const Step& step) {
  const auto sourceLane = [&](unsigned lane) { return wave.scalar(step.sources[1].offset + lane); };
  wave.setMask(step.flags.offset, permute(wave, step, step.detail, sourceLane));
}

template <class SourceLane> Place laneTable(Emitter& emitter, SourceLane sourceLane) {
  std::vector<u32> table(emitter.shape().laneCount);
  for (u32 lane = 0; lane < table.size(); ++lane) table[lane] = sourceLane(lane);
  return emitter.constants(table);
}

/// The lane that each lane reads, if the instruction has a DPP control.
std::function<u32(u32)> takeDppPattern(Instruction& instruction) {
  for (const auto& [name, size] : {std::pair{"quad_perm", 4U}, {"dpp8", 8U}})
    if (const std::vector<unsigned> list = instruction.takeList(name); list.size() == size)
      return [list](u32 lane) { return lane - lane % list.size() + list[lane % list.size()]; };
  if (instruction.take("row_mirror")) return [](u32 lane) { return lane ^ 15; };
  if (instruction.take("row_half_mirror")) return [](u32 lane) { return lane ^ 7; };

  // A row is 16 lanes.
  using Pattern = u32 (*)(u32 lane, u32 n);
  const std::pair<std::string_view, Pattern> patterns[] = {
      {"row_shl", [](u32 lane, u32 n) { return lane % 16 + n < 16 ? lane + n : noLane; }},
      {"row_shr", [](u32 lane, u32 n) { return lane % 16 >= n ? lane - n : noLane; }},
      {"row_ror", [](u32 lane, u32 n) { return lane / 16 * 16 + (lane - n) % 16; }},
      {"row_share", [](u32 lane, u32 n) { return lane / 16 * 16 + n; }},
      {"row_newbcast", [](u32 lane, u32 n) { return lane / 16 * 16 + n; }},
      {"row_xmask", [](u32 lane, u32 n) { return lane ^ n; }},
      {"row_bcast", [](u32 lane, u32 n) { return lane > n ? lane - lane % (n + 1) - 1 : noLane; }},
      {"wave_shl", [](u32 lane, u32) { return lane < 63 ? lane + 1 : noLane; }},
      {"wave_shr", [](u32 lane, u32) { return lane > 0 ? lane - 1 : noLane; }},
      {"wave_rol", [](u32 lane, u32) { return (lane + 1) % 64; }},
      {"wave_ror", [](u32 lane, u32) { return (lane - 1) % 64; }}};
  for (const auto& entry : patterns)
    if (const auto n = instruction.takeNumber(entry.first))
      return [pattern = entry.second, n = static_cast<u32>(*n)](u32 lane) { return pattern(lane, n); };
  return nullptr;
}

void translateSwizzle(Emitter& emitter, Instruction& instruction) {
  instruction.take("offset");
  const u32 pattern = instruction.firstWord() & 0xffff;
  if (pattern >= 0xc000) throw NotImplemented{"the rotate and FFT modes of"};
  const Place table = laneTable(emitter, [&](u32 lane) {
    if (pattern >= 0x8000) return lane / 4 * 4 + extractField(pattern, 2 * (lane % 4), 2);
    return (lane & 32) | ((((lane & pattern) | (pattern >> 5)) ^ (pattern >> 10)) & 31);
  });
  emitter.emit({.run = thenNext<permuteByTable>,
                .target = emitter.vector(instruction.operands[0]),
                .sources = {emitter.vector(instruction.operands[1]), table},
                .detail = ZeroIfInvalid});
}

/// `offset` is 16 where each row reads its neighbour.
void permuteRows(WaveState& wave, const Step& step) {
  const u64 selectors = join(wave.scalar(step.sources[1]), wave.scalar(step.sources[2]));
  permute(wave, step, step.detail,
          [&](u32 lane) -> u32 { return ((lane & 48) ^ step.offset) + extractField(selectors, 4 * (lane % 16), 4); });
}

void translatePermuteRows(Emitter& emitter, Instruction& instruction) {
  const std::vector<Operand>& operands = instruction.operands;
  emitter.emit({.run = thenNext<permuteRows>,
                .target = emitter.vector(operands[0]),
                .sources = {emitter.vector(operands[1]), emitter.source(operands[2]), emitter.source(operands[3])},
                .offset = instruction.mnemonic == "v_permlanex16_b32" ? 16 : 0,
                .detail = instruction.takeBits("op_sel")});
}

void translateSwapHalves(Emitter& emitter, Instruction& instruction) {
  if (emitter.shape().laneCount == 32) return;
  emitter.emit(
      {.run = thenNext<permuteByTable>,
       .target = emitter.vector(instruction.operands[0]),
       .sources = {emitter.vector(instruction.operands[1]), laneTable(emitter, [](u32 lane) { return lane ^ 32; })},
       .detail = FetchInactive});
}

/// The lane that a byte address names. `detail` is how many lanes the instruction reaches across.
[[gnu::always_inline]] inline u32 addressedLane(const u32* addresses, const Step& step, u32 lane) {
  return (lane & ~(step.detail - 1)) | (((addresses[lane] + step.offset) / 4) & (step.detail - 1));
}

/// An inactive lane gives 0.
[[gnu::always_inline]] inline void gatherFromLanes(WaveState& wave, const Step& step) {
  const LaneMask exec = wave.exec();
  const unsigned laneCount = wave.laneCount;
  const u32* addresses = wave.row(step.sources[1]);
  wave.current = &step;
  Row offered;
  for (unsigned first = 0; first < laneCount; first += chunkLanes)
    storeChunk(&offered[first], blend(exec >> first, loadChunk(wave.row(step.sources[0]) + first), Chunk{}));
  if (wave.block->observer != nullptr)
    forEachLane(exec, [&](unsigned lane) {
      if (const u32 source = addressedLane(addresses, step, lane); !hasLane(exec, source))
        offered[source] = wave.block->observer->readInactiveLane(step.instruction, lane, source);
    });
  const u32 reach = step.detail - 1, offset = step.offset;
  Row sources;
  for (unsigned first = 0; first < laneCount; first += chunkLanes)
    storeChunk(&sources[first], (((loadChunk(addresses + first) + offset) / 4) & reach) + (first & ~reach));
  pickLanes(offered.data(), offered.data(), sources.data(), laneCount);
  writeRow(wave, step.target, offered, exec);
}

/// The highest lane wins, and a lane that none writes to gets 0.
void scatterToLanes(WaveState& wave, const Step& step) {
  Row values{};
  forEachLane(wave.exec(), [&](unsigned lane) {
    values[addressedLane(wave.row(step.sources[1]), step, lane)] = wave.row(step.sources[0])[lane];
  });
  writeRow(wave, step.target, values, wave.exec());
}

void addAddressedPermute(InstructionSet& set, std::string_view name, Step::Handler handler) {
  set.add(name, [handler](Emitter& emitter, Instruction& instruction) {
    const std::vector<Operand>& operands = instruction.operands;
    emitter.emit({.run = handler,
                  .target = emitter.vector(operands[0]),
                  .sources = {emitter.vector(operands[2]), emitter.vector(operands[1])},
                  .offset = static_cast<i32>(instruction.takeNumber("offset").value_or(0)),
                  .detail = emitter.shape().architecture.rdna ? 32U : 64U});
  });
}

void readLane(WaveState& wave, const Step& step) {
  wave.setScalar(step.target.offset,
                 wave.laneValue(step.sources[0], wave.scalar(step.sources[1]) & (wave.laneCount - 1)));
}

void readFirstLane(WaveState& wave, const Step& step) {
  wave.setScalar(step.target.offset, wave.laneValue(step.sources[0], wave.firstLane()));
}

void writeLane(WaveState& wave, const Step& step) {
  wave.row(step.target)[wave.scalar(step.sources[1]) & (wave.laneCount - 1)] = wave.scalar(step.sources[0]);
}

/// Adds how many of the mask's bits stand for lower lanes. The mask starts at lane `offset`.
[[gnu::always_inline]] inline void countLowerLanes(WaveState& wave, const Step& step) {
  for (unsigned first = 0; first < wave.laneCount; first += groupLanes) {
    const Group<u32> mask(wave, step.sources[0], first), addend(wave, step.sources[1], first);
    const i32 order = static_cast<i32>(first) - step.offset;
    Group<u32> values;
    for (unsigned lane = 0; lane < groupLanes; ++lane) {
      const u32 lower = order > 0 ? ~0U : order < 0 ? 0 : (1U << lane) - 1;
      values.set(lane, std::popcount(mask[lane] & lower) + addend[lane]);
    }
    values.write(wave, step.target, first, wave.exec() >> first);
  }
}

void addWithPlainOperands(InstructionSet& set, std::string_view name, Step::Handler handler, i32 offset = 0) {
  set.add(name, [=](Emitter& emitter, Instruction& instruction) {
    Step step{.run = handler, .target = emitter.target(instruction.operands[0]), .offset = offset};
    for (std::size_t i = 1; i < instruction.operands.size(); ++i)
      step.sources[i - 1] = emitter.source(instruction.operands[i]);
    emitter.emit(step);
  });
}

/// A move whose source and target are offset by the scalars in sources 1 and 2, under the mask in `detail`. Past the
/// registers, it reads v0 and writes nothing.
void moveIndexed(WaveState& wave, const Step& step) {
  const u64 end = u64{wave.program->vectorRows} * wave.laneCount;
  const auto indexed = [&](Place place, Place index) {
    return place.offset + u64{wave.scalar(index) & step.detail} * wave.laneCount;
  };
  const u64 to = indexed(step.target, step.sources[2]);
  if (to >= end) return;
  Place source = step.sources[0];
  if (const u64 from = indexed(source, step.sources[1]); !source.isScalar)
    source.offset = from < end ? from : Emitter::temporaryRows * wave.laneCount;
  forEachLane(wave.exec(), [&](unsigned lane) { wave.vectors[to + lane] = wave.laneValue(source, lane); });
}

void emitIndexedMove(Emitter& emitter, const Instruction& instruction, Emitter::Indexing indexing, u32 indexMask) {
  const auto index = [&](bool used) { return used ? scalarPlace(M0) : emitter.constant(0); };
  emitter.emit({.run = thenNext<moveIndexed>,
                .target = emitter.vector(instruction.operands[0]),
                .sources = {emitter.source(instruction.operands[1]), index(indexing.source), index(indexing.target)},
                .detail = indexMask});
}

void addIndexedMoves(InstructionSet& set) {
  set.add("v_movrels_b32 v_movreld_b32 v_movrelsd_b32", [](Emitter& emitter, Instruction& instruction) {
    const std::string& name = instruction.mnemonic;
    emitIndexedMove(emitter, instruction, {name != "v_movreld_b32", name != "v_movrels_b32"}, ~0U);
  });
  // CDNA has a mode for it, which compilers switch on just around one move.
  set.add("s_set_gpr_idx_on", [](Emitter& emitter, Instruction& instruction) {
    const std::string& operands = instruction.operands[1].text;
    emitter.indexing = {contains(operands, "SRC0"), contains(operands, "DST")};
    emitter.apply("s_mov_b32", scalarPlace(M0), {emitter.source(instruction.operands[0])});
  });
  set.add("s_set_gpr_idx_off", [](Emitter& emitter, Instruction&) { emitter.indexing = {}; });
  set.add("v_mov_b32", [](Emitter& emitter, Instruction& instruction) {
    if (emitter.indexing.source || emitter.indexing.target)
      emitIndexedMove(emitter, instruction, emitter.indexing, 0xff);
    else
      translateVector(emitter, instruction, {.operation = "v_mov_b32"});
  });
}

void translateSwap(Emitter& emitter, Instruction& instruction) {
  Place values[2];
  for (unsigned i = 0; i < 2; ++i) {
    const Place place = emitter.vector(instruction.operands[i]);
    values[i] = instruction.operands[i].highHalf ? highHalf(emitter, place) : emitter.compute("v_mov_b32", {place});
  }
  for (unsigned i = 0; i < 2; ++i) {
    const Place place = emitter.vector(instruction.operands[i]);
    if (instruction.mnemonic == "v_swap_b16")
      writeHalf(emitter, place, values[1 - i], instruction.operands[i].highHalf);
    else
      emitter.apply("v_mov_b32", place, {values[1 - i]});
  }
}

} // namespace

std::optional<Place> applyDpp(Emitter& emitter, Instruction& instruction, Place source, unsigned words) {
  if (instruction.modifiers.empty()) return std::nullopt;
  const std::function<u32(u32)> pattern = takeDppPattern(instruction);
  if (!pattern) return std::nullopt;
  // DPP8 has no masks, and always gives 0 for an inactive lane.
  const std::optional<i64> rows = instruction.takeNumber("row_mask");
  const i64 banks = instruction.takeNumber("bank_mask").value_or(15);
  const u32 rules =
      (instruction.take("fi") ? FetchInactive : 0U) | (instruction.take("bound_ctrl") || !rows ? ZeroIfInvalid : 0U);
  const Place table = laneTable(emitter, [&](u32 lane) {
    return hasBit(rows.value_or(15), lane / 16) && hasBit(banks, lane / 4 % 4) ? pattern(lane) : maskedLane;
  });

  const Place moved = emitter.temporary(words);
  emitter.apply("s_mov_b64", scalarPlace(Held), {scalarPlace(Exec)});
  for (unsigned i = 0; i < words; ++i)
    emitter.emit({.run = thenNext<permuteByTable>,
                  .target = emitter.word(moved, i),
                  .flags = scalarPlace(i + 1 == words ? u32{Exec} : u32{Discard}),
                  .sources = {emitter.word(source, i), table},
                  .detail = rules});
  return moved;
}

void addCrossLaneInstructions(InstructionSet& set) {
  addWithPlainOperands(set, "v_readlane_b32", thenNext<readLane>);
  addWithPlainOperands(set, "v_readfirstlane_b32", thenNext<readFirstLane>);
  addWithPlainOperands(set, "v_writelane_b32", thenNext<writeLane>);
  addWithPlainOperands(set, "v_mbcnt_lo_u32_b32", vectorised<&thenNext<countLowerLanes>>(), 0);
  addWithPlainOperands(set, "v_mbcnt_hi_u32_b32", vectorised<&thenNext<countLowerLanes>>(), 32);
  addAddressedPermute(set, "ds_bpermute_b32", vectorised<&thenNext<gatherFromLanes>>());
  addAddressedPermute(set, "ds_permute_b32", thenNext<scatterToLanes>);
  set.add("ds_swizzle_b32", translateSwizzle);
  set.add("v_permlane16_b32 v_permlanex16_b32", translatePermuteRows);
  set.add("v_permlane64_b32", translateSwapHalves);
  set.add("v_swap_b32 v_swap_b16", translateSwap);
  addIndexedMoves(set);
}

} // namespace crosslane::sim::amdgcn
