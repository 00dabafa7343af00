#include "views/panes/search_pane.h"

namespace crosslane::ui {

SearchPane::SearchPane(const Appearance& appearance, Workspace& workspace)
    : Pane("Search"), workspace_(workspace), fields_(this, [this] { search(); }), badge_(new StatusBadge(appearance)),
      list_(new EntryList(appearance, "Matches", EntryList::Lines::Two)) {
  replace_ = makeButton("Replace All…", this, [this] {
    std::vector<Path> files;
    for (const SidedMatch& match : matches_)
      if (match.side == Side::Source && (files.empty() || files.back() != match.file)) files.push_back(match.file);
    Q_EMIT replaceWanted(files, fields_.query());
    search();
  });
  replace_->setEnabled(false);
  header()->add(badge_);
  fillWith(
      *this,
      {makeRow({fields_.text, fields_.matchesCase, fields_.wholeWords, fields_.regularExpression}, "", {6, 6, 6, 0}),
       makeRow({fields_.replacement, replace_}, "", {6, 6, 6, 0}), list_},
      list_);
  setFocusProxy(fields_.text);
  connect(fields_.text, &QLineEdit::returnPressed, this, &SearchPane::search);
  connect(&workspace, &Workspace::projectChanged, this, [this] {
    if (!fields_.text->text().isEmpty()) search();
  });
  connect(list_, &EntryList::chosen, this, [this](int row) { Q_EMIT chosen(matches_[row]); });
}

void SearchPane::search() {
  replace_->setEnabled(false);
  searcher_.start<std::vector<SidedMatch>>(searchOfSourcesAndPorts(workspace_, fields_.query()),
                                           [this](const Outcome<std::vector<SidedMatch>>& outcome) { take(outcome); });
}

void SearchPane::take(const Outcome<std::vector<SidedMatch>>& outcome) {
  matches_ = outcome.value ? *outcome.value : std::vector<SidedMatch>();
  std::vector<Entry> entries;
  entries.reserve(matches_.size());
  for (const SidedMatch& match : matches_)
    entries.push_back(
        {{},
         toQt(match.lineText),
         "",
         toQt(match.name) + ':' + QString::number(match.line) + (match.side == Side::Port ? "  ·  port" : "")});
  list_->setEntries(std::move(entries));
  list_->setPlaceholder(outcome.failure                  ? describe(*outcome.failure)
                        : fields_.text->text().isEmpty() ? ""
                                                         : "No matches.");
  const bool isCut = matches_.size() == mostFileMatches;
  badge_->set(Symbol(), matches_.empty() ? "" : QString(isCut ? "the first %1" : "%1 found").arg(matches_.size()));
  replace_->setEnabled(std::ranges::count(matches_, Side::Source, &SidedMatch::side) != 0 && !isCut);
}

} // namespace crosslane::ui
