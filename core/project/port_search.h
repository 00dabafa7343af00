#pragma once

#include "core/project/workspace.h"

namespace crosslane {

/// `file` is the source, whichever side holds the match.
struct SidedMatch : FileMatch {
  Side side = Side::Source;
  /// The file that holds it, without its folder.
  std::string name;
};

/// Makes a job for any thread. It searches the workspace's sources and their ports, open or written, as they stand now.
/// A line of a port that the original has too is left out.
std::function<std::vector<SidedMatch>(std::stop_token)> searchOfSourcesAndPorts(const Workspace& workspace,
                                                                                SearchQuery query);

} // namespace crosslane
