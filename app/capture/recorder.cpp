#include "app/capture/recorder.h"

#include "core/base/symbols.h"

#include <fmt/core.h>

#include <cstdlib>
#include <cstring>

namespace crosslane::capture {
namespace {

using Kind = TraceRecord::Kind;
using Purpose = ProgramJob::Purpose;

/// Each takes two events of the driver's.
constexpr std::size_t maxSpans = 100'000;

std::uint64_t numberOf(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

std::string packArguments(const std::vector<std::size_t>& sizes, void** arguments) {
  std::string packed;
  for (const std::size_t size : sizes) {
    packed.append(static_cast<const char*>(*arguments++), size);
    packed.resize(paddedArgument(packed.size()));
  }
  return packed;
}

const abi::SimulatorProbe* findProbe() {
  void* find = nextFunction("", abi::simulatorProbeName);
  return find != nullptr ? reinterpret_cast<const abi::SimulatorProbe* (*)()>(find)() : nullptr;
}

} // namespace

Recorder::Recorder(const Path& folder)
    : job_(readProgramJob(folder)), trace_(folder / traceFileName), probe_(findProbe()) {
  if (probe_ != nullptr) probe_->setCounting(job_.purpose == Purpose::Count);
}

Recorder& recorder() {
  static Recorder& instance = *new Recorder(std::getenv(captureFolderVariable));
  return instance;
}

void Recorder::addFunction(const void* handle, const char* symbol) {
  const std::scoped_lock lock(mutex_);
  symbols_[handle] = demangle(symbol);
}

void Recorder::addAlias(const void* handle, const void* known) {
  const std::scoped_lock lock(mutex_);
  symbols_[handle] = std::string(symbols_[known]);
}

void Recorder::addVariable(const void* shadow, const char* symbol, std::size_t size) {
  const std::scoped_lock lock(mutex_);
  if (job_.variables.contains(demangle(symbol))) variables_.push_back({shadow, nullptr, symbol, size});
}

void Recorder::addManagedVariable(void** pointer, const char* symbol, std::size_t size) {
  const std::scoped_lock lock(mutex_);
  variables_.push_back({nullptr, pointer, symbol, size});
}

const char* Recorder::addressOfVariable(const void* shadow) const {
  const char* address = nullptr;
  runtime_.call("GetSymbolAddress", &address, shadow);
  return address;
}

bool Recorder::isOnDevice(const void* address) {
  const std::scoped_lock lock(mutex_);
  return mirror_.holds(numberOf(address));
}

void Recorder::placeVariables() {
  for (; variablesPlaced_ < variables_.size(); ++variablesPlaced_) {
    const Variable& variable = variables_[variablesPlaced_];
    const void* address = variable.managed != nullptr ? *variable.managed : addressOfVariable(variable.shadow);
    if (address != nullptr)
      mirror_.add(numberOf(address), variable.size,
                  variable.managed != nullptr ? Mirror::Memory::SharedWithHost : Mirror::Memory::Device,
                  variable.symbol);
  }
}

Status Recorder::allocated(Status status, void* const* address, std::size_t size, Mirror::Memory memory,
                           Handle stream) {
  if (status != Status::Success || size == 0 || !(captures() || job_.purpose == Purpose::Order)) return status;
  const std::scoped_lock lock(mutex_);
  if (captures()) mirror_.add(numberOf(*address), size, memory);
  // Both sides then start alike, and memory that one of them leaves unwritten shows.
  if (probe_ != nullptr) {
    std::memset(*address, job_.fill, size);
  } else {
    runtime_.call("MemsetAsync", *address, int{job_.fill}, size, stream);
    runtime_.call("StreamSynchronize", stream);
  }
  return status;
}

void Recorder::registered(const void* address, std::size_t size) {
  const std::scoped_lock lock(mutex_);
  if (captures()) mirror_.add(numberOf(address), size, Mirror::Memory::SharedWithHost);
}

void Recorder::freeing(const void* address) {
  const std::scoped_lock lock(mutex_);
  mirror_.remove(numberOf(address));
}

void Recorder::resetting() {
  const std::scoped_lock lock(mutex_);
  writeSpans();
  mirror_.clear();
  variablesPlaced_ = 0;
}

/// Once the runtime has started, so that this runs before the runtime's own handler.
void Recorder::finishAtExit() {
  std::call_once(exitHandler_, [] { std::atexit([] { recorder().finish(); }); });
}

Status Recorder::launch(const LaunchCall& call, const Perform& perform) {
  if (graphCaptures_ != 0 || job_.purpose == Purpose::Order) return perform();
  const std::scoped_lock lock(mutex_);
  const std::string& symbol = symbols_[call.function];
  if (job_.purpose == Purpose::Timeline) return time(symbol.empty() ? "graph" : symbol, call.stream, perform);
  const auto sizes = job_.parameterSizes.find(symbol);
  const bool isCaptured = captures() && sizes != job_.parameterSizes.end();
  const std::string arguments = isCaptured ? packArguments(sizes->second, call.arguments) : "";
  if (isCaptured) {
    if (probe_ == nullptr) runtime_.call("DeviceSynchronize");
    placeVariables();
    mirror_.refresh(arguments, Mirror::Moment::BeforeLaunch);
  }
  if (const Status status = perform(); status != Status::Success) return status;

  finishAtExit();
  if (probe_ != nullptr && !symbol.empty() && (isCaptured || job_.purpose == Purpose::Count))
    addLastLaunch(*probe_, counts_[symbol]);
  const std::string shape(reinterpret_cast<const char*>(&call.shape), sizeof call.shape);
  trace_.write(isCaptured ? Kind::Launch : Kind::OtherLaunch, 0, 0, shape + symbol + '\0' + arguments);
  if (isCaptured) {
    // HIP ends the process at a kernel's fault.
    if (probe_ == nullptr) trace_.flush();
    const Status ending = runtime_.call("DeviceSynchronize");
    if (ending == Status::Success) mirror_.refresh(arguments, Mirror::Moment::AfterLaunch);
    trace_.write(Kind::Finish, 0, static_cast<std::uint64_t>(ending));
    trace_.flush();
  }
  return Status::Success;
}

Status Recorder::copy(const CopyCall& call, const Perform& perform) {
  if (graphCaptures_ != 0) return perform();
  const std::scoped_lock lock(mutex_);
  if (job_.purpose == Purpose::Timeline)
    return time(fmt::format("copy of {} bytes", call.width * call.height), call.stream, perform);
  const Status status = perform();
  if (status != Status::Success || !call.isToHost || !captures()) return status;
  if (runtime_.call("StreamSynchronize", call.stream) != Status::Success) return status;
  placeVariables();
  std::string_view bytes(static_cast<const char*>(call.target), call.width);
  std::string rows;
  if (call.height != 1) {
    for (std::size_t row = 0; row < call.height; ++row) rows.append(bytes.data() + row * call.targetPitch, call.width);
    bytes = rows;
  }
  trace_.write(Kind::Copy, numberOf(call.source), bytes.size(), mirror_.has(numberOf(call.source), bytes) ? "" : bytes);
  trace_.flush();
  return status;
}

Status Recorder::time(const std::string& name, Handle stream, const Perform& perform) {
  if (spans_.size() >= maxSpans) return perform();
  Span span{name};
  for (Handle* event : {&span.start, &span.end}) runtime_.call("EventCreate", event);
  finishAtExit();
  runtime_.call("EventRecord", span.start, stream);
  const Status status = perform();
  runtime_.call("EventRecord", span.end, stream);
  if (status == Status::Success) spans_.push_back(std::move(span));
  return status;
}

void Recorder::writeSpans() {
  if (spans_.empty()) return;
  runtime_.call("DeviceSynchronize");
  const auto nanoseconds = [&](Handle from, Handle to) {
    float milliseconds = 0;
    runtime_.call("EventElapsedTime", &milliseconds, from, to);
    return static_cast<std::uint64_t>(std::max(milliseconds, 0.0F) * 1e6);
  };
  for (const Span& span : spans_)
    trace_.write(Kind::Span, nanoseconds(spans_.front().start, span.start), nanoseconds(span.start, span.end),
                 span.name);
  spans_.clear();
}

void Recorder::finish() {
  const std::scoped_lock lock(mutex_);
  writeSpans();
  for (const auto& [symbol, instructions] : counts_)
    trace_.write(Kind::Counts, 0, 0, symbol + '\0' + formatCounts(instructions));
  trace_.flush();
}

} // namespace crosslane::capture
