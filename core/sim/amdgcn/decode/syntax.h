#pragma once

#include "core/sim/memory.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace crosslane::sim::amdgcn {

/// Scalar registers with names, numbered as the hardware encodes them.
enum NamedScalar : std::uint32_t { FlatScratch = 102, Vcc = 106, M0 = 124, Exec = 126, EncodedScalars = 128 };

struct Operand {
  enum class Kind { Vector, Accumulator, Scalar, Integer, Float, Null, Other };

  Kind kind = Kind::Other;
  /// The first register, and how many.
  std::uint32_t index = 0;
  std::uint32_t count = 1;
  std::int64_t integer = 0;
  double real = 0;
  /// For Kind::Other, such as `hwreg(HW_REG_MODE, 0, 4)`.
  std::string text;

  bool negated = false;
  bool absolute = false;
  bool signExtended = false;
  /// `v1.h`.
  bool highHalf = false;

  bool inVectorFile() const { return kind == Kind::Vector || kind == Kind::Accumulator; }
};

/// An instruction as LLVM prints it. Whoever gives a modifier its meaning takes it, so that any left over is unknown.
struct Instruction {
  struct Modifier {
    std::string name;
    std::string value;
  };

  Allocation bytes;
  /// Without `_e32`, `_e64`, `_sdwa` or `_dpp`.
  std::string mnemonic;
  /// Whether it had such a suffix, which the instructions that exist only as VOP3 lack.
  bool suffixed = false;
  std::vector<Operand> operands;
  std::vector<Modifier> modifiers;
  /// The second half of a dual-issue instruction, or nothing.
  std::vector<Instruction> partner;

  std::uint64_t nextAddress() const { return bytes.address + bytes.size; }

  std::optional<std::string> take(std::string_view modifier);
  std::optional<std::int64_t> takeNumber(std::string_view modifier);
  /// `op_sel:[1,0]` gives {1, 0}; empty where it is absent.
  std::vector<unsigned> takeList(std::string_view modifier);
  /// Bit i is element i of the list.
  unsigned takeBits(std::string_view modifier, unsigned absent = 0);
  /// The whole encoding's first word, for fields that the text only paraphrases.
  std::uint32_t firstWord() const;
};

Instruction parseInstruction(std::string_view text, Allocation bytes);

/// Thrown while an instruction is translated. The run stops only if a wave reaches that instruction.
struct NotImplemented {
  /// Such as "the modifier gds of"; empty for the instruction as a whole.
  std::string part;
};

} // namespace crosslane::sim::amdgcn
