#include "core/sim/driver/gpu.h"

#include "core/sim/driver/reports.h"

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace crosslane::sim {
namespace {

/// A program that ignores errors may wait for ever for a result from a lost device.
constexpr unsigned callsAllowedAfterFault = 100'000;

std::string variable(const char* name, const char* otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

Status statusOf(Fault::Kind kind) {
  switch (kind) {
  case Fault::Kind::OutOfBounds: return Status::IllegalAddress;
  case Fault::Kind::Misaligned: return vendor.misaligned;
  case Fault::Kind::Assertion: return Status::Assertion;
  case Fault::Kind::Trap:
  case Fault::Kind::Deadlock: return Status::LaunchFailure;
  case Fault::Kind::TimeLimit: return Status::LaunchTimeOut;
  case Fault::Kind::Unsupported: return Status::NotSupported;
  case Fault::Kind::BadModule: return vendor.badModule;
  case Fault::Kind::BadLaunch: return Status::InvalidValue;
  }
  return Status::Unknown;
}

} // namespace

Gpu::Gpu()
    : model(GpuModel::of(variable(abi::simulatedArchitectureVariable, vendor.defaultArchitecture))),
      checks(variable(abi::simulatorCheckVariable) == "1" ? std::make_unique<Checks>(reportDefect) : nullptr),
      buffers(memory, checks ? &checks->initialised() : nullptr) {
  settings.reverseOrder = variable(abi::simulatorReverseVariable) == "1";
  settings.fuseMultiplyAdd = variable(abi::simulatorUnfusedVariable) != "1";
  if (const std::string held = variable(abi::simulatorHeldStreamVariable); !held.empty())
    queues.heldStream = std::strtoul(held.c_str(), nullptr, 10);
  settings.timeLimit.reset();
  if (const double seconds = std::strtod(variable(abi::simulatorTimeLimitVariable).c_str(), nullptr); seconds > 0)
    settings.timeLimit = std::chrono::milliseconds(static_cast<std::int64_t>(std::min(seconds, 1e9) * 1000));
}

Status Gpu::handle(const Fault& fault) {
  trouble = Error(fault.what(), fault.cure());
  if (!embedded && fault.kind() == Fault::Kind::Unsupported) {
    flushOutput();
    stopAsUnsupported(fault);
  }
  return statusOf(fault.kind());
}

Status Gpu::enter(const std::function<void()>& body) {
  const std::scoped_lock lock(mutex_);
  if (embedded && pendingFault_ == Status::Success) trouble = Error("");
  try {
    body();
    return Status::Success;
  } catch (const Refusal& refusal) {
    if (!refusal.cause.empty()) trouble = Error(refusal.cause, "Change the launch.");
    return lastError() = refusal.status;
  } catch (const Fault& fault) {
    return lastError() = handle(fault);
  } catch (const std::bad_alloc&) {
    return lastError() = Status::OutOfMemory;
  } catch (const std::exception& error) {
    return lastError() = handle(Fault(Fault::Kind::Unsupported, error.what()));
  }
}

void Gpu::run(const Kernel& kernel, const Launch& launch) {
  if (pendingFault_ != Status::Success) return;
  flushOutput();
  Machine machine{.memory = memory, .services = services, .hostThreads = hostThreads};
  const auto runOn = [&](Machine watched) { probe.run(kernel, launch, std::move(watched)); };
  try {
    if (checks)
      checks->run(kernel, launch, std::move(machine), runOn);
    else
      runOn(std::move(machine));
  } catch (const Fault& fault) {
    pendingFault_ = handle(fault);
    if (embedded) return;
    flushOutput();
    // A GPU would never come back from these.
    if (fault.kind() == Fault::Kind::Deadlock || fault.kind() == Fault::Kind::TimeLimit) stopForDefect(fault);
    reportDefect(fault);
  }
}

void Gpu::flushOutput() {
  const std::string text = services.takeOutput();
  std::fwrite(text.data(), 1, text.size(), stdout);
}

void Gpu::wait() {
  queues.backlog.finishAll();
  report();
}

void Gpu::report() {
  flushOutput();
  const Status fault = std::exchange(pendingFault_, Status::Success);
  if (fault == Status::Success) return;
  if (!embedded) lastingFault_ = fault;
  throw Refusal(fault);
}

void Gpu::requireUsable() {
  if (lastingFault_ == Status::Success) return;
  if (++callsSinceFault_ > callsAllowedAfterFault)
    stopForDefect(Error("the program was stopped, since it keeps using the device after that fault"));
  throw Refusal(lastingFault_);
}

void Gpu::reset() {
  queues.backlog.finishAll();
  flushOutput();
  buffers.releaseAll();
  if (vendor.isCuda) code.unloadFatBinaries();
  pendingFault_ = lastingFault_ = lastError() = Status::Success;
}

Gpu& gpu() {
  static Gpu& device = *new Gpu;
  return device;
}

Status& lastError() {
  thread_local Status status = Status::Success;
  return status;
}

Status call(const std::function<void()>& body) {
  return query([&] {
    gpu().requireUsable();
    body();
  });
}

} // namespace crosslane::sim
