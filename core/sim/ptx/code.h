#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

/// The PTX instruction set. A kernel is decoded into steps (decode/), which are laid out as the Code that warps run.
namespace crosslane::sim::nvptx {

inline constexpr unsigned laneCount = 32;
/// Bit i stands for lane i.
using Lanes = std::uint32_t;
inline constexpr Lanes allLanes = ~Lanes{0};

/// A register has one of these for each lane. Predicates and values of up to 32 bits are Words.
using Word = std::uint32_t;
using Wide = std::uint64_t;
/// Where a register is in a warp's register file, in bytes.
using Slot = std::uint32_t;

class Warp;
struct Op;
/// `lanes` is never empty.
using Handler = void (*)(Warp& warp, const Op& op, Lanes lanes);

struct Op {
  static constexpr Slot unguarded = ~Slot{0};

  Handler run = nullptr;
  /// Outputs, then inputs.
  const Slot* slots = nullptr;
  /// These two mean what the handler says.
  std::uint64_t immediate = 0;
  std::uint32_t detail = 0;
  std::uint32_t instruction = 0;
  Slot guard = Op::unguarded;
  /// All lanes for `@!p`.
  Lanes guardFlip = 0;
  /// Where `run` takes only the common cases, this takes them all.
  Handler fallback = nullptr;
};

/// How a basic block ends, for the lanes that its last op's guard lets through. The others go to the next block.
enum class Flow : std::uint8_t {
  Onward,
  Branch,
  /// To the target that the input indexes.
  Switch,
  /// To the function whose address is the input. `immediate` is the size of the caller's frame.
  Call,
  Return,
  Exit,
  /// Waits for the whole warp, and then the block. Output: the vote. Inputs: number, threads, predicate.
  Barrier,
  /// Waits for the lanes in a mask, and then runs the op. Its slots are those of ExchangeSlot.
  Exchange,
};

enum class BarrierKind : std::uint8_t { Wait, Arrive, Count, All, Any };
enum ExchangeSlot : std::uint8_t {
  ResultSlot,
  FlagSlot,
  ValueSlot,
  SecondSlot,
  ThirdSlot,
  MaskSlot,
  ExchangeSlotCount
};

struct Edge {
  std::uint32_t block = 0;
  /// Of diverged lanes, those of the lowest rank run first. The second is for Launch::reverseOrder.
  std::array<std::uint32_t, 2> rank{};
  bool closesLoop = false;
};

struct BasicBlock {
  std::vector<Op> ops;
  std::uint32_t firstInstruction = 0;
  std::uint32_t endInstruction = 0;
  Flow flow = Flow::Onward;
  Op last;
  Edge next;
  std::vector<Edge> targets;
};

/// A register that no instruction writes.
struct Constant {
  enum class Source : std::uint8_t {
    Literal,
    /// `size` bytes of the kernel's arguments, at the offset `value`.
    Argument,
    SignedArgument,
    /// The rest add `value` to what they name.
    ArgumentAddress,
    DynamicShared,
    /// `value` numbers a special register.
    Special,
  };

  Source source = Source::Literal;
  std::uint64_t value = 0;
  bool isWide = false;
  std::uint8_t size = 0;

  auto operator<=>(const Constant&) const = default;
};

struct FunctionCode {
  std::uint64_t address = 0;
  std::uint32_t entryBlock = 0;
  std::uint32_t frameBytes = 0;
  /// The registers that live from one block to another, which a recursive call must keep.
  std::vector<Slot> words;
  std::vector<Slot> wides;
};

struct NamedRegister {
  std::string name;
  unsigned bits = 32;
  std::uint32_t function = 0;
  Slot slot = 0;
};

/// A kernel and all that it may call. The kernel is function 0.
struct Code {
  Code() = default;
  Code(Code&&) = default; // Ops point into `slots`, so it cannot be copied.

  std::vector<BasicBlock> blocks;
  std::vector<FunctionCode> functions;
  std::vector<Slot> slots;
  std::vector<std::pair<Slot, Constant>> constants;
  /// Run once for each warp of a block, after the constants are filled.
  std::vector<Op> invariants;
  std::uint32_t registerBytes = 0;
  /// The private address of the running function's frame.
  Slot framePointer = 0;
  /// A Wide that holds nothing from one op to the next.
  Slot scratchAddress = 0;
  /// For an exchange among lanes that stand at different instructions.
  std::array<Slot, ExchangeSlotCount> exchangeSlots{};
  std::uint32_t staticSharedBytes = 0;
  /// Only for stepping, in which no block has more than one instruction.
  std::vector<NamedRegister> namedRegisters;
};

} // namespace crosslane::sim::nvptx
