#include "views/style/appearance.h"

#include "core/source/resource.h"

#include <QApplication>
#include <QFontDatabase>
#include <QIconEngine>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPainter>
#include <QPixmapCache>
#include <QProxyStyle>
#include <QSvgRenderer>

#include <clocale>

namespace crosslane::ui {
namespace {

/// In the order of Tone.
constexpr std::array toneNames{"window",   "paper",     "raised", "border",  "text",  "muted", "accent",
                               "onAccent", "selection", "good",   "warning", "error", "edited"};

/// Fusion, without the line that it draws beside tabs and the stock icons that it puts on dialogs' buttons.
class FlatStyle : public QProxyStyle {
public:
  FlatStyle() : QProxyStyle("Fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    if (element != PE_FrameTabBarBase) QProxyStyle::drawPrimitive(element, option, painter, widget);
  }

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* data) const override {
    return hint == SH_DialogButtonBox_ButtonsHaveIcons ? 0 : QProxyStyle::styleHint(hint, option, widget, data);
  }
};

class ThemedIcon : public QIconEngine {
public:
  ThemedIcon(const Appearance& appearance, Symbol symbol) : appearance_(appearance), symbol_(std::move(symbol)) {}

  QIconEngine* clone() const override { return new ThemedIcon(appearance_, symbol_); }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
    painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override {
    const QColor color =
        mode == QIcon::Disabled ? appearance_.color(Tone::Muted, 120) : appearance_.color(symbol_.tone);
    const QString key = symbol_.icon + color.name(QColor::HexArgb) + QString::number(size.width());
    QPixmap result;
    if (QPixmapCache::find(key, &result)) return result;
    result = QPixmap(size);
    result.fill(Qt::transparent);
    QPainter painter(&result);
    QSvgRenderer(":/crosslane/icons/" + symbol_.icon + ".svg").render(&painter);
    painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
    painter.fillRect(result.rect(), color);
    painter.end();
    QPixmapCache::insert(key, result);
    return result;
  }

private:
  const Appearance& appearance_;
  Symbol symbol_;
};

} // namespace

Appearance::Appearance(const Preferences& preferences) : preferences_(preferences) {
  // QApplication has taken the user's locale, and numbers here are written as in code.
  std::setlocale(LC_NUMERIC, "C");
  QLocale::setDefault(QLocale::c());
  syntaxes_.addCustomSearchPath(":/crosslane");
  QApplication::setStyle(new FlatStyle);
  if (QFontDatabase::hasFamily("Inter")) QApplication::setFont(QFont("Inter", QApplication::font().pointSize()));
  loadTheme();
}

void Appearance::setPreferences(const Preferences& preferences) {
  if (preferences == preferences_) return;
  if (std::exchange(preferences_, preferences).dark != preferences.dark) loadTheme();
  Q_EMIT changed();
}

QColor Appearance::color(Tone tone, int alpha) const {
  QColor result = colors_[static_cast<int>(tone)];
  result.setAlpha(alpha);
  return result;
}

QColor Appearance::linkColor(int line, int alpha) const {
  QColor result = links_[line % links_.size()];
  result.setAlpha(alpha);
  return result;
}

QIcon Appearance::icon(const Symbol& symbol) const {
  return symbol.icon.isEmpty() ? QIcon() : QIcon(new ThemedIcon(*this, symbol));
}

QFont Appearance::codeFont() const {
  QFont font = QFontDatabase::hasFamily(preferences_.fontFamily) ? QFont(preferences_.fontFamily)
                                                                 : QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setPointSize(std::clamp(preferences_.fontSize, smallestFont, largestFont));
  return font;
}

void Appearance::loadTheme() {
  syntaxTheme_ = syntaxes_.theme(preferences_.dark ? "Crosslane Dark" : "Crosslane Light");
  const std::string file = syntaxTheme_.filePath().section('/', -1).toStdString();
  const QJsonObject theme = QJsonDocument::fromJson(readResource("themes/" + file).c_str()).object();
  colors_.clear();
  links_.clear();
  for (const char* name : toneNames) colors_.append(QColor(theme["interface"][name].toString()));
  for (const auto& link : theme["links"].toArray()) links_.append(QColor(link.toString()));
  styleApplication();
}

void Appearance::styleApplication() const {
  QPalette palette(color(Tone::Raised), color(Tone::Window));
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::HighlightedText, QPalette::ToolTipText}) {
    palette.setColor(role, color(Tone::Text));
    palette.setColor(QPalette::Disabled, role, color(Tone::Muted));
  }
  palette.setColor(QPalette::Base, color(Tone::Paper));
  palette.setColor(QPalette::AlternateBase, color(Tone::Window));
  palette.setColor(QPalette::ToolTipBase, color(Tone::Raised));
  palette.setColor(QPalette::Highlight, color(Tone::Selection));
  palette.setColor(QPalette::PlaceholderText, color(Tone::Muted));
  palette.setColor(QPalette::Link, color(Tone::Accent));
  QApplication::setPalette(palette);

  QString sheet = QString::fromStdString(readResource("themes/widgets.qss"));
  for (std::size_t i = 0; i < toneNames.size(); ++i) sheet.replace(QString("@") + toneNames[i], colors_[i].name());
  // Qt would replace one sheet with another by styling each widget once for each of its ancestors.
  qApp->setStyleSheet({});
  qApp->setStyleSheet(sheet);
}

} // namespace crosslane::ui
