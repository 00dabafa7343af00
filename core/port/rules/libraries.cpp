// The namespaces of CUB, Thrust, libcu++ and cooperative groups.
#include "core/port/rules/names.h"
#include "core/port/rules/rules.h"

#include <fmt/core.h>

namespace crosslane {
namespace {

/// Whether the token names a namespace: `cub::`, `using namespace cub;` or `namespace c = cub;`.
bool isNamespace(const Tokens& tokens, std::size_t index) {
  const std::size_t before = index - (tokens[index - 1] == "::" ? 2 : 1);
  if (tokens[before] == "namespace") return true;
  return !isQualified(tokens, index) &&
         (tokens[index + 1] == "::" || (tokens[before] == "=" && tokens[before - 2] == "namespace"));
}

/// How many arguments stand between `<` and `>`.
std::size_t templateArgumentCount(const Tokens& tokens, std::size_t open, std::size_t end) {
  std::size_t count = 1;
  for (std::size_t at = open + 1; at < end; at = tokens.skip(at)) {
    if (tokens[at] == ",") ++count;
    if (tokens[at] == "<") at = std::min(afterTemplateArguments(tokens, at), end) - 1;
  }
  return count;
}

/// hipCUB's warp collectives span the whole wave unless they are told otherwise.
void passWarpSize(Rewriter& rewriter, std::size_t name) {
  const Tokens& tokens = rewriter.tokens;
  const std::size_t end = afterTemplateArguments(tokens, name + 1);
  if (end == noToken) return;
  const std::size_t count = templateArgumentCount(tokens, name + 1, end);
  const bool takesAlgorithm = tokens[name].is({"WarpLoad", "WarpStore"});
  const std::size_t before = takesAlgorithm ? 3 : tokens[name].is({"WarpExchange", "WarpMergeSort"}) ? 2 : 1;
  if (count > before) return;
  const std::string_view direct =
      tokens[name] == "WarpLoad" ? ", hipcub::WARP_LOAD_DIRECT" : ", hipcub::WARP_STORE_DIRECT";
  // Of a `>>`, ours is the one after those that close inner templates.
  std::size_t inner = 0;
  for (std::size_t at = name + 2; at + 1 < end; at = tokens.skip(at))
    inner += tokens[at] == "<" ? 1 : tokens[at].is({">", ">>"}) ? -tokens[at].text.size() : 0;
  const std::size_t offset = tokens[end - 1].range.begin + inner;
  rewriter.replace({offset, offset}, fmt::format("{}, 32", takesAlgorithm && count == 2 ? direct : ""),
                   "A warp stays 32 lanes; hipCUB's default is the whole wave.");
}

void portCubMember(Rewriter& rewriter, std::size_t index) {
  const Tokens& tokens = rewriter.tokens;
  const Token& name = tokens[index];
  if (name.text.starts_with("BLOCK_LOAD_WARP_TRANSPOSE") || name.text.starts_with("BLOCK_STORE_WARP_TRANSPOSE"))
    return rewriter.replaceToken(index,
                                 name.text.starts_with("BLOCK_LOAD") ? "BLOCK_LOAD_TRANSPOSE" : "BLOCK_STORE_TRANSPOSE",
                                 "It gives the same arrangement, and needs no block of whole waves.");
  if (rewriter.options.nativeWarps) return;
  if (name.is({"WarpReduce", "WarpScan", "WarpLoad", "WarpStore", "WarpExchange", "WarpMergeSort"})) {
    if (!isQualified(tokens, index) || tokens[index - 2] == "cub") passWarpSize(rewriter, index);
  } else if (name == "LaneId" && tokens[index - 2] == "cub") {
    rewriter.include("crosslane/warp.h");
    rewriter.replace(tokens.bytes({index - 2, index + 1}), "crosslane::lane_id", "A warp stays 32 lanes.");
  } else if (name.text.find("WarpStriped") != std::string_view::npos || name.text.starts_with("BlockRadixRankMatch") ||
             name.text.starts_with("LaneMask") ||
             name.is({"LaneId", "WarpId", "WarpMask", "MatchAny", "WARP_BALLOT", "WARP_ANY", "WARP_ALL"})) {
    rewriter.reportOnce(
        index, {"library-wave-size", Finding::Severity::BlocksBuild,
                fmt::format("hipCUB's `{}` works on whole waves of up to 64 lanes, not on warps of 32", name.text),
                "Use a blocked or striped arrangement, or CUDA's own warp functions.", true});
  }
}

void checkGroup(Rewriter& rewriter, std::size_t index) {
  const Tokens& tokens = rewriter.tokens;
  if (tokens[index].is({"this_cluster", "this_multi_grid", "reduce_update_async", "reduce_store_async"}))
    rewriter.reportOnce(index, {"no-counterpart", Finding::Severity::BlocksBuild,
                                fmt::format("the cooperative groups of a port have no `{}`", tokens[index].text),
                                "Use blocks, tiles or the grid."});
}

bool isPortedFromLibcu(const Token& name) {
  return name.text.starts_with("thread_scope") || name.text.starts_with("memory_order") ||
         name.is({"atomic", "atomic_ref", "atomic_thread_fence", "aligned_size_t", "ceil_div"});
}

void portLibcu(Rewriter& rewriter, std::size_t index) {
  const Tokens& tokens = rewriter.tokens;
  const bool isStandard = tokens[index + 2] == "std";
  const std::size_t member = index + (isStandard ? 4 : 2);
  const bool isAsynchronous = !isStandard && (tokens[member].text.starts_with("pipeline") ||
                                              tokens[member].is({"barrier", "make_pipeline", "memcpy_async"}));
  const bool mayMeanHalves =
      std::ranges::any_of(std::array{"half", "__half", "nv_half", "nv_bfloat16", "__nv_bfloat16"},
                          [&](const char* type) { return rewriter.program.mentions(type); });
  if (isStandard && tokens[member] == "numeric_limits" && mayMeanHalves && tokens[index - 1] != "struct") {
    rewriter.include("crosslane/half_limits.h");
    rewriter.replace(tokens.bytes({index, member - 1}), "crosslane::libcu",
                     "The standard library gives 0 for the limits of half and bfloat16.");
  } else if (isAsynchronous || isPortedFromLibcu(tokens[member])) {
    rewriter.include(isAsynchronous ? "crosslane/pipeline.h" : "crosslane/libcu.h");
    rewriter.replace(tokens.bytes({index, member - 1}), "crosslane::libcu", "ROCm has no libcu++.");
  } else if (isStandard &&
             !tokens[member].is({"barrier", "latch", "atomic_flag", "counting_semaphore", "binary_semaphore"})) {
    rewriter.replace(tokens.bytes({index, index + 3}), "std",
                     "clang lets device code use the standard library's constexpr functions.");
  } else if (tokens[index + 1] == "::") {
    rewriter.reportOnce(index, {"no-counterpart", Finding::Severity::BlocksBuild,
                                fmt::format("libcu++'s `{}` has no counterpart in ROCm", tokens[member].text),
                                "Use __syncthreads(), atomics and plain copies in its place."});
  }
}

bool includesFolder(const Program& program, std::string_view folder) {
  return std::ranges::any_of(program.files(), [&](const ProgramFile* file) {
    return std::ranges::any_of(file->tokens.directives(), [&](const Directive& directive) {
      const Token& name = file->tokens[directive.tokens.begin];
      return name.kind == Token::Kind::HeaderName && name.text.substr(1).starts_with(folder) &&
             !file->includes.contains(directive.tokens.begin);
    });
  });
}

bool opensNamespace(const Program& program, std::string_view name) {
  return std::ranges::any_of(program.files(), [&](const ProgramFile* file) {
    const Tokens& tokens = file->tokens;
    return std::ranges::any_of(tokens.code().indices(), [&](std::size_t at) {
      return tokens[at] == "namespace" && tokens[at + 1] == name && tokens[at + 2] != ";";
    });
  });
}

} // namespace

void portLibraries(std::span<Rewriter> files) {
  const Program& program = files.front().program;
  const bool usesCub =
      program.mentions("cub") && (includesFolder(program, "cub/") || includesFolder(program, "thrust/"));
  const bool usesGroups = program.mentions("cooperative_groups");
  const bool usesLibcu = program.mentions("cuda") && !opensNamespace(program, "cuda");
  for (Rewriter& rewriter : files) {
    const Tokens& tokens = rewriter.tokens;
    for (const std::size_t index : portableIdentifiers(tokens)) {
      const Token& token = tokens[index];
      if (usesCub && token == "cub" && isNamespace(tokens, index)) {
        rewriter.replaceToken(index, "hipcub", "hipCUB is ROCm's CUB.");
      } else if (token.is({"cooperative_groups", "nvcuda"}) && isNamespace(tokens, index)) {
        rewriter.replaceToken(index, fmt::format("crosslane::{}", token.text), "These keep CUDA's 32-lane warps.");
      } else if (token.is({"cuda", "cuda_cub"}) && tokens[index - 1] == "::" &&
                 tokens[index - 2].is({"thrust", "system"})) {
        rewriter.replaceToken(index, token == "cuda" ? "hip" : "hip_rocprim",
                              "rocThrust's name for its device system.");
      } else if (token == "cuda" && isNamespace(tokens, index) && (usesLibcu || tokens[index + 2] == "std")) {
        portLibcu(rewriter, index);
      } else {
        if (usesCub) portCubMember(rewriter, index);
        if (usesGroups) checkGroup(rewriter, index);
      }
    }
  }
}

} // namespace crosslane
