// Streams and events.
#include "core/sim/driver/gpu.h"

#include <algorithm>

namespace crosslane::sim {
namespace {

constexpr unsigned disableTiming = 2;
constexpr int lowestPriority = 0;
constexpr int highestPriority = -1;

/// Not being ready is no error for the thread to keep.
Status pollWork(const std::function<std::vector<Backlog::Ticket>()>& work) {
  bool isReady = true;
  const Status status = call([&] {
    for (const Backlog::Ticket ticket : work()) isReady &= queues().backlog.poll(ticket);
    gpu().report();
  });
  return status == Status::Success && !isReady ? Status::NotReady : status;
}

} // namespace

extern "C" {

Status gpuDeviceGetStreamPriorityRange(int* lowest, int* highest) {
  return call([&] {
    if (lowest != nullptr) *lowest = lowestPriority;
    if (highest != nullptr) *highest = highestPriority;
  });
}

Status gpuStreamCreateWithPriority(Handle* stream, unsigned flags, int priority) {
  return call([&] {
    require(stream != nullptr && flags <= 1);
    *stream = &queues().addStream(flags, std::clamp(priority, highestPriority, lowestPriority));
  });
}
Status gpuStreamCreateWithFlags(Handle* stream, unsigned flags) {
  return gpuStreamCreateWithPriority(stream, flags, 0);
}
Status gpuStreamCreate(Handle* stream) { return gpuStreamCreateWithFlags(stream, 0); }

Status gpuStreamDestroy(Handle stream) {
  return call([&] { queues().removeStream(stream); });
}

Status gpuStreamGetFlags(Handle stream, unsigned* flags) {
  return call([&] { out(flags) = queues().stream(stream).flags; });
}

Status gpuStreamGetPriority(Handle stream, int* priority) {
  return call([&] { out(priority) = queues().stream(stream).priority; });
}

Status gpuStreamSynchronize(Handle stream) {
  return call([&] {
    queues().requireNotCapturing(stream);
    queues().finish(stream);
    gpu().report();
  });
}

Status gpuStreamQuery(Handle stream) {
  return pollWork([&] {
    queues().requireNotCapturing(stream);
    return queues().unfinished(stream);
  });
}

Status gpuStreamWaitEvent(Handle stream, Handle event) {
  return call([&] { queues().waitForEvent(stream, queues().events.at(event)); });
}

Status gpuLaunchHostFunc(Handle stream, void (*function)(void*), void* data) {
  return call([&] {
    require(function != nullptr);
    queues().submit(stream, {Operation::Kind::Host, [=] { function(data); }});
  });
}

Status gpuStreamAddCallback(Handle stream, void (*function)(Handle, Status, void*), void* data) {
  return call([&] {
    require(function != nullptr);
    queues().requireNotCapturing(stream);
    queues().submit(stream, {Operation::Kind::Host, [=] { function(stream, Status::Success, data); }});
  });
}

Status gpuStreamBeginCapture(Handle stream) {
  return call([&] { queues().beginCapture(stream); });
}

Status gpuStreamEndCapture(Handle stream, Handle* graph) {
  return call([&] {
    out(graph) = nullptr;
    *graph = &queues().endCapture(stream);
  });
}

Status gpuStreamIsCapturing(Handle stream, int* state) {
  return call([&] {
    const Graph* graph = queues().stream(stream).capture.graph;
    out(state) = graph == nullptr ? 0 : graph->invalidated ? 2 : 1;
  });
}

Status gpuEventCreateWithFlags(Handle* event, unsigned flags) {
  return call([&] {
    require(event != nullptr);
    *event = &queues().events.add({.timed = (flags & disableTiming) == 0});
  });
}
Status gpuEventCreate(Handle* event) { return gpuEventCreateWithFlags(event, 0); }

Status gpuEventDestroy(Handle event) {
  return call([&] { queues().events.remove(event); });
}

Status gpuEventRecord(Handle handle, Handle stream) {
  return call([&] { queues().record(queues().events.at(handle), stream); });
}

Status gpuEventSynchronize(Handle event) {
  return call([&] {
    queues().backlog.finish(queues().events.at(event).reached);
    gpu().report();
  });
}

Status gpuEventQuery(Handle event) {
  return pollWork([&] { return std::vector{queues().events.at(event).reached}; });
}

/// The time that the simulation took, which says nothing of a GPU's.
Status gpuEventElapsedTime(float* milliseconds, Handle first, Handle second) {
  return call([&] {
    const Event& start = queues().events.at(first);
    const Event& end = queues().events.at(second);
    require(start.timed && end.timed && start.recorded && end.recorded, Status::InvalidHandle);
    require(queues().backlog.isDone(start.reached) && queues().backlog.isDone(end.reached), Status::NotReady);
    out(milliseconds) = std::chrono::duration<float, std::milli>(*end.recorded - *start.recorded).count();
  });
}
}

} // namespace crosslane::sim
