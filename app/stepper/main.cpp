#include "app/stepper/recorder.h"
#include "core/base/error.h"
#include "core/run/address_reservation.h"
#include "core/sim/amdgcn/module.h"
#include "core/sim/probe/probe.h"
#include "core/sim/ptx/module.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace crosslane {
namespace {

/// A job's one launch, in a simulated device of its own.
class LoadedLaunch {
public:
  LoadedLaunch(const Job& job, const std::string& architecture)
      : reservation_(job),
        module_(job.api == GpuApi::Cuda
                    ? sim::loadPtx(job.module, memory_)
                    : sim::loadCodeObject(std::as_bytes(std::span(job.module)), architecture, memory_)),
        kernel_(module_->kernel(job.launches.at(0).symbol)) {
    JobLaunch given = job.launches[0];
    if (kernel_ == nullptr) throw Error("the compiled file has no kernel " + given.symbol);
    placeMemory(given);
    launch = {.grid = given.grid,
              .block = given.block,
              .dynamicSharedBytes = given.sharedBytes,
              .timeLimit = std::chrono::minutes(1),
              .fuseMultiplyAdd = given.fuseMultiplyAdd};
    const std::vector<sim::Kernel::Parameter>& parameters = kernel_->traits().parameters;
    for (std::size_t i = 0; i < std::min(parameters.size(), given.arguments.size()); ++i) {
      const auto [offset, size] = parameters[i];
      launch.arguments.resize(offset + size);
      std::memcpy(launch.arguments.data() + offset, given.arguments[i].data(),
                  std::min<std::size_t>(size, given.arguments[i].size()));
    }
  }

  const sim::Kernel& kernel() const { return *kernel_; }
  sim::Machine machine() { return {memory_, services_}; }
  std::uint64_t addressOf(WaveChoice::Byte byte) const { return buffers.at(byte.buffer).address + byte.offset; }

  sim::Launch launch;
  std::vector<TracedBuffer> buffers;

private:
  void placeMemory(JobLaunch& given) {
    const bool isPutBack = reservation_.serves(given);
    for (std::size_t i = 0; i < given.buffers.size(); ++i) {
      const sim::Allocation wanted{isPutBack ? given.addresses[i] : 0, given.buffers[i].size()};
      buffers.push_back(
          {wanted.address != 0 && memory_.adopt(wanted) ? wanted.address : memory_.allocate(wanted.size), wanted.size});
    }
    for (const JobVariable& variable : given.variables) {
      const sim::Allocation place = module_->variable(variable.symbol).value_or(sim::Allocation());
      buffers.push_back({place.address, place.size});
    }
    std::vector<std::uint64_t> places(buffers.size());
    std::ranges::transform(buffers, places.begin(), &TracedBuffer::address);
    given.placePointers(places);
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      const std::string& bytes =
          i < given.buffers.size() ? given.buffers[i] : given.variables[i - given.buffers.size()].bytes;
      bytes.copy(reinterpret_cast<char*>(sim::hostPointer(buffers[i].address)), buffers[i].size);
    }
  }

  AddressReservation reservation_;
  sim::GlobalMemory memory_;
  sim::DeviceServices services_{memory_};
  std::unique_ptr<sim::Module> module_;
  const sim::Kernel* kernel_;
};

std::uint64_t numberOf(Dim3 place, Dim3 size) { return place.x + size.x * (place.y + std::uint64_t{size.y} * place.z); }

/// The thread that stores to the watched byte last takes the place of the chosen one.
WaveChoice followWatch(const Job& job, const TraceRequest& request) {
  WaveChoice choice = request.wave;
  if (!choice.watched) return choice;
  LoadedLaunch loaded(job, request.architecture);
  sim::Probe probe{.watched = loaded.addressOf(*choice.watched)};
  probe.run(loaded.kernel(), loaded.launch, loaded.machine());
  if (probe.lastStore) {
    choice.block = numberOf(probe.lastStore->block, loaded.launch.grid);
    choice.thread = numberOf(probe.lastStore->thread, loaded.launch.block);
  }
  return choice;
}

void findWatchedStore(Trace& trace, std::uint64_t address) {
  for (const TracedAccess& access : trace.accesses)
    sim::forEachLane(access.isShared || access.isLoad ? 0 : access.lanes, [&](unsigned lane) {
      if (address - access.addresses[lane] >= access.size) return;
      trace.watchedStep = access.step;
      trace.watchedLane = lane;
    });
}

Trace record(const Job& job, const TraceRequest& request) {
  const WaveChoice choice = followWatch(job, request);
  LoadedLaunch loaded(job, request.architecture);
  const sim::Kernel& kernel = loaded.kernel();
  const std::uint32_t waveSize = kernel.traits().waveSize;
  Trace trace{.waveSize = waveSize, .block = choice.block, .wave = choice.thread / waveSize, .buffers = loaded.buffers};
  for (std::uint32_t i = 0; i < kernel.traits().instructionCount; ++i) {
    TracedInstruction& instruction = trace.instructions.emplace_back(TracedInstruction{kernel.instructionText(i)});
    for (const auto& [file, line] : kernel.source(i))
      if (line != 0 && Path(file).filename() == request.sourceName)
        instruction.sourceLines.push_back(static_cast<int>(line));
  }
  loaded.launch.stepping = true;
  recordSteps(kernel, loaded.launch, loaded.machine(), trace);
  if (std::ranges::any_of(trace.steps,
                          [&](const TracedStep& step) { return step.instruction >= trace.instructions.size(); }))
    throw Error("the wave ran code that is not its kernel's");
  if (choice.watched) findWatchedStore(trace, loaded.addressOf(*choice.watched));
  return trace;
}

} // namespace
} // namespace crosslane

int main(int count, char** arguments) {
  using namespace crosslane;
  try {
    if (count != 2) throw Error("Crosslane starts this program itself, to record a wave. Use `crosslane step`.");
    const Path folder = arguments[1];
    writeTrace(folder, record(readJob(folder), readTraceRequest(folder)));
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}
