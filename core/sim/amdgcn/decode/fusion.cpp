#include "core/sim/amdgcn/decode/fusion.h"

namespace crosslane::sim::amdgcn {
namespace {

bool runs(const Emitter& emitter, const Step& step, std::string_view operation) {
  return step.run == emitter.set().operation(operation).handler;
}

/// A 64-bit sum: v_add_co_u32, then v_add_co_ci_u32 on the next registers.
bool fuseSum(const Emitter& emitter, Step& first, const Step& second) {
  if (!runs(emitter, first, "v_add_co_u32") || !runs(emitter, second, "v_add_co_ci_u32+null")) return false;
  if (second.sources[2] != first.flags || second.target != emitter.word(first.target, 1) || first.flags.offset >= Exec)
    return false;
  for (unsigned i = 0; i < 2; ++i) {
    const Place source = second.sources[i];
    const bool written = source == first.target || source == first.flags || source == emitter.word(first.flags, 1);
    if (written || source != emitter.word(first.sources[i], 1)) return false;
  }
  first.run = emitter.set().operation("add_with_low_carry").handler;
  return true;
}

/// An `int` index: v_ashrrev_i32 fills the next register with its sign, and v_lshlrev_b64 scales the pair.
bool fuseIndex(const Emitter& emitter, Step& first, Step& second) {
  if (!runs(emitter, first, "v_ashrrev_i32") || !runs(emitter, second, "v_lshlrev_b64")) return false;
  const Place index = first.sources[1];
  if (!emitter.isConstant(first.sources[0], 31) || second.sources[1] != index ||
      first.target != emitter.word(index, 1) || !second.sources[0].isScalar)
    return false;
  second.run = emitter.set().operation("extend_and_shift").handler;
  if (second.target != index) return false;
  // The sign is overwritten.
  first = second;
  return true;
}

} // namespace

bool fuse(const Emitter& emitter, Step& first, Step& second) {
  return fuseSum(emitter, first, second) || fuseIndex(emitter, first, second);
}

} // namespace crosslane::sim::amdgcn
