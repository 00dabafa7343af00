#include "app/window/run_tools.h"

#include "app/window/learn_tools.h"
#include "app/window/menus.h"
#include "core/base/paths.h"
#include "views/run/activity_bar.h"
#include "views/run/heat_gutter.h"
#include "views/run/launch_dialog.h"
#include "views/run/options_dialog.h"

#include <QFileDialog>
#include <QStatusBar>

namespace crosslane::ui {
namespace {

constexpr const char* runMenu = "&Run";
constexpr int resultsPercent = 44;

bool canVerify(const OpenDocument& document) { return isVerifiable(document.kind()); }
bool canRun(const OpenDocument& document) { return canVerify(document) || document.kind() == FileKind::Hip; }

std::shared_ptr<const ProfileReport> currentProfile(const RunSession* session, Side side) {
  return session != nullptr && session->profileOf(side).status == LiveStatus::Current ? session->profileOf(side).value
                                                                                      : nullptr;
}

} // namespace

RunTools::RunTools(MainWindow& window, QSettings& settings)
    : QObject(&window), devices(new DevicePicker(window.workspace(), settings)),
      results(new ResultsPane(window.appearance(), window.workspace())),
      profile(new ProfilePane(window.appearance(), window.workspace())), window_(window), settings_(settings) {
  window.statusBar()->insertPermanentWidget(0, new ActivityBar(window.workspace()));
  addRunActions();
  addViewActions();
  addFileActions();
  connect(&window.workspace(), &Workspace::opened, this, &RunTools::adopt);
  connect(&window.workspace(), &Workspace::currentChanged, this, &RunTools::showHeat);
  connect(profile, &ProfilePane::measureChanged, this, &RunTools::showHeat);
  connect(results->buffers, &BufferView::stepWanted, this,
          [this](const Difference& difference) { window_.learn().startStepping(difference); });
}

void RunTools::addPanes() {
  Docks& docks = window_.docks();
  for (Pane* pane : std::initializer_list<Pane*>{results, profile}) docks.add(*pane, window_.appearance());
  docks.profile = profile;
  for (const auto& [name, icon] :
       {std::pair{"Table of Verdicts", "list"}, {"Buffers", "buffers"}, {"Step to the Difference", "step"}})
    docks.verify->addButton(window_.commands()[name], window_.appearance().icon({icon, Tone::Text}));
}

RunSession* RunTools::session() const { return RunSession::of(window_.workspace().current()); }

void RunTools::adopt(OpenDocument& document) {
  Workspace& workspace = window_.workspace();
  auto* added = new RunSession(workspace.workbench().toolchain(), document, loadRunChoices(settings_, document.path()));
  connect(added, &RunSession::changed, this, [&workspace, &document] {
    if (workspace.current() == &document) Q_EMIT workspace.currentChanged();
  });
  connect(&document, &LiveDocument::filesChanged, this, [&workspace, &document] {
    for (const auto& other : workspace.documents())
      for (const std::string& name : RunSession::of(other.get())->choices().otherFiles)
        if ((other->path().parent_path() / name).lexically_normal() == document.path())
          other->verification().markStale();
  });
  connect(added, &RunSession::finished, this,
          [this, added](const std::optional<Failure>& failure, const Path& written) {
            tellOfEnd(*added, failure, written);
          });
}

void RunTools::addRunActions() {
  Workspace& workspace = window_.workspace();
  const auto runs = withDocument(window_, canRun);
  const auto verifies = withDocument(window_, canVerify);
  const auto stop = [this, &workspace] {
    workspace.survey().cancel();
    if (session() != nullptr) session()->stop();
  };
  const auto isBusy = [this, &workspace] {
    return (session() != nullptr && session()->isBusy()) || workspace.survey().hasErrand();
  };
  window_.commands().add(runMenu, {{"&Verify", "F5", [this] { verify({}); }, verifies},
                                   {"&Run", "Ctrl+Return", [this] { run(session()->sides().back()); }, runs},
                                   {"Run &Original", "Ctrl+Shift+Return", [this] { run(Side::Source); }, verifies},
                                   {"&Profile", "Ctrl+Shift+F5", [this] { startProfile(); }, runs},
                                   {"&Stop", "Shift+F5", stop, isBusy}});
  window_.commands().add(runMenu, {{"&Launch Arguments…", "Ctrl+L", [this] { editLaunches(); }, verifies},
                                   {"Run Op&tions…", "Ctrl+Shift+A", [this] { editOptions(); }, runs},
                                   {"Other &Device…", "", [this] { devices->askForDevice(); }, runs}});
}

void RunTools::addViewActions() {
  const auto showing = [this](QWidget* page) {
    return [this, page] {
      showResults(page);
      page->setFocus();
    };
  };
  const auto showBuffers = [this, showing] {
    if (session() != nullptr) results->buffers->chooseKernel(session()->document().kernel());
    showing(results->buffers)();
  };
  const auto focusProfile = [this] {
    showProfile();
    profile->setFocus();
  };
  const auto toggleHeat = [this] {
    showsHeat_ = !showsHeat_;
    showHeat();
  };
  window_.commands().add(runMenu, {{"O&utput", "Ctrl+J", showing(results->output)},
                                   {"Table of Verdicts", "", showing(results->verdicts)},
                                   {"&Buffers", "Ctrl+Shift+B", showBuffers},
                                   {"Profile Pane", "", focusProfile},
                                   {"Show or Hide &Heat Gutters", "", toggleHeat}});
}

void RunTools::addFileActions() {
  using Files = RunSession::VerifyFiles;
  const auto verifies = withDocument(window_, canVerify);
  const auto folder = [this] { return toQt(session()->document().path().parent_path().native()); };
  const auto writing = [this, verifies](const QString& name, const char* suffix, Path Files::* which) {
    const auto write = [this, name, suffix, which] {
      Files files;
      files.*which = askWhereToSave(name, suffix, which != &Files::savedLaunch);
      if (!(files.*which).empty()) verify(files);
    };
    return Actions::Spec{name + "…", "", write, verifies};
  };
  const auto exportJob = [this] {
    if (const Path job = askWhereToSave("Export Job to a New Folder", ".job", false); !job.empty())
      session()->exportJob(job);
  };
  const auto importJob = [this, folder] {
    const QString job = QFileDialog::getExistingDirectory(&window_, "Import a Job That Has Run", folder());
    if (!job.isEmpty()) verify({.importedJob = job.toStdString()});
  };
  const auto openBaseline = [this, folder] {
    const QString file = QFileDialog::getOpenFileName(&window_, "Compare with Baseline", folder(), "*.json");
    if (file.isEmpty()) return;
    session()->setBaseline(readBaseline(file.toStdString()));
    showProfile();
  };
  const auto hasProfile = [this] {
    return currentProfile(session(), Side::Source) || currentProfile(session(), Side::Port);
  };
  window_.commands().add(runMenu, {{"Save Baseline…", "", [this] { saveBaselineAs(); }, hasProfile},
                                   {"Compare with Baseline…", "", openBaseline, withDocument(window_, canRun)}});
  window_.commands().add(runMenu, {writing("Export HTML Report", ".report.html", &Files::html),
                                   writing("Export JUnit Report", ".junit.xml", &Files::junit),
                                   writing("Export Launch That Differs", ".saved.launch.json", &Files::savedLaunch),
                                   {"Export Job…", "", exportJob, verifies},
                                   {"Import Job…", "", importJob, verifies}});
}

Path RunTools::askWhereToSave(const QString& title, const std::string& suffix, bool replaces) const {
  const Path usual = Path(session()->document().path()).replace_extension(suffix);
  QFileDialog dialog(&window_, title, toQt(usual.native()), '*' + toQt(usual.extension().native()));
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

void RunTools::showResults(QWidget* page) {
  window_.docks().spreadBelow(*results, resultsPercent);
  results->showPage(page);
}

void RunTools::showProfile() {
  if (profile->parentWidget()->isHidden()) window_.docks().apply(Docks::Layout::Profiling);
  window_.docks().reveal(*profile);
}

void RunTools::run(Side side) {
  showResults(results->output);
  session()->run(side);
}

void RunTools::verify(const RunSession::VerifyFiles& files) {
  window_.docks().reveal(*window_.docks().verify);
  session()->verify(files);
}

void RunTools::startProfile() {
  showProfile();
  const Path& opened = session()->baseline().file;
  if (const Path file = opened.empty() ? baselineFileFor(session()->document().path()) : opened;
      std::filesystem::exists(file))
    window_.commands().guard([&] { session()->setBaseline(readBaseline(file)); });
  session()->profile();
}

void RunTools::saveBaselineAs() {
  const Path file = askWhereToSave("Save Baseline", ".baseline.json", false);
  if (file.empty()) return;
  std::vector<const ProfileReport*> reports;
  for (const Side side : session()->sides())
    if (const auto report = currentProfile(session(), side)) reports.push_back(report.get());
  session()->setBaseline(saveBaseline(file, reports));
  window_.statusBar()->showMessage("Wrote " + toQt(file.native()), 8000);
}

void RunTools::editLaunches() {
  LiveDocument& document = session()->document();
  const Path file = session()->launchFile();
  if (const OpenDocument* open = window_.workspace().find(file); open != nullptr && open->isModified())
    throw Error(file.filename().string() + " has unsaved edits in its tab", "Save or close that first.");
  requireInside(file, document.settings().portOptions.root);
  LaunchDialog dialog(window_, window_.appearance(), session()->worker(), document.requestFor(Side::Source), file,
                      document.kernel());
  if (dialog.exec() != QDialog::Accepted) return;
  document.verification().markStale();
  window_.statusBar()->showMessage("Wrote " + toQt(file.native()), 8000);
}

void RunTools::editOptions() {
  const LiveDocument& document = session()->document();
  if (const std::optional<RunChoices> choices =
          askForRunChoices(window_, session()->choices(), document.kernelNames())) {
    storeRunChoices(settings_, document.path(), *choices);
    session()->setChoices(*choices);
  }
}

void RunTools::tellOfEnd(const RunSession& ended, const std::optional<Failure>& failure, const Path& written) {
  const bool isExport = ended.activity() == RunSession::Activity::Export;
  if (isExport && failure) window_.banner().tell(*failure);
  if (isExport && !failure)
    window_.banner().tell(
        {"note", Tone::Accent},
        "Wrote " + toQt(written.native()) +
            ". Copy it to a machine with a GPU, run `sh run.sh` in it, and copy it back for Import Job.");
  else if (!written.empty())
    window_.statusBar()->showMessage("Wrote " + toQt(written.native()), 15'000);
  if (&ended == session() && ended.activity() == RunSession::Activity::Run && ended.ran().value &&
      ended.ran().value->wentWell && !ended.ran().value->buffers.empty())
    results->showPage(results->buffers);
}

void RunTools::showHeat() {
  const DocumentPage* page = window_.tabs().page();
  if (page == nullptr || &page->document() != window_.workspace().current()) return;
  const OpenDocument& document = page->document();
  const RunSession* source = showsHeat_ ? session() : nullptr;
  for (const Side side : {Side::Source, Side::Port})
    if (const SideView* view = page->view(side))
      HeatGutter::of(view->editor())
          .showLines(currentProfile(source, side), profiledFileName(document, side), profile->measure());
  for (const View view : {View::Ptx, View::Amdgcn}) {
    const LiveListing* listing = document.listing(view);
    HeatGutter::of(window_.docks().listing(view).text())
        .showInstructions(listing != nullptr ? currentProfile(source, listing->side()) : nullptr, profile->measure());
  }
}

} // namespace crosslane::ui
