#pragma once

#include "core/base/dim3.h"
#include "core/base/files.h"
#include "core/run/instruction_counts.h"

#include <chrono>
#include <optional>
#include <string>
#include <vector>

// What Crosslane and crosslane-runner say to each other. A job folder names nothing outside itself, so it can be
// copied to another machine, run there and copied back. No Qt: the runner compiles this too.
namespace crosslane {

enum class GpuApi { Cuda, Hip };

/// A place where the runner writes an address in one of the launch's buffers or variables.
struct JobPointer {
  enum class Holder { Argument, Buffer, Variable };

  Holder holder = Holder::Argument;
  /// Which argument, buffer or variable holds it, and where.
  std::size_t index = 0;
  std::size_t offset = 0;
  /// What it points into, counting the buffers and then the variables, and where.
  std::size_t target = 0;
  std::size_t targetOffset = 0;

  bool operator==(const JobPointer&) const = default;
};

/// A `__device__` or `__constant__` variable, to be read back after the launch.
struct JobVariable {
  std::string symbol;
  /// Empty keeps the module's initial value.
  std::string bytes;

  bool operator==(const JobVariable&) const = default;
};

/// A byte whose last writer the simulator is to find.
struct JobWatch {
  /// Counts the buffers, then the variables.
  std::size_t region = 0;
  std::size_t offset = 0;

  bool operator==(const JobWatch&) const = default;
};

/// It starts from its own buffers and the module's initial variables, whatever ran before it.
struct JobLaunch {
  std::string symbol;
  Dim3 grid;
  Dim3 block;
  std::uint32_t sharedBytes = 0;
  /// The bytes of each.
  std::vector<std::string> arguments;
  std::vector<std::string> buffers;
  std::vector<JobVariable> variables;
  std::vector<JobPointer> pointers;
  std::chrono::milliseconds timeLimit = std::chrono::seconds(10);
  /// Choices that a GPU makes for itself, and the simulator as it is told.
  bool fuseMultiplyAdd = true;
  bool reverseOrder = false;
  /// How many times a real GPU runs it again, from the same inputs, to time it.
  std::uint32_t timedRuns = 1;
  /// Has the simulator count lanes and memory accesses too.
  bool countAll = false;
  std::optional<JobWatch> watch;
  /// Where each buffer is to lie, or 0 for anywhere. Empty is anywhere for all.
  std::vector<std::uint64_t> addresses;
  /// It holds addresses that `pointers` does not name, so its buffers can lie nowhere else.
  bool needsAddresses = false;

  /// Given where each buffer, and then each variable, lies.
  void placePointers(const std::vector<std::uint64_t>& places);
  /// Throws std::out_of_range where there is none.
  std::string& holderOf(const JobPointer& pointer);

  bool operator==(const JobLaunch&) const = default;
};

struct Job {
  GpuApi api = GpuApi::Cuda;
  /// PTX, a cubin or an AMD code object.
  std::string module;
  std::vector<JobLaunch> launches;
  /// With any, the launches run under the vendor's profiler, and leave its two files in place of results.
  std::vector<std::string> hardwareCounters;
};

inline constexpr const char* countersFileName = "counters.csv";
inline constexpr const char* profilerLogName = "profiler.log";

/// No more is kept of what one launch prints.
inline constexpr std::size_t maxPrintedBytes = 4 << 20;

/// Both are empty where the module has no such variable.
struct VariableResult {
  /// As the module was loaded.
  std::string initial;
  std::string bytes;
};

struct LaunchResult {
  enum class Status {
    Ran,
    Faulted,
    TimedOut,
    /// The device does not take this grid, block or amount of shared memory.
    Refused,
    /// Not tried, since an earlier launch of the kernel timed out.
    Skipped,
    /// Through no fault of the kernel, such as an instruction that the simulator lacks.
    Failed
  };

  Status status = Status::Failed;
  std::string cause;
  std::string cure;
  /// After the launch, in the job's order.
  std::vector<std::string> buffers;
  std::vector<VariableResult> variables;
  /// Where each buffer, and then each variable, lay.
  std::vector<std::uint64_t> addresses;
  /// Of each timed run, between two device events. A simulator gives none.
  std::vector<double> deviceMilliseconds;
  /// How long the runner waited, to judge time limits by.
  std::chrono::milliseconds waited{};
  /// Only a simulator gives them.
  std::vector<InstructionCounts> instructions;
  std::optional<abi::Store> watchedStore;
  std::string printed;
};

/// The readers throw Error for a file that is damaged or of another format version.
void writeJob(const Path& folder, const Job& job);
Job readJob(const Path& folder);
void writeResult(const Path& folder, std::size_t launch, const LaunchResult& result);
LaunchResult readResult(const Path& folder, std::size_t launch);

/// What `crosslane-runner --list` prints of each device.
struct GpuIdentity {
  std::string model;
  std::string architecture;
  bool simulated = false;
};

/// The runner leaves this in a job folder, to say what ran the job.
inline constexpr const char* deviceFileName = "device.json";

std::string formatGpuList(const std::vector<GpuIdentity>& gpus);
std::vector<GpuIdentity> parseGpuList(std::string_view text);

} // namespace crosslane
