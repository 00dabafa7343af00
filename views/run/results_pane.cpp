#include "views/run/results_pane.h"

#include "core/session/run_session.h"
#include "views/run/verify_pane.h"

namespace crosslane::ui {

ResultsPane::ResultsPane(const Appearance& appearance, Workspace& workspace)
    : Pane("Results"), output(new OutputView(appearance)), verdicts(new VerdictTable(appearance)),
      buffers(new BufferView(appearance)), workspace_(workspace), pages_(new PageSwitch(*header())),
      badge_(new StatusBadge(appearance)) {
  pages_->add("Output", output);
  pages_->add("Verdicts", verdicts);
  pages_->add("Buffers", buffers);
  header()->add(badge_);
  fillWith(*this, {pages_}, pages_);
  setFocusProxy(pages_);
  connect(verdicts, &VerdictTable::chosen, buffers, &BufferView::chooseKernel);
  connect(verdicts, &VerdictTable::opened, this, [this](const std::string& kernel) {
    buffers->chooseKernel(kernel);
    showPage(buffers);
    buffers->setFocus();
  });
  connect(&workspace, &Workspace::currentChanged, this, &ResultsPane::refresh);
  refresh();
}

void ResultsPane::refresh() {
  const RunSession* session = RunSession::of(workspace_.current());
  const bool isBusy = session != nullptr && session->isBusy();
  output->follow(session != nullptr ? session->log() : nullptr, isBusy);
  const Live<VerifyReport> report =
      session != nullptr ? session->document().verification().report() : Live<VerifyReport>();
  verdicts->show(report);

  const bool showsRun = session != nullptr && session->activity() == RunSession::Activity::Run;
  const Live<RunReport> ran = showsRun ? session->ran() : Live<RunReport>();
  ran.value ? buffers->show(ran.value) : buffers->show(report.value, report.status == LiveStatus::Stale);

  if (isBusy)
    badge_->set({"busy"}, "running");
  else if (ran.status == LiveStatus::Current)
    badge_->set(ran.value->wentWell ? Symbol{"tick"} : Symbol{"error", Tone::Error}, sentence(ran.value->summary),
                sentence(ran.value->summary));
  else if (showsRun)
    badge_->set(ran.status, {}, ran.failure);
  else if (report.status == LiveStatus::Current)
    badge_->set(symbolOf(report.value->verdict), sentence(report.value->summary), sentence(report.value->summary));
  else
    badge_->set(report.status, {}, report.failure);
}

} // namespace crosslane::ui
