// With `--warp native` a warp is the whole wave. Full masks are widened, and all else that assumes 32 lanes is listed.
#include "core/base/text.h"
#include "core/port/routines.h"
#include "core/port/rules/names.h"
#include "core/port/rules/rules.h"
#include "core/source/conditions.h"

#include <fmt/core.h>

namespace crosslane {
namespace {

void report(Rewriter& rewriter, std::size_t index, std::string_view what) {
  rewriter.report(index, {"assumes-32-lanes", Finding::Severity::MayChangeResults,
                          fmt::format("{}, but a native warp may have 64 lanes", what),
                          "Write it with warpSize and crosslane::LaneMask, or port without --warp native."});
}

void portWarpOperation(Rewriter& rewriter, std::size_t index) {
  const Tokens& tokens = rewriter.tokens;
  const TokenRange mask = expressionFrom(tokens, index + 2);
  if (hasAllBitsSet(rewriter.program, tokens, mask)) {
    rewriter.replace(tokens.bytes(mask), "crosslane::allLanes", "A native warp may have 64 lanes.");
  } else if (!mask.empty() && !tokens.contains(mask, {"__activemask"})) {
    report(rewriter, mask.begin, "this mask may have only 32 bits");
  }
}

bool mentionsWarp(std::string_view name) {
  return contains(name, "warp") || contains(name, "WARP") || contains(name, "Warp");
}

void checkNumber(Rewriter& rewriter, std::size_t index) {
  const Tokens& tokens = rewriter.tokens;
  const long long value = integerValue(tokens[index].text).value_or(0);
  const Function* function = rewriter.file.outline.functionAt(index);
  const bool isDeviceCode = function != nullptr ? runsOnDevice(rewriter.program, rewriter.file, *function)
                                                : rewriter.file.outline.macroAt(index) != nullptr;
  const bool namesWarpSize =
      value == 32 && (mentionsWarp(tokens[index - 1].text) || mentionsWarp(tokens[index - 2].text));
  const bool countsLanes = value == 31 || value == 32 || (value == 5 && tokens[index - 1].is({">>", "<<"})) ||
                           (value == 16 && tokens[index - 1] == "=" && tokens[tokens[index].parent - 1] == "for");
  if (namesWarpSize || (countsLanes && isDeviceCode))
    report(rewriter, index, fmt::format("this {} may count the lanes of a warp", value));
}

} // namespace

void portNativeWarps(Rewriter& rewriter) {
  if (!rewriter.options.nativeWarps) return;
  const Tokens& tokens = rewriter.tokens;
  for (const std::size_t index : tokens.all().indices()) {
    const Token& token = tokens[index];
    if (token.text.starts_with("__") && (token.text.ends_with("_sync") || token == "__syncwarp") &&
        tokens[index + 1] == "(")
      portWarpOperation(rewriter, index);
    if (token.is({"__ballot_sync", "__ballot", "__activemask", "__match_any_sync", "__match_all_sync"}))
      report(rewriter, index, "this set of lanes may be kept in 32 bits");
    if (token.kind == Token::Kind::Number) checkNumber(rewriter, index);
    if (token.kind == Token::Kind::String && (contains(token.text, ".sync") || contains(token.text, "%lane")))
      report(rewriter, index, "this PTX works on 32 lanes");
    if (token == "mma_sync") report(rewriter, index, "a fragment is spread over 32 lanes");
  }
}

} // namespace crosslane
