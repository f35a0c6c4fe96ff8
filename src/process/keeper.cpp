#include "process/keeper.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <string>
#include <thread>
#include <vector>

#include "energy/resources.h"

namespace leanwatt::process {
namespace {

bool receive(void* bytes, size_t size) {
  return recv(keeper_socket, bytes, size, MSG_WAITALL) == static_cast<ssize_t>(size);
}

void answer(int status) { send(keeper_socket, &status, sizeof status, MSG_NOSIGNAL); }

pid_t launch(std::string& packed) {
  std::vector<char*> arguments;
  for (size_t at = 0; at < packed.size(); at = packed.find('\0', at) + 1) {
    arguments.push_back(&packed[at]);
  }
  arguments.push_back(nullptr);
  const pid_t child = fork();
  if (child > 0) return child;
  if (child == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    execvp(arguments[0], arguments.data());
  }
  answer(-errno);
  _exit(127);
}

/// Returns when the socket closes or a signal asks the keeper to end.
void watch(pid_t command, int signals) {
  std::array<pollfd, 2> sources{{{keeper_socket, POLLIN, 0}, {signals, POLLIN, 0}}};
  while (true) {
    if (poll(sources.data(), sources.size(), -1) < 0) continue;
    if (sources[0].revents != 0) return;
    signalfd_siginfo signal{};
    if (read(signals, &signal, sizeof signal) < 0 || signal.ssi_signo != SIGCHLD) return;
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == command) answer(status);
    }
  }
}

void ask_to_end(int64_t seconds) {
  for (const pid_t pid : energy::descendants(getpid())) {
    if (pid == getpid()) continue;
    kill(pid, SIGTERM);
    kill(pid, SIGCONT);
  }
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + seconds * 1s;
  while (waitpid(-1, nullptr, WNOHANG) >= 0 && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(10ms);
  }
}

/// A process that forks while it is being killed leaves an orphan, which the next round finds.
void kill_all() {
  do {
    for (const pid_t pid : energy::descendants(getpid())) {
      if (pid != getpid()) kill(pid, SIGKILL);
    }
  } while (wait(nullptr) > 0 || errno == EINTR);
}

}  // namespace

int keep() {
  prctl(PR_SET_NAME, keeper_name.data());  // NOLINT(bugprone-suspicious-stringview-data-usage)
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  fcntl(keeper_socket, F_SETFD, FD_CLOEXEC);
  sigset_t watched;
  sigemptyset(&watched);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) sigaddset(&watched, signal);
  sigprocmask(SIG_BLOCK, &watched, nullptr);

  Order order;
  if (!receive(&order, sizeof order)) return 1;
  std::string packed(order.size, '\0');
  if (!receive(packed.data(), order.size)) return 1;
  const int signals = signalfd(-1, &watched, SFD_CLOEXEC);
  watch(launch(packed), signals);
  if (order.grace_seconds > 0) ask_to_end(order.grace_seconds);
  kill_all();
  return 0;
}

}  // namespace leanwatt::process
