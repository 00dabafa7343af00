// What C++ leaves undefined and NVIDIA's GPUs define, and code that only nvcc takes as it is.
#include "report.cuh"

__device__ unsigned bits(long long v) { return (unsigned)v + 3 * (unsigned)(v >> 32); }

__device__ float atomicMax(float* at, float v) { return __int_as_float(atomicMin((int*)at, __float_as_int(v))); }

template <class Value> struct Scale {
  template <int By> __device__ static Value times(Value v) { return v * By; }
};
template <class Value> __device__ Value tripled(Value v) { return Scale<Value>::times<3>(v); }

__device__ int broadcast(int v) { return __shfl_sync(~0u, v, 0); }

// In a kernel of its own, clang sees how little else the branch does.
__global__ void aggregated(int* counter, int* out) {
  int base;
  if (threadIdx.x % 32 == 0) base = atomicAdd(counter, 1);
  out[threadIdx.x] = broadcast(base);
}

__global__ void undefined(Rows* rows, int* counter, float* least) {
  const unsigned t = threadIdx.x, lane = t % 32, a = scramble(t);
  const float x = (int)a / 65536.0f, big = t == 1 ? nanf("") : x * (1LL << t % 60);
  int row = 0;
  ROW(*counter);
  ROW((int)big + 3 * (unsigned)big);
  ROW(bits((long long)big) + 3 * bits(static_cast<unsigned long long>(big)));
  ROW((unsigned char)(x / 50) + 256 * (unsigned short)x);
  ROW(0xffffffff >> (32 - lane));
  ROW((1u << (lane + 1)) - 1);
  ROW(a << (32 - lane));
  ROW(sizeof(rsqrt(x)) + 16 * sizeof(pow(x, 2)) + 256 * sizeof(sinpi(x)) + 4096 * sizeof(exp10(x)));
  atomicMax(least, t + 1.0f);
#if CUDART_VERSION >= 12080
  __nv_atomic_fetch_add(counter + 1, 2, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __syncthreads();
  const int count = __nv_atomic_load_n(counter + 1, __NV_ATOMIC_ACQUIRE);
#else
  atomicAdd(counter + 1, 2);
  __syncthreads();
  const int count = counter[1];
#endif
  ROW(tripled(*least) + 1000 * count);
}

int main() {
  Rows* rows = newRows();
  int* counter;
  float* least;
  cudaMallocManaged(&counter, (2 + THREADS) * sizeof(int));
  cudaMallocManaged(&least, sizeof(float));
  counter[0] = counter[1] = 0, *least = 50;
  aggregated<<<1, THREADS>>>(counter, counter + 2);
  undefined<<<1, THREADS>>>(rows, counter, least);
  return report(rows);
}
