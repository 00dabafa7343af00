#include "core/port/output.h"

#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/port/merge.h"
#include "core/port/stored_port.h"
#include "core/source/text_file.h"

#include <fmt/core.h>

#include <set>

#include <sys/stat.h>

namespace crosslane {
namespace {

namespace fs = std::filesystem;

/// The same for every path that leads to one file.
std::optional<std::pair<dev_t, ino_t>> identityOf(const Path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

/// A copy takes its original's time, so a newer one has been edited, and stays.
void copyUnlessNewer(const Path& from, const Path& to, const Path& linkTarget) {
  try {
    fs::create_directories(to.parent_path());
    if (fs::is_symlink(to)) return;
    if (!linkTarget.empty()) return fs::exists(to) ? void() : fs::create_symlink(linkTarget, to);
    const fs::file_time_type written = fs::last_write_time(from);
    if (fs::exists(to) && fs::last_write_time(to) >= written) return;
    const Path partial = to.parent_path() / ".crosslane-partial";
    fs::remove(partial);
    fs::copy_file(from, partial);
    fs::last_write_time(partial, written);
    fs::rename(partial, to);
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("cannot copy {} to {}: {}", from.string(), to.string(), error.code().message()),
                "Choose an output folder that you can write to, on a disk with room.");
  }
}

/// A new port keeps its original's byte-order mark, in UTF-8, since clang reads no UTF-16.
void createLikeOriginal(const Path& target, const std::string& text, const Path& original) {
  if (markOf(original) != TextMark::None && !fs::exists(target)) writeFile(target, std::string(utf8Mark) + text);
}

Finding conflictFinding(const Path& file, const Conflict& conflict) {
  return {"hand-edit-conflict",
          Finding::Severity::BlocksBuild,
          file,
          conflict.lines.first + 1,
          1,
          "these lines were edited by hand, and the new port changes them too",
          "Keep one side, and remove the markers."};
}

} // namespace

Output outputOf(const Port& port) {
  Output output{.files = {{port.hip.path.filename(), port.hip.text}},
                .sources = port.sources,
                .findings = port.findings,
                .changeCount = port.changes.size()};
  std::ranges::copy(port.companions, std::back_inserter(output.files));
  std::map<Path, Path> byName;
  for (const Path& source : port.sources) byName.emplace(source.filename(), source);
  for (const CompanionFile& file : output.files)
    if (const auto source = byName.find(file.path.filename()); source != byName.end())
      output.originals.emplace(file.path, source->second);
  if (!port.sources.empty()) output.originals[output.files.front().path] = port.sources.front();
  return output;
}

std::vector<Finding> writeOutput(const Output& output, const Path& folder, const Path& boundary) {
  std::set<std::pair<dev_t, ino_t>> sources;
  for (const Path& source : output.sources)
    if (const auto identity = identityOf(source)) sources.insert(*identity);

  std::map<Path, StoredPort> merged;
  for (const CompanionFile& file : output.files) {
    const Path target = (folder / file.path).lexically_normal();
    requirePortInside(target, boundary);
    if (const auto identity = identityOf(target); !identity || !sources.contains(*identity))
      merged.emplace(target, mergeWithStoredPort(target, file.text));
    else if (loadSource(target).text != file.text)
      throw Error(fmt::format("the port of {} would replace that source file", target.string()),
                  "Choose another output folder, or use --inplace, which keeps a backup.");
  }
  for (const Output::Copy& copy : output.copies) requireInside((folder / copy.to).parent_path() / ".", boundary);

  for (const auto& [file, original] : output.originals)
    if (const auto found = merged.find((folder / file).lexically_normal()); found != merged.end())
      createLikeOriginal(found->first, found->second.text, original);

  std::vector<Finding> conflicts;
  for (const auto& [target, port] : merged) {
    saveStoredPort(target, port);
    if (port.text == port.base) continue;
    for (const Conflict& conflict : findConflicts(port.text)) conflicts.push_back(conflictFinding(target, conflict));
  }
  for (const auto& [from, to, linkTarget] : output.copies) copyUnlessNewer(from, folder / to, linkTarget);
  return conflicts;
}

void writeInPlace(const Output& output, const Path& folder) {
  const auto backupOf = [](Path path) { return path += ".prehip"; };
  std::vector<SourceFile> changed;
  for (const CompanionFile& file : output.files) {
    const Path target = folder / file.path;
    if (fs::exists(target) && loadSource(target).text == file.text) continue;
    requireInside(target, folder);
    if (fs::exists(backupOf(target)))
      throw Error(fmt::format("{} has been ported in place before", target.string()),
                  fmt::format("Restore it from {}, or remove that backup.", backupOf(target).string()));
    changed.push_back({target, file.text});
  }
  for (const SourceFile& file : changed)
    if (fs::exists(file.path)) writeFile(backupOf(file.path), readFile(file.path));
  for (const SourceFile& file : changed) saveSource(file);
}

} // namespace crosslane
