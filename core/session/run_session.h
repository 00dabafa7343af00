#pragma once

#include "core/session/baseline.h"
#include "core/session/kept_verdict.h"
#include "core/session/output_log.h"
#include "core/session/run_inputs.h"
#include "core/session/worker.h"

namespace crosslane {

/// Runs, verifies and profiles a document as it stands in the editors, one thing at a time, and keeps the results.
class RunSession : public QObject {
  Q_OBJECT

public:
  enum class Activity { Run, Verify, Profile, Report, Export };

  /// Files that a verification reads or writes besides. Each may be empty.
  struct VerifyFiles {
    Path html;
    Path junit;
    Path savedLaunch;
    Path importedJob;
  };

  /// The document owns it.
  RunSession(Workspace& workspace, LiveDocument& document, RunChoices choices);
  /// Null for no document, or one that has none.
  static RunSession* of(const LiveDocument* document);

  LiveDocument& document() const { return document_; }
  const RunChoices& choices() const { return choices_; }
  void setChoices(RunChoices choices);
  /// The one in use, or else the one that would be found if it were there.
  Path launchFile() const;
  /// The sides that can run: a HIP file has only its source.
  std::vector<Side> sides() const;
  /// A worker that tells nobody of its steps.
  Worker worker() const;
  /// Throws Error.
  RunInputs inputs() const { return {workspace_, document_, choices_}; }

  // Each stops what is under way, and waits for the port if that is being made.
  /// The whole program if the file has a `main`, and else one launch of each kernel.
  void run(Side side);
  /// With this document's devices and options.
  void runExecutable(const Path& file);
  /// The report goes to the document's verification(). Where only reports are wanted, a current verdict is used.
  void verify(const VerifyFiles& files = {});
  void profile();
  void exportJob(const Path& folder);
  void stop();

  bool isBusy() const { return isBusy_; }
  /// Of what is under way, or was last.
  Activity activity() const { return activity_; }
  const std::string& step() const { return step_; }
  long secondsTaken() const { return clock_.elapsed() / 1000; }
  /// Each activity has a new one.
  const std::shared_ptr<OutputLog>& log() const { return log_; }

  const Live<RunReport>& ran() const { return ran_; }
  const Live<ProfileReport>& profileOf(Side side) const { return profiles_.at(static_cast<int>(side)); }
  /// Null where there is none of the present text.
  std::shared_ptr<const ProfileReport> currentProfile(Side side) const {
    return profileOf(side).status == LiveStatus::Current ? profileOf(side).value : nullptr;
  }
  const Baseline& baseline() const { return baseline_; }
  void setBaseline(Baseline baseline);

Q_SIGNALS:
  void changed();
  /// Not after a stop. `written` is the file or folder that was asked for, if any.
  void finished(const std::optional<crosslane::Failure>& failure, const crosslane::Path& written);

private:
  template <class Result> using Job = std::function<Result(const RunInputs&, const Worker&)>;

  void begin(Activity activity, std::function<void()> start);
  void follow();
  void noteChangeOf(const Path& file);
  void takeResultsOfOtherTabs();
  void recallVerdict();
  void showVerdict(std::shared_ptr<const VerifyReport> report);
  template <class Result> void launch(Job<Result> job, std::function<void(const Outcome<Result>&)> take);
  void launchVerify(const VerifyFiles& files);
  void launchRun(Job<RunReport> job);
  void finish(const std::optional<Failure>& failure, const std::string& summary, const Path& written = {});
  template <class T> void settle(Live<T>& live, const Outcome<T>& outcome) const;
  void profileNext(std::size_t index);

  Workspace& workspace_;
  LiveDocument& document_;
  RunChoices choices_;
  /// Of what is under way, and only for the task's thread.
  std::shared_ptr<RunInputs> inputs_;
  /// What the current results speak for.
  ProgramState state_;
  /// From an earlier time, until it is shown or something is run.
  std::optional<KeptVerdict> kept_;
  /// Whether the verdict that is shown was reached elsewhere or earlier.
  bool isVerdictBorrowed_ = false;
  Activity activity_ = Activity::Verify;
  bool isBusy_ = false;
  std::string step_;
  QElapsedTimer clock_;
  std::shared_ptr<OutputLog> log_ = std::make_shared<OutputLog>();
  /// What waits for the port.
  std::function<void()> waiting_;
  /// Of the document's inputs: when the work under way began, and when results were last looked over.
  int startRevision_ = 0;
  int seenRevision_ = 0;
  Live<RunReport> ran_;
  std::array<Live<ProfileReport>, 2> profiles_;
  Baseline baseline_;
  BackgroundTask task_;
};

} // namespace crosslane
