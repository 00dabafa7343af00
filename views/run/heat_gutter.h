#pragma once

#include "core/session/measures.h"
#include "core/workbench/background_task.h"
#include "views/editor/code_view.h"

namespace crosslane::ui {

/// A profile's counts beside the lines of an editor or a listing, each as a number over a bar. The view owns it.
class HeatGutter : public QObject {
  Q_OBJECT

public:
  /// Made on first use.
  static HeatGutter& of(CodeView& view);

  /// For an editor of the file with that name. A null report takes the gutter away.
  void showLines(std::shared_ptr<const ProfileReport> report, const std::string& fileName, const HeatMeasure& measure);
  /// For a ListingView, with the listing that it has now. Where the simulator did not run those very instructions, each
  /// gets the bar of its line in the file with that name, and no number.
  void showInstructions(std::shared_ptr<const ProfileReport> report, const std::string& fileName,
                        const HeatMeasure& measure);
  /// None for a line that has no counts.
  std::optional<std::uint64_t> countAt(int line) const;

private:
  explicit HeatGutter(CodeView& view) : QObject(&view), view_(view) {}

  void rescale();
  void paint(QPainter& painter, int line, const QRect& area) const;

  CodeView& view_;
  std::shared_ptr<const ProfileReport> report_;
  std::shared_ptr<const Listing> listing_;
  const HeatMeasure* measure_ = nullptr;
  /// By line, or by index into the listing's lines.
  std::map<int, Work> work_;
  bool isOfSourceLines_ = false;
  std::uint64_t most_ = 0;
  /// Above it, a line stands out. Where all are alike, none does.
  double hot_ = 0;
  BackgroundTask matcher_;
};

} // namespace crosslane::ui
