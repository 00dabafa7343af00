#pragma once

#include "app/capture/mirror.h"
#include "core/run/programs/program_job.h"

#include <atomic>
#include <functional>
#include <mutex>

namespace crosslane::capture {

struct LaunchCall {
  const void* function = nullptr;
  TraceShape shape;
  void** arguments = nullptr;
  Handle stream = nullptr;
};

struct CopyCall {
  bool isToHost = false;
  const void* target = nullptr;
  const void* source = nullptr;
  std::size_t width = 0;
  Handle stream = nullptr;
  std::size_t height = 1;
  std::size_t targetPitch = 0;
};

/// Writes what a program asks of its GPU to the trace. Each `perform` is the program's own call.
class Recorder {
public:
  using Perform = std::function<Status()>;

  explicit Recorder(const Path& folder);

  const Runtime& runtime() const { return runtime_; }

  void addFunction(const void* handle, const char* symbol);
  void addAlias(const void* handle, const void* known);
  void addVariable(const void* shadow, const char* symbol, std::size_t size);
  /// The runtime keeps its address in `pointer`.
  void addManagedVariable(void** pointer, const char* symbol, std::size_t size);
  /// Null where it cannot be had.
  const char* addressOfVariable(const void* shadow) const;

  bool isOnDevice(const void* address);

  Status allocated(Status status, void* const* address, std::size_t size, Mirror::Memory memory,
                   Handle stream = nullptr);
  void registered(const void* address, std::size_t size);
  void freeing(const void* address);
  void resetting();
  /// While streams are being captured into a graph nothing runs, and nothing may be waited for.
  void countGraphCaptures(int change) { graphCaptures_ += change; }

  Status launch(const LaunchCall& call, const Perform& perform);
  Status copy(const CopyCall& call, const Perform& perform);
  /// Writes what is kept until the program ends.
  void finish();

private:
  struct Variable {
    const void* shadow = nullptr;
    void** managed = nullptr;
    std::string symbol;
    std::size_t size = 0;
  };
  struct Span {
    std::string name;
    Handle start = nullptr;
    Handle end = nullptr;
  };

  bool captures() const { return job_.purpose == ProgramJob::Purpose::Capture && graphCaptures_ == 0; }
  void finishAtExit();
  void placeVariables();
  Status time(const std::string& name, Handle stream, const Perform& perform);
  void writeSpans();

  const ProgramJob job_;
  const Runtime runtime_{job_.api};
  TraceWriter trace_;
  /// Null on a real GPU.
  const abi::SimulatorProbe* const probe_;
  Mirror mirror_{runtime_, probe_, trace_, static_cast<char>(job_.fill)};

  std::recursive_mutex mutex_;
  std::atomic<int> graphCaptures_ = 0;
  std::once_flag exitHandler_;
  /// Demangled.
  std::map<const void*, std::string> symbols_;
  std::vector<Variable> variables_;
  std::size_t variablesPlaced_ = 0;
  std::map<std::string, std::vector<InstructionCounts>> counts_;
  std::vector<Span> spans_;
};

/// The C interface has nowhere to pass it. It lasts through the program's exit.
Recorder& recorder();

} // namespace crosslane::capture
