#pragma once

#include "core/base/files.h"

namespace crosslane {

/// By their names alone. A folder is inside itself.
bool isInside(const Path& path, const Path& folder);

/// Call it before writing to a path that someone else's files chose. Throws Error where `..` or a symbolic link takes
/// the path out of the folder, or into the folder's `.git`, whose hooks would run.
void requireInside(const Path& path, const Path& folder);

} // namespace crosslane
