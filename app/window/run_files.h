#pragma once

#include "app/window/run_tools.h"

namespace crosslane::ui {

/// The Run menu's actions that read or write a file: baselines, reports and jobs.
void addRunFileActions(MainWindow& window, RunTools& tools);

} // namespace crosslane::ui
