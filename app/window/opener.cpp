#include "app/window/opener.h"

#include "app/window/learn_tools.h"
#include "app/window/main_window.h"
#include "core/listing/open_listing.h"
#include "core/project/examples.h"
#include "views/dialogs/dialogs.h"

#include <QFileInfo>
#include <QSettings>

namespace crosslane::ui {

Opener::Opener(MainWindow& window, QSettings& settings)
    : window_(window), workspace_(window.workspace()), settings_(settings) {
  QObject::connect(&workspace_, &Workspace::projectChanged, &window, [this] { openFirstSource(); });
}

void Opener::start(const Path& path) {
  if (!path.empty()) {
    open(path);
  } else if (!settings_.contains("session/current")) {
    openExample(bundledExamples().front().file);
  } else {
    const Session session = lastSession();
    if (const QString root = settings_.value("session/project").toString(); QFileInfo(root).isDir())
      open(root.toStdString());
    reopenFiles(session);
  }
  OpenDocument* const asked = workspace_.current();
  window_.commands().guard([this] { workspace_.recoverWork(); });
  if (asked != nullptr && !path.empty()) workspace_.setCurrent(asked);
  tellOfRecovery();
  // Kept up to date from here on, so that a crash loses no tab either.
  const auto remember = [this] { rememberOpenFiles(); };
  QObject::connect(&workspace_, &Workspace::opened, &window_, remember, Qt::DirectConnection);
  QObject::connect(&workspace_, &Workspace::closing, &window_, remember, Qt::DirectConnection);
  rememberOpenFiles();
}

void Opener::rememberOpenFiles() {
  QStringList files;
  QVariantMap lines;
  for (const DocumentPage* page : window_.tabs().pages()) {
    files.append(toQt(page->document().path().native()));
    lines[files.back()] = page->sourceLine();
  }
  settings_.setValue("session/lines", lines);
  settings_.setValue("session/project",
                     workspace_.project() != nullptr ? toQt(workspace_.project()->root.native()) : "");
  settings_.setValue("session/files", files);
  settings_.setValue("session/current",
                     workspace_.current() != nullptr ? toQt(workspace_.current()->path().native()) : "");
}

Opener::Session Opener::lastSession() const {
  return {settings_.value("session/files").toStringList(), settings_.value("session/current").toString(),
          settings_.value("session/lines").toMap()};
}

void Opener::reopenFiles(const Session& session) {
  const auto& [files, current, lines] = session;
  for (const QString& file : files + QStringList(current))
    if (QFileInfo(file).isFile())
      window_.commands().guard([&] {
        openFile(file.toStdString());
        if (const int line = lines[file].toInt(); line > 1)
          window_.tabs().page()->view(Side::Source)->editor().goTo(line);
      });
}

void Opener::tellOfRecovery() {
  QStringList names;
  for (const auto& document : workspace_.documents())
    if (document->recovery.takeNews()) names.append(toQt(document->path().filename().native()));
  if (!names.isEmpty())
    window_.banner().tell({"note", Tone::Accent}, "Crosslane did not close in good order. Your unsaved work on " +
                                                      names.join(", ") + " is back.");
}

void Opener::open(const Path& path) {
  window_.commands().guard([&] {
    if (isListingFile(path)) return window_.learn().openListing(path);
    if (Project::isNamedBy(path)) {
      if (switchTo(Project::open(path))) workspace_.recoverWork();
      wantsFirstSource_ = true;
    } else {
      const bool isIdle = workspace_.project() == nullptr && workspace_.documents().empty();
      if (const Project own = workspace_.projectOf(path); isIdle && !own.isSingleFile) switchTo(own);
      openFile(path);
    }
    tellOfRecovery();
  });
}

void Opener::openFile(const Path& file) {
  workspace_.open(file);
  window_.tabs().page()->activeView().setFocus();
}

// A project that has just been opened lists its files a moment later.
void Opener::openFirstSource() {
  const std::vector<Path>& files = workspace_.survey().files();
  if (files.empty() || !std::exchange(wantsFirstSource_, false) || !workspace_.documents().empty()) return;
  const auto first = std::ranges::find_if(
      files, [](const Path& file) { return isVerifiable(kindOf(file)) && QFileInfo(file).isFile(); });
  if (first != files.end()) open(Path(*first));
}

void Opener::openExample(const Path& file) {
  window_.commands().guard([&] {
    unpackExamples(workspace_.examplesFolder());
    if (workspace_.project() == nullptr && workspace_.documents().empty())
      switchTo(Project::open(workspace_.examplesFolder()));
    openFile(workspace_.examplesFolder() / file);
  });
}

void Opener::close(OpenDocument& document) {
  if (settleUnsavedWork(&document)) workspace_.close(document);
}

bool Opener::switchTo(const std::optional<Project>& project) {
  if (!settleUnsavedWork()) return false;
  window_.banner().hide();
  workspace_.setProject(project);
  if (project && !workspace_.records().mayRunCommands(*project))
    window_.banner().tell({"warning", Tone::Warning}, "This project names commands to run. None has run.", "Review…",
                          [this] { window_.commands().guard([this] { runProjectCommands(); }); });
  return true;
}

bool Opener::settleUnsavedWork(OpenDocument* only) { return askToSave(only, "", {"Save", "Discard"}); }

bool Opener::saveFirst() { return askToSave(nullptr, " This command works on the files on disk.", {"Save"}); }

bool Opener::askToSave(OpenDocument* only, const QString& why, const QStringList& answers) {
  std::vector<OpenDocument*> unsaved;
  QStringList names;
  for (const auto& document : workspace_.documents()) {
    if (!document->isModified() || (only != nullptr && only != document.get())) continue;
    unsaved.push_back(document.get());
    names.append(toQt(document->path().filename().native()));
  }
  if (unsaved.empty()) return true;
  const std::optional<int> choice = askToChoose(
      window_, "Save your changes?", "There are unsaved changes to " + names.join(", ") + '.' + why, answers);
  if (choice != 0) return choice.has_value();
  return std::ranges::all_of(
      unsaved, [this](OpenDocument* document) { return window_.commands().guard([&] { document->save(); }); });
}

void Opener::runProjectCommands() {
  if (workspace_.project() == nullptr) return;
  const Project project = *workspace_.project();
  if (!workspace_.records().mayRunCommands(project)) {
    if (!askToChoose(window_, "Let this project run these commands, with your rights?", toQt(project.commands()),
                     {"Allow and Run"}))
      return;
    workspace_.records().allowCommands(project);
    // Compilers and devices are taken when a project opens.
    if (!project.toolsAndDevices().empty()) reopenProject();
  }
  if (!project.settings.generators.empty()) workspace_.startErrand(ProjectSurvey::Errand::Generate);
}

void Opener::reopenProject() {
  rememberOpenFiles();
  const Session session = lastSession();
  if (switchTo(Project(*workspace_.project()))) reopenFiles(session);
}

void Opener::showPlace(const Path& file, Side side, int line, int column) {
  workspace_.open(file);
  SideView& view = *window_.tabs().page()->view(side);
  view.editor().goTo(line, column);
  // The arrow keys go on walking through a list.
  if (qobject_cast<EntryList*>(window_.focusWidget()) == nullptr) view.setFocus();
}

void Opener::showDefinition(OpenDocument& document, Side side, const LanguageItem& place) {
  if (workspace_.current() != &document) return;
  const Place here{document.path(), side, window_.tabs().page()->view(side)->editor().caretLine()};
  const Translation* translation = side == Side::Port ? document.port()->translation().value.get() : nullptr;
  if (translation != nullptr)
    for (const CompanionFile& companion : translation->companions)
      if ((document.path().parent_path() / companion.path).lexically_normal() == place.file)
        return showCode(window_, window_.appearance(), companion, place.line);
  const bool isInPort = translation != nullptr && place.file == translation->port.hip.path;
  showPlace(isInPort ? here.file : place.file, isInPort ? Side::Port : Side::Source, place.line, place.column);
  departures_.push_back(here);
}

void Opener::goBack() {
  if (departures_.empty()) return;
  const Place place = departures_.back();
  departures_.pop_back();
  showPlace(place.file, place.side, place.line, 1);
}

} // namespace crosslane::ui
