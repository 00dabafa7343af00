#pragma once

#include "core/port/program.h"

namespace crosslane {

/// What declarations tell of the types of names. It is a guess, so rules leave the last word to a helper's overloads.
class NumberNames {
public:
  enum class Kind : std::uint8_t {
    Other,
    /// Of any width, or a vector of such.
    Float,
    /// Of 32 bits, to which both makes of GPU saturate a float alike.
    Word,
    /// An integer of another width, or a vector of such.
    OtherInteger,
  };

  /// Reads the aliases, members and globals of the whole program.
  explicit NumberNames(const Program& program);

  /// Replaces the local variables with those that the tokens declare.
  void enter(const Tokens& tokens, TokenRange function);
  void addLocalFloat(std::string_view name) { locals_[name] = {Kind::Float}; }

  /// Other unless all of the tokens name a type.
  Kind kindOfType(const Tokens& tokens, TokenRange type) const;
  /// Of the variable, element or member that an operand such as `p[i].x` names.
  Kind kindOfPlace(const Tokens& tokens, TokenRange operand) const;
  bool holdsFloat(const Tokens& tokens, TokenRange expression) const;

private:
  struct Variable {
    Kind kind = Kind::Other;
    bool isIndexed = false;

    bool operator==(const Variable&) const = default;
  };
  using Variables = std::unordered_map<std::string_view, Variable>;

  Kind kindOfWord(std::string_view word) const;
  Kind kindOfResult(std::string_view function) const;
  /// Adds the variables that a declaration which starts at this token has, and returns the token after its type.
  std::size_t declare(const Tokens& tokens, std::size_t start, Variables& variables) const;

  const Program& program_;
  std::unordered_map<std::string_view, Kind> aliases_;
  /// The members and globals of any class or namespace.
  Variables outer_;
  Variables locals_;
};

} // namespace crosslane
