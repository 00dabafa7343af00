#include "views/run/verdict_table.h"

#include "core/session/measures.h"
#include "views/learn/notice.h"
#include "views/run/verify_pane.h"

namespace crosslane::ui {
namespace {

ResultTable::Cell countCell(std::uint64_t count) {
  return {toQt(formatReading(Reading::Unit::Count, count)), count == 0 ? Tone::Muted : Tone::Text};
}

ResultTable::Cell runCell(const KernelRun& run) {
  if (run.milliseconds) return {toQt(formatReading(Reading::Unit::Milliseconds, *run.milliseconds))};
  if (!run.coverage) return {};
  return {QString("%1 of %2 instr.").arg(run.coverage->executed).arg(run.coverage->instructions),
          run.coverage->neverRan.empty() ? Tone::Text : Tone::Warning};
}

} // namespace

VerdictTable::VerdictTable(const Appearance& appearance)
    : table_(new ResultTable(appearance, "Kernels and verdicts")), notice_(makeNotice()) {
  fillWith(*this, {table_, notice_, detail_}, table_)->setStretch(1, 1);
  setFocusProxy(table_);
  connect(table_, &ResultTable::chosen, this, [this](int row) {
    showDetail();
    Q_EMIT chosen(report_->kernels[row].kernel);
  });
  connect(table_, &QTreeView::activated, this,
          [this](const QModelIndex& index) { Q_EMIT opened(report_->kernels[index.row()].kernel); });
}

void VerdictTable::show(const Live<VerifyReport>& report) {
  const bool isStale = report.status == LiveStatus::Stale;
  const bool isNew = std::exchange(report_, report.value) != report.value;
  std::vector<ResultTable::Row> rows;
  if (report_)
    for (const KernelVerdict& kernel : report_->kernels) {
      const Symbol symbol = isStale ? Symbol{"stale"} : symbolOf(kernel.verdict);
      const FloatErrors& floats = kernel.floats;
      rows.push_back({{isStale ? "stale" : verdictWords(kernel), symbol.tone, symbol},
                      {toQt(kernel.kernel)},
                      countCell(kernel.launches),
                      // Whole programs do not count them.
                      kernel.valuesWritten == 0 ? ResultTable::Cell() : countCell(kernel.valuesWritten),
                      countCell(kernel.difference ? kernel.difference->count : 0),
                      floats.count == 0 ? ResultTable::Cell{"none", Tone::Muted}
                                        : ResultTable::Cell{QString("up to %1 ULP").arg(floats.maxUlps)},
                      runCell(kernel.original),
                      runCell(kernel.port)});
    }
  table_->setTable({{"Verdict", false},
                    {"Kernel", false, true},
                    {"Launches"},
                    {"Values written"},
                    {"Not accepted"},
                    {"Rounding"},
                    {"Original ran"},
                    {"Port ran"}},
                   std::move(rows));
  showNotice(*notice_, *table_,
             report_                                ? ""
             : report.failure                       ? describe(*report.failure)
             : report.status == LiveStatus::Pending ? "Verifying…"
                                                    : "Verify (F5) gives a verdict on each kernel.");
  if (isNew && report_)
    table_->setCurrentRow(std::ranges::find(report_->kernels, report_->verdict, &KernelVerdict::verdict) -
                          report_->kernels.begin());
  showDetail();
}

void VerdictTable::showDetail() {
  const int row = table_->currentRow();
  if (!report_) return detail_->setText({});
  detail_->setText(row >= 0 ? explainVerdict(report_->kernels[row]) : sentence(report_->summary),
                   sentence(report_->method).replace('\n', ' '));
}

} // namespace crosslane::ui
