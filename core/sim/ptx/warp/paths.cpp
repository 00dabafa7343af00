#include "core/sim/ptx/warp/paths.h"

#include <algorithm>

namespace crosslane::sim::nvptx {
namespace {

using enum Path::State;

bool canRun(const Path& path) { return path.state == Ready || path.state == Yielded; }

bool runsBefore(const Path& a, const Path& b) {
  if (a.state != b.state) return a.state < b.state;
  return a.depth != b.depth ? a.depth > b.depth : a.rank < b.rank;
}

} // namespace

void Paths::add(const Path& path) {
  if (path.lanes == 0) return;
  for (Path& other : paths_) {
    if (other.block != path.block || other.depth != path.depth || canRun(other) != canRun(path)) continue;
    if (canRun(path) && other.rank != path.rank) continue;
    other.lanes |= path.lanes;
    other.state = std::max(other.state, path.state);
    return;
  }
  paths_.push_back(path);
}

std::optional<Path> Paths::takeNext() {
  const auto best = std::ranges::min_element(paths_, runsBefore);
  if (best == paths_.end() || !canRun(*best)) return std::nullopt;
  if (best->state == Yielded)
    for (Path& path : paths_)
      if (path.state == Yielded) path.state = Ready;
  const Path next = *best;
  *best = paths_.back();
  paths_.pop_back();
  return next;
}

std::uint32_t Paths::lowestRank(std::uint32_t depth) const {
  std::uint32_t lowest = UINT32_MAX;
  for (const Path& path : paths_)
    if (canRun(path) && path.depth >= depth) lowest = std::min(lowest, path.depth == depth ? path.rank : 0);
  return lowest;
}

void Paths::remove(Lanes lanes) {
  for (Path& path : paths_) path.lanes &= ~lanes;
  std::erase_if(paths_, [](const Path& path) { return path.lanes == 0; });
}

} // namespace crosslane::sim::nvptx
