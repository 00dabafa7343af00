#pragma once

#include "core/project/project_file.h"

namespace crosslane {

/// A folder of sources with its settings. Opening one writes nothing and runs nothing.
struct Project {
  static constexpr std::size_t mostFiles = 20'000;

  Path root;
  ProjectSettings settings;
  /// For a file that was opened alone, whose folder is not looked through.
  bool isSingleFile = false;

  /// Whether the path is a folder, a project file, a CMake build or a compilation database.
  static bool isNamedBy(const Path& path);
  /// The project that such a path names. Throws Error.
  static Project open(const Path& path);
  /// That of the nearest project file above a source, or else the source alone. Throws Error.
  static Project around(const Path& source);

  Path file() const { return root / projectFileName; }
  Path resolve(const Path& path) const { return path.empty() ? path : (root / path).lexically_normal(); }
  Path relative(const Path& path) const { return path.lexically_proximate(root); }
  bool contains(const Path& path) const;

  /// The sources, headers and launch files, sorted; ports, builds and hidden folders are left out. Throws Error past
  /// mostFiles.
  std::vector<Path> findFiles(std::stop_token stop = {}) const;
  /// Over those files or, beside a file that was opened alone, over the ones that have been ported into its port
  /// folder.
  std::shared_ptr<IncludeIndex> makeIncludeIndex() const;
  Path portFolderFor(const Path& source) const { return resolve(settings.portFolder / relative(source)).parent_path(); }
  DocumentSettings settingsFor(const Path& source) const;

  /// The generators' commands, compilers and remote devices that the project names, one a line. Empty where there are
  /// none. Nothing of this may run until the user has agreed.
  std::string commands() const;
  /// The lines for the compilers and the devices.
  std::string toolsAndDevices() const;
  Project withoutToolsAndDevices() const;
  /// Runs each generator in the root. What it prints is its output, unless it writes that file itself. Throws Error.
  void generate(std::stop_token stop = {}) const;

private:
  CompileFlags buildFlagsFor(const Path& source) const;
  std::vector<Path> findPortedFiles() const;
};

/// The second's folders and macros are added, and its standard counts unless it is the default.
CompileFlags withMoreFlags(CompileFlags flags, const CompileFlags& more);

} // namespace crosslane
