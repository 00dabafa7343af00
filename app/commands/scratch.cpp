#include "app/commands/scratch.h"

#include "core/base/error.h"

#include <atomic>
#include <csignal>
#include <semaphore.h>
#include <thread>
#include <unistd.h>

namespace crosslane::cli {
namespace {

sem_t signalArrived;
std::atomic<int> endingSignal;

/// To become another program ends all other threads, and with them the processes that they started, so nothing fills
/// the folder again. A compiler's own children may outlive it for a moment.
[[noreturn]] void removeAndEnd(const Path& folder) {
  const std::string signal = std::to_string(endingSignal);
  ::execl("/bin/sh", "sh", "-c",
          R"(PATH=/usr/bin:/bin:$PATH; rm -rf "$1" 2>&- || { sleep 1; rm -rf "$1"; }; kill -$2 $$)", "sh",
          folder.c_str(), signal.c_str(), nullptr);
  std::_Exit(128 + endingSignal);
}

} // namespace

CommandScratch::CommandScratch() {
  try {
    folder_.emplace();
  } catch (const Error&) {
    return;
  }
  ::setenv("CROSSLANE_SCRATCH", folder_->path().c_str(), 1);
  ::sem_init(&signalArrived, 0, 0);
  std::thread([folder = folder_->path()] {
    while (::sem_wait(&signalArrived) != 0) continue;
    removeAndEnd(folder);
  }).detach();
  const auto onSignal = [](int signal) {
    endingSignal = signal;
    ::sem_post(&signalArrived);
  };
  for (const int signal : {SIGHUP, SIGINT, SIGTERM})
    if (std::signal(signal, onSignal) == SIG_IGN) std::signal(signal, SIG_IGN);
}

} // namespace crosslane::cli
