#include "core/workbench/translation.h"

#include "core/base/text.h"
#include "core/port/stored_port.h"
#include "core/workbench/file_buffer.h"
#include "core/workbench/include_index.h"

#include <map>

namespace crosslane {
namespace {

std::vector<DocumentProblem> findingsOf(const Port& port, const SourceFile& source,
                                        const std::vector<Dismissal>& dismissals) {
  struct Lines {
    std::string text;
    std::vector<std::string_view> lines;
  };
  std::map<Path, Lines> files;
  std::vector<DocumentProblem> problems;
  for (const Finding& finding : port.findings) {
    const auto [entry, isNew] = files.try_emplace(finding.file);
    Lines& file = entry->second;
    if (isNew) {
      file.text = finding.file == source.path ? source.text : loadSource(finding.file).text;
      file.lines = split(file.text, '\n');
    }
    DocumentProblem& problem = problems.emplace_back(toProblem(finding, source.path));
    if (finding.line >= 1 && finding.line <= std::ssize(file.lines)) problem.code = trim(file.lines[finding.line - 1]);
    for (const Dismissal& dismissal : dismissals)
      if (dismissal.file == finding.file && dismissal.id == finding.id && dismissal.code == problem.code)
        problem.dismissal = dismissal.reason;
  }
  return problems;
}

} // namespace

PortOptions portOptionsFor(const SourceFile& source, const DocumentSettings& settings, const std::stop_token& stop) {
  PortOptions options = settings.portOptions;
  if (settings.includes) options.neighbours = settings.includes->neighboursOf(source, stop);
  return options;
}

Translation translate(const SourceFile& source, const DocumentSettings& settings, std::stop_token stop) {
  const PortOptions options = portOptionsFor(source, settings, stop);
  return translationOf(port(source, options, std::move(stop)), options.neighbours, source, settings);
}

Translation translationOf(Port port, std::vector<Path> neighbours, const SourceFile& source,
                          const DocumentSettings& settings) {
  Translation result{.original = source.text, .port = std::move(port), .neighbours = std::move(neighbours)};
  result.companions = result.port.companions;
  for (CompanionFile& companion : result.companions)
    if (const std::optional<StoredPort> stored =
            loadStoredPort((settings.portFolder / companion.path).lexically_normal()))
      companion.text = stored->mergedWith(companion.text).text;
  result.findings = findingsOf(result.port, source, settings.dismissals);
  return result;
}

Path portPathOf(const Path& source, const DocumentSettings& settings) {
  Path path = settings.portFolder / source.filename();
  // As a port of the whole project names it, since its build files do.
  return extensionOf(source) == ".cu" || kindOf(source) == FileKind::Ptx ? path.replace_extension(".hip") : path;
}

CompileRequest portRequest(const Translation& translation, std::string text, const DocumentSettings& settings) {
  return {.source = {translation.port.hip.path, std::move(text), Language::Hip},
          .companions = translation.companions,
          .flags = settings.portOptions.flags,
          .architecture = settings.hipArchitecture};
}

} // namespace crosslane
