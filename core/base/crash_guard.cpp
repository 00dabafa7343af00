#include "core/base/crash_guard.h"

#include <csetjmp>
#include <csignal>

// NOLINTBEGIN(modernize-avoid-setjmp-longjmp): no exception can leave a signal handler.
namespace crosslane {
namespace {

std::mutex guardMutex;
struct sigaction handlerBeforeGuard;
thread_local sigjmp_buf* wayOut = nullptr;

void onBadAccess(int signal) {
  if (wayOut != nullptr) siglongjmp(*wayOut, 1);
  // Another thread's access is repeated, and then reaches the handler that it was meant for.
  ::sigaction(signal, &handlerBeforeGuard, nullptr);
}

} // namespace

CrashGuard::CrashGuard() : lock_(guardMutex) {
  struct sigaction ours{};
  ours.sa_handler = onBadAccess;
  // The jump restores no signal mask.
  ours.sa_flags = SA_NODEFER;
  ::sigaction(SIGSEGV, &ours, &handlerBeforeGuard);
}

CrashGuard::~CrashGuard() { ::sigaction(SIGSEGV, &handlerBeforeGuard, nullptr); }

bool CrashGuard::survives(const std::function<void()>& call) const {
  sigjmp_buf here;
  if (sigsetjmp(here, 0) != 0) {
    wayOut = nullptr;
    return false;
  }
  wayOut = &here;
  call();
  wayOut = nullptr;
  return true;
}

} // namespace crosslane
// NOLINTEND(modernize-avoid-setjmp-longjmp)
