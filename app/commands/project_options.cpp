#include "app/commands/project_options.h"

#include "core/port/stored_port.h"
#include "core/project/project.h"
#include "core/project/user_records.h"
#include "core/source/file_kind.h"
#include "core/workbench/background_task.h"
#include "core/workbench/translation.h"

#include <QSettings>
#include <fmt/core.h>

namespace crosslane::cli {
namespace {

/// A checkout must not choose what runs, or where.
Project withoutWhatNeedsTrust(const Project& project) {
  const std::string unused = project.toolsAndDevices();
  if (unused.empty()) return project;
  if (QSettings settings("crosslane", "crosslane"); UserRecords(settings).mayRunCommands(project)) return project;
  fmt::print(stderr, "{} names these, which are used only with --trust-project:\n{}", project.file().string(), unused);
  return project.withoutToolsAndDevices();
}

} // namespace

CommonOptions withProjectSettings(CommonOptions options, bool isTrusted) {
  std::error_code ignored;
  const Path path =
      std::filesystem::weakly_canonical(std::filesystem::absolute(Path(".") / options.path, ignored), ignored);
  const bool isSource = kindOf(path) == FileKind::Cuda || kindOf(path) == FileKind::Header;
  Project project = Project::around(std::filesystem::is_directory(path, ignored) ? path / projectFileName : path);
  if (!isTrusted) project = withoutWhatNeedsTrust(project);
  options.project = project.settingsFor(path);
  options.cudaFolder = project.resolve(project.settings.cudaFolder);
  options.rocmFolder = project.resolve(project.settings.rocmFolder);
  PortOptions& porting = options.project.portOptions;
  options.flags = porting.flags = withMoreFlags(porting.flags, options.flags);
  if (project.isSingleFile) porting.root.clear();
  // The command itself reports a file that cannot be read.
  if (isSource) failureOf([&] { porting = portOptionsFor(loadSource(path), options.project); });
  return options;
}

void noteUnusedHandEdits(const CommonOptions& options) {
  const Path file = portPathOf(options.path, options.project);
  if (const std::optional<StoredPort> stored = loadStoredPort(file); stored && stored->text != stored->base)
    fmt::print(stderr, "This takes the automatic port. For your hand edits, add --port {}\n", file.string());
}

} // namespace crosslane::cli
