#pragma once

#include <functional>
#include <mutex>

namespace crosslane {

/// Turns a library's bad memory access into a result, so that the user is told its cause. One guard lives at a time.
class CrashGuard {
public:
  CrashGuard();
  ~CrashGuard();
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;

  /// False where the call crashed. No destructor inside it has then run.
  bool survives(const std::function<void()>& call) const;

private:
  std::scoped_lock<std::mutex> lock_;
};

} // namespace crosslane
