#include "core/workbench/live_port.h"

#include "core/base/text.h"
#include "core/port/output.h"
#include "core/workbench/include_index.h"

#include <QScopedValueRollback>

namespace crosslane {

LivePort::LivePort(const FileBuffer& source, const DocumentSettings& settings)
    : source_(source), settings_(settings), onDisk_(loadStoredPort(path())) {
  if (onDisk_) history_.record(*onDisk_, true);
  savedId_ = history_.id();
  restart();
}

void LivePort::restart() {
  translation_.status = LiveStatus::Pending;
  porter_.start<Translation>(
      [this, source = source_.source(), settings = settings_](std::stop_token stop) {
        const PortOptions options = portOptionsFor(source, settings, stop);
        const std::shared_ptr<const Translation> alone = preview(source, settings, options, stop);
        Translation whole = translationOf(port(source, options, stop), options.neighbours, source, settings);
        isSameAlone_ = alone && alone->port.hip.text == whole.port.hip.text;
        return whole;
      },
      [this](Outcome<Translation> outcome) { take(std::move(outcome)); });
  followSource();
}

// Many neighbours take long and seldom matter. So where they did not last time, the file's own port shows meanwhile.
std::shared_ptr<const Translation> LivePort::preview(const SourceFile& source, const DocumentSettings& settings,
                                                     const PortOptions& options, const std::stop_token& stop) {
  constexpr std::size_t fewNeighbours = 16;
  if (options.neighbours.size() <= fewNeighbours) return nullptr;
  const auto alone = std::make_shared<const Translation>(
      translationOf(port(source, settings.portOptions, stop), {}, source, settings));
  if (isSameAlone_)
    porter_.post(stop, [this, alone] {
      translation_.value = alone;
      merge();
    });
  return alone;
}

void LivePort::take(Outcome<Translation> outcome) {
  translation_.take(std::move(outcome));
  translation_.status = translation_.settledStatus();
  merge();
  Q_EMIT translated();
}

// Each translation is merged with the last hand edit itself, not with the merge before it, so a conflict that
// half-typed CUDA caused goes away by itself.
void LivePort::merge() {
  typingAt_.reset();
  if (translation_.value) show(history_.current().mergedWith(translation_.value->port.hip.text).text);
}

void LivePort::show(std::string text) {
  const bool differs = std::exchange(text_, std::move(text)) != text_;
  comparison_.emplace(translation_.value, text_);
  followSource();
  if (differs) Q_EMIT textChanged();
}

void LivePort::followSource() {
  if (!comparison_) return;
  sourceLines_ = LineMap::between(translation_.value->original, source_.text());
  origins_ = comparison_->origins().then(sourceLines_);
}

std::vector<DocumentProblem> LivePort::problems() const {
  std::vector<DocumentProblem> all;
  if (comparison_) {
    all = comparison_->findings();
    for (DocumentProblem& finding : all)
      if (finding.side) finding.line = sourceLines_(finding.line);
    for (const Conflict& conflict : comparison_->conflicts())
      all.push_back({.side = Side::Port,
                     .file = path(),
                     .line = conflict.lines.first + 1,
                     .message = "a hand edit conflicts with the new translation",
                     .fix = "Choose between them below the editors, or edit the lines between the markers."});
  }
  if (const std::optional<Failure>& failure = translation_.failure) {
    for (const Diagnostic& diagnostic : failure->diagnostics)
      all.push_back(toProblem(diagnostic, source_.source().path, Side::Source));
    if (failure->diagnostics.empty()) all.push_back({.message = failure->cause, .fix = failure->cure});
  }
  return all;
}

bool LivePort::explains(const DocumentProblem& problem) const {
  if (problem.side != Side::Port || !comparison_) return false;
  // HIP asks that every call's result be looked at. The original does not either, and nvcc says nothing.
  if (contains(problem.message, "'hipError_t' declared with") &&
      comparison_->kind(problem.line) == PortComparison::LineKind::Translated)
    return true;
  const auto blocksBuild = [](const DocumentProblem& finding) {
    return finding.severity == DocumentProblem::Severity::Error && !finding.dismissal;
  };
  return !comparison_->conflicts().empty() ||
         (comparison_->kind(problem.line) == PortComparison::LineKind::Translated &&
          trim(bytesOfLines(text_, problem.line).of(text_)).starts_with("#error") &&
          std::ranges::any_of(translation_.value->findings, blocksBuild));
}

void LivePort::edit(std::string text) {
  if (!translation_.value || text == text_) return;
  const std::size_t at = std::ranges::mismatch(text_, text).in1 - text_.begin();
  const bool isTyped = text.size() == text_.size() + 1 && text[at] != '\n';
  history_.record({text, translation_.value->port.hip.text},
                  isTyped && typingAt_ && at >= *typingAt_ && text.find('\n', *typingAt_) > at);
  typingAt_ = isTyped ? std::optional(at) : std::nullopt;
  const QScopedValueRollback editing(isBeingEdited_, true);
  show(std::move(text));
}

void LivePort::undo() {
  if (history_.undo()) merge();
}

void LivePort::redo() {
  if (history_.redo()) merge();
}

void LivePort::restore(const StoredPort& handEdits) {
  history_.record(handEdits);
  merge();
}

DiskChange LivePort::takeDiskChange() {
  const std::optional<StoredPort> now = loadStoredPort(path());
  const std::optional<StoredPort> before = std::exchange(onDisk_, now);
  if (!now) {
    if (!before || before->text == before->base) return DiskChange::None;
    savedId_ = -1;
    return DiskChange::Removed;
  }
  if (before && before->text == now->text && before->base == now->base) return DiskChange::None;
  if (!isModified()) {
    restore(*now);
    savedId_ = history_.id();
    return DiskChange::Reloaded;
  }
  // Once all three are edits of one automatic port, what is left to merge is hand edits alone.
  const StoredPort mine = history_.current();
  const std::string ancestor = before ? before->mergedWith(mine.base).text : mine.base;
  savedId_ = -1;
  restore({mergeHandEdits(ancestor, mine.text, now->mergedWith(mine.base).text), mine.base});
  return DiskChange::Merged;
}

void LivePort::save() {
  // A neighbour that changed a moment ago counts too.
  if (settings_.includes) settings_.includes->invalidate();
  if (translation_.status == LiveStatus::Pending || (translation_.value && !translation_.value->neighbours.empty())) {
    porter_.cancel();
    take(attempt<Translation>([&] { return translate(source_.source(), settings_); }));
  }
  if (!translation_.value) throw Error(translation_.failure->cause, translation_.failure->cure);
  const Port& automatic = translation_.value->port;
  const Path& project = settings_.portOptions.root.empty() ? settings_.portFolder : settings_.portOptions.root;
  requirePortInside(path(), project);
  // This refuses a file of that name that is not a port.
  mergeWithStoredPort(path(), automatic.hip.text);
  const StoredPort stored{text_, automatic.hip.text};
  saveStoredPort(path(), stored);
  onDisk_ = stored;
  savedId_ = history_.id();
  typingAt_.reset();
  Output output = outputOf(automatic);
  output.sources.push_back(source_.source().path);
  writeOutput(output, settings_.portFolder, project);
}

} // namespace crosslane
