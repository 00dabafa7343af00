#include "core/session/worker_process.h"

#include "core/base/error.h"
#include "core/toolchain/installation.h"

#include <QProcess>
#include <fmt/core.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace crosslane {
namespace {

constexpr int workerPollMilliseconds = 10;
constexpr int workerGraceMilliseconds = 300;

/// Programs write line by line to a terminal, and to a pipe only when their buffer is full.
class OutputTerminal {
public:
  OutputTerminal() {
    termios raw{};
    ::cfmakeraw(&raw);
    ::cfsetspeed(&raw, B38400);
    if (::openpty(&reader_, &writer_, nullptr, &raw, nullptr) != 0 && !usePipe())
      throw Error(fmt::format("cannot open a terminal for the output: {}", std::strerror(errno)));
    for (const int end : {reader_, writer_}) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  }
  ~OutputTerminal() {
    for (const int end : {reader_, writer_}) ::close(end);
  }
  OutputTerminal(const OutputTerminal&) = delete;
  OutputTerminal& operator=(const OutputTerminal&) = delete;

  int writer() const { return writer_; }

  /// Empty where nothing came in that time.
  std::string_view read(int milliseconds) {
    pollfd wanted{reader_, POLLIN, 0};
    if (::poll(&wanted, 1, milliseconds) <= 0) return {};
    return {buffer_.data(),
            static_cast<std::size_t>(std::max<ssize_t>(::read(reader_, buffer_.data(), buffer_.size()), 0))};
  }

private:
  /// Some containers have no terminals.
  bool usePipe() {
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) return false;
    std::tie(reader_, writer_) = std::pair(ends[0], ends[1]);
    return true;
  }

  int reader_ = -1;
  int writer_ = -1;
  std::array<char, 1 << 16> buffer_{};
};

} // namespace

void runWorkerProcess(const Path& folder, const Path& workingFolder, const Path& inputFile,
                      const WorkerListener& listener, const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled();
  OutputTerminal terminal;
  QProcess process;
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  environment.insert("CROSSLANE_SCRATCH", QString::fromStdString(folder));
  process.setProcessEnvironment(environment);
  process.setWorkingDirectory(QString::fromStdString(workingFolder));
  process.setStandardInputFile(inputFile.empty() ? QProcess::nullDevice() : QString::fromStdString(inputFile));
  process.setChildProcessModifier([&terminal] {
    ::setsid();
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::dup2(terminal.writer(), STDERR_FILENO);
  });
  process.start(QString::fromStdString(programPath("crosslane-worker")), {QString::fromStdString(folder)});
  if (!process.waitForStarted(-1))
    throw Error("cannot start crosslane-worker: " + process.errorString().toStdString(),
                "Check that the file's folder exists, or build or install Crosslane again.");
  const auto group = static_cast<pid_t>(process.processId());

  const auto relay = [&](int milliseconds) {
    const std::string_view bytes = terminal.read(milliseconds);
    // A step is told before what is printed in it.
    process.waitForReadyRead(0);
    while (process.canReadLine())
      if (const QByteArray step = process.readLine().trimmed(); listener.progressed)
        listener.progressed(step.toStdString());
    if (!bytes.empty() && listener.printed) listener.printed(bytes);
    return !bytes.empty();
  };
  while (process.state() != QProcess::NotRunning && !stop.stop_requested()) {
    relay(workerPollMilliseconds);
    process.waitForFinished(0);
  }
  // Gently at first, so that srun cancels its job. The signal to the group reaches what a user's program has forked.
  process.terminate();
  if (!process.waitForFinished(workerGraceMilliseconds)) process.kill();
  process.waitForFinished(-1);
  ::kill(-group, SIGTERM);
  if (stop.stop_requested()) throw Cancelled();
  constexpr int mostLastReads = 64;
  for (int reads = 0; reads < mostLastReads && relay(0);) ++reads;
  if (process.exitStatus() == QProcess::CrashExit)
    throw Error(fmt::format("the process that compiles and compares stopped: {}", ::strsignal(process.exitCode())),
                "Your text is untouched. Try again, or the same with the `crosslane` command.");
  if (process.exitCode() != 0) throw Error("the process that compiles and compares gave up", "The output says why.");
}

} // namespace crosslane
