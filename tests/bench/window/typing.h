#pragma once

#include "tests/window_driver/window_driver.h"

namespace crosslane::test {

/// Each edit types over the digit after this.
inline constexpr std::string_view editedCode = "unsigned seed = 1";

/// Kernels of 19 lines, one of which has the edited code. The text is new to every cache.
std::string generatedKernels(int count);
/// One keystroke. Returns the code that it gives.
std::string typeDigit(const WindowDriver& driver, Side side, int digit);
/// From a keystroke to each pane, beside the stock commands. `hipify` is a shell command that takes a file, or empty.
void timeEdits(WindowDriver& driver, const Path& file, const std::string& hipify);

} // namespace crosslane::test
