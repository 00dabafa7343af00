#pragma once

#include "tests/window_driver/window_driver.h"

namespace crosslane::test {

/// The event loop's stalls with a very long listing and a very large graph, and memory over many edits.
void timeLimits(WindowDriver& driver);

} // namespace crosslane::test
