#pragma once

#include "core/session/orders/orders.h"
#include "core/session/worker_process.h"

namespace crosslane {

/// Has crosslane-worker carry out orders, so that neither libclang nor a driver can bring the caller down. Each call
/// blocks, and throws Error or Cancelled.
struct Worker {
  Toolchain toolchain;
  /// Where users' programs run. Empty is the current folder.
  Path workingFolder;
  WorkerListener listener;
  std::stop_token stop;
  /// What a program that is run here reads. Empty is nothing.
  Path inputFile;

  VerifyReport ask(VerifyOrder order) const;
  Path ask(ExportOrder order) const;
  ProfileReport ask(ProfileOrder order) const;
  RunReport ask(ProgramOrder order) const;
  RunReport ask(ExecutableOrder order) const;
  StepSession ask(StepOrder order) const;
  RunReport ask(KernelsOrder order) const;
  Inventory ask(CompileRequest order) const;
};

/// The other end: carries out the order in the folder, and leaves the answer there.
void serveOrder(const Path& folder, const StepListener& progress, std::stop_token stop);

} // namespace crosslane
