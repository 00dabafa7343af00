#include "tests/bench/window/clock.h"

#include "tests/window_driver/window_driver.h"

#include <fmt/core.h>

namespace crosslane::test {

double millisecondsOf(clockid_t clock) {
  timespec time{};
  ::clock_gettime(clock, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void idle(double milliseconds) {
  WindowDriver::waitFor([end = now() + milliseconds] { return now() >= end; });
}

StallMeter::StallMeter() {
  ticker_.setTimerType(Qt::PreciseTimer);
  ticker_.callOnTimeout([this] {
    wall_.tick();
    processor_.tick();
  });
  ticker_.start(2);
}

void StallMeter::print() const {
  fmt::print("  longest stall    {:7.1f} ms ({:.1f} ms of processor time)\n", wall_.longest, processor_.longest);
}

void StallMeter::Gaps::tick() {
  const double before = std::exchange(last, millisecondsOf(clock));
  longest = std::max(longest, last - before);
}

} // namespace crosslane::test
