#pragma once

#include "views/panes/findings_pane.h"
#include "views/panes/kernel_pane.h"
#include "views/panes/listing_pane.h"
#include "views/panes/project_pane.h"
#include "views/panes/search_pane.h"
#include "views/run/verify_pane.h"

#include <QDockWidget>
#include <QMainWindow>

namespace crosslane::ui {

/// The panes around the editors, and the ways to lay them out.
class Docks {
public:
  enum class Layout { Overview, Porting, Assembly, Profiling };

  Docks(QMainWindow& window, const Appearance& appearance, Workspace& workspace);

  void apply(Layout layout);
  /// Opens the pane, and brings it to the front.
  void reveal(Pane& pane);
  /// The panes that made room for it come back.
  void close(Pane& pane);
  /// Brings back all panes that made room for others, so that a stored layout has them.
  void returnBorrowedRoom();
  bool hasBorrowedRoom() const { return !displaced_.empty() || !setAside_.empty(); }
  /// May be null.
  Pane* focused() const;
  void add(Pane& pane, const Appearance& appearance);
  /// These reveal a pane that no layout has: at the right, or in place of all below the editors until it is closed.
  void placeBeside(Pane& pane);
  void spreadBelow(Pane& pane, int heightPercent = 62);
  /// After the window was resized, which Qt would take out of the editors alone.
  void keepShareOfHeight(int formerHeight);
  const std::vector<Pane*>& all() const { return all_; }
  ListingPane& listing(View view) const { return *listings_[static_cast<int>(view)]; }

  ProjectPane* const project;
  KernelPane* const kernels;
  FindingsPane* const findings;
  VerifyPane* const verify;
  SearchPane* const search;
  /// RunTools adds it.
  Pane* profile = nullptr;

private:
  /// Panes that share one place as tabs, the first in front, and their part of the area.
  struct Group {
    std::vector<Pane*> panes;
    int weight = 1;
  };

  bool isRoomy() const { return window_.width() >= 1700; }
  QList<QDockWidget*> shownIn(Qt::DockWidgetArea area) const;
  void arrange(const std::vector<Group>& side, const std::vector<Group>& bottom, int bottomPercent);
  void fill(Qt::DockWidgetArea area, const std::vector<Group>& groups, int thickness);

  QMainWindow& window_;
  std::vector<ListingPane*> listings_;
  std::vector<Pane*> all_;
  /// Those that spreadBelow() has hidden.
  QList<QDockWidget*> displaced_;
  /// Those that placeBeside() has.
  QList<QDockWidget*> setAside_;
};

} // namespace crosslane::ui
