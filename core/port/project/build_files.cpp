#include "core/port/project/build_files.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/source/file_kind.h"
#include "core/source/line_diff.h"
#include "core/source/resource.h"
#include "core/source/tokens.h"

#include <QRegularExpression>
#include <fmt/core.h>
#include <set>

namespace crosslane {
namespace {

/// One line of a file of resources/build_rules.
struct Substitution {
  QRegularExpression pattern;
  QString replacement;
};

std::vector<Substitution> substitutionsOf(std::initializer_list<const char*> names) {
  constexpr std::string_view arrow = " =>";
  std::vector<Substitution> all;
  for (const char* name : names) {
    const std::string text = readResource(fmt::format("build_rules/{}.txt", name));
    for (const std::string_view line : split(text, '\n')) {
      if (line.empty() || line.starts_with('#')) continue;
      const std::size_t at = line.find(arrow);
      all.push_back({QRegularExpression(QString::fromStdString(std::string(line.substr(0, at)))),
                     QString::fromStdString(std::string(trim(line.substr(at + arrow.size()))))
                         .replace("\\n", "\n")
                         .replace("\\s", " ")});
    }
  }
  return all;
}

bool isCMake(const Path& path) { return path.filename() == "CMakeLists.txt" || extensionOf(path) == ".cmake"; }

/// While the rules run, each comment is a number between two marks that no Latin-1 text holds.
class Comments {
public:
  QString hiddenIn(const QString& text) {
    static const QRegularExpression comment(R"((?<![^\s(])#[^\r\n]*)");
    QString hidden;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : comment.globalMatch(text)) {
      hidden += text.mid(done, match.capturedStart() - done) + mark + QString::number(texts_.size()) + mark;
      texts_.push_back(match.captured());
      done = match.capturedEnd();
    }
    return hidden + text.mid(done);
  }

  QString restoredIn(const QString& text) const {
    QStringList parts = text.split(mark);
    for (qsizetype i = 1; i < parts.size(); i += 2) parts[i] = texts_.value(parts[i].toInt());
    return parts.join(QString());
  }

private:
  static constexpr QChar mark{0xe000};
  QStringList texts_;
};

/// nvcc keeps its C++ standard away from C files, and hipcc does not. The last `-std` counts.
void giveCItsStandard(QString& makefile) {
  static const QRegularExpression recipe(
      QString(R"((?m)^[^\t\n:=]+:(?!=)(?=%1*\.c(?![\w+.]))%1*\n\t(?=%1*FLAGS)(?=%1*\s-c\b)%1*\K)")
          .arg(R"((?:\\\n|[^\n]))"));
  makefile.replace(recipe, " -std=gnu17");
}

/// What is left of CUDA in the port, at its first place in the original.
std::vector<Finding> leftoversIn(const QString& ported, const Path& path, std::string_view original) {
  static const QRegularExpression leftover(
      R"(CUDA::\w+|\bCUDA_\w+_LIBRAR(?:Y|IES)\b|\bcuda_\w+(?=\s*\()|(?<![\w-])-l(?:cu(?!rl|rses|ps)|nv|npp)\w+|)"
      R"((?<![\w-])--?(?:ptx|cubin|fatbin|dlink|dlto)\b|\b(?:cuobjdump|fatbinary|ptxas)\b|\bnvc\+\+)");
  std::set<QString> words;
  for (const QRegularExpressionMatch& match : leftover.globalMatch(ported)) words.insert(match.captured());
  std::map<QString, std::size_t> offsets;
  for (const QRegularExpressionMatch& match : leftover.globalMatch(QString::fromLatin1(original)))
    offsets.emplace(match.captured(), match.capturedStart());
  const LineIndex lines(original);
  std::vector<Finding> findings;
  for (const QString& word : words) {
    const std::size_t offset = offsets[word];
    findings.push_back({"build-file", Finding::Severity::BlocksBuild, path, lines.line(offset), lines.column(offset),
                        fmt::format("`{}` has no counterpart in ROCm's tools", word.toStdString()),
                        "Remove it from the port's build file, or rewrite that step."});
  }
  return findings;
}

/// The rules look from an opening bracket for the next closing one.
void checkNesting(const QString& text) {
  std::size_t open = 0;
  for (const QChar c : text)
    if (open = c == ')' ? 0 : open + (c == '(' ? 1 : 0); open > maxBracketDepth)
      throw Error(fmt::format("brackets are nested more than {} deep", maxBracketDepth),
                  "Close the brackets that were left open.");
}

/// A line that stayed keeps its own line end, and a new one gets that of the line that stood there.
std::string withLineEndsOf(std::string_view original, std::string_view ported) {
  const std::vector<std::string_view> before = splitLines(original), after = splitLines(ported);
  std::string text;
  int next = 0;
  const auto keepUpTo = [&](int end) {
    while (next < end) text += before[next++];
  };
  const auto endOf = [&](int line) {
    const bool hasOne = line < std::ssize(before) && before[line].ends_with('\n');
    return before[hasOne ? line : 0].ends_with("\r\n") ? "\r\n" : "\n";
  };
  for (const LineHunk& hunk : diffLines(original, ported)) {
    keepUpTo(hunk.before.first);
    // The last line may have had no end.
    if (!text.empty() && !text.ends_with('\n')) text += endOf(next);
    for (int index = 0; index < hunk.after.count; ++index) {
      const std::string_view line = after[hunk.after.first + index];
      text += line.substr(0, line.find('\n'));
      if (line.ends_with('\n')) text += endOf(next + std::min(index, std::max(hunk.before.count - 1, 0)));
    }
    next = hunk.before.end();
  }
  keepUpTo(static_cast<int>(before.size()));
  return text;
}

} // namespace

bool isBuildFile(const Path& path) {
  const std::string name = path.filename();
  if (name.ends_with(".prehip")) return false;
  return isCMake(path) || name.starts_with("Makefile") || name == "makefile" || name == "GNUmakefile" ||
         extensionOf(path) == ".mk";
}

PortedBuildFile portBuildFile(const Path& path, std::string_view text, bool keepsNames) {
  static const std::vector<Substitution> forCMake = substitutionsOf({"cmake", "flags"});
  static const std::vector<Substitution> forMake = substitutionsOf({"make", "flags"});
  static const QRegularExpression mentionsCuda(R"(nvcc|NVCC|CUDA|-lcuda|\.(?:cu|CU)\b)");
  static const QRegularExpression sourceName(R"(\.(?:cu|CU)\b(?!\.))");

  Comments comments;
  QString ported = comments.hiddenIn(QString::fromLatin1(text));
  if (!ported.contains(mentionsCuda)) return {std::string(text)};
  checkNesting(ported);
  ported.replace("\r\n", "\n");
  for (const auto& [pattern, replacement] : isCMake(path) ? forCMake : forMake) ported.replace(pattern, replacement);
  const bool mixesStandards = ported.contains("-std=c++") && !ported.contains("-x hip") && !ported.contains("-x c++");
  if (!isCMake(path) && mixesStandards && !ported.contains("-std=gnu17")) giveCItsStandard(ported);
  if (!keepsNames) ported.replace(sourceName, ".hip");
  if (ported.contains("$(HIP_ARCH)") && !ported.startsWith("HIP_ARCH")) ported.prepend("HIP_ARCH ?= native\n");

  const std::string result = comments.restoredIn(ported).toLatin1().toStdString();
  return {contains(text, "\r\n") ? withLineEndsOf(text, result) : result, leftoversIn(ported, path, text)};
}

} // namespace crosslane
