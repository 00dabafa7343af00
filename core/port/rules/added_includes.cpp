// The includes that the other rules ask for.
#include "core/base/text.h"
#include "core/port/rules/names.h"
#include "core/port/rules/rules.h"

#include <fmt/core.h>

namespace crosslane {
namespace {

constexpr std::string_view runtimeHeader = "<hip/hip_runtime.h>";

bool isIncludeGuard(const Tokens& tokens) {
  const std::vector<Directive>& directives = tokens.directives();
  return directives.size() > 2 && directives[0].name == "ifndef" && directives[1].name == "define" &&
         tokens[directives[0].tokens.begin].text == tokens[directives[1].tokens.begin].text &&
         directives.back().name == "endif" &&
         tokens[tokens.code().end - 1].range.end <= directives.back().range.begin &&
         (tokens.code().empty() || tokens[0].range.begin < directives.back().range.begin);
}

/// Where a line can go before the byte: the start of its line, unless a comment ends there.
std::size_t placeBefore(const ProgramFile& file, std::size_t offset) {
  const std::size_t lineStart = file.lines.lineStart(offset);
  return lineStart + file.indentation(offset).size() == offset ? lineStart : offset;
}

/// The start of the line after a directive and the comments that begin on its line.
std::size_t placeAfter(const ProgramFile& file, const Directive& directive) {
  const std::string& text = file.source.text;
  std::size_t end = text.find('\n', directive.range.end);
  const std::vector<ByteRange>& comments = file.tokens.comments();
  for (auto comment = std::ranges::lower_bound(comments, directive.range.end, {}, &ByteRange::begin);
       comment != comments.end() && comment->begin < end; ++comment)
    end = text.find('\n', comment->end);
  return end == std::string::npos ? text.size() : end + 1;
}

/// The includes of system and vendor headers with which a file starts, after its guard.
struct Prologue {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::set<std::string> included;
};

Prologue prologueOf(const Rewriter& rewriter) {
  const Tokens& tokens = rewriter.tokens;
  const std::size_t code = tokens.code().empty() ? rewriter.file.source.text.size() : tokens[0].range.begin;
  const std::size_t first = tokens.directives().empty() ? code : std::min(code, tokens.directives()[0].range.begin);
  Prologue prologue{placeBefore(rewriter.file, first), placeBefore(rewriter.file, first)};
  std::size_t guardLines = isIncludeGuard(tokens) ? 2 : 0;
  for (const Directive& directive : tokens.directives()) {
    if (directive.range.begin > code) break;
    const std::size_t name = directive.tokens.begin;
    if (guardLines > 0 || (directive.name == "pragma" && tokens[name] == "once")) {
      guardLines -= guardLines > 0 ? 1 : 0;
      prologue.end = placeAfter(rewriter.file, directive);
      if (prologue.included.empty()) prologue.begin = prologue.end;
    } else if (tokens[name].kind == Token::Kind::HeaderName && !rewriter.file.includes.contains(name)) {
      prologue.included.insert(rewriter.ported({name, name + 1}));
      prologue.end = placeAfter(rewriter.file, directive);
    } else if (directive.name != "error") {
      break;
    }
  }
  return prologue;
}

/// A macro named like `T` or `size` would break the support headers that are included after it.
bool hasShortMacros(const ProgramFile& file) {
  return std::ranges::any_of(file.outline.macros(), [&](const Macro& macro) {
    const std::string_view name = file.tokens[macro.name].text;
    return name.size() <= 3 || (!name.starts_with('_') && hasLowerCase(name) && !macro.takesArguments);
  });
}

/// A source with such macros includes its headers' support headers first.
void hoistSupportHeaders(std::span<Rewriter> files) {
  std::unordered_map<const ProgramFile*, const Rewriter*> rewriterOf;
  for (const Rewriter& rewriter : files) rewriterOf[&rewriter.file] = &rewriter;
  for (Rewriter& unit : files) {
    if (isHeaderPath(unit.file.output) || !unit.file.holdsKernels()) continue;
    const std::vector<const ProgramFile*> reached = reachedFrom(unit.file);
    if (std::ranges::none_of(reached, [](const ProgramFile* file) { return hasShortMacros(*file); })) continue;
    for (const ProgramFile* file : reached)
      for (const std::string& header : rewriterOf[file]->supportNeeded())
        if (header.starts_with("crosslane/") && !header.starts_with("crosslane/blas")) unit.include(header);
  }
}

/// Only a port that is ported again names one in its own text.
bool hasSupportHeader(const Rewriter& rewriter, std::string_view spelling) {
  return spelling.starts_with('"') &&
         std::ranges::any_of(rewriter.tokens.directives(), [&](const Directive& directive) {
           return rewriter.tokens[directive.tokens.begin] == spelling;
         });
}

/// `-DN=64` would break the headers that have an `N` of their own, so it is set aside while they are read.
std::string forShortDefines(const Rewriter& rewriter, std::string_view lines) {
  std::string text;
  if (isHeaderPath(rewriter.file.output) || !rewriter.file.holdsKernels()) return text;
  for (const std::string& define : rewriter.options.flags.defines) {
    const std::string name = define.substr(0, define.find('='));
    if (name.size() <= 2 && !contains(rewriter.file.source.text, fmt::format("push_macro(\"{}\")", name)))
      text += fmt::format(fmt::runtime(lines), name);
  }
  return text;
}

void insertLines(Rewriter& rewriter, std::size_t offset, const std::string& lines, std::string reason) {
  const std::string& text = rewriter.file.source.text;
  const bool startsLine = offset == 0 || text[offset - 1] == '\n';
  rewriter.replace({offset, offset}, startsLine ? lines : "\n" + lines, std::move(reason));
}

} // namespace

void addIncludes(std::span<Rewriter> files) {
  hoistSupportHeaders(files);
  for (Rewriter& rewriter : files) {
    const Prologue prologue = prologueOf(rewriter);
    const std::string defineReason = "HIP's headers use this name too.";
    if (const std::string lines = forShortDefines(rewriter, "#pragma push_macro(\"{0}\")\n#undef {0}\n");
        !lines.empty())
      insertLines(rewriter, prologue.begin, lines, defineReason);
    if (rewriter.file.holdsKernels() && !prologue.included.contains(std::string(runtimeHeader)))
      insertLines(rewriter, prologue.begin, fmt::format("#include {}\n", runtimeHeader),
                  "nvcc includes CUDA's runtime by itself; HIP's must be included.");
    if (rewriter.options.nativeWarps && !rewriter.headers().empty() &&
        !rewriter.tokens.contains(rewriter.tokens.all(), {"CROSSLANE_NATIVE_WARPS"}))
      insertLines(rewriter, prologue.begin, "#define CROSSLANE_NATIVE_WARPS\n", "A warp is the whole wave.");
    std::string lines;
    for (const std::string& header : rewriter.headers()) {
      const std::string spelling = header.starts_with('<') ? header : rewriter.file.includeOf(header);
      if (!prologue.included.contains(spelling) && !hasSupportHeader(rewriter, spelling))
        lines += fmt::format("#include {}\n", spelling);
    }
    if (!lines.empty()) insertLines(rewriter, prologue.end, lines, "The changes below need these.");
    if (lines = forShortDefines(rewriter, "#pragma pop_macro(\"{}\")\n"); !lines.empty())
      insertLines(rewriter, prologue.end, lines, defineReason);
  }
}

} // namespace crosslane
