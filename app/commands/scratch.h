#pragma once

#include "core/base/files.h"

#include <optional>

namespace crosslane::cli {

/// While it lives, it holds all temporary folders. A signal that ends the process removes it too.
class CommandScratch {
public:
  CommandScratch();

private:
  /// None where there is no room for one, which only some commands need to hear of.
  std::optional<TemporaryFolder> folder_;
};

} // namespace crosslane::cli
