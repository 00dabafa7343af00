#pragma once

#include "app/window/actions.h"
#include "app/window/docks.h"
#include "app/window/document_tabs.h"
#include "app/window/opener.h"
#include "app/window/stored_layout.h"

namespace crosslane::ui {

class LearnTools;
class RunTools;

/// Holds the parts of the window and connects them. What the menus do is in menus.h.
class MainWindow : public QMainWindow {
  Q_OBJECT

public:
  MainWindow(QSettings& settings, Appearance& appearance, Workspace& workspace);
  ~MainWindow() override;

  /// Shows the window as it was left, and opens the path. With none it goes on where the user left off or, the first
  /// time, opens an example.
  void start(const Path& path);

  Appearance& appearance() const { return appearance_; }
  Workspace& workspace() const { return workspace_; }
  Banner& banner() const { return *banner_; }
  DocumentTabs& tabs() const { return *tabs_; }
  FindBar& findBar() const { return *findBar_; }
  Docks& docks() { return docks_; }
  Actions& commands() { return commands_; }
  LearnTools& learn() const { return *learn_; }
  RunTools& runs() const { return *runs_; }
  Opener& opener() { return opener_; }

  /// The listing or editor that has the focus, or else the current tab's active editor. May be null.
  CodeView* activeView() const;
  void zoom(int steps);

protected:
  void closeEvent(QCloseEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

private:
  void connectPanes();
  void connectPage(DocumentPage& page);
  void refresh();

  QSettings& settings_;
  Appearance& appearance_;
  Workspace& workspace_;
  Banner* banner_;
  DocumentTabs* tabs_;
  FindBar* findBar_;
  QLabel* position_ = makeLabel();
  Docks docks_;
  StoredLayout layout_;
  Actions commands_;
  Opener opener_;
  LearnTools* learn_ = nullptr;
  RunTools* runs_ = nullptr;
};

} // namespace crosslane::ui
