#pragma once

#include "core/run/devices.h"
#include "core/run/kernels/inventory.h"

#include <array>
#include <functional>
#include <future>
#include <map>

namespace crosslane {

/// The original or the port: its sources, its two builds and the device that runs it.
class BuiltSide {
public:
  /// There is a unit for each file that is compiled.
  BuiltSide(const Workbench& workbench, std::vector<CompileRequest> units, ChosenDevice device, std::stop_token stop);

  const CompileRequest& request() const { return units_.front(); }
  const std::vector<CompileRequest>& units() const { return units_; }
  /// With fused multiply-add or without it.
  std::vector<CompileRequest> units(bool fused) const;
  /// Each source and each of the user's headers, once.
  std::vector<SourceFile> files() const;
  const Toolchain& toolchain() const { return workbench_.toolchain(); }
  const std::stop_token& stop() const { return stop_; }
  const ChosenDevice& device() const { return device_; }
  /// What the results come from, which after importResults() may be another machine's GPU.
  const DeviceInfo& ranOn() const { return ranOn_; }
  bool isPtx() const { return request().source.language == Language::Ptx; }

  /// Says that it will be run whole, so that one build can serve for the inventory too.
  void expectWholeRun() { isRunWhole_ = true; }
  /// Compiles it.
  Inventory inventory();
  /// The same, with the names and types that the sources declare.
  Inventory declaredInventory();

  /// Compiles both builds without fused multiply-add at once, which otherwise wait for their first use.
  friend void compileUnfused(BuiltSide& original, BuiltSide& port);

  /// The launches all have one value of `fuseMultiplyAdd`, which chooses the build.
  std::vector<LaunchResult> run(std::vector<JobLaunch> launches);
  std::vector<LaunchResult> simulate(std::vector<JobLaunch> launches);

  /// Has `write` fill a job folder for each build, given whether that one fuses.
  void exportJobs(const Path& folder, const std::function<void(const Path&, bool)>& write);
  /// Throws Error for launches from more than one file.
  Job makeJob(std::vector<JobLaunch> launches);
  /// From now on results come from that folder. False where this side has not been run there.
  bool importResults(const Path& folder);
  /// Empty where nothing was imported.
  Path importedJob(bool fused) const { return imported_.empty() ? Path() : jobFolder(imported_, fused); }

private:
  struct Module {
    std::string code;
    Inventory inventory;
    /// By lastingName(), which is the same in every build.
    std::map<std::string, std::string> symbols;
  };

  std::vector<std::string> compile(bool fused) const;
  std::vector<std::string> codeOfProgram(std::vector<CompileRequest> all) const;
  const std::vector<Module>& modules(bool fused);
  const Module& moduleFor(const JobLaunch& launch);
  std::vector<LaunchResult> runOn(const ChosenDevice& device, std::vector<JobLaunch> launches);
  Path jobFolder(const Path& folder, bool fused) const;
  std::string fingerprint();
  std::vector<LaunchResult> importedResults(const std::vector<JobLaunch>& launches) const;

  const Workbench& workbench_;
  std::vector<CompileRequest> units_;
  ChosenDevice device_;
  DeviceInfo ranOn_;
  std::stop_token stop_;
  /// Unfused and fused, each compiled on first use.
  std::array<std::vector<Module>, 2> modules_;
  Path imported_;
  bool isRunWhole_ = false;
};

/// Does the work on the port in another thread, since a compiler keeps only one core busy. The original's error wins.
template <class OnOriginal, class OnPort> auto onBothSides(const OnOriginal& onOriginal, const OnPort& onPort) {
  std::future ofPort = std::async(std::launch::async, onPort);
  auto ofOriginal = onOriginal();
  return std::pair(std::move(ofOriginal), ofPort.get());
}

} // namespace crosslane
