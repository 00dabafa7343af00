#include "core/sim/ptx/operations/handler_table.h"

#include <crosslane/ptx_bits.h>
#include <crosslane/ptx_integer.h>

namespace crosslane::sim::nvptx {
namespace {

using namespace ptx;

template <auto function, class... Inputs> struct WithCarry {
  static auto result(bool carry, Inputs... inputs) { return function(inputs..., carry); }
  static bool carryOut(bool carry, Inputs... inputs) {
    function(inputs..., carry);
    return carry;
  }
};

template <auto function, class T, class... Others> void addWithCarry(HandlerTable& table, std::string_view name) {
  using Chained = WithCarry<function, T, Others...>;
  table.of<T>().template any<&Chained::result>(name).template any<&Chained::carryOut>(carryOf(name));
}

template <class T> void addCarryChains(HandlerTable& table) {
  addWithCarry<&add_cc<T>, T, T>(table, "add_cc");
  addWithCarry<&addc<T>, T, T>(table, "addc");
  addWithCarry<&addc_cc<T>, T, T>(table, "addc_cc");
  addWithCarry<&sub_cc<T>, T, T>(table, "sub_cc");
  addWithCarry<&subc<T>, T, T>(table, "subc");
  addWithCarry<&subc_cc<T>, T, T>(table, "subc_cc");
  addWithCarry<&mad_lo_cc<T>, T, T, T>(table, "mad_lo_cc");
  addWithCarry<&mad_hi_cc<T>, T, T, T>(table, "mad_hi_cc");
  addWithCarry<&madc_lo<T>, T, T, T>(table, "madc_lo");
  addWithCarry<&madc_hi<T>, T, T, T>(table, "madc_hi");
  addWithCarry<&madc_lo_cc<T>, T, T, T>(table, "madc_lo_cc");
  addWithCarry<&madc_hi_cc<T>, T, T, T>(table, "madc_hi_cc");
}

} // namespace

void addIntegerOperations(HandlerTable& table) {
  forTypes<u16, u32, u64, s16, s32, s64>([&]<class T>() {
    using U = Bits<T>; // Where the sign makes no difference, both types share one handler.
    const auto entries = table.of<T>();
    entries.template fast<&add<U>>("add");
    entries.template fast<&sub<U>>("sub");
    entries.template fast<&mul_lo<U>>("mul_lo");
    entries.template fast<&mad_lo<U>>("mad_lo");
    entries.template fast<&neg<U>>("neg");
    entries.template fast<&min<T>>("min");
    entries.template fast<&max<T>>("max");
    if constexpr (isSigned<T>) entries.template fast<&abs<T>>("abs");
    if constexpr (width<T> == 32)
      entries.template fast<&mul_hi<T>>("mul_hi");
    else
      entries.template any<&mul_hi<T>>("mul_hi");
    entries.template any<&mad_hi<T>>("mad_hi");
    entries.template any<&div<T>>("div");
    entries.template any<&rem<T>>("rem");
    entries.template any<&sad<T>>("sad");
  });
  forTypes<u16, u32, s16, s32>([&]<class T>() {
    table.of<T>().template fast<&mul_wide<T>>("mul_wide").template fast<&mad_wide<T>>("mad_wide");
  });
  forTypes<s32, u16x2, s16x2>([&]<class T>() {
    table.of<T>().template any<&add<T>>("add").template any<&min<T>>("min").template any<&max<T>>("max");
  });
  table.of<s32>().any<&sub<s32>>("sub");
  forTypes<u32, s32>([&]<class T>() {
    table.of<T>().template any<&mul24_lo<T>>("mul24_lo").template any<&mul24_hi<T>>("mul24_hi");
    table.of<T>().template any<&mad24_lo<T>>("mad24_lo").template any<&mad24_hi<T>>("mad24_hi");
    forTypes<u32, s32>([&]<class B>() {
      table.of<T, B>()
          .template any<&dp4a<T, B>>("dp4a")
          .template any<&dp2a_lo<T, B>>("dp2a_lo")
          .template any<&dp2a_hi<T, B>>("dp2a_hi");
    });
  });
  forTypes<u32, u64, s32, s64>([&]<class T>() { addCarryChains<T>(table); });
}

void addBitOperations(HandlerTable& table) {
  forTypes<pred, u16, u32, u64>([&]<class T>() {
    using U = std::conditional_t<width<T> == 64, u64, u32>;
    table.of<T>().template fast<&and_<U>>("and_").template fast<&or_<U>>("or_").template fast<&xor_<U>>("xor_");
    table.of<T>().template fast<&not_<T>>("not_");
  });
  forTypes<u16, u32, u64>(
      [&]<class T>() { table.of<T>().template fast<&shl<T>>("shl").template any<&cnot<T>>("cnot"); });
  forTypes<u16, u32, u64, s16, s32, s64>([&]<class T>() { table.of<T>().template fast<&shr<T>>("shr"); });
  forTypes<u32, u64>([&]<class T>() {
    table.of<T>().template any<&popc<T>>("popc").template any<&clz<T>>("clz");
    table.of<T>().template any<&brev<T>>("brev").template any<&bfi<T>>("bfi");
  });
  forTypes<u32, u64, s32, s64>(
      [&]<class T>() { table.of<T>().template any<&bfind<T>>("bfind").template any<&bfe<T>>("bfe"); });
  forTypes<u32, s32>([&]<class T>() { table.of<T>().template any<&szext<T>>("szext"); });
  table.of<u32>().fast<&shf_l<u32>, wrap | clamp>("shf_l").fast<&shf_r<u32>, wrap | clamp>("shf_r").fast<&prmt<u32>>(
      "prmt");
  table.of<u32>().any<&prmt<u32>>("prmt").any<&lop3<u32>>("lop3").any<&fns<u32>>("fns").any<&bmsk<u32>>("bmsk");
}

} // namespace crosslane::sim::nvptx
