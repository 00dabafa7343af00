#pragma once

#include "core/ptx/syntax.h"

namespace crosslane::ptx {

/// Hands out an instruction's modifiers, so that none can go unnoticed. A list has spaces between its words, and the
/// instruction's first modifier that is among them is taken.
class Modifiers {
public:
  explicit Modifiers(const Instruction& instruction);

  bool take(std::string_view list) { return !takeName(list).empty(); }
  /// Empty if there is none.
  std::string_view takeName(std::string_view list);
  /// These three throw Error where there is none.
  std::string_view require(std::string_view list);
  unsigned requireIndex(std::string_view list);
  Type takeType();

  /// Generic if there is none. With no clusters, a cluster's shared memory is the block's.
  Space takeSpace();
  /// 1, or what `.v2`, `.v4` or `.v8` says.
  unsigned takeVectorLength();
  /// Takes the `.L1::` and `.L2::` hints. Returns how many operands they add.
  std::size_t takeCacheHints();
  void takeAll() { left_.clear(); }

  /// Throws Error if a modifier is left.
  void finish() const;
  /// Or if the operands are not that many.
  void finish(std::size_t operandCount) const;

private:
  const Instruction& instruction_;
  std::vector<std::string_view> left_;
};

} // namespace crosslane::ptx
