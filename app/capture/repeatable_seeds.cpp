// Programs seed their inputs from the time of day or from std::random_device, so every run gets the same of both.
// Libraries get the real ones. library_calls.ld gives these functions their names.
#include "app/capture/library_call.h"
#include "core/run/programs/trace_format.h"

#include <atomic>
#include <cerrno>
#include <chrono>
#include <link.h>
#include <mutex>
#include <random>
#include <span>
#include <string_view>
#include <sys/time.h>

namespace crosslane::capture {
namespace {

/// It is still to come, so that a wait with a deadline does not end at once.
constexpr std::chrono::seconds firstMoment(2'100'000'000);
/// `time` stands still for so many, since a port may read it once more before it takes its seed.
constexpr std::time_t readingsInFirstSecond = 64;

bool isInProgram(const void* address) {
  if (std::string_view(program_invocation_name) != programFileName) return false;
  // The executable comes first, and a result other than 0 ends the search.
  const auto holds = [](dl_phdr_info* object, std::size_t, void* wanted) {
    for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum))
      if (reinterpret_cast<std::uintptr_t>(wanted) - object->dlpi_addr - segment.p_vaddr < segment.p_memsz) return 1;
    return -1;
  };
  return ::dl_iterate_phdr(holds, const_cast<void*>(address)) == 1;
}

/// It grows with each reading, so that a wait for it ends.
std::chrono::nanoseconds timePassed() {
  static std::atomic<std::int64_t> readings;
  return ++readings * std::chrono::nanoseconds(10'001'001);
}

} // namespace

extern "C" {

std::time_t captureTime(std::time_t* result) {
  if (!isInProgram(__builtin_return_address(0))) return callLibrary<std::time_t>("time", result);
  static std::atomic<std::time_t> readings;
  const std::time_t now = firstMoment.count() + std::max<std::time_t>(++readings - readingsInFirstSecond, 0);
  if (result != nullptr) *result = now;
  return now;
}

std::clock_t captureProcessorTime() {
  if (!isInProgram(__builtin_return_address(0))) return callLibrary<std::clock_t>("clock");
  return timePassed() / std::chrono::microseconds(1);
}

int captureTimeOfDay(timeval* result, void* zone) {
  if (result == nullptr || !isInProgram(__builtin_return_address(0))) return callLibrary("gettimeofday", result, zone);
  const std::int64_t now = (firstMoment + timePassed()) / std::chrono::microseconds(1);
  *result = {now / std::micro::den, now % std::micro::den};
  return 0;
}

std::int64_t captureSystemClock() {
  if (isInProgram(__builtin_return_address(0))) return (firstMoment + timePassed()).count();
  timespec now{};
  ::clock_gettime(CLOCK_REALTIME, &now);
  return now.tv_sec * std::nano::den + now.tv_nsec;
}

unsigned captureRandomDevice(void* device) {
  if (!isInProgram(__builtin_return_address(0)))
    return callLibrary<unsigned>("_ZNSt13random_device9_M_getvalEv", device);
  static std::mutex mutex;
  static std::mt19937 numbers; // NOLINT(bugprone-random-generator-seed): they are to repeat
  const std::scoped_lock lock(mutex);
  return numbers();
}
}

} // namespace crosslane::capture
