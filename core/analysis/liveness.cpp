#include "core/analysis/liveness.h"

#include <algorithm>
#include <utility>

namespace crosslane {
namespace {

/// The blocks that do something to one register.
struct Appearances {
  std::vector<int> readingFirst;
  std::vector<int> replacing;
};

void note(std::vector<int>& blocks, int block) {
  if (blocks.empty() || blocks.back() != block) blocks.push_back(block);
}

bool endsWith(const std::vector<int>& blocks, int block) { return !blocks.empty() && blocks.back() == block; }

std::vector<Appearances> findAppearances(const FunctionCode& code, const ControlFlow& flow) {
  std::vector<Appearances> all(code.registers.size());
  for (int block = 0; block < std::ssize(flow.blocks); ++block)
    for (int i = flow.blocks[block].first; i < flow.blocks[block].end; ++i) {
      const CodeInstruction& instruction = code.instructions[i];
      for (const RegisterUse& use : instruction.uses)
        if (!use.isWrite && !endsWith(all[use.id].replacing, block)) note(all[use.id].readingFirst, block);
      for (const RegisterUse& use : instruction.uses)
        if (use.isWrite && !instruction.isConditional) note(all[use.id].replacing, block);
    }
  return all;
}

/// For each block, the registers that are needed after it. Each register is followed back from its reads, which
/// takes time in proportion to the answer.
std::vector<std::vector<int>> findLiveOut(const FunctionCode& code, const ControlFlow& flow) {
  const std::size_t count = flow.blocks.size();
  std::vector<std::vector<int>> liveOut(count);
  std::vector<int> replaced(count, -1);
  std::vector<int> liveIn(count, -1);
  std::vector<Appearances> all = findAppearances(code, flow);
  for (int id = 0; id < std::ssize(all); ++id) {
    std::vector<int>& pending = all[id].readingFirst;
    for (const int block : all[id].replacing) replaced[block] = id;
    for (const int block : pending) liveIn[block] = id;
    while (!pending.empty()) {
      const int block = pending.back();
      pending.pop_back();
      for (const int predecessor : flow.blocks[block].predecessors) {
        note(liveOut[predecessor], id);
        if (replaced[predecessor] != id && std::exchange(liveIn[predecessor], id) != id) pending.push_back(predecessor);
      }
    }
  }
  return liveOut;
}

class LiveSet {
public:
  explicit LiveSet(const std::vector<Register>& registers) : registers_(registers), isLive_(registers.size()) {}

  const LiveCount& count() const { return count_; }

  bool has(int id) const { return isLive_[id]; }

  void set(int id, bool isLive) {
    if (isLive_[id] == isLive) return;
    isLive_[id] = isLive;
    if (isLive) members_.push_back(id);
    const int change = isLive ? registers_[id].words : -registers_[id].words;
    if (registers_[id].file == RegisterFile::Vector) count_.vector += change;
    if (registers_[id].file == RegisterFile::Scalar) count_.scalar += change;
    if (registers_[id].file == RegisterFile::Predicate) count_.predicates += change;
  }

  void clear() {
    for (const int id : std::exchange(members_, {})) set(id, false);
  }

private:
  const std::vector<Register>& registers_;
  std::vector<bool> isLive_;
  /// All that are live, and some that were.
  std::vector<int> members_;
  LiveCount count_;
};

} // namespace

void Liveness::findPeak() {
  if (!counts.empty())
    peak = static_cast<int>(std::ranges::max_element(counts, {}, &LiveCount::vector) - counts.begin());
}

Liveness findLiveness(const FunctionCode& code, const ControlFlow& flow) {
  Liveness liveness{.counts = std::vector<LiveCount>(code.instructions.size())};
  const std::vector<std::vector<int>> liveOut = findLiveOut(code, flow);
  LiveSet live(code.registers);
  for (std::size_t block = 0; block < flow.blocks.size(); ++block) {
    live.clear();
    for (const int id : liveOut[block]) live.set(id, true);
    for (int i = flow.blocks[block].end - 1; i >= flow.blocks[block].first; --i) {
      const CodeInstruction& instruction = code.instructions[i];
      for (const RegisterUse& use : instruction.uses) live.set(use.id, true);
      liveness.counts[i] = live.count();
      for (const RegisterUse& use : instruction.uses)
        if (use.isWrite && !instruction.isConditional) live.set(use.id, false);
      for (const RegisterUse& use : instruction.uses)
        if (!use.isWrite) live.set(use.id, true);
    }
    for (int id = 0; block == 0 && id < std::ssize(code.registers); ++id)
      if (live.has(id)) liveness.incoming.push_back(id);
  }
  liveness.findPeak();
  return liveness;
}

} // namespace crosslane
