#include "core/sim/amdgcn/run/dispatch.h"

#include "core/base/alignment.h"
#include "core/sim/amdgcn/decode/emitter.h"
#include "core/sim/amdgcn/run/hostcall.h"
#include "core/sim/chunk.h"
#include "core/sim/fault.h"
#include "core/sim/vectorised.h"

#include <fmt/core.h>

namespace crosslane::sim::amdgcn {
namespace {

constexpr u32 largestStack = 256 << 10;

/// Lanes, aligned for the host's vectors.
class Rows {
public:
  explicit Rows(std::size_t words) : groups_(words / 32) {}

  std::span<u32> words() { return {reinterpret_cast<u32*>(groups_.data()), groups_.size() * 32}; }

private:
  struct alignas(64) Group {
    Group() { lanes.fill(undefinedWord); }
    std::array<u32, 32> lanes;
  };
  std::vector<Group> groups_;
};

/// With stores as wide as the loads that will follow, or those would stall.
[[gnu::always_inline]] inline void copyLanes(u32* to, const u32* from, u32 count) {
  for (u32 first = 0; first < count; first += chunkLanes) storeChunk(to + first, loadChunk(from + first));
}

/// What kernels read through pointers from the runtime, laid out as HSA and the device library say.
struct RuntimeRecords {
  struct Packet {
    u16 header, dimensions, blockSize[3], reserved;
    u32 gridThreads[3], privateBytes, sharedBytes;
    u64 kernel, arguments, rest[2];
  } packet;
  struct Queue {
    u8 before[64];
    u32 sharedAperture, privateAperture;
    u8 after[184];
  } queue;
  struct GridBarrier {
    u64 allGrids;
    u32 gridIndex, gridCount;
    u64 threadsBefore, threadsInAll;
    u32 arrivals[2], blocks;
  } gridBarrier;
};

class AmdDispatch : public Dispatch {
public:
  AmdDispatch(const DecodedKernel& decoded, const Launch& launch, GlobalMemory& globalMemory)
      : kernel(decoded), memory(globalMemory), arguments(kernel.metadata, launch.arguments, memory),
        stackBytes(std::max(kernel.descriptor.privateBytes, kernel.descriptor.dynamicStack ? launch.stackBytes : 0)),
        blockThreads(launch.block.count()), adopted_(memory, &records_, sizeof records_) {
    if (stackBytes > largestStack)
      throw Fault(
          Fault::Kind::BadLaunch,
          fmt::format("a stack of {} bytes for each thread is more than the device's {}", stackBytes, largestStack),
          "Make the kernel's local arrays smaller.");
    describeLaunch(launch);
    setUserScalars();
    if (launch.cooperative) gridArrivals = std::make_unique<std::atomic<u64>>();
    const u32 laneCount = kernel.descriptor.waveSize;
    threadIndices.resize(alignedUp(blockThreads, laneCount), undefinedWord);
    for (u32 thread = 0; thread < blockThreads; ++thread) {
      const Dim3 index = launch.block.at(thread);
      threadIndices[thread] = (index.x | index.y << 10 | index.z << 20) & kernel.descriptor.threadIndexMask;
    }
  }

  std::unique_ptr<Wave> makeWave() const override;

  const DecodedKernel& kernel;
  GlobalMemory& memory;
  KernelArguments arguments;
  u32 stackBytes;
  u32 blockThreads;
  std::unique_ptr<std::atomic<u64>> gridArrivals;
  /// What the first scalar registers start with, and which of them hold the address of the arguments.
  std::array<u64, 16> userScalars{};
  u32 argumentScalar = Discard;
  /// What v0 starts with, for each thread of a block.
  std::vector<u32> threadIndices;

private:
  u64 addressOf(std::size_t offset) const { return adopted_.address() + offset; }

  void describeLaunch(const Launch& launch) {
    const std::array grid{launch.grid.x, launch.grid.y, launch.grid.z};
    const std::array block{launch.block.x, launch.block.y, launch.block.z};
    RuntimeRecords::Packet& packet = records_.packet;
    for (unsigned axis = 0; axis < 3; ++axis) {
      if (u64{grid[axis]} * block[axis] > UINT32_MAX)
        throw Fault(Fault::Kind::BadLaunch, "on an AMD GPU, a grid has fewer than 2^32 threads along each axis",
                    "Launch fewer blocks.");
      arguments.set(std::string("block_count_") + "xyz"[axis], grid[axis]);
      arguments.set(std::string("group_size_") + "xyz"[axis], block[axis]);
      packet.blockSize[axis] = block[axis];
      packet.gridThreads[axis] = grid[axis] * block[axis];
    }
    packet.dimensions = 3;
    packet.privateBytes = stackBytes;
    packet.sharedBytes = kernel.descriptor.sharedBytes + launch.dynamicSharedBytes;
    packet.arguments = arguments.address();
    records_.queue.sharedAperture = sharedWindow >> 32;
    records_.queue.privateAperture = privateWindow >> 32;
    records_.gridBarrier = {.gridCount = 1,
                            .threadsInAll = launch.grid.count() * blockThreads,
                            .blocks = static_cast<u32>(launch.grid.count())};

    arguments.set("grid_dims", packet.dimensions);
    arguments.set("dynamic_lds_size", launch.dynamicSharedBytes);
    arguments.set("shared_base", records_.queue.sharedAperture);
    arguments.set("private_base", records_.queue.privateAperture);
    arguments.set("queue_ptr", addressOf(offsetof(RuntimeRecords, queue)));
    if (launch.cooperative) arguments.set("multigrid_sync_arg", addressOf(offsetof(RuntimeRecords, gridBarrier)));
  }

  void setUserScalars() {
    constexpr unsigned argumentsBit = 3;
    // In the order of their bits: the stack's buffer, the packet, the queue, the arguments, the dispatch's number, the
    // base of flat scratch, and the size of the stack.
    const std::pair<u64, u32> valuesAndWords[] = {{stackBuffer, 4},
                                                  {addressOf(offsetof(RuntimeRecords, packet)), 2},
                                                  {addressOf(offsetof(RuntimeRecords, queue)), 2},
                                                  {arguments.address(), 2},
                                                  {0, 2},
                                                  {0, 2},
                                                  {stackBytes, 1}};
    u32 next = 0;
    for (unsigned bit = 0; bit < std::size(valuesAndWords); ++bit) {
      if (((kernel.descriptor.userScalars >> bit) & 1) == 0) continue;
      const auto [value, words] = valuesAndWords[bit];
      if (bit == argumentsBit) argumentScalar = next;
      userScalars[next] = static_cast<u32>(value);
      userScalars[next + 1] = value >> 32;
      next += words;
    }
    std::fill(userScalars.begin() + next, userScalars.end(), undefinedWord);
  }

  RuntimeRecords records_{};
  Adopted adopted_;
};

class AmdWave : public Wave {
public:
  explicit AmdWave(const AmdDispatch& dispatch)
      : dispatch_(dispatch), kernel_(dispatch.kernel), scalars_(FirstConstant, undefinedWord),
        vectors_(std::size_t{kernel_.program.vectorRows} * kernel_.descriptor.waveSize),
        scratch_(std::size_t{(dispatch.stackBytes + 3) / 4} * kernel_.descriptor.waveSize),
        entry_(&kernel_.program.steps[kernel_.program.stepAt.at(kernel_.descriptor.entry)]) {
    scalars_.insert(scalars_.end(), kernel_.program.constants.begin(), kernel_.program.constants.end());
    if (dispatch.arguments.has("hostcall_buffer"))
      hostcalls_ = std::make_unique<Hostcalls>(kernel_.metadata, dispatch.arguments, dispatch.memory);
    state_.scalars = scalars_.data();
    state_.vectors = vectors_.words().data();
    state_.laneCount = kernel_.descriptor.waveSize;
    state_.program = &kernel_.program;
    state_.scratch = scratch_.words();
    state_.gridArrivals = dispatch.gridArrivals.get();
    state_.hostcalls = hostcalls_.get();
  }

  void start(Block& block, u32 index) override {
    const KernelDescriptor& descriptor = kernel_.descriptor;
    state_.block = &block;
    state_.resume = state_.current = entry_;
    state_.calls.clear();

    std::ranges::copy(dispatch_.userScalars, scalars_.begin());
    if (hostcalls_) state_.setScalar(dispatch_.argumentScalar, hostcalls_->argumentsIn(block));
    scalars_[descriptor.blockIndexScalars[0]] = block.index.x;
    scalars_[descriptor.blockIndexScalars[1]] = block.index.y;
    scalars_[descriptor.blockIndexScalars[2]] = block.index.z;
    scalars_[descriptor.stackOffsetScalar] = 0;
    scalars_[Scc] = 0;
    scalars_[Mode] = descriptor.floatMode;

    const u32 laneCount = state_.laneCount;
    const u32 firstThread = index * laneCount;
    state_.setScalar(Exec, firstLanes(std::min(laneCount, dispatch_.blockThreads - firstThread)));
    copyLanes_(state_.vectors + Emitter::temporaryRows * laneCount, &dispatch_.threadIndices[firstThread], laneCount);
  }

  State run(u32 steps) override {
    if (steps == 0) {
      state_.current = state_.resume;
      return State::Running;
    }
    if (steps == 1 && state_.program == &kernel_.program) switchTo(kernel_.singleStepping());
    const u64 endOfTurn = state_.clock + steps;
    u64* const counts = state_.block->executionCounts.data();
    const Step* head = state_.resume;
    do {
      state_.clock += head->detail;
      ++counts[head->instruction];
      head = runNext(state_, *head);
      if (head == nullptr) return state_.state;
    } while (state_.clock < endOfTurn);
    state_.resume = state_.current = head;
    return State::Running;
  }

  std::string position() const override { return kernel_.text(state_.current->instruction); }
  LaneMask activeLanes() const override { return state_.exec(); }

  std::vector<RegisterView> registers() const override {
    using Shape = RegisterView::Shape;
    const RegisterCounts& counts = kernel_.program.registers;
    const u32 laneCount = state_.laneCount;
    masks_ = {state_.exec(), state_.mask(Vcc)};
    const auto bytes = [](const auto* first, std::size_t size) {
      return std::span(reinterpret_cast<const std::byte*>(first), size);
    };
    std::vector<RegisterView> views{{"exec", Shape::Mask, bytes(&masks_[0], laneCount / 8)},
                                    {"vcc", Shape::Mask, bytes(&masks_[1], laneCount / 8)},
                                    {"scc", Shape::Scalar, bytes(&scalars_[Scc], 4)}};
    for (u32 i = 0; i < counts.scalars; ++i)
      views.push_back({fmt::format("s{}", i), Shape::Scalar, bytes(&scalars_[i], 4)});
    for (u32 i = 0; i < counts.vectors + counts.accumulators; ++i)
      views.push_back({i < counts.vectors ? fmt::format("v{}", i) : fmt::format("a{}", i - counts.vectors),
                       Shape::PerLane,
                       bytes(state_.vectors + (Emitter::temporaryRows + i) * laneCount, 4 * laneCount)});
    return views;
  }

  std::vector<u32> callStack() const override {
    std::vector<u32> stack{state_.current->instruction};
    stack.insert(stack.end(), state_.calls.rbegin(), state_.calls.rend());
    return stack;
  }

private:
  void switchTo(const Program& program) {
    const auto same = [&](const Step* head) {
      return &program.steps[program.stepAt.at(program.instructions[head->instruction].address)];
    };
    entry_ = same(entry_);
    state_.resume = same(state_.resume);
    state_.program = &program;
  }

  WaveState state_;
  const AmdDispatch& dispatch_;
  const DecodedKernel& kernel_;
  std::vector<u64> scalars_;
  Rows vectors_;
  Rows scratch_;
  std::unique_ptr<Hostcalls> hostcalls_;
  /// EXEC and VCC, each in one piece, for registers().
  mutable std::array<LaneMask, 2> masks_{};
  const Step* entry_;
  decltype(&copyLanes) copyLanes_ = vectorised<&copyLanes>();
};

std::unique_ptr<Wave> AmdDispatch::makeWave() const { return std::make_unique<AmdWave>(*this); }

} // namespace

std::unique_ptr<Dispatch> makeDispatch(const DecodedKernel& kernel, const Launch& launch, GlobalMemory& memory) {
  return std::make_unique<AmdDispatch>(kernel, launch, memory);
}

} // namespace crosslane::sim::amdgcn
