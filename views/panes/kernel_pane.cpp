#include "views/panes/kernel_pane.h"

#include "views/run/verify_pane.h"

namespace crosslane::ui {

KernelPane::KernelPane(const Appearance& appearance, Workspace& workspace)
    : Pane("Kernels"), workspace_(workspace), list_(new EntryList(appearance, "Kernels", EntryList::Lines::One)) {
  fillWith(*this, {list_}, list_);
  setFocusProxy(list_);
  connect(list_, &EntryList::chosen, this, [this](int row) { workspace_.current()->cursor.chooseKernel(names_[row]); });
  connect(&workspace, &Workspace::currentChanged, this, &KernelPane::refresh);
  refresh();
}

void KernelPane::refresh() {
  const OpenDocument* document = workspace_.current();
  names_ = document != nullptr ? document->kernelNames() : std::vector<std::string>();
  // A kernel that was renamed stays listed while it is chosen, so that the way back is there.
  if (document != nullptr && !document->kernel().empty() && std::ranges::count(names_, document->kernel()) == 0)
    names_.push_back(document->kernel());
  const auto isCompiled = [document](View view) {
    return document != nullptr && document->listing(view) != nullptr && document->listing(view)->result().value;
  };
  list_->setPlaceholder(std::ranges::any_of(allViews, isCompiled) ? "This file has no kernel."
                                                                  : "Kernels show here once a listing is there.");
  if (names_.empty()) return list_->setEntries({});

  std::map<std::string, Verdict> verdicts;
  if (const Live<VerifyReport>& report = document->verification().report(); report.status == LiveStatus::Current)
    for (const KernelVerdict& result : report.value->kernels) verdicts[result.kernel] = result.verdict;
  std::vector<Entry> entries{{{"list"}, "All kernels", QString::number(names_.size())}};
  for (const std::string& name : names_)
    entries.push_back({verdicts.contains(name) ? symbolOf(verdicts[name]) : Symbol{"kernel"}, toQt(name)});
  names_.insert(names_.begin(), "");
  list_->setEntries(std::move(entries));
  list_->setCurrentRow(std::ranges::find(names_, document->kernel()) - names_.begin());
}

} // namespace crosslane::ui
