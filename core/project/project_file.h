#pragma once

#include "core/workbench/document_settings.h"

#include <map>

namespace crosslane {

inline constexpr const char* projectFileName = "crosslane.json";

/// A source that a command makes.
struct Generator {
  Path output;
  /// A program and its arguments. No shell reads them.
  std::vector<std::string> command;
};

/// What crosslane.json holds. Its paths are as written there: relative to its folder, or absolute.
struct ProjectSettings {
  Path portFolder = "hip";
  /// Holds compile_commands.json; may be empty.
  Path buildFolder;
  std::vector<Path> includeFolders;
  std::vector<std::string> defines;
  /// Each of these is empty for the default.
  std::string standard;
  std::string cudaArchitecture;
  std::string hipArchitecture;
  Path cudaFolder;
  Path rocmFolder;
  std::string on;
  std::string against;
  /// As `crosslane port` has `--strings` and `--warp native`.
  bool portStrings = false;
  bool nativeWarps = false;
  /// From a source to its launch file.
  std::map<Path, Path> launches;
  std::vector<Generator> generators;
  std::vector<Dismissal> dismissals;
};

/// Throws Error for what is not JSON, for an unknown key or version, and for a value of the wrong type.
ProjectSettings parseProjectFile(const Path& file);

/// Leaves defaults out and keeps one order, so that a diff shows only what changed. Throws Error.
void writeProjectFile(const Path& file, const ProjectSettings& settings);

} // namespace crosslane
