#include "app/capture/private_files.h"

#include "core/base/files.h"
#include "core/run/programs/trace_format.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <fstream>
#include <optional>

namespace crosslane::capture {
namespace {

namespace fs = std::filesystem;

/// What this file asks of the C library comes back to it.
thread_local bool isRedirecting = false;

/// Empty where the path is not in the folder.
Path below(const Path& path, const Path& folder) {
  Path rest = path.lexically_relative(folder);
  return rest.empty() || *rest.begin() == ".." ? Path() : rest;
}

bool isTheSystems(std::string_view path) {
  return std::ranges::any_of(std::array{"/dev/", "/proc/", "/sys/"}, [&](auto top) { return path.starts_with(top); });
}

/// Where GPU drivers keep and compile kernels.
bool isADrivers(const Path& path) {
  const auto startsWith = [&](const char* variable, const char* otherwise, const char* rest) {
    const char* folder = std::getenv(variable);
    return path.native().starts_with((Path(folder != nullptr ? folder : otherwise) / rest).native());
  };
  return path.filename() == ".nv" || startsWith("HOME", "/", ".nv/") || startsWith("HOME", "/", ".cache/comgr") ||
         startsWith("CUDA_CACHE_PATH", "/dev", "") || startsWith("TMPDIR", "/tmp", "comgr-");
}

struct Redirection {
  Path users;
  Path own;
  /// A file there says that the user's counts as removed.
  Path mark;

  bool isUsersThere() const { return fs::exists(users) && !fs::is_regular_file(mark); }
};

std::optional<Redirection> redirectionOf(int folder, const char* path) {
  const char* job = std::getenv(captureFolderVariable);
  const char* home = std::getenv(startingFolderVariable);
  if (job == nullptr || home == nullptr) return std::nullopt;
  const Path users = fs::weakly_canonical(folder == AT_FDCWD ? fs::absolute(path)
                                                             : Path("/proc/self/fd") / std::to_string(folder) / path);
  const Path near = below(users, home);
  if (!below(users, job).empty() || fs::is_other(users) || isADrivers(users) ||
      (near.empty() && isTheSystems(users.native())))
    return std::nullopt;
  const Path name = near.empty() ? farFilesName / users.relative_path() : nearFilesName / near;
  return Redirection{users, Path(job) / writtenFolderName / name, Path(job) / removedFolderName / name};
}

/// Gives what `choose` makes of the path's redirection, or the path itself where it has none.
template <class Choose> std::string redirected(int folder, const char* path, Choose choose) {
  if (path == nullptr) return {};
  if (isRedirecting || *path == '\0' || (isTheSystems(path) && !std::string_view(path).starts_with("/dev/shm/")))
    return path;
  const int error = errno;
  isRedirecting = true;
  std::string chosen;
  try {
    const std::optional<Redirection> redirection = redirectionOf(folder, path);
    chosen = redirection ? choose(*redirection).native() : path;
  } catch (const fs::filesystem_error&) {
    // The call then fails, and changes nothing.
    chosen.clear();
  }
  isRedirecting = false;
  errno = error;
  return chosen;
}

} // namespace

std::string pathToRead(int folder, const char* path) {
  return redirected(folder, path, [&](const Redirection& file) {
    if (!file.isUsersThere() || fs::is_regular_file(file.own)) return file.own;
    // The way may lead through a folder that the program has made.
    return std::string_view(path).find("/../") != std::string_view::npos ? file.users : Path(path);
  });
}

std::string pathToWrite(int folder, const char* path, bool keepsContents) {
  return redirected(folder, path, [&](const Redirection& file) {
    if (fs::is_directory(file.users)) return Path(path);
    if (fs::is_directory(file.users.parent_path())) fs::create_directories(file.own.parent_path());
    if (fs::exists(file.own) || !file.isUsersThere()) return file.own;
    if (keepsContents)
      fs::copy_file(file.users, file.own);
    else
      std::ofstream(file.own).close();
    return file.own;
  });
}

bool hideUsersFile(int folder, const char* path) {
  bool wasThere = false;
  redirected(folder, path, [&](const Redirection& file) {
    wasThere = file.isUsersThere();
    if (wasThere && !fs::is_directory(file.users)) {
      fs::create_directories(file.mark.parent_path());
      std::ofstream(file.mark).close();
    }
    return Path();
  });
  return wasThere;
}

std::string privatePath(int folder, const char* path) {
  return redirected(folder, path, [](const Redirection& file) { return file.own; });
}

} // namespace crosslane::capture
