#pragma once

#include <sys/types.h>

#include <csignal>
#include <optional>

#include "core/units.h"

namespace leanwatt::jobs {

/// Passes this process's signals on to a child in the same process group, so that the child gets
/// each exactly once. Make it before any thread. From then on this process takes no signal itself.
///
/// A signal to the whole group, as from a terminal, reaches the child without help, but looks just
/// like one to this process alone. So an idle witness stands in the group, and is asked.
class SignalRelay {
 public:
  SignalRelay();
  ~SignalRelay();
  SignalRelay(const SignalRelay&) = delete;
  SignalRelay& operator=(const SignalRelay&) = delete;

  /// Just before the fork: the signals so far missed the child, even if the group got them.
  void owe_pending() const;

  /// In the child, before exec: puts back the signal state that this process was given.
  void restore() const;

  /// Waits for one signal, SIGCHLD included, or until `patience` ends, and passes it on to `child`.
  /// A `child` of 0 has ended.
  void relay(pid_t child, std::optional<Seconds> patience) const;

  [[nodiscard]] pid_t witness() const { return witness_; }

 private:
  [[nodiscard]] bool reached_group(int signal) const;

  sigset_t mask_{};
  struct sigaction on_child_{};
  pid_t witness_ = -1;
  int socket_ = -1;
};

/// In the child of a fork: takes another name and command line, so that `pkill -f leanwatt` passes
/// it by.
void rename_process(const char* name);

/// Ends this process as the wait status says that its child ended: by the same signal, if it was
/// one. Otherwise gives the exit status.
int end_like(int wait_status);

}  // namespace leanwatt::jobs
