#pragma once

#include "cli/common/command.h"
#include "cli/heavy/models/display.h"
#include "jobs/measure/meter.h"

namespace leanwatt::cli {

std::unique_ptr<Command> train_command();
std::unique_ptr<Command> plan_command();
std::unique_ptr<Command> trial_command();
std::unique_ptr<Command> predict_command();
std::unique_ptr<Command> embed_command();
std::unique_ptr<Command> shard_command();
std::unique_ptr<Command> simulate_command();
std::unique_ptr<Command> label_command();

/// Runs `work` as one run of the ledger, and gives the exit status.
int run_metered(const std::string& name, const std::string& kind, const CommonOptions& common,
                const std::function<void(jobs::Meter&, Display&)>& work);

}  // namespace leanwatt::cli
