#pragma once

#include "core/sim/memory.h"

#include <array>
#include <set>
#include <vector>

namespace crosslane::sim {

/// Tells the reads of a struct's padding from other reads of unwritten memory. Padding follows a written byte, ends by
/// the next multiple of 16, and is read by a thread that reads that byte too, just before or later.
class PaddingReads {
public:
  static constexpr std::uint64_t largestAlignment = 16;

  explicit PaddingReads(std::uint64_t threads) : recent_(threads) {}

  /// For the next block.
  void reset();

  /// These two return the change in the number of reads that cannot be taken for padding.
  int readWritten(unsigned thread, Allocation bytes);
  /// `holeStart` is the byte after the last written one before these.
  int readUnwritten(unsigned thread, Allocation bytes, std::uint64_t holeStart);

private:
  struct RecentReads {
    std::array<Allocation, 16> reads{};
    unsigned count = 0;
  };

  std::vector<RecentReads> recent_;
  /// By thread: the bytes before holes, which it has yet to read.
  std::set<std::pair<unsigned, std::uint64_t>> awaited_;
};

} // namespace crosslane::sim
