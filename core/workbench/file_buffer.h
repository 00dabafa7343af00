#pragma once

#include "core/source/file_kind.h"
#include "core/workbench/editable_text.h"

namespace crosslane {

inline bool hasPort(FileKind kind) {
  return kind == FileKind::Cuda || kind == FileKind::Ptx || kind == FileKind::Header;
}
inline bool isVerifiable(FileKind kind) { return kind == FileKind::Cuda || kind == FileKind::Ptx; }

/// An open file, and what it held when it was last read or written.
class FileBuffer : public EditableText {
public:
  explicit FileBuffer(SourceFile source) : source_(std::move(source)), savedText_(source_.text) {}

  const SourceFile& source() const { return source_; }
  const std::string& text() const override { return source_.text; }
  const std::string& savedText() const { return savedText_; }
  bool isModified() const { return isRemoved_ || source_.text != savedText_; }
  bool isReadOnly() const;

  void edit(std::string text) override;
  /// Carries over edits that were made to an earlier version of the file.
  void restore(std::string_view editedFrom, std::string_view edited);

  /// Reloads the file, or merges it with unsaved edits. Throws Error where it can no longer be read.
  DiskChange takeDiskChange();
  /// Throws Error, and then keeps the buffer as it was.
  void save();

private:
  SourceFile source_;
  std::string savedText_;
  bool isRemoved_ = false;
};

} // namespace crosslane
