#pragma once

#include "core/project/workspace.h"
#include "core/session/orders/orders.h"
#include "core/session/run_choices.h"

namespace crosslane {

/// A document and the other files of its program as they stood at one moment, from which the worker's orders are made.
/// Open files are as in their editors, and the others as on disk, with the hand edits that their ports have there.
class RunInputs {
public:
  /// On the workspace's thread. All else may be called on any one other.
  RunInputs(const Workspace& workspace, const LiveDocument& document, RunChoices choices);

  /// Reads and ports what is not open. It comes before all that follows. Throws Error or Cancelled.
  void load(const std::stop_token& stop);

  /// The files that a verdict speaks for: those that are compiled, unless the project gives them other flags.
  std::vector<Path> files() const;
  /// Empty for none. Throws Error where it is missing.
  Path inputFile() const;
  /// Whether Run starts a whole program, and not kernels by themselves.
  bool isProgram() const;

  VerifyRequest verifyRequest() const;
  ProgramOrder programOrder(Side side) const;
  ProfileOrder profileOrder(Side side) const;
  ExecutableOrder executableOrder(const Path& file) const;

private:
  struct Unit {
    SourceFile source;
    DocumentSettings settings;
    /// Null until it is made, and for HIP.
    std::shared_ptr<const Translation> translation;
    StoredPort handEdits;
    /// What compilers are given for its port.
    CompileRequest port;
  };

  static Unit unitOf(const LiveDocument& document);
  Unit unitOf(SourceFile onDisk) const;
  std::vector<SourceFile> findSources();
  RestOfProgram restOf(Side side) const;
  RunOptions runOptions() const;
  const std::string& deviceFor(Side side) const;
  bool isHip() const { return own_.source.language == Language::Hip; }

  RunChoices choices_;
  Project project_;
  Unit own_;
  std::vector<Unit> otherOpen_;
  /// The one with `main` comes first.
  std::vector<Unit> units_;
  std::vector<Path> includeFolders_;
};

} // namespace crosslane
