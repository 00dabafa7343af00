#include "views/run/profile_pane.h"

#include "core/session/run_session.h"
#include "views/learn/notice.h"
#include "views/run/profile_tables.h"

#include <QSplitter>

namespace crosslane::ui {
namespace {

/// A kernel that is launched twice has two.
QString labelOf(const ProfileReport& report, std::size_t index) {
  const std::size_t earlier = occurrenceOf(report, index);
  return toQt(report.kernels[index].kernel) + (earlier == 0 ? "" : QString(", launch %1").arg(earlier + 1));
}

QString nameOf(const RunSession& session, Side side) {
  return session.sides().size() == 1 ? "HIP" : side == Side::Source ? "Original" : "Port";
}

} // namespace

std::string profiledFileName(const LiveDocument& document, Side side) {
  return (side == Side::Port ? document.port()->path() : document.path()).filename();
}

ProfilePane::ProfilePane(const Appearance& appearance, Workspace& workspace)
    : Pane("Profile"), figures(new ResultTable(appearance, "Figures")),
      lines{new ResultTable(appearance, "Lines of the original"), new ResultTable(appearance, "Lines of the port")},
      roofline(new RooflinePlot(appearance)), timeline(new TimelinePlot(appearance)),
      sweep(new ResultTable(appearance, "Block sizes")), workspace_(workspace), pages_(new PageSwitch(*header())),
      badge_(new StatusBadge(appearance)), timelineNotice_(makeNotice()), notice_(makeNotice()) {
  auto* bothLines = new QSplitter;
  for (const Side side : {Side::Source, Side::Port}) {
    ResultTable* table = lines.at(static_cast<int>(side));
    bothLines->addWidget(table);
    connect(table, &ResultTable::chosen, this, [this, side](int row) {
      const std::vector<SourceLine>& places = places_.at(static_cast<int>(side));
      OpenDocument& document = *workspace_.current();
      if (row < std::ssize(places) && places[row].file == profiledFileName(document, side))
        document.cursor.choose(side, {places[row].line}, this);
    });
  }
  bothLines->setFocusProxy(lines.front());
  auto* timelinePage = new QWidget;
  fillWith(*timelinePage, {timeline, timelineNotice_}, timeline)->setStretch(1, 1);
  timelinePage->setFocusProxy(timeline);
  pages_->add("Figures", figures);
  pages_->add("Lines", bothLines);
  pages_->add("Roofline", roofline);
  pages_->add("Timeline", timelinePage);
  pages_->add("Block Sizes", sweep);
  header()->add(badge_);

  for (const HeatMeasure& each : heatMeasures()) measure_->addItem(toQt(each.name));
  kernel_->setMaximumWidth(300);
  fillWith(*content_,
           {makeRow({makeLabel("Kernel", "muted"), kernel_, nullptr, makeLabel("Heat", "muted"), measure_}, "header",
                    {11, 2, 8, 2}),
            pages_, makeRow({caption_}, "strip", {11, 4, 11, 4})},
           pages_);
  fillWith(*this, {content_, notice_}, content_)->setStretch(1, 1);
  setFocusProxy(pages_);

  connect(kernel_, &QComboBox::activated, this, &ProfilePane::refresh);
  connect(measure_, &QComboBox::activated, this, [this] {
    refresh();
    Q_EMIT measureChanged();
  });
  connect(pages_, &QStackedWidget::currentChanged, this, &ProfilePane::showCaption);
  connect(&workspace, &Workspace::currentChanged, this, &ProfilePane::refresh);
  refresh();
}

const HeatMeasure& ProfilePane::measure() const { return heatMeasures()[measure_->currentIndex()]; }

void ProfilePane::refresh() {
  const RunSession* session = RunSession::of(workspace_.current());
  std::vector<SideProfile> sides;
  LiveStatus status = LiveStatus::Idle;
  QStringList failures;
  for (const Side side : session != nullptr ? session->sides() : std::vector<Side>()) {
    const Live<ProfileReport>& live = session->profileOf(side);
    if (live.value) sides.push_back({side, nameOf(*session, side), live.value});
    if (live.failure) failures.append(nameOf(*session, side) + ": " + describe(*live.failure));
    if (live.status == LiveStatus::Pending || (live.value && status != LiveStatus::Pending)) status = live.status;
  }
  offerKernels(sides);
  sides_ = sides;
  const bool isCounted =
      std::ranges::all_of(sides, [](const SideProfile& side) { return side.report->device.identity.simulated; });
  if (status == LiveStatus::Pending)
    badge_->set({"busy"}, "running");
  else if (status == LiveStatus::Stale)
    badge_->set({"stale", Tone::Warning}, "stale", "The text or the options have changed. Profile again.");
  else if (!failures.isEmpty())
    badge_->set({"error", Tone::Error}, sides.empty() ? "failed" : "one side failed", failures.join('\n'));
  else
    badge_->set(Symbol(), sides.empty() ? "" : isCounted ? "counts, not times" : "timed on a GPU");
  showNotice(*notice_, *content_,
             !sides.empty()                  ? QString()
             : status == LiveStatus::Pending ? sentence(session->step()) + "…"
             : !failures.isEmpty() ? failures.join("\n\n")
                                   : "Profile (Ctrl+Shift+F5) counts what each line does on the simulator, and times "
                                     "kernels on a real GPU.");

  fillFigures(*figures, sides, session != nullptr ? session->baseline() : Baseline());
  showLines(sides);
  fillSweep(*sweep, sides);
  pages_->offer(sweep, !sweep->rows().empty());
  roofline->setSides(sides);
  timeline->setSides(sides);
  showNotice(*timelineNotice_, *timeline,
             !timeline->isEmpty() ? ""
             : isCounted
                 ? "The simulator counts, and keeps no clock. Profile a whole program on a real GPU for a timeline."
                 : "Only a whole program has a timeline.");
  showCaption();
}

void ProfilePane::offerKernels(std::vector<SideProfile>& sides) {
  QStringList labels;
  for (const SideProfile& side : sides)
    for (std::size_t i = 0; i < side.report->kernels.size(); ++i) labels.append(labelOf(*side.report, i));
  labels.removeDuplicates();
  if (labels.isEmpty()) return;
  const QString wanted = toQt(workspace_.current()->kernel());
  setChoices(*kernel_, labels,
             labels.contains(kernel_->currentText()) ? kernel_->currentText()
             : labels.contains(wanted)               ? wanted
                                                     : labels.front());
  for (SideProfile& side : sides)
    for (std::size_t i = 0; i < side.report->kernels.size(); ++i)
      if (labelOf(*side.report, i) == kernel_->currentText()) side.chosen = i;
}

void ProfilePane::showLines(const std::vector<SideProfile>& sides) {
  places_ = {};
  for (const Side each : {Side::Source, Side::Port}) {
    const int index = static_cast<int>(each);
    const auto side = std::ranges::find(sides, each, &SideProfile::side);
    lines.at(index)->setVisible(side != sides.end());
    if (side == sides.end()) continue;
    OpenDocument& document = *workspace_.current();
    const bool isCurrent = RunSession::of(&document)->profileOf(each).status == LiveStatus::Current;
    const std::vector<SourceLine> places =
        fillLines(*lines.at(index), *side, measure(), profiledFileName(document, each),
                  isCurrent ? document.text(each).text() : std::string_view());
    if (isCurrent) places_.at(index) = places;
  }
}

void ProfilePane::showCaption() {
  const RunSession* session = RunSession::of(workspace_.current());
  if (sides_.empty() || session == nullptr) return;
  if (pages_->currentWidget() == roofline) return caption_->setText(roofline->caption());
  if (pages_->currentWidget() == timeline->parentWidget())
    return caption_->setText("One run of each program, with no warm-up. The wheel, + and - zoom; the arrow keys move.");
  QStringList sentences;
  for (const Side side : session->sides())
    if (const std::optional<Failure>& failure = session->profileOf(side).failure)
      sentences.append(nameOf(*session, side) + ": " + toQt(failure->cause).section('\n', 0, 0).left(200) + '.');
  for (const SideProfile& side : sides_) {
    if (!side.chosen) continue;
    sentences.append((measureTheSame(sides_) ? "Both: " : side.name + ": ") + toQt(side.kernel()->detail) + '.');
    // Such as why there are no hardware counters.
    if (const QString notes = toQt(side.report->method).section('\n', 1, 1); !notes.isEmpty())
      sentences.append(notes.left(200) + (notes.endsWith('.') ? "" : "."));
    const Baseline::Kernel* before = session->baseline().find(*side.report, *side.chosen);
    if (before != nullptr && before->detail != side.kernel()->detail)
      sentences.append("The baseline is of " + toQt(before->detail) + '.');
  }
  if (sides_.size() == 2 && sides_[0].report->lanes != sides_[1].report->lanes)
    sentences.append(QString("The original's warps have %1 lanes, and the port's waves %2.")
                         .arg(sides_[0].report->lanes)
                         .arg(sides_[1].report->lanes));
  sentences.removeDuplicates();
  caption_->setText(sentences.join(' '));
}

} // namespace crosslane::ui
