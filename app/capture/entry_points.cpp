// Stands in front of CUDA's runtime or HIP's, real or simulated. Each function passes its call on under its own name.
#include "app/capture/recorder.h"

namespace crosslane::capture {
namespace {

using Size = std::size_t;

constexpr int deviceToHost = 2;
/// NVIDIA's. AMD's is smaller, and with one pitch both sides' memory is laid out alike.
constexpr Size pitchAlignment = 512;

struct Extent {
  Size width, height, depth;
};

struct PitchedPointer {
  void* address;
  Size pitch, width, height;
};

struct LaunchConfiguration {
  Dim3 grid;
  Dim3 block;
  Size sharedBytes;
  Handle stream;
};

template <class... Rest> Status allocate(const char* name, void** address, Size size, Rest... rest) {
  return recorder().allocated(forward(name, address, size, rest...), address, size, Mirror::Memory::SharedWithHost);
}

/// The forms that take no stream ignore the last argument.
Status allocateOnDevice(const char* name, void** address, Size size, Handle stream = nullptr) {
  return recorder().allocated(forward(name, address, size, stream), address, size, Mirror::Memory::Device, stream);
}

Status allocateInPool(const char* name, void** address, Size size, Handle pool, Handle stream) {
  return recorder().allocated(forward(name, address, size, pool, stream), address, size, Mirror::Memory::Device,
                              stream);
}

Status allocateRows(void** address, Size* pitch, Size width, Size height) {
  *pitch = (width + pitchAlignment - 1) / pitchAlignment * pitchAlignment;
  return recorder().allocated(recorder().runtime().call("Malloc", address, *pitch * height), address, *pitch * height,
                              Mirror::Memory::Device);
}

Status allocatePlanes(PitchedPointer* memory, Extent extent) {
  *memory = {.width = extent.width, .height = extent.height};
  return allocateRows(&memory->address, &memory->pitch, extent.width, extent.height * extent.depth);
}

Status pin(const char* name, void* address, Size size, unsigned flags) {
  const Status status = forward(name, address, size, flags);
  if (status == Status::Success) recorder().registered(address, size);
  return status;
}

template <class... Rest> Status release(const char* name, void* address, Rest... rest) {
  recorder().freeing(address);
  return forward(name, address, rest...);
}

Status reset(const char* name) {
  recorder().resetting();
  return forward(name);
}

bool isToHost(void* target, const void* source, int kind) {
  return kind == deviceToHost ||
         (kind == copyAnyWay && recorder().isOnDevice(source) && !recorder().isOnDevice(target));
}

/// The forms that take no stream ignore the last argument.
Status copy(const char* name, void* target, const void* source, Size size, int kind, Handle stream = nullptr) {
  return recorder().copy({isToHost(target, source, kind), target, source, size, stream},
                         [&] { return forward(name, target, source, size, kind, stream); });
}

Status copyRows(const char* name, void* target, Size targetPitch, const void* source, Size sourcePitch, Size width,
                Size height, int kind, Handle stream = nullptr) {
  return recorder().copy({isToHost(target, source, kind), target, source, width, stream, height, targetPitch}, [&] {
    return forward(name, target, targetPitch, source, sourcePitch, width, height, kind, stream);
  });
}

Status copyFromVariable(const char* name, void* target, const void* shadow, Size size, Size offset, int kind,
                        Handle stream = nullptr) {
  const char* source = recorder().addressOfVariable(shadow);
  return recorder().copy({source != nullptr && isToHost(target, source, kind), target,
                          source != nullptr ? source + offset : nullptr, size, stream},
                         [&] { return forward(name, target, shadow, size, offset, kind, stream); });
}

Status launch(const char* name, const void* function, Dim3 grid, Dim3 block, void** arguments, Size shared,
              Handle stream) {
  return recorder().launch({function, {grid, block, static_cast<std::uint32_t>(shared)}, arguments, stream},
                           [&] { return forward(name, function, grid, block, arguments, shared, stream); });
}

Status launchGraph(const char* name, Handle graph, Handle stream) {
  return recorder().launch({.stream = stream}, [&] { return forward(name, graph, stream); });
}

Status beginGraph(const char* name, Handle stream, int mode) {
  const Status status = forward(name, stream, mode);
  if (status == Status::Success) recorder().countGraphCaptures(1);
  return status;
}

Status endGraph(const char* name, Handle stream, Handle* graph) {
  recorder().countGraphCaptures(-1);
  return forward(name, stream, graph);
}

void addFunction(const char* name, Handle image, const void* stub, const char* function, const char* symbol,
                 int limit) {
  recorder().addFunction(stub, symbol);
  // Both compilers pass null for the other five.
  forward(name, image, stub, function, symbol, limit, nullptr, nullptr, nullptr, nullptr, nullptr);
}

void addVariable(const char* name, Handle image, const void* shadow, const char* variable, const char* symbol,
                 int external, Size size, int constant, int global) {
  recorder().addVariable(shadow, symbol, size);
  forward(name, image, shadow, variable, symbol, external, size, constant, global);
}

} // namespace

// In the lists below: p is an address or a handle, n a size, t and s a target and a source, q a stream.
// clang-format off
extern "C" {

Status cudaMalloc(void** p, Size n) { return allocateOnDevice(__func__, p, n); }
Status hipMalloc(void** p, Size n) { return allocateOnDevice(__func__, p, n); }
Status cudaMallocHost(void** p, Size n) { return allocate(__func__, p, n); }
Status hipMallocHost(void** p, Size n) { return allocate(__func__, p, n); }
Status cudaHostAlloc(void** p, Size n, unsigned flags) { return allocate(__func__, p, n, flags); }
Status hipHostAlloc(void** p, Size n, unsigned flags) { return allocate(__func__, p, n, flags); }
Status hipHostMalloc(void** p, Size n, unsigned flags) { return allocate(__func__, p, n, flags); }
Status cudaMallocManaged(void** p, Size n, unsigned flags) { return allocate(__func__, p, n, flags); }
Status hipMallocManaged(void** p, Size n, unsigned flags) { return allocate(__func__, p, n, flags); }
Status cudaMallocAsync(void** p, Size n, Handle q) { return allocateOnDevice(__func__, p, n, q); }
Status hipMallocAsync(void** p, Size n, Handle q) { return allocateOnDevice(__func__, p, n, q); }
Status cudaMallocFromPoolAsync(void** p, Size n, Handle pool, Handle q) { return allocateInPool(__func__, p, n, pool, q); }
Status hipMallocFromPoolAsync(void** p, Size n, Handle pool, Handle q) { return allocateInPool(__func__, p, n, pool, q); }
Status hipExtMallocWithFlags(void** p, Size n, unsigned flags) { return allocate(__func__, p, n, flags); }
Status cudaMallocPitch(void** p, Size* pitch, Size width, Size height) { return allocateRows(p, pitch, width, height); }
Status hipMallocPitch(void** p, Size* pitch, Size width, Size height) { return allocateRows(p, pitch, width, height); }
Status cudaMalloc3D(PitchedPointer* p, Extent extent) { return allocatePlanes(p, extent); }
Status hipMalloc3D(PitchedPointer* p, Extent extent) { return allocatePlanes(p, extent); }
Status cudaHostRegister(void* p, Size n, unsigned flags) { return pin(__func__, p, n, flags); }
Status hipHostRegister(void* p, Size n, unsigned flags) { return pin(__func__, p, n, flags); }

Status cudaFree(void* p) { return release(__func__, p); }
Status hipFree(void* p) { return release(__func__, p); }
Status cudaFreeAsync(void* p, Handle q) { return release(__func__, p, q); }
Status hipFreeAsync(void* p, Handle q) { return release(__func__, p, q); }
Status cudaFreeHost(void* p) { return release(__func__, p); }
Status hipFreeHost(void* p) { return release(__func__, p); }
Status hipHostFree(void* p) { return release(__func__, p); }
Status cudaHostUnregister(void* p) { return release(__func__, p); }
Status hipHostUnregister(void* p) { return release(__func__, p); }
Status cudaDeviceReset() { return reset(__func__); }
Status hipDeviceReset() { return reset(__func__); }

Status cudaMemcpy(void* t, void* s, Size n, int kind) { return copy(__func__, t, s, n, kind); }
Status hipMemcpy(void* t, void* s, Size n, int kind) { return copy(__func__, t, s, n, kind); }
Status cudaMemcpyAsync(void* t, void* s, Size n, int kind, Handle q) { return copy(__func__, t, s, n, kind, q); }
Status hipMemcpyAsync(void* t, void* s, Size n, int kind, Handle q) { return copy(__func__, t, s, n, kind, q); }
Status hipMemcpyWithStream(void* t, void* s, Size n, int kind, Handle q) { return copy(__func__, t, s, n, kind, q); }
Status hipMemcpyDtoH(void* t, void* s, Size n) { return copy(__func__, t, s, n, deviceToHost); }
Status hipMemcpyDtoHAsync(void* t, void* s, Size n, Handle q) {
  return recorder().copy({true, t, s, n, q}, [&] { return forward("hipMemcpyDtoHAsync", t, s, n, q); });
}
Status cudaMemcpy2D(void* t, Size tPitch, void* s, Size sPitch, Size width, Size height, int kind) {
  return copyRows(__func__, t, tPitch, s, sPitch, width, height, kind);
}
Status hipMemcpy2D(void* t, Size tPitch, void* s, Size sPitch, Size width, Size height, int kind) {
  return copyRows(__func__, t, tPitch, s, sPitch, width, height, kind);
}
Status cudaMemcpy2DAsync(void* t, Size tPitch, void* s, Size sPitch, Size width, Size height, int kind, Handle q) {
  return copyRows(__func__, t, tPitch, s, sPitch, width, height, kind, q);
}
Status hipMemcpy2DAsync(void* t, Size tPitch, void* s, Size sPitch, Size width, Size height, int kind, Handle q) {
  return copyRows(__func__, t, tPitch, s, sPitch, width, height, kind, q);
}
Status cudaMemcpyFromSymbol(void* t, void* s, Size n, Size offset, int kind) {
  return copyFromVariable(__func__, t, s, n, offset, kind);
}
Status hipMemcpyFromSymbol(void* t, void* s, Size n, Size offset, int kind) {
  return copyFromVariable(__func__, t, s, n, offset, kind);
}
Status cudaMemcpyFromSymbolAsync(void* t, void* s, Size n, Size offset, int kind, Handle q) {
  return copyFromVariable(__func__, t, s, n, offset, kind, q);
}
Status hipMemcpyFromSymbolAsync(void* t, void* s, Size n, Size offset, int kind, Handle q) {
  return copyFromVariable(__func__, t, s, n, offset, kind, q);
}

Status __cudaLaunchKernel(void* p, Dim3 grid, Dim3 block, void** arguments, Size shared, Handle q) {
  return launch(__func__, p, grid, block, arguments, shared, q);
}
Status cudaLaunchKernel(void* p, Dim3 grid, Dim3 block, void** arguments, Size shared, Handle q) {
  return launch(__func__, p, grid, block, arguments, shared, q);
}
Status hipLaunchKernel(void* p, Dim3 grid, Dim3 block, void** arguments, Size shared, Handle q) {
  return launch(__func__, p, grid, block, arguments, shared, q);
}
Status cudaLaunchCooperativeKernel(void* p, Dim3 grid, Dim3 block, void** arguments, Size shared, Handle q) {
  return launch(__func__, p, grid, block, arguments, shared, q);
}
Status hipLaunchCooperativeKernel(void* p, Dim3 grid, Dim3 block, void** arguments, unsigned shared, Handle q) {
  return launch(__func__, p, grid, block, arguments, shared, q);
}
Status cudaGraphLaunch(Handle p, Handle q) { return launchGraph(__func__, p, q); }
Status hipGraphLaunch(Handle p, Handle q) { return launchGraph(__func__, p, q); }
Status cudaStreamBeginCapture(Handle q, int mode) { return beginGraph(__func__, q, mode); }
Status hipStreamBeginCapture(Handle q, int mode) { return beginGraph(__func__, q, mode); }
Status cudaStreamEndCapture(Handle q, Handle* p) { return endGraph(__func__, q, p); }
Status hipStreamEndCapture(Handle q, Handle* p) { return endGraph(__func__, q, p); }
// clang-format on

Status cudaLaunchKernelExC(const LaunchConfiguration* given, const void* function, void** arguments) {
  const TraceShape shape{given->grid, given->block, static_cast<std::uint32_t>(given->sharedBytes)};
  return recorder().launch({function, shape, arguments, given->stream},
                           [&] { return forward("cudaLaunchKernelExC", given, function, arguments); });
}

Status __cudaGetKernel(Handle* kernel, const void* stub) {
  const Status status = forward(__func__, kernel, stub);
  if (status == Status::Success) recorder().addAlias(*kernel, stub);
  return status;
}

void __cudaRegisterFunction(Handle image, const void* stub, const char* function, const char* symbol, int limit) {
  addFunction(__func__, image, stub, function, symbol, limit);
}

void __hipRegisterFunction(Handle image, const void* stub, const char* function, const char* symbol, int limit) {
  addFunction(__func__, image, stub, function, symbol, limit);
}

void __cudaRegisterVar(Handle image, const void* shadow, const char* variable, const char* symbol, int external,
                       Size size, int constant, int global) {
  addVariable(__func__, image, shadow, variable, symbol, external, size, constant, global);
}

void __hipRegisterVar(Handle image, const void* shadow, const char* variable, const char* symbol, int external,
                      Size size, int constant, int global) {
  addVariable(__func__, image, shadow, variable, symbol, external, size, constant, global);
}

void __cudaRegisterManagedVar(Handle image, void** pointer, const char* variable, const char* symbol, int external,
                              Size size, int constant, int global) {
  recorder().addManagedVariable(pointer, symbol, size);
  forward(__func__, image, pointer, variable, symbol, external, size, constant, global);
}

void __hipRegisterManagedVar(Handle image, void** pointer, void* initial, const char* symbol, Size size,
                             unsigned alignment) {
  recorder().addManagedVariable(pointer, symbol, size);
  forward(__func__, image, pointer, initial, symbol, size, alignment);
}
}

} // namespace crosslane::capture
