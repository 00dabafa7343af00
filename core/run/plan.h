#pragma once

#include "core/run/side.h"
#include "core/run/trials/trial.h"
#include "core/run/verify.h"

#include <span>

namespace crosslane {

/// What is to be run of one kernel.
struct PlannedKernel {
  const KernelPair* pair = nullptr;
  std::vector<Trial> trials;
  /// Why there is no trial.
  std::string obstacle;
  std::vector<std::string> caveats;
};

/// Both sides of a request, compiled and paired. The request outlives it.
class Sides {
public:
  enum class Use { Kernels, WholePrograms };

  /// The use only decides what is built first.
  Sides(const Workbench& workbench, const VerifyRequest& request, const std::stop_token& stop, Use use = Use::Kernels);
  Sides(const Sides&) = delete;
  Sides& operator=(const Sides&) = delete;

  /// The launch file in use; empty for none.
  const Path& launchFile() const { return launchFile_; }
  bool runsProgram() const { return originalInventory.isProgram && launchFile_.empty() && !request_.kernelsOnly; }
  /// Those that the request names, with no trials yet.
  std::vector<PlannedKernel> chooseKernels() const;
  /// The same, with trials from the launch file or their signatures. It may run the original on the simulator.
  std::vector<PlannedKernel> plan() { return plan(chooseKernels()); }
  std::vector<PlannedKernel> plan(std::vector<PlannedKernel> kernels);

  BuiltSide original;
  BuiltSide port;
  const std::pair<Inventory, Inventory> inventories;
  const Inventory& originalInventory = inventories.first;
  const Inventory& portInventory = inventories.second;
  const Pairing pairing;

private:
  void makeTrials(std::vector<PlannedKernel>& kernels);

  const VerifyRequest& request_;
  Path launchFile_;
};

/// A unit like the first for each file of a program.
std::vector<CompileRequest> unitsOf(CompileRequest first, const RestOfProgram& rest);

/// One for each unit, for the architecture that the units name.
std::vector<Port> automaticPorts(const std::vector<CompileRequest>& units, PortOptions options,
                                 const std::stop_token& stop);

/// The port that is given, as VerifyRequest describes it, or else the automatic one.
std::vector<CompileRequest> portUnits(const BuiltSide& original, const PortOptions& options,
                                      const std::optional<SourceFile>& given,
                                      const std::vector<CompanionFile>& companions, const RestOfProgram& rest);

/// Writes the first trial that there is to the request's `savedLaunch`.
void saveFirstLaunch(std::span<const PlannedKernel> kernels, const VerifyRequest& request);

void tell(const VerifyRequest& request, const std::string& step);

} // namespace crosslane
