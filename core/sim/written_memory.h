#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <set>

namespace crosslane::sim {

struct Allocation;

/// Tells which pieces of global memory may have been written, at no cost to a store that stays in its last piece: a
/// store checks its address against bounds that it keeps, and those come from here. Any thread may call it.
class WrittenMemory {
public:
  /// The bounds within `whole` for a store of those bytes, all of which now count as written. Until the first take()
  /// nothing is noted, and they are the whole.
  Allocation open(Allocation whole, std::uint64_t address, std::uint64_t size);
  /// Visits what was opened since the last call. No kernel may be running.
  void take(const std::function<void(Allocation)>& visit);

private:
  struct Opened {
    std::uint64_t size = 0;
    std::set<std::uint64_t> pieces;
    std::uint64_t times = 0;

    /// Scattered stores would come here so often that it is cheaper to call it all written.
    bool isWhole() const;
  };

  bool isNoting_ = false;
  std::mutex mutex_;
  std::map<std::uint64_t, Opened> opened_;
};

} // namespace crosslane::sim
