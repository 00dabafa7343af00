#include "views/widgets/repaint_queue.h"

#include <QPointer>
#include <QTimer>
#include <QWidget>

namespace crosslane::ui {
namespace {

/// Each window has one.
class RepaintQueue : public QTimer {
public:
  static RepaintQueue& of(QWidget& window) {
    constexpr const char* name = "repaintQueue";
    if (auto* known = window.findChild<QTimer*>(name, Qt::FindDirectChildrenOnly))
      return static_cast<RepaintQueue&>(*known);
    auto* queue = new RepaintQueue;
    queue->setParent(&window);
    queue->setObjectName(name);
    return *queue;
  }

  void add(QWidget& widget) {
    if (!waiting_.contains(&widget)) waiting_.append(&widget);
    if (!isActive()) start();
  }

private:
  void timerEvent(QTimerEvent* /*event*/) override {
    if (const QPointer<QWidget> next = waiting_.takeFirst()) next->update();
    if (waiting_.isEmpty()) stop();
  }

  QList<QPointer<QWidget>> waiting_;
};

} // namespace

void repaintInTurn(QWidget& widget) {
  if (widget.isVisible()) RepaintQueue::of(*widget.window()).add(widget);
}

} // namespace crosslane::ui
