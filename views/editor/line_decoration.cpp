#include "views/editor/line_decoration.h"

#include "views/editor/code_view.h"

#include <QPainter>
#include <QPainterPath>

namespace crosslane::ui {
namespace {

constexpr int linkAlpha = 22;
constexpr int selectedAlpha = 62;
constexpr int washAlpha = 30;
constexpr int spanAlpha = 20;

QRect spanRect(const CodeView& view, int line, ByteRange range, const QRect& row) {
  const auto x = [&](std::size_t column) {
    return view.pointAt(view.lineStart(line) + std::min(column, view.lineBytes(line).size())).x();
  };
  return {QPoint(x(range.begin), row.top()), QPoint(x(range.end) - 1, row.bottom())};
}

/// The word at a column, or the line without its indentation.
ByteRange faultyPart(std::string_view text, int column) {
  if (column <= 0 || column > std::ssize(text))
    return {std::min(text.find_first_not_of(" \t"), text.size()), text.size()};
  std::size_t end = column;
  while (end < text.size() && (std::isalnum(static_cast<unsigned char>(text[end])) != 0 || text[end] == '_')) ++end;
  return {static_cast<std::size_t>(column - 1), end};
}

void paintSquiggle(QPainter& painter, const QRect& under, const QColor& color) {
  QPainterPath path(QPointF(under.left(), under.bottom()));
  for (int x = under.left() + 2, step = 1; x <= under.right() + 1; x += 2, ++step)
    path.lineTo(x, under.bottom() - 2 * (step % 2));
  painter.strokePath(path, QPen(color, 1.1));
}

void paintMessage(QPainter& painter, const CodeView& view, int line, const QRect& row,
                  const LineDecoration::Message& message) {
  const QColor color = view.appearance().color(message.symbol.tone);
  const std::string_view text = view.lineBytes(line);
  paintSquiggle(painter, spanRect(view, line, faultyPart(text, message.column), row), color);
  QRect space = row;
  space.setLeft(spanRect(view, line, {0, text.size()}, row).right() + row.height());
  painter.setPen(color);
  painter.drawText(space, Qt::AlignVCenter | Qt::TextSingleLine,
                   painter.fontMetrics().elidedText(message.text, Qt::ElideRight, space.width() - 4));
}

void paintAside(QPainter& painter, const CodeView& view, int line, QRect row, const QString& text) {
  constexpr int column = 46;
  const int character = QFontMetrics(view.appearance().codeFont()).horizontalAdvance('0');
  const QRect code = spanRect(view, line, {0, view.lineBytes(line).size()}, row);
  row.setLeft(std::max(code.right(), code.left() + std::min(column * character, row.width() / 2)) + 2 * character);
  painter.setPen(view.appearance().color(Tone::Muted));
  painter.drawText(row, Qt::AlignVCenter | Qt::TextSingleLine, text);
}

void paintGauge(QPainter& painter, const Appearance& look, QRect row, LineDecoration::Gauge gauge) {
  row.setLeft(row.right() - 3 * row.height());
  painter.fillRect(row, look.color(Tone::Window));
  painter.fillRect(row.adjusted(row.width() - row.width() * gauge.value / std::max(gauge.most, 1), 0, 0, 0),
                   look.color(gauge.value == gauge.most ? Tone::Warning : Tone::Accent, 80));
  painter.setPen(look.color(Tone::Text));
  painter.drawText(row.adjusted(0, 0, -4, 0), Qt::AlignVCenter | Qt::AlignRight, QString::number(gauge.value));
}

} // namespace

void paintDecoration(QPainter& painter, const CodeView& view, int line, const LineDecoration& decoration) {
  const Appearance& look = view.appearance();
  const QRect row = view.rowRect(line);
  const auto linkColor = [&](int alpha) {
    return decoration.link != 0 ? look.linkColor(decoration.link, alpha) : look.color(Tone::Muted, alpha / 2);
  };
  painter.setClipping(false);
  // Smoothed edges would leave seams between rows at fractional scales.
  painter.setRenderHint(QPainter::Antialiasing, false);
  if (decoration.isSelected) painter.fillRect(QRect(0, row.top(), 4, row.height()), look.color(Tone::Text));
  const Symbol& symbol = decoration.message ? decoration.message->symbol : decoration.mark;
  if (!symbol.icon.isEmpty()) look.icon(symbol).paint(&painter, view.markRect(line));

  painter.setClipRect(row);
  // So faint a tint leaves the text sharp, and blending it plainly is many times quicker.
  if (!decoration.wash && !decoration.isSelected && decoration.link != 0 && look.preferences().tintsLinkedLines)
    painter.fillRect(row, linkColor(linkAlpha));
  // These change the paper, and leave the text as sharp as it was.
  painter.setCompositionMode(look.preferences().dark ? QPainter::CompositionMode_Screen
                                                     : QPainter::CompositionMode_Multiply);
  if (decoration.wash)
    painter.fillRect(row, look.color(*decoration.wash, washAlpha));
  else if (decoration.isSelected)
    painter.fillRect(row, linkColor(selectedAlpha));
  if (decoration.link != 0) painter.fillRect(QRect(row.topLeft(), QSize(2, row.height())), linkColor(200));

  painter.setRenderHint(QPainter::Antialiasing);
  for (const LineDecoration::Span& span : decoration.spans) {
    painter.setPen(look.color(span.tone, 110));
    painter.setBrush(look.color(span.tone, spanAlpha));
    const QRectF box = QRectF(spanRect(view, line, span.range, row)).adjusted(-0.5, 1.5, 0.5, -0.5);
    painter.drawRoundedRect(box, 3, 3);
    if (span.isUnderlined) painter.fillRect(box.adjusted(0, box.height() - 2, 0, 0), look.color(span.tone));
  }
  painter.setCompositionMode(QPainter::CompositionMode_SourceOver);
  if (decoration.message) paintMessage(painter, view, line, row, *decoration.message);
  if (!decoration.aside.isEmpty()) paintAside(painter, view, line, row, decoration.aside);
  if (decoration.gauge) paintGauge(painter, look, row, *decoration.gauge);
}

} // namespace crosslane::ui
