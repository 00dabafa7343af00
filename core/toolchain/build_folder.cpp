#include "core/toolchain/build_folder.h"

#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/toolchain/compiler_messages.h"
#include "core/toolchain/header_copies.h"

#include <fmt/core.h>

namespace crosslane {
namespace {

constexpr int errorsQuoted = 5;
constexpr std::size_t rawBytesQuoted = 2000;

bool isPlain(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || contains("_-+.", {&c, 1}); }

std::string plainName(const SourceFile& source) {
  std::string stem = source.path.stem().string().substr(0, 100);
  std::ranges::replace_if(stem, std::not_fn(isPlain), '_');
  if (stem.empty() || stem.starts_with('-')) stem.insert(0, "_");
  return stem + (source.language == Language::Hip ? ".hip" : ".cu");
}

std::string quoteErrors(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  int count = 0;
  for (const Diagnostic& diagnostic : diagnostics)
    if (diagnostic.severity == Diagnostic::Severity::Error && ++count <= errorsQuoted)
      text += "\n" + formatDiagnostic(diagnostic);
  if (count > errorsQuoted) text += fmt::format("\nand {} more", count - errorsQuoted);
  return text;
}

} // namespace

BuildFolder::BuildFolder(CompileRequest request, std::stop_token stop)
    : request_(std::move(request)), copiedHeaders_(copyHeadersIfUnreadable(request_)), stop_(std::move(stop)),
      source_(copyInto(folder_.path(), request_.source.text)), copies_{source_.parent_path()} {}

Path BuildFolder::sourceFolderBelow(Path root) const {
  // As deep as the original, so that an include of "../x.h" finds nothing outside the private folder.
  for (auto depth = std::ranges::distance(request_.source.path.parent_path()); depth > 0; --depth) root /= "_";
  return root;
}

Path BuildFolder::copyInto(const Path& root, std::string_view sourceText) const {
  const Path folder = sourceFolderBelow(root);
  for (const CompanionFile& companion : request_.companions) {
    const Path path = (folder / companion.path).lexically_normal();
    if (!isInside(path, root))
      throw Error(
          fmt::format("the header {} is not relative to {}", companion.path.string(), request_.source.path.string()));
    writeFile(path, companion.text);
  }
  Path source = folder / plainName(request_.source);
  writeFile(source, sourceText);
  return source;
}

void BuildFolder::replaceSource(std::string_view text) const { writeScratch(source_, text); }

void BuildFolder::writeScratch(const Path& file, std::string_view text) {
  // writeFile waits for the disk only where it replaces a file.
  std::filesystem::remove(file);
  writeFile(file, text);
}

void BuildFolder::shareCompanionsWith(const Path& root) {
  copies_.push_back(sourceFolderBelow(root));
  for (const CompanionFile& companion : request_.companions) {
    const Path own = (source_.parent_path() / companion.path).lexically_normal();
    std::filesystem::remove(own);
    std::filesystem::create_symlink((copies_.back() / companion.path).lexically_normal(), own);
  }
}

bool BuildFolder::isSource(const Path& path) const {
  return (source_.parent_path() / path).lexically_normal() == source_;
}

std::string BuildFolder::withUserPaths(std::string text) const {
  replaceAll(text, source_.string(), request_.source.path.string());
  for (const Path& copy : copies_) replaceAll(text, copy.string(), request_.source.path.parent_path().string());
  return text;
}

std::string BuildFolder::withRelativePaths(std::string text) const {
  for (const Path& copy : copies_) replaceAll(text, copy.string() + '/', "");
  return text;
}

std::string BuildFolder::prefixMapOption() const {
  return fmt::format("-fdebug-prefix-map={}={}", source_.parent_path().string(),
                     request_.source.path.parent_path().string());
}

void BuildFolder::addWarnings(const std::vector<Diagnostic>& warnings) {
  for (const Diagnostic& warning : warnings)
    if (std::ranges::find(warnings_, warning) == warnings_.end()) warnings_.push_back(warning);
}

std::string BuildFolder::run(const Path& tool, std::vector<std::string> arguments) {
  ProcessResult result = runProcess(
      {.program = tool,
       .arguments = std::move(arguments),
       .workingFolder = source_.parent_path(),
       // Messages are parsed, and a killed compiler leaves its temporary files behind.
       // Huge pages take a tenth off a short run.
       .environment = {{"LC_ALL", "C"}, {"TMPDIR", folder_.path()}, {"GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"}}},
      stop_);
  std::vector<Diagnostic> diagnostics = parseCompilerMessages(
      result.errors,
      [&](const Path& path) {
        return isSource(path) ? request_.source.path
                              : (request_.source.path.parent_path() / withUserPaths(path)).lexically_normal();
      },
      request_.source.path);
  if (result.succeeded()) {
    addWarnings(diagnostics);
    lastMessages_ = std::move(result.errors);
    return std::move(result.output);
  }

  const std::string name = tool.filename();
  const std::string file = request_.source.path.filename();
  if (result.ending == ProcessResult::Ending::TimedOut)
    throw Error(fmt::format("{} did not finish with {} in time", name, file),
                "Split the file, or lower the optimisation level.");
  if (const std::string errors = quoteErrors(diagnostics); !errors.empty())
    throw CompileError(fmt::format("{} does not compile with {}:{}", file, name, errors),
                       contains(errors, "conflict marker")
                           ? "Resolve the conflicts first."
                           : "Fix the first error. Header folders go in -I, macros in -D.",
                       std::move(diagnostics));
  throw CompileError(fmt::format("{} {} on {}: {}", name,
                                 result.ending == ProcessResult::Ending::Crashed ? "crashed" : "failed", file,
                                 withUserPaths(std::string(trim(result.errors).substr(0, rawBytesQuoted)))),
                     "Run `crosslane doctor` to check the toolchain.", std::move(diagnostics));
}

std::string displayCommand(const Path& tool, const std::vector<std::string>& arguments) {
  std::string text = tool.filename();
  for (std::string argument : arguments) {
    if (!std::ranges::all_of(argument, [](char c) { return isPlain(c) || contains("/=,:", {&c, 1}); })) {
      replaceAll(argument, "'", "'\\''");
      argument = fmt::format("'{}'", argument);
    }
    text += " " + argument;
  }
  return text;
}

} // namespace crosslane
