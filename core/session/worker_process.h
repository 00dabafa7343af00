#pragma once

#include "core/base/files.h"

#include <functional>
#include <stop_token>

namespace crosslane {

/// Each is called on the thread that waits for the worker, and may be null.
struct WorkerListener {
  std::function<void(const std::string& step)> progressed;
  /// What the worker and the user's program write, as it comes.
  std::function<void(std::string_view bytes)> printed;
};

/// Runs crosslane-worker on a folder, which also takes its temporary files, and leaves nothing of it running. Throws
/// Error where it does not end well, and Cancelled on a stop.
void runWorkerProcess(const Path& folder, const Path& workingFolder, const Path& inputFile,
                      const WorkerListener& listener, const std::stop_token& stop);

} // namespace crosslane
