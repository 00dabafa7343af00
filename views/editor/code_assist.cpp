#include "views/editor/code_assist.h"

#include "views/widgets/parts.h"

#include <QKeyEvent>
#include <QToolTip>
#include <QTreeView>

namespace crosslane::ui {
namespace {

constexpr std::size_t shortestCompletedWord = 3;

bool isInCode(const CodeView& editor) {
  using KSyntaxHighlighting::Theme;
  // The last character is not styled yet.
  const long style = editor.send(CodeView::SCI_GETSTYLEAT, std::max<long>(editor.caret() - 2, 0));
  return style != Theme::Comment && style != Theme::String;
}

} // namespace

CodeAssist::CodeAssist(SourceEditor& editor, LiveDocument& document, Side side)
    : QObject(&editor), editor_(editor), document_(document), side_(side) {
  auto* list = new QTreeView;
  list->setObjectName("popup");
  list->setHeaderHidden(true);
  list->setRootIsDecorated(false);
  list->setUniformRowHeights(true);
  completer_.setModel(&names_);
  completer_.setPopup(list);
  completer_.setWidget(&editor);
  completer_.setCaseSensitivity(Qt::CaseInsensitive);
  completer_.setMaxVisibleItems(9);
  list->installEventFilter(this);
  editor.installEventFilter(this);
  editor.viewport()->installEventFilter(this);
  connect(&completer_, qOverload<const QString&>(&QCompleter::activated), this, &CodeAssist::insert);
  // Queued, since the document hears of a key only after Scintilla has finished with it.
  connect(&editor, &QsciScintilla::SCN_CHARADDED, this, &CodeAssist::noteTyped, Qt::QueuedConnection);
}

std::size_t CodeAssist::wordStart() const {
  return editor_.caret() - trailingWord(editor_.bytes().substr(0, editor_.caret())).size();
}

void CodeAssist::noteTyped(int character) {
  if (character == ')') editor_.send(CodeView::SCI_CALLTIPCANCEL);
  if (!editor_.appearance().preferences().completesWhileTyping || !isInCode(editor_) ||
      editor_.send(CodeView::SCI_GETSELECTIONS) != 1)
    return;
  if (character == '(' || character == ',') return showSignature();
  const std::string_view before = editor_.bytes().substr(0, wordStart());
  const std::string_view word = trailingWord(editor_.bytes().substr(0, editor_.caret()));
  const std::string_view owner = trailingWord(before.substr(0, before.size() - 1));
  const auto isNumber = [](std::string_view text) {
    return !text.empty() && text.front() >= '0' && text.front() <= '9';
  };
  const bool isMember = (before.ends_with('.') && !isNumber(owner)) || before.ends_with("->") || before.ends_with("::");
  if (!isNumber(word) && (isMember || word.size() >= shortestCompletedWord)) complete();
}

void CodeAssist::complete() {
  document_.ask(side_, Question::Completion, editor_.caret(), this,
                [this, start = wordStart()](const std::vector<LanguageItem>& items) {
                  if (start != wordStart() || !editor_.hasFocus()) return;
                  names_.clear();
                  for (const LanguageItem& item : items) {
                    auto* detail = new QStandardItem(toQt(item.detail));
                    detail->setForeground(editor_.appearance().color(Tone::Muted));
                    names_.appendRow({new QStandardItem(toQt(item.text)), detail});
                  }
                  completing_ = start;
                  showCompletions();
                });
}

void CodeAssist::showCompletions() {
  auto* list = static_cast<QTreeView*>(completer_.popup());
  const QString word = toQt(trailingWord(editor_.bytes().substr(0, editor_.caret())));
  completer_.setCompletionPrefix(word);
  if (completing_ != wordStart() || completer_.completionCount() == 0 || completer_.currentCompletion() == word)
    return list->hide();
  list->setFont(editor_.appearance().codeFont());
  completer_.complete(QRect(editor_.pointAt(*completing_) - QPoint(3, 0), QSize(560, editor_.textHeight(0))));
  list->resizeColumnToContents(0);
  list->setColumnWidth(0, list->columnWidth(0) + 16);
  list->setCurrentIndex(list->model()->index(0, 0));
}

void CodeAssist::insert(const QString& name) {
  const Edit edit{{wordStart(), editor_.caret()}, name.toStdString()};
  editor_.apply({&edit, 1});
  editor_.send(CodeView::SCI_GOTOPOS, edit.range.begin + edit.text.size());
}

void CodeAssist::showSignature() {
  document_.ask(side_, Question::Signature, editor_.caret(), this,
                [this, line = editor_.caretLine(), asked = editor_.caret()](const std::vector<LanguageItem>& items) {
                  constexpr std::size_t mostOverloads = 5;
                  const std::string_view typed = editor_.bytes().substr(0, editor_.caret());
                  if (items.empty() || line != editor_.caretLine() || typed.find(')', asked) != std::string_view::npos)
                    return;
                  std::string text = items.front().text;
                  for (std::size_t i = 1; i < std::min(items.size(), mostOverloads); ++i) text += '\n' + items[i].text;
                  editor_.sendBytes(CodeView::SCI_CALLTIPSHOW, editor_.caret(), text.c_str());
                  editor_.send(CodeView::SCI_CALLTIPSETHLT, items.front().column,
                               items.front().column + items.front().length);
                });
}

void CodeAssist::goToDefinition() {
  const std::size_t offset = wordStart() < editor_.caret() ? editor_.caret() - 1 : editor_.caret();
  document_.ask(side_, Question::Definition, offset, this, [this](const std::vector<LanguageItem>& items) {
    if (!items.empty() && items.front().line != 0) Q_EMIT definitionFound(items.front());
  });
}

void CodeAssist::showHover(std::optional<std::size_t> offset, const QString& notes, QPoint globalPosition) {
  QToolTip::showText(globalPosition, notes, &editor_);
  const int count = ++hoverCount_;
  if (!offset) return;
  document_.ask(side_, Question::Hover, *offset, this, [=, this](const std::vector<LanguageItem>& items) {
    if (items.empty() || count != hoverCount_) return;
    QToolTip::showText(globalPosition,
                       notes + codeToolTip(editor_.appearance(), items.front().text) +
                           plainToolTip(toQt(items.front().detail)),
                       &editor_);
  });
}

bool CodeAssist::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::Leave || event->type() == QEvent::KeyPress) ++hoverCount_;
  if (watched != completer_.popup() || event->type() != QEvent::KeyPress) return false;
  switch (static_cast<QKeyEvent*>(event)->key()) {
  case Qt::Key_Return:
  case Qt::Key_Enter:
  case Qt::Key_Tab: insert(completer_.popup()->currentIndex().siblingAtColumn(0).data().toString()); [[fallthrough]];
  case Qt::Key_Escape: completer_.popup()->hide(); return true;
  case Qt::Key_Up:
  case Qt::Key_Down:
  case Qt::Key_PageUp:
  case Qt::Key_PageDown: static_cast<QObject*>(completer_.popup())->event(event); return true;
  default:
    static_cast<QObject&>(editor_).event(event);
    showCompletions();
    return true;
  }
}

} // namespace crosslane::ui
