#pragma once

#include "core/program/execution.h"
#include "core/run/kernels/inventory.h"
#include "core/run/profile/profile.h"
#include "core/run/verify.h"
#include "core/step/session.h"
#include "core/workbench/document_problem.h"

// What the window has done in another process. Each is carried out by the functions that the commands call.
namespace crosslane {

struct VerifyOrder {
  VerifyRequest request;
  /// Each is written where it is not empty.
  Path htmlFile;
  Path junitFile;
  /// Where the request has been verified already, so that only those files are wanted.
  std::shared_ptr<const VerifyReport> known;
};

struct ExportOrder {
  VerifyRequest request;
  Path folder;
};

struct ProfileOrder {
  ProfileRequest request;
  /// Whose default device to take where the request names none.
  GpuApi api = GpuApi::Cuda;
};

/// Builds and runs a whole program, which writes to this process's own output.
struct ProgramOrder {
  std::vector<CompileRequest> units;
  std::string device;
  RunOptions options;
};

/// The same for a program that is built already.
struct ExecutableOrder {
  Path file;
  /// For a HIP program and for a CUDA one.
  std::string hipDevice;
  std::string cudaDevice;
  RunOptions options;
};

/// As prepareStepping() takes them.
struct StepOrder {
  VerifyRequest request;
  std::optional<Difference> difference;
};

/// Runs, on one side, the first launch that verify() would make of each kernel.
struct KernelsOrder {
  VerifyRequest request;
  Side side = Side::Port;
};

/// Two copies of some memory.
struct BufferPair {
  std::string kernel;
  std::string buffer;
  Layout layout;
  std::string before;
  std::string after;
};

struct RunReport {
  bool wentWell = false;
  /// One sentence, such as "the program ended with status 0 on sim:gfx942".
  std::string summary;
  /// Of kernels that were launched by themselves.
  std::vector<BufferPair> buffers;
};

using StepListener = std::function<void(const std::string&)>;

struct Workplace {
  const Workbench& workbench;
  StepListener progress;
  std::stop_token stop;
};

// Each throws Error or Cancelled.
VerifyReport perform(VerifyOrder order, const Workplace& place);
Path perform(ExportOrder order, const Workplace& place);
ProfileReport perform(ProfileOrder order, const Workplace& place);
RunReport perform(const ProgramOrder& order, const Workplace& place);
RunReport perform(const ExecutableOrder& order, const Workplace& place);
StepSession perform(StepOrder order, const Workplace& place);
RunReport perform(KernelsOrder order, const Workplace& place);
/// The kernels of an original, with the names and types of their parameters.
Inventory perform(const CompileRequest& order, const Workplace& place);

} // namespace crosslane
