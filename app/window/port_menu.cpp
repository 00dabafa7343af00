#include "app/window/menus.h"

#include "views/dialogs/dialogs.h"

#include <QStatusBar>

namespace crosslane::ui {
namespace {

void writePort(MainWindow& window) {
  OpenDocument& document = *window.workspace().current();
  document.savePort();
  window.statusBar()->showMessage("Wrote " + toQt(document.port()->path().native()), 8000);
}

/// Errands read the files on disk.
void startErrand(MainWindow& window, ProjectSurvey::Errand errand) {
  if (!window.opener().saveFirst()) return;
  window.workspace().startErrand(errand);
}

void stepThroughFindings(MainWindow& window, int direction) {
  window.docks().reveal(*window.docks().findings);
  window.docks().findings->step(direction);
}

void dismissOrReopen(MainWindow& window) {
  const DocumentProblem finding = *window.docks().findings->current();
  if (finding.dismissal) return window.workspace().dismiss(finding, std::nullopt);
  const QString warning = finding.severity == DocumentProblem::Severity::Error
                              ? "\n\nThis takes it off the list only. The port's #error stays until you edit it away."
                              : "";
  if (const std::optional<QString> reason = askForReason(window, "Dismiss", sentence(finding.message) + warning))
    window.workspace().dismiss(finding, reason->toStdString());
}

void addFindingActions(MainWindow& window) {
  Actions& actions = window.commands();
  FindingsPane& findings = *window.docks().findings;
  actions.add(
      "&Port",
      {{"&Next Finding", "F8", [&] { stepThroughFindings(window, 1); }, withDocument(window)},
       {"&Previous Finding", "Shift+F8", [&] { stepThroughFindings(window, -1); }, withDocument(window)},
       {"Apply &Fix", "Ctrl+.", [&] { window.workspace().applyFix(DocumentProblem(*findings.current())); },
        [&] { return findings.current() != nullptr && !window.workspace().describeFix(*findings.current()).empty(); }},
       {"&Dismiss or Reopen Finding…", "Ctrl+Shift+M", [&] { dismissOrReopen(window); },
        [&] { return findings.current() != nullptr && findings.current()->isFinding(); }}});
  findings.setActions(actions["Apply Fix"], actions["Dismiss or Reopen Finding"]);
}

void addHandEditActions(MainWindow& window) {
  Actions& actions = window.commands();
  const DocumentTabs& tabs = window.tabs();
  const auto hasPort = withDocument(window, [](const OpenDocument& document) { return document.port() != nullptr; });
  actions.add("&Port", {{"Next &Change", "F7", [&] { tabs.page()->goToChange(1); }, hasPort},
                        {"Previous C&hange", "Shift+F7", [&] { tabs.page()->goToChange(-1); }, hasPort},
                        {"&Revert Hunk", "Ctrl+Alt+Z", [&] { tabs.page()->revertHunk(); },
                         [&tabs, hasPort] { return hasPort() && tabs.page()->hunkLine() != 0; }}});
  const auto hasConflict = [&] { return tabs.page() != nullptr && !tabs.page()->conflictPanel().isHidden(); };
  const auto resolving = [&](const QString& text, const QString& keys, ConflictPanel::Choice choice) {
    return Actions::Spec{text, keys, [&tabs, choice] { tabs.page()->conflictPanel().resolve(choice); }, hasConflict};
  };
  actions.add("&Port", {{"Next Conflict", "F9", [&] { tabs.page()->conflictPanel().step(1); }, hasConflict},
                        resolving("Keep &Mine", "Ctrl+Alt+1", ConflictPanel::Choice::Mine),
                        resolving("&Take New", "Ctrl+Alt+2", ConflictPanel::Choice::Theirs),
                        resolving("Keep &Both", "Ctrl+Alt+3", ConflictPanel::Choice::Both)});
}

} // namespace

void addPortMenu(MainWindow& window) {
  using Errand = ProjectSurvey::Errand;
  Actions& actions = window.commands();
  Workspace& workspace = window.workspace();
  const auto isProjectIdle = [&] { return workspace.project() != nullptr && !workspace.survey().hasErrand(); };
  actions.add("&Port",
              {{"&Write Port", "Ctrl+E", [&] { writePort(window); },
                withDocument(window, [](const OpenDocument& document) { return document.port() != nullptr; })},
               {"Port and Compile &Again", "Ctrl+B", [&] { workspace.current()->rebuild(); }, withDocument(window)}});
  addFindingActions(window);
  addHandEditActions(window);
  actions.add(
      "&Port",
      {{"Write All Ports", "Ctrl+Shift+E", [&] { startErrand(window, Errand::WritePorts); }, isProjectIdle},
       {"Verify All", "Ctrl+F5", [&] { startErrand(window, Errand::Verify); }, isProjectIdle},
       {"Run &Generators", "", [&] { window.opener().runProjectCommands(); },
        [&workspace, isProjectIdle] { return isProjectIdle() && !workspace.project()->settings.generators.empty(); }}});
}

} // namespace crosslane::ui
