// Allocating memory, and asking about it.
#include "core/sim/driver/operations.h"

namespace crosslane::sim {
namespace {

using Buffer = Buffers::Buffer;

/// What cudaPointerAttributes and hipPointerAttribute_t share, and HIP's two more.
struct PointerAttributes {
  MemoryType type;
  int device;
  const void* devicePointer;
  const void* hostPointer;
  int isManaged;
  unsigned flags;
};

Status allocate(void** pointer, std::size_t size, MemoryType type, unsigned flags = 0) {
  return call([&] {
    out(pointer) = nullptr;
    *pointer = gpu().buffers.allocate(size, type, flags);
  });
}

Status allocateRows(void** pointer, std::size_t* pitch, Extent extent) {
  return call([&] {
    const std::size_t alignment = vendor.isCuda ? 512 : 256;
    std::size_t size = out(pitch) = (extent.width + alignment - 1) / alignment * alignment;
    require(size >= extent.width && !__builtin_mul_overflow(size, extent.height, &size) &&
                !__builtin_mul_overflow(size, extent.depth, &size),
            Status::OutOfMemory);
    out(pointer) = gpu().buffers.allocate(size, MemoryType::Device);
  });
}

/// Only CUDA keeps pinned memory from its plain free.
bool isForFree(const Buffer& buffer) { return !buffer.adopted && (!vendor.isCuda || buffer.type != MemoryType::Host); }

Buffer pinned(const void* pointer) {
  const Buffer buffer = gpu().buffers.describe(pointer);
  require(buffer.type == MemoryType::Host || buffer.type == MemoryType::Managed);
  return buffer;
}

} // namespace

extern "C" {

Status gpuMalloc(void** pointer, std::size_t size) { return allocate(pointer, size, MemoryType::Device); }
Status gpuMallocHost(void** pointer, std::size_t size) { return allocate(pointer, size, MemoryType::Host); }

Status gpuHostAlloc(void** pointer, std::size_t size, unsigned flags) {
  return allocate(pointer, size, MemoryType::Host, flags);
}

Status gpuMallocManaged(void** pointer, std::size_t size, unsigned flags) {
  return allocate(pointer, size, MemoryType::Managed, flags);
}

Status gpuMallocPitch(void** pointer, std::size_t* pitch, std::size_t width, std::size_t height) {
  return allocateRows(pointer, pitch, {width, height});
}

Status gpuMalloc3D(PitchedPointer* result, Extent extent) {
  void* pointer = nullptr;
  std::size_t pitch = 0;
  const Status status = allocateRows(result != nullptr ? &pointer : nullptr, &pitch, extent);
  if (status == Status::Success) *result = {static_cast<std::byte*>(pointer), pitch, extent.width, extent.height};
  return status;
}

Status gpuFree(void* pointer) {
  return call([&] {
    gpu().wait();
    gpu().buffers.release(pointer, isForFree);
  });
}

Status gpuFreeAsync(void* pointer, Handle stream) {
  return call([&] {
    // A graph uses the memory again at each launch.
    if (queues().stream(stream).capture.graph == nullptr)
      queues().submit(stream, {.run = [pointer] { gpu().buffers.release(pointer, isForFree); }});
  });
}

Status gpuFreeHost(void* pointer) {
  return call([&] {
    gpu().wait();
    gpu().buffers.release(pointer, [](const Buffer& buffer) {
      return !buffer.adopted && (!vendor.isCuda || buffer.type == MemoryType::Host);
    });
  });
}

Status gpuHostRegister(void* pointer, std::size_t size, unsigned flags) {
  return call([&] { gpu().buffers.adopt(pointer, size, flags); });
}

Status gpuHostUnregister(void* pointer) {
  return call([&] {
    require(pointer != nullptr);
    queues().backlog.finishAll();
    gpu().buffers.release(pointer, [](const Buffer& buffer) { return buffer.adopted; }, Status::NotRegistered);
  });
}

Status gpuHostGetDevicePointer(void** onDevice, void* pointer) {
  return call([&] {
    pinned(pointer);
    out(onDevice) = pointer;
  });
}

Status gpuHostGetFlags(unsigned* flags, void* pointer) {
  return call([&] { out(flags) = pinned(pointer).flags; });
}

Status gpuMemGetInfo(std::size_t* free, std::size_t* total) {
  return call([&] {
    if (free != nullptr) *free = totalMemory() - gpu().buffers.deviceBytes();
    if (total != nullptr) *total = totalMemory();
  });
}

Status gpuMemGetAddressRange(std::uint64_t* base, std::size_t* size, std::uint64_t address) {
  return call([&] {
    const std::optional<Allocation> allocation = gpu().memory.find(address);
    require(allocation.has_value(), Status::NotFound);
    if (base != nullptr) *base = allocation->address;
    if (size != nullptr) *size = allocation->size;
  });
}

Status gpuPointerGetAttributes(PointerAttributes* attributes, const void* pointer) {
  return call([&] {
    constexpr int noDevice = -2;
    const Buffer buffer = gpu().buffers.describe(pointer);
    const bool known = buffer.type != MemoryType::Unregistered;
    out(attributes).type = buffer.type;
    attributes->device = known ? 0 : noDevice;
    attributes->devicePointer = known ? pointer : nullptr;
    attributes->hostPointer = buffer.type != MemoryType::Device ? pointer : nullptr;
    if (vendor.isCuda) return;
    attributes->isManaged = buffer.type == MemoryType::Managed ? 1 : 0;
    attributes->flags = buffer.flags;
  });
}

/// Every pool is the device's memory, and keeps nothing back.
Status gpuMemPoolCreate(Handle* pool) {
  return call([&] { out(pool) = &gpu().buffers; });
}

Status gpuGetSymbolAddress(void** pointer, const void* symbol) {
  return call([&] { out(pointer) = hostPointer(gpu().code.variable(symbol).address); });
}

Status gpuGetSymbolSize(std::size_t* size, const void* symbol) {
  return call([&] { out(size) = gpu().code.variable(symbol).size; });
}
}

} // namespace crosslane::sim
