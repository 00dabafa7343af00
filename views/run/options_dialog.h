#pragma once

#include "core/session/run_choices.h"

#include <optional>

class QWidget;

namespace crosslane::ui {

/// Waits for the user, and gives null where they cancel. Any of the folders may be taken as the program.
std::optional<RunChoices> askForRunChoices(QWidget& parent, RunChoices choices, const std::vector<std::string>& kernels,
                                           const std::vector<Path>& folders);

} // namespace crosslane::ui
