#pragma once

#include "core/port/port.h"
#include "core/run/compare/tolerance.h"
#include "core/run/program_files.h"
#include "core/run/report.h"
#include "core/workbench/workbench.h"

#include <chrono>
#include <functional>
#include <optional>

namespace crosslane {

struct VerifyRequest {
  SourceFile original;
  /// Its architecture is replaced by that of the device that runs the original.
  PortOptions portOptions;
  /// A hand-edited port, in place of the automatic one.
  std::optional<SourceFile> port;
  /// Headers of that port which are not on disk.
  std::vector<CompanionFile> portCompanions;
  /// Devices for the port and the original. Empty is a local GPU if there is one, else the simulator.
  std::string on;
  std::string against;
  /// Empty is NAME.launch.json beside the original if it exists, else arguments made from each kernel's signature.
  Path launchFile;
  /// Empty is every kernel.
  std::string kernel;
  /// A file with a `main` and no launch file is run as a whole program, with these arguments, unless this is set.
  std::vector<std::string> programArguments;
  bool kernelsOnly = false;
  /// For each launch. With none it is 10 s, or in a whole program for as long as the kernel makes progress.
  std::optional<std::chrono::milliseconds> timeLimit;
  /// Of the arguments that are made.
  std::uint32_t seed = 1;
  /// Builds both sides without fused multiply-add, and compares floats bit for bit.
  bool exact = false;
  /// For floats, in place of the default rule.
  std::optional<Tolerance> tolerance;
  /// A folder that exportJob() wrote. The results in it stand in for running that side here.
  Path importedJob;
  /// Where not empty, a new launch file for the first launch that differs, or else the first of the kernel.
  Path savedLaunch;
  /// For programs of several files. A port with no rest of its own stands in for the original's file of its name, or
  /// else the first, and the others are ported automatically.
  RestOfProgram restOfOriginal;
  RestOfProgram restOfPort;
  /// Told of each step, on the calling thread.
  std::function<void(const std::string&)> progress;
  /// A whole program's standard input. Empty is none.
  Path inputFile;
};

/// Runs the original and its port, and compares them. Throws Error where that could not be done, or Cancelled.
VerifyReport verify(const Workbench& workbench, const VerifyRequest& request, std::stop_token stop = {});

/// Writes the launches that verify() would make, with the runner and a script that starts it, into a new folder.
void exportJob(const Workbench& workbench, const VerifyRequest& request, const Path& folder, std::stop_token stop = {});

struct DeviceChoice {
  /// As `--on` and `--against` take it.
  std::string name;
  std::string description;
  /// The language whose kernels it runs.
  Language language = Language::Cuda;
};

/// The simulators and the local GPUs, each language's default first. It may start the runner, so it may take a while.
std::vector<DeviceChoice> availableDevices(const Workbench& workbench, std::stop_token stop = {});

} // namespace crosslane
