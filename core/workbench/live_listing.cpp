#include "core/workbench/live_listing.h"

namespace crosslane {
namespace {

std::vector<int> linesCreditedBy(const Listing& listing) {
  std::vector<bool> seen;
  std::vector<int> lines;
  for (const ListingLine& each : listing.lines) {
    for (const int line : each.sourceLines) {
      if (line >= std::ssize(seen)) seen.resize(line + 1);
      if (!seen[line]) lines.push_back(line);
      seen[line] = true;
    }
  }
  return lines;
}

} // namespace

LiveListing::LiveListing(const Workbench& workbench, View view, Side side, std::function<void()> finished)
    : workbench_(workbench), view_(view), side_(side), finished_(std::move(finished)) {
  architectureQuery_.start<std::vector<std::string>>(
      [&workbench, view](std::stop_token) { return workbench.target(view).architectures(workbench.toolchain()); },
      [this](const Outcome<std::vector<std::string>>& outcome) {
        // The listing fails for the same cause, and reports it.
        if (outcome.value) architectures_ = *outcome.value;
        finished_();
      });
}

// A compile that is not for the present text is cancelled here, so each result arrives with its lines in step.
void LiveListing::update(CompileRequest request, bool mayStart) {
  if (request == lastRequest_) {
    if (wholeListing_) show(wholeListing_, LineMap::between(wholeRequest_.source.text, request.source.text));
    return suspend(result_.settledStatus());
  }
  if (stage_ != Stage::Resting && request == runningRequest_) return;
  suspend(LiveStatus::Pending);
  if (!mayStart) return;
  runningRequest_ = std::move(request);
  stage_ = wholeListing_ && lastRequest_ ? Stage::Previewing : Stage::Ready;
  if (stage_ == Stage::Ready) return;
  using Preview = std::shared_ptr<const Listing>;
  compiler_.start<Preview>(
      [&workbench = workbench_, request = runningRequest_, earlierRequest = wholeRequest_,
       earlier = wholeListing_](std::stop_token stop) -> Preview {
        std::optional<Listing> preview = workbench.preview(request, earlierRequest, *earlier, std::move(stop));
        return preview ? std::make_shared<const Listing>(std::move(*preview)) : nullptr;
      },
      [this](const Outcome<Preview>& outcome) {
        if (outcome.value && *outcome.value) show(*outcome.value, LineMap::identity(runningRequest_.source.text));
        stage_ = Stage::Ready;
        finished_();
      });
}

void LiveListing::proceed() {
  if (stage_ != Stage::Ready) return;
  stage_ = Stage::Compiling;
  compiler_.start<Listing>(
      [this, request = runningRequest_](std::stop_token stop) { return workbench_.listing(view_, request, stop); },
      [this](const Outcome<Listing>& outcome) { take(outcome); });
}

void LiveListing::show(std::shared_ptr<const Listing> listing, LineMap lines) {
  if (listing != result_.value) creditedLines_ = linesCreditedBy(*listing);
  result_.value = std::move(listing);
  lines_ = std::move(lines);
}

void LiveListing::suspend(LiveStatus status) {
  compiler_.cancel();
  stage_ = Stage::Resting;
  result_.status = status;
}

void LiveListing::fail(const Failure& failure) {
  forget();
  problems_.clear();
  result_.failure = failure;
  result_.status = result_.settledStatus();
}

void LiveListing::forget() {
  suspend(result_.status);
  lastRequest_.reset();
}

void LiveListing::follow(const LineMap& edit) {
  lines_ = lines_.then(edit);
  for (DocumentProblem& problem : problems_)
    if (problem.side) problem.line = edit(problem.line);
}

void LiveListing::take(const Outcome<Listing>& outcome) {
  lastRequest_ = std::move(runningRequest_);
  if (outcome.value) {
    // Freeing a long listing takes milliseconds.
    QThreadPool::globalInstance()->start([old = std::exchange(wholeListing_, outcome.value)] {});
    wholeRequest_ = *lastRequest_;
  }
  problems_.clear();
  for (const Diagnostic& diagnostic : outcome.value ? outcome.value->warnings : outcome.failure->diagnostics)
    problems_.push_back(toProblem(diagnostic, lastRequest_->source.path, side_));
  if (outcome.failure && problems_.empty())
    problems_.push_back({.message = outcome.failure->cause, .fix = outcome.failure->cure});
  result_.failure = outcome.failure;
  update(*lastRequest_, false);
  finished_();
}

} // namespace crosslane
