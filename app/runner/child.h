#pragma once

#include "core/run/programs/program_job.h"

namespace crosslane {

struct ChildCommand {
  /// Found on PATH if it has no folder.
  Path program;
  /// From the program's own name on.
  std::vector<std::string> arguments;
  /// They may be one file.
  Path output;
  Path errors;
  /// Used if it exists.
  Path workingFolder;
  /// 0 is no limit.
  std::uint32_t secondsAllowed = 0;
  Path input = "/dev/null";
};

/// Runs it for no longer than this process lives. One that cannot start exits with 127. Throws Error.
ProgramEnding runChild(const ChildCommand& command);

} // namespace crosslane
