#include "process/child.h"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <termios.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <set>

#include "core/error.h"
#include "energy/process_info.h"
#include "energy/resources.h"
#include "process/keeper.h"

namespace leanwatt::process {
namespace {

std::vector<std::string> keeper_command;

struct Ends {
  Descriptor ours;
  Descriptor theirs;
};

Ends open_terminal() {
  constexpr int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  Descriptor ours(checked(posix_openpt(flags | O_NONBLOCK), "opening a terminal for a trial"));
  checked(unlockpt(ours.get()), "unlockpt");
  Descriptor theirs(checked(open(ptsname(ours.get()), flags), "opening a terminal for a trial"));
  termios mode{};
  tcgetattr(theirs.get(), &mode);
  cfmakeraw(&mode);
  tcsetattr(theirs.get(), TCSANOW, &mode);
  const winsize wide{.ws_row = 50, .ws_col = 200};
  ioctl(theirs.get(), TIOCSWINSZ, &wide);
  return {std::move(ours), std::move(theirs)};
}

Ends open_pipe() {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "pipe");
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Ends open_socket() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

pid_t spawn_keeper(const Environment& variables, int out, int err, int socket) {
  std::vector<std::string> settings;
  for (const auto& [name, value] : variables) settings.push_back(fmt::format("{}={}", name, value));
  std::vector<char*> environment;
  environment.reserve(settings.size());
  for (std::string& setting : settings) environment.push_back(setting.data());
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    if (!variables.contains({*inherited, std::strcspn(*inherited, "=")})) {
      environment.push_back(*inherited);
    }
  }
  environment.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, err, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&files, socket, keeper_socket);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  std::string name(keeper_name);
  std::vector<char*> arguments;
  arguments.reserve(keeper_command.size() + 2);
  for (std::string& word : keeper_command) arguments.push_back(word.data());
  const char* program = arguments.empty() ? "/proc/self/exe" : arguments.front();
  if (arguments.empty()) arguments.push_back(name.data());
  arguments.push_back(nullptr);
  pid_t pid = 0;
  const int error =
      posix_spawn(&pid, program, &files, &attributes, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "starting a trial");
  return pid;
}

}  // namespace

void set_keeper_command(std::vector<std::string> command) { keeper_command = std::move(command); }

Child::Child(const Environment& variables) {
  Ends terminal = open_terminal();
  Ends pipe = open_pipe();
  Ends socket = open_socket();
  keeper_ = spawn_keeper(variables, terminal.theirs.get(), pipe.theirs.get(), socket.theirs.get());
  streams_ = {std::move(terminal.ours), std::move(pipe.ours)};
  socket_ = std::move(socket.ours);
}

Child::~Child() {
  shutdown(socket_.get(), SHUT_RDWR);
  TEMP_FAILURE_RETRY(waitpid(keeper_, nullptr, 0));
}

void Child::run(std::span<const std::string> arguments, int grace_seconds) {
  program_ = arguments.front();
  std::string packed;
  for (const std::string& argument : arguments) packed.append(argument).push_back('\0');
  const Order order{packed.size(), grace_seconds};
  send(socket_.get(), &order, sizeof order, MSG_NOSIGNAL);
  send(socket_.get(), packed.data(), packed.size(), MSG_NOSIGNAL);
}

void Child::freeze(std::string_view spared) const {
  // Not by process group, which launchers such as torchrun leave. A second look finds what forked
  // during the first.
  std::set<pid_t> stopped{keeper_};
  for (size_t known = 0; known != stopped.size();) {
    known = stopped.size();
    for (const pid_t pid : energy::descendants(keeper_)) {
      if (!stopped.insert(pid).second) continue;
      const auto status = energy::process_status(pid);
      if (status && status->name != spared && status->name != keeper_name) kill(pid, SIGSTOP);
    }
  }
}

void Child::thaw() const {
  for (const pid_t pid : energy::descendants(keeper_)) kill(pid, SIGCONT);
}

void Child::pin(std::span<const int> cpus) const {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  for (const int cpu : cpus) CPU_SET(cpu, &mask);
  sched_setaffinity(keeper_, sizeof mask, &mask);
  for (const pid_t pid : energy::descendants(keeper_)) {
    std::error_code gone;
    for (std::filesystem::directory_iterator task(fmt::format("/proc/{}/task", pid), gone), end;
         task != end; task.increment(gone)) {
      sched_setaffinity(std::stoi(task->path().filename()), sizeof mask, &mask);
    }
  }
}

std::string Child::read(Stream stream) {
  std::string output;
  std::array<char, 16384> buffer;
  while (output.size() < (1U << 20U) && streams_[stream].get() >= 0) {
    const ssize_t count = ::read(streams_[stream].get(), buffer.data(), buffer.size());
    if (count > 0) {
      output.append(buffer.data(), count);
    } else if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
      break;
    } else {
      streams_[stream] = {};
    }
  }
  return output;
}

std::optional<int> Child::status() {
  if (status_) return status_;
  int status = 0;
  const ssize_t count = recv(socket_.get(), &status, sizeof status, MSG_DONTWAIT);
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return std::nullopt;
  if (status < 0) {
    throw UsageError("'{}' could not be started: {}.", program_, std::strerror(-status));
  }
  // A keeper that died took the command with it.
  return status_ = count > 0 ? status : W_EXITCODE(0, SIGKILL);
}

std::string describe_status(int status) {
  if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return fmt::format("ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

}  // namespace leanwatt::process
