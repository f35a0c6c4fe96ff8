#pragma once

#include "jobs/tuning/remote/agent.h"
#include "jobs/tuning/tune_command.h"

namespace leanwatt::jobs {

/// What a worker needs to run this study's trials.
Json describe_command(const CommandStudy& study, tune::Pausing pausing);

/// The worker's executor for what describe_command() gave.
Agent::Guest command_guest(const Json& description, const Agent::Site& site);

/// The arguments that are relative paths of files or folders inside the current folder, apart from
/// any that holds or lies in `ledger`.
std::vector<std::filesystem::path> files_named(std::span<const std::string> command,
                                               const std::filesystem::path& ledger);

}  // namespace leanwatt::jobs
