#pragma once

#include "core/run/job.h"

#include <map>
#include <set>

// The job of running a whole program under the capture library. No Qt: the runner and that library compile this too.
namespace crosslane {

struct ProgramJob {
  enum class Purpose {
    /// Records memory around each launch, and what is copied to the host.
    Capture,
    /// Has the simulator count in full.
    Count,
    /// Times launches and copies with device events, and waits for none of them.
    Timeline,
    /// Runs it as it is, without the capture library.
    Run,
    /// Runs it on the simulator with new memory filled, and adds no wait to its own.
    Order,
  };

  GpuApi api = GpuApi::Cuda;
  Purpose purpose = Purpose::Capture;
  std::vector<std::string> arguments;
  /// Each is used where the machine has it.
  std::string workingFolder;
  std::vector<std::string> libraryFolders;
  std::map<std::string, std::string> environment;
  /// Of the kernels to capture, by demangled symbol.
  std::map<std::string, std::vector<std::size_t>> parameterSizes;
  /// The variables to capture, likewise.
  std::set<std::string> variables;
  /// What new memory holds while capturing.
  std::uint8_t fill = 0;
  /// 0 is no limit.
  std::uint32_t secondsAllowed = 600;
};

struct ProgramEnding {
  enum class Kind { Exited, Signalled, TimedOut };

  Kind kind = Kind::Exited;
  /// The exit status or the signal.
  int code = 0;

  bool operator==(const ProgramEnding&) const = default;
};

bool holdsProgramJob(const Path& folder);
/// The readers throw Error.
void writeProgramJob(const Path& folder, const ProgramJob& job);
ProgramJob readProgramJob(const Path& folder);
void writeEnding(const Path& folder, const ProgramEnding& ending);
ProgramEnding readEnding(const Path& folder);

} // namespace crosslane
