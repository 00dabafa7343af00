#include "core/sim/ptx/warp/special_registers.h"

#include <algorithm>
#include <cstring>

namespace crosslane::sim::nvptx {
namespace {

using Context = const LaunchContext&;

struct Special {
  std::string_view name;
  Wide (*value)(Context context, unsigned thread);
};

template <Wide value> Wide fixed(Context /*context*/, unsigned /*thread*/) { return value; }
template <auto axis> Wide threadIndex(Context context, unsigned thread) {
  return context.launch.block.at(thread).*axis;
}
template <auto size, auto axis> Wide extent(Context context, unsigned /*thread*/) { return context.launch.*size.*axis; }
Wide laneBit(unsigned thread) { return Wide{1} << thread % laneCount; }

/// A launch has no clusters, which is the same as clusters of one block.
constexpr unsigned blockIndexCount = 6;
constexpr Special specials[] = {
    {"%ctaid.x", fixed<0>},
    {"%ctaid.y", fixed<0>},
    {"%ctaid.z", fixed<0>},
    {"%clusterid.x", fixed<0>},
    {"%clusterid.y", fixed<0>},
    {"%clusterid.z", fixed<0>},
    {"%tid.x", threadIndex<&Dim3::x>},
    {"%tid.y", threadIndex<&Dim3::y>},
    {"%tid.z", threadIndex<&Dim3::z>},
    {"%ntid.x", extent<&Launch::block, &Dim3::x>},
    {"%ntid.y", extent<&Launch::block, &Dim3::y>},
    {"%ntid.z", extent<&Launch::block, &Dim3::z>},
    {"%nctaid.x", extent<&Launch::grid, &Dim3::x>},
    {"%nctaid.y", extent<&Launch::grid, &Dim3::y>},
    {"%nctaid.z", extent<&Launch::grid, &Dim3::z>},
    {"%cluster_ctarank", fixed<0>},
    {"%cluster_nctarank", fixed<1>},
    {"%laneid", [](Context, unsigned thread) -> Wide { return thread % laneCount; }},
    {"%warpid", [](Context, unsigned thread) -> Wide { return thread / laneCount; }},
    {"%nwarpid", fixed<64>},
    {"%lanemask_eq", [](Context, unsigned thread) { return laneBit(thread); }},
    {"%lanemask_lt", [](Context, unsigned thread) { return laneBit(thread) - 1; }},
    {"%lanemask_le", [](Context, unsigned thread) { return 2 * laneBit(thread) - 1; }},
    {"%lanemask_ge", [](Context, unsigned thread) { return -laneBit(thread); }},
    {"%lanemask_gt", [](Context, unsigned thread) { return -2 * laneBit(thread); }},
    {"%smid", fixed<0>},
    {"%nsmid", fixed<1>},
    {"%gridid", fixed<1>},
    {"%envreg0", fixed<0>},
    {"%envreg1", [](Context context, unsigned) { return context.gridWorkspace >> 32; }},
    {"%envreg2", [](Context context, unsigned) { return context.gridWorkspace; }},
    {"%envreg3", fixed<0>},
    {"%dynamic_smem_size", [](Context context, unsigned) -> Wide { return context.launch.dynamicSharedBytes; }},
    {"%total_smem_size",
     [](Context context, unsigned) -> Wide {
       return context.code.staticSharedBytes + context.launch.dynamicSharedBytes;
     }},
};

Wide argument(const Constant& constant, const Launch& launch) {
  Wide bits = 0;
  std::memcpy(&bits, &launch.arguments[constant.value], constant.size);
  const unsigned unused = 64 - 8 * constant.size;
  return constant.source == Constant::Source::SignedArgument ? static_cast<std::int64_t>(bits << unused) >> unused
                                                             : bits;
}

} // namespace

std::optional<Constant> specialRegister(std::string_view name) {
  const Special* found = std::ranges::find(specials, name, &Special::name);
  if (found == std::end(specials)) return std::nullopt;
  return Constant{Constant::Source::Special, static_cast<Wide>(found - specials)};
}

std::optional<unsigned> blockIndexAxis(const Constant& constant) {
  if (constant.source != Constant::Source::Special || constant.value >= blockIndexCount) return std::nullopt;
  return constant.value % 3;
}

std::uint64_t valueOf(const Constant& constant, const LaunchContext& context, unsigned threadInBlock) {
  using enum Constant::Source;
  switch (constant.source) {
  case Argument:
  case SignedArgument: return argument(constant, context.launch);
  case ArgumentAddress: return context.argumentAddress + constant.value;
  case DynamicShared: return context.code.staticSharedBytes + constant.value;
  case Special: return specials[constant.value].value(context, threadInBlock);
  case Literal: break;
  }
  return constant.value;
}

} // namespace crosslane::sim::nvptx
