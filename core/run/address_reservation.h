#pragma once

#include "core/run/job.h"

#include <functional>

// No Qt: the runner compiles this too.
namespace crosslane {

/// Memory of this process at the addresses that a job's launches ask for, as far as those are free.
class AddressReservation {
public:
  struct Range {
    std::uint64_t address = 0;
    std::size_t size = 0;
  };

  /// It reaches at least `margin` bytes past each end of each buffer.
  explicit AddressReservation(const Job& job, std::size_t margin = 0);
  ~AddressReservation();
  AddressReservation(const AddressReservation&) = delete;
  AddressReservation& operator=(const AddressReservation&) = delete;

  /// Gives each range up to a GPU's driver, and keeps those of which `take` says that it took them.
  void handOver(const std::function<bool(Range)>& take);
  /// Whether the launch's buffers are to go at their addresses. Throws Error where they must, and cannot.
  bool serves(const JobLaunch& launch) const;

private:
  std::vector<Range> ranges_;
  bool isHandedOver_ = false;
};

} // namespace crosslane
