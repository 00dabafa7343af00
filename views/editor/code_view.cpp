#include "views/editor/code_view.h"

#include <KSyntaxHighlighting/Definition>
#include <QAccessibleWidget>
#include <QApplication>
#include <QHelpEvent>
#include <QPainter>

namespace crosslane::ui {
namespace {

/// Scintilla takes Ctrl with most letters and signs, which the window's commands need.
void releaseShortcuts(QsciScintilla& editor) {
  for (QsciCommand* command : editor.standardCommands()->commands()) {
    const QKeyCombination key = QKeyCombination::fromCombined(command->key());
    const bool isCharacter = key.key() <= Qt::Key_AsciiTilde;
    if (isCharacter && key.keyboardModifiers().testFlag(Qt::ControlModifier)) command->setKey(0);
    if (command->command() == QsciCommand::Undo) command->setAlternateKey(0);
  }
}

/// For a screen reader, QScintilla counts all characters before the caret each time that it paints a move. In a long
/// listing that takes longer than the painting, so it is done only where one is listening.
QAccessibleInterface* plainUnlessReadAloud(const QString& /*className*/, QObject* object) {
  auto* view = qobject_cast<CodeView*>(object);
  return view != nullptr && !QAccessible::isActive() ? new QAccessibleWidget(view) : nullptr;
}

} // namespace

CodeView::CodeView(const Appearance& appearance, SyntaxHighlighter::Reach reach)
    : appearance_(appearance), folds_(reach == SyntaxHighlighter::Reach::WholeText), highlighter_(*this, reach) {
  QAccessible::installFactory(plainUnlessReadAloud);
  setUtf8(true);
  setFrameShape(NoFrame);
  setMinimumSize(60, 30);
  setAcceptDrops(false);
  viewport()->setAcceptDrops(false);
  releaseShortcuts(*this);
  send(SCI_SETLEXER, SCLEX_CONTAINER);
  // The buffer is a pixmap that blurs at fractional scales, and Qt has its own.
  send(SCI_SETBUFFEREDDRAW, 0);
  // Most repaints are for colours, and measuring the text again is most of their cost.
  send(SCI_SETLAYOUTCACHE, SC_CACHE_PAGE);
  send(SCI_SETMARGINLEFT, 0, 8);
  send(SCI_SETMODEVENTMASK, folds_ ? SC_MOD_INSERTTEXT | SC_MOD_DELETETEXT | SC_MOD_CHANGEFOLD : 0);
  setScrollWidth(1);
  setScrollWidthTracking(true);
  setExtraAscent(2);
  setExtraDescent(1);
  setCaretWidth(2);
  setMarginLineNumbers(Numbers, true);
  if (folds_) {
    setFolding(PlainFoldStyle, Folds);
    send(SCI_MARKERDEFINE, SC_MARKNUM_FOLDER, SC_MARK_ARROW);
    send(SCI_MARKERDEFINE, SC_MARKNUM_FOLDEROPEN, SC_MARK_ARROWDOWN);
  }

  connect(this, &CodeView::SCN_MODIFIED, this, [this](int position, int type, const char*, int, int linesAdded) {
    if ((type & (SC_MOD_INSERTTEXT | SC_MOD_DELETETEXT)) != 0) highlighter_.noteEdit(lineAt(position) - 1, linesAdded);
  });
  connect(this, &CodeView::linesChanged, this, &CodeView::updateMargins);
  connect(&appearance, &Appearance::changed, this, &CodeView::applyAppearance);
  highlighter_.restart();
  applyAppearance();
}

void CodeView::applyAppearance() {
  const auto color = [this](Tone tone) { return appearance_.color(tone); };
  const auto setStyle = [this](unsigned message, unsigned long style, const QColor& value) {
    SendScintilla(message, style, value);
  };
  const QFont font = appearance_.codeFont();
  sendBytes(SCI_STYLESETFONT, STYLE_DEFAULT, font.family().toUtf8().constData());
  send(SCI_STYLESETSIZE, STYLE_DEFAULT, font.pointSize());
  setStyle(SCI_STYLESETFORE, STYLE_DEFAULT, color(Tone::Text));
  setStyle(SCI_STYLESETBACK, STYLE_DEFAULT, color(Tone::Paper));
  send(SCI_STYLECLEARALL);
  const KSyntaxHighlighting::Theme& theme = appearance_.syntaxTheme();
  for (int style = 0; style <= KSyntaxHighlighting::Theme::Others; ++style) {
    const auto textStyle = static_cast<KSyntaxHighlighting::Theme::TextStyle>(style);
    if (const QRgb rgb = theme.textColor(textStyle); rgb != 0) setStyle(SCI_STYLESETFORE, style, QColor(rgb));
    send(SCI_STYLESETITALIC, style, theme.isItalic(textStyle));
    send(SCI_STYLESETBOLD, style, theme.isBold(textStyle));
  }
  setMarginsForegroundColor(color(Tone::Muted));
  setMarginsBackgroundColor(color(Tone::Paper));
  setFoldMarginColors(color(Tone::Paper), color(Tone::Paper));
  for (const int marker : {SC_MARKNUM_FOLDER, SC_MARKNUM_FOLDEROPEN}) {
    const QColor arrow = color(marker == SC_MARKNUM_FOLDER ? Tone::Accent : Tone::Border);
    setStyle(SCI_MARKERSETFORE, marker, arrow);
    setStyle(SCI_MARKERSETBACK, marker, arrow);
  }
  setSelectionBackgroundColor(color(Tone::Selection));
  resetSelectionForegroundColor();
  setCaretForegroundColor(color(Tone::Text));
  SendScintilla(SCI_SETADDITIONALCARETFORE, color(Tone::Accent));
  setMatchedBraceForegroundColor(color(Tone::Accent));
  setMatchedBraceBackgroundColor(color(Tone::Raised));
  setUnmatchedBraceForegroundColor(color(Tone::Error));
  setCallTipsBackgroundColor(color(Tone::Raised));
  setCallTipsForegroundColor(color(Tone::Text));
  setCallTipsHighlightColor(color(Tone::Accent));
  setTabWidth(appearance_.preferences().tabWidth);
  updateMargins();
}

void CodeView::updateMargins() {
  const QByteArray widest(std::max<qsizetype>(QByteArray::number(lines()).size(), 2), '9');
  const int row = textHeight(0);
  setMarginWidth(Numbers, sendBytes(SCI_TEXTWIDTH, STYLE_LINENUMBER, widest.constData()) + 12);
  setMarginWidth(Marks, folds_ ? row : 4);
  setMarginWidth(Folds, folds_ ? row * 2 / 3 : 0);
  setMarginWidth(Gutter, gutterDigits_ * sendBytes(SCI_TEXTWIDTH, STYLE_LINENUMBER, "9"));
}

void CodeView::setGutter(int digits, std::function<void(QPainter&, int, const QRect&)> paint) {
  gutterDigits_ = digits;
  paintGutter_ = std::move(paint);
  updateMargins();
  viewport()->update();
}

void CodeView::setSyntax(const QString& name) {
  highlighter_.setSyntax(appearance_.syntaxes().definitionForName(name));
  viewport()->update();
}

void CodeView::setDecorator(std::function<LineDecoration(int)> decorator) { decorator_ = std::move(decorator); }

LineDecoration CodeView::decoration(int line) const { return decorator_ ? decorator_(line) : LineDecoration(); }

long CodeView::send(unsigned message, long first, long second) const {
  return SendScintilla(message, static_cast<unsigned long>(first), second);
}

long CodeView::sendBytes(unsigned message, std::size_t first, const char* bytes) const {
  return SendScintilla(message, static_cast<uintptr_t>(first), bytes);
}

std::string_view CodeView::bytes() const {
  return {static_cast<const char*>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)),
          static_cast<std::size_t>(length())};
}

std::string_view CodeView::lineBytes(int line) const {
  const std::size_t start = lineStart(line);
  const std::size_t size = send(SCI_GETLINEENDPOSITION, line - 1) - start;
  return {reinterpret_cast<const char*>(send(SCI_GETRANGEPOINTER, start, size)), size};
}

void CodeView::load(std::string_view text) {
  const bool wasReadOnly = isReadOnly();
  setReadOnly(false);
  send(SCI_SETUNDOCOLLECTION, 0);
  send(SCI_CLEARALL);
  sendBytes(SCI_APPENDTEXT, text.size(), text.data());
  send(SCI_EMPTYUNDOBUFFER);
  send(SCI_SETUNDOCOLLECTION, !wasReadOnly);
  setReadOnly(wasReadOnly);
  setScrollWidth(1);
  highlighter_.restart();
  updateMargins();
}

ByteRange CodeView::selection() const {
  return {static_cast<std::size_t>(send(SCI_GETSELECTIONSTART)), static_cast<std::size_t>(send(SCI_GETSELECTIONEND))};
}

void CodeView::select(ByteRange range) {
  reveal(lineAt(range.begin));
  send(SCI_SETSEL, range.begin, range.end);
}

void CodeView::goTo(int line, int column) {
  line = std::clamp(line, 1, lines());
  const std::size_t offset = lineStart(line) + std::clamp<int>(column - 1, 0, lineBytes(line).size());
  select({offset, offset});
  Q_EMIT lineChosen(line);
}

int CodeView::rowOf(int line) const { return send(SCI_VISIBLEFROMDOCLINE, line - 1) - firstVisibleLine(); }

int CodeView::lineAtRow(int row) const {
  return std::min<int>(send(SCI_DOCLINEFROMVISIBLE, firstVisibleLine() + row) + 1, lines());
}

void CodeView::scrollToRow(int line, int row) {
  setFirstVisibleLine(std::max(firstVisibleLine() + rowOf(line) - row, 0));
}

void CodeView::reveal(int line) {
  if (send(SCI_GETLINEVISIBLE, line - 1) == 0) send(SCI_ENSUREVISIBLE, line - 1);
  if (!isOnScreen(line)) scrollToRow(line, rowCount() / 3);
}

QPoint CodeView::pointAt(std::size_t offset) const {
  return QPoint(send(SCI_POINTXFROMPOSITION, 0, offset), send(SCI_POINTYFROMPOSITION, 0, offset));
}

QRect CodeView::rowRect(int line) const {
  return {marginWidths(), rowOf(line) * textHeight(0), viewport()->width() - marginWidths(), textHeight(0)};
}

QRect CodeView::markRect(int line) const {
  const int side = textHeight(0);
  return QRect(marginWidth(Numbers), rowOf(line) * side, side, side).adjusted(2, 2, -2, -2);
}

void CodeView::paintEvent(QPaintEvent* event) {
  std::vector<int> shown;
  for (int row = 0; row <= rowCount(); ++row)
    if (const int line = lineAtRow(row); rowOf(line) == row) shown.push_back(line);
  for (const int line : shown) highlighter_.style(line - 1);
  QsciScintilla::paintEvent(event);

  QPainter painter(viewport());
  QFont messageFont = QApplication::font();
  messageFont.setPointSizeF(appearance_.preferences().fontSize - 1);
  painter.setFont(messageFont);
  if (const int width = marginWidth(Gutter); width != 0)
    for (const int line : shown)
      paintGutter_(painter, line, {marginWidths() - width, rowRect(line).top(), width, textHeight(0)});
  for (const int line : shown)
    if (const QRect row = rowRect(line); row.bottom() >= event->rect().top() && row.top() <= event->rect().bottom())
      paintDecoration(painter, *this, line, decoration(line));
}

void CodeView::keyPressEvent(QKeyEvent* event) {
  const int line = caretLine();
  const int size = length();
  QsciScintilla::keyPressEvent(event);
  // Typing does not send the other panes elsewhere.
  if (caretLine() != line && length() == size) Q_EMIT lineChosen(caretLine());
}

void CodeView::mouseReleaseEvent(QMouseEvent* event) {
  QsciScintilla::mouseReleaseEvent(event);
  if (event->button() == Qt::LeftButton) Q_EMIT lineChosen(caretLine());
}

void CodeView::wheelEvent(QWheelEvent* event) {
  if (!event->modifiers().testFlag(Qt::ControlModifier)) return QsciScintilla::wheelEvent(event);
  // The window zooms all views together.
  event->ignore();
}

bool CodeView::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QsciScintilla::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const long offset = send(SCI_CHARPOSITIONFROMPOINTCLOSE, help->x(), help->y());
  Q_EMIT hovered(lineAtRow(help->y() / textHeight(0)), offset >= 0 ? std::optional<std::size_t>(offset) : std::nullopt,
                 help->globalPos());
  return true;
}

} // namespace crosslane::ui
