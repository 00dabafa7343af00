#pragma once

#include "core/base/files.h"

#include <vector>

class QSettings;

namespace crosslane {

/// The options of `crosslane run`, `verify` and `profile`, as the window keeps them for one file or program.
struct RunChoices {
  std::vector<std::string> programArguments;
  /// Where not empty, the program is all the sources below it, and they all have these choices.
  Path programFolder;
  /// Of the program. They count from that folder, or else the file's.
  std::vector<std::string> otherFiles;
  /// The program's standard input for Run and Verify, counted from there too. Empty is none.
  std::string inputFile;
  /// Hardware counters to read in place of the usual ones.
  std::vector<std::string> counters;
  /// Empty is every kernel.
  std::string kernel;
  bool kernelsOnly = false;
  bool check = false;
  bool reverseOrder = false;
  bool exact = false;
  bool sweep = false;
  bool readsCounters = true;
  int optimization = 3;
  int seed = 1;
  /// With each of these, 0 is the command's default.
  double seconds = 0;
  double relative = 0;
  double absolute = 0;

  /// Whether an agreement then falls short of "this file is verified".
  bool weakensVerdict() const { return !kernel.empty() || kernelsOnly || relative > 0 || absolute > 0; }
  /// Where the program runs, and its files count from.
  Path folder(const Path& file) const { return programFolder.empty() ? file.parent_path() : programFolder; }
  /// What the choices and the last verdict are kept under.
  Path owner(const Path& file) const { return programFolder.empty() ? file : programFolder; }
  bool operator==(const RunChoices&) const = default;
};

/// Those of the nearest folder above the file that is one program, or else its own.
RunChoices loadRunChoices(QSettings& settings, const Path& file);
void storeRunChoices(QSettings& settings, const Path& file, RunChoices choices);

} // namespace crosslane
