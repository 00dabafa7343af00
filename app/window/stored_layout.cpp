#include "app/window/stored_layout.h"

#include <QEvent>
#include <QScreen>
#include <QSettings>

namespace crosslane::ui {

StoredLayout::StoredLayout(QMainWindow& window, Docks& docks, QSettings& settings)
    : window_(window), docks_(docks), settings_(settings) {
  pause_.setSingleShot(true);
  pause_.setInterval(std::chrono::milliseconds(500));
  pause_.callOnTimeout(this, &StoredLayout::store);
}

void StoredLayout::showWindow() {
  const QRect room = window_.screen()->availableGeometry();
  if (!window_.restoreGeometry(settings_.value("window/geometry").toByteArray()) ||
      window_.size() != window_.size().boundedTo(room.size())) {
    window_.resize(room.size().boundedTo({1920, 1120}));
    // Only the window manager knows how much of the screen its title bar takes.
    if (window_.height() == room.height()) window_.setWindowState(Qt::WindowMaximized);
  }
  // The panes' sizes were stored for the full size, and would be stretched from a smaller one.
  if (window_.isMaximized()) {
    window_.resize(settings_.value("window/size", room.size()).toSize().boundedTo(room.size()));
    window_.setWindowState(Qt::WindowMaximized);
  }
  docks_.apply(Docks::Layout::Overview);
  window_.show();
  // Sizes hold only in a window that has been laid out. Qt 6.4 can crash where a state is restored twice.
  if (!window_.restoreState(settings_.value("window/panes").toByteArray())) docks_.apply(Docks::Layout::Overview);
  window_.installEventFilter(this);
  for (const Pane* pane : docks_.all()) pane->parentWidget()->installEventFilter(this);
}

void StoredLayout::store() {
  if (!window_.isVisible()) return;
  settings_.setValue("window/geometry", window_.saveGeometry());
  settings_.setValue("window/size", window_.size());
  if (!docks_.hasBorrowedRoom()) settings_.setValue("window/panes", window_.saveState());
}

bool StoredLayout::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (std::ranges::count(std::array{QEvent::Move, QEvent::Resize, QEvent::Show, QEvent::Hide}, event->type()) != 0)
    pause_.start();
  return false;
}

} // namespace crosslane::ui
