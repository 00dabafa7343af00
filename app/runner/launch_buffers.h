#pragma once

#include "app/runner/driver.h"

#include <array>

namespace crosslane {

/// On a real GPU a store that is just outside a buffer does not fault, so this much on each side is watched.
inline constexpr std::size_t marginBytes = 4 << 10;

/// The device's memory for the buffers of one launch.
class LaunchBuffers {
public:
  explicit LaunchBuffers(const Driver& driver) : driver_(driver) {}
  ~LaunchBuffers();
  LaunchBuffers(const LaunchBuffers&) = delete;
  LaunchBuffers& operator=(const LaunchBuffers&) = delete;

  /// At addresses that have been reserved, or with 0 anywhere.
  void add(std::size_t size, std::uint64_t address);
  const std::vector<Driver::Memory>& all() const { return buffers_; }

  void fillMargins() const;
  /// The first buffer whose margins were written to.
  std::optional<std::size_t> findOverrun() const;

private:
  std::size_t margin() const { return driver_.simulator() != nullptr ? 0 : marginBytes; }
  /// They end where another buffer starts.
  std::array<Driver::Memory, 2> marginsOf(Driver::Memory buffer) const;

  const Driver& driver_;
  std::vector<Driver::Memory> buffers_;
  std::vector<Driver::Memory> allocated_;
  std::vector<Driver::Memory> shared_;
};

} // namespace crosslane
