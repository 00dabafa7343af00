#pragma once

#include "core/project/workspace.h"
#include "views/widgets/detail_box.h"
#include "views/widgets/entry_list.h"
#include "views/widgets/pane.h"
#include "views/widgets/status_badge.h"

#include <QLineEdit>

namespace crosslane::ui {

/// The work list: the current document's findings, conflicts and compile errors.
class FindingsPane : public Pane {
  Q_OBJECT

public:
  FindingsPane(const Appearance& appearance, Workspace& workspace);

  /// The buttons below the list. They act on `current`.
  void setActions(QAction& applyFix, QAction& dismiss);
  /// May be null.
  const DocumentProblem* current() const;
  /// -1 is backwards. Past the last, it goes on in the next file that the project tree marks.
  void step(int direction);

Q_SIGNALS:
  void chosen(const crosslane::DocumentProblem& problem);
  void currentChanged();
  void fileWanted(const crosslane::Path& file);

protected:
  void resizeEvent(QResizeEvent* event) override;

private:
  void arrange();
  bool passes(const DocumentProblem& problem) const;
  void refresh();
  void showDetail();
  void choose(int row);
  /// Empty where no other has any.
  Path nextFileWithWork(int direction) const;

  Workspace& workspace_;
  std::vector<DocumentProblem> shown_;
  QComboBox* kind_ = makeChoice("Which findings are listed");
  QLineEdit* filter_ = new QLineEdit;
  StatusBadge* badge_;
  EntryList* list_;
  DetailBox* detail_ = new DetailBox;
  QPushButton* fixButton_ = new QPushButton;
  QPushButton* dismissButton_ = new QPushButton;
  QWidget* buttons_;
  std::optional<bool> isWide_;
  /// The file that step() has gone to, until it has a finding to choose, and the direction.
  std::pair<Path, int> arriving_;
};

} // namespace crosslane::ui
