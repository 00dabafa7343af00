// The headers that `#include` and `__has_include` name.
#include "core/base/text.h"
#include "core/port/name_table.h"
#include "core/port/rules/rules.h"
#include "core/port/support_headers.h"

#include <fmt/core.h>

namespace crosslane {
namespace {

constexpr const char* usersHeaderReason = "This leads to the header's port.";

std::string spellingOfUsers(const Rewriter& rewriter, std::size_t index, const ProgramFile& header) {
  if (!rewriter.file.ambiguousIncludes.contains(index)) return rewriter.file.includeOf(header.output);
  std::string spelling(rewriter.tokens[index].text);
  if (header.source.path.extension() != header.output.extension()) spelling.replace(spelling.size() - 3, 2, "hip");
  return spelling;
}

/// A support header that stands in for the vendor's is written beside the port.
std::string spellingOfVendors(Rewriter& rewriter, std::string_view header, const NameEntry& entry) {
  std::string ported(entry.replacement);
  if (ported.empty() || ported.ends_with('/')) ported += header.substr(entry.name.size());
  if (!ported.starts_with("crosslane/")) return "<" + ported + ">";
  rewriter.provide(ported);
  return rewriter.file.includeOf(ported);
}

/// Code that the porter has not seen keeps CUDA's names, and so HIP's meaning of them.
void checkUnseenHeader(Rewriter& rewriter, std::size_t index, const Path& header) {
  const bool looksLikeUsers = rewriter.tokens[index].text.starts_with('"') || extensionOf(header) == ".cuh" ||
                              header.string().starts_with("helper_");
  std::error_code ignored;
  if (!looksLikeUsers || !header.has_extension() || isOneOf(header.begin()->native(), {"hip", "thrust"}) ||
      isSupportPath(header) ||
      isOneOf(header.native(), {"float.h", "stddef.h", "stdarg.h", "stdbool.h", "omp.h", "mpi.h"}) ||
      std::filesystem::exists("/usr/include" / header, ignored) ||
      std::filesystem::exists("/usr/include/x86_64-linux-gnu" / header, ignored))
    return;
  rewriter.report(index, {"header-not-found", Finding::Severity::MayChangeResults,
                          fmt::format("`{}` was not found, so it is not ported", header.string()),
                          "Name its folder with -I, or the build folder with -p."});
}

/// Several of CUDA's headers become one. Only a line that holds nothing else can go.
bool dropsRepetition(Rewriter& rewriter, const Directive& directive) {
  const std::string_view text = rewriter.file.source.text;
  const std::size_t begin = rewriter.file.lines.lineStart(directive.range.begin), end = text.find('\n', begin);
  if (end == std::string_view::npos || trim(text.substr(begin, end - begin)) != directive.range.of(text)) return false;
  rewriter.replace({begin, end + 1}, "", "The port of this header is included above.");
  return true;
}

/// `run` has the vendor's headers that the includes right before this one have become.
void portInclude(Rewriter& rewriter, const Directive& directive, std::set<std::string>& run) {
  const std::size_t index = directive.tokens.begin;
  const Token& name = rewriter.tokens[index];
  const std::string_view header = name.text.substr(1, name.text.size() - 2);
  if (const auto found = rewriter.file.includes.find(index); found != rewriter.file.includes.end()) {
    if (std::string spelling = spellingOfUsers(rewriter, index, *found->second); name != spelling)
      rewriter.replaceToken(index, std::move(spelling), usersHeaderReason);
  } else if (rewriter.file.unreadableIncludes.contains(index)) {
    rewriter.report(index,
                    {"unreadable-source", Finding::Severity::BlocksBuild, rewriter.file.unreadableIncludes.at(index),
                     "Port that header by hand, or keep it from being included."});
  } else if (const NameEntry* entry = findCudaHeader(header); entry == nullptr) {
    checkUnseenHeader(rewriter, index, header);
  } else if (entry->group->problem) {
    rewriter.report(index, entry->group->problemFor(header));
  } else if (std::string spelling = spellingOfVendors(rewriter, header, *entry);
             run.insert(spelling).second || !dropsRepetition(rewriter, directive)) {
    rewriter.replaceToken(index, std::move(spelling), entry->group->reason);
  }
}

/// The port must take the branch that the original takes, unless ROCm has nothing for that branch to include.
void portHeaderTest(Rewriter& rewriter, TokenRange operand) {
  const std::string_view spelling = operand.empty() ? "" : rewriter.file.text(operand);
  if (spelling.size() < 3 || !contains("<\"", spelling.substr(0, 1))) return;
  const ByteRange bytes = rewriter.tokens.bytes(operand);
  for (const auto& [index, users] : rewriter.file.includes) {
    if (rewriter.tokens[index] != spelling) continue;
    if (std::string ported = spellingOfUsers(rewriter, index, *users); ported != spelling)
      rewriter.replace(bytes, std::move(ported), usersHeaderReason);
    return;
  }
  const std::string_view header = spelling.substr(1, spelling.size() - 2);
  if (const NameEntry* entry = findCudaHeader(header); entry != nullptr && !entry->group->problem)
    rewriter.replace(bytes, spellingOfVendors(rewriter, header, *entry), entry->group->reason);
}

} // namespace

void portIncludes(Rewriter& rewriter) {
  const Tokens& tokens = rewriter.tokens;
  std::set<std::string> run;
  for (const Directive& directive : tokens.directives()) {
    const Token& name = tokens[directive.tokens.begin];
    if (name.kind == Token::Kind::HeaderName && name.text.size() >= 3) {
      portInclude(rewriter, directive, run);
      continue;
    }
    run.clear();
    if (directive.name == "include" && name.isIdentifier())
      rewriter.report(directive.tokens.begin,
                      {"header-not-found", Finding::Severity::MayChangeResults,
                       "a macro names this header, so it is not followed", "Name the header itself."});
    for (const std::size_t index : directive.tokens.indices())
      if (tokens[index] == "__has_include") portHeaderTest(rewriter, tokens.inside(index + 1));
  }
}

} // namespace crosslane
