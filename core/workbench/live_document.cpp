#include "core/workbench/live_document.h"

#include "core/analysis/recipe.h"

#include <unordered_set>

namespace crosslane {
namespace {

constexpr int typingPauseMilliseconds = 120;

std::optional<Side> sideOf(View view, FileKind kind) {
  switch (kind) {
  case FileKind::Cuda: return isNvidia(view) ? Side::Source : Side::Port;
  case FileKind::Ptx:
    if (view == View::Ptx) return std::nullopt;
    return view == View::Sass ? Side::Source : Side::Port;
  case FileKind::Hip: return isNvidia(view) ? std::nullopt : std::optional(Side::Source);
  case FileKind::Header:
  case FileKind::Text: break;
  }
  return std::nullopt;
}

} // namespace

LiveDocument::LiveDocument(const Workbench& workbench, LanguageClient& language, SourceFile source,
                           DocumentSettings settings)
    : workbench_(workbench), language_(language), kind_(kindOf(source.path)), source_(std::move(source)),
      settings_(std::move(settings)), verification_([this] { notify(); }) {
  sides_.front().lastText = source_.text();
  connect(&source_, &EditableText::textChanged, this, [this] { noteEdit(Side::Source); });
  if (hasPort(kind_)) {
    port_ = std::make_unique<LivePort>(source_, settings_);
    connect(port_.get(), &EditableText::textChanged, this, [this] { noteEdit(Side::Port); });
    connect(port_.get(), &LivePort::translated, this, &LiveDocument::noteTranslation);
  }
  for (const View view : allViews)
    if (const std::optional<Side> side = sideOf(view, kind_)) makeListing(view, *side);
  typingPause_.setSingleShot(true);
  typingPause_.callOnTimeout(this, &LiveDocument::update);
  notifier_.setSingleShot(true);
  notifier_.callOnTimeout([this] {
    gatherProblems();
    Q_EMIT changed();
  });
}

EditableText& LiveDocument::text(Side side) {
  if (side == Side::Port) return *port_;
  return source_;
}

void LiveDocument::makeListing(View view, Side side) {
  slot(view).listing = std::make_unique<LiveListing>(workbench_, view, side, [this] { update(); });
}

void LiveDocument::setSettings(DocumentSettings settings) {
  const DocumentSettings old = std::exchange(settings_, std::move(settings));
  const auto verified = [](const DocumentSettings& each) {
    return std::tie(each.portOptions.flags, each.portOptions.cudaArchitecture, each.on, each.against, each.launchFile);
  };
  if (verified(old) != verified(settings_)) verification_.markStale();
  portAgain();
}

void LiveDocument::rebuild() {
  for (Slot& each : slots_)
    if (each.listing) each.listing->forget();
  for (SideState& side : sides_) side.diagnostics.reset();
  verification_.markStale();
  portAgain();
}

void LiveDocument::portAgain() {
  if (port_) port_->restart();
  update();
}

// A neighbour can change the port of a header, and leave this file's text as it was.
void LiveDocument::noteTranslation() {
  const std::shared_ptr<const Translation> before = std::exchange(lastTranslation_, port_->translation().value);
  if (before && before->companions != lastTranslation_->companions) verification_.markStale();
  update();
}

DiskChange LiveDocument::takeDiskChanges() {
  const DiskChange ofSource = source_.takeDiskChange();
  const DiskChange change = std::max(ofSource, port_ ? port_->takeDiskChange() : DiskChange::None);
  if (change != DiskChange::None) Q_EMIT filesChanged();
  notify();
  return change;
}

void LiveDocument::checkDiskBeforeSaving() {
  if (takeDiskChanges() == DiskChange::Merged)
    throw Error(path().filename().string() + " or its port has just changed on disk, so nothing was saved",
                "Those changes are now merged with yours. Look them over, and save again.");
}

void LiveDocument::save() {
  if (port_ && (port_->isModified() || port_->onDisk())) return savePort();
  checkDiskBeforeSaving();
  if (!source_.isModified()) return;
  source_.save();
  Q_EMIT filesChanged();
}

void LiveDocument::savePort() {
  checkDiskBeforeSaving();
  // Each is tried whatever becomes of the other: a read-only original must not keep hand edits from the disk.
  const std::optional<Failure> failure = failureOf([this] {
    if (source_.isModified()) source_.save();
  });
  const std::optional<Failure> portFailure = failureOf([this] { port_->save(); });
  Q_EMIT filesChanged();
  if (const std::optional<Failure>& first = failure ? failure : portFailure) throw Error(first->cause, first->cure);
}

void LiveDocument::setShown(View view, bool shown) {
  if (std::exchange(slot(view).isShown, shown) != shown) update();
}

ListingOptions LiveDocument::options(View view) const {
  const std::string& architecture = isNvidia(view) ? settings_.portOptions.cudaArchitecture : settings_.hipArchitecture;
  return {view == View::Host ? "" : architecture, slot(view).optimization, slot(view).listing->side()};
}

void LiveDocument::setOptions(View view, const ListingOptions& options) {
  slot(view).optimization = options.optimization;
  if (options.side != slot(view).listing->side()) makeListing(view, options.side);
  DocumentSettings chosen = settings_;
  if (isNvidia(view)) chosen.portOptions.cudaArchitecture = options.architecture;
  if (view == View::Amdgcn) chosen.hipArchitecture = options.architecture;
  setSettings(std::move(chosen));
}

void LiveDocument::setKernel(std::string name) {
  kernel_ = std::move(name);
  notify();
}

std::vector<std::string> LiveDocument::kernelNames() const {
  std::vector<std::string> names;
  std::unordered_set<std::string> current;
  for (const Slot& each : slots_) {
    if (!each.listing || !each.listing->result().value) continue;
    for (std::string& name : each.listing->result().value->kernelNames()) {
      if (each.listing->result().status == LiveStatus::Current) current.insert(name);
      names.push_back(std::move(name));
    }
  }
  // An old listing may hold a kernel that is gone, but it still gives the order, so that the list stays still.
  std::unordered_set<std::string> seen;
  std::erase_if(names, [&](const std::string& name) {
    return (!current.empty() && !current.contains(name)) || !seen.insert(name).second;
  });
  return names;
}

CompileRequest LiveDocument::requestFor(Side side) const {
  if (side == Side::Port) return portRequest(*port_->translation().value, port_->text(), settings_);
  return {.source = source_.source(),
          .flags = settings_.portOptions.flags,
          .architecture = kind_ == FileKind::Hip ? settings_.hipArchitecture : settings_.portOptions.cudaArchitecture};
}

void LiveDocument::ask(Side side, Question question, std::size_t offset, const QObject* asker,
                       LanguageClient::Answer answer) {
  const bool isCpp =
      side == Side::Port ? port_->comparison() != nullptr : kind_ != FileKind::Ptx && kind_ != FileKind::Text;
  // The listings report missing headers and wrong flags.
  if (isCpp) failureOf([&] { language_.ask(question, requestFor(side), offset, asker, std::move(answer)); });
}

void LiveDocument::noteEdit(Side side) {
  SideState& state = sides_[static_cast<int>(side)];
  if (side == Side::Source && port_) port_->restart();
  const LineMap lines = LineMap::between(state.lastText, text(side).text());
  state = {text(side).text()};
  for (Slot& each : slots_)
    if (each.listing && each.listing->side() == side) each.listing->follow(lines);
  verification_.markStale();

  if (side == Side::Source || port_->isBeingEdited()) {
    if (sinceKeystroke_.isValid() && !sinceKeystroke_.hasExpired(2 * typingPauseMilliseconds))
      typingPause_.start(typingPauseMilliseconds);
    sinceKeystroke_.start();
    diagnose(side);
  }
  Q_EMIT edited(side, lines);
  update();
}

void LiveDocument::diagnose(Side side) {
  ask(side, Question::Diagnostics, 0, &text(side),
      [this, side, asked = text(side).text()](const std::vector<LanguageItem>& items) {
        if (asked != text(side).text()) return;
        std::vector<DocumentProblem>& problems = sides_[static_cast<int>(side)].diagnostics.emplace();
        for (const LanguageItem& item : items)
          problems.push_back(
              {.side = side, .file = item.file, .line = item.line, .column = item.column, .message = item.text});
        notify();
      });
}

void LiveDocument::update() {
  const LiveStatus portStatus = port_ ? port_->translation().status : LiveStatus::Idle;
  for (const View view : allViews) {
    const Slot& state = slot(view);
    if (!state.listing) continue;
    const Side side = state.listing->side();
    if (!state.isShown) {
      state.listing->suspend(LiveStatus::Idle);
    } else if (side == Side::Port && portStatus == LiveStatus::Pending) {
      state.listing->suspend(LiveStatus::Pending);
    } else if (side == Side::Port && portStatus != LiveStatus::Current) {
      state.listing->fail(*port_->translation().failure);
    } else {
      CompileRequest request = requestFor(side);
      request.architecture = options(view).architecture;
      request.optimization = state.optimization;
      request.isBeingEdited = true;
      state.listing->update(std::move(request), !typingPause_.isActive());
    }
  }
  startCompilers();
  notify();
}

// Compilers compete for cores. So previews go first, and with few cores the host view, which is read least, goes last.
void LiveDocument::startCompilers() {
  if (std::ranges::any_of(slots_, [](const Slot& each) { return each.listing && each.listing->isPreviewing(); }))
    return;
  const LiveListing* amdgcn = listing(View::Amdgcn);
  const bool hostWaits =
      QThread::idealThreadCount() < 4 && amdgcn != nullptr && amdgcn->result().status == LiveStatus::Pending;
  for (const View view : allViews)
    if (slot(view).listing && !(view == View::Host && hostWaits)) slot(view).listing->proceed();
}

void LiveDocument::gatherProblems() {
  problems_ = port_ ? port_->problems() : std::vector<DocumentProblem>();
  for (const Side side : {Side::Source, Side::Port}) {
    std::vector<DocumentProblem> compiled;
    bool isSettled = false;
    for (const Slot& each : slots_) {
      if (!each.isShown || !each.listing || each.listing->side() != side) continue;
      isSettled |= each.listing->result().status != LiveStatus::Pending;
      compiled.insert(compiled.end(), each.listing->problems().begin(), each.listing->problems().end());
    }
    // libclang answers sooner, and the compilers have the last word.
    const std::optional<std::vector<DocumentProblem>>& early = sides_[static_cast<int>(side)].diagnostics;
    for (const DocumentProblem& problem : !isSettled && early ? *early : compiled)
      if (!port_ || !port_->explains(problem)) problems_.push_back(problem);
  }
  sortProblems(problems_);
}

} // namespace crosslane
