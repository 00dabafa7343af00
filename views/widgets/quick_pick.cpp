#include "views/widgets/quick_pick.h"

#include "views/widgets/parts.h"

#include <QApplication>
#include <QKeyEvent>

namespace crosslane::ui {
namespace {

bool holdsInOrder(const QString& title, const QString& letters) {
  qsizetype from = 0;
  return std::ranges::all_of(letters, [&](QChar letter) {
    from = title.indexOf(letter, from, Qt::CaseInsensitive) + 1;
    return from != 0;
  });
}

} // namespace

QuickPick::QuickPick(const Appearance& appearance, QWidget& window, const QString& prompt, Source source)
    : QFrame(&window, Qt::Popup), source_(std::move(source)),
      list_(new EntryList(appearance, prompt, EntryList::Lines::One)) {
  setObjectName("popup");
  setAttribute(Qt::WA_DeleteOnClose);
  input_->setPlaceholderText(prompt);
  input_->installEventFilter(this);
  list_->setFocusPolicy(Qt::NoFocus);
  list_->setPlaceholder("Nothing matches");
  fillWith(*this, {makeRow({input_}, "", {8, 8, 8, 2}), list_}, list_);
  connect(input_, &QLineEdit::textChanged, this, &QuickPick::narrow);
  connect(input_, &QLineEdit::returnPressed, this, [this] { pick(list_->currentRow()); });
  connect(list_, &QListView::clicked, this, [this](const QModelIndex& index) { pick(index.row()); });

  resize(std::min(600, window.width()), 0);
  move(window.mapToGlobal(QPoint((window.width() - width()) / 2, 64)));
  narrow();
  show();
  input_->setFocus();
}

QuickPick::Source QuickPick::among(std::vector<Choice> choices) {
  return [choices = std::move(choices)](const QString& typed) {
    const QStringList words = typed.split(' ', Qt::SkipEmptyParts);
    const QString letters = words.join("");
    std::vector<Choice> close;
    std::vector<Choice> loose;
    for (const Choice& choice : choices) {
      const QString& title = choice.entry.title;
      if (std::ranges::all_of(words, [&](const QString& word) { return title.contains(word, Qt::CaseInsensitive); }))
        close.push_back(choice);
      else if (holdsInOrder(title, letters))
        loose.push_back(choice);
    }
    close.insert(close.end(), loose.begin(), loose.end());
    return close;
  };
}

void QuickPick::narrow() {
  constexpr int mostRows = 14;
  shown_ = source_(input_->text());
  std::vector<Entry> entries;
  entries.reserve(shown_.size());
  for (const Choice& choice : shown_) entries.push_back(choice.entry);
  list_->setEntries(std::move(entries));
  list_->setCurrentRow(0);
  const int rowHeight = std::max(list_->sizeHintForRow(0), 24);
  resize(width(), input_->sizeHint().height() + 22 + rowHeight * std::clamp<int>(std::ssize(shown_), 1, mostRows));
}

void QuickPick::pick(int row) {
  if (row < 0) return;
  const std::function<void()> action = shown_[row].action;
  // An action may open a dialog, whose event loop would delete this while its key is still being handled.
  setAttribute(Qt::WA_DeleteOnClose, false);
  close();
  action();
  deleteLater();
}

bool QuickPick::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::KeyPress) return QFrame::eventFilter(watched, event);
  const int key = static_cast<QKeyEvent*>(event)->key();
  const bool moves = key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown;
  if (moves) QApplication::sendEvent(list_, event);
  return moves;
}

} // namespace crosslane::ui
