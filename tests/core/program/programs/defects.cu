// One kernel for each defect that the simulator reports, and correct ones that resemble them. A test finds the line
// that a report must name by the comment on it.
#include <cuda_runtime.h>

#include <cassert>
#include <cstdio>
#include <map>
#include <string>

constexpr int threads = 128;

__device__ int at(const int* values, int i) {
  return values[i]; // readPastEnd
}

__global__ void readPastEnd(int* data, int*) { data[threadIdx.x] = at(data, threadIdx.x + blockIdx.x); }

__global__ void sharedPastEnd(int* data, int*) {
  __shared__ int own[threads];
  own[threadIdx.x + (threadIdx.x == 77 ? data[0] + 5000 : 0)] = 1; // sharedPastEnd
  __syncthreads();
  data[threadIdx.x] = own[data[1]];
}

__global__ void useFreed(int* data, int* freed) {
  data[threadIdx.x] = freed[threadIdx.x]; // useFreed
}

__global__ void libraryAtomic(int* data, int*) {
  atomicAdd(data + 2 * threadIdx.x, 1); // libraryAtomic
}

__global__ void failAssertion(int* data, int*) {
  assert(data[threadIdx.x] != 70); // failAssertion
}

__global__ void spin(int* data, int*) {
  while (threadIdx.x >= 64 && *static_cast<volatile int*>(data) == 0) continue; // spin
  __syncthreads();
}

__global__ void readBeforeWrite(int* data, int*) {
  __shared__ int own[threads];
  own[threadIdx.x] = -1;
  __syncthreads();
  own[threadIdx.x] = data[threadIdx.x];
  __threadfence_block();
  data[threadIdx.x] = threadIdx.x >= 64 ? own[threadIdx.x - 64] : 0; // readBeforeWrite
}

__global__ void writeAfterRead(int* data, int*) {
  __shared__ int own[threads];
  own[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = own[threadIdx.x % 64 + 64];
  own[threadIdx.x] = -1; // writeAfterRead
  __syncthreads();
  data[threadIdx.x] += own[data[0] & 63];
}

__global__ void twoWriters(int* data, int*) {
  __shared__ int winner;
  winner = threadIdx.x; // twoWriters
  __syncthreads();
  data[threadIdx.x] = winner;
}

__global__ void lostUpdate(int* data, int*) {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  total += 1; // lostUpdate
  __syncthreads();
  data[threadIdx.x] = total;
}

__global__ void unwrittenShared(int* data, int*) {
  __shared__ int own[threads];
  if (threadIdx.x < 100) own[threadIdx.x] = 1;
  __syncthreads();
  data[threadIdx.x] = own[threadIdx.x ^ 1]; // unwrittenShared
}

__global__ void unwrittenGlobal(int* data, int* fresh) {
  data[threadIdx.x] = fresh[threadIdx.x]; // unwrittenGlobal
}

__global__ void lastUnwritten(int* data, int*) {
  __shared__ int own[threads];
  if (threadIdx.x < threads - 1) own[threadIdx.x] = 1;
  __syncthreads();
  data[threadIdx.x] = own[threadIdx.x ^ 1]; // lastUnwritten
}

struct Padded {
  char tag;
  int count;
  short rest;
};

__global__ void copyPadding(int* data, int* fresh) {
  __shared__ Padded own[32];
  Padded *staged = reinterpret_cast<Padded*>(fresh), *out = reinterpret_cast<Padded*>(data);
  const unsigned t = threadIdx.x;
  if (t < 32) own[t].tag = 1, own[t].count = 2, own[t].rest = 3;
  if (t < 8) staged[t].tag = 1, staged[t].count = 2, staged[t].rest = 3;
  __syncthreads();
  if (t < 32) memcpy(&out[t], &own[31 - t], sizeof(Padded));
  if (t < 8) memcpy(&out[32 + t], &staged[7 - t], sizeof(Padded));
}

__global__ void sumPadding(int* data, int*) {
  __shared__ int own[threads][2];
  own[threadIdx.x][0] = 5;
  __syncthreads();
  const volatile int* pair = own[threadIdx.x];
  data[threadIdx.x] = pair[0] + pair[1]; // sumPadding
}

__global__ void skipBarrier(int* data, int*) {
  if (threadIdx.x < 40) {
    data[threadIdx.x] = 1;
    __syncthreads(); // skipBarrier
  }
  data[threadIdx.x] += 2;
}

__global__ void waveSkipsBarrier(int* data, int*) {
  if (threadIdx.x < 64) {
    data[threadIdx.x] = 1;
    __syncthreads(); // waveSkipsBarrier
  }
  data[threadIdx.x] += 2;
}

__global__ void inactiveLane(int* data, int*) {
  if (threadIdx.x % 32 >= 16) return;
  data[threadIdx.x] = __shfl_down_sync(0xffff, data[threadIdx.x], 8); // inactiveLane
}

__global__ void leaveEarly(int* data, int*) {
  __shared__ int own[threads];
  if (threadIdx.x >= 50) return;
  own[threadIdx.x] = threadIdx.x;
  __syncthreads();
  data[threadIdx.x] = own[49 - threadIdx.x];
}

__global__ void dropUndefined(int* data, int* fresh) {
  __shared__ int own[threads];
  const int lane = threadIdx.x % 32;
  if (threadIdx.x < 100) own[threadIdx.x] = 1;
  __syncthreads();
  int value = own[threadIdx.x] * (data[threadIdx.x] < 100) + fresh[threadIdx.x] * (data[31] != 31);
  __syncthreads();
  if (lane >= 20) return;
  const int above = __shfl_down_sync(0xfffff, value, 8);
  data[threadIdx.x] += lane < 12 ? above : 0;
}

__device__ void copyTwice(int* own, const int* data) {
  for (int stage = 0; stage < 2; ++stage) {
    const unsigned target = __cvta_generic_to_shared(own + stage * threads + threadIdx.x);
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(target), "l"(data + threadIdx.x) : "memory");
    asm volatile("cp.async.commit_group;");
  }
  asm volatile("cp.async.wait_group 1;" ::: "memory");
  __syncthreads();
}

__global__ void readArrivedCopy(int* data, int* other) {
  __shared__ int own[2 * threads];
  copyTwice(own, data);
  other[threadIdx.x] = own[threadIdx.x ^ 64];
}

__global__ void readCopyInFlight(int* data, int* other) {
  __shared__ int own[2 * threads];
  copyTwice(own, data);
  other[threadIdx.x] = own[threads + threadIdx.x]; // readCopyInFlight
}

__global__ void sameValue(int* data, int*) {
  __shared__ int found;
  if (threadIdx.x == 0) found = 0;
  __syncthreads();
  if (data[threadIdx.x] % 3 == 0) found = 1;
  __syncthreads();
  data[threadIdx.x] = found;
}

__global__ void treeAndWarp(int* data, int* fresh) {
  __shared__ int own[threads];
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;
  own[threadIdx.x] = threadIdx.x;
  __syncthreads();
  atomicAdd(&total, 1);
  for (int half = threads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) own[threadIdx.x] += own[threadIdx.x + half];
    half > 32 ? __syncthreads() : __syncwarp();
  }
  __syncthreads();
  fresh[threadIdx.x] = own[0] + total;
  data[threadIdx.x] = fresh[threadIdx.x];
}

/// Each block waits for the next, which has not started.
__global__ void waitForLaterBlock(int* data, int*) {
  if (threadIdx.x != 0) return;
  while (blockIdx.x + 1 < gridDim.x && atomicAdd(&data[blockIdx.x + 1], 0) >= 0) continue;
  atomicExch(&data[blockIdx.x], -1);
}

int main(int, char** argv) {
  const std::string name = argv[1];
#define KERNEL(name)                                                                                                   \
  {                                                                                                                    \
    #name, name                                                                                                        \
  }
  const std::map<std::string, void (*)(int*, int*)> kernels = {
      KERNEL(readPastEnd),       KERNEL(sharedPastEnd),    KERNEL(useFreed),
      KERNEL(libraryAtomic),     KERNEL(failAssertion),    KERNEL(spin),
      KERNEL(readBeforeWrite),   KERNEL(writeAfterRead),   KERNEL(twoWriters),
      KERNEL(lostUpdate),        KERNEL(unwrittenShared),  KERNEL(unwrittenGlobal),
      KERNEL(skipBarrier),       KERNEL(waveSkipsBarrier), KERNEL(inactiveLane),
      KERNEL(leaveEarly),        KERNEL(sameValue),        KERNEL(treeAndWarp),
      KERNEL(waitForLaterBlock), KERNEL(dropUndefined),    KERNEL(readArrivedCopy),
      KERNEL(readCopyInFlight),  KERNEL(lastUnwritten),    KERNEL(copyPadding),
      KERNEL(sumPadding)};
  int counted[threads], *data, *other;
  for (int i = 0; i < threads; ++i) counted[i] = i;
  (void)cudaMalloc(&data, sizeof counted);
  (void)cudaMalloc(&other, sizeof counted);
  (void)cudaMemcpy(data, counted, sizeof counted, cudaMemcpyHostToDevice);
  if (name == "useFreed") (void)cudaFree(other);
  const auto kernel = kernels.at(name);
  kernel<<<name == "readPastEnd" ? 2 : name == "waitForLaterBlock" ? 20 : 1, threads>>>(data, other);
  std::printf("%d\n", cudaDeviceSynchronize());
  if (name != "dropUndefined") return 0;
  // The checks run this kernel several times, and must leave what one run leaves.
  (void)cudaMemcpy(counted, data, sizeof counted, cudaMemcpyDeviceToHost);
  return counted[5] == 6 && counted[15] == 15 ? 0 : 3;
}
