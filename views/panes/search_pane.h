#pragma once

#include "core/project/port_search.h"
#include "views/editor/find_bar.h"
#include "views/widgets/entry_list.h"
#include "views/widgets/pane.h"
#include "views/widgets/status_badge.h"

namespace crosslane::ui {

/// Finds in the project's sources and ports, and replaces in the sources, as they stand in their editors.
class SearchPane : public Pane {
  Q_OBJECT

public:
  SearchPane(const Appearance& appearance, Workspace& workspace);

  const SearchFields& fields() const { return fields_; }
  void search();

Q_SIGNALS:
  void chosen(const crosslane::SidedMatch& match);
  void replaceWanted(const std::vector<crosslane::Path>& files, const crosslane::SearchQuery& query);

private:
  void take(const Outcome<std::vector<SidedMatch>>& outcome);

  Workspace& workspace_;
  SearchFields fields_;
  StatusBadge* badge_;
  EntryList* list_;
  QPushButton* replace_;
  std::vector<SidedMatch> matches_;
  BackgroundTask searcher_;
};

} // namespace crosslane::ui
