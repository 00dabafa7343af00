// Vector integer and bit instructions.
#include "core/sim/amdgcn/instructions/bits.h"
#include "core/sim/amdgcn/instructions/vector_table.h"

#include <algorithm>
#include <limits>

namespace crosslane::sim::amdgcn {
namespace {

template <class T> T saturate(i64 exact) {
  return static_cast<T>(std::clamp<i64>(exact, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

u32 low24(u32 value) { return value & 0xffffff; }
i32 low24(i32 value) { return extractField(value, 0, 24); }

template <class T> T middle(T a, T b, T c) { return std::max(std::min(a, b), std::min(std::max(a, b), c)); }

u32 difference(u32 a, u32 b) { return a > b ? a - b : b - a; }

/// The sum of `combine` over the unsigned fields of `width` bits in a and b.
template <u32 width, class Combine> u32 sumOverFields(u32 a, u32 b, Combine combine) {
  u32 sum = 0;
  for (u32 at = 0; at < 32; at += width) sum += combine(extractField(a, at, width), extractField(b, at, width));
  return sum;
}

u32 permuteBytes(u32 high, u32 low, u32 selectors) {
  u32 result = 0;
  for (u32 at = 0; at < 32; at += 8) {
    const u32 selector = extractField(selectors, at, 8);
    const u32 byte = extractField((selector & 4) != 0 ? high : low, 8 * selector, 8);
    // 8 to 11 repeat the sign of byte 1, 3, 5 or 7.
    const u32 sign = extractField((selector & 2) != 0 ? high : low, 16 * selector + 15, 1);
    result |= (selector < 8 ? byte : selector < 12 ? sign * 0xff : selector == 12 ? 0 : 0xff) << at;
  }
  return result;
}

Words wideSum(Words a, Words b) {
  const Flagged<u32> lowSum = addWithCarry(a.low, b.low, false);
  return {lowSum.value, a.high + b.high + (lowSum.flag ? 1 : 0)};
}

Words shiftedLeft(Words a, u32 count) {
  const u32 lowWord = shiftLeft(a.low, count), crossing = shiftRight(a.low >> 1, ~count);
  return {(count & 32) != 0 ? 0 : lowWord, (count & 32) != 0 ? lowWord : shiftLeft(a.high, count) | crossing};
}

template <class T> Words wideProduct(T a, T b) { return {toBits(a) * toBits(b), toBits(multiplyHigh(a, b))}; }

void addMoves(VectorTable& table) {
  table.add("v_mov_b32 v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32", [](u32 a) { return a; });
  table.add("v_mov_b64", [](Words a) { return a; });
  table.addRare("v_mov_b16", [](u16 a) { return a; });
  table.add("v_cndmask_b32", [](u32 a, u32 b, bool mask) { return mask ? b : a; });
  table.add("v_cndmask_b16", [](u16 a, u16 b, bool mask) { return mask ? b : a; });

  table.add("replace_low_half", [](u32 word, u16 half) { return packHalves(half, word >> 16); });
  table.add("replace_high_half", [](u32 word, u16 half) { return packHalves(word, half); });
  table.add("clear_and_flip_b32", [](u32 a, u32 clear, u32 flip) { return (a & ~clear) ^ flip; });
  table.add("clear_and_flip_high_word",
            [](Words a, u32 clear, u32 flip) { return Words{a.low, (a.high & ~clear) ^ flip}; });
}

void addSums(VectorTable& table) {
  table.add("v_add_u32 v_add_nc_u32 v_add_i32 v_add_nc_i32", [](u32 a, u32 b) { return a + b; });
  table.add("v_sub_u32 v_sub_nc_u32 v_sub_i32 v_sub_nc_i32", [](u32 a, u32 b) { return a - b; });
  table.addReversed("v_subrev_u32 v_subrev_nc_u32", "v_sub_u32");
  table.add("v_add3_u32", [](u32 a, u32 b, u32 c) { return a + b + c; });
  table.add("v_lshl_add_u32", [](u32 a, u32 count, u32 c) { return shiftLeft(a, count) + c; });
  table.add("v_lshl_add_u64", [](Words a, u32 count, Words c) { return wideSum(shiftedLeft(a, count & 7), c); });
  table.add("v_add_lshl_u32", [](u32 a, u32 b, u32 count) { return shiftLeft(a + b, count); });
  table.add("v_xad_u32", [](u32 a, u32 b, u32 c) { return (a ^ b) + c; });

  table.add("v_add_co_u32", [](u32 a, u32 b) { return addWithCarry(a, b, false); });
  table.add("v_sub_co_u32", [](u32 a, u32 b) { return subtractWithBorrow(a, b, false); });
  table.add("v_addc_co_u32 v_add_co_ci_u32", [](u32 a, u32 b, bool carry) { return addWithCarry(a, b, carry); });
  table.add("v_subb_co_u32 v_sub_co_ci_u32",
            [](u32 a, u32 b, bool borrow) { return subtractWithBorrow(a, b, borrow); });
  table.add("v_add_co_ci_u32+null", [](u32 a, u32 b, bool carry) { return addWithCarry(a, b, carry).value; });
  // Two instructions in one step: see fusion.cpp.
  table.add("add_with_low_carry",
            [](Words a, Words b) { return Flagged<Words>{wideSum(a, b), a.low + b.low < a.low}; });
  table.add("extend_and_shift", [](u32 count, i32 a) { return shiftedLeft({toBits(a), toBits(a >> 31)}, count); });
  table.addReversed("v_subrev_co_u32", "v_sub_co_u32");
  table.addReversed("v_subbrev_co_u32 v_subrev_co_ci_u32", "v_subb_co_u32");

  table.addRare("v_lerp_u8", [](u32 a, u32 b, u32 c) {
    u32 means = 0;
    for (u32 at = 0; at < 32; at += 8)
      means |= (extractField(a, at, 8) + extractField(b, at, 8) + extractField(c, at, 1)) >> 1 << at;
    return means;
  });
  table.addRare("v_sad_u32", [](u32 a, u32 b, u32 c) { return difference(a, b) + c; });
  table.addRare("v_sad_u16", [](u32 a, u32 b, u32 c) { return sumOverFields<16>(a, b, difference) + c; });
  table.addRare("v_sad_u8", [](u32 a, u32 b, u32 c) { return sumOverFields<8>(a, b, difference) + c; });
  table.addRare("v_sad_hi_u8", [](u32 a, u32 b, u32 c) { return (sumOverFields<8>(a, b, difference) << 16) + c; });
  table.addRare("v_msad_u8", [](u32 a, u32 b, u32 c) {
    return sumOverFields<8>(a, b, [](u32 x, u32 y) { return y == 0 ? 0 : difference(x, y); }) + c;
  });
}

void addProducts(VectorTable& table) {
  table.add("v_mul_lo_u32", [](u32 a, u32 b) { return a * b; });
  table.add("v_mul_hi_u32", [](u32 a, u32 b) { return multiplyHigh(a, b); });
  table.add("v_mul_hi_i32", [](i32 a, i32 b) { return multiplyHigh(a, b); });
  table.add("v_mul_u32_u24", [](u32 a, u32 b) { return low24(a) * low24(b); });
  table.add("v_mul_i32_i24", [](i32 a, i32 b) { return toBits(low24(a)) * toBits(low24(b)); });
  table.addRare("v_mul_hi_u32_u24", [](u32 a, u32 b) { return multiplyHigh(low24(a), low24(b)); });
  table.addRare("v_mul_hi_i32_i24", [](i32 a, i32 b) { return multiplyHigh(low24(a), low24(b)); });
  table.add("v_mad_u32_u24", [](u32 a, u32 b, u32 c) { return low24(a) * low24(b) + c; });
  table.add("v_mad_i32_i24", [](i32 a, i32 b, u32 c) { return toBits(low24(a)) * toBits(low24(b)) + c; });
  table.addRare("v_mad_u32_u16", [](u16 a, u16 b, u32 c) { return u32{a} * b + c; });
  table.addRare("v_mad_i32_i16", [](i16 a, i16 b, u32 c) { return a * b + c; });
  table.add("v_mad_u64_u32+null", [](u32 a, u32 b, Words c) { return wideSum(wideProduct(a, b), c); });
  table.add("v_mad_i64_i32+null", [](i32 a, i32 b, Words c) { return wideSum(wideProduct(a, b), c); });
  // The flag is bit 64 of the exact result.
  table.add("v_mad_u64_u32", [](u32 a, u32 b, u64 c) {
    const u64 sum = u64{a} * b + c;
    return Flagged<u64>{sum, sum < c};
  });
  table.add("v_mad_i64_i32", [](i32 a, i32 b, i64 c) {
    const i64 product = i64{a} * b;
    const auto sum = static_cast<i64>(toBits(product) + toBits(c));
    return Flagged<i64>{sum, ((product ^ c) < 0 ? sum : c) < 0};
  });
}

void addBitwise(VectorTable& table) {
  table.add("v_and_b32", [](u32 a, u32 b) { return a & b; });
  table.add("v_or_b32", [](u32 a, u32 b) { return a | b; });
  table.add("v_xor_b32", [](u32 a, u32 b) { return a ^ b; });
  table.addRare("v_xnor_b32", [](u32 a, u32 b) { return ~(a ^ b); });
  table.add("v_not_b32", [](u32 a) { return ~a; });
  table.add("v_or3_b32", [](u32 a, u32 b, u32 c) { return a | b | c; });
  table.add("v_xor3_b32", [](u32 a, u32 b, u32 c) { return a ^ b ^ c; });
  table.add("v_and_or_b32", [](u32 a, u32 b, u32 c) { return (a & b) | c; });
  table.add("v_lshl_or_b32", [](u32 a, u32 count, u32 c) { return shiftLeft(a, count) | c; });

  table.add("v_lshlrev_b32", [](u32 count, u32 a) { return shiftLeft(a, count); });
  table.add("v_lshrrev_b32", [](u32 count, u32 a) { return shiftRight(a, count); });
  table.add("v_ashrrev_i32", [](u32 count, i32 a) { return shiftRight(a, count); });
  table.add("v_lshlrev_b64", [](u32 count, Words a) { return shiftedLeft(a, count); });
  table.add("v_lshrrev_b64", [](u32 count, u64 a) { return shiftRight(a, count); });
  table.add("v_ashrrev_i64", [](u32 count, i64 a) { return shiftRight(a, count); });
  table.add("v_alignbit_b32", [](u32 high, u32 low, u32 count) -> u32 { return join(low, high) >> (count & 31); });
  table.addRare("v_alignbyte_b32",
                [](u32 high, u32 low, u32 count) -> u32 { return join(low, high) >> (8 * (count & 3)); });

  table.add("v_bfe_u32", [](u32 a, u32 offset, u32 width) { return shiftRight(a, offset) & fieldMask<u32>(width, 0); });
  table.add("v_bfe_i32", [](i32 a, u32 offset, u32 width) { return extractField(a, offset, width & 31); });
  table.add("v_bfi_b32", [](u32 mask, u32 a, u32 b) { return (mask & a) | (~mask & b); });
  table.addRare("v_bfm_b32", [](u32 width, u32 offset) { return fieldMask<u32>(width, offset); });
  table.add("v_bfrev_b32", [](u32 a) { return reverseBits(a); });
  table.add("v_perm_b32", [](u32 a, u32 b, u32 selectors) { return permuteBytes(a, b, selectors); });
  table.add("v_bcnt_u32_b32", [](u32 a, u32 b) { return std::popcount(a) + b; });
  table.add("v_ffbh_u32 v_clz_i32_u32", [](u32 a) { return firstOneFromTop(a); });
  table.addRare("v_ffbl_b32 v_ctz_i32_b32", [](u32 a) { return firstOneFromBottom(a); });
  table.addRare("v_ffbh_i32 v_cls_i32", [](i32 a) { return firstUnlikeSign(a); });
}

void addShort(VectorTable& table) {
  table.add("v_add_u16 v_add_nc_u16 v_add_i16 v_add_nc_i16", [](u16 a, u16 b) -> u16 { return a + b; });
  table.addRare("v_sub_u16 v_sub_nc_u16 v_sub_i16 v_sub_nc_i16", [](u16 a, u16 b) -> u16 { return a - b; });
  table.addReversed("v_subrev_u16", "v_sub_u16");
  table.addRare("v_mul_lo_u16", [](u16 a, u16 b) -> u16 { return u32{a} * b; });
  table.addRare("v_mad_u16 v_mad_i16", [](u16 a, u16 b, u16 c) -> u16 { return u32{a} * b + c; });
  // It clears the high half, as the 16-bit instructions before it did.
  table.addRare("v_mad_legacy_u16 v_mad_legacy_i16", [](u16 a, u16 b, u16 c) { return (u32{a} * b + c) & 0xffff; });
  table.add("v_lshlrev_b16", [](u16 count, u16 a) { return shiftLeft(a, count); });
  table.add("v_lshrrev_b16", [](u16 count, u16 a) { return shiftRight(a, count); });
  table.addRare("v_ashrrev_i16", [](u16 count, i16 a) { return shiftRight(a, count); });
  table.addRare("v_and_b16", [](u16 a, u16 b) -> u16 { return a & b; });
  table.addRare("v_or_b16", [](u16 a, u16 b) -> u16 { return a | b; });
  table.addRare("v_xor_b16", [](u16 a, u16 b) -> u16 { return a ^ b; });
  table.addRare("v_not_b16", [](u16 a) -> u16 { return ~a; });

  table.addRare("v_cvt_i32_i16", [](i16 a) { return i32{a}; });
  table.addRare("v_cvt_u32_u16", [](u16 a) { return u32{a}; });
  table.addRare("v_cvt_pk_u16_u32", [](u32 a, u32 b) { return packHalves(saturate<u16>(a), saturate<u16>(b)); });
  table.addRare("v_cvt_pk_i16_i32", [](i32 a, i32 b) { return packHalves(saturate<i16>(a), saturate<i16>(b)); });
  table.addRare("v_sat_pk_u8_i16",
                [](i32 a) -> u16 { return saturate<u8>(a >> 16) << 8 | saturate<u8>(fromBits<i16>(a)); });
  table.addRare("v_ashr_pk_i8_i32", [](i32 a, i32 b, u32 count) -> u16 {
    return static_cast<u8>(saturate<i8>(shiftRight(b, count))) << 8 |
           static_cast<u8>(saturate<i8>(shiftRight(a, count)));
  });
  table.addRare("v_ashr_pk_u8_i32", [](i32 a, i32 b, u32 count) -> u16 {
    return saturate<u8>(shiftRight(b, count)) << 8 | saturate<u8>(shiftRight(a, count));
  });
}

/// The instructions for which it matters whether T is signed.
template <class T> void addOrdered(VectorTable table) {
  constexpr bool common = sizeof(T) == 4;
  table.addAs<common>("v_min_{}", [](T a, T b) { return std::min(a, b); });
  table.addAs<common>("v_max_{}", [](T a, T b) { return std::max(a, b); });
  table.addAs<common>("v_min3_{}", [](T a, T b, T c) { return std::min(std::min(a, b), c); });
  table.addAs<common>("v_max3_{}", [](T a, T b, T c) { return std::max(std::max(a, b), c); });
  table.addRare("v_med3_{}", [](T a, T b, T c) { return middle(a, b, c); });
  table.addRare("v_add_{}+clamp v_add_nc_{}+clamp", [](T a, T b) { return saturate<T>(i64{a} + b); });
  table.addRare("v_sub_{}+clamp v_sub_nc_{}+clamp", [](T a, T b) { return saturate<T>(i64{a} - b); });
  if constexpr (common) {
    table.addRare("v_minmax_{}", [](T a, T b, T c) { return std::max(std::min(a, b), c); });
    table.addRare("v_maxmin_{}", [](T a, T b, T c) { return std::min(std::max(a, b), c); });
  } else {
    table.addRare("v_mad_{}+clamp", [](T a, T b, T c) { return saturate<T>(i64{a} * b + c); });
  }
}

/// The fields of `width` bits in an A and a B, multiplied in pairs and added to c.
template <class A, class B, u32 width> void addDotProduct(InstructionSet& set, const std::string& names) {
  using Sum = std::conditional_t<std::is_signed_v<A> || std::is_signed_v<B>, i32, u32>;
  static constexpr auto exact = [](A a, B b, Sum c) {
    i64 sum = c;
    for (u32 at = 0; at < 32; at += width) sum += i64{extractField(a, at, width)} * extractField(b, at, width);
    return sum;
  };
  VectorTable table(set);
  table.addRare(names, [](A a, B b, Sum c) { return static_cast<Sum>(exact(a, b, c)); });
  table.addRare(names + "+clamp", [](A a, B b, Sum c) { return saturate<Sum>(exact(a, b, c)); });
}

/// RDNA's form, in which `neg_lo` says which sources are signed.
template <u32 width> void addMixedDotProduct(InstructionSet& set, const std::string& stem, const std::string& bits) {
  addDotProduct<u32, u32, width>(set, stem + "_u32_u" + bits);
  addDotProduct<i32, i32, width>(set, stem + "c_i32_i" + bits + " " + stem + "_i32_i" + bits);
  addDotProduct<i32, u32, width>(set, "mixed_" + stem);
  set.add(stem + "_i32_iu" + bits, [=](Emitter& emitter, Instruction& instruction) {
    const unsigned signs = instruction.takeBits("neg_lo");
    if (signs == 0 && instruction.take("clamp")) throw NotImplemented{"the modifier clamp of"};
    const std::string operations[] = {stem + "_u32_u" + bits, "mixed_" + stem, "mixed_" + stem, stem + "_i32_i" + bits};
    translateVector(emitter, instruction, {.operation = operations[signs & 3], .reversed = signs == 2});
  });
}

/// Bit (a b c) of the table, for each bit of the sources.
template <class T> void addTruthTable(InstructionSet& set, std::string_view name) {
  VectorTable(set).addAs<sizeof(T) == 4>(name, [](T a, T b, T c, u32 truth) {
    T result = 0;
    for (u32 row = 0; row < 8; ++row)
      if (hasBit(truth, row))
        result |= (hasBit(row, 2) ? a : ~a) & (hasBit(row, 1) ? b : ~b) & (hasBit(row, 0) ? c : ~c);
    return result;
  });
  set.add(name, [](Emitter& emitter, Instruction& instruction) {
    instruction.operands.push_back(
        {.kind = Operand::Kind::Integer, .integer = instruction.takeNumber("bitop3").value_or(0)});
    translateVector(emitter, instruction, {.operation = instruction.mnemonic});
  });
}

} // namespace

void addIntegerInstructions(InstructionSet& set) {
  VectorTable table(set);
  addMoves(table);
  addSums(table);
  addProducts(table);
  addBitwise(table);
  addShort(table);
  addOrdered<i32>(VectorTable(set, "i32"));
  addOrdered<u32>(VectorTable(set, "u32"));
  addOrdered<i16>(VectorTable(set, "i16"));
  addOrdered<u16>(VectorTable(set, "u16"));
  addDotProduct<i32, i32, 16>(set, "v_dot2c_i32_i16 v_dot2_i32_i16");
  addDotProduct<u32, u32, 16>(set, "v_dot2_u32_u16");
  addMixedDotProduct<8>(set, "v_dot4", "8");
  addMixedDotProduct<4>(set, "v_dot8", "4");
  addTruthTable<u32>(set, "v_bitop3_b32");
  addTruthTable<u16>(set, "v_bitop3_b16");
}

} // namespace crosslane::sim::amdgcn
