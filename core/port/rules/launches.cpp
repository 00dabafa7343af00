#include "core/port/routines.h"
#include "core/port/rules/rules.h"

namespace crosslane {
namespace {

void portLaunchBounds(Rewriter& rewriter, std::size_t name) {
  const Tokens& tokens = rewriter.tokens;
  const std::vector<TokenRange> bounds = tokens.split(tokens.inside(name + 1));
  if (bounds.size() < 2 || bounds[0].empty() || bounds[1].empty() || tokens[bounds[1].begin] == "crosslane") return;
  const std::string reason = "CUDA's second bound counts blocks; HIP's counts waves on each SIMD.";
  rewriter.include("crosslane/launch.h");
  rewriter.wrap(bounds[1], "crosslane::waves_per_simd(" + rewriter.ported(bounds[0]) + ", ", ")", reason);
  if (bounds.size() == 3 && !bounds[2].empty())
    rewriter.replace(tokens.bytes({bounds[1].end, bounds[2].end}), "", "AMD GPUs have no clusters.");
}

/// nvcc takes `<< <` and `>> >`, as some formatters leave them, and clang does not.
void joinChevrons(Rewriter& rewriter, std::size_t open) {
  const Tokens& tokens = rewriter.tokens;
  const std::string reason = "clang takes no space inside the brackets of a launch.";
  if (tokens[open] == "<<") rewriter.replace(tokens.bytes({open, open + 2}), "<<<", reason);
  for (std::size_t at = open + 1; !tokens[at].isEnd() && !tokens[at].is({";", "<<<", ">>>"}); at = tokens.skip(at))
    if (tokens[at] == ">>" && tokens[at + 1] == ">" && tokens[at + 2] == "(")
      return rewriter.replace(tokens.bytes({at, at + 2}), ">>>", reason);
}

void checkLauncher(Rewriter& rewriter, std::size_t open) {
  const Function* function = rewriter.file.outline.functionAt(open);
  if (function == nullptr || !runsOnDevice(rewriter.program, rewriter.file, *function) ||
      rewriter.file.isSkippedOnDevice(open))
    return;
  rewriter.report(open,
                  {"device-side-launch", Finding::Severity::BlocksBuild, "HIP cannot launch a kernel from device code",
                   "Launch it from the host, or call its body as a __device__ function."});
}

void dropRegisterLimit(Rewriter& rewriter, std::size_t name) {
  rewriter.replace(rewriter.tokens.bytes({name, rewriter.tokens.skip(name + 1)}), "",
                   "A limit on NVIDIA's registers means nothing on AMD GPUs.");
}

} // namespace

void portLaunches(Rewriter& rewriter) {
  const Tokens& tokens = rewriter.tokens;
  for (const std::size_t index : tokens.all().indices()) {
    const Token& token = tokens[index];
    if (token == "__launch_bounds__") portLaunchBounds(rewriter, index);
    if (token == "__maxnreg__" && tokens[index + 1] == "(") dropRegisterLimit(rewriter, index);
    if ((token == "<<<" || (token == "<<" && tokens[index + 1] == "<")) && tokens[index - 1] != "operator") {
      joinChevrons(rewriter, index);
      checkLauncher(rewriter, index);
    }
  }
}

} // namespace crosslane
