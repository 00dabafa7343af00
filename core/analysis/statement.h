#pragma once

#include "core/listing/listing.h"
#include "core/source/tokens.h"

#include <initializer_list>

namespace crosslane {

/// One instruction's text, taken apart without knowing what it means. It points into that text.
struct AsmStatement {
  /// Such as `@!P0`, or empty.
  std::string_view guard;
  /// With its modifiers: `LDG.E.64`.
  std::string_view mnemonic;
  std::vector<std::string_view> operands;
  /// All that follows the mnemonic.
  std::string_view rest;

  /// The mnemonic without modifiers or, for AMD, without its encoding's suffix.
  std::string_view opcode() const;
  bool has(std::string_view modifier) const;
};

/// The instructions in a text, which only for PTX may span lines. Labels and declarations are passed over.
std::vector<AsmStatement> parseStatements(View view, std::string_view text);

/// A line's text, trimmed, and without the address with which SASS starts.
std::string_view withoutAddress(std::string_view line);

/// The runs of letters, digits and `_%$.`.
std::vector<std::string_view> wordsOf(std::string_view text);

bool startsWithOneOf(std::string_view word, std::initializer_list<std::string_view> prefixes);

} // namespace crosslane
