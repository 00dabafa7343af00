#include "app/runner/worker.h"

#include "app/runner/launch_buffers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace crosslane {
namespace {

using Status = LaunchResult::Status;

/// Of an error that came while the kernel was being launched or waited for.
Status classify(abi::Status status, bool simulated) {
  switch (status) {
  case abi::Status::InvalidValue:
  case abi::Status::HipInvalidConfiguration:
  case abi::Status::LaunchOutOfResources: return Status::Refused;
  case abi::Status::LaunchTimeOut: return Status::TimedOut;
  case abi::Status::OutOfMemory:
  case abi::Status::InvalidImage:
  case abi::Status::CudaInvalidPtx:
  case abi::Status::NotSupported: return Status::Failed;
  case abi::Status::Unknown: return simulated ? Status::Failed : Status::Faulted;
  default: return Status::Faulted;
  }
}

} // namespace

Worker::Worker(const Job& job, const Path& library, int device)
    : driver_(job.api, library), identity_(driver_.identify(device)) {
  // Kernels print to standard output.
  const int printed = ::memfd_create("printed", MFD_CLOEXEC);
  if (printed < 0 || ::fcntl(printed, F_SETFL, O_APPEND) != 0 || ::dup2(printed, STDOUT_FILENO) < 0)
    throw Error(fmt::format("cannot keep what kernels print: {}", std::strerror(errno)));
  driver_.select(device);
  if (identity_.simulated)
    reservation_.emplace(job);
  else
    reservation_.emplace(job, marginBytes,
                         [&](Driver::Memory whole, const auto& parts) { return driver_.mapAt(whole, parts, device); });
  module_ = driver_.loadModule(job.module);
  start_ = driver_.createEvent();
  end_ = driver_.createEvent();
  if (!identity_.simulated &&
      std::ranges::any_of(job.launches, [](const JobLaunch& launch) { return launch.timedRuns > 1; }))
    cacheEmptier_.emplace(driver_, job.api);
  for (const JobLaunch& launch : job.launches)
    for (const JobVariable& variable : launch.variables)
      if (!variables_.contains(variable.symbol))
        if (const auto memory = driver_.variable(module_, variable.symbol))
          variables_.emplace(variable.symbol, Variable{*memory, driver_.download(*memory)});
}

std::vector<std::uint64_t> Worker::placesOf(const JobLaunch& launch, const std::vector<Driver::Memory>& buffers) const {
  std::vector<std::uint64_t> places(buffers.size());
  std::ranges::transform(buffers, places.begin(), &Driver::Memory::address);
  for (const JobVariable& variable : launch.variables) {
    const auto found = variables_.find(variable.symbol);
    places.push_back(found != variables_.end() ? found->second.memory.address : 0);
  }
  return places;
}

std::string Worker::takePrinted() const {
  std::fflush(stdout);
  std::string text(std::clamp<off_t>(::lseek(STDOUT_FILENO, 0, SEEK_END), 0, maxPrintedBytes), '\0');
  if (::pread(STDOUT_FILENO, text.data(), text.size(), 0) != std::ssize(text) || ::ftruncate(STDOUT_FILENO, 0) != 0)
    throw Error(fmt::format("cannot read what the kernel printed: {}", std::strerror(errno)));
  return text;
}

void Worker::upload(const JobLaunch& launch, const std::vector<Driver::Memory>& buffers) {
  for (std::size_t i = 0; i < buffers.size(); ++i) driver_.upload(buffers[i], launch.buffers[i]);
  for (const auto& [symbol, variable] : variables_) {
    const auto given = std::ranges::find(launch.variables, symbol, &JobVariable::symbol);
    const std::string& bytes =
        given == launch.variables.end() || given->bytes.empty() ? variable.initial : given->bytes;
    // Only what differs is written: a constant may lie in read-only memory.
    if (driver_.download(variable.memory) != bytes) driver_.upload(variable.memory, bytes);
  }
}

LaunchResult Worker::execute(JobLaunch& launch, const Watch& running) {
  const abi::Handle function = driver_.function(module_, launch.symbol);
  std::vector<void*> arguments(launch.arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) arguments[i] = launch.arguments[i].data();
  if (const abi::SimulatorExtension* simulator = driver_.simulator()) {
    simulator->setTimeLimit(launch.timeLimit.count());
    simulator->setOrder(launch.fuseMultiplyAdd, launch.reverseOrder);
  }

  LaunchResult result{Status::Ran};
  running(true);
  const auto began = std::chrono::steady_clock::now();
  try {
    if (cacheEmptier_) cacheEmptier_->start();
    driver_.record(start_);
    driver_.launch(function, launch, std::move(arguments));
    driver_.record(end_);
    driver_.synchronize();
  } catch (const DriverError& error) {
    result = {classify(error.status(), identity_.simulated), error.what(), error.cure()};
  }
  result.waited = std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - began);
  running(false);
  result.printed = takePrinted();
  return result;
}

void Worker::download(const JobLaunch& launch, const std::vector<Driver::Memory>& buffers, LaunchResult& result) {
  if (const abi::SimulatorProbe* probe = driver_.probe()) {
    std::vector<InstructionCounts>& known = instructions_[launch.symbol];
    for (InstructionCounts& instruction : known) instruction.counters = {};
    addLastLaunch(*probe, known);
    result.instructions = known;
    if (const abi::Store* store = probe->lastStore()) result.watchedStore = *store;
  }
  for (const Driver::Memory& buffer : buffers) result.buffers.push_back(driver_.download(buffer));
  result.addresses = placesOf(launch, buffers);
  for (const JobVariable& variable : launch.variables) {
    VariableResult& after = result.variables.emplace_back();
    if (const auto found = variables_.find(variable.symbol); found != variables_.end())
      after = {found->second.initial, driver_.download(found->second.memory)};
  }
}

LaunchResult Worker::run(const JobLaunch& launch, const Watch& running) {
  LaunchResult result;
  try {
    LaunchBuffers memory(driver_);
    const bool isPutBack = reservation_->serves(launch);
    for (std::size_t i = 0; i < launch.buffers.size(); ++i)
      memory.add(launch.buffers[i].size(), isPutBack ? launch.addresses[i] : 0);
    memory.fillMargins();
    const std::vector<Driver::Memory>& buffers = memory.all();
    const std::vector<std::uint64_t> places = placesOf(launch, buffers);
    JobLaunch placed = launch;
    placed.placePointers(places);
    upload(placed, buffers);
    if (const abi::SimulatorProbe* probe = driver_.probe()) {
      probe->setCounting(launch.countAll);
      probe->watch(launch.watch ? places.at(launch.watch->region) + launch.watch->offset : 0);
    }
    result = execute(placed, running);
    if (const auto overrun = result.status == Status::Ran ? memory.findOverrun() : std::nullopt)
      result = {Status::Faulted, fmt::format("it wrote just outside buffer {} of the launch, which has {} bytes",
                                             *overrun + 1, buffers[*overrun].size)};
    if (result.status == Status::Ran) download(launch, buffers, result);
    // The first run paid for loading the kernel, so it is not timed.
    for (std::uint32_t run = 0; !identity_.simulated && result.status == Status::Ran && run < launch.timedRuns; ++run) {
      upload(placed, buffers);
      if (LaunchResult again = execute(placed, running); again.status != Status::Ran)
        result = std::move(again);
      else
        result.deviceMilliseconds.push_back(driver_.millisecondsBetween(start_, end_));
    }
  } catch (const Error& error) {
    result = {Status::Failed, error.what(), error.cure()};
  }
  return result;
}

} // namespace crosslane
