// Copying and filling memory. Each function has a form that waits and a form that takes a stream.
#include "core/sim/driver/operations.h"

namespace crosslane::sim {
namespace {

/// No stream stands for the form that waits.
using Where = std::optional<Handle>;

Status perform(Where stream, const std::function<Operation()>& describe) {
  return call([&] {
    Operation operation = describe();
    if (stream) return queues().submit(*stream, std::move(operation));
    if (operation.blocks != Operation::Blocks::Never) {
      operation.blocks = Operation::Blocks::Always;
      queues().finish(nullptr);
    }
    if (operation.kind == Operation::Kind::Copy) gpu().report();
    queues().submit(nullptr, std::move(operation));
  });
}

Status copy(Rows target, Rows source, Extent extent, CopyKind kind, Where stream = {}) {
  return perform(stream, [&] { return gpu().buffers.copy(target, source, extent, kind); });
}

Status fill(const FillCall& request, Where stream = {}) {
  return perform(stream, [&] { return fillOperation(request); });
}

Status fill3D(PitchedPointer target, int value, Extent extent, Where stream = {}) {
  return perform(stream, [&] { return gpu().buffers.fill(target.from({}), extent, value, 1); });
}

Rows inSymbol(const void* symbol, std::size_t offset, std::size_t size) {
  const Allocation variable = gpu().code.variable(symbol);
  require(variable.holds(variable.address + offset, size));
  return {hostPointer(variable.address + offset)};
}

void requireDirection(CopyKind kind, CopyKind withHost) {
  require(kind == withHost || kind == CopyKind::DeviceToDevice || kind == CopyKind::Default,
          Status::InvalidCopyDirection);
}

Status toSymbol(const void* symbol, const void* source, std::size_t size, std::size_t offset, CopyKind kind,
                Where stream = {}) {
  return perform(stream, [&] {
    requireDirection(kind, CopyKind::HostToDevice);
    return gpu().buffers.copy(inSymbol(symbol, offset, size), {source}, {size}, kind);
  });
}

Status fromSymbol(void* target, const void* symbol, std::size_t size, std::size_t offset, CopyKind kind,
                  Where stream = {}) {
  return perform(stream, [&] {
    requireDirection(kind, CopyKind::DeviceToHost);
    return gpu().buffers.copy({target}, inSymbol(symbol, offset, size), {size}, kind);
  });
}

} // namespace

extern "C" {

using std::size_t;

Status gpuMemcpy(void* to, const void* from, size_t size, CopyKind kind) { return copy({to}, {from}, {size}, kind); }
Status gpuMemcpyAsync(void* to, const void* from, size_t size, CopyKind kind, Handle stream) {
  return copy({to}, {from}, {size}, kind, stream);
}

Status gpuMemcpyWithStream(void* to, const void* from, size_t size, CopyKind kind, Handle stream) {
  return call([&] {
    const Operation operation = gpu().buffers.copy({to}, {from}, {size}, kind);
    queues().submit(stream, {});
    queues().finish(stream);
    gpu().report();
    operation.run();
  });
}

Status gpuMemcpyHtoD(void* to, const void* from, size_t size) {
  return gpuMemcpy(to, from, size, CopyKind::HostToDevice);
}
Status gpuMemcpyDtoH(void* to, const void* from, size_t size) {
  return gpuMemcpy(to, from, size, CopyKind::DeviceToHost);
}
Status gpuMemcpyAnyWay(void* to, const void* from, size_t size) { return gpuMemcpy(to, from, size, CopyKind::Default); }
Status gpuMemcpyAnyWayAsync(void* to, const void* from, size_t size, Handle stream) {
  return gpuMemcpyAsync(to, from, size, CopyKind::Default, stream);
}

Status gpuMemcpyPeer(void* to, int, const void* from, int, size_t size) {
  return gpuMemcpy(to, from, size, CopyKind::DeviceToDevice);
}
Status gpuMemcpyPeerAsync(void* to, int, const void* from, int, size_t size, Handle stream) {
  return gpuMemcpyAsync(to, from, size, CopyKind::DeviceToDevice, stream);
}

Status gpuMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height,
                   CopyKind kind) {
  return copy({to, toPitch}, {from, fromPitch}, {width, height}, kind);
}
Status gpuMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height,
                        CopyKind kind, Handle stream) {
  return copy({to, toPitch}, {from, fromPitch}, {width, height}, kind, stream);
}

Status gpuMemcpy3D(const Copy3D* parameters) {
  return perform({}, [&] { return copyOperation(out(parameters)); });
}
Status gpuMemcpy3DAsync(const Copy3D* parameters, Handle stream) {
  return perform(stream, [&] { return copyOperation(out(parameters)); });
}

Status gpuMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset, CopyKind kind) {
  return toSymbol(symbol, from, size, offset, kind);
}
Status gpuMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size, size_t offset, CopyKind kind,
                              Handle stream) {
  return toSymbol(symbol, from, size, offset, kind, stream);
}

Status gpuMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset, CopyKind kind) {
  return fromSymbol(to, symbol, size, offset, kind);
}
Status gpuMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset, CopyKind kind,
                                Handle stream) {
  return fromSymbol(to, symbol, size, offset, kind, stream);
}

Status gpuMemset(void* to, unsigned value, size_t size) { return fill({to, size, value, 1, size, 1}); }
Status gpuMemsetAsync(void* to, unsigned value, size_t size, Handle stream) {
  return fill({to, size, value, 1, size, 1}, stream);
}

Status gpuMemsetD16(void* to, std::uint16_t value, size_t count) { return fill({to, 0, value, 2, count, 1}); }
Status gpuMemsetD16Async(void* to, std::uint16_t value, size_t count, Handle stream) {
  return fill({to, 0, value, 2, count, 1}, stream);
}

Status gpuMemsetD32(void* to, unsigned value, size_t count) { return fill({to, 0, value, 4, count, 1}); }
Status gpuMemsetD32Async(void* to, unsigned value, size_t count, Handle stream) {
  return fill({to, 0, value, 4, count, 1}, stream);
}

Status gpuMemset2D(void* to, size_t pitch, unsigned value, size_t width, size_t height) {
  return fill({to, pitch, value, 1, width, height});
}
Status gpuMemset2DAsync(void* to, size_t pitch, unsigned value, size_t width, size_t height, Handle stream) {
  return fill({to, pitch, value, 1, width, height}, stream);
}

Status gpuMemset3D(PitchedPointer to, int value, Extent extent) { return fill3D(to, value, extent); }
Status gpuMemset3DAsync(PitchedPointer to, int value, Extent extent, Handle stream) {
  return fill3D(to, value, extent, stream);
}
}

} // namespace crosslane::sim
