#pragma once

#include "core/project/workspace.h"

#include <QVariantMap>

namespace crosslane::ui {

class MainWindow;

/// Opens and closes files and projects, and asks the user wherever work could be lost or a command could run.
class Opener {
public:
  Opener(MainWindow& window, QSettings& settings);

  void start(const Path& path);
  /// A file, or whatever names a project. What goes wrong shows in the banner.
  void open(const Path& path);
  void openExample(const Path& file);
  void close(OpenDocument& document);
  /// Null closes the project. Returns false where the user cancels. Throws Error.
  bool switchTo(const std::optional<Project>& project);
  /// Has the user save or drop what is unsaved, in one document or in all. Returns false where they cancel.
  bool settleUnsavedWork(OpenDocument* only = nullptr);
  /// For work on the files on disk: has the user save what is unsaved. Returns false where they cancel.
  bool saveFirst();
  void rememberOpenFiles();

  /// Asks first, unless the user has agreed to these very commands. Throws Error.
  void runProjectCommands();
  /// Opens the project again, for settings that count only then. Throws Error.
  void reopenProject();

  /// Throws Error.
  void showPlace(const Path& file, Side side, int line, int column);
  void showDefinition(OpenDocument& document, Side side, const LanguageItem& place);
  /// To where the last definition was asked for.
  void goBack();

private:
  struct Session {
    QStringList files;
    QString current;
    /// Where the caret was, by file.
    QVariantMap lines;
  };

  struct Place {
    Path file;
    Side side = Side::Source;
    int line = 0;
  };

  /// The first answer saves.
  bool askToSave(OpenDocument* only, const QString& why, const QStringList& answers);
  void openFile(const Path& file);
  void openFirstSource();
  Session lastSession() const;
  void reopenFiles(const Session& session);
  void tellOfRecovery();

  MainWindow& window_;
  Workspace& workspace_;
  QSettings& settings_;
  std::vector<Place> departures_;
  bool wantsFirstSource_ = false;
};

} // namespace crosslane::ui
