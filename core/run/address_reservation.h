#pragma once

#include "core/run/job.h"

#include <functional>

// No Qt: the runner compiles this too.
namespace crosslane {

/// Memory at the addresses that a job's launches ask for, as far as those are free.
class AddressReservation {
public:
  struct Range {
    std::uint64_t address = 0;
    std::size_t size = 0;

    bool holds(std::uint64_t place) const { return place - address < size; }
  };

  /// Of this process's own memory, for the simulator.
  explicit AddressReservation(const Job& job);
  /// Of a GPU's, reaching `margin` bytes past each end of each buffer. `take` is given each range and its parts that
  /// buffers lie in, and says whether it could have them.
  AddressReservation(const Job& job, std::size_t margin,
                     const std::function<bool(Range, const std::vector<Range>&)>& take);
  ~AddressReservation();
  AddressReservation(const AddressReservation&) = delete;
  AddressReservation& operator=(const AddressReservation&) = delete;

  /// Whether the launch's buffers are to go at their addresses. Throws Error where they must, and cannot.
  bool serves(const JobLaunch& launch) const;

private:
  std::vector<Range> ranges_;
  bool isOwn_ = false;
};

} // namespace crosslane
