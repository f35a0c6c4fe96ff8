#include "ledger/launch.h"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>
#include <vector>

#include "core/programs.h"
#include "ledger/scribe.h"

namespace leanwatt::ledger {
namespace {

struct Spawn {
  std::array<char*, 3> arguments;
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  int error = 0;

  static int run(void* address) {
    auto& self = *static_cast<Spawn*>(address);
    pid_t pid = 0;
    self.error = posix_spawnp(&pid, self.arguments[0], &self.files, &self.attributes,
                              self.arguments.data(), environ);
    return 0;
  }
};

/// Where the user has closed a standard stream, a socket must not take its number.
int above_standard_streams(int descriptor) {
  const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, 3);
  close(descriptor);
  return moved;
}

}  // namespace

int launch_scribe(const std::string& owner) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "socketpair");
  }
  const int ours = above_standard_streams(ends[0]);
  const int theirs = above_standard_streams(ends[1]);
  std::string program = find_program(scribe_name).value_or(scribe_name);
  std::string argument = owner;
  Spawn spawn{{program.data(), argument.data(), nullptr}};
  posix_spawn_file_actions_init(&spawn.files);
  posix_spawn_file_actions_adddup2(&spawn.files, theirs, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&spawn.files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&spawn.files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_init(&spawn.attributes);
  posix_spawnattr_setflags(&spawn.attributes, POSIX_SPAWN_SETSID);

  // A go-between that shares our memory starts it and exits, with no signal to us. The scribe keeps
  // this mask, so a signal to the whole job leaves it to finish writing.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::vector<char> stack(size_t{1} << 16U);
  const pid_t between =
      clone(Spawn::run, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK, &spawn);
  const int error = between < 0 ? errno : spawn.error;
  if (between > 0) waitpid(between, nullptr, __WALL);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);

  posix_spawn_file_actions_destroy(&spawn.files);
  posix_spawnattr_destroy(&spawn.attributes);
  close(theirs);
  if (error == 0) return ours;
  close(ours);
  throw std::system_error(error, std::generic_category(), program);
}

}  // namespace leanwatt::ledger
