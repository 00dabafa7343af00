#include "views/editor/source_editor.h"

#include "core/base/text.h"
#include "core/source/line_diff.h"
#include "core/workbench/line_map.h"

#include <QKeyEvent>
#include <QScopedValueRollback>

#include <ranges>

namespace crosslane::ui {
namespace {

/// Each edit costs QScintilla time in proportion to its offset, so many become one.
constexpr std::size_t mostSeparateEdits = 24;

bool continuesCharacter(std::string_view text, std::size_t at) { return at < text.size() && (text[at] & 0xC0) == 0x80; }

/// Without what it leaves as it is at both ends, so that a caret there stays.
Edit narrowed(std::string_view text, const Edit& edit) {
  std::string_view old = edit.range.of(text);
  std::string_view now = edit.text;
  std::size_t head = std::ranges::mismatch(old, now).in1 - old.begin();
  while (head > 0 && continuesCharacter(old, head)) --head;
  old.remove_prefix(head);
  now.remove_prefix(head);
  std::size_t tail = std::mismatch(old.rbegin(), old.rend(), now.rbegin(), now.rend()).first - old.rbegin();
  while (tail > 0 && continuesCharacter(old, old.size() - tail)) --tail;
  return {{edit.range.begin + head, edit.range.end - tail}, std::string(now.substr(0, now.size() - tail))};
}

} // namespace

SourceEditor::SourceEditor(const Appearance& appearance, EditableText& text)
    : CodeView(appearance, SyntaxHighlighter::Reach::WholeText), text_(text) {
  setBraceMatching(SloppyBraceMatch);
  setAutoIndent(true);
  setBackspaceUnindents(true);
  send(SCI_SETMULTIPLESELECTION, 1);
  send(SCI_SETADDITIONALSELECTIONTYPING, 1);
  send(SCI_SETMULTIPASTE, SC_MULTIPASTE_EACH);
  send(SCI_SETRECTANGULARSELECTIONMODIFIER, SCMOD_ALT);
  follow();
  connect(this, &QsciScintilla::textChanged, this, &SourceEditor::publish);
  connect(this, &QsciScintilla::SCN_CHARADDED, this, &SourceEditor::indentAfter);
  connect(&text, &EditableText::textChanged, this, &SourceEditor::follow);
}

void SourceEditor::publish() {
  if (!isInStep_ && !isFollowing_) text_.edit(std::string(bytes()));
}

void SourceEditor::asOneEdit(const std::function<void()>& step) {
  {
    const QScopedValueRollback inStep(isInStep_, true);
    step();
  }
  publish();
}

void SourceEditor::follow() {
  if (bytes() == text_.text()) return;
  const QScopedValueRollback following(isFollowing_, true);
  setReadOnly(false);
  if (length() == 0 && !isUndoAvailable()) {
    load(text_.text());
    adoptStyleOfText();
  } else {
    const std::vector<Edit> edits = lineEdits(bytes(), text_.text());
    followedAt_ = narrowed(bytes(), edits.front()).range.begin;
    apply(edits);
  }
  if (undo_) send(SCI_SETUNDOCOLLECTION, 0);
}

void SourceEditor::adoptStyleOfText() {
  const std::string_view text = bytes();
  setEolMode(lineEndOf(text) == "\r\n" ? EolWindows : EolUnix);
  setIndentationsUseTabs(contains(text, "\n\t"));
  for (int line = 0; line < std::min(lines(), 200); ++line)
    if (indentation(line) == 2) setIndentationWidth(2);
}

void SourceEditor::apply(std::span<const Edit> edits) {
  if (edits.size() > mostSeparateEdits) {
    const ByteRange all{edits.front().range.begin, edits.back().range.end};
    const Edit joined{all, applyEdits(bytes(), all, edits)};
    const int top = firstVisibleLine();
    apply({&joined, 1});
    return setFirstVisibleLine(top);
  }
  asOneEdit([&] {
    beginUndoAction();
    for (const Edit& each : edits | std::views::reverse) {
      const Edit edit = narrowed(bytes(), each);
      send(SCI_SETTARGETRANGE, edit.range.begin, edit.range.end);
      sendBytes(SCI_REPLACETARGET, edit.text.size(), edit.text.c_str());
    }
    endUndoAction();
  });
}

void SourceEditor::run(unsigned command) {
  asOneEdit([&] { send(command); });
}

void SourceEditor::delegateUndo(std::function<void()> undo, std::function<void()> redo) {
  undo_ = std::move(undo);
  redo_ = std::move(redo);
}

void SourceEditor::stepThroughHistory(const std::function<void()>& step) {
  followedAt_.reset();
  step();
  if (followedAt_) select({*followedAt_, *followedAt_});
}

void SourceEditor::undo() { undo_ ? stepThroughHistory(undo_) : run(SCI_UNDO); }
void SourceEditor::redo() { redo_ ? stepThroughHistory(redo_) : run(SCI_REDO); }
void SourceEditor::cut() { run(hasSelectedText() ? SCI_CUT : SCI_LINECUT); }
void SourceEditor::paste() { run(SCI_PASTE); }

void SourceEditor::toggleComment() {
  const ByteRange chosen = selection();
  const int last = lineAt(chosen.end > chosen.begin ? chosen.end - 1 : chosen.end);
  std::vector<Edit> removals;
  std::vector<int> filled;
  std::size_t indent = std::string_view::npos;
  for (int line = lineAt(chosen.begin); line <= last; ++line) {
    const std::string_view text = lineBytes(line);
    const std::size_t start = text.find_first_not_of(" \t");
    if (start == std::string_view::npos) continue;
    filled.push_back(line);
    indent = std::min(indent, start);
    if (const std::size_t at = lineStart(line) + start; text.substr(start).starts_with("//"))
      removals.push_back({{at, at + (text.substr(start).starts_with("// ") ? 3 : 2)}});
  }
  if (removals.size() == filled.size()) return apply(removals);
  std::vector<Edit> insertions;
  insertions.reserve(filled.size());
  for (const int line : filled) insertions.push_back({{lineStart(line) + indent, lineStart(line) + indent}, "// "});
  apply(insertions);
}

void SourceEditor::selectNextOccurrence() {
  send(SCI_TARGETWHOLEDOCUMENT);
  send(SCI_SETSEARCHFLAGS, SCFIND_MATCHCASE);
  send(SCI_MULTIPLESELECTADDNEXT);
}

void SourceEditor::addCaret(int direction) {
  const int line = caretLine() + direction;
  if (line < 1 || line > lines()) return;
  const long offset = send(SCI_FINDCOLUMN, line - 1, send(SCI_GETCOLUMN, caret()));
  send(SCI_ADDSELECTION, offset, offset);
}

void SourceEditor::keyPressEvent(QKeyEvent* event) {
  // The shortcut of a disabled action must not type its character.
  if (event->modifiers().testFlags(Qt::ControlModifier | Qt::AltModifier)) return event->ignore();
  asOneEdit([&] { CodeView::keyPressEvent(event); });
}

void SourceEditor::indentAfter(int character) {
  const int line = caretLine();
  if (send(SCI_GETSELECTIONS) != 1 || line == 1) return;
  if (character == '\n' && trim(lineBytes(line - 1)).ends_with('{')) {
    setIndentation(line - 1, indentation(line - 2) + (indentationWidth() != 0 ? indentationWidth() : tabWidth()));
    send(SCI_GOTOPOS, send(SCI_GETLINEINDENTPOSITION, line - 1));
  } else if (character == '}' && trim(lineBytes(line)) == "}") {
    if (const long opening = send(SCI_BRACEMATCH, caret() - 1); opening >= 0)
      setIndentation(line - 1, indentation(lineAt(opening) - 1));
  }
}

} // namespace crosslane::ui
