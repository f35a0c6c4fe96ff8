#include "jobs/measure/guard.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>

#include "energy/process_info.h"
#include "energy/resources.h"
#include "jobs/measure/signal_relay.h"
#include "ledger/scribe.h"

namespace leanwatt::jobs {
namespace {

bool tell(int pipe, int number) { return write(pipe, &number, sizeof number) > 0; }

/// Tells its pid, and then its errno if it cannot start.
[[noreturn]] void become(char* const* arguments, const std::function<void()>& prepare, pid_t guard,
                         int report) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != guard || !tell(report, getpid())) _exit(126);
  prepare();
  execvp(arguments[0], arguments);
  const int error = errno;
  _exit(tell(report, error) && error == ENOENT ? 127 : 126);  // as shells do
}

[[noreturn]] void keep_guard(pid_t parent, pid_t command) {
  rename_process("lw-guard");
  prctl(PR_SET_PDEATHSIG, SIGCHLD);
  sigset_t news;
  sigemptyset(&news);
  sigaddset(&news, SIGCHLD);
  for (int status = 0; getppid() == parent;) {
    const pid_t ended = waitpid(-1, &status, WNOHANG);
    if (ended == command) _exit(end_like(status));
    if (ended <= 0) sigwaitinfo(&news, nullptr);
  }
  // A process that forks as it is killed leaves an orphan, which the next round finds.
  const auto killed = [](pid_t pid) { return kill(pid, SIGKILL) == 0; };
  while (std::ranges::count_if(working_descendants(), killed) > 0) usleep(10'000);
  _exit(0);
}

}  // namespace

Guarded start_guarded(std::vector<std::string> command, const std::function<void()>& prepare) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](auto& text) { return text.data(); });
  std::array<int, 2> report{};
  const pid_t parent = getpid();
  Guarded started{pipe2(report.data(), O_CLOEXEC) == 0 ? fork() : -1};
  if (started.guard == 0) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const pid_t guard = getpid();
    const pid_t child = fork();
    if (child == 0) become(arguments.data(), prepare, guard, report[1]);
    if (child < 0) _exit(1);
    close(report[1]);
    keep_guard(parent, child);
  }
  if (started.guard < 0) {
    throw std::system_error(errno, std::generic_category(), "starting " + command[0]);
  }
  close(report[1]);
  if (read(report[0], &started.command, sizeof started.command) <= 0) started.error = EAGAIN;
  std::ignore = read(report[0], &started.error, sizeof started.error);
  close(report[0]);
  return started;
}

std::vector<pid_t> working_descendants() {
  std::vector<pid_t> found = energy::descendants(getpid());
  std::erase_if(found, [](pid_t pid) {
    const auto status = energy::process_status(pid);
    return !status || (status->zombie && status->threads == 1) ||
           status->name == ledger::scribe_name;
  });
  return found;
}

}  // namespace leanwatt::jobs
