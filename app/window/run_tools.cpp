#include "app/window/run_tools.h"

#include "app/window/learn_tools.h"
#include "app/window/menus.h"
#include "app/window/run_files.h"
#include "core/base/paths.h"
#include "views/run/activity_bar.h"
#include "views/run/heat_gutter.h"
#include "views/run/launch_dialog.h"
#include "views/run/options_dialog.h"

#include <QDesktopServices>
#include <QFileDialog>
#include <QStatusBar>

namespace crosslane::ui {
namespace {

constexpr int resultsPercent = 44;

/// From the file's own up to the project's.
std::vector<Path> foldersAround(const Workspace& workspace, const Path& file) {
  std::vector<Path> folders{file.parent_path()};
  const Project project = workspace.projectOf(file);
  while (folders.back() != project.root && project.contains(folders.back()))
    folders.push_back(folders.back().parent_path());
  return folders;
}

} // namespace

RunTools::RunTools(MainWindow& window, QSettings& settings)
    : QObject(&window), devices(new DevicePicker(window.workspace(), settings)),
      results(new ResultsPane(window.appearance(), window.workspace())),
      profile(new ProfilePane(window.appearance(), window.workspace())), window_(window), settings_(settings) {
  window.statusBar()->insertPermanentWidget(0, new ActivityBar(window.workspace()));
  addRunActions();
  addViewActions();
  addRunFileActions(window, *this);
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
  stepper_ = window_.learn().step;
  for (const auto& [name, icon] :
       {std::pair{"Table of Verdicts", "list"}, {"Buffers", "buffers"}, {"Step to the Difference", "step"}})
    docks.verify->addButton(window_.commands()[name], window_.appearance().icon({icon, Tone::Text}));
}

RunSession* RunTools::session() const { return RunSession::of(window_.workspace().current()); }

void RunTools::adopt(OpenDocument& document) {
  Workspace& workspace = window_.workspace();
  auto* added = new RunSession(workspace, document, loadRunChoices(settings_, document.path()));
  connect(added, &RunSession::changed, this, [&workspace, &document] {
    if (workspace.current() == &document) Q_EMIT workspace.currentChanged();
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
    stepper_->stop();
    if (session() != nullptr) session()->stop();
  };
  const auto isBusy = [this, &workspace] {
    return (session() != nullptr && session()->isBusy()) || workspace.survey().hasErrand() ||
           (stepper_ != nullptr && stepper_->isRecording());
  };
  window_.commands().add(runMenu, {{"&Verify", "F5", [this] { verify({}); }, verifies},
                                   {"&Run", "Ctrl+Return", [this] { run(session()->sides().back()); }, runs},
                                   {"Run &Original", "Ctrl+Shift+Return", [this] { run(Side::Source); }, verifies},
                                   {"Run &Executable…", "", [this] { runExecutable(); }, runs},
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

void RunTools::showResults(QWidget* page) {
  window_.docks().spreadBelow(*results, resultsPercent);
  results->showPage(page);
}

void RunTools::showProfile() {
  if (profile->parentWidget()->isHidden()) window_.docks().apply(Docks::Layout::Profiling);
  window_.docks().reveal(*profile);
}

void RunTools::run(Side side) {
  again_ = [this, side] { run(side); };
  showResults(results->output);
  session()->run(side);
}

void RunTools::runExecutable() {
  const QString file = QFileDialog::getOpenFileName(&window_, "Run a Built CUDA or HIP Program",
                                                    toQt(session()->worker().workingFolder.native()));
  if (file.isEmpty()) return;
  showResults(results->output);
  session()->runExecutable(file.toStdString());
}

void RunTools::verify(const RunSession::VerifyFiles& files) {
  again_ = [this, files] { verify(files); };
  window_.docks().reveal(*window_.docks().verify);
  session()->verify(files);
}

void RunTools::startProfile() {
  again_ = [this] { startProfile(); };
  showProfile();
  const Path& opened = session()->baseline().file;
  if (const Path file = opened.empty() ? baselineFileFor(session()->document().path()) : opened;
      std::filesystem::exists(file))
    window_.commands().guard([&] { session()->setBaseline(readBaseline(file)); });
  session()->profile();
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
  if (const std::optional<RunChoices> choices = askForRunChoices(window_, session()->choices(), document.kernelNames(),
                                                                 foldersAround(window_.workspace(), document.path())))
    choose(*choices);
}

void RunTools::choose(const RunChoices& choices) {
  storeRunChoices(settings_, session()->document().path(), choices);
  for (const auto& document : window_.workspace().documents())
    RunSession::of(document.get())->setChoices(loadRunChoices(settings_, document->path()));
}

void RunTools::offerFolderAsProgram() {
  const Path file = session()->document().path();
  const std::vector<Path> folders = foldersAround(window_.workspace(), file);
  const auto isSibling = [&](const Path& other) {
    return other != file && other.parent_path() == folders.front() && kindOf(other) == kindOf(file);
  };
  const Path folder = std::ranges::any_of(window_.workspace().files(), isSibling) ? folders.front() : folders.back();
  const auto take = [this, file, folder, again = again_] {
    window_.opener().open(file);
    RunChoices choices = session()->choices();
    choices.programFolder = folder;
    choices.otherFiles.clear();
    choose(choices);
    again();
  };
  window_.banner().tell(
      {"note", Tone::Accent},
      toQt(file.filename().native()) +
          " is only part of a program. Take all the sources below its folder, or name the others in Run Options.",
      "Take " + toQt(folder.filename().native()).replace('&', "&&") + " as One Program", take);
}

void RunTools::tellOfEnd(const RunSession& ended, const std::optional<Failure>& failure, const Path& written) {
  using enum RunSession::Activity;
  const QString wrote = "Wrote " + toQt(written.native());
  if (failure && failure->cause.starts_with("the program does not link") && &ended == session() &&
      ended.activity() != Export && ended.choices().programFolder.empty())
    offerFolderAsProgram();
  else if (failure && (ended.activity() == Export || ended.activity() == Report))
    window_.banner().tell(*failure);
  else if (ended.activity() == Export)
    window_.banner().tell(
        {"note", Tone::Accent},
        wrote + ". Copy it to a machine with a GPU, run `sh run.sh` in it, and copy it back for Import Job.");
  else if (written.extension() == ".html")
    window_.banner().tell({"note", Tone::Accent}, wrote + '.', "Open",
                          [written] { QDesktopServices::openUrl(QUrl::fromLocalFile(toQt(written.native()))); });
  else if (!written.empty())
    window_.statusBar()->showMessage(wrote, 15'000);
  if (&ended == session() && ended.activity() == Run && ended.ran().value && ended.ran().value->wentWell &&
      !ended.ran().value->buffers.empty())
    results->showPage(results->buffers);
}

void RunTools::showHeat() {
  const DocumentPage* page = window_.tabs().page();
  if (page == nullptr || session() == nullptr || &page->document() != window_.workspace().current()) return;
  const OpenDocument& document = page->document();
  const auto shown = [this](Side side) { return showsHeat_ ? session()->currentProfile(side) : nullptr; };
  for (const Side side : {Side::Source, Side::Port})
    if (const SideView* view = page->view(side))
      HeatGutter::of(view->editor()).showLines(shown(side), profiledFileName(document, side), profile->measure());
  for (const View view : {View::Ptx, View::Sass, View::Amdgcn}) {
    const LiveListing* listing = document.listing(view);
    const Side side = listing != nullptr ? listing->side() : Side::Source;
    HeatGutter::of(window_.docks().listing(view).text())
        .showInstructions(listing != nullptr ? shown(side) : nullptr, profiledFileName(document, side),
                          profile->measure());
  }
}

} // namespace crosslane::ui
