#pragma once

#include <QTimer>

#include <ctime>
#include <vector>

namespace crosslane::test {

double millisecondsOf(clockid_t clock);
inline double now() { return millisecondsOf(CLOCK_MONOTONIC); }
double median(std::vector<double> values);
/// Lets the event loop run.
void idle(double milliseconds);

/// The longest that the event loop went without a turn, by the clock and by the processor time of its thread.
class StallMeter {
public:
  StallMeter();

  void print() const;

private:
  struct Gaps {
    clockid_t clock;
    double last = millisecondsOf(clock);
    double longest = 0;

    void tick();
  };

  Gaps wall_{CLOCK_MONOTONIC};
  Gaps processor_{CLOCK_THREAD_CPUTIME_ID};
  QTimer ticker_;
};

} // namespace crosslane::test
