#include "core/project/workspace.h"

#include "core/workbench/include_index.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace crosslane {
namespace {

constexpr std::size_t mostWatchedFiles = 2000;

std::optional<FileFacts> factsOf(const LiveDocument& document) {
  const LivePort* port = document.port();
  if (port != nullptr && port->translation().status != LiveStatus::Current) return std::nullopt;
  FileFacts facts;
  if (port != nullptr)
    facts = factsOf(*port->comparison(), port->onDisk() ? &port->onDisk()->base : nullptr, document.settings());
  facts.isUnsaved = document.isModified();
  if (const LiveListing* listing = document.listing(View::Amdgcn)) {
    const Live<Listing>& result = listing->result();
    if (result.status == LiveStatus::Current) facts.compiles = true;
    if (result.failure && !result.failure->diagnostics.empty()) facts.compiles = false;
  }
  return facts;
}

std::string describe(DiskChange change, const Path& file) {
  const std::string name = file.filename();
  if (change == DiskChange::Removed) return name + " or its port was removed from disk. Save to write it again.";
  if (change == DiskChange::Merged) return name + " changed on disk, and was merged with your unsaved edits.";
  return name + " changed on disk, and was reloaded.";
}

} // namespace

void OpenDocument::adopt(DocumentSettings fresh) {
  const auto choices = [](auto& each) {
    return std::array{&each.portOptions.cudaArchitecture, &each.hipArchitecture, &each.on, &each.against};
  };
  const DocumentSettings before = std::exchange(fromProject, fresh);
  for (std::size_t i = 0; i < choices(fresh).size(); ++i)
    if (*choices(fresh)[i] == *choices(before)[i]) *choices(fresh)[i] = *choices(settings())[i];
  setSettings(std::move(fresh));
}

Workspace::Workspace(QSettings& settings, Path dataFolder, CompileFlags flags)
    : records_(settings), dataFolder_(std::move(dataFolder)), flags_(std::move(flags)) {
  settling_.setSingleShot(true);
  settling_.setInterval(std::chrono::milliseconds(200));
  settling_.callOnTimeout(this, &Workspace::checkDisk);
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, &settling_, qOverload<>(&QTimer::start));
  connect(&watcher_, &QFileSystemWatcher::fileChanged, this, [this](const QString& file) {
    changedFiles_.insert(file.toStdString());
    settling_.start();
  });
  setProject(std::nullopt);
}

Workspace::~Workspace() = default;

void Workspace::setProject(std::optional<Project> project) {
  const Project allowed = records_.allowedPartOf(project.value_or(Project()));
  auto tools = std::make_unique<Tools>(
      discoverToolchain(allowed.resolve(allowed.settings.cudaFolder), allowed.resolve(allowed.settings.rocmFolder)),
      records_);
  while (!documents_.empty()) close(*documents_.back());
  project_ = std::move(project);
  includes_ = project_ ? project_->makeIncludeIndex() : nullptr;
  tools_ = std::move(tools);
  connect(&survey(), &ProjectSurvey::fileChecked, this, &Workspace::stateChanged);
  connect(&survey(), &ProjectSurvey::filesChanged, this, [this] {
    watchFiles();
    for (const auto& document : documents_) document->portAgain();
    Q_EMIT projectChanged();
  });
  connect(&survey(), &ProjectSurvey::progressed, this, &Workspace::noticed);
  connect(&survey(), &ProjectSurvey::finished, this, [this](const Outcome<std::string>& outcome) {
    if (outcome.failure)
      Q_EMIT failed(*outcome.failure);
    else
      settling_.start();
    Q_EMIT noticed(outcome.value ? *outcome.value : "");
    Q_EMIT currentChanged();
  });
  connect(&language(), &LanguageClient::crashed, this,
          [this] { Q_EMIT noticed("libclang stopped, and will start again. Your text is untouched."); });
  tools_->deviceQuery.start<std::vector<DeviceChoice>>(
      [&workbench = workbench()](std::stop_token stop) { return availableDevices(workbench, std::move(stop)); },
      [this](const Outcome<std::vector<DeviceChoice>>& outcome) {
        // Verify fails for the same cause, and reports it.
        if (outcome.value) devices_ = *outcome.value;
        Q_EMIT currentChanged();
      });
  if (project_) records_.addRecentPath(project_->root);
  settling_.start();
  Q_EMIT projectChanged();
}

Project Workspace::projectOf(const Path& file) const {
  return project_ && project_->contains(file) ? *project_ : Project::around(file);
}

DocumentSettings Workspace::settingsFor(const Path& file) const {
  DocumentSettings settings = records_.allowedPartOf(projectOf(file)).settingsFor(file);
  settings.portOptions.flags = withMoreFlags(settings.portOptions.flags, flags_);
  if (project_ && project_->contains(file)) settings.includes = includes_;
  return settings;
}

void Workspace::saveProject(const Project& project) {
  writeProjectFile(project.file(), project.settings);
  applyProject(project);
}

void Workspace::applyProject(const Project& project) {
  if (project_ && project_->root == project.root) {
    project_ = project;
    includes_ = project.makeIncludeIndex();
  }
  for (const auto& document : documents_)
    if (project.contains(document->path())) document->adopt(settingsFor(document->path()));
  settling_.start();
  Q_EMIT projectChanged();
}

void Workspace::dismiss(const DocumentProblem& finding, const std::optional<std::string>& reason) {
  Project project = projectOf(current_->path());
  const Path file = project.relative(finding.file);
  std::erase_if(project.settings.dismissals, [&](const Dismissal& each) {
    return each.file == file && each.id == finding.findingId && each.code == finding.code;
  });
  if (reason) project.settings.dismissals.push_back({file, finding.findingId, finding.code, *reason});
  saveProject(project);
}

Path Workspace::missingIncludeFolder(const DocumentProblem& problem) const {
  static const QRegularExpression message("^'(.+)' file not found|^(.+): No such file or directory");
  const QRegularExpressionMatch match = message.match(QString::fromStdString(problem.message));
  if (!match.hasMatch()) return {};
  const std::string ending = '/' + match.captured(match.lastCapturedIndex()).toStdString();
  for (const Path& file : tools_->survey.files())
    if (file.native().ends_with(ending))
      return project_->relative(file.native().substr(0, file.native().size() - ending.size()));
  return {};
}

std::string Workspace::describeFix(const DocumentProblem& problem) const {
  if (problem.automaticFix) return problem.automaticFix->title;
  const Path folder = missingIncludeFolder(problem);
  return folder.empty() ? "" : "Look for headers in " + folder.string();
}

void Workspace::applyFix(const DocumentProblem& finding) {
  if (!finding.automaticFix) {
    Project project = *project_;
    project.settings.includeFolders.push_back(missingIncludeFolder(finding));
    return saveProject(project);
  }
  const bool isCurrent = current_->port()->translation().status == LiveStatus::Current;
  FileBuffer& file = open(finding.file).source();
  // A header was ported as it is on disk.
  if (!isCurrent || (!finding.side && file.isModified()))
    throw Error(finding.file.filename().string() + " has changed since that finding was made",
                "Save it, and try again.");
  std::vector<Edit> edits = finding.automaticFix->edits;
  sortEdits(edits);
  file.edit(applyEdits(file.text(), {0, file.text().size()}, edits));
}

void Workspace::startErrand(ProjectSurvey::Errand errand) {
  if (errand == ProjectSurvey::Errand::Generate && !records_.mayRunCommands(*project_))
    throw Error("the project's commands have not been allowed", "Read them, and allow them.");
  survey().start(records_.allowedPartOf(*project_), includes_, errand);
  if (errand != ProjectSurvey::Errand::None) Q_EMIT currentChanged();
}

FileState Workspace::stateOf(const Path& file) const {
  const OpenDocument* document = find(file);
  const FileFacts surveyed = tools_->survey.facts(file);
  FileFacts facts = (document != nullptr ? factsOf(*document) : std::nullopt).value_or(surveyed);
  if (!facts.compiles && facts.fingerprint == surveyed.fingerprint) facts.compiles = surveyed.compiles;
  return crosslane::stateOf(facts, records_.verification(file));
}

std::size_t Workspace::fingerprintOf(const Path& file) const {
  const OpenDocument* document = find(file);
  if (document == nullptr) return tools_->survey.facts(file).fingerprint;
  if (document->port() == nullptr) return std::hash<std::string>()(document->source().text());
  return factsOf(*document).value_or(FileFacts()).fingerprint;
}

std::vector<Path> Workspace::files() const {
  std::vector<Path> all = tools_->survey.files();
  for (const auto& document : documents_)
    if (std::ranges::count(all, document->path()) == 0) all.push_back(document->path());
  return all;
}

void Workspace::replaceInFiles(const std::vector<Path>& files, const SearchQuery& query) {
  for (const Path& file : files) {
    if (OpenDocument* document = find(file)) {
      document->source().edit(replaceAllMatches(document->source().text(), query));
    } else {
      SourceFile source = loadSource(file);
      source.text = replaceAllMatches(source.text, query);
      saveSource(source);
    }
  }
}

OpenDocument& Workspace::open(const Path& given) {
  const Path file = std::filesystem::weakly_canonical(std::filesystem::absolute(given));
  OpenDocument* document = find(file);
  if (document == nullptr) {
    const bool isOnlyUnsaved =
        !QFileInfo(file).exists() && std::ranges::count(RecoveryFile::abandonedFiles(recoveryFolder()), file) != 0;
    SourceFile source = isOnlyUnsaved ? SourceFile{file, "", languageOf(kindOf(file))} : loadSource(file);
    document = documents_
                   .emplace_back(std::make_unique<OpenDocument>(workbench(), language(), std::move(source),
                                                                settingsFor(file), recoveryFolder()))
                   .get();
    connect(document, &LiveDocument::changed, this, [this, document] { noteChange(*document); });
    connect(document, &LiveDocument::filesChanged, this, [this, file] { rebuildAfter(file); });
    connect(&document->recovery, &RecoveryFile::failed, this, &Workspace::failed);
    connect(&document->cursor, &LinkedCursor::moved, this, &Workspace::cursorMoved);
    records_.addRecentPath(file);
    watchFiles();
    Q_EMIT opened(*document);
  }
  setCurrent(document);
  return *document;
}

void Workspace::recoverWork() {
  for (const Path& file : RecoveryFile::abandonedFiles(recoveryFolder()))
    if (!project_ || project_->contains(file)) open(file);
}

void Workspace::close(OpenDocument& document) {
  const auto place = std::ranges::find(documents_, &document, &std::unique_ptr<OpenDocument>::get);
  const std::unique_ptr<OpenDocument> leaving = std::move(*place);
  documents_.erase(place);
  if (current_ == &document) setCurrent(documents_.empty() ? nullptr : documents_.back().get());
  Q_EMIT closing(document);
  Q_EMIT stateChanged(document.path());
  settling_.start();
}

OpenDocument* Workspace::find(const Path& file) const {
  for (const auto& document : documents_)
    if (document->path() == file) return document.get();
  return nullptr;
}

void Workspace::setCurrent(OpenDocument* document) {
  if (current_ == document) return;
  if (OpenDocument* before = std::exchange(current_, document))
    for (const View view : allViews) before->setShown(view, false);
  Q_EMIT currentChanged();
}

void Workspace::noteChange(OpenDocument& document) {
  Q_EMIT stateChanged(document.path());
  if (&document == current_) Q_EMIT currentChanged();
}

void Workspace::rebuildAfter(const Path& changed) {
  settling_.start();
  const bool mayBeIncluded = kindOf(changed) == FileKind::Header || kindOf(changed) == FileKind::Text;
  for (const auto& document : documents_) {
    document->settings().includes->invalidate();
    if (document->path() == changed) continue;
    const Translation* translation =
        document->port() != nullptr ? document->port()->translation().value.get() : nullptr;
    if (mayBeIncluded || (translation != nullptr && std::ranges::count(translation->port.sources, changed) != 0))
      document->rebuild();
    else if (kindOf(changed) == FileKind::Cuda)
      document->portAgain();
  }
}

void Workspace::checkDisk() {
  const auto guarded = [this](const std::function<void()>& step) {
    if (const std::optional<Failure> failure = failureOf(step)) Q_EMIT failed(*failure);
  };
  for (const auto& document : documents_)
    guarded([&] {
      if (const DiskChange change = document->takeDiskChanges(); change != DiskChange::None)
        Q_EMIT noticed(describe(change, document->path()));
    });
  for (const Path& file : std::exchange(changedFiles_, {})) {
    if (project_ && file == project_->file())
      guarded([this] { applyProject(Project::open(project_->root)); });
    else if (find(file) == nullptr)
      rebuildAfter(file);
  }
  watchFiles();
  if (project_ && !survey().hasErrand()) startErrand(ProjectSurvey::Errand::None);
}

// A file that was replaced is no longer watched, so this runs after each change.
void Workspace::watchFiles() {
  std::set<Path> wanted;
  for (const auto& document : documents_) {
    wanted.insert({document->path(), document->path().parent_path()});
    const LivePort* port = document->port();
    if (port == nullptr) continue;
    wanted.insert({port->path(), port->path().parent_path()});
    if (port->translation().value)
      wanted.insert(port->translation().value->port.sources.begin(), port->translation().value->port.sources.end());
  }
  if (project_) wanted.insert({project_->root, project_->file()});
  for (const Path& file : survey().files())
    if (wanted.size() < mostWatchedFiles) wanted.insert({file, file.parent_path()});
  for (const QString& path : watcher_.files() + watcher_.directories())
    if (wanted.erase(path.toStdString()) == 0) watcher_.removePath(path);
  QStringList added;
  for (const Path& path : wanted)
    if (QFileInfo(path).exists()) added.append(QString::fromStdString(path));
  if (!added.isEmpty()) watcher_.addPaths(added);
}

} // namespace crosslane
