#include "app/window/main_window.h"

#include "app/window/learn_tools.h"
#include "app/window/menus.h"
#include "app/window/run_tools.h"
#include "app/window/stored_preferences.h"

#include <QApplication>
#include <QCloseEvent>
#include <QMenu>
#include <QMimeData>
#include <QSettings>
#include <QStatusBar>

namespace crosslane::ui {

MainWindow::MainWindow(QSettings& settings, Appearance& appearance, Workspace& workspace)
    : settings_(settings), appearance_(appearance), workspace_(workspace), banner_(new Banner(appearance)),
      tabs_(new DocumentTabs(appearance, workspace)), findBar_(new FindBar(appearance)),
      docks_(*this, appearance, workspace), layout_(*this, docks_, settings), commands_(*this, *banner_),
      opener_(*this, settings) {
  setCentralWidget(new QWidget);
  fillWith(*centralWidget(), {banner_, tabs_, findBar_}, tabs_);
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  setWindowIcon(QIcon(":/crosslane/icons/crosslane.svg"));
  statusBar()->setSizeGripEnabled(false);
  statusBar()->addPermanentWidget(position_);
  for (const auto add : {addFileMenu, addEditMenu, addGoMenu, addPortMenu}) add(*this);
  runs_ = new RunTools(*this, settings);
  for (const auto add : {addViewMenu, addTools}) add(*this);
  learn_ = new LearnTools(*this);
  runs_->addPanes();
  connectPanes();

  connect(&workspace, &Workspace::currentChanged, this, &MainWindow::refresh);
  connect(&workspace, &Workspace::projectChanged, this, &MainWindow::refresh);
  connect(&workspace, &Workspace::failed, banner_, qOverload<const Failure&>(&Banner::tell));
  connect(&workspace, &Workspace::noticed, this,
          [this](const std::string& text) { statusBar()->showMessage(toQt(text), 15'000); });
  connect(&appearance, &Appearance::changed, this, [this] { storePreferences(settings_, appearance_.preferences()); });
  refresh();
}

// The panes are deleted after the members that their signals lead to.
MainWindow::~MainWindow() {
  for (const QObject* child : findChildren<QObject*>()) child->disconnect(this);
  workspace_.disconnect();
}

void MainWindow::connectPanes() {
  const auto go = [this](const Path& file, Side side, int line, int column) {
    commands_.guard([&] { opener_.showPlace(file, side, line, column); });
  };
  connect(docks_.project, &ProjectPane::chosen, this, [this](const Path& file) { opener_.open(file); });
  connect(docks_.search, &SearchPane::chosen, this,
          [go](const SidedMatch& match) { go(match.file, match.side, match.line, match.column); });
  connect(docks_.findings, &FindingsPane::chosen, this, [this, go](const DocumentProblem& problem) {
    if (problem.line != 0)
      go(problem.side ? workspace_.current()->path() : problem.file, problem.side.value_or(Side::Source), problem.line,
         problem.column);
  });
  connect(docks_.findings, &FindingsPane::fileWanted, this, [this](const Path& file) { opener_.open(file); });
  connect(docks_.findings, &FindingsPane::currentChanged, this, [this] { commands_.updateEnabled(); });
  connect(&tabs_->welcome(), &WelcomePage::exampleChosen, this,
          [this](const Path& file) { opener_.openExample(file); });
  connect(&tabs_->welcome(), &WelcomePage::recentChosen, this, [this](const Path& path) { opener_.open(path); });
  connect(tabs_, &DocumentTabs::closeWanted, this, [this](OpenDocument& document) { opener_.close(document); });
  connect(tabs_, &DocumentTabs::pageAdded, this, &MainWindow::connectPage);
}

void MainWindow::connectPage(DocumentPage& page) {
  // Some actions depend on what the page makes of a change.
  connect(&page.document(), &LiveDocument::changed, this, [this] { commands_.updateEnabled(); });
  for (SideView* view : {page.view(Side::Source), page.view(Side::Port)}) {
    if (view == nullptr) continue;
    SourceEditor* editor = &view->editor();
    editor->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(editor, &QWidget::customContextMenuRequested, this,
            [this, editor](QPoint at) { showEditorMenu(*this, *editor, at); });
    connect(editor, &QsciScintilla::cursorPositionChanged, this, &MainWindow::refresh);
    connect(editor, &QsciScintilla::SCN_FOCUSIN, this, &MainWindow::refresh, Qt::QueuedConnection);
    connect(&view->assist(), &CodeAssist::definitionFound, this,
            [this, &page, side = view->side()](const LanguageItem& place) {
              commands_.guard([&] { opener_.showDefinition(page.document(), side, place); });
            });
  }
}

void MainWindow::start(const Path& path) {
  layout_.showWindow();
  opener_.start(path);
}

void MainWindow::refresh() {
  commands_.updateEnabled();
  QStringList title;
  const OpenDocument* document = workspace_.current();
  if (document != nullptr)
    title.append(toQt(document->path().filename().native()) + (document->isModified() ? " •" : ""));
  if (const Project* project = workspace_.project()) title.append(toQt(project->root.filename().native()));
  setWindowTitle((title << "Crosslane").join(" — "));

  if (tabs_->page() == nullptr) return position_->clear();
  const SourceEditor& editor = tabs_->page()->activeView().editor();
  position_->setText(QString("%1    Line %2, column %3    %4")
                         .arg(editor.accessibleName())
                         .arg(editor.caretLine())
                         .arg(editor.send(CodeView::SCI_GETCOLUMN, editor.caret()) + 1)
                         .arg(editor.eolMode() == CodeView::EolWindows ? "CRLF" : "LF"));
}

CodeView* MainWindow::activeView() const {
  if (auto* focused = qobject_cast<CodeView*>(QApplication::focusWidget())) return focused;
  return tabs_->page() != nullptr ? &tabs_->page()->activeView().editor() : nullptr;
}

void MainWindow::zoom(int steps) {
  Preferences preferences = appearance_.preferences();
  preferences.fontSize = std::clamp(preferences.fontSize + steps, Appearance::smallestFont, Appearance::largestFont);
  appearance_.setPreferences(preferences);
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!opener_.settleUnsavedWork()) return event->ignore();
  opener_.rememberOpenFiles();
  docks_.returnBorrowedRoom();
  layout_.store();
}

void MainWindow::resizeEvent(QResizeEvent* event) {
  docks_.keepShareOfHeight(event->oldSize().height());
  QMainWindow::resizeEvent(event);
}

// Not every file system tells of changes.
void MainWindow::changeEvent(QEvent* event) {
  if (event->type() == QEvent::ActivationChange && isActiveWindow()) workspace_.checkDiskSoon();
  QMainWindow::changeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  for (const QUrl& url : event->mimeData()->urls())
    if (url.isLocalFile()) opener_.open(url.toLocalFile().toStdString());
}

void MainWindow::wheelEvent(QWheelEvent* event) {
  if (event->modifiers().testFlag(Qt::ControlModifier) && event->angleDelta().y() != 0)
    zoom(event->angleDelta().y() > 0 ? 1 : -1);
}

} // namespace crosslane::ui
