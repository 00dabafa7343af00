#include "core/sim/checks/padding.h"

#include "core/base/alignment.h"

#include <algorithm>

namespace crosslane::sim {

void PaddingReads::reset() {
  std::ranges::fill(recent_, RecentReads());
  awaited_.clear();
}

int PaddingReads::readWritten(unsigned thread, Allocation bytes) {
  auto& [reads, count] = recent_[thread];
  reads[count++ % reads.size()] = bytes;
  if (awaited_.empty()) return 0;
  const auto first = awaited_.lower_bound({thread, bytes.address}),
             end = awaited_.lower_bound({thread, bytes.address + bytes.size});
  const auto explained = static_cast<int>(std::distance(first, end));
  awaited_.erase(first, end);
  return -explained;
}

int PaddingReads::readUnwritten(unsigned thread, Allocation bytes, std::uint64_t holeStart) {
  if (bytes.address + bytes.size > alignedUp(holeStart, largestAlignment)) return 1;
  if (std::ranges::any_of(recent_[thread].reads, [&](Allocation read) { return read.holds(holeStart - 1, 1); }))
    return 0;
  return awaited_.emplace(thread, holeStart - 1).second ? 1 : 0;
}

} // namespace crosslane::sim
