#pragma once

#include "core/port/ptx/print/code.h"
#include "core/port/ptx/routine.h"

namespace crosslane::lift {

struct Style {
  /// Stands for `ptx::`, which the user's code may have taken.
  std::string ptxPrefix = "ptx::";
  /// Memory is reached through `any_float` and its kin, which C++ lets alias each other.
  bool mayAlias = true;
  /// The user's code is around it, so names are written with their namespaces.
  bool isInline = false;
};

/// The name of a type in memory.
std::string memoryType(const Style& style, Scalar element, unsigned length = 1);
/// `float* a`, `unsigned a[4]`
std::string declarator(const Style& style, const Variable& variable, bool isConstant = false);

/// Writes expressions as C++, with just the casts that keep PTX's meaning.
class Speller {
public:
  Speller(const std::vector<Variable>& variables, Style style) : variables_(variables), style_(std::move(style)) {}

  /// Without the semicolon.
  std::string statement(const Step& step) const;
  /// The value, fit to be assigned to something of the type.
  std::string valueFor(const Expression& value, const CppType& type) const;

private:
  struct Address;

  /// Of any type with the expression's width. `wish` matters only to what has no type of its own.
  Code spell(const Expression& expression, Scalar wish) const;
  Code exactly(const Expression& expression, Scalar type) const;
  /// As `exactly`, for where even a literal must have the type.
  Code firmly(const Expression& expression, Scalar type) const;
  /// For where C++ converts between integers by itself.
  Code implicitly(const Expression& expression, Scalar type) const;
  Code integer(const Expression& expression) const;
  Code arithmetic(const Expression& expression) const;
  Code bitwise(const Expression& expression) const;
  Code comparison(const Expression& expression) const;
  Code negation(const Expression& expression) const;
  Code selection(const Expression& expression, Scalar wish) const;
  Code conversion(const Expression& expression) const;
  Code application(const Expression& expression) const;
  std::string qualified(std::string name) const;

  // In speller_pointers.cpp.
  bool isPointer(const Expression& expression) const;
  Address takeApart(const Expression& address, bool needsBase) const;
  Code pointerTo(const Code& address, Space space, Scalar element, unsigned length = 1) const;
  Code index(std::vector<Expression> terms) const;
  Code advance(Code pointer, std::vector<Expression> offsets) const;
  Code pointerSum(const Expression& sum) const;
  Code pointer(const Expression& address, Space space, Scalar element, unsigned length = 1) const;
  Code spaceChange(const Expression& change) const;
  Code load(const Expression& access) const;

  const std::vector<Variable>& variables_;
  Style style_;
};

} // namespace crosslane::lift
