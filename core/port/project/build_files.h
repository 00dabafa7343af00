#pragma once

#include "core/port/finding.h"

namespace crosslane {

inline constexpr std::uint64_t maxBuildFileBytes = 4 << 20;

struct PortedBuildFile {
  std::string text;
  std::vector<Finding> findings;
};

/// A Makefile or a CMake file.
bool isBuildFile(const Path& path);

/// `keepsNames` leaves the `.cu` of file names. A file that has nothing to do with CUDA stays as it is.
/// Throws Error for deep nesting.
PortedBuildFile portBuildFile(const Path& path, std::string_view text, bool keepsNames);

} // namespace crosslane
