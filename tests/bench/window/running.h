#pragma once

#include "tests/window_driver/window_driver.h"

namespace crosslane::test {

/// From each key of the Run and Learn menus to its result.
void timeRuns(WindowDriver& driver, const Path& file, const std::vector<std::string>& arguments);
/// From opening a folder to the state of each file, and to all ports on disk.
void timeProject(WindowDriver& driver, const Path& folder);

} // namespace crosslane::test
