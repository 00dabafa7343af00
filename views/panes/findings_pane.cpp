#include "views/panes/findings_pane.h"

#include "views/document/side_notes.h"

#include <QAction>
#include <QGridLayout>

namespace crosslane::ui {
namespace {

/// In the order of the box.
enum Kind { Open, Errors, Dismissed };

bool isSameProblem(const DocumentProblem& a, const DocumentProblem& b) {
  return a.message == b.message && a.file == b.file && a.line == b.line;
}

QString placeOf(const DocumentProblem& problem) {
  QStringList parts;
  if (!problem.file.empty())
    parts.append(toQt(problem.file.filename().native()) +
                 (problem.line != 0 ? ':' + QString::number(problem.line) : ""));
  if (problem.isFinding()) parts.append(toQt(problem.findingId));
  return parts.join("  ·  ");
}

} // namespace

FindingsPane::FindingsPane(const Appearance& appearance, Workspace& workspace)
    : Pane("Findings"), workspace_(workspace), badge_(new StatusBadge(appearance)),
      list_(new EntryList(appearance, "Findings", EntryList::Lines::Two)),
      buttons_(makeRow({fixButton_, dismissButton_, nullptr}, "buttons", {11, 2, 11, 8})) {
  kind_->addItems({"Open", "Errors", "Dismissed"});
  header()->add(kind_);
  header()->add(badge_);
  filter_->setPlaceholderText("Filter");
  filter_->setAccessibleName("Filter the findings");
  fixButton_->setProperty("primary", true);
  // In a narrow pane its text gives way, and not the layout.
  fixButton_->setMinimumWidth(60);
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins({});
  grid->setSpacing(0);
  grid->addWidget(makeRow({filter_}, "", {6, 6, 6, 0}), 0, 0);
  grid->setRowStretch(1, 1);
  grid->setColumnStretch(0, 5);
  arrange();
  setFocusProxy(list_);
  connect(kind_, &QComboBox::currentIndexChanged, this, &FindingsPane::refresh);
  connect(filter_, &QLineEdit::textChanged, this, &FindingsPane::refresh);
  connect(list_, &EntryList::chosen, this, &FindingsPane::choose);
  connect(&workspace, &Workspace::currentChanged, this, &FindingsPane::refresh);
  refresh();
}

// Below the editors the pane is low and wide, and the detail would leave no room for the list.
void FindingsPane::arrange() {
  constexpr int leastWidthForColumns = 560;
  auto* grid = static_cast<QGridLayout*>(layout());
  const bool isWide = width() >= leastWidthForColumns && width() > height();
  grid->setColumnStretch(1, isWide && current() != nullptr ? 4 : 0);
  if (std::exchange(isWide_, isWide) == isWide) return;
  for (QWidget* part : std::initializer_list<QWidget*>{list_, detail_, buttons_}) grid->removeWidget(part);
  grid->addWidget(list_, 1, 0, isWide ? 3 : 1, 1);
  isWide ? grid->addWidget(detail_, 0, 1, 3, 1) : grid->addWidget(detail_, 2, 0);
  grid->addWidget(buttons_, 3, isWide ? 1 : 0);
}

void FindingsPane::resizeEvent(QResizeEvent* event) {
  Pane::resizeEvent(event);
  arrange();
}

void FindingsPane::setActions(QAction& applyFix, QAction& dismiss) {
  connect(fixButton_, &QPushButton::clicked, &applyFix, &QAction::trigger);
  connect(dismissButton_, &QPushButton::clicked, &dismiss, &QAction::trigger);
}

const DocumentProblem* FindingsPane::current() const {
  return list_->currentRow() >= 0 ? &shown_[list_->currentRow()] : nullptr;
}

bool FindingsPane::passes(const DocumentProblem& problem) const {
  const int kind = kind_->currentIndex();
  if (problem.dismissal.has_value() != (kind == Dismissed)) return false;
  if (kind == Errors && problem.severity != DocumentProblem::Severity::Error) return false;
  return (toQt(problem.message) + ' ' + placeOf(problem)).contains(filter_->text(), Qt::CaseInsensitive);
}

void FindingsPane::refresh() {
  const std::vector<DocumentProblem> none;
  const std::vector<DocumentProblem>& all = workspace_.current() != nullptr ? workspace_.current()->problems() : none;
  const std::optional<DocumentProblem> chosen = current() != nullptr ? std::optional(*current()) : std::nullopt;
  shown_.clear();
  std::vector<Entry> entries;
  for (const DocumentProblem& problem : all) {
    if (!passes(problem)) continue;
    shown_.push_back(problem);
    entries.push_back({symbolOf(problem), sentence(problem.message), "", placeOf(problem)});
  }
  list_->setEntries(std::move(entries));
  // Compilers add to the list at any time, and a fix must go to the finding that was read.
  const auto isChosen = [&](const DocumentProblem& each) { return chosen && isSameProblem(each, *chosen); };
  if (const auto same = std::ranges::find_if(shown_, isChosen);
      same != shown_.end() && (current() == nullptr || !isChosen(*current())))
    list_->setCurrentRow(static_cast<int>(same - shown_.begin()));
  const auto open = std::ranges::count_if(all, [](const DocumentProblem& problem) { return !problem.dismissal; });
  list_->setPlaceholder(open == 0 && kind_->currentIndex() == Open ? "Nothing here needs your attention."
                                                                   : "Nothing matches.");
  badge_->set(open != 0 ? symbolOf(all.front()) : Symbol(), open != 0 ? QString::number(open) : "");
  filter_->parentWidget()->setVisible(!all.empty() || !filter_->text().isEmpty());
  showDetail();
  if (workspace_.current() == nullptr || workspace_.current()->path() != arriving_.first) return;
  if (const int direction = arriving_.second; !shown_.empty()) {
    arriving_ = {};
    choose(direction > 0 ? 0 : static_cast<int>(shown_.size()) - 1);
  }
}

void FindingsPane::showDetail() {
  const DocumentProblem* problem = current();
  const QString fix = problem != nullptr ? toQt(workspace_.describeFix(*problem)) : QString();
  buttons_->setVisible(problem != nullptr && (problem->isFinding() || !fix.isEmpty()));
  arrange();
  if (problem == nullptr) {
    detail_->setText({});
  } else {
    detail_->setText(sentence(problem->message),
                     problem->dismissal ? "Dismissed: " + toQt(*problem->dismissal) : toQt(problem->fix));
    fixButton_->setVisible(!fix.isEmpty());
    fixButton_->setText(QString(fix).replace('&', "&&"));
    dismissButton_->setVisible(problem->isFinding());
    dismissButton_->setText(problem->dismissal ? "Reopen" : "Dismiss…");
  }
  Q_EMIT currentChanged();
}

void FindingsPane::choose(int row) {
  list_->setCurrentRow(row);
  showDetail();
  // Going there may change the list.
  const DocumentProblem problem = shown_[row];
  Q_EMIT chosen(problem);
}

Path FindingsPane::nextFileWithWork(int direction) const {
  std::vector<Path> files = workspace_.files();
  if (direction < 0) std::ranges::reverse(files);
  std::ranges::rotate(files, std::ranges::find(files, workspace_.current()->path()));
  const auto found = std::ranges::find_if(files.begin() + 1, files.end(), [this](const Path& file) {
    const FileState state = workspace_.stateOf(file);
    return state == FileState::Conflicts || state == FileState::HasFindings || state == FileState::Fails;
  });
  return found != files.end() ? *found : Path();
}

void FindingsPane::step(int direction) {
  const int count = static_cast<int>(shown_.size());
  const int row = list_->currentRow() < 0 && direction < 0 ? count - 1 : list_->currentRow() + direction;
  if (row >= 0 && row < count) return choose(row);
  if (const Path next = nextFileWithWork(direction); !next.empty() && kind_->currentIndex() != Dismissed) {
    arriving_ = {next, direction};
    Q_EMIT fileWanted(next);
  } else if (count != 0) {
    choose((row + count) % count);
  }
}

} // namespace crosslane::ui
