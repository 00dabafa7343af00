#pragma once

class QWidget;

namespace crosslane::ui {

/// As QWidget::update(), but one such widget is painted in each turn of the event loop, so that keys are heard between.
void repaintInTurn(QWidget& widget);

} // namespace crosslane::ui
