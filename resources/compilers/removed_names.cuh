// What CUDA 13 and Volta took away, in terms of what NVIDIA names in its place. Much code that people port has these.
#pragma once

#include <cuda_runtime.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are CUDA's
#if CUDART_VERSION >= 13000
#ifndef cudaThreadSynchronize
#define cudaThreadSynchronize cudaDeviceSynchronize
#endif
#ifndef cudaThreadExit
#define cudaThreadExit cudaDeviceReset
#endif
#define cudaThreadGetLimit cudaDeviceGetLimit
#define cudaThreadSetLimit cudaDeviceSetLimit
#define cudaThreadGetCacheConfig cudaDeviceGetCacheConfig
#define cudaThreadSetCacheConfig cudaDeviceSetCacheConfig

struct CudaDevicePropBefore13 : cudaDeviceProp {
  int clockRate;
  int memoryClockRate;
  int computeMode;
  int deviceOverlap;
  int kernelExecTimeoutEnabled;
  int maxTexture1DLinear;
  int singleToDoublePrecisionPerfRatio;
  int cooperativeMultiDeviceLaunch;
};

inline cudaError_t cudaGetDeviceProperties(CudaDevicePropBefore13* all, int device) {
  *all = {};
  const cudaError_t status = cudaGetDeviceProperties(static_cast<cudaDeviceProp*>(all), device);
  if (status != cudaSuccess) return status;
  cudaDeviceGetAttribute(&all->clockRate, cudaDevAttrClockRate, device);
  cudaDeviceGetAttribute(&all->memoryClockRate, cudaDevAttrMemoryClockRate, device);
  cudaDeviceGetAttribute(&all->computeMode, cudaDevAttrComputeMode, device);
  cudaDeviceGetAttribute(&all->deviceOverlap, cudaDevAttrGpuOverlap, device);
  cudaDeviceGetAttribute(&all->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout, device);
  cudaDeviceGetAttribute(&all->maxTexture1DLinear, cudaDevAttrMaxTexture1DLinearWidth, device);
  cudaDeviceGetAttribute(&all->singleToDoublePrecisionPerfRatio, cudaDevAttrSingleToDoublePrecisionPerfRatio, device);
  return status;
}
#define cudaDeviceProp CudaDevicePropBefore13

inline cudaMemLocation cudaLocationOfDevice(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

inline cudaError_t cudaMemPrefetchAsync(const void* memory, size_t size, int device, cudaStream_t stream = nullptr) {
  return cudaMemPrefetchAsync(memory, size, cudaLocationOfDevice(device), 0, stream);
}

inline cudaError_t cudaMemAdvise(const void* memory, size_t size, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise(memory, size, advice, cudaLocationOfDevice(device));
}

inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                            size_t count) {
  return cudaGraphAddDependencies(graph, from, to, nullptr, count);
}

inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count) {
  return cudaGraphGetEdges(graph, from, to, nullptr, count);
}
#endif

// Before Volta, the lanes that are active took part. The shuffles are templates, so that a program's own overloads win.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define __any(condition) __any_sync(__activemask(), condition)
#define __all(condition) __all_sync(__activemask(), condition)
#define __ballot(condition) __ballot_sync(__activemask(), condition)

template <class T> __device__ T __shfl(T value, int lane, int width = 32) {
  return __shfl_sync(__activemask(), value, lane, width);
}
template <class T> __device__ T __shfl_up(T value, unsigned by, int width = 32) {
  return __shfl_up_sync(__activemask(), value, by, width);
}
template <class T> __device__ T __shfl_down(T value, unsigned by, int width = 32) {
  return __shfl_down_sync(__activemask(), value, by, width);
}
template <class T> __device__ T __shfl_xor(T value, int flipped, int width = 32) {
  return __shfl_xor_sync(__activemask(), value, flipped, width);
}
#endif
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
