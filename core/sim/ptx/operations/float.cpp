#include "core/sim/ptx/operations/handler_table.h"
#include "core/sim/ptx/operations/operations.h"

#include <crosslane/ptx_float.h>

namespace crosslane::sim::nvptx {
namespace {

using namespace ptx;

template <class T, std::uint64_t modes> void addFast(HandlerTable& table) {
  const auto entries = table.of<T>();
  entries.template fast<&add<T>, modes | rn>("add");
  entries.template fast<&sub<T>, modes | rn>("sub");
  entries.template fast<&mul<T>, modes | rn>("mul");
  entries.template fast<&fma<T>, modes | rn>("fma");
  entries.template fast<&div<T>, modes | rn | full | approx>("div");
  entries.template fast<&rcp<T>, modes | rn | approx>("rcp");
  entries.template fast<&sqrt<T>, modes | rn | approx>("sqrt");
  entries.template fast<&abs<T>, modes>("abs");
  entries.template fast<&neg<T>, modes>("neg");
  entries.template fast<&min<T>, modes>("min");
  entries.template fast<&max<T>, modes>("max");
}

template <class T, bool fuses> [[gnu::always_inline]] inline T productPlus(T a, T b, T c, Mode mode) {
  a = has(mode, negate_product) ? -a : a;
  c = has(mode, negate_c) ? -c : c;
  return fuses ? fma<T>(a, b, c, mode) : add<T>(mul<T>(a, b, mode), c, mode);
}

constexpr Mode fusedModes = ftz | negate_product | negate_c;

template <class T> void runMultiplyAdd(Warp& warp, const Op& op, Lanes lanes) {
  if (!warp.launch().fuseMultiplyAdd)
    return Lanewise<&productPlus<T, false>>::template allAtOnce<fusedModes>(warp, op, lanes);
  Lanewise<&productPlus<T, true>>::template allAtOnce<fusedModes>(warp, op, lanes);
}

} // namespace

void addFloatOperations(HandlerTable& table) {
  addFast<f32, none>(table);
  addFast<f32, ftz>(table);
  addFast<f64, none>(table);
  table.of<f32>().fast<&rsqrt<f32>, approx | ftz>("rsqrt");
  forTypes<f32, f64, f16, f16x2, bf16, bf16x2>([&]<class T>() {
    const auto entries = table.of<T>();
    entries.template any<&add<T>>("add")
        .template any<&sub<T>>("sub")
        .template any<&mul<T>>("mul")
        .template any<&fma<T>>("fma");
    entries.template any<&abs<T>>("abs")
        .template any<&neg<T>>("neg")
        .template any<&min<T>>("min")
        .template any<&max<T>>("max");
  });
  forTypes<f32, f64>([&]<class T>() {
    const auto entries = table.of<T>();
    entries.template any<&fma<T>>("mad").template any<&div<T>>("div").template any<&copysign<T>>("copysign");
    entries.template any<&rcp<T>>("rcp").template any<&sqrt<T>>("sqrt").template any<&rsqrt<T>>("rsqrt");
  });
  table.of<f32>().any<&sin<f32>>("sin").any<&cos<f32>>("cos").any<&lg2<f32>>("lg2");
  forTypes<f32, f16, f16x2, bf16, bf16x2>(
      [&]<class T>() { table.of<T>().template any<&ex2<T>>("ex2").template any<&tanh<T>>("tanh"); });
}

Handler multiplyAdd(unsigned bits) {
  return bits == 32 ? vectorised<&runMultiplyAdd<f32>>() : vectorised<&runMultiplyAdd<f64>>();
}

} // namespace crosslane::sim::nvptx
