// Stands in front of the C library's functions that take a path. library_calls.ld gives them its names.
#include "app/capture/library_call.h"
#include "app/capture/private_files.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fcntl.h>

namespace crosslane::capture {
namespace {

std::string pathForMode(const char* path, std::string_view mode) {
  return mode.starts_with('r') && mode.find('+') == std::string_view::npos
             ? pathToRead(AT_FDCWD, path)
             : pathToWrite(AT_FDCWD, path, !mode.starts_with('w'));
}

/// The last letters of the pattern become those of what was made.
template <class Result, class... Rest> Result makeTemporary(const char* name, char* pattern, Rest... rest) {
  constexpr std::size_t letters = 6;
  std::string own = pathToWrite(AT_FDCWD, pattern, false);
  const auto result = callLibrary<Result>(name, own.data(), rest...);
  if (const std::size_t size = std::strlen(pattern); size >= letters && own.size() >= letters)
    own.copy(pattern + size - letters, letters, own.size() - letters);
  return result;
}

} // namespace

extern "C" {

int captureOpenAt(int folder, const char* path, int flags, mode_t mode) {
  const bool writes = (flags & O_ACCMODE) != O_RDONLY || (flags & (O_CREAT | O_TRUNC)) != 0;
  const std::string used = writes ? pathToWrite(folder, path, (flags & O_TRUNC) == 0) : pathToRead(folder, path);
  return callLibrary("openat", folder, used.c_str(), flags, mode);
}
int captureOpen(const char* path, int flags, mode_t mode) { return captureOpenAt(AT_FDCWD, path, flags, mode); }
int captureCreate(const char* path, mode_t mode) { return captureOpen(path, O_WRONLY | O_CREAT | O_TRUNC, mode); }

FILE* captureOpenStream(const char* path, const char* mode) {
  return callLibrary<FILE*>("fopen", pathForMode(path, mode).c_str(), mode);
}
FILE* captureReopenStream(const char* path, const char* mode, FILE* stream) {
  return callLibrary<FILE*>("freopen", path != nullptr ? pathForMode(path, mode).c_str() : nullptr, mode, stream);
}

void* captureOpenFolder(const char* path) { return callLibrary<void*>("opendir", pathToRead(AT_FDCWD, path).c_str()); }
int captureEnterFolder(const char* path) { return callLibrary("chdir", pathToRead(AT_FDCWD, path).c_str()); }

int captureStatusAt(int folder, const char* path, void* status, int flags) {
  return callLibrary("fstatat", folder, pathToRead(folder, path).c_str(), status, flags);
}
int captureStatus(const char* path, void* status) { return captureStatusAt(AT_FDCWD, path, status, 0); }
int captureLinkStatus(const char* path, void* status) {
  return captureStatusAt(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}
int captureExtendedStatus(int folder, const char* path, int flags, unsigned mask, void* status) {
  return callLibrary("statx", folder, pathToRead(folder, path).c_str(), flags, mask, status);
}

int captureAccessAt(int folder, const char* path, int mode, int flags) {
  return callLibrary("faccessat", folder, pathToRead(folder, path).c_str(), mode, flags);
}
int captureAccess(const char* path, int mode) {
  return callLibrary("access", pathToRead(AT_FDCWD, path).c_str(), mode);
}

int captureMakeFolderAt(int folder, const char* path, mode_t mode) {
  std::string name = path;
  while (name.size() > 1 && name.ends_with('/')) name.pop_back();
  return callLibrary("mkdirat", folder, pathToWrite(folder, name.c_str(), true).c_str(), mode);
}
int captureMakeFolder(const char* path, mode_t mode) { return captureMakeFolderAt(AT_FDCWD, path, mode); }

int captureRemoveAt(int folder, const char* path) {
  const std::string own = privatePath(folder, path);
  int result = callLibrary("unlinkat", folder, own.c_str(), 0);
  if (result != 0 && errno == EISDIR) result = callLibrary("unlinkat", folder, own.c_str(), AT_REMOVEDIR);
  return hideUsersFile(folder, path) ? 0 : result;
}
int captureRemove(const char* path) { return captureRemoveAt(AT_FDCWD, path); }

int captureRenameAt(int fromFolder, const char* from, int toFolder, const char* to) {
  // The job's folder is removed in the end, so nothing is moved into it from outside.
  if (privatePath(fromFolder, from) == from && privatePath(toFolder, to) != to) {
    errno = EXDEV;
    return -1;
  }
  // A folder of the user's has no copy, so it stays where it is.
  pathToWrite(fromFolder, from, true);
  pathToWrite(toFolder, to, false);
  const int result = callLibrary("renameat", fromFolder, privatePath(fromFolder, from).c_str(), toFolder,
                                 privatePath(toFolder, to).c_str());
  if (result == 0) hideUsersFile(fromFolder, from);
  return result;
}
int captureRename(const char* from, const char* to) { return captureRenameAt(AT_FDCWD, from, AT_FDCWD, to); }

int captureTruncate(const char* path, off_t size) {
  return callLibrary("truncate", pathToWrite(AT_FDCWD, path, true).c_str(), size);
}

int captureChangeModeAt(int folder, const char* path, mode_t mode, int flags) {
  return callLibrary("fchmodat", folder, pathToWrite(folder, path, true).c_str(), mode, flags);
}
int captureChangeMode(const char* path, mode_t mode) { return captureChangeModeAt(AT_FDCWD, path, mode, 0); }

int captureMakeTemporaryFileWith(char* pattern, int flags) { return makeTemporary<int>("mkostemp", pattern, flags); }
int captureMakeTemporaryFile(char* pattern) { return makeTemporary<int>("mkstemp", pattern); }
char* captureMakeTemporaryFolder(char* pattern) {
  return makeTemporary<char*>("mkdtemp", pattern) != nullptr ? pattern : nullptr;
}
}

} // namespace crosslane::capture
