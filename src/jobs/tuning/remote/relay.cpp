#include "jobs/tuning/remote/relay.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cmath>
#include <csignal>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/programs.h"
#include "process/descriptor.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;

UsageError python_is_missing() {
  return UsageError(
      "--ray needs a python3, beside leanwatt or on PATH, that has leanwatt and Ray. Install them "
      "with: pip install 'leanwatt[ray]'");
}

}  // namespace

void check(const Cluster& cluster) {
  if (cluster.workers && (*cluster.workers < 1 || *cluster.workers > Cluster::most_workers)) {
    throw UsageError("{} workers: give a number from 1 to {}.", *cluster.workers,
                     Cluster::most_workers);
  }
  for (const auto& [amount, what] : {std::pair(cluster.cpus, "CPUs"), {cluster.gpus, "GPUs"}}) {
    const bool is_share = amount >= 0.01 && amount < 1;
    if (is_share || (amount >= 0 && amount < 1e6 && amount == std::floor(amount))) continue;
    throw UsageError("{} {} for each worker: give a whole number, or a share such as 0.5.", amount,
                     what);
  }
  if (cluster.cpus == 0 && cluster.gpus == 0) {
    throw UsageError("a worker needs some CPU or GPU, but both are 0.");
  }
  for (const fs::path& file : cluster.files) {
    if (file.is_relative() && fs::exists(file) && *file.lexically_normal().begin() != "..")
      continue;
    throw UsageError("--send {}: give the relative path of a file or folder inside this folder.",
                     file.string());
  }
}

Relay::Relay(const Cluster& cluster) {
  wire_.emplace(cluster.open ? cluster.open() : spawn());
  send({"connect",
        {{"address", cluster.address},
         {"workers", cluster.workers.value_or(0)},
         {"cpus", cluster.cpus},
         {"gpus", cluster.gpus}}});
}

int Relay::spawn() {
  std::array<int, 2> ends{};
  process::checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  const process::Descriptor theirs(ends[1]);
  const fs::path python = find_program("python3").value_or("python3");
  // With -P, a file of the user's, such as ray.py, cannot stand in for a library.
  std::array<std::string, 4> words{python, "-P", "-m", "leanwatt._ray"};
  std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(),
                                 words[3].data()};
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, theirs.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  // In a session of its own, so that it outlasts Ctrl-C while the trials are wound up.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  const int error =
      posix_spawnp(&process_, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (error == 0) return ends[0];
  close(ends[0]);
  throw python_is_missing();
}

Relay::~Relay() {
  wire_.reset();
  if (process_ == 0) return;
  // While it connects, or is stuck, it does not see its socket close.
  if (!answered_ || stuck_) kill(process_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(process_, nullptr, 0));
}

void Relay::send(const Json& message) { stuck_ = stuck_ || !wire_->send(message); }

std::optional<Json> Relay::receive(int milliseconds) {
  std::optional<Json> message = wire_->receive(milliseconds);
  if (!message && !wire_->ended() && !stuck_) return std::nullopt;
  if (!message && !answered_) throw python_is_missing();
  if (!message) throw Error("the connection to Ray was lost.");
  answered_ = true;
  if (message->at(0) == "refused") throw UsageError("{}", message->at(1).get<std::string>());
  if (message->at(0) == "failed") throw Error("{}", message->at(1).get<std::string>());
  return message;
}

}  // namespace leanwatt::jobs
