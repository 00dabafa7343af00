#pragma once

#include "core/base/amd_metadata.h"
#include "core/sim/block.h"

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace crosslane::sim {

struct Launch {
  Dim3 grid;
  Dim3 block;
  std::uint32_t dynamicSharedBytes = 0;
  /// Laid out as Kernel::Traits::parameters says.
  std::vector<std::byte> arguments;
  /// For the whole grid. Without one, only a block that seems never to end is stopped.
  std::optional<std::chrono::milliseconds> timeLimit = std::chrono::seconds(10);
  /// For each thread of a kernel whose depth of calls the compiler cannot know.
  std::uint32_t stackBytes = 1024;
  /// All blocks run at once and may wait for each other. The Dispatch sets up the vendor's grid-barrier workspace.
  bool cooperative = false;
  /// PTX only: a `mul` and an `add` with no rounding modifier become one `fma`, as ptxas may make them.
  bool fuseMultiplyAdd = true;
  /// Blocks, waves and the arms of a divergent branch take their turns in the opposite order.
  bool reverseOrder = false;
  /// A debugger will step through it, so no instruction or register may be optimised away.
  bool stepping = false;
};

struct SourcePosition {
  std::string file;
  std::uint32_t line = 0;
};

/// A register, for a debugger to look at.
struct RegisterView {
  /// PerLane bytes are one equal piece for each lane. A Mask has one bit for each.
  enum class Shape : std::uint8_t { PerLane, Scalar, Mask };

  /// As the listing spells it.
  std::string name;
  Shape shape = Shape::PerLane;
  /// Valid until the wave runs again.
  std::span<const std::byte> bytes;
};

/// A warp or wavefront: the unit that an instruction set executes.
class Wave {
public:
  enum class State { Running, AtBarrier, Finished };

  virtual ~Wave() = default;

  /// Starts over as the index-th wave of a block. Waves are reused from block to block.
  virtual void start(Block& block, std::uint32_t index) = 0;
  /// Executes about `steps` instructions at most, and fewer if it sleeps. AtBarrier follows a Block::arrive, and the
  /// wave is next called once that barrier opens. Throws Fault.
  virtual State run(std::uint32_t steps) = 0;
  /// The text of the instruction where it stands, or that faulted.
  virtual std::string position() const = 0;
  /// The number of that instruction, then of each call that led to it.
  virtual std::vector<std::uint32_t> callStack() const { return {}; }
  /// For stepping, in which run(1) executes exactly one instruction. Only the registers that the code uses.
  virtual std::vector<RegisterView> registers() const { return {}; }
  /// Those that will run the instruction where it stands.
  virtual LaneMask activeLanes() const { return 0; }
};

/// One launch of a kernel, with whatever its instruction set sets up for it.
class Dispatch {
public:
  virtual ~Dispatch() = default;
  virtual std::unique_ptr<Wave> makeWave() const = 0;
};

class Kernel {
public:
  using Parameter = ParameterPlace;
  struct Traits {
    std::string symbol;
    std::vector<Parameter> parameters;
    std::uint32_t waveSize = 32;
    std::uint32_t maxBlockThreads = 1024;
    /// Padded so that dynamic shared memory starts aligned.
    std::uint32_t staticSharedBytes = 0;
    std::uint32_t maxSharedBytes = 0;
    /// Of the kernel and all that it may call, without padding.
    std::size_t instructionCount = 0;
    /// For each thread; 0 where the code does not say.
    std::uint32_t registers = 0;
    std::uint32_t privateBytes = 0;
    /// Whether a wave's lanes always run in step, so that they cannot race with each other. PTX's do not.
    bool lockStep = true;
  };

  virtual ~Kernel() = default;
  virtual const Traits& traits() const = 0;
  /// An instruction's line, then each call site that it was inlined at. Asked only for reports, so it may be slow.
  virtual std::vector<SourcePosition> source(std::uint32_t /*instruction*/) const { return {}; }
  virtual std::string instructionText(std::uint32_t /*instruction*/) const { return {}; }
  /// For waves that count only some instructions, such as the first of each run without branches: fills in the rest.
  virtual void completeCounts(std::span<std::uint64_t> /*executions*/) const {}
  /// The launch and the memory outlive the result.
  virtual std::unique_ptr<Dispatch> dispatch(const Launch& launch, GlobalMemory& memory) const = 0;
};

/// Loaded PTX, or a loaded AMD code object. Its variables live in the GlobalMemory that it was loaded into.
class Module {
public:
  virtual ~Module() = default;
  virtual std::vector<std::string> kernelSymbols() const = 0;
  /// Decodes on first use. Null where there is no such kernel.
  virtual const Kernel* kernel(std::string_view symbol) = 0;
  virtual std::optional<Allocation> variable(std::string_view symbol) const = 0;
};

} // namespace crosslane::sim
