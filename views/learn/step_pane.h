#pragma once

#include "core/project/workspace.h"
#include "views/learn/wave_view.h"
#include "views/widgets/pane.h"
#include "views/widgets/status_badge.h"

#include <QCheckBox>
#include <QSpinBox>

namespace crosslane::ui {

/// Steps through a kernel of the current document on the simulator, PTX beside AMDGCN.
class StepPane : public Pane {
  Q_OBJECT

public:
  using Move = void (Stepper::*)(Stepper::Direction);

  StepPane(const Appearance& appearance, Workspace& workspace);

  /// Records the document's chosen kernel, or its first. With a difference, it opens at the store of that value.
  void start(std::optional<Difference> difference = {});
  bool isRecording() const { return recorder_.isRunning(); }
  void stop();
  bool isReady() const { return session_ && !sides_->isHidden(); }
  /// Moves both sides, or only the one that was last clicked.
  void move(Move how, Stepper::Direction direction);
  /// At the caret of the side that has the focus.
  void toggleBreakpoint();
  /// On both sides, for a line of the original or of the port.
  void toggleBreakpoint(Side side, int line);
  WaveView& wave(Side side) const { return *waves_[static_cast<int>(side)]; }
  /// Adds a button for an action of the window's.
  void addButton(QAction& action, const QString& label);

Q_SIGNALS:
  /// The one that holds the kernel.
  void fileWanted(const crosslane::Path& file);

private:
  struct Recording {
    std::shared_ptr<const StepSession> session;
    std::array<std::shared_ptr<const Trace>, 2> traces;
  };

  static Recording record(std::shared_ptr<const StepSession> session, const WaveChoice& choice,
                          const std::stop_token& stop);
  void begin(const std::string& kernel, std::optional<Difference> difference);
  void chooseWave();
  void take(const Outcome<Recording>& outcome);
  void takeBreakpoints();
  void showLine();
  void showStatus();

  Workspace& workspace_;
  std::shared_ptr<const StepSession> session_;
  Side lead_ = Side::Source;
  QComboBox* kernel_ = makeChoice("Kernel");
  QSpinBox* block_;
  QSpinBox* warp_;
  QComboBox* type_ = makeChoice("How values are shown");
  QCheckBox* together_ = new QCheckBox("Both sides");
  QWidget* buttons_ = makeRow({});
  StatusBadge* badge_;
  std::array<WaveView*, 2> waves_;
  QWidget* sides_;
  QLabel* notice_;
  BackgroundTask recorder_;
};

} // namespace crosslane::ui
