#pragma once

#include "core/sim/amdgcn/values.h"

namespace crosslane::sim::amdgcn {

/// The 8-bit formats: fp8 is E4M3, and bf8 is E5M2.
enum class ByteFloat : u32 { Fp8, Bf8, Fp8Fnuz, Bf8Fnuz };

/// gfx942 has the FNUZ forms, with no infinity, no -0 and a bias that is greater by one.
constexpr ByteFloat byteFloat(bool bf8, bool fnuz) { return static_cast<ByteFloat>((bf8 ? 1 : 0) + (fnuz ? 2 : 0)); }

f32 fromByteFloat(u8 bits, ByteFloat format);

} // namespace crosslane::sim::amdgcn
