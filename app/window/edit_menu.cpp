#include "app/window/menus.h"

#include "views/dialogs/dialogs.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

namespace crosslane::ui {
namespace {

void replaceInFiles(MainWindow& window, const std::vector<Path>& files, const SearchQuery& query) {
  if (askToChoose(window, "Replace every match in " + counted(std::ssize(files), "file") + '?',
                  "Open files are edited, and that can be undone. The others are saved at once. Ports follow their "
                  "originals; what you wrote in them by hand stays.",
                  {"Replace"}))
    window.commands().guard([&] { window.workspace().replaceInFiles(files, query); });
}

void copy(CodeView& view) {
  if (const auto* label = qobject_cast<QLabel*>(QApplication::focusWidget());
      label != nullptr && label->hasSelectedText())
    QApplication::clipboard()->setText(label->selectedText());
  else
    view.send(CodeView::SCI_COPYALLOWLINE);
}

void findInFiles(MainWindow& window) {
  const CodeView* view = window.activeView();
  window.docks().reveal(*window.docks().search);
  window.docks().search->fields().focusWith(view);
}

} // namespace

void addEditMenu(MainWindow& window) {
  Actions& actions = window.commands();
  const auto hasDocument = withDocument(window);
  const auto inView = [&](const QString& text, const QString& keys, const std::function<void(CodeView&)>& step) {
    return Actions::Spec{text, keys, [&window, step] { step(*window.activeView()); }, hasDocument};
  };
  const auto inEditor = [&](const QString& text, const QString& keys, const std::function<void(SourceEditor&)>& step) {
    return inView(text, keys, [step](CodeView& view) {
      if (auto* editor = qobject_cast<SourceEditor*>(&view)) step(*editor);
    });
  };
  const auto scintilla = [&](const QString& text, const QString& keys, unsigned command) {
    return inEditor(text, keys, [command](SourceEditor& editor) { editor.run(command); });
  };
  const auto assist = [&window]() -> CodeAssist& { return window.tabs().page()->activeView().assist(); };

  actions.add("&Edit", {inEditor("&Undo", "Ctrl+Z", &SourceEditor::undo),
                        inEditor("&Redo", "Ctrl+Shift+Z; Ctrl+Y", &SourceEditor::redo)});
  actions.add("&Edit", {inEditor("Cu&t", "Ctrl+X", &SourceEditor::cut), inView("&Copy", "Ctrl+C", copy),
                        inEditor("&Paste", "Ctrl+V", &SourceEditor::paste),
                        inView("Select &All", "Ctrl+A", [](CodeView& view) { view.selectAll(); })});
  actions.add("&Edit", {inView("&Find…", "Ctrl+F", [&](CodeView& view) { window.findBar().open(view, false); }),
                        inView("R&eplace…", "Ctrl+H", [&](CodeView& view) { window.findBar().open(view, true); }),
                        {"Find &Next", "F3", [&] { window.findBar().step(1); }, hasDocument},
                        {"Find Pre&vious", "Shift+F3", [&] { window.findBar().step(-1); }, hasDocument},
                        {"Find in F&iles…", "Ctrl+Shift+F", [&] { findInFiles(window); }}});
  actions.add("&Edit", {inEditor("Toggle Co&mment", "Ctrl+/", &SourceEditor::toggleComment),
                        scintilla("&Duplicate Line", "Ctrl+Shift+D", CodeView::SCI_SELECTIONDUPLICATE),
                        scintilla("Delete &Line", "Ctrl+Shift+K", CodeView::SCI_LINEDELETE),
                        scintilla("Move Lines Up", "Alt+Up", CodeView::SCI_MOVESELECTEDLINESUP),
                        scintilla("Move Lines Down", "Alt+Down", CodeView::SCI_MOVESELECTEDLINESDOWN)});
  actions.add("&Edit",
              {inEditor("Select Next &Occurrence", "Ctrl+D", &SourceEditor::selectNextOccurrence),
               inEditor("Add Cursor Above", "Ctrl+Alt+Up", [](SourceEditor& editor) { editor.addCaret(-1); }),
               inEditor("Add Cursor Below", "Ctrl+Alt+Down", [](SourceEditor& editor) { editor.addCaret(1); })});
  actions.add("&Edit",
              {{"Complete", "Ctrl+Space", [assist] { assist().complete(); }, hasDocument},
               {"Show &Signature", "Ctrl+Shift+Space", [assist] { assist().showSignature(); }, hasDocument},
               {"E&xplain", "Ctrl+I", [&] { window.tabs().page()->activeView().explainAtCaret(); }, hasDocument}});
  QObject::connect(window.docks().search, &SearchPane::replaceWanted, &window,
                   std::bind_front(replaceInFiles, std::ref(window)));
}

void showEditorMenu(MainWindow& window, SourceEditor& editor, QPoint position) {
  if (!editor.hasSelectedText())
    editor.send(CodeView::SCI_GOTOPOS, editor.send(CodeView::SCI_POSITIONFROMPOINT, position.x(), position.y()));
  window.commands().updateEnabled();
  auto* menu = new QMenu(&window);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  for (const QStringList& group : {QStringList{"Go to Definition", "Explain", "Revert Hunk"},
                                   QStringList{"Cut", "Copy", "Paste", "Toggle Comment"}}) {
    menu->addSeparator();
    for (const QString& name : group) menu->addAction(&window.commands()[name]);
  }
  menu->popup(editor.viewport()->mapToGlobal(position));
}

} // namespace crosslane::ui
