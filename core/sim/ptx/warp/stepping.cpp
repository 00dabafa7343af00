// For Launch::stepping, in which each instruction starts a block of its own.

#include "core/sim/ptx/warp/warp.h"

#include <cstring>

namespace crosslane::sim::nvptx {

/// Runs what is left of the last instruction. False once no lane can run.
bool Warp::reachInstruction() {
  while (running_.lanes != 0 || takeNextPath()) {
    const BasicBlock& block = code_.blocks[running_.block];
    if (block.firstInstruction != block.endInstruction) {
      op_ = &block.last;
      return true;
    }
    runBlocks(*this, 1);
  }
  return false;
}

Wave::State Warp::step(std::uint32_t steps) {
  for (; steps > 0 && reachInstruction(); --steps) runBlocks(*this, 1);
  if (reachInstruction()) return State::Running;
  const State state = stall();
  if (state != State::AtBarrier) reachInstruction();
  return state;
}

std::vector<RegisterView> Warp::registers() const {
  const std::span<const Activation> calls = callsInProgress();
  std::vector<RegisterView> views;
  shownRegisters_.clear();
  for (const auto& [name, bits, function, slot] : code_.namedRegisters) {
    if (function != (calls.empty() ? 0 : calls.back().function)) continue;
    std::vector<std::byte>& bytes = shownRegisters_.emplace_back(laneCount * bits / 8);
    if (bits == 1) {
      const Lanes lanes = lanesWhere(at(slot));
      std::memcpy(bytes.data(), &lanes, sizeof lanes);
    } else {
      for (unsigned lane = 0; lane < laneCount; ++lane) {
        const Wide value = bits == 64 ? at<Wide>(slot)[lane] : at(slot)[lane];
        std::memcpy(&bytes[lane * (bits / 8)], &value, bits / 8);
      }
    }
    views.push_back({name, bits == 1 ? RegisterView::Shape::Mask : RegisterView::Shape::PerLane, bytes});
  }
  return views;
}

} // namespace crosslane::sim::nvptx
