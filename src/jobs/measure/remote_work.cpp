#include "jobs/measure/remote_work.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.h"

namespace leanwatt::jobs {
namespace {

struct Client {
  std::string_view programs;
  /// One of these must be among its arguments, if there are any.
  std::string_view verbs;
  std::string_view place;
  /// `{}` is the program.
  std::string_view advice;
};

constexpr std::array clients = std::to_array<Client>({
    {"srun jsrun aprun", "", "on the cluster's nodes", "{} leanwatt run -- CMD"},
    {"sbatch qsub bsub condor_submit", "", "on the cluster's nodes",
     "put `leanwatt run --` before the command in the job's script"},
    {"docker podman nerdctl", "", "in a container", "{} run IMAGE leanwatt run -- CMD"},
    {"docker-compose", "", "in containers", "put `leanwatt run --` before each service's command"},
    {"kubectl", "", "in a pod", "put `leanwatt run --` before the container's command"},
    {"ssh", "", "on another machine", "{} HOST leanwatt run -- CMD"},
    {"ray", "submit exec", "on the Ray cluster", "use lw.meter in the tasks themselves"},
    {"ollama", "run", "in its server", "leanwatt run -- {} serve"},
});

/// Programs that run the command among their arguments.
constexpr std::string_view launchers = "sudo env nice nohup time timeout taskset numactl stdbuf";

bool lists(std::string_view list, std::string_view word) {
  return std::ranges::contains(split(list, ' '), word);
}

std::string_view program_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

std::optional<std::string> remote_work_note(std::span<const std::string> command) {
  bool launched = false;
  for (const std::string& argument : command) {
    const std::string_view program = program_of(argument);
    for (const Client& client : clients) {
      const auto is_verb = [&](const std::string& word) { return lists(client.verbs, word); };
      if (!lists(client.programs, program)) continue;
      if (!client.verbs.empty() && std::ranges::none_of(command, is_verb)) continue;
      return fmt::format(
          "{} does its work {}, and only the client is metered. To meter the work: {}", program,
          client.place, fmt::format(fmt::runtime(client.advice), program));
    }
    const bool is_option = argument.starts_with('-') || argument.contains('=') ||
                           argument.find_first_of("0123456789") == 0;
    if (!lists(launchers, program) && !(launched && is_option)) break;
    launched = true;
  }
  return std::nullopt;
}

}  // namespace leanwatt::jobs
