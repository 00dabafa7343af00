#include "core/run/coverage.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <charconv>

namespace crosslane {
namespace {

constexpr int rangesShown = 12;

bool isUsersFile(const Path& file, const Toolchain& toolchain) {
  if (file.parent_path().filename() == "crosslane" && file.extension() == ".h") return false;
  std::vector<Path> systemFolders{"/usr/include", "/usr/lib", toolchain.clangResourceFolder};
  if (toolchain.cuda)
    systemFolders.insert(systemFolders.end(), {toolchain.cuda->includeFolder, toolchain.cuda->root / "targets",
                                               toolchain.cuda->root / "gcc"});
  if (toolchain.hip) systemFolders.push_back(toolchain.hip->root / "include");
  std::error_code ignored;
  const std::string real = std::filesystem::weakly_canonical(file, ignored);
  return std::ranges::none_of(systemFolders, [&](const Path& folder) {
    return real.starts_with(std::filesystem::weakly_canonical(folder, ignored).string() + '/');
  });
}

} // namespace

std::vector<SourceLine> UserLines::in(std::string_view source) {
  std::vector<SourceLine> lines;
  for (const std::string_view place : split(source, '\n')) {
    const std::size_t colon = place.rfind(':');
    int line = 0;
    std::from_chars(place.data() + colon + 1, place.data() + place.size(), line);
    if (colon == std::string_view::npos || line == 0) continue;
    const auto [file, isNew] = isUsers_.try_emplace(std::string(place.substr(0, colon)));
    if (isNew) file->second = isUsersFile(file->first, toolchain_);
    if (file->second) lines.push_back({Path(file->first).filename(), line});
  }
  return lines;
}

std::optional<Coverage> measureCoverage(const std::vector<const std::vector<InstructionCounts>*>& launches,
                                        UserLines& userLines) {
  std::vector<InstructionCounts> total;
  for (const std::vector<InstructionCounts>* counts : launches) {
    if (total.empty()) total = *counts;
    for (std::size_t i = 0; i < std::min(total.size(), counts->size()); ++i)
      total[i].counters.executions |= (*counts)[i].counters.executions;
  }
  if (total.empty()) return std::nullopt;

  struct LineState {
    bool ran = false;
    bool missed = false;
  };
  std::map<SourceLine, LineState> states;
  Coverage coverage{.instructions = total.size()};
  for (const InstructionCounts& instruction : total) {
    const bool ran = instruction.counters.executions != 0;
    coverage.executed += ran ? 1 : 0;
    const std::vector<SourceLine> lines = userLines.in(instruction.source);
    for (const SourceLine& line : lines) states[line].ran |= ran;
    if (!ran && !lines.empty()) states[lines.front()].missed = true;
  }
  for (const auto& [line, state] : states)
    if (!state.ran || state.missed) (state.ran ? coverage.partlyRan : coverage.neverRan).push_back(line);
  return coverage;
}

std::string formatLines(const std::vector<SourceLine>& lines) {
  std::string text;
  int ranges = 0;
  for (std::size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    if (++ranges > rangesShown) return text + fmt::format(" and {} more", lines.size() - first);
    while (last + 1 < lines.size() && lines[last + 1] == SourceLine{lines[last].file, lines[last].line + 1}) ++last;
    if (first == 0 || lines[first].file != lines[first - 1].file)
      text += fmt::format("{}{}:", first == 0 ? "" : "; ", lines[first].file);
    else
      text += ", ";
    text += std::to_string(lines[first].line) + (last > first ? fmt::format("-{}", lines[last].line) : "");
  }
  return text;
}

} // namespace crosslane
