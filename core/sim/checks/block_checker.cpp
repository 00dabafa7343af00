#include "core/sim/checks/block_checker.h"

#include "core/sim/checks/copies_in_flight.h"
#include "core/sim/checks/padding.h"
#include "core/sim/checks/races.h"
#include "core/sim/checks/skipped_barriers.h"
#include "core/sim/places.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

namespace crosslane::sim {
namespace {

using Defect = Checks::Defect;

class BlockChecker final : public Observer {
public:
  BlockChecker(Checks& checks, const Kernel& kernel, const Launch& launch, const Block& block)
      : checks_(checks), kernel_(kernel), launch_(launch), block_(block),
        ordering_((launch.block.count() + waveSize() - 1) / waveSize(), kernel.traits().lockStep),
        history_(block.shared.size(), ordering_), skips_(launch.block.count(), waveSize()),
        padding_(launch.block.count()) {}

  void blockStarted() override {
    ordering_.reset();
    history_.reset();
    skips_.reset();
    copies_.reset();
    padding_.reset();
    firstArrival_.reset();
  }

  void lanesMet(LaneMask lanes) override { ordering_.lanesMet(wave(), lanes); }

  std::uint32_t readInactiveLane(std::uint32_t instruction, unsigned lane, unsigned source) override {
    checks_.countStrayReads(1);
    if (isNew(Defect::InactiveLane, instruction))
      report(Defect::InactiveLane, lane, fmt::format("a shuffle reads lane {}, which does not take part in it", source),
             "Have every lane that is read reach the shuffle, and name it in the mask.");
    return 0x01010101U * checks_.undefinedByte(source);
  }

  void copiesReached(CopyStage stage, LaneMask lanes, std::uint64_t groupsLeft) override {
    ++serial_;
    forEachLane(lanes, [&](unsigned lane) {
      const unsigned thread = wave() * waveSize() + lane;
      if (stage == CopyStage::Started)
        copies_.start(thread, {static_cast<std::uint32_t>(storeAddresses_[lane]), store_.size, store_.instruction});
      else if (stage == CopyStage::Committed)
        copies_.commit(thread);
      else
        for (const CopiesInFlight::Copy& copy : copies_.await(thread, groupsLeft))
          history_.land(copy.address, copy.size, stamp({.instruction = copy.instruction}, lane));
    });
  }

  void accessed(Space space, const Access& access, const std::uint64_t* addresses) override {
    if (access.kind != Access::Kind::Load) reportSkip(skips_.stored(wave(), access.lanes, access.instruction));
    if (space == Space::Global)
      forEachLane(access.lanes, [&](unsigned lane) { checkGlobal(access, lane, addresses[lane]); });
    else
      checkShared(access, addresses);
    if (space == Space::Shared && (access.kind == Access::Kind::Atomic || access.ordered)) {
      ordering_.release(wave(), Ordering::signals);
      ordering_.acquire(wave(), Ordering::signals);
    }
  }

  void storedShared(unsigned offset, unsigned size, LaneMask changed) override {
    if (store_.ordered) return;
    forEachLane(store_.lanes, [&](unsigned lane) {
      reportRace(history_.write(storeAddresses_[lane] + offset, size, stamp(store_, lane), hasLane(changed, lane)),
                 store_, lane, storeAddresses_[lane] + offset);
    });
  }

  void arrived(const Arrival& arrival) override {
    ordering_.release(wave(), arrival.barrier);
    // Numbered and counted barriers are made for parts of a block.
    wholeBlock_ = arrival.barrier == 0 && arrival.threads == 0;
    if (!wholeBlock_ || arrival.lanes == 0) return;
    reportSkip(skips_.arrived(wave(), arrival));
    if (!firstArrival_) firstArrival_ = arrival.instruction;
    // A compiler may copy one barrier, so it is the lines that must differ.
    if (*firstArrival_ != arrival.instruction && isNew(Defect::DivergentBarrier, arrival.instruction) &&
        lineOf(*firstArrival_) != lineOf(arrival.instruction))
      report(Defect::DivergentBarrier, std::countr_zero(arrival.lanes),
             fmt::format("barrier in divergent code: other threads of the block wait at {}", lineOf(*firstArrival_)),
             barrierCure);
  }

  void barrierOpened(unsigned barrier, std::uint64_t waves) override {
    forEachLane(waves, [&](unsigned arrivedWave) { ordering_.acquire(arrivedWave, barrier); });
    if (barrier != 0 || !wholeBlock_) return;
    skips_.opened();
    firstArrival_.reset();
  }

private:
  static constexpr const char* barrierCure = "Move the barrier to where every thread of the block reaches it.";

  unsigned waveSize() const { return kernel_.traits().waveSize; }
  unsigned wave() const { return block_.runningWave; }

  Ordering::Stamp stamp(const Access& access, unsigned lane) const {
    return {ordering_.time(wave()),
            access.instruction,
            serial_,
            static_cast<std::uint8_t>(wave()),
            static_cast<std::uint8_t>(lane),
            access.kind == Access::Kind::Atomic};
  }

  void keepInJournal(std::uint64_t address, unsigned size) {
    for (const std::uint64_t end : {address, address + size - 1})
      if (Allocation& kept = kept_[end / Journal::pieceBytes % kept_.size()]; !kept.holds(end, 1))
        kept = checks_.journal().keep(end);
  }

  void fillWithUndefined(std::byte* bytes, std::uint64_t address, unsigned size) const {
    for (unsigned i = 0; i < size; ++i) bytes[i] = std::byte{checks_.undefinedByte(address + i)};
  }

  template <class IsWritten> void noteRead(unsigned lane, Allocation bytes, bool isUndefined, IsWritten isWritten) {
    if (checks_.isRerun()) return;
    const unsigned thread = wave() * waveSize() + lane;
    if (!isUndefined) return checks_.countStrayReads(padding_.readWritten(thread, bytes));
    std::uint64_t holeStart = bytes.address;
    while (holeStart % PaddingReads::largestAlignment != 0 && !isWritten(holeStart - 1)) --holeStart;
    checks_.countStrayReads(padding_.readUnwritten(thread, bytes, holeStart));
  }

  void checkGlobal(const Access& access, unsigned lane, std::uint64_t address) {
    if (access.kind != Access::Kind::Load) keepInJournal(address, access.size);
    if (!marks_.allocation.holds(address, access.size)) marks_ = checks_.initialised().marksOf(address);
    if (marks_.written == nullptr) return;
    // Other blocks may be at the same bytes, as they are with atomics.
    const std::span marks(marks_.at(address), access.size);
    const auto isSet = [](std::uint8_t& mark) { return std::atomic_ref(mark).load(std::memory_order_relaxed) != 0; };
    const bool isUndefined = access.kind != Access::Kind::Store && std::ranges::none_of(marks, isSet);
    if (access.kind != Access::Kind::Store)
      noteRead(lane, {address, access.size}, isUndefined, [&](std::uint64_t at) { return isSet(*marks_.at(at)); });
    if (isUndefined && checks_.isRerun()) {
      keepInJournal(address, access.size);
      fillWithUndefined(hostPointer(address), address, access.size);
    } else if (isUndefined && isNew(Defect::Uninitialised, access.instruction)) {
      report(Defect::Uninitialised, lane,
             fmt::format("read of {} bytes of uninitialised global memory, at offset {} of an allocation of {} bytes",
                         access.size, address - marks_.allocation.address, marks_.allocation.size),
             "Copy to the buffer, or fill it, before the kernel reads it.");
    }
    if (access.kind == Access::Kind::Load) return;
    for (std::uint8_t& mark : marks) std::atomic_ref(mark).store(1, std::memory_order_relaxed);
  }

  void checkShared(const Access& access, const std::uint64_t* addresses) {
    ++serial_;
    if (access.kind == Access::Kind::Store) store_ = access;
    forEachLane(access.lanes, [&](unsigned lane) {
      const std::uint64_t address = addresses[lane];
      const bool isUndefined = access.kind != Access::Kind::Store && !history_.wasWritten(address, access.size);
      if (access.kind != Access::Kind::Store)
        noteRead(lane, {address, access.size}, isUndefined,
                 [&](std::uint64_t at) { return history_.wasWritten(at, 1); });
      if (isUndefined && checks_.isRerun())
        fillWithUndefined(&block_.shared[address], address, access.size);
      else if (isUndefined && isNew(Defect::Uninitialised, access.instruction))
        report(Defect::Uninitialised, lane,
               fmt::format("read of {} bytes of uninitialised shared memory, at offset {}", access.size, address),
               "Write it first. If another thread writes it, put a barrier between the two: this is also a race.");
      if (const auto copy = access.kind == Access::Kind::Store ? std::nullopt : copies_.writerOf(address);
          copy && isNew(Defect::Race, access.instruction))
        report(Defect::Race, lane,
               fmt::format("race on shared memory: offset {} is read here, before anyone has waited for the "
                           "asynchronous copy at {}",
                           address, lineOf(*copy)),
               "Commit the copy and wait for it first. If another thread made it, add a barrier after the wait.");
      if (access.kind != Access::Kind::Load) history_.markWritten(address, access.size);
      if (access.kind == Access::Kind::Store)
        storeAddresses_[lane] = address;
      else if (access.kind == Access::Kind::Atomic)
        reportRace(history_.write(address, access.size, stamp(access, lane), true), access, lane, address);
      else if (!access.ordered)
        reportRace(history_.read(address, access.size, stamp(access, lane)), access, lane, address);
    });
  }

  void reportRace(const std::optional<SharedHistory::Conflict>& conflict, const Access& access, unsigned lane,
                  std::uint64_t address) {
    if (!conflict || !isNew(Defect::Race, access.instruction)) return;
    const Ordering::Stamp& earlier = conflict->earlier;
    report(
        Defect::Race, lane,
        fmt::format("race on shared memory: offset {} is {} here, and {} by thread {} at {}, with no barrier between",
                    address, access.kind == Access::Kind::Load ? "read" : "written",
                    conflict->earlierWrote ? "written" : "read", threadOf(earlier.wave, earlier.lane),
                    lineOf(earlier.instruction)),
        earlier.wave == wave() ? "Put __syncwarp() between the two, or use atomics."
                               : "Put __syncthreads() between the two, or use atomics.");
  }

  void reportSkip(const std::optional<SkippedBarriers::Skip>& skip) {
    if (!skip || !isNew(Defect::DivergentBarrier, skip->barrier)) return;
    const std::string line = lineOf(skip->barrier);
    checks_.found(Defect::DivergentBarrier, line,
                  Error(fmt::format("{}: barrier in divergent code: a thread goes on without having reached it; in {}",
                                    line, describeThread(kernel_, launch_, block_.index, skip->wave, skip->lane)),
                        barrierCure));
  }

  std::string threadOf(unsigned ofWave, unsigned lane) const {
    return coordinates(launch_.block.at(ofWave * waveSize() + lane));
  }

  std::string lineOf(std::uint32_t instruction) const {
    const std::string line = userLine(kernel_, {instruction});
    return line.empty() ? fmt::format("instruction {}", instruction) : line;
  }

  bool isNew(Defect defect, std::uint32_t instruction) {
    return !checks_.isRerun() && seen_.emplace(defect, instruction).second;
  }

  void report(Defect defect, unsigned lane, const std::string& cause, const char* cure) {
    const std::string line = userLine(kernel_, block_.wave->callStack());
    checks_.found(defect, line.empty() ? kernel_.traits().symbol + block_.wave->position() : line,
                  Error(describeEvent(kernel_, launch_, block_, lane, cause), cure));
  }

  Checks& checks_;
  const Kernel& kernel_;
  const Launch& launch_;
  const Block& block_;
  Ordering ordering_;
  SharedHistory history_;
  SkippedBarriers skips_;
  CopiesInFlight copies_;
  PaddingReads padding_;
  InitialisedMemory::Marks marks_;
  /// Pieces that the journal has already.
  std::array<Allocation, 64> kept_{};
  /// The shared store whose pieces are to come.
  Access store_;
  std::array<std::uint64_t, 64> storeAddresses_{};
  std::uint32_t serial_ = 0;
  bool wholeBlock_ = false;
  std::optional<std::uint32_t> firstArrival_;
  std::set<std::pair<Defect, std::uint32_t>> seen_;
};

} // namespace

std::unique_ptr<Observer> makeBlockChecker(Checks& checks, const Kernel& kernel, const Launch& launch,
                                           const Block& block) {
  return std::make_unique<BlockChecker>(checks, kernel, launch, block);
}

} // namespace crosslane::sim
