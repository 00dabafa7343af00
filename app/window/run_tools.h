#pragma once

#include "core/session/run_session.h"
#include "views/run/device_picker.h"
#include "views/run/profile_pane.h"
#include "views/run/results_pane.h"

namespace crosslane::ui {

class MainWindow;
class StepPane;

inline constexpr const char* runMenu = "&Run";

inline bool canVerify(const OpenDocument& document) { return isVerifiable(document.kind()); }
inline bool canRun(const OpenDocument& document) { return canVerify(document) || document.kind() == FileKind::Hip; }

/// The Run menu, and the panes that show what runs gave. The window owns it.
class RunTools : public QObject {
  Q_OBJECT

public:
  RunTools(MainWindow& window, QSettings& settings);

  /// After the View menu has given its keys to the panes that every layout has.
  void addPanes();

  /// The current document's; null where there is none.
  RunSession* session() const;
  void verify(const RunSession::VerifyFiles& files);
  void showProfile();

  DevicePicker* const devices;
  ResultsPane* const results;
  ProfilePane* const profile;

private:
  void adopt(OpenDocument& document);
  void addRunActions();
  void addViewActions();
  void run(Side side);
  void runExecutable();
  void startProfile();
  void showResults(QWidget* page);
  void editLaunches();
  void editOptions();
  /// For the current file, and all that share them with it.
  void choose(const RunChoices& choices);
  void offerFolderAsProgram();
  void tellOfEnd(const RunSession& ended, const std::optional<Failure>& failure, const Path& written);
  void showHeat();

  MainWindow& window_;
  QSettings& settings_;
  /// Null until addPanes().
  StepPane* stepper_ = nullptr;
  bool showsHeat_ = true;
  /// Starts what was last asked for.
  std::function<void()> again_;
};

} // namespace crosslane::ui
