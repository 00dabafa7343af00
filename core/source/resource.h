#pragma once

#include <string>

namespace crosslane {

/// A file of resources/, by its path there. Throws Error where there is none.
std::string readResource(const std::string& path);

} // namespace crosslane
