#include "core/project/project_survey.h"

#include "core/port/joint_port.h"
#include "core/port/project/tree.h"
#include "core/port/stored_port.h"
#include "core/session/worker.h"
#include "core/workbench/file_buffer.h"
#include "core/workbench/include_index.h"
#include "core/workbench/live_verification.h"

#include <fmt/core.h>
#include <numeric>

namespace crosslane {
namespace {

std::size_t withTimeOf(std::size_t stamp, const Path& file) {
  std::error_code ignored;
  return qHashMulti(0, stamp, std::filesystem::last_write_time(file, ignored).time_since_epoch().count());
}

struct PortedFile {
  SourceFile source;
  DocumentSettings settings;
  std::shared_ptr<const Translation> translation;
  std::string text;
  FileFacts facts;
};

} // namespace

/// One pass over the project. It lives on the task's thread, and reaches the survey only through `post`.
class ProjectSurvey::Run {
public:
  Run(ProjectSurvey& survey, Project project, std::shared_ptr<IncludeIndex> includes)
      : survey_(survey), project_(std::move(project)), includes_(std::move(includes)), errand_(survey.errand_),
        entries_(survey.entries_) {}

  std::string operator()(std::stop_token stop) {
    stop_ = std::move(stop);
    if (errand_ == Errand::Generate) project_.generate(stop_);
    findFiles();
    for (const Path& file : files_) check(file, false);
    if (errand_ == Errand::Generate) return "The generators have run.";
    if (errand_ == Errand::WritePorts) return writePorts();
    if (errand_ == Errand::Verify) return verifyAll();
    for (const Path& file : files_)
      if (kindOf(file) != FileKind::Header) check(file, true);
    return {};
  }

private:
  void post(std::function<void(ProjectSurvey&)> report) {
    if (stop_.stop_requested()) throw Cancelled();
    survey_.task_.post(stop_, [&survey = survey_, report = std::move(report)] { report(survey); });
  }

  void tell(std::string_view verb, const Path& file) {
    post([step = fmt::format("{} {}", verb, project_.relative(file).string())](ProjectSurvey& survey) {
      Q_EMIT survey.progressed(step);
    });
  }

  void findFiles() {
    files_ = project_.findFiles(stop_);
    includes_->invalidate();
    post([files = files_](ProjectSurvey& survey) {
      if (std::exchange(survey.files_, files) != files) Q_EMIT survey.filesChanged();
    });
    std::erase_if(files_, [](const Path& file) { return kindOf(file) == FileKind::Text; });
    sharedStamp_ = withTimeOf(0, project_.file());
    for (const Path& file : files_)
      if (kindOf(file) == FileKind::Header) sharedStamp_ = withOwnTimes(sharedStamp_, file);
    for (const Path& file : files_) {
      if (neighbourStamps_.contains(file)) continue;
      const std::vector<Path> neighbours = includes_->neighboursOf({file}, stop_);
      const std::size_t stamp = std::accumulate(neighbours.begin(), neighbours.end(), sharedStamp_, withTimeOf);
      neighbourStamps_[file] = stamp;
      for (const Path& neighbour : neighbours) neighbourStamps_[neighbour] = stamp;
    }
  }

  std::size_t withOwnTimes(std::size_t stamp, const Path& file) const {
    return withTimeOf(withTimeOf(stamp, file), portPathOf(file, {.portFolder = project_.portFolderFor(file)}));
  }

  Translation translateJointly(const SourceFile& source, const DocumentSettings& settings) {
    const PortOptions options = portOptionsFor(source, settings, stop_);
    if (options.neighbours.empty()) return translate(source, settings, stop_);
    if (!joint_ || joint_->options() != options || !joint_->has(source.path))
      joint_ = std::make_shared<const JointPort>(source, options, stop_);
    return translationOf(joint_->of(source.path), options.neighbours, source, settings);
  }

  PortedFile portOf(const Path& file) {
    PortedFile ported{loadSource(file), project_.settingsFor(file)};
    ported.settings.includes = includes_;
    ported.translation = std::make_shared<const Translation>(translateJointly(ported.source, ported.settings));
    const std::string& automatic = ported.translation->port.hip.text;
    const std::optional<StoredPort> stored = loadStoredPort(portPathOf(file, ported.settings));
    ported.text = stored ? stored->mergedWith(automatic).text : automatic;
    ported.facts =
        factsOf(PortComparison(ported.translation, ported.text), stored ? &stored->base : nullptr, ported.settings);
    return ported;
  }

  void check(const Path& file, bool compile) {
    Entry& entry = entries_[file];
    const std::size_t stamp = withOwnTimes(neighbourStamps_[file], file);
    if (entry.stamp == stamp && (!compile || entry.facts.compiles)) return;
    entry = {.stamp = stamp};
    const std::optional<Failure> failure = failureOf([&] {
      CompileRequest request;
      if (hasPort(kindOf(file))) {
        const PortedFile ported = portOf(file);
        entry.facts = ported.facts;
        request = portRequest(*ported.translation, ported.text, ported.settings);
      } else {
        const DocumentSettings settings = project_.settingsFor(file);
        request = {
            .source = loadSource(file), .flags = settings.portOptions.flags, .architecture = settings.hipArchitecture};
      }
      if (!compile || !survey_.workbench_.toolchain().hip) return;
      survey_.workbench_.deviceCode(View::Amdgcn, request, stop_);
      entry.facts.compiles = true;
    });
    std::error_code ignored;
    if (failure && std::filesystem::exists(file, ignored)) entry.facts.compiles = false;
    post([file, entry](ProjectSurvey& survey) {
      survey.entries_[file] = entry;
      Q_EMIT survey.fileChecked(file);
    });
  }

  std::string writePorts() {
    const Path folder = project_.resolve(project_.settings.portFolder);
    tell("Porting into", folder);
    const Output output = portTree(project_.root, folder, project_.settingsFor(project_.root).portOptions, {}, stop_);
    std::size_t conflicts = writeOutput(output, folder, project_.root).size();
    // A tree's port only copies these.
    for (const Path& file : files_) {
      if (kindOf(file) != FileKind::Ptx) continue;
      const PortedFile ported = portOf(file);
      conflicts += writeOutput(outputOf(ported.translation->port), ported.settings.portFolder, project_.root).size();
    }
    if (conflicts != 0)
      throw Error(
          fmt::format("the ports are in {}, with {}", folder.string(), counted(conflicts, "conflict", "conflicts")),
          "Open the files that the project tree marks.");
    return fmt::format("Wrote the ports to {}.", folder.string());
  }

  std::string verifyAll() {
    int agreeing = 0;
    std::string others;
    for (const Path& file : files_) {
      if (extensionOf(file) != ".cu" && kindOf(file) != FileKind::Ptx) continue;
      tell("Verifying", file);
      const Outcome<VerifyReport> outcome = attempt<VerifyReport>([&] { return verifyFile(file); });
      if (outcome.value && outcome.value->verdict == Verdict::Agree)
        ++agreeing;
      else
        others += fmt::format("\n{}: {}", project_.relative(file).string(),
                              outcome.value ? outcome.value->summary : outcome.failure->cause);
    }
    if (!others.empty())
      throw Error("not every port was shown to agree:" + others, "Open a file and press Verify for the details.");
    return fmt::format("Verified {}: all agree.", counted(agreeing, "file", "files"));
  }

  VerifyReport verifyFile(const Path& file) {
    const PortedFile ported = portOf(file);
    const Worker worker{survey_.workbench_.toolchain(), file.parent_path(), {}, stop_};
    VerifyReport report =
        worker.ask(VerifyOrder{verifyRequest(ported.source, *ported.translation, ported.text, ported.settings)});
    post([file, record = UserRecords::Verification{ported.facts.fingerprint, report.verdict == Verdict::Agree}](
             ProjectSurvey& survey) {
      survey.records_.setVerification(file, record);
      Q_EMIT survey.fileChecked(file);
    });
    return report;
  }

  ProjectSurvey& survey_;
  Project project_;
  std::shared_ptr<IncludeIndex> includes_;
  /// The last one, which the next files are likely to be in too.
  std::shared_ptr<const JointPort> joint_;
  /// Of the times of each file's neighbours.
  std::map<Path, std::size_t> neighbourStamps_;
  Errand errand_;
  std::map<Path, Entry> entries_;
  std::stop_token stop_;
  std::vector<Path> files_;
  std::size_t sharedStamp_ = 0;
};

void ProjectSurvey::start(const Project& project, std::shared_ptr<IncludeIndex> includes, Errand errand) {
  errand_ = errand;
  task_.start<std::string>(Run(*this, project, std::move(includes)), [this](const Outcome<std::string>& outcome) {
    if (errand_ != Errand::None || outcome.failure) Q_EMIT finished(outcome);
  });
}

void ProjectSurvey::cancel() {
  if (!hasErrand()) return;
  task_.cancel();
  Q_EMIT finished({std::make_shared<const std::string>("Stopped.")});
}

FileFacts ProjectSurvey::facts(const Path& file) const {
  const auto entry = entries_.find(file);
  return entry != entries_.end() ? entry->second.facts : FileFacts();
}

} // namespace crosslane
