#include "core/project/port_search.h"

namespace crosslane {

std::function<std::vector<SidedMatch>(std::stop_token)> searchOfSourcesAndPorts(const Workspace& workspace,
                                                                                SearchQuery query) {
  std::map<Path, std::string> openTexts;
  for (const auto& document : workspace.documents())
    if (const LivePort* port = document->port()) openTexts[port->path()] = port->text();
  for (const auto& document : workspace.documents()) openTexts[document->path()] = document->source().text();
  std::vector<Path> files;
  std::map<Path, Path> sourceOfPort;
  for (const Path& file : workspace.files()) {
    files.push_back(file);
    if (!hasPort(kindOf(file))) continue;
    const OpenDocument* open = workspace.find(file);
    files.push_back(open != nullptr ? open->port()->path()
                                    : portPathOf(file, {.portFolder = workspace.project()->portFolderFor(file)}));
    sourceOfPort[files.back()] = file;
  }
  return [=, query = std::move(query)](std::stop_token stop) {
    std::vector<SidedMatch> matches;
    std::set<std::pair<Path, std::string>> inOriginals;
    const std::vector<FileMatch> all = findInFiles(files, openTexts, query, std::move(stop));
    for (const FileMatch& found : all) {
      const auto source = sourceOfPort.find(found.file);
      SidedMatch match{found, source != sourceOfPort.end() ? Side::Port : Side::Source, found.file.filename()};
      if (match.side == Side::Source) inOriginals.emplace(match.file, match.lineText);
      if (match.side == Side::Port) match.file = source->second;
      // A list that was cut stays full, which is how that is told.
      if (match.side == Side::Source || all.size() == mostFileMatches ||
          !inOriginals.contains({match.file, match.lineText}))
        matches.push_back(std::move(match));
    }
    return matches;
  };
}

} // namespace crosslane
