#include "core/base/files.h"

#include "core/base/error.h"

#include <fmt/core.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <fstream>
#include <unistd.h>

namespace crosslane {
namespace fs = std::filesystem;
namespace {

std::error_code lastSystemError() { return {errno, std::generic_category()}; }

bool reachesDisk(const Path& path) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  const bool synchronised = ::fsync(descriptor) == 0;
  ::close(descriptor);
  return synchronised;
}

/// nvcc hands paths to a shell, and the loader splits them at spaces and colons.
Path scratchParent() {
  constexpr const char* plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._+-";
  // A parent that may have to kill this process names a folder, which it then removes.
  for (const char* variable : {"CROSSLANE_SCRATCH", "TMPDIR"}) {
    const char* given = std::getenv(variable);
    std::error_code code;
    Path folder = fs::canonical(given != nullptr ? given : "", code);
    if (!code && folder.native().find_first_not_of(plain) == std::string::npos) return folder;
  }
  return "/tmp";
}

} // namespace

std::string readFile(const Path& path, std::uint64_t limit) {
  const auto failure = [&](std::string_view why, std::string cure) {
    return Error(fmt::format("cannot read {}: {}", path.string(), why), std::move(cure));
  };
  std::error_code code;
  const fs::file_status status = fs::status(path, code);
  if (code) throw failure(code.message(), "Check the path.");
  if (!fs::is_regular_file(status))
    throw failure(fs::is_directory(status) ? "it is a folder" : "it is not a regular file", "Name a file.");
  const std::uint64_t size = fs::file_size(path);
  if (size > limit)
    throw failure(fmt::format("it is larger than the limit of {} MiB", limit >> 20),
                  "Split it, or name a smaller one.");

  std::string bytes(size, '\0');
  std::ifstream stream(path, std::ios::binary);
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size)))
    throw failure(lastSystemError().message(), "Check its permissions.");
  return bytes;
}

void writeFile(const Path& path, std::string_view bytes) {
  static std::atomic<unsigned> serial;
  std::error_code code;
  std::error_code ignored;
  const auto check = [&] {
    if (code)
      throw Error(fmt::format("cannot write {}: {}", path.string(), code.message()),
                  "Check the folder's permissions and free space.");
  };
  // Through a symbolic link, it is the file behind it that changes.
  const Path target = fs::weakly_canonical(fs::absolute(path), code);
  check();
  fs::create_directories(target.parent_path(), code);
  check();
  const fs::file_status old = fs::status(target, ignored);
  // A rename would get past a read-only file, and would replace a device.
  if (fs::exists(old) && !fs::is_regular_file(old))
    throw Error(fmt::format("cannot write {}: it is not a regular file", path.string()), "Choose another name.");
  if (fs::exists(old) && ::access(target.c_str(), W_OK) != 0) code = lastSystemError();
  check();

  const Path staged = target.parent_path() / fmt::format(".crosslane-{}-{}", ::getpid(), serial++);
  std::ofstream stream(staged, std::ios::binary | std::ios::trunc);
  if (stream && fs::exists(old)) fs::permissions(staged, old.permissions(), ignored);
  stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  stream.close();
  // Only a file that replaces another is worth a wait for the disk.
  if (stream && (!fs::exists(old) || reachesDisk(staged)))
    fs::rename(staged, target, code);
  else
    code = lastSystemError();
  if (code) fs::remove(staged, ignored);
  check();
}

TemporaryFolder::TemporaryFolder() {
  std::string name = scratchParent() / "crosslane-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr)
    throw Error("cannot make a temporary folder: " + lastSystemError().message(), "Set TMPDIR to a writable folder.");
  path_ = fs::canonical(name);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

} // namespace crosslane
