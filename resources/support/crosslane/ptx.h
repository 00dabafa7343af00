// SPDX-License-Identifier: 0BSD
// What ported PTX needs besides its instructions: untyped memory, addresses as numbers, and a few registers.
#pragma once

#include "ptx_memory.h"

#include <initializer_list>

#include "ptx_hide_macros.h"

namespace crosslane::ptx {

/// PTX may store a float and load it as an integer. C++ allows that only through types like these.
inline namespace aliasing {
using any_int16_t [[gnu::may_alias]] = s16;
using any_uint16_t [[gnu::may_alias]] = u16;
using any_int [[gnu::may_alias]] = s32;
using any_unsigned [[gnu::may_alias]] = u32;
using any_int64_t [[gnu::may_alias]] = s64;
using any_uint64_t [[gnu::may_alias]] = u64;
using any_uint128_t [[gnu::may_alias]] = __uint128_t;
using any_float [[gnu::may_alias]] = float;
using any_double [[gnu::may_alias]] = double;
} // namespace aliasing

/// A struct that is passed by value, whose fields PTX does not tell.
template <unsigned Size, unsigned Alignment> struct alignas(Alignment) Bytes {
  u8 bytes[Size];
};

/// The place of a text among others, or -1. It picks the C++ for an asm statement whose text a macro builds.
constexpr int index_of(const char* text, std::initializer_list<const char*> choices) {
  int index = 0;
  for (const char* choice : choices) {
    if (__builtin_strcmp(text, choice) == 0) return index;
    ++index;
  }
  return -1;
}

#ifdef __HIP__

/// Moves with one load or store, and may alias anything.
template <class Element, unsigned Length> using Vector [[clang::ext_vector_type(Length)]] = Element;

/// A 64-bit output of an asm statement, which may be an integer or a pointer.
template <class Target> __device__ inline void assign(Target& target, u64 value) { target = (Target)value; }

/// Changes nothing. It keeps clang 22 from moving these values out of an arm that two branches share, and losing them.
template <class... Values> __device__ __forceinline__ void pin(Values&... values) {
  ([](auto& value) CROSSLANE_INLINED { asm("" : "+v"(value)); }(values), ...);
}

/// Always true. As a loop's test and step, it keeps clang 22 from giving the loop several ways back, in which it can
/// mix up the predicates of different rounds.
__device__ __forceinline__ bool pin_loop() {
  asm volatile("");
  return true;
}

/// A lane's registers of a matrix, for the length of one call.
template <class Register, unsigned Count> __device__ inline const Register*
fragment(const Register (&registers)[Count]) {
  return registers;
}

/// Calls the function at an address.
template <class Function, class... Arguments> __device__ inline auto call(u64 address, Arguments... arguments) {
  return reinterpret_cast<Function*>(address)(arguments...);
}

__device__ inline void* shared_memory(u32 address) { return shared_pointer<char>(address); }
__device__ inline void* global_memory(u64 address) { return (void*)(__attribute__((address_space(1))) void*)address; }
__device__ inline void* local_memory(u32 address) {
  return (void*)(__attribute__((address_space(5))) void*)static_cast<std::uintptr_t>(address);
}
__device__ inline u32 local_address(const volatile void* pointer) {
  return static_cast<u32>((std::uintptr_t)(const volatile __attribute__((address_space(5))) void*)pointer);
}

__device__ inline bool is_shared(const void* pointer) { return __builtin_amdgcn_is_shared(pointer); }
__device__ inline bool is_local(const void* pointer) { return __builtin_amdgcn_is_private(pointer); }
__device__ inline bool is_global(const void* pointer) { return !is_shared(pointer) && !is_local(pointer); }

/// Counts within the block. On NVIDIA GPUs it counts within the multiprocessor, and PTX promises neither.
__device__ inline u32 warpid() { return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) / 32; }
__device__ inline u32 nwarpid() { return 64; }
__device__ inline u32 smid() { return __smid(); }
/// PTX promises only that it is above every smid, and __smid() packs at most 10 bits.
__device__ inline u32 nsmid() { return 1024; }

/// The dispatch packet holds the block's whole LDS size at byte 28.
__device__ inline u32 total_smem_size() { return ((const u32*)__builtin_amdgcn_dispatch_ptr())[7]; }
__device__ inline u32 dynamic_smem_size() { return total_smem_size() - __builtin_amdgcn_groupstaticsize(); }

__device__ inline u64 clock64() { return ::clock64(); }
__device__ inline u32 clock() { return static_cast<u32>(clock64()); }
__device__ inline u32 clock_hi() { return clock64() >> 32; }
/// In nanoseconds, where the GPU's steady counter runs at the usual 100 MHz.
__device__ inline u64 globaltimer() { return 10 * ::wall_clock64(); }
__device__ inline u32 globaltimer_lo() { return static_cast<u32>(globaltimer()); }
__device__ inline u32 globaltimer_hi() { return globaltimer() >> 32; }

#endif

} // namespace crosslane::ptx

#include "ptx_restore_macros.h"
