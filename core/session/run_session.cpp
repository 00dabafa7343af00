#include "core/session/run_session.h"

namespace crosslane {
namespace {

void dropIfPending(auto& live) {
  if (live.status == LiveStatus::Pending) live = {};
}

void outdate(auto& live) {
  if (live.status == LiveStatus::Current) live.status = LiveStatus::Stale;
}

} // namespace

RunSession::RunSession(Workspace& workspace, LiveDocument& document, RunChoices choices)
    : QObject(&document), workspace_(workspace), document_(document), choices_(std::move(choices)),
      kept_(findKeptVerdict(workspace, document.path(), choices_)) {
  connect(&document, &LiveDocument::changed, this, &RunSession::follow);
  connect(&workspace, &Workspace::stateChanged, this, &RunSession::noteChangeOf);
  connect(&workspace, &Workspace::currentChanged, this, &RunSession::takeResultsOfOtherTabs);
}

RunSession* RunSession::of(const LiveDocument* document) {
  return document != nullptr ? document->findChild<RunSession*>(QString(), Qt::FindDirectChildrenOnly) : nullptr;
}

void RunSession::setChoices(RunChoices choices) {
  if (std::exchange(choices_, std::move(choices)) == choices_) return;
  kept_.reset();
  document_.verification().markStale();
}

void RunSession::setBaseline(Baseline baseline) {
  baseline_ = std::move(baseline);
  Q_EMIT changed();
}

Path RunSession::launchFile() const {
  const Path& named = document_.settings().launchFile;
  return named.empty() ? Path(document_.path()).replace_extension(".launch.json") : named;
}

std::vector<Side> RunSession::sides() const {
  if (isVerifiable(document_.kind())) return {Side::Source, Side::Port};
  return document_.kind() == FileKind::Hip ? std::vector{Side::Source} : std::vector<Side>();
}

Worker RunSession::worker() const { return {workspace_.workbench().toolchain(), choices_.folder(document_.path())}; }

void RunSession::noteChangeOf(const Path& file) {
  // The document itself knows of its own changes sooner.
  if (state_.notesChange(workspace_, file) && file != document_.path()) document_.verification().markStale();
  recallVerdict();
}

void RunSession::showVerdict(std::shared_ptr<const VerifyReport> report) {
  isVerdictBorrowed_ = true;
  document_.verification().start();
  document_.verification().take({std::move(report)});
}

void RunSession::recallVerdict() {
  if (!kept_ || !kept_->state.holdsIn(workspace_)) return;
  KeptVerdict kept = *std::exchange(kept_, std::nullopt);
  // Verify All may have judged the file since.
  const std::optional<UserRecords::Verification> last = workspace_.records().verification(document_.path());
  if (document_.verification().report().value || (last && !last->agreed && kept.report.verdict == Verdict::Agree))
    return;
  state_ = std::move(kept.state);
  showVerdict(std::make_shared<const VerifyReport>(std::move(kept.report)));
}

// All the files of a folder that is one program have the same results.
void RunSession::takeResultsOfOtherTabs() {
  if (workspace_.current() != &document_ || choices_.programFolder.empty() || isBusy_ ||
      seenRevision_ != document_.verification().revision())
    return;
  for (const auto& tab : workspace_.documents()) {
    const RunSession* other = of(tab.get());
    if (other == nullptr || other == this || other->choices_ != choices_ || !other->state_.has(document_.path()) ||
        other->seenRevision_ != tab->verification().revision())
      continue;
    const auto isNews = [&](const auto& theirs, const auto& mine) {
      if (theirs.status != LiveStatus::Current || mine.status == LiveStatus::Current) return false;
      const auto known = other->state_.fingerprints.find(document_.path());
      if (known == other->state_.fingerprints.end() || known->second == 0 ||
          known->second != workspace_.fingerprintOf(document_.path()))
        return false;
      state_ = other->state_;
      return true;
    };
    if (isNews(tab->verification().report(), document_.verification().report()))
      showVerdict(tab->verification().report().value);
    if (!isNews(other->profiles_.front(), profiles_.front())) continue;
    profiles_ = other->profiles_;
    baseline_ = other->baseline_;
    Q_EMIT changed();
  }
}

void RunSession::begin(Activity activity, std::function<void()> start) {
  stop();
  activity_ = activity;
  isBusy_ = true;
  kept_.reset();
  step_ = "Porting";
  clock_.start();
  log_ = std::make_shared<OutputLog>();
  waiting_ = std::move(start);
  if (activity == Activity::Run) ran_ = {LiveStatus::Pending};
  if (activity == Activity::Verify) document_.verification().request();
  if (activity == Activity::Profile)
    for (const Side side : sides()) profiles_.at(static_cast<int>(side)) = {LiveStatus::Pending};
  Q_EMIT changed();
  follow();
}

void RunSession::follow() {
  const int revision = document_.verification().revision();
  if (std::exchange(seenRevision_, revision) != revision) {
    outdate(ran_);
    for (Live<ProfileReport>& each : profiles_) outdate(each);
    Q_EMIT changed();
  }
  const LivePort* port = document_.port();
  if (!waiting_ || (port != nullptr && port->translation().status == LiveStatus::Pending)) return;
  const std::function<void()> start = std::exchange(waiting_, {});
  startRevision_ = revision;
  if (activity_ == Activity::Verify) document_.verification().start();
  const auto takeInputsAndStart = [&] {
    inputs_ = std::make_shared<RunInputs>(inputs());
    state_.fingerprints = ProgramState::of(workspace_, document_.path(), choices_).fingerprints;
    start();
  };
  const std::optional<Failure> failure = port == nullptr || port->translation().status == LiveStatus::Current
                                             ? failureOf(takeInputsAndStart)
                                             : port->translation().failure;
  if (!failure) return;
  if (activity_ == Activity::Verify) document_.verification().take({.failure = failure});
  if (activity_ == Activity::Run) settle(ran_, {.failure = failure});
  if (activity_ == Activity::Profile)
    for (const Side side : sides()) settle(profiles_.at(static_cast<int>(side)), {.failure = failure});
  finish(failure, "");
}

template <class Result>
void RunSession::launch(Job<Result> job, std::function<void(const Outcome<Result>&)> take) {
  step_ = "Starting";
  task_.start<Result>(
      [this, job = std::move(job), worker = worker(), log = log_, inputs = inputs_](std::stop_token stop) mutable {
        worker.stop = stop;
        worker.listener.printed = [&](std::string_view bytes) {
          if (!stop.stop_requested()) log->append(bytes);
        };
        worker.listener.progressed = [&](const std::string& step) {
          log->note(step);
          task_.post(stop, [this, step] {
            step_ = step;
            Q_EMIT changed();
          });
        };
        inputs->load(stop);
        task_.post(stop, [this, files = inputs->files()] { state_.files = files; });
        return job(*inputs, worker);
      },
      std::move(take));
}

template <class T> void RunSession::settle(Live<T>& live, const Outcome<T>& outcome) const {
  live.take(outcome);
  live.status = live.settledStatus();
  if (startRevision_ != document_.verification().revision()) outdate(live);
}

void RunSession::finish(const std::optional<Failure>& failure, const std::string& summary, const Path& written) {
  isBusy_ = false;
  log_->note(failure ? failure->cause + '\n' + failure->cure : summary);
  if (!failure && !written.empty()) log_->note("Wrote " + written.string());
  Q_EMIT changed();
  Q_EMIT finished(failure, failure ? Path() : written);
}

void RunSession::stop() {
  if (!isBusy_) return;
  isBusy_ = false;
  waiting_ = {};
  task_.cancel();
  log_->note("Stopped");
  document_.verification().cancel();
  dropIfPending(ran_);
  for (Live<ProfileReport>& each : profiles_) dropIfPending(each);
  Q_EMIT changed();
}

void RunSession::launchRun(Job<RunReport> job) {
  begin(Activity::Run, [this, job = std::move(job)] {
    launch<RunReport>(job, [this](const Outcome<RunReport>& outcome) {
      settle(ran_, outcome);
      finish(outcome.failure, outcome.value ? outcome.value->summary : "");
    });
  });
}

void RunSession::run(Side side) {
  launchRun([side](const RunInputs& inputs, Worker worker) {
    worker.inputFile = inputs.inputFile();
    return inputs.isProgram() ? worker.ask(inputs.programOrder(side))
                              : worker.ask(KernelsOrder{inputs.verifyRequest(), side});
  });
}

void RunSession::runExecutable(const Path& file) {
  launchRun([file](const RunInputs& inputs, Worker worker) {
    worker.workingFolder = file.parent_path();
    worker.inputFile = inputs.inputFile();
    return worker.ask(inputs.executableOrder(file));
  });
}

void RunSession::verify(const VerifyFiles& files) {
  const bool wantsReport = !files.html.empty() || !files.junit.empty();
  if (wantsReport && document_.verification().report().status == LiveStatus::Current && !isVerdictBorrowed_)
    return begin(Activity::Report, [this, files] { launchVerify(files); });
  isVerdictBorrowed_ = false;
  begin(Activity::Verify, [this, files] { launchVerify(files); });
}

void RunSession::launchVerify(const VerifyFiles& files) {
  const Live<VerifyReport>& last = document_.verification().report();
  launch<VerifyReport>(
      [files, known = last.status == LiveStatus::Current ? last.value : nullptr](const RunInputs& inputs,
                                                                                 const Worker& worker) {
        VerifyOrder order{inputs.verifyRequest(), files.html, files.junit, known};
        order.request.savedLaunch = files.savedLaunch;
        order.request.importedJob = files.importedJob;
        return worker.ask(std::move(order));
      },
      [this, files](const Outcome<VerifyReport>& outcome) {
        if (activity_ == Activity::Verify) {
          document_.verification().take(outcome);
          if (document_.verification().report().status == LiveStatus::Current)
            keepVerdict(workspace_, document_.path(), {*outcome.value, choices_, state_});
        }
        finish(outcome.failure, outcome.value ? outcome.value->summary : "",
               std::max({files.html, files.junit, files.savedLaunch}));
      });
}

void RunSession::profile() {
  begin(Activity::Profile, [this] { profileNext(0); });
}

// One side's profile is worth having where the other's fails.
void RunSession::profileNext(std::size_t index) {
  launch<ProfileReport>(
      [side = sides().at(index)](const RunInputs& inputs, const Worker& worker) {
        return worker.ask(inputs.profileOrder(side));
      },
      [this, index](const Outcome<ProfileReport>& outcome) {
        settle(profiles_.at(index), outcome);
        if (index + 1 == sides().size()) return finish(outcome.failure, outcome.value ? outcome.value->method : "");
        log_->note(outcome.value ? outcome.value->method : outcome.failure->cause);
        profileNext(index + 1);
        Q_EMIT changed();
      });
}

void RunSession::exportJob(const Path& folder) {
  begin(Activity::Export, [this, folder] {
    launch<Path>([folder](const RunInputs& inputs,
                          const Worker& worker) { return worker.ask(ExportOrder{inputs.verifyRequest(), folder}); },
                 [this, folder](const Outcome<Path>& outcome) { finish(outcome.failure, "", folder); });
  });
}

} // namespace crosslane
