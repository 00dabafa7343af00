#include "views/run/verify_pane.h"

#include "core/run/report_formats.h"
#include "core/session/run_session.h"

#include <QAction>

namespace crosslane::ui {

Symbol symbolOf(Verdict verdict) {
  switch (verdict) {
  case Verdict::Agree: return {"agree", Tone::Good};
  case Verdict::Differ: return {"error", Tone::Error};
  case Verdict::NotShown: break;
  }
  return {"unknown", Tone::Warning};
}

QString verdictWords(const KernelVerdict& kernel) {
  return toQt(verdictName(kernel.verdict)) + (kernel.caveats.empty() ? "" : ", with caveats");
}

QString explainVerdict(const KernelVerdict& kernel) {
  QStringList lines{sentence(kernel.detail)};
  for (const std::string& store : describeStores(kernel)) lines.append(sentence(store));
  for (const std::string& caveat : kernel.caveats) lines.append(sentence(caveat));
  return lines.join('\n');
}

VerifyPane::VerifyPane(const Appearance& appearance, Workspace& workspace)
    : Pane("Verify"), workspace_(workspace), badge_(new StatusBadge(appearance)),
      list_(new EntryList(appearance, "Verdicts", EntryList::Lines::One)) {
  header()->add(buttons_);
  header()->add(badge_);
  summary_->setContentsMargins(11, 8, 11, 2);
  fillWith(*this, {summary_, list_, detail_}, list_);
  setFocusProxy(list_);
  connect(list_, &EntryList::chosen, this, [this](int row) {
    showDetail();
    if (const std::string& kernel = shown_->kernels[row].kernel;
        std::ranges::count(workspace_.current()->kernelNames(), kernel) != 0)
      workspace_.current()->cursor.chooseKernel(kernel);
  });
  connect(&workspace, &Workspace::currentChanged, this, &VerifyPane::refresh);
  refresh();
}

void VerifyPane::addButton(QAction& action, const QIcon& icon) {
  auto* button = new QToolButton;
  action.setIcon(icon);
  button->setDefaultAction(&action);
  button->setAccessibleName(action.objectName());
  buttons_->layout()->addWidget(button);
}

void VerifyPane::refresh() {
  const OpenDocument* document = workspace_.current();
  const Live<VerifyReport> report = document != nullptr ? document->verification().report() : Live<VerifyReport>();
  const bool isStale = report.status == LiveStatus::Stale;
  const bool isNew = std::exchange(shown_, report.value) != report.value;
  if (report.status == LiveStatus::Current)
    badge_->set(symbolOf(shown_->verdict), toQt(verdictName(shown_->verdict)));
  else if (report.status == LiveStatus::Pending)
    badge_->set({"busy"}, "running");
  else
    badge_->set(report.status, {}, report.failure);

  summary_->setVisible(shown_ || report.failure);
  summary_->setText(isStale  ? "Changed since it was verified. Verify again."
                    : shown_ ? sentence(shown_->summary) + (RunSession::of(document)->choices().weakensVerdict()
                                                                ? ", as far as Run Options allow"
                                                                : "")
                             : "It could not be verified.");
  list_->setPlaceholder(report.status == LiveStatus::Pending ? sentence(RunSession::of(document)->step()) + "…"
                        : report.status == LiveStatus::Idle
                            ? "Verify (F5) runs the original and the port, and compares their results."
                            : "");
  std::vector<Entry> entries;
  if (shown_)
    for (const KernelVerdict& result : shown_->kernels)
      entries.push_back({isStale ? Symbol{"stale"} : symbolOf(result.verdict), toQt(result.kernel),
                         isStale ? "" : verdictWords(result)});
  list_->setEntries(std::move(entries));
  if (isNew && shown_) {
    const auto worst = std::ranges::find(shown_->kernels, shown_->verdict, &KernelVerdict::verdict);
    list_->setCurrentRow(shown_->verdict == Verdict::Agree ? -1 : worst - shown_->kernels.begin());
  }
  report.failure ? detail_->setText(describe(*report.failure)) : showDetail();
}

void VerifyPane::showDetail() {
  if (!shown_) return detail_->setText({});
  const int row = list_->currentRow();
  detail_->setText(row >= 0 ? explainVerdict(shown_->kernels[row]) : "", sentence(shown_->method));
}

} // namespace crosslane::ui
