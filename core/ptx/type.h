#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace crosslane::ptx {

/// A fundamental type such as `.u32`, or a packed pair such as `.f16x2`.
struct Type {
  enum class Kind { Bits, Unsigned, Signed, Float, BrainFloat, TensorFloat, E4M3, E5M2, Predicate };

  Kind kind = Kind::Bits;
  /// Of the whole value, also for a pair.
  unsigned bits = 32;
  bool isPair = false;

  /// From a name without its dot.
  static std::optional<Type> named(std::string_view name);

  std::string name() const;
  unsigned bytes() const { return (bits + 7) / 8; }
  bool isFloat() const { return kind >= Kind::Float && kind <= Kind::E5M2; }
  bool isPredicate() const { return kind == Kind::Predicate; }
  Type element() const { return {kind, isPair ? bits / 2 : bits}; }

  bool operator==(const Type&) const = default;
};

inline constexpr Type predicateType{Type::Kind::Predicate, 1};
constexpr Type unsignedType(unsigned bits) { return {Type::Kind::Unsigned, bits}; }

} // namespace crosslane::ptx
