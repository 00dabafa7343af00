#include "views/learn/step_pane.h"

#include "core/session/run_session.h"
#include "views/learn/notice.h"
#include "views/learn/spin_box.h"

#include <QSplitter>

namespace crosslane::ui {
namespace {

constexpr int warpSize = 32;

} // namespace

StepPane::StepPane(const Appearance& appearance, Workspace& workspace)
    : Pane("Step"), workspace_(workspace), block_(makeSpinBox("Block, counted with x varying fastest", 0, 0)),
      warp_(makeSpinBox("Warp of 32 threads. AMDGCN shows the wave that holds it", 0, 0)),
      badge_(new StatusBadge(appearance)),
      waves_{new WaveView(appearance, View::Ptx), new WaveView(appearance, View::Amdgcn)}, notice_(makeNotice()) {
  for (const std::string_view name : valueTypeNames) type_->addItem(toQt(name));
  together_->setChecked(true);
  kernel_->setMaximumWidth(260);
  header()->add(kernel_);
  header()->add(badge_);
  auto* splitter = new QSplitter;
  for (const Side side : {Side::Source, Side::Port}) {
    splitter->addWidget(&wave(side));
    const auto lead = [this, side] {
      lead_ = side;
      showLine();
    };
    connect(&wave(side), &WaveView::moved, this, lead);
    connect(&wave(side), &WaveView::lineBreakpointToggled, this,
            [this, side](int line) { toggleBreakpoint(side, line); });
    connect(&wave(side).code(), &QsciScintilla::SCN_FOCUSIN, this, [this, side] { lead_ = side; });
  }
  splitter->setSizes({5000, 5000});
  sides_ = splitter;
  QWidget* controls = makeRow({buttons_, together_, nullptr, makeLabel("Block", "muted"), block_,
                               makeLabel("Warp", "muted"), warp_, makeLabel("Values", "muted"), type_},
                              "header", {6, 3, 10, 3});
  fillWith(*this, {controls, sides_, notice_}, sides_)->setStretch(2, 1);
  showNotice(*notice_, *sides_, "Step Through Kernel, in the Learn menu, records a wave on the simulator.");

  connect(kernel_, &QComboBox::activated, this, [this] { begin(kernel_->currentText().toStdString(), {}); });
  for (const QSpinBox* box : {block_, warp_}) connect(box, &QSpinBox::valueChanged, this, &StepPane::chooseWave);
  connect(type_, &QComboBox::currentIndexChanged, this, [this](int type) {
    for (WaveView* view : waves_) view->setValueType(static_cast<ValueType>(type));
  });
  connect(&workspace, &Workspace::currentChanged, this, &StepPane::showStatus);
}

void StepPane::addButton(QAction& action, const QString& label) {
  QPushButton* button = makeButton(label, this, [&action] { action.trigger(); });
  button->setToolTip(action.objectName() + "  " + action.shortcut().toString());
  button->setFocusPolicy(Qt::NoFocus);
  buttons_->layout()->addWidget(button);
}

void StepPane::start(std::optional<Difference> difference) {
  begin(workspace_.current() != nullptr ? workspace_.current()->kernel() : "", std::move(difference));
}

StepPane::Recording StepPane::record(std::shared_ptr<const StepSession> session, const WaveChoice& choice,
                                     const std::stop_token& stop) {
  Recording recording{std::move(session)};
  for (std::size_t side = 0; side < recording.traces.size(); ++side)
    recording.traces[side] = std::make_shared<const Trace>(recordWave(recording.session->builds[side], choice, stop));
  return recording;
}

void StepPane::begin(const std::string& kernel, std::optional<Difference> difference) {
  const OpenDocument* document = workspace_.current();
  if (document == nullptr || document->port() == nullptr)
    return showNotice(*notice_, *sides_, "Open a CUDA or PTX file to step through it.");
  const RunSession& runs = *RunSession::of(document);
  // A folder's first kernel may be another file's.
  const std::vector<std::string> own = document->kernelNames();
  const std::string wanted =
      kernel.empty() && !own.empty() && !runs.choices().programFolder.empty() ? own.front() : kernel;
  showNotice(*notice_, *sides_, "Compiling both sides, and recording a wave of each…");
  recorder_.start<Recording>(
      [this, inputs = runs.inputs(), worker = runs.worker(), wanted,
       difference = std::move(difference)](std::stop_token stop) mutable {
        worker.stop = stop;
        worker.listener.progressed = [&](const std::string& step) {
          recorder_.post(stop, [this, step] { showNotice(*notice_, *sides_, sentence(step) + "…"); });
        };
        inputs.load(stop);
        StepOrder order{inputs.verifyRequest(), difference};
        order.request.kernel = wanted;
        const auto session = std::make_shared<const StepSession>(worker.ask(std::move(order)));
        return record(session, session->firstChoice, stop);
      },
      [this](const Outcome<Recording>& outcome) { take(outcome); });
  Q_EMIT workspace_.currentChanged();
}

void StepPane::stop() {
  if (!isRecording()) return;
  recorder_.cancel();
  take({.failure = Failure{"stopped"}});
}

void StepPane::chooseWave() {
  if (!session_) return;
  const WaveChoice choice{static_cast<std::uint64_t>(block_->value()),
                          static_cast<std::uint32_t>(warp_->value() * warpSize)};
  recorder_.start<Recording>(
      [session = session_, choice](std::stop_token stop) { return record(session, choice, stop); },
      [this](const Outcome<Recording>& outcome) { take(outcome); });
  showStatus();
}

void StepPane::take(const Outcome<Recording>& outcome) {
  showNotice(*notice_, *sides_, outcome.failure ? describe(*outcome.failure) : "");
  if (outcome.value) {
    layout()->activate();
    if (std::exchange(session_, outcome.value->session) != session_) Q_EMIT fileWanted(session_->builds[0].source.path);
    const Trace& original = *outcome.value->traces[0];
    const JobLaunch& launch = session_->trial.launch;
    const QSignalBlocker quietBlock(block_);
    const QSignalBlocker quietWarp(warp_);
    block_->setMaximum(static_cast<int>(std::min<std::uint64_t>(launch.grid.count() - 1, INT_MAX)));
    block_->setValue(static_cast<int>(original.block));
    warp_->setMaximum(static_cast<int>((launch.block.count() - 1) / warpSize));
    warp_->setValue(static_cast<int>(original.wave));
    for (std::size_t side = 0; side < waves_.size(); ++side) waves_[side]->load(session_, outcome.value->traces[side]);
    takeBreakpoints();
    showLine();
  }
  Q_EMIT workspace_.currentChanged();
}

void StepPane::showStatus() {
  const OpenDocument* document = workspace_.current();
  QStringList kernels;
  if (session_)
    for (const std::string& name : session_->allKernels) kernels.append(toQt(name));
  if (recorder_.isRunning()) return badge_->set({"busy"}, "recording");
  setChoices(*kernel_, kernels, session_ ? toQt(session_->kernel) : "");
  kernel_->setVisible(session_ != nullptr);
  if (!isReady()) return badge_->set(Symbol(), {});
  if (document == nullptr || document->path() != session_->builds[0].source.path)
    return badge_->set({"kernel"}, "of " + toQt(session_->builds[0].source.path.filename().native()));
  if (document->source().text() != session_->builds[0].source.text ||
      document->port()->text() != session_->builds[1].source.text)
    return badge_->set({"stale", Tone::Warning}, "recorded from another text; start again");
  badge_->set({"kernel"}, toQt(session_->trial.description));
}

void StepPane::move(Move how, Stepper::Direction direction) {
  if (!isReady()) return;
  for (const Side side : {Side::Source, Side::Port}) {
    if (side != lead_ && !together_->isChecked()) continue;
    (wave(side).stepper()->*how)(direction);
    wave(side).refresh();
  }
  showLine();
}

void StepPane::showLine() {
  OpenDocument* document = workspace_.current();
  const Stepper* stepper = wave(lead_).stepper();
  if (document == nullptr || stepper == nullptr || stepper->next() == nullptr ||
      document->path() != session_->builds[0].source.path)
    return;
  if (const std::vector<int>& lines = stepper->trace().instructions[stepper->next()->instruction].sourceLines;
      !lines.empty())
    document->cursor.choose(lead_, lines, this);
}

void StepPane::toggleBreakpoint() { wave(lead_).toggleBreakpoint(wave(lead_).code().caretLine()); }

void StepPane::toggleBreakpoint(Side side, int line) {
  if (workspace_.current() == nullptr || !isVerifiable(workspace_.current()->kind())) return;
  workspace_.current()->cursor.toggleBreakpoint(side, line);
  takeBreakpoints();
}

void StepPane::takeBreakpoints() {
  const OpenDocument* document = workspace_.current();
  if (!isReady() || document == nullptr || document->path() != session_->builds[0].source.path) return;
  for (const Side side : {Side::Source, Side::Port}) {
    wave(side).stepper()->lineBreakpoints = document->cursor.breakpoints(side);
    wave(side).refresh();
  }
}

} // namespace crosslane::ui
