#pragma once

#include "core/sim/ptx/code.h"

#include <optional>

namespace crosslane::sim::nvptx {

/// Lanes of a warp that stand at the same place.
struct Path {
  enum class State : std::uint8_t {
    /// At the start of the block.
    Ready,
    /// The same, but it seems to wait for another lane, so the others go first.
    Yielded,
    /// At the end of the block.
    AtExchange,
    AtBarrier,
  };

  Lanes lanes = 0;
  std::uint32_t block = 0;
  std::uint32_t rank = 0;
  /// How many calls deep.
  std::uint32_t depth = 0;
  State state = State::Ready;
};

/// The paths of a warp that are not running. Running the one that is furthest behind makes them meet again.
class Paths {
public:
  /// Joins it to a path at the same place, if there is one.
  void add(const Path& path);
  /// Takes out the path to run next. Empty where all wait at exchanges or barriers.
  std::optional<Path> takeNext();
  /// Among those that can run at this depth of calls; the largest number if there is none.
  std::uint32_t lowestRank(std::uint32_t depth) const;
  /// Takes lanes out of their paths.
  void remove(Lanes lanes);

  void clear() { paths_.clear(); }
  bool empty() const { return paths_.empty(); }
  const std::vector<Path>& all() const { return paths_; }

private:
  std::vector<Path> paths_;
};

} // namespace crosslane::sim::nvptx
