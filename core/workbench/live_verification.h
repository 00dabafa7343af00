#pragma once

#include "core/run/verify.h"
#include "core/workbench/live.h"
#include "core/workbench/translation.h"

namespace crosslane {

/// What `verify` is given for a file whose port has this text.
VerifyRequest verifyRequest(const SourceFile& source, const Translation& translation, const std::string& portText,
                            const DocumentSettings& settings);

/// The last verdict on a document, which knows when it no longer speaks for that. A RunSession does the verifying.
class LiveVerification {
public:
  explicit LiveVerification(std::function<void()> changed) : changed_(std::move(changed)) {}

  /// A new run drops the report before it.
  const Live<VerifyReport>& report() const { return report_; }
  /// Goes up with each change to what would be run.
  int revision() const { return revision_; }

  /// A run is wanted, and starts once the port is there.
  void request();
  void start() { startRevision_ = revision_; }
  void take(Outcome<VerifyReport> outcome);
  void cancel();
  /// The report, or that of the run under way, is for inputs that have changed.
  void markStale();

private:
  const std::function<void()> changed_;
  Live<VerifyReport> report_;
  int revision_ = 0;
  int startRevision_ = 0;
};

} // namespace crosslane
