#pragma once

#include "core/port/name_table.h"
#include "core/port/rewriter.h"

#include <functional>

namespace crosslane {

/// The identifiers of the code, of macros and of `#if` lines: all but those of messages and pragmas.
std::vector<std::size_t> portableIdentifiers(const Tokens& tokens);

/// What the port calls one of CUDA's names. It asks for the header that this needs.
std::string portedName(Rewriter& rewriter, std::string_view name, const NameEntry& entry);

/// The `b` of `int a = 0, b;`.
bool isLaterDeclarator(const Tokens& tokens, std::size_t index);

/// Whether the tokens spell a full mask, as `0xffffffff`, `(~0u)` and a macro for either do.
bool hasAllBitsSet(const Program& program, const Tokens& tokens, TokenRange constant, bool followsMacros = true);

/// Macros are named in capitals, and variables are not.
inline bool hasLowerCase(std::string_view name) {
  return std::ranges::any_of(name, [](char letter) { return letter >= 'a' && letter <= 'z'; });
}

/// Whether the token is an operand of `##`.
inline bool isPasted(const Tokens& tokens, std::size_t index) {
  return tokens[index - 1] == "##" || tokens[index + 1] == "##";
}

/// The pieces of a name that `##` builds, at one use of its macro.
using Pieces = std::vector<std::string_view>;

std::string joined(std::span<const std::string_view> pieces);

/// Calls `visit(macro, first)` with the first token of each name that `##` builds.
void forEachPaste(const ProgramFile& file, const std::function<void(const Macro&, std::size_t)>& visit);

/// With the arguments of each use of the macro in place of its parameters.
std::set<Pieces> pastedUses(const Program& program, const ProgramFile& file, const Macro& macro, std::size_t first);

} // namespace crosslane
