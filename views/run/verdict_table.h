#pragma once

#include "core/run/report.h"
#include "core/workbench/live.h"
#include "views/run/result_table.h"
#include "views/widgets/detail_box.h"

namespace crosslane::ui {

/// All that Verify found, a row for each kernel, above the current one's details.
class VerdictTable : public QWidget {
  Q_OBJECT

public:
  explicit VerdictTable(const Appearance& appearance);

  void show(const Live<VerifyReport>& report);

Q_SIGNALS:
  void chosen(const std::string& kernel);
  /// By Return or a double click.
  void opened(const std::string& kernel);

private:
  void showDetail();

  std::shared_ptr<const VerifyReport> report_;
  ResultTable* table_;
  DetailBox* detail_ = new DetailBox;
  QLabel* notice_;
};

} // namespace crosslane::ui
