#include "jobs/measure/signal_relay.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <tuple>

#include "energy/kernel_files.h"

namespace leanwatt::jobs {
namespace {

sigset_t only(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  return set;
}

/// Answers each signal number with whether that signal is pending here, and takes it.
[[noreturn]] void bear_witness(int socket) {
  rename_process("lw-witness");
  for (int signal = 0; recv(socket, &signal, sizeof signal, 0) > 0;) {
    const sigset_t set = only(signal);
    const timespec at_once{};
    const bool pending = sigtimedwait(&set, nullptr, &at_once) == signal;
    send(socket, &pending, sizeof pending, MSG_NOSIGNAL);
  }
  _exit(0);
}

/// Takes `signal` with its default action.
void suffer(int signal) {
  const sigset_t set = only(signal);
  raise(signal);
  pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
  pthread_sigmask(SIG_BLOCK, &set, nullptr);
}

}  // namespace

SignalRelay::SignalRelay() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &mask_);
  const struct sigaction standard{};  // An ignored SIGCHLD would discard the child's exit status.
  sigaction(SIGCHLD, &standard, &on_child_);
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  const timeval patience{.tv_sec = 2};
  setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  witness_ = fork();
  close(ends[witness_ == 0 ? 0 : 1]);
  if (witness_ == 0) bear_witness(ends[1]);
  socket_ = ends[0];
}

SignalRelay::~SignalRelay() {
  close(socket_);
  // If it was killed and reaped earlier, its pid is no longer ours to signal.
  if (witness_ <= 0 || waitpid(witness_, nullptr, WNOHANG) != 0) return;
  kill(witness_, SIGKILL);
  waitpid(witness_, nullptr, 0);
}

void SignalRelay::owe_pending() const {
  sigset_t pending;
  sigpending(&pending);
  for (int signal = 1; signal < NSIG; ++signal) {
    if (sigismember(&pending, signal) == 1) std::ignore = reached_group(signal);
  }
}

void SignalRelay::restore() const {
  sigaction(SIGCHLD, &on_child_, nullptr);
  pthread_sigmask(SIG_SETMASK, &mask_, nullptr);
}

bool SignalRelay::reached_group(int signal) const {
  // Linux signals a group's newest members first, so the witness has it before we do.
  bool pending = false;
  return send(socket_, &signal, sizeof signal, MSG_NOSIGNAL) > 0 &&
         TEMP_FAILURE_RETRY(recv(socket_, &pending, sizeof pending, 0)) > 0 && pending;
}

void SignalRelay::relay(pid_t child, std::optional<Seconds> patience) const {
  sigset_t all;
  sigfillset(&all);
  const double seconds = patience.value_or(Seconds{}).value;
  const timespec limit{static_cast<time_t>(seconds), std::lround(std::fmod(seconds, 1) * 999e6)};
  siginfo_t info{};
  const int signal = sigtimedwait(&all, &info, patience ? &limit : nullptr);
  if (signal < 0 || signal == SIGCHLD || info.si_pid == getpid() || child == 0) return;
  if (!reached_group(signal) || getpgid(child) != getpgrp()) kill(child, signal);
  // The shell waits for this process, not for the child, to stop.
  if (signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU) suffer(signal);
}

void rename_process(const char* name) {
  prctl(PR_SET_NAME, name);
  const size_t size = energy::read_text("/proc/self/cmdline").value_or("").size();
  std::memset(program_invocation_name, 0, size);
  std::snprintf(program_invocation_name, size, "%s", name);
}

int end_like(int wait_status) {
  if (WIFEXITED(wait_status)) return WEXITSTATUS(wait_status);
  std::fflush(nullptr);
  prctl(PR_SET_DUMPABLE, 0);  // A core file of ours would replace the child's.
  std::signal(WTERMSIG(wait_status), SIG_DFL);
  suffer(WTERMSIG(wait_status));
  return 128 + WTERMSIG(wait_status);
}

}  // namespace leanwatt::jobs
