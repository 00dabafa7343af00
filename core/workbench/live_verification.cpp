#include "core/workbench/live_verification.h"

#include "core/base/text.h"

namespace crosslane {

VerifyRequest verifyRequest(const SourceFile& source, const Translation& translation, const std::string& portText,
                            const DocumentSettings& settings) {
  VerifyRequest request{.original = source,
                        .portOptions = settings.portOptions,
                        .on = settings.on,
                        .against = settings.against,
                        .launchFile = settings.launchFile};
  request.portOptions.neighbours = translation.neighbours;
  // Left to itself, verify ports for the architecture of the original's device, which may give another port.
  const bool dependsOnArchitecture =
      contains(source.text, "CUDA_ARCH") || std::ranges::any_of(translation.companions, [](const CompanionFile& file) {
        return !contains(file.path.native(), "crosslane/") && contains(file.text, "CUDA_ARCH");
      });
  if (dependsOnArchitecture || portText != translation.port.hip.text ||
      translation.companions != translation.port.companions) {
    request.port = portRequest(translation, portText, settings).source;
    request.portCompanions = translation.companions;
  }
  return request;
}

void LiveVerification::request() {
  report_ = {.status = LiveStatus::Pending};
  changed_();
}

void LiveVerification::take(Outcome<VerifyReport> outcome) {
  report_.take(std::move(outcome));
  report_.status = report_.value && startRevision_ != revision_ ? LiveStatus::Stale : report_.settledStatus();
  changed_();
}

void LiveVerification::cancel() {
  if (report_.status != LiveStatus::Pending) return;
  report_ = {};
  changed_();
}

void LiveVerification::markStale() {
  ++revision_;
  if (report_.status == LiveStatus::Current) report_.status = LiveStatus::Stale;
  if (report_.status == LiveStatus::Failed) report_ = {};
  changed_();
}

} // namespace crosslane
