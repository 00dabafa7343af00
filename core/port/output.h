#pragma once

#include "core/port/port.h"

#include <map>

namespace crosslane {

/// All that a port puts into its folder. Paths of files are relative to it.
struct Output {
  struct Copy {
    Path from;
    Path to;
    /// What a symbolic link holds; empty for a file.
    Path linkTarget;
  };

  std::vector<CompanionFile> files;
  /// Files that need no porting.
  std::vector<Copy> copies;
  /// What was read, and so must not be written.
  std::vector<Path> sources;
  /// What each of the files was made from, if anything.
  std::map<Path, Path> originals;
  std::vector<Finding> findings;
  std::size_t changeCount = 0;
};

/// The port itself is the first file.
Output outputOf(const Port& port);

/// Carries hand edits to an earlier port over, and returns a finding for each conflict that this leaves. Throws Error,
/// having written nothing, where a source or a file that Crosslane did not write is in the way, or a path leads out of
/// `boundary`.
std::vector<Finding> writeOutput(const Output& output, const Path& folder, const Path& boundary);

/// Replaces the sources below the folder with their ports, and keeps each that changes as `NAME.prehip`. Throws Error,
/// having written nothing, where such a backup is there already.
void writeInPlace(const Output& output, const Path& folder);

} // namespace crosslane
