#include "core/sim/ptx/operations/handler_table.h"

#include <crosslane/ptx_video.h>

namespace crosslane::sim::nvptx {
namespace {

using namespace ptx;

template <const auto& function> u32 called(u32 a, u32 b, u32 c, Mode mode) { return function(a, b, c, mode); }

/// Picks the overload that takes c.
template <class A, class B> using WithThreeInputs = u32 (*)(A, B, u32, Mode);

template <class D, class A, class B> void addWithResultType(HandlerTable& table) {
  const auto entries = table.of<D, A, B>();
  entries.template any<&called<vadd<D, A, B>>>("vadd");
  entries.template any<&called<vsub<D, A, B>>>("vsub");
  entries.template any<&called<vabsdiff<D, A, B>>>("vabsdiff");
  entries.template any<&called<vmin<D, A, B>>>("vmin");
  entries.template any<&called<vmax<D, A, B>>>("vmax");
  entries.template any<&called<vadd2<D, A, B>>>("vadd2");
  entries.template any<&called<vsub2<D, A, B>>>("vsub2");
  entries.template any<&called<vavrg2<D, A, B>>>("vavrg2");
  entries.template any<&called<vabsdiff2<D, A, B>>>("vabsdiff2");
  entries.template any<&called<vmin2<D, A, B>>>("vmin2");
  entries.template any<&called<vmax2<D, A, B>>>("vmax2");
  entries.template any<&called<vadd4<D, A, B>>>("vadd4");
  entries.template any<&called<vsub4<D, A, B>>>("vsub4");
  entries.template any<&called<vavrg4<D, A, B>>>("vavrg4");
  entries.template any<&called<vabsdiff4<D, A, B>>>("vabsdiff4");
  entries.template any<&called<vmin4<D, A, B>>>("vmin4");
  entries.template any<&called<vmax4<D, A, B>>>("vmax4");
  entries.template any<WithThreeInputs<A, u32>{&vshl<D, A, B>}>("vshl");
  entries.template any<WithThreeInputs<A, u32>{&vshr<D, A, B>}>("vshr");
  entries.template any<&vmad<D, A, B>>("vmad");
}

} // namespace

void addVideoOperations(HandlerTable& table) {
  forTypes<u32, s32>([&]<class A>() {
    forTypes<u32, s32>([&]<class B>() {
      table.of<A, B>().template any<WithThreeInputs<A, B>{&vset<A, B>}>("vset");
      table.of<A, B>().template any<&vset2<A, B>>("vset2").template any<&vset4<A, B>>("vset4");
      addWithResultType<u32, A, B>(table);
      addWithResultType<s32, A, B>(table);
    });
  });
}

} // namespace crosslane::sim::nvptx
