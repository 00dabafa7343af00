#include "app/stepper/recorder.h"

#include "core/sim/fault.h"
#include "core/sim/probe/probe.h"
#include "core/sim/probe/steered_kernel.h"

#include <fmt/core.h>

#include <cstring>
#include <unordered_map>

namespace crosslane {
namespace {

using namespace sim;

/// Leaves the grid, whose rest is of no interest.
struct RecordingEnded {};

class Recorder {
public:
  Recorder(Trace& trace, Dim3 block) : trace_(trace), block_(block) {}

  bool wants(const Block& block, std::uint32_t wave) const { return block.index == block_ && wave == trace_.wave; }

  Wave::State takeTurn(Wave& wave, const Block& block, std::uint32_t steps) {
    Wave::State state = wave.run(0);
    noteShared(block);
    noteRegisters(wave);
    for (; state == Wave::State::Running && steps > 0; --steps) {
      trace_.steps.push_back({wave.callStack().at(0), wave.activeLanes()});
      const std::size_t accesses = trace_.accesses.size();
      state = wave.run(1);
      noteRegisters(wave);
      if (trace_.accesses.size() > accesses) noteShared(block);
      if (state == Wave::State::Finished) throw RecordingEnded();
      if (trace_.steps.size() < Trace::maxSteps && bytes_ < Trace::maxBytes) continue;
      trace_.cutShort = fmt::format("Only the first {} steps were recorded.", trace_.steps.size());
      throw RecordingEnded();
    }
    return state;
  }

  void noteAccess(Space space, const Access& access, const std::uint64_t* addresses) {
    // A scalar load belongs to no lane.
    if (trace_.instructions.at(access.instruction).text.starts_with("s_")) return;
    const abi::Counters cost = costOf(space, access, addresses);
    TracedAccess traced{static_cast<std::uint32_t>(trace_.steps.size() - 1),
                        space == Space::Shared,
                        access.kind == Access::Kind::Load,
                        access.size,
                        access.lanes,
                        std::vector<std::uint64_t>(trace_.waveSize),
                        cost.sectors,
                        cost.idealSectors,
                        cost.bankConflicts};
    forEachLane(access.lanes, [&](unsigned lane) { traced.addresses.at(lane) = addresses[lane]; });
    bytes_ += trace_.waveSize * sizeof *addresses;
    trace_.accesses.push_back(std::move(traced));
  }

private:
  std::uint32_t position() const { return static_cast<std::uint32_t>(trace_.steps.size()); }

  void noteRegisters(const Wave& wave) {
    for (const auto& [name, shape, span] : wave.registers()) {
      const auto [index, isNew] = indices_.try_emplace(name, trace_.registers.size());
      if (isNew) trace_.registers.push_back({name, static_cast<TracedRegister::Shape>(shape)});
      TracedRegister& history = trace_.registers[index->second];
      const std::string_view bytes(reinterpret_cast<const char*>(span.data()), span.size());
      if (!isNew && (history.values.back() == bytes || history.shape != static_cast<TracedRegister::Shape>(shape)))
        continue;
      history.positions.push_back(position());
      bytes_ += history.values.emplace_back(bytes).size();
    }
  }

  void noteShared(const Block& block) {
    trace_.sharedBytes = static_cast<std::uint32_t>(block.shared.size());
    shared_.resize((block.shared.size() + 3) / 4);
    if (block.shared.empty() || std::memcmp(shared_.data(), block.shared.data(), block.shared.size()) == 0) return;
    for (std::uint32_t word = 0; word < shared_.size(); ++word) {
      std::uint32_t value = 0;
      std::memcpy(&value, &block.shared[4 * word], std::min<std::size_t>(4, block.shared.size() - 4 * word));
      if (std::exchange(shared_[word], value) == value) continue;
      trace_.sharedChanges.push_back({position(), word, value});
      bytes_ += sizeof(SharedChange);
    }
  }

  Trace& trace_;
  const Dim3 block_;
  std::unordered_map<std::string, std::size_t> indices_;
  std::vector<std::uint32_t> shared_;
  std::size_t bytes_ = 0;
};

class AccessObserver final : public Observer {
public:
  AccessObserver(Recorder& recorder, const Block& block) : recorder_(recorder), block_(block) {}

  void accessed(Space space, const Access& access, const std::uint64_t* addresses) override {
    if (recorder_.wants(block_, block_.runningWave)) recorder_.noteAccess(space, access, addresses);
  }

private:
  Recorder& recorder_;
  const Block& block_;
};

} // namespace

void recordSteps(const Kernel& kernel, const Launch& launch, Machine machine, Trace& trace) {
  Recorder recorder(trace, launch.grid.at(trace.block));
  const SteeredKernel steered(kernel, [&](Wave& wave, const Block& block, std::uint32_t steps) {
    return recorder.wants(block, block.runningWave) ? recorder.takeTurn(wave, block, steps) : wave.run(steps);
  });
  machine.hostThreads = 1;
  machine.observe = [&](const Block& block) { return std::make_unique<AccessObserver>(recorder, block); };
  try {
    runGrid(steered, launch, machine);
  } catch (const RecordingEnded&) {
    return;
  } catch (const Fault& fault) {
    if (trace.steps.empty()) throw;
    trace.cutShort = fault.what();
  }
}

} // namespace crosslane
