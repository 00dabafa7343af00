#pragma once

#include "core/sim/chunk.h"
#include "core/sim/ptx/warp/paths.h"
#include "core/sim/ptx/warp/private_memory.h"
#include "core/sim/ptx/warp/special_registers.h"

#include <cstring>
#include <memory>

namespace crosslane::sim::nvptx {

/// Each lane's bit. Loops that read it vectorise better than those that shift.
alignas(64) [[gnu::visibility("hidden")]] inline constexpr auto laneBits = [] {
  std::array<Lanes, laneCount> bits{};
  for (unsigned lane = 0; lane < laneCount; ++lane) bits[lane] = Lanes{1} << lane;
  return bits;
}();

[[gnu::always_inline]] inline Lanes lanesWhere(const Word* predicate) {
  return sim::lanesWhere(loadChunk(predicate) != 0) | sim::lanesWhere(loadChunk(predicate + chunkLanes) != 0)
                                                          << chunkLanes;
}

/// Runs 32 threads, whose lanes diverge and meet again as on sm_70 and later.
class Warp : public Wave {
public:
  /// `texts` has each instruction's text. Both outlive the warp.
  Warp(const LaunchContext& context, const std::vector<std::string_view>& texts);

  void start(Block& block, std::uint32_t index) override;
  State run(std::uint32_t steps) override;
  std::string position() const override;
  std::vector<std::uint32_t> callStack() const override;
  std::vector<RegisterView> registers() const override;
  LaneMask activeLanes() const override { return running_.lanes; }

  // The rest is for handlers.

  template <class Lane = Word> Lane* at(Slot slot) const {
    return std::assume_aligned<sizeof(Line)>(
        reinterpret_cast<Lane*>(reinterpret_cast<std::byte*>(registers_.get()) + slot));
  }

  /// Sets some lanes of a register to `value(lane)`, which is called for every lane before any is written.
  template <class Lane, class Value> [[gnu::always_inline]] void write(Slot slot, Lanes lanes, Value value) const {
    Lane* const to = at<Lane>(slot);
    // Hiding that these are the same keeps the compiler from a masked store, for which the next load would wait long.
    const Lane* before = to;
    asm("" : "+r"(before));
    alignas(Line) Lane values[laneCount];
    for (unsigned lane = 0; lane < laneCount; ++lane) {
      const Lane computed = value(lane), old = before[lane];
      values[lane] = (lanes & laneBits[lane]) != 0 ? computed : old;
    }
    std::memcpy(to, values, sizeof values);
  }

  const Code& code() const { return code_; }
  Block& block() const { return *block_; }
  const Launch& launch() const { return context_.launch; }
  PrivateMemory& privateMemory() { return privateMemory_; }
  /// Grows as the warp runs.
  std::uint64_t clock() { return clock_ += 1000; }
  /// The op looked at memory that other threads may write. A loop that does so for long lets other lanes run.
  void notePoll(bool changedMemory) { poll_ = changedMemory ? 1 : 64; }

private:
  struct alignas(64) Line {
    std::array<Word, 16> words;
  };
  /// A call that has not returned.
  struct Activation {
    std::uint32_t callingBlock = 0;
    std::uint32_t function = 0;
    /// Whether the function was already running, and so its registers were kept.
    bool isRecursive = false;
  };
  struct LaneStack {
    std::vector<Activation> calls;
    std::vector<Wide> keptRegisters;
  };

  /// Of the first running lane.
  std::span<const Activation> callsInProgress() const;
  void fillConstants(unsigned firstThread);
  bool takeNextPath();
  static void fillBlockIndex(Warp& warp);
  static bool runBlocks(Warp& warp, std::int64_t steps);
  /// Once no lane can run.
  State stall();
  Lanes passGuard(const Op& op) const;
  Path along(const Edge& edge, Lanes lanes, std::uint32_t depth) const;
  /// Counts the polls of a round that ends at the edge. True once the loop has polled for so long that it should yield.
  bool keepsSpinning(const Edge& edge);
  /// Takes all running lanes along the edge, unless another path or another warp may have to go first.
  bool followAtOnce(const Edge& edge, bool isReversed);
  /// False where the warp should end its turn.
  bool leave(const BasicBlock& block, Lanes taken);

  // In stepping.cpp.
  State step(std::uint32_t steps);
  bool reachInstruction();

  // In calls.cpp.
  void call(const Op& op, Lanes lanes);
  void returnFromCall(Lanes lanes);

  // In meetings.cpp.
  bool isComplete(const Op& exchange, Lanes lanes) const;
  void exchange(const Op& op, Lanes lanes);
  void releaseExchanges();
  void resume(Lanes lanes);
  /// The running path if the warp came whole, and otherwise the others.
  std::span<const Path> waitingPaths() const;
  void passBarrier();
  void arriveAtBarrier();
  void leaveBarrier();

  const LaunchContext& context_;
  const Code& code_;
  const std::vector<std::string_view>& texts_;
  std::unique_ptr<Line[]> registers_;
  std::vector<std::pair<Slot, unsigned>> blockIndexSlots_;
  PrivateMemory privateMemory_;
  std::vector<LaneStack> stacks_;
  decltype(&fillBlockIndex) fillBlockIndex_;
  decltype(&runBlocks) runBlocks_;
  Block* block_ = nullptr;
  std::optional<std::uint32_t> index_;

  Path running_;
  Paths others_;
  /// At this rank or above, another path may have to go first.
  std::uint32_t rankLimit_ = 0;
  const Op* op_ = nullptr;
  /// The lanes that have not exited.
  Lanes live_ = 0;
  bool isAtBarrier_ = false;
  unsigned poll_ = 0;
  unsigned spins_ = 0;
  std::uint64_t clock_ = 0;
  /// What registers() last showed.
  mutable std::vector<std::vector<std::byte>> shownRegisters_;
};

} // namespace crosslane::sim::nvptx
