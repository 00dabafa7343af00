#pragma once

#include "core/run/plan.h"
#include "core/run/programs/recording.h"

namespace crosslane {

struct OrderFinding {
  Verdict verdict = Verdict::Agree;
  /// For people. With an agreement it says what that does not cover, or is empty.
  std::string detail;
};

/// Runs the port on the simulator once for each of its streams, whose work is then held back until something waits for
/// it. Results that change show a missing wait, unless the original's change too.
OrderFinding checkStreamOrder(const Sides& sides, RecordOptions options, bool kernelsPrint);

} // namespace crosslane
