#pragma once

#include "core/port/ptx/expression.h"

namespace crosslane::lift {

/// How tightly C++ binds an expression.
enum class Binding { Conditional, Or, And, Bitwise, Comparison, Shift, Sum, Product, Prefix, Name };

/// A C++ expression with its C++ type.
struct Code {
  std::string text;
  CppType type;
  Binding binding = Binding::Name;
  /// The bits of a literal, whose text takes on the type of whatever it meets.
  std::optional<std::uint64_t> literal;

  /// In brackets, if it binds less tightly.
  std::string within(Binding context) const { return binding < context ? "(" + text + ")" : text; }
  bool is(Scalar::Kind kind) const { return !type.pointsInto && type.scalar.is(kind); }
};

Code literalCode(std::uint64_t bits, Scalar type);

/// C++'s own conversion.
Code castTo(Scalar type, const Code& code);

/// The same bits as another type. For Bits, any integer will do.
Code reinterpret(const Code& code, Scalar type, std::string_view ptxPrefix);

} // namespace crosslane::lift
