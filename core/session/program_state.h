#pragma once

#include "core/project/workspace.h"
#include "core/session/run_choices.h"

namespace crosslane {

/// The texts that a result speaks for.
struct ProgramState {
  /// Of each file that may be part of the program, headers too. 0 is not known.
  std::map<Path, std::size_t> fingerprints;
  /// As RunInputs::files() gives them.
  std::vector<Path> files;

  /// As the workspace has them now, with no `files` yet.
  static ProgramState of(const Workspace& workspace, const Path& file, const RunChoices& choices);

  bool has(const Path& file) const { return std::ranges::count(files, file) != 0; }
  /// Whether each text is known to be as it was.
  bool holdsIn(const Workspace& workspace) const;
  /// Looks at one file again, and returns whether it has changed.
  bool notesChange(const Workspace& workspace, const Path& file);
};

} // namespace crosslane
