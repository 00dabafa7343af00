#pragma once

#include "core/program/build.h"
#include "core/run/programs/program_job.h"
#include "core/run/programs/trace.h"
#include "core/run/side.h"
#include "core/toolchain/process.h"

namespace crosslane {

/// One run of a whole program.
struct Recording {
  /// Null for an imported one.
  std::shared_ptr<TemporaryFolder> scratch;
  Path folder;
  std::uint8_t fill = 0;
  ProgramEnding ending;
  std::string output;
  std::string errors;
  bool isSimulated = false;
  /// Why it did not run to an exit of its own choosing; empty where it did.
  std::string trouble;
  /// The trouble is the simulator's or the time limit's, and says nothing of the program.
  bool isInconclusive = false;
  /// It asks about its GPU, and so may rightly do other things on another.
  bool asksAboutDevice = false;
  /// It names standard input, and was given none.
  bool lacksInput = false;
  /// It has calls whose work the host may see before that is done.
  bool isAsynchronous = false;

  TraceReader trace() const { return {folder / traceFileName, static_cast<char>(fill)}; }
};

/// New memory is full of this. As floats of any width it is of moderate size, so it neither vanishes in a sum nor
/// drowns one.
inline constexpr std::uint8_t unwrittenByte = 0x3f;

struct RecordOptions {
  std::vector<std::string> arguments;
  ProgramJob::Purpose purpose = ProgramJob::Purpose::Capture;
  /// For each simulated launch.
  std::optional<std::chrono::milliseconds> timeLimit;
  std::uint8_t fill = unwrittenByte;
  bool fused = true;
  /// On the simulator of the side's architecture, whatever its device is.
  bool simulated = false;
  bool reverseOrder = false;
  /// Its standard input; empty for none.
  Path input;
  /// As abi::simulatorHeldStreamVariable counts.
  std::optional<unsigned> heldStream;
  /// For the whole run, in place of the usual limit.
  std::optional<std::uint32_t> secondsAllowed;
};

/// Builds one side as a program and runs it, or reads the run from an imported job. Throws Error or Cancelled.
Recording record(const BuiltSide& side, const Inventory& inventory, const RecordOptions& options);

/// Runs a program as it is, with no input, through the runner: that is how an `ssh:` or `slurm:` device is reached.
/// Throws Error or Cancelled.
ProcessResult runProgramThere(const ChosenDevice& device, const BuiltProgram& program,
                              const std::vector<std::string>& arguments);

/// Builds it for a real GPU of the side's architecture.
void exportProgram(const BuiltSide& side, const Inventory& inventory, const RecordOptions& options, const Path& folder);

} // namespace crosslane
