#include "app/runner/child.h"

#include "core/base/error.h"

#include <fmt/core.h>

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace crosslane {
namespace {

[[noreturn]] void become(const ChildCommand& command) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::dup2(::open(command.input.c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  for (const auto& [file, stream] :
       {std::pair(command.output, STDOUT_FILENO), std::pair(command.errors, STDERR_FILENO)})
    ::dup2(::open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600), stream);
  std::error_code absent;
  std::filesystem::current_path(command.workingFolder, absent);
  std::vector<const char*> arguments(command.arguments.size() + 1);
  for (std::size_t i = 0; i < command.arguments.size(); ++i) arguments[i] = command.arguments[i].c_str();
  ::execvp(command.program.c_str(), const_cast<char**>(arguments.data()));
  fmt::print(stderr, "cannot start {}: {}\n", command.arguments.front(), std::strerror(errno));
  ::_exit(127);
}

} // namespace

ProgramEnding runChild(const ChildCommand& command) {
  const pid_t child = ::fork();
  if (child < 0) throw Error(fmt::format("cannot start a process: {}", std::strerror(errno)));
  if (child == 0) become(command);
  // With no SA_RESTART, the alarm interrupts the wait.
  struct sigaction onAlarm{};
  onAlarm.sa_handler = [](int) {};
  ::sigaction(SIGALRM, &onAlarm, nullptr);
  ::alarm(command.secondsAllowed);
  int status = 0;
  if (::waitpid(child, &status, 0) < 0) {
    ::kill(child, SIGKILL);
    ::waitpid(child, nullptr, 0);
    return {ProgramEnding::Kind::TimedOut};
  }
  if (WIFSIGNALED(status)) return {ProgramEnding::Kind::Signalled, WTERMSIG(status)};
  return {ProgramEnding::Kind::Exited, WEXITSTATUS(status)};
}

} // namespace crosslane
