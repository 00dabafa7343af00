#pragma once

#include "app/runner/cache_emptier.h"

#include <functional>
#include <map>

namespace crosslane {

/// Runs a job's launches on one device, in this process.
class Worker {
public:
  /// Told true just before a kernel starts, and false once it has ended.
  using Watch = std::function<void(bool)>;

  Worker(const Job& job, const Path& library, int device);

  const GpuIdentity& identity() const { return identity_; }

  /// After any status but Ran, a real GPU's context may be beyond use.
  LaunchResult run(const JobLaunch& launch, const Watch& running);

private:
  struct Variable {
    Driver::Memory memory;
    std::string initial;
  };

  /// Where each buffer, and then each variable, lies. 0 for a variable that the module lacks.
  std::vector<std::uint64_t> placesOf(const JobLaunch& launch, const std::vector<Driver::Memory>& buffers) const;
  /// What has been printed since the last call.
  std::string takePrinted() const;
  void upload(const JobLaunch& launch, const std::vector<Driver::Memory>& buffers);
  /// Gives the status and the time waited.
  LaunchResult execute(JobLaunch& launch, const Watch& running);
  void download(const JobLaunch& launch, const std::vector<Driver::Memory>& buffers, LaunchResult& result);

  Driver driver_;
  GpuIdentity identity_;
  std::optional<AddressReservation> reservation_;
  abi::Handle module_ = nullptr;
  abi::Handle start_ = nullptr;
  abi::Handle end_ = nullptr;
  /// For the timed runs of a profile.
  std::optional<CacheEmptier> cacheEmptier_;
  /// Those that the job names and the module has.
  std::map<std::string, Variable> variables_;
  /// Of each kernel's instructions, which the simulator is slow to find.
  std::map<std::string, std::vector<InstructionCounts>> instructions_;
};

} // namespace crosslane
