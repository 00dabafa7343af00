#pragma once

#include "app/window/docks.h"

#include <QTimer>

class QSettings;

namespace crosslane::ui {

/// Keeps the window's size and panes in the settings as they change, so that a crash loses neither.
class StoredLayout : public QObject {
public:
  StoredLayout(QMainWindow& window, Docks& docks, QSettings& settings);

  /// Shows the window as it was left, or else as large as is useful.
  void showWindow();
  void store();

private:
  bool eventFilter(QObject* watched, QEvent* event) override;

  QMainWindow& window_;
  Docks& docks_;
  QSettings& settings_;
  QTimer pause_;
};

} // namespace crosslane::ui
