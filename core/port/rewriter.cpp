#include "core/port/rewriter.h"

#include "core/base/text.h"
#include "core/port/name_table.h"
#include "core/source/conditions.h"
#include "core/source/line_diff.h"

#include <fmt/core.h>

#include <utility>

namespace crosslane {
namespace {

/// Whether a finding's `#error` stands among the directives that come right before a line.
bool followsError(const ProgramFile& file, std::size_t lineStart, std::string_view id) {
  for (std::size_t start = lineStart; start > 0;) {
    const std::size_t end = std::exchange(start, file.lines.lineStart(start - 1));
    const std::string_view line = ByteRange{start, end}.of(file.source.text);
    if (line.starts_with("#error ") && contains(line, fmt::format("[{}]", id))) return true;
    if (!line.starts_with("#error ") && !line.starts_with("#include <hip/")) break;
  }
  return false;
}

/// The names in conditions that neither the program, nor `-D`, nor a compiler or one of CUDA's headers defines.
KnownMacros undefinedMacros(const Rewriter& rewriter) {
  KnownMacros macros;
  for (const Directive& directive : rewriter.tokens.directives()) {
    if (!directive.name.starts_with("if") && !directive.name.starts_with("el")) continue;
    for (const std::size_t index : directive.tokens.indices()) {
      const std::string_view name = rewriter.tokens[index].text;
      if (!name.starts_with('_') && !contains(name, "VERSION") && !rewriter.program.defines(name) &&
          cudaNames().find(name) == nullptr)
        macros.emplace(name, std::nullopt);
    }
  }
  for (const std::string& define : rewriter.options.flags.defines) macros.erase(define.substr(0, define.find('=')));
  return macros;
}

} // namespace

void Rewriter::replace(ByteRange range, std::string text, std::string reason) {
  if (contains(text, "\n") && lineEndOf(file.source.text) != "\n") {
    replaceAll(text, "\r\n", "\n");
    replaceAll(text, "\n", "\r\n");
  }
  newEdits_.push_back({range, std::move(text), std::move(reason)});
}

void Rewriter::replaceToken(std::size_t index, std::string text, std::string reason) {
  replace(tokens[index].range, std::move(text), std::move(reason));
}

void Rewriter::wrap(TokenRange range, std::string before, std::string after, const std::string& reason) {
  const auto [begin, end] = tokens.bytes(range);
  replace({begin, begin}, std::move(before), reason);
  replace({end, end}, std::move(after), reason);
}

void Rewriter::include(std::string_view header) { headers_.emplace(header); }

std::set<std::string> Rewriter::supportNeeded() const {
  std::set<std::string> all = headers_;
  all.insert(provided_.begin(), provided_.end());
  return all;
}

void Rewriter::report(std::size_t index, Problem problem) {
  const std::size_t offset = tokens[index].range.begin;
  const bool blocks = problem.severity == Finding::Severity::BlocksBuild;
  std::optional<AutomaticFix> acceptance;
  if (problem.isSuspicion || !blocks) {
    const std::string mark = fmt::format("crosslane: allow({})", problem.id);
    if (isAccepted(offset, mark)) return;
    acceptance = {"Accept as checked", {{{offset, offset}, fmt::format("/* {} */ ", mark)}}};
  }
  if (blocks) blockBuild(index, problem);
  if (goesUnsaid(index, problem)) return;
  findings_.push_back({std::move(problem.id), problem.severity, file.source.path, file.lines.line(offset),
                       file.lines.column(offset), std::move(problem.cause), std::move(problem.fix),
                       std::move(acceptance)});
}

void Rewriter::reportOnce(std::size_t index, Problem problem) {
  if (goesUnsaid(index, problem) || causes_.insert(problem.cause).second) report(index, std::move(problem));
}

/// A blocked branch, or one that lacks a header, cannot be compiled quietly, so it need not be reported while no macro
/// turns it on.
bool Rewriter::goesUnsaid(std::size_t index, const Problem& problem) {
  if (file.isSkipped(index)) return true;
  if (problem.severity != Finding::Severity::BlocksBuild && problem.id != "header-not-found") return false;
  if (!optionalBranches_) optionalBranches_ = skippedBranches(tokens, undefinedMacros(*this));
  return anyContains(*optionalBranches_, tokens[index].range.begin);
}

/// Whether a comment on this line, or one that starts the line before, holds the mark.
bool Rewriter::isAccepted(std::size_t offset, std::string_view mark) const {
  const std::size_t lineStart = file.lines.lineStart(offset);
  const std::size_t from = lineStart == 0 ? 0 : file.lines.lineStart(lineStart - 1);
  const std::vector<ByteRange>& comments = tokens.comments();
  for (auto comment = std::ranges::lower_bound(comments, from, {}, &ByteRange::begin);
       comment != comments.end() && file.lines.lineStart(comment->begin) <= lineStart; ++comment) {
    const bool applies = comment->begin >= lineStart || comment->begin == from + file.indentation(from).size();
    if (applies && contains(comment->of(file.source.text), mark)) return true;
  }
  return false;
}

void Rewriter::blockBuild(std::size_t index, const Problem& problem) {
  const std::string message = stringLiteral(fmt::format("{} [{}]", problem.cause, problem.id));
  const std::string pragma = fmt::format("_Pragma({}) ", stringLiteral("GCC error " + message));
  const auto insert = [&](std::size_t offset, std::string text) {
    replace({offset, offset}, std::move(text), problem.fix);
  };
  // A port that is ported again keeps the errors that it has.
  if (const Macro* macro = file.outline.macroAt(index); macro != nullptr && !macro->body.empty()) {
    if (!file.text(macro->body).starts_with(R"(_Pragma("GCC error )"))
      insert(tokens[macro->body.begin].range.begin, pragma);
    return;
  }

  const Directive* directive = tokens.directiveOf(index);
  const std::string_view text = file.source.text;
  const std::size_t offset = directive != nullptr ? directive->range.begin : tokens[index].range.begin;
  const std::size_t lineStart = file.lines.lineStart(offset);
  if (followsError(file, lineStart, problem.id)) return;
  // The line may begin inside a comment or a raw string, or continue the one before.
  const std::string_view before = text.substr(lineStart, offset - lineStart);
  if (directive == nullptr &&
      (contains(before, "*/") || contains(before, ")\"") || trim(text.substr(0, lineStart)).ends_with('\\')))
    return insert(offset, pragma);
  insert(lineStart, fmt::format("#error {}\n", message));
}

std::string Rewriter::ported(TokenRange range) const {
  return range.empty() ? "" : applyEdits(file.source.text, tokens.bytes(range), edits_);
}

void Rewriter::finishRule() {
  if (newEdits_.empty()) return;
  std::ranges::move(newEdits_, std::back_inserter(edits_));
  newEdits_.clear();
  sortEdits(edits_);
}

} // namespace crosslane
