// The scalar ALU. A definition's `bool` parameter is SCC, and so is its flag.
#include "core/sim/amdgcn/decode/emitter.h"
#include "core/sim/amdgcn/instructions/bits.h"

#include <fmt/core.h>

namespace crosslane::sim::amdgcn {
namespace {

template <class Definition, class Result, class... Sources> void computeScalar(WaveState& wave, const Step& step) {
  using Parts = ResultParts<Result>;
  const Result result = [&]<std::size_t... index>(std::index_sequence<index...>) {
    return Definition{}(wave.scalar<Sources>(step.sources[index])...);
  }(std::index_sequence_for<Sources...>());
  if constexpr (Parts::hasValue) wave.setScalar(step.target.offset, Parts::value(result));
  if constexpr (Parts::hasFlag) wave.scalars[Scc] = Parts::flag(result) ? 1 : 0;
}

/// A source that the text does not list is the target.
void translateScalar(Emitter& emitter, Instruction& instruction) {
  const Operation& operation = emitter.set().operation(instruction.mnemonic);
  Step step{.run = operation.handler};
  auto operand = instruction.operands.begin();
  if (operation.result.bytes != 0) step.target = emitter.target(*operand++);
  for (std::size_t i = 0; i < operation.sources.size(); ++i) {
    const ValueType type = operation.sources[i];
    step.sources[i] = type.isBit()                            ? scalarPlace(Scc)
                      : operand == instruction.operands.end() ? step.target
                                                              : emitter.source(*operand++, type);
  }
  emitter.emit(step);
}

class ScalarTable {
public:
  explicit ScalarTable(InstructionSet& set) : set_(set) {}

  template <class Definition> void add(std::string_view names, Definition /*definition*/) {
    set_.addOperation(names, describe(&Definition::operator()));
    set_.add(names, translateScalar);
  }

  /// A logic instruction in both widths, and its forms that work on EXEC.
  template <class Logic> void addLogic(std::initializer_list<std::string_view> names, Logic /*logic*/) {
    for (const std::string_view name : names) {
      addLogicOf<u32, Logic>(name);
      addLogicOf<u64, Logic>(name);
    }
  }

private:
  template <class Definition, class Result, class... Sources>
  static Operation describe(Result (Definition::*)(Sources...) const) {
    return {thenNext<computeScalar<Definition, Result, Sources...>>,
            ResultParts<Result>::type,
            ResultParts<Result>::hasFlag,
            {valueType<Sources>...}};
  }

  template <class T, class Logic, bool savesOld> static void combineWithExec(WaveState& wave, const Step& step) {
    const T old = wave.scalar<T>(Exec);
    const T now = Logic{}(wave.scalar<T>(step.sources[0]), old);
    wave.setScalar(Exec, now);
    wave.setScalar(step.target.offset, savesOld ? old : now);
    wave.scalars[Scc] = now != 0 ? 1 : 0;
  }

  template <class T, class Logic> void addLogicOf(std::string_view name) {
    add(fmt::format("s_{}_b{}", name, bitCount<T>), [](T a, T b) {
      const T value = Logic{}(a, b);
      return Flagged<T>{value, value != 0};
    });
    const auto addExecForm = [&](std::string_view form, Step::Handler handler) {
      set_.add(fmt::format("s_{}_{}_b{}", name, form, bitCount<T>), [=](Emitter& emitter, Instruction& instruction) {
        emitter.emit({.run = handler,
                      .target = emitter.target(instruction.operands[0]),
                      .sources = {emitter.source(instruction.operands[1], valueType<T>)}});
      });
    };
    addExecForm("saveexec", thenNext<combineWithExec<T, Logic, true>>);
    addExecForm("wrexec", thenNext<combineWithExec<T, Logic, false>>);
  }

  InstructionSet& set_;
};

template <class T> Flagged<T> nonZero(T value) { return {value, value != 0}; }

Flagged<i32> signedOverflow(i64 exact) { return {static_cast<i32>(exact), exact != static_cast<i32>(exact)}; }

template <unsigned shift> void addShiftAndAdd(ScalarTable& table) {
  table.add(fmt::format("s_lshl{}_add_u32", shift), [](u32 a, u32 b) {
    const u64 sum = (u64{a} << shift) + b;
    return Flagged<u32>{static_cast<u32>(sum), sum > UINT32_MAX};
  });
}

void addScalarArithmetic(ScalarTable& table) {
  table.add("s_add_u32", [](u32 a, u32 b) { return addWithCarry(a, b, false); });
  table.add("s_addc_u32", [](u32 a, u32 b, bool scc) { return addWithCarry(a, b, scc); });
  table.add("s_sub_u32", [](u32 a, u32 b) { return subtractWithBorrow(a, b, false); });
  table.add("s_subb_u32", [](u32 a, u32 b, bool scc) { return subtractWithBorrow(a, b, scc); });
  table.add("s_add_i32", [](i32 a, i32 b) { return signedOverflow(i64{a} + b); });
  table.add("s_addk_i32", [](i16 k, i32 d) { return signedOverflow(i64{d} + k); });
  table.add("s_sub_i32", [](i32 a, i32 b) { return signedOverflow(i64{a} - b); });
  table.add("s_mul_i32", [](u32 a, u32 b) { return a * b; });
  table.add("s_mulk_i32", [](i16 k, u32 d) { return d * k; });
  table.add("s_mul_hi_u32", [](u32 a, u32 b) { return multiplyHigh(a, b); });
  table.add("s_mul_hi_i32", [](i32 a, i32 b) { return multiplyHigh(a, b); });
  table.add("s_abs_i32", [](u32 a) { return nonZero(static_cast<i32>(a) < 0 ? 0 - a : a); });
  table.add("s_absdiff_i32", [](u32 a, u32 b) { return nonZero(static_cast<i32>(a - b) < 0 ? b - a : a - b); });
  addShiftAndAdd<1>(table);
  addShiftAndAdd<2>(table);
  addShiftAndAdd<3>(table);
  addShiftAndAdd<4>(table);

  table.add("s_movk_i32", [](i16 k) { return i32{k}; });
  table.add("s_cmovk_i32", [](i16 k, i32 d, bool scc) { return scc ? k : d; });
  table.add("s_sext_i32_i8", [](i32 a) { return extractField(a, 0, 8); });
  table.add("s_sext_i32_i16", [](i16 a) { return i32{a}; });
  table.add("s_pack_ll_b32_b16", [](u32 a, u32 b) { return packHalves(a, b); });
  table.add("s_pack_lh_b32_b16", [](u32 a, u32 b) { return packHalves(a, b >> 16); });
  table.add("s_pack_hl_b32_b16", [](u32 a, u32 b) { return packHalves(a >> 16, b); });
  table.add("s_pack_hh_b32_b16", [](u32 a, u32 b) { return packHalves(a >> 16, b >> 16); });
}

/// T is i32 or u32, and Short is the constant of s_cmpk.
template <class T, class Short> void addScalarOrdering(ScalarTable& table, std::string_view type) {
  table.add(fmt::format("s_min_{}", type), [](T a, T b) { return Flagged<T>{a < b ? a : b, a < b}; });
  table.add(fmt::format("s_max_{}", type), [](T a, T b) { return Flagged<T>{a >= b ? a : b, a >= b}; });
  const auto addComparison = [&]<class Compare>(std::string_view name, Compare) {
    table.add(fmt::format("s_cmp_{}_{}", name, type), [](T a, T b) { return Compare{}(a, b); });
    table.add(fmt::format("s_cmpk_{}_{}", name, type), [](T a, Short k) { return Compare{}(a, T{k}); });
  };
  addComparison("eq", std::equal_to());
  addComparison("lg", std::not_equal_to());
  addComparison("lt", std::less());
  addComparison("le", std::less_equal());
  addComparison("gt", std::greater());
  addComparison("ge", std::greater_equal());
}

template <class T> void addScalarBitwise(ScalarTable& table) {
  using Signed = std::make_signed_t<T>;
  const auto sized = [](std::string_view names) { return fmt::format(fmt::runtime(names), bitCount<T>); };
  table.add(sized("s_mov_b{}"), [](T a) { return a; });
  table.add(sized("s_cmov_b{}"), [](T a, T d, bool scc) { return scc ? a : d; });
  table.add(sized("s_cselect_b{}"), [](T a, T b, bool scc) { return scc ? a : b; });
  table.add(sized("s_not_b{}"), [](T a) { return nonZero<T>(~a); });
  table.add(sized("s_lshl_b{}"), [](T a, u32 count) { return nonZero(shiftLeft(a, count)); });
  table.add(sized("s_lshr_b{}"), [](T a, u32 count) { return nonZero(shiftRight(a, count)); });
  table.add(sized("s_ashr_i{}"), [](Signed a, u32 count) { return nonZero(shiftRight(a, count)); });
  table.add(sized("s_bfe_u{}"), [](T a, u32 field) { return nonZero(extractField(a, field, (field >> 16) & 0x7f)); });
  table.add(sized("s_bfe_i{}"),
            [](Signed a, u32 field) { return nonZero(extractField(a, field, (field >> 16) & 0x7f)); });
  table.add(sized("s_bfm_b{}"), [](u32 width, u32 offset) { return fieldMask<T>(width, offset); });
  table.add(sized("s_brev_b{}"), [](T a) { return reverseBits(a); });
  table.add(sized("s_bcnt0_i32_b{}"), [](T a) { return nonZero<i32>(std::popcount<T>(~a)); });
  table.add(sized("s_bcnt1_i32_b{}"), [](T a) { return nonZero<i32>(std::popcount(a)); });
  table.add(sized("s_ff0_i32_b{}"), [](T a) { return firstOneFromBottom<T>(~a); });
  table.add(sized("s_ff1_i32_b{0} s_ctz_i32_b{0}"), [](T a) { return firstOneFromBottom(a); });
  table.add(sized("s_flbit_i32_b{0} s_clz_i32_u{0}"), [](T a) { return firstOneFromTop(a); });
  table.add(sizeof(T) == 4 ? "s_flbit_i32 s_cls_i32" : "s_flbit_i32_i64 s_cls_i32_i64",
            [](Signed a) { return firstUnlikeSign(a); });
  table.add(sized("s_bitset0_b{}"), [](u32 bit, T d) -> T { return d & ~shiftLeft<T>(1, bit); });
  table.add(sized("s_bitset1_b{}"), [](u32 bit, T d) -> T { return d | shiftLeft<T>(1, bit); });
  table.add(sized("s_bitcmp0_b{}"), [](T a, u32 bit) { return (shiftRight(a, bit) & 1) == 0; });
  table.add(sized("s_bitcmp1_b{}"), [](T a, u32 bit) { return (shiftRight(a, bit) & 1) == 1; });
}

/// An index past the registers reads s0, and writes nothing.
template <unsigned words, bool indexesTarget> void moveRelative(WaveState& wave, const Step& step) {
  const u64 indexed = (indexesTarget ? step.target : step.sources[0]).offset + u64{wave.scalar(M0)};
  const bool inside = indexed + words <= Vcc;
  const u64 from = indexesTarget ? step.sources[0].offset : inside ? indexed : 0;
  const u64 to = !indexesTarget ? step.target.offset : inside ? indexed : u64{Discard};
  std::copy_n(wave.scalars + from, words, wave.scalars + to);
}

template <unsigned words, bool indexesTarget> void translateMoveRelative(Emitter& emitter, Instruction& instruction) {
  emitter.emit({.run = thenNext<moveRelative<words, indexesTarget>>,
                .target = emitter.target(instruction.operands[0]),
                .sources = {emitter.source(instruction.operands[1], words == 2 ? valueType<u64> : valueType<u32>)}});
}

} // namespace

void addScalarInstructions(InstructionSet& set) {
  ScalarTable table(set);
  addScalarArithmetic(table);
  addScalarOrdering<i32, i16>(table, "i32");
  addScalarOrdering<u32, u16>(table, "u32");
  table.add("s_cmp_eq_u64", [](u64 a, u64 b) { return a == b; });
  table.add("s_cmp_lg_u64", [](u64 a, u64 b) { return a != b; });
  addScalarBitwise<u32>(table);
  addScalarBitwise<u64>(table);

  table.addLogic({"and"}, [](auto a, auto b) { return a & b; });
  table.addLogic({"or"}, [](auto a, auto b) { return a | b; });
  table.addLogic({"xor"}, [](auto a, auto b) { return a ^ b; });
  table.addLogic({"nand"}, [](auto a, auto b) { return ~(a & b); });
  table.addLogic({"nor"}, [](auto a, auto b) { return ~(a | b); });
  table.addLogic({"xnor"}, [](auto a, auto b) { return ~(a ^ b); });
  table.addLogic({"andn1", "and_not0"}, [](auto a, auto b) { return ~a & b; });
  table.addLogic({"andn2", "and_not1"}, [](auto a, auto b) { return a & ~b; });
  table.addLogic({"orn1", "or_not0"}, [](auto a, auto b) { return ~a | b; });
  table.addLogic({"orn2", "or_not1"}, [](auto a, auto b) { return a | ~b; });

  set.add("s_movrels_b32", translateMoveRelative<1, false>);
  set.add("s_movrels_b64", translateMoveRelative<2, false>);
  set.add("s_movreld_b32", translateMoveRelative<1, true>);
  set.add("s_movreld_b64", translateMoveRelative<2, true>);
}

} // namespace crosslane::sim::amdgcn
