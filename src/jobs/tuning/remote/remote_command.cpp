#include "jobs/tuning/remote/remote_command.h"

#include <algorithm>

#include "energy/resources.h"
#include "jobs/tuning/command_executor.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;

bool are_nested(const fs::path& one, const fs::path& other) {
  const auto [a, b] = std::ranges::mismatch(one, other);
  return a == one.end() || b == other.end();
}

}  // namespace

Json describe_command(const CommandStudy& study, tune::Pausing pausing) {
  Json json{{"command", study.command},
            {"params", study.params},
            {"metric", study.metric},
            {"pausing", pausing}};
  if (study.parse) json["parse"] = *study.parse;
  if (study.direction) json["direction"] = *study.direction;
  if (study.trial_timeout) json["timeout"] = study.trial_timeout->value;
  return json;
}

Agent::Guest command_guest(const Json& description, const Agent::Site& site) {
  CommandStudy study{.command = description.at("command"),
                     .params = description.at("params"),
                     .metric = description.at("metric")};
  if (description.contains("parse")) study.parse = description["parse"].get<std::string>();
  if (description.contains("direction")) {
    study.direction = description["direction"].get<tune::Direction>();
  }
  if (description.contains("timeout")) study.trial_timeout.emplace(description["timeout"]);
  // A program that this node has installed elsewhere is found on its PATH.
  const fs::path program = study.command.front();
  if (program.is_absolute() && !fs::exists(program)) study.command.front() = program.filename();

  const auto space = std::make_shared<tune::Space>(space_of(study.params));
  const CommandTemplate command(study.command, *space);
  // Ray has set this process's threads and GPUs, and trials inherit them.
  CommandExecutor::Setup setup{command,
                               rules_of(study, command),
                               {Slot{energy::allowed_cpus()}},
                               description.at("pausing"),
                               site.logs,
                               site.memory_cap,
                               site.note,
                               [](const Json& /*habits*/) {}};
  auto executor = std::make_unique<CommandExecutor>(std::move(setup), site.checkpoints, site.meter);
  // It also keeps the space alive, to which the executor's template refers.
  const auto share = [space, executor = executor.get()](const Json& habits) {
    executor->adopt(habits);
    return executor->habits();
  };
  return {std::move(executor), share};
}

std::vector<fs::path> files_named(std::span<const std::string> command, const fs::path& ledger) {
  std::vector<fs::path> files;
  for (const std::string& argument : command) {
    const size_t value = argument.starts_with('-') ? argument.find('=') + 1 : 0;
    const fs::path path = fs::path(argument.substr(value)).lexically_normal();
    std::error_code not_a_path;
    if (path.is_absolute() || !fs::exists(path, not_a_path) || *path.begin() == "..") continue;
    if (path == "." || are_nested(fs::canonical(path), fs::weakly_canonical(ledger))) continue;
    if (!std::ranges::contains(files, path)) files.push_back(path);
  }
  return files;
}

}  // namespace leanwatt::jobs
