#include "core/sim/ptx/operations/handler_table.h"

#include <crosslane/ptx_compare.h>

namespace crosslane::sim::nvptx {
namespace {

using namespace ptx;

// These pick an overload.
template <class Result, class T> using OfTwo = Result (*)(Value<T>, Value<T>, Mode);
template <class Result, class T> using WithPredicate = Result (*)(Value<T>, Value<T>, bool, Mode);

template <class D, class T> void addSet(HandlerTable& table) {
  using Result = std::conditional_t<isInteger<D>, Bits<D>, D>;
  table.of<D, T>().template any<OfTwo<Value<Result>, T>{&set<Result, T>}>("set");
  table.of<D, T>().template any<WithPredicate<Value<Result>, T>{&set<Result, T>}>("set");
}

template <class T, Mode relation> bool holds(T a, T b) { return setp<T>(a, b, relation); }

/// The first entry that fits is used, so each relation comes before those that include it.
template <class T, Mode... relations> void addRelations(HandlerTable& table) {
  (table.of<T>().template add<&holds<T, relations>>("setp", relations, inVectors<&holds<T, relations>>()), ...);
}

} // namespace

void addComparisons(HandlerTable& table) {
  forTypes<u32, s32>([&]<class T>() { addRelations<T, lt, eq, gt, le, ge, ne>(table); });
  forTypes<u16, u32, u64, s16, s32, s64, f32, f64>([&]<class T>() {
    table.of<T>().template fast<OfTwo<bool, T>{&setp<T>}, num | ptx::nan>("setp");
    table.of<T>().template fast<&selp<LaneOf<T>>>("selp");
    table.of<T, s32>().template any<&slct<LaneOf<T>, s32>>("slct");
    table.of<T, f32>().template any<&slct<LaneOf<T>, f32>>("slct");
    forTypes<u32, s32, f32, f16, bf16>([&]<class D>() { addSet<D, T>(table); });
  });
  table.of<f32>().fast<OfTwo<bool, f32>{&setp<f32>}, num | ptx::nan | ftz>("setp");
  forTypes<u16, u32, u64, s16, s32, s64, f32, f64, f16, bf16, f16x2, bf16x2>([&]<class T>() {
    table.of<T>().template any<OfTwo<bool, T>{&setp<T>}>("setp").template any<WithPredicate<bool, T>{&setp<T>}>("setp");
  });
  forTypes<f16, bf16>([&]<class T>() {
    forTypes<u16, s16, u32, s32, f16, bf16>([&]<class D>() { addSet<D, T>(table); });
    forTypes<u32, s32, Pair<T>>([&]<class D>() { addSet<D, Pair<T>>(table); });
  });
  forTypes<f32, f64>([&]<class T>() { table.of<T>().template any<&testp<T>>("testp"); });
}

} // namespace crosslane::sim::nvptx
