#include "app/window/run_files.h"

#include "app/window/menus.h"

#include <QFileDialog>
#include <QStatusBar>

namespace crosslane::ui {
namespace {

/// Beside the current file by default. Empty where the user cancels.
Path askWhereToSave(MainWindow& window, const QString& title, const std::string& suffix, bool replaces) {
  const Path usual = Path(window.workspace().current()->path()).replace_extension(suffix);
  QFileDialog dialog(&window, title, toQt(usual.native()), '*' + toQt(usual.extension().native()));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setOption(QFileDialog::DontConfirmOverwrite, !replaces);
  dialog.setDefaultSuffix(toQt(usual.extension().native()));
  if (dialog.exec() != QDialog::Accepted) return {};
  Path chosen = dialog.selectedFiles().front().toStdString();
  // So that a slip of the hand replaces no source file.
  if (replaces && chosen.extension() != usual.extension())
    throw Error(chosen.string() + " is not named as a report",
                "Give a name that ends in " + usual.extension().string() + '.');
  return chosen;
}

QString currentFolder(const MainWindow& window) {
  return toQt(window.workspace().current()->path().parent_path().native());
}

void saveBaselineAs(MainWindow& window, RunSession& session) {
  const Path file = askWhereToSave(window, "Save Baseline", ".baseline.json", false);
  if (file.empty()) return;
  std::vector<const ProfileReport*> reports;
  for (const Side side : session.sides())
    if (const auto report = session.currentProfile(side)) reports.push_back(report.get());
  session.setBaseline(saveBaseline(file, reports));
  window.statusBar()->showMessage("Wrote " + toQt(file.native()), 8000);
}

void addBaselineActions(MainWindow& window, RunTools& tools) {
  const auto open = [&] {
    const QString file =
        QFileDialog::getOpenFileName(&window, "Compare with Baseline", currentFolder(window), "*.json");
    if (file.isEmpty()) return;
    tools.session()->setBaseline(readBaseline(file.toStdString()));
    tools.showProfile();
  };
  const auto hasProfile = [&tools] {
    const RunSession* session = tools.session();
    return session != nullptr && (session->currentProfile(Side::Source) || session->currentProfile(Side::Port));
  };
  window.commands().add(runMenu, {{"Save Baseline…", "", [&] { saveBaselineAs(window, *tools.session()); }, hasProfile},
                                  {"Compare with Baseline…", "", open, withDocument(window, canRun)}});
}

} // namespace

void addRunFileActions(MainWindow& window, RunTools& tools) {
  using Files = RunSession::VerifyFiles;
  addBaselineActions(window, tools);
  const auto verifies = withDocument(window, canVerify);
  const auto writing = [&](const QString& name, const char* suffix, Path Files::* which) {
    const auto write = [&window, &tools, name, suffix, which] {
      Files files;
      files.*which = askWhereToSave(window, name, suffix, which != &Files::savedLaunch);
      if (!(files.*which).empty()) tools.verify(files);
    };
    return Actions::Spec{name + "…", "", write, verifies};
  };
  const auto exportJob = [&] {
    if (const Path job = askWhereToSave(window, "Export Job to a New Folder", ".job", false); !job.empty())
      tools.session()->exportJob(job);
  };
  const auto importJob = [&] {
    const QString job = QFileDialog::getExistingDirectory(&window, "Import a Job That Has Run", currentFolder(window));
    if (!job.isEmpty()) tools.verify({.importedJob = job.toStdString()});
  };
  window.commands().add(runMenu, {writing("Export HTML Report", ".report.html", &Files::html),
                                  writing("Export JUnit Report", ".junit.xml", &Files::junit),
                                  writing("Export Launch That Differs", ".saved.launch.json", &Files::savedLaunch),
                                  {"Export Job…", "", exportJob, verifies},
                                  {"Import Job…", "", importJob, verifies}});
}

} // namespace crosslane::ui
