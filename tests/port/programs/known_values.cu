// Constructs that HIP compiles with another meaning, or not at all. Each value comes from the C++ standard, IEEE 754,
// or the manuals of CUDA and PTX.
#include <cuComplex.h>
#include <cuda/std/limits>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>

#define EXPECT(...) (void)((__VA_ARGS__) ? 0 : printf("line %d is wrong\n", __LINE__))
#define TO_BYTE(value) (unsigned char)(value)
#define LOW_BITS(count) ((1u << (count)) - 1)

#if !__has_include(<cuda_fp8.h>) || !__has_include(<cuda/std/array>) || !defined(__CUDA_BF16_TYPES_EXIST__)
#error "a test of CUDA's headers took the other branch"
#endif

using Byte = unsigned char;

struct Colour {
  float red;
};

__device__ Byte toByte(float level) { return level * 2; }

__global__ void saturation(float below, float above, Colour colour, int width, Byte* bytes) {
  const auto doubled = 2 * below;
  bytes[0] = below;
  const size_t size = below;
  EXPECT(bytes[0] == 0 && size == 0 && toByte(below) == 0 && make_uchar2(below, 7).x == 0);
  EXPECT((Byte)doubled == 0 && Byte(below) == 0 && TO_BYTE(below) == 0 && (Byte)colour.red == 0);
  const __half narrow = above;
  EXPECT((Byte)narrow == 255 && (signed char)narrow == 127);
  // nvcc would fold a comparison with the shift itself.
  const volatile unsigned long long masks[] = {LOW_BITS(width), ~0ull >> (2 * width), UINT_MAX << width};
  EXPECT(masks[0] == 0xffffffff && masks[1] == 0 && masks[2] == 0);
}

__global__ void numbers(float huge, float subnormal) {
  EXPECT(cuCabsf(make_cuComplex(3 * huge, 4 * huge)) == 5 * huge);
  EXPECT(cuCdivf(make_cuComplex(4 * huge, 0), make_cuComplex(huge, huge)).y == -2);
  EXPECT(fabsf(__log2f(subnormal) + 140) < 0.01f && sizeof(std::pow(huge, 2)) == sizeof(double));
// The libcu++ of CUDA 12.4 has no limits for these types.
#if CUDART_VERSION >= 13000
  using Half = cuda::std::numeric_limits<__half>;
  using Brain = cuda::std::numeric_limits<__nv_bfloat16>;
  EXPECT(float(Half::max()) == 65504 && float(Half::epsilon()) == 0x1p-10f && float(Half::min()) == 0x1p-14f);
  EXPECT(float(Brain::lowest()) == -0x1.fep127f && isinf(float(Brain::infinity())) && isnan(float(Brain::quiet_NaN())));
  EXPECT(Half::min_exponent10 == -4 && Brain::max_exponent10 == 38 && cuda::std::numeric_limits<short>::max() == 32767);
#endif
}

struct Body {
  float4 place;
  int id;
};

template <class Vector> __device__ Vector firstAxis() { return Vector{1}; }
__device__ int3 origin() { return {0}; }

struct Tiling {
  int warpSize;
  __device__ int width() const;
};
__device__ int Tiling::width() const { return warpSize; }

__global__ void declarations() {
  const Body body = {2};
  EXPECT(body.place.x == 2 && body.place.y == 0 && firstAxis<float2>().y == 0 && origin().z == 0);
  EXPECT(Tiling{8}.width() == 8);
}

__global__ void votes(unsigned firstThread) {
  if (threadIdx.x < firstThread) return;
  const int odd = __syncthreads_count(threadIdx.x % 2), all = __syncthreads_and(1), any = __syncthreads_or(0);
  unsigned viaPtx;
  asm volatile("{ .reg .pred p; setp.eq.u32 p, 1, 1; bar.red.popc.u32 %0, 0, p; }" : "=r"(viaPtx));
  EXPECT(2 * odd == blockDim.x - firstThread && all && !any && viaPtx == blockDim.x - firstThread);
}

template <bool Up> struct Rounding {
  static constexpr const char modifier[] = ".rz";
};
template <> struct Rounding<true> {
  static constexpr const char modifier[] = ".rp";
};

template <bool Up> __device__ float sum(float a, float b) {
#if CUDART_VERSION >= 12050
  asm("add%1.f32 %0, %0, %2;" : "+f"(a) : "C"(Rounding<Up>::modifier), "f"(b));
  return a;
#else
  return Up ? __fadd_ru(a, b) : __fadd_rz(a, b);
#endif
}

__global__ void assembly(float tiny) {
  EXPECT(sum<false>(1, tiny) == 1 && sum<true>(1, tiny) == 1 + 0x1p-23f);
  unsigned isLeader, id, ids, bytes;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }" : "=r"(isLeader));
  EXPECT(__popc(__ballot_sync(~0u, isLeader)) == 1);
  asm("mov.u32 %0, %%smid; mov.u32 %1, %%nsmid; mov.u32 %2, %%total_smem_size;" : "=r"(id), "=r"(ids), "=r"(bytes));
  EXPECT(id < ids && bytes >= 512);
}

int main() {
  Byte* bytes;
  cudaMalloc(&bytes, 1);
  saturation<<<1, 1>>>(-3, 300, {-3}, 32, bytes);
  numbers<<<1, 1>>>(0x1p100f, 0x1p-140f);
  declarations<<<1, 1>>>();
  for (const unsigned firstThread : {0, 40, 64}) votes<<<1, 160>>>(firstThread);
  assembly<<<1, 64, 512>>>(0x1p-30f);
  printf("status %d\n", cudaDeviceSynchronize());
}
