#include "core/program/sources.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/port/stored_port.h"
#include "core/source/file_kind.h"
#include "core/source/line_diff.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <set>

namespace crosslane {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t maxFolderEntries = 100'000;

/// The first group of each match, outside comments.
std::vector<std::string> matches(const char* pattern, const std::string& text) {
  const QRegularExpression expression(QString(R"re(//.*|/\*(?s:.*?)\*/|%1|"(?:\\.|[^"\\\n])*+")re").arg(pattern));
  std::vector<std::string> found;
  for (const QRegularExpressionMatch& match : expression.globalMatch(QString::fromStdString(text)))
    if (match.hasCaptured(1)) found.push_back(match.captured(1).toStdString());
  return found;
}

bool isCompiled(const Path& file) { return kindOf(file) == FileKind::Cuda || kindOf(file) == FileKind::Hip; }

/// Sources and headers.
std::set<Path> filesOfProgram(const Path& folder) {
  std::set<Path> files;
  std::size_t entries = 0;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied);
       entry != fs::recursive_directory_iterator(); ++entry) {
    const Path& path = entry->path();
    if (path.filename().string().starts_with('.') || (entry->is_directory() && fs::exists(path / "CMakeCache.txt")))
      entry.disable_recursion_pending();
    else if (entry->is_regular_file() && (isCompiled(path) || isHeaderPath(path)))
      files.insert(path);
    if (files.size() > maxProgramFiles || ++entries > maxFolderEntries)
      throw Error(fmt::format("{} holds too many files to be one program", folder.string()),
                  fmt::format("Name the program's own folder, with at most {} sources and headers.", maxProgramFiles));
  }
  return files;
}

/// A project's port folder lies inside it, and is no part of the original.
void dropPortsOfOthers(std::set<Path>& files) {
  const auto isPort = [](const Path& file) { return fs::exists(basePathOf(file)); };
  std::set<Path> originals;
  for (const Path& file : files)
    if (isCompiled(file) && !isPort(file)) originals.insert(file.stem());
  std::erase_if(files, [&](const Path& file) { return originals.contains(file.stem()) && isPort(file); });
}

/// Those that no other file includes.
std::vector<SourceFile> sourcesBelow(const Path& folder) {
  std::vector<SourceFile> sources;
  std::set<Path> included;
  std::set<Path> files = filesOfProgram(folder);
  dropPortsOfOthers(files);
  for (const Path& file : files) {
    if (isCompiled(file)) sources.push_back(loadSource(file));
    const std::string text = isCompiled(file) ? sources.back().text : readFile(file, maxSourceBytes);
    for (const std::string& name : matches(R"re(#\s*include\s*["<]([^">\n]+))re", text))
      if (Path(name).filename() != file.filename()) included.insert(Path(name).filename());
  }
  std::erase_if(sources, [&](const SourceFile& source) { return included.contains(source.path.filename()); });
  if (sources.empty())
    throw Error(fmt::format("{} holds no source file", folder.string()), "Name a folder with .cu, .hip or .cpp files.");
  return sources;
}

/// Of several programs in one folder, `main.cu` is the one meant.
void keepOneMain(std::vector<SourceFile>& sources, const Path& folder) {
  std::vector<Path> mains;
  for (const SourceFile& source : sources)
    if (!matches(R"(\bint\s+(main)\s*\()", source.text).empty()) mains.push_back(source.path);
  if (mains.size() < 2) return;
  const auto isMeant = [&](const Path& file) { return file.stem() == "main" && file.parent_path() == folder; };
  if (std::ranges::count_if(mains, isMeant) != 1)
    throw Error(fmt::format("{} holds several programs: {} and {} both define main", folder.string(),
                            mains[0].lexically_relative(folder).string(), mains[1].lexically_relative(folder).string()),
                "Name one file, and add each of its other files with --with.");
  std::erase_if(sources, [&](const SourceFile& source) {
    return !isMeant(source.path) && std::ranges::count(mains, source.path) != 0;
  });
}

Language languageOf(const std::vector<SourceFile>& sources) {
  std::size_t hipNames = 0;
  std::size_t cudaNames = 0;
  bool asksForNvcc = false;
  for (const SourceFile& source : sources) {
    if (source.language == Language::Hip) return Language::Hip;
    hipNames += matches(R"((#\s*include\s*["<]hip/|\bhip[A-Z]))", source.text).size();
    cudaNames += matches(R"(\b(cuda)[A-Z])", source.text).size();
    asksForNvcc |= !matches(R"(\b(__CUDACC__|__NVCC__)\b)", source.text).empty();
  }
  // Code that is written for both compilers is what its name says.
  return hipNames > cudaNames && (cudaNames == 0 || !asksForNvcc) ? Language::Hip : Language::Cuda;
}

std::vector<int> linesByDiff(std::string_view original, std::string_view ported) {
  std::vector<int> lines;
  int next = 0;
  const auto keepUpTo = [&](std::size_t end) {
    while (lines.size() < end) lines.push_back(++next);
  };
  for (const LineHunk& hunk : diffLines(original, ported)) {
    keepUpTo(hunk.after.first + std::min(hunk.after.count, hunk.before.count));
    lines.resize(hunk.after.end(), 0);
    next = hunk.before.end();
  }
  keepUpTo(splitLines(ported).size());
  return lines;
}

std::string withOriginalLines(std::string_view ported, const std::vector<int>& originalLines, const Path& original) {
  std::string text;
  int expected = 0;
  bool continues = false;
  bool inRawString = false;
  const std::vector<std::string_view> lines = splitLines(ported);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const int wanted = i < originalLines.size() ? originalLines[i] : 0;
    if (wanted != 0 && wanted != expected && !continues && !inRawString)
      text += lineDirective(expected = wanted, original);
    text += lines[i];
    const std::string_view line = trim(lines[i]);
    continues = line.ends_with('\\');
    inRawString = (inRawString || contains(line, "R\"")) && !line.ends_with(';');
    // A directive in a branch that is not taken, or in a comment, has no effect.
    expected = line.starts_with('#') || line.ends_with("*/") ? 0 : expected + 1;
  }
  return text;
}

} // namespace

std::string lineDirective(int line, const Path& file) {
  std::string name = file;
  replaceAll(name, "\\", "\\\\");
  // ptxas cannot read a double quote in a file's name, however it is escaped.
  replaceAll(name, "\"", "'");
  replaceAll(name, "\n", "\\n");
  return fmt::format("#line {} \"{}\"\n", line, name);
}

bool isPlainC(const SourceFile& source) { return source.path.extension() == ".c"; }

bool isHostOnly(const SourceFile& source) {
  return source.language == Language::Cuda && isCompiled(source.path) && extensionOf(source.path) != ".cu" &&
         matches("(__global__|<<<)", source.text).empty();
}

std::vector<CompileRequest> loadProgram(const Path& path, const CompileFlags& flags, const std::vector<Path>& others) {
  std::vector<SourceFile> sources;
  CompileFlags allFlags = flags;
  if (fs::is_directory(path)) {
    const Path folder = fs::canonical(path);
    sources = sourcesBelow(folder);
    keepOneMain(sources, folder);
    allFlags.includeFolders.push_back(folder);
    if (fs::is_directory(folder / "include")) allFlags.includeFolders.push_back(folder / "include");
  } else {
    sources = {loadSource(path)};
  }
  std::ranges::transform(others, std::back_inserter(sources), loadSource);

  const Language language = languageOf(sources);
  std::vector<CompileRequest> units;
  for (SourceFile& source : sources) {
    if (kindOf(source.path) == FileKind::Ptx)
      throw Error(fmt::format("{} is PTX, which has no main", source.path.string()),
                  "Run its kernels with `crosslane verify`.");
    source.language = language;
    units.push_back({.source = std::move(source), .flags = allFlags});
  }
  return units;
}

PortedProgram portProgram(const std::vector<CompileRequest>& cuda, std::stop_token stop) {
  PortedProgram program;
  std::set<std::tuple<Path, int, std::string>> known;
  for (CompileRequest unit : cuda) {
    if (isPlainC(unit.source) && !contains(unit.source.text, "cuda")) {
      unit.source.language = Language::Hip;
      program.units.push_back(std::move(unit));
      continue;
    }
    Port ported = port(unit.source, {unit.flags}, stop);
    for (CompanionFile& header : ported.companions) {
      const auto original = std::ranges::find(ported.sources, header.path.filename(), &Path::filename);
      if (original != ported.sources.end() && header.path.parent_path() != "crosslane")
        header.text = withOriginalLines(header.text, linesByDiff(loadSource(*original).text, header.text), *original);
    }
    ported.hip.text = withOriginalLines(ported.hip.text, ported.originalLines, unit.source.path);
    unit.source = std::move(ported.hip);
    unit.companions = std::move(ported.companions);
    program.units.push_back(std::move(unit));
    // Files that share a header share its findings.
    for (Finding& finding : ported.findings)
      if (known.emplace(finding.file, finding.line, finding.id).second) program.findings.push_back(std::move(finding));
  }
  return program;
}

} // namespace crosslane
