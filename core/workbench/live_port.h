#pragma once

#include "core/workbench/file_buffer.h"
#include "core/workbench/hand_edit_history.h"
#include "core/workbench/live.h"
#include "core/workbench/port_comparison.h"

namespace crosslane {

/// The port of an open file: the newest translation with the hand edits merged into it.
class LivePort : public EditableText {
  Q_OBJECT

public:
  /// Takes up the hand edits in the port folder. Throws Error where they cannot be read.
  LivePort(const FileBuffer& source, const DocumentSettings& settings);

  /// Translates again in the background, as is needed after the source or the settings changed.
  void restart();
  const Live<Translation>& translation() const { return translation_; }
  /// Null until the first translation is there. Until then the text cannot be edited.
  const PortComparison* comparison() const { return comparison_ ? &*comparison_ : nullptr; }
  /// From this text's lines to those that the source has now.
  const LineMap& origins() const { return origins_; }

  /// The findings at their present lines, the conflicts, and why there is no translation.
  std::vector<DocumentProblem> problems() const;
  /// Whether a compiler's message only repeats one of those, or is of no concern.
  bool explains(const DocumentProblem& problem) const;

  const std::string& text() const override { return text_; }
  void edit(std::string text) override;
  /// During textChanged, whether a person made the change and not a new translation.
  bool isBeingEdited() const { return isBeingEdited_; }
  void undo();
  void redo();

  Path path() const { return portPathOf(source_.source().path, settings_); }
  /// Whether there are hand edits that are not on disk.
  bool isModified() const { return history_.id() != savedId_; }
  const std::optional<StoredPort>& onDisk() const { return onDisk_; }
  StoredPort handEdits() const { return history_.current(); }
  void restore(const StoredPort& handEdits);

  /// Takes up what `crosslane port` or another editor has written. Throws Error.
  DiskChange takeDiskChange();
  /// Writes the port and its headers, as `crosslane port` does. Throws Error.
  void save();

Q_SIGNALS:
  /// Well or not.
  void translated();

private:
  void followSource();
  /// On the task's thread. Null where it is not worth making.
  std::shared_ptr<const Translation> preview(const SourceFile& source, const DocumentSettings& settings,
                                             const PortOptions& options, const std::stop_token& stop);
  void take(Outcome<Translation> outcome);
  void merge();
  void show(std::string text);

  const FileBuffer& source_;
  const DocumentSettings& settings_;
  Live<Translation> translation_;
  HandEditHistory history_;
  int savedId_ = 0;
  /// Where the next byte continues a word that is being typed, which is undone as one.
  std::optional<std::size_t> typingAt_;
  bool isBeingEdited_ = false;
  std::optional<StoredPort> onDisk_;
  std::string text_;
  std::optional<PortComparison> comparison_;
  LineMap origins_;
  /// From the translated text's lines to the source's.
  LineMap sourceLines_;
  /// Whether the neighbours left the last translation as it was. Only the task's thread uses it.
  bool isSameAlone_ = false;
  BackgroundTask porter_;
};

} // namespace crosslane
