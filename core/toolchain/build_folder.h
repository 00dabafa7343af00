#pragma once

#include "core/toolchain/process.h"
#include "core/toolchain/target.h"

namespace crosslane {

/// A private copy of a request's files, in which compilers run. The user's own folder is only ever read.
class BuildFolder {
public:
  BuildFolder(CompileRequest request, std::stop_token stop);

  const CompileRequest& request() const { return request_; }
  const std::stop_token& stop() const { return stop_; }

  /// The copy of the source. Its path holds no character that a shell reads, since nvcc passes it through one.
  const Path& source() const { return source_; }
  /// The user's headers that compilers read as copies.
  const std::vector<Path>& copiedHeaders() const { return copiedHeaders_; }
  /// A place for a compiler's output.
  Path file(std::string_view name) const { return folder_.path() / name; }
  /// Whether a path in a compiler's output means the source.
  bool isSource(const Path& path) const;
  /// Puts the user's paths in place of the private ones.
  std::string withUserPaths(std::string text) const;
  /// Leaves the private folder out of paths, for PTX, in which not every path can stand.
  std::string withRelativePaths(std::string text) const;
  /// Has clang name the user's folder in line tables.
  std::string prefixMapOption() const;

  static void writeScratch(const Path& file, std::string_view text);
  void replaceSource(std::string_view text) const;
  /// Lays the same files out below another folder, and returns the source's path there.
  Path copyInto(const Path& root, std::string_view sourceText) const;
  /// Makes each companion the same file as its copy there, as `#pragma once` needs.
  void shareCompanionsWith(const Path& root);

  /// Runs a tool in the source's folder and returns its standard output. Throws CompileError when it fails.
  std::string run(const Path& tool, std::vector<std::string> arguments);
  /// What the last tool wrote to its standard error.
  const std::string& lastMessages() const { return lastMessages_; }
  /// Each is kept once, since nvcc reads a file for the host and again for the device.
  void addWarnings(const std::vector<Diagnostic>& warnings);
  const std::vector<Diagnostic>& warnings() const { return warnings_; }

private:
  Path sourceFolderBelow(Path root) const;

  CompileRequest request_;
  std::vector<Path> copiedHeaders_;
  std::stop_token stop_;
  TemporaryFolder folder_;
  Path source_;
  /// The folders that stand for the source's own.
  std::vector<Path> copies_;
  std::vector<Diagnostic> warnings_;
  std::string lastMessages_;
};

/// A command as a user would type it into a shell.
std::string displayCommand(const Path& tool, const std::vector<std::string>& arguments);

} // namespace crosslane
