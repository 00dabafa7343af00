// Shifts by a type's whole width. C++ leaves them undefined, but CUDA programs rely on NVIDIA's GPUs clamping them.
#include "core/port/routines.h"
#include "core/port/rules/names.h"
#include "core/port/rules/rules.h"
#include "core/source/conditions.h"

namespace crosslane {
namespace {

TokenRange shiftCountFrom(const Tokens& tokens, std::size_t begin) {
  std::size_t end = operandFrom(tokens, begin).end;
  while (tokens[end].is({"+", "-", "*", "/", "%"})) end = operandFrom(tokens, end + 1).end;
  return {begin, end};
}

bool isVariable(const Program& program, const Token& token) {
  return token.isIdentifier() && hasLowerCase(token.text) && !token.is({"warpSize", "sizeof"}) &&
         program.macrosNamed(token.text).empty();
}

/// The literal or name that ends at this token, with its sign or its brackets.
TokenRange constantBefore(const Tokens& tokens, std::size_t end) {
  if (tokens[end - 1] == ")" && tokens[end - 1].partner != noToken) return {tokens[end - 1].partner, end};
  const bool isSigned =
      tokens[end - 2] == "~" || (tokens[end - 2] == "-" && tokens[end - 3].is({"(", "=", "&", "return"}));
  return {end - (isSigned ? 2 : 1), end};
}

/// A rotation gives the same either way.
bool isHalfOfRotation(const Tokens& tokens, std::size_t shift) {
  std::size_t begin = shift;
  std::size_t end = shift;
  while (!tokens[begin - 1].isEnd() && !tokens[begin - 1].is({";", "{", "}", ","})) --begin;
  while (!tokens[end].isEnd() && !tokens[end].is({";", "{", "}", ","})) ++end;
  return std::ranges::any_of(TokenRange{begin, end}.indices(), [&](std::size_t at) {
    return tokens[at] == (tokens[shift] == "<<" ? ">>" : "<<") && tokens[at - 1].text == tokens[shift - 1].text;
  });
}

/// The ways in which masks are made: `~0u >> n`, `(1 << n) - 1` and `bits << (32 - n)`.
void portShift(Rewriter& rewriter, std::size_t shift) {
  const Tokens& tokens = rewriter.tokens;
  const Token& first = tokens[shift + 1];
  if ((first != "(" && !first.isIdentifier()) || first == "crosslane") return;
  const TokenRange count = shiftCountFrom(tokens, shift + 1);
  const bool makesLowBits = tokens[shift] == "<<" && tokens[shift - 1].kind == Token::Kind::Number &&
                            integerValue(tokens[shift - 1].text) == 1 && tokens[count.end] == ")" &&
                            tokens[count.end + 1] == "-" && integerValue(tokens[count.end + 2].text) == 1;
  const bool countsDown = first == "(" &&
                          tokens[shift + 2].is({"32", "32u", "32U", "64", "64u", "64U", "warpSize", "WARP_SIZE"}) &&
                          tokens[shift + 3] == "-" && !isHalfOfRotation(tokens, shift);
  if (!makesLowBits && !countsDown && !hasAllBitsSet(rewriter.program, tokens, constantBefore(tokens, shift))) return;
  if (std::ranges::none_of(count.indices(), [&](std::size_t at) { return isVariable(rewriter.program, tokens[at]); }))
    return;
  const bool isBracketed = first == "(" && tokens.skip(count.begin) == count.end;
  rewriter.include("crosslane/shifts.h");
  rewriter.wrap(count, isBracketed ? "crosslane::clamped" : "crosslane::clamped(", isBracketed ? "" : ")",
                "A shift by the whole width gives 0 on NVIDIA's GPUs, and changes nothing on AMD's.");
}

} // namespace

void portShifts(Rewriter& rewriter) {
  const auto portShiftsIn = [&](TokenRange body) {
    for (const std::size_t index : body.indices())
      if (rewriter.tokens[index].is({"<<", ">>"})) portShift(rewriter, index);
  };
  for (const Function* function : deviceFunctionsIn(rewriter.program, rewriter.file)) portShiftsIn(function->body);
  for (const Macro* macro : deviceMacrosIn(rewriter.program, rewriter.file, {"<<", ">>"})) portShiftsIn(macro->body);
}

} // namespace crosslane
