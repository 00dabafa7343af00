#pragma once

#include "core/source/source_file.h"

#include <set>

namespace crosslane {

/// The support headers of these names, such as `crosslane/warp.h`, and all that they include. Names in angle brackets
/// are passed over.
std::vector<CompanionFile> supportHeaders(const std::set<std::string>& names);

/// Whether a path, or an `#include`, leads to one of the support headers beside a port.
bool isSupportPath(const Path& path);

/// The header that defines CROSSLANE_CUDA_ARCH as nvcc defines `__CUDA_ARCH__` for an architecture.
std::string architectureHeader(const std::string& cudaArchitecture);

/// The header that gives a helper the global name `crosslane_NAME`, which the user's code can overload or redefine.
std::string overloadableHeader(std::string_view cudaName);

/// 900 for sm_90 or sm_90a. Throws Error for a name of another form.
int cudaArchitectureNumber(std::string_view name);

} // namespace crosslane
