#pragma once

#include "core/project/project.h"

#include <QStringList>

class QSettings;

namespace crosslane {

/// What is remembered about projects in the user's own settings, where no checkout can forge it.
class UserRecords {
public:
  struct Verification {
    /// Of all that was verified.
    std::size_t fingerprint = 0;
    bool agreed = false;
  };

  explicit UserRecords(QSettings& settings) : settings_(settings) {}

  /// Whether the user has agreed to exactly the project's present commands.
  bool mayRunCommands(const Project& project) const;
  void allowCommands(const Project& project);
  Project allowedPartOf(const Project& project) const {
    return mayRunCommands(project) ? project : project.withoutToolsAndDevices();
  }

  std::optional<Verification> verification(const Path& source) const;
  void setVerification(const Path& source, const Verification& verification);

  /// The newest first.
  QStringList recentPaths() const;
  void addRecentPath(const Path& path);

private:
  QSettings& settings_;
};

/// A name for a path that is safe as a key or a file name.
QString keyOf(const Path& path);

} // namespace crosslane
