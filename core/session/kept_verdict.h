#pragma once

#include "core/session/program_state.h"

namespace crosslane {

/// A verdict that outlasts the window.
struct KeptVerdict {
  VerifyReport report;
  RunChoices choices;
  ProgramState state;
};

/// Gives the program's files their states in the tree, and keeps the report without the buffers that differed. The
/// oldest of many are dropped, and one that cannot be written is only not kept.
void keepVerdict(Workspace& workspace, const Path& file, KeptVerdict verdict);

/// Null where none was kept with these choices, or by this build of Crosslane.
std::optional<KeptVerdict> findKeptVerdict(const Workspace& workspace, const Path& file, const RunChoices& choices);

} // namespace crosslane
