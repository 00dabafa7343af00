#include "core/workbench/file_buffer.h"

#include "core/base/error.h"
#include "core/port/merge.h"

#include <unistd.h>

namespace crosslane {

void FileBuffer::edit(std::string text) {
  if (text == source_.text) return;
  source_.text = std::move(text);
  Q_EMIT textChanged();
}

void FileBuffer::restore(std::string_view editedFrom, std::string_view edited) {
  edit(mergeHandEdits(editedFrom, edited, source_.text));
}

DiskChange FileBuffer::takeDiskChange() {
  std::error_code ignored;
  if (!std::filesystem::exists(source_.path, ignored))
    return std::exchange(isRemoved_, true) ? DiskChange::None : DiskChange::Removed;
  isRemoved_ = false;
  std::string onDisk = loadSource(source_.path).text;
  if (onDisk == savedText_) return DiskChange::None;
  const std::string before = std::exchange(savedText_, std::move(onDisk));
  const bool wasModified = source_.text != before;
  edit(mergeHandEdits(before, source_.text, savedText_));
  return wasModified ? DiskChange::Merged : DiskChange::Reloaded;
}

// Root may write any file, but a file that nobody may write was made so on purpose.
bool FileBuffer::isReadOnly() const {
  using std::filesystem::perms;
  std::error_code missing;
  const perms mode = std::filesystem::status(source_.path, missing).permissions();
  return !missing && ((mode & (perms::owner_write | perms::group_write | perms::others_write)) == perms::none ||
                      ::access(source_.path.c_str(), W_OK) != 0);
}

void FileBuffer::save() {
  if (isReadOnly())
    throw Error(source_.path.filename().string() + " is read-only, so your edits to it are not saved",
                "Make it writable and save again, or use File > Save a Copy.");
  saveSource(source_);
  savedText_ = source_.text;
  isRemoved_ = false;
}

} // namespace crosslane
