#pragma once

#include "core/project/project_survey.h"
#include "core/project/recovery_file.h"
#include "core/project/text_search.h"
#include "core/workbench/linked_cursor.h"

#include <QFileSystemWatcher>

#include <set>

namespace crosslane {

/// A document with what goes with it for as long as it is open.
struct OpenDocument : LiveDocument {
  OpenDocument(const Workbench& workbench, LanguageClient& language, SourceFile file, DocumentSettings settings,
               const Path& recoveryFolder)
      : LiveDocument(workbench, language, std::move(file), std::move(settings)), recovery(recoveryFolder, *this) {}

  /// Takes what the project says now. What was chosen in the panes stays, unless the project has changed just that.
  void adopt(DocumentSettings fresh);

  DocumentSettings fromProject = settings();
  LinkedCursor cursor{*this};
  RecoveryFile recovery;
};

/// One window's project and open documents, kept in step with the disk.
class Workspace : public QObject {
  Q_OBJECT

public:
  /// `dataFolder` gets unsaved work and the examples. `flags` are the command line's, and add to each project's.
  Workspace(QSettings& settings, Path dataFolder, CompileFlags flags = {});
  ~Workspace() override;

  UserRecords& records() { return records_; }
  const Workbench& workbench() const { return tools_->workbench; }
  LanguageClient& language() { return tools_->language; }
  /// Empty until they have been looked for.
  const std::vector<DeviceChoice>& devices() const { return devices_; }
  const Path& dataFolder() const { return dataFolder_; }
  Path examplesFolder() const { return dataFolder_ / "examples"; }

  /// Null while only single files are open.
  const Project* project() const { return project_ ? &*project_ : nullptr; }
  /// Closes every document, saved or not. The project's own compilers are used only where the user has agreed.
  void setProject(std::optional<Project> project);
  /// The open project if it holds the file, else the file's own. Throws Error.
  Project projectOf(const Path& file) const;
  /// Writes the project file, and applies it to the open documents. Throws Error.
  void saveProject(const Project& project);
  /// With no reason, the finding counts again. Throws Error.
  void dismiss(const DocumentProblem& finding, const std::optional<std::string>& reason);

  /// What applyFix() would do, as a button's title. Empty where it has no fix.
  std::string describeFix(const DocumentProblem& problem) const;
  /// Adds the include folder that a compiler lacks, or edits the finding's file, which it opens if need be. Throws
  /// Error where the text has changed since the finding.
  void applyFix(const DocumentProblem& finding);

  ProjectSurvey& survey() { return tools_->survey; }
  /// Throws Error for generators that the user has not agreed to.
  void startErrand(ProjectSurvey::Errand errand);
  FileState stateOf(const Path& file) const;
  /// Of all that a verdict on the file rests on. 0 while it is being ported, or where it is neither open nor surveyed.
  std::size_t fingerprintOf(const Path& file) const;
  /// The project's files and the open ones.
  std::vector<Path> files() const;
  /// Edits the open files, and saves the others. Throws Error.
  void replaceInFiles(const std::vector<Path>& files, const SearchQuery& query);

  /// Makes it the current one. Throws Error.
  OpenDocument& open(const Path& file);
  /// Opens the files that a crash left unsaved: those of the project, or with none open, all. Throws Error.
  void recoverWork();
  /// Drops unsaved work.
  void close(OpenDocument& document);
  const std::vector<std::unique_ptr<OpenDocument>>& documents() const { return documents_; }
  OpenDocument* find(const Path& file) const;
  OpenDocument* current() const { return current_; }
  void setCurrent(OpenDocument* document);

  /// Looks for changes that other programs have made.
  void checkDiskSoon() { settling_.start(); }

Q_SIGNALS:
  void projectChanged();
  void opened(crosslane::OpenDocument& document);
  void closing(crosslane::OpenDocument& document);
  /// Another document is current, or the current one has changed.
  void currentChanged();
  /// Of the current document.
  void cursorMoved(const QObject* pane);
  void stateChanged(const crosslane::Path& file);
  /// Something that happened by itself, and that the user should know.
  void noticed(const std::string& message);
  void failed(const crosslane::Failure& failure);

private:
  struct Tools {
    Tools(Toolchain toolchain, UserRecords& records) : workbench(std::move(toolchain)), survey(workbench, records) {}

    Workbench workbench;
    LanguageClient language{workbench.toolchain()};
    ProjectSurvey survey;
    BackgroundTask deviceQuery;
  };

  DocumentSettings settingsFor(const Path& file) const;
  /// The project's folder that holds the header which a compiler did not find. Empty where there is none.
  Path missingIncludeFolder(const DocumentProblem& problem) const;
  void applyProject(const Project& project);
  void noteChange(OpenDocument& document);
  void rebuildAfter(const Path& changed);
  void checkDisk();
  void watchFiles();
  Path recoveryFolder() const { return dataFolder_ / "recovery"; }

  UserRecords records_;
  const Path dataFolder_;
  const CompileFlags flags_;
  std::optional<Project> project_;
  /// The project's.
  std::shared_ptr<IncludeIndex> includes_;
  std::unique_ptr<Tools> tools_;
  std::vector<std::unique_ptr<OpenDocument>> documents_;
  std::vector<DeviceChoice> devices_;
  OpenDocument* current_ = nullptr;
  QFileSystemWatcher watcher_;
  /// A program that rewrites a file is given time to finish.
  QTimer settling_;
  std::set<Path> changedFiles_;
};

} // namespace crosslane
