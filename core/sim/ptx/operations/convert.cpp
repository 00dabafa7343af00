#include "core/sim/ptx/operations/handler_table.h"

#include <crosslane/ptx_convert.h>

namespace crosslane::sim::nvptx {
namespace {

using namespace ptx;

// These pick an overload.
template <class D, class S> constexpr Value<D> (*convertOne)(Value<S>, Mode) = &cvt<D, S>;
template <class D, class S> constexpr Value<D> (*convertTwo)(Value<S>, Value<S>, Mode) = &cvt<D, S>;

template <class D, class S, std::uint64_t modes = 0> void addFastConversion(HandlerTable& table) {
  table.of<D, S>().template fast<convertOne<D, S>, modes>("cvt");
}
template <class D, class S> void addAny(HandlerTable& table) { table.of<D, S>().template any<convertOne<D, S>>("cvt"); }

void addCommonConversions(HandlerTable& table) {
  forTypes<u32, s32>([&]<class T>() {
    addFastConversion<f32, T, rn>(table);
    addFastConversion<f64, T, rn>(table);
    addFastConversion<T, f32, rzi | rni | ftz>(table);
  });
  addFastConversion<s32, f64, rzi | rni>(table);
  addFastConversion<u64, u32>(table);
  addFastConversion<s64, s32>(table);
  addFastConversion<u32, u64>(table);
  addFastConversion<u16, u32>(table);
  addFastConversion<u32, u16>(table);
  addFastConversion<s32, s16>(table);
  addFastConversion<f32, f32, rzi | rni | rmi | rpi | sat | ftz>(table);
  addFastConversion<f64, f32>(table);
  addFastConversion<f32, f64, rn>(table);
  addFastConversion<f32, f16>(table);
  addFastConversion<f16, f32, rn>(table);
}

} // namespace

void addConversions(HandlerTable& table) {
  addCommonConversions(table);
  forTypes<u8, u16, u32, u64, s8, s16, s32, s64, f16, bf16, f32, f64>([&]<class D>() {
    forTypes<u8, u16, u32, u64, s8, s16, s32, s64, f16, bf16, f32, f64>([&]<class S>() { addAny<D, S>(table); });
  });
  addAny<tf32, f32>(table);
  forTypes<f16x2, bf16x2, e4m3x2, e5m2x2>(
      [&]<class D>() { table.of<D, f32>().template any<convertTwo<D, f32>>("cvt"); });
  forTypes<e4m3x2, e5m2x2>([&]<class T>() {
    addAny<T, f16x2>(table);
    addAny<f16x2, T>(table);
  });
  forTypes<u16, s16>([&]<class D>() { table.of<D, s32>().template any<&cvt_pack<D, s32>>("cvt_pack"); });
  forTypes<u2, s2, u4, s4, u8, s8>(
      [&]<class D>() { table.of<D, s32, u32>().template any<&cvt_pack<D, s32, u32>>("cvt_pack"); });
}

} // namespace crosslane::sim::nvptx
