#pragma once

#include "core/base/files.h"

#include <optional>

namespace crosslane {

/// A ported file on disk. Its base, the automatic port that its hand edits were made to, lies beside it as
/// `.crosslane/NAME.base`.
struct StoredPort {
  std::string text;
  std::string base;

  /// With the hand edits carried over to a new automatic port; the text may then hold conflicts.
  StoredPort mergedWith(std::string_view newPort) const;
};

Path basePathOf(const Path& file);

/// Throws Error unless the port and its base both lie inside the folder, once links are followed.
void requirePortInside(const Path& file, const Path& folder);

/// What is on disk, merged with a new automatic port of it. It writes nothing. Throws Error for a file that Crosslane
/// did not write and that differs from the port, since its hand edits cannot be told.
StoredPort mergeWithStoredPort(const Path& file, std::string_view newPort);

/// Null where the file or its base is missing. Throws Error.
std::optional<StoredPort> loadStoredPort(const Path& file);

/// Keeps the file's encoding and permissions, and leaves an unchanged file alone. Throws Error.
void saveStoredPort(const Path& file, const StoredPort& port);

} // namespace crosslane
