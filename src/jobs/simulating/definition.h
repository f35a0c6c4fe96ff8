#pragma once

#include "jobs/simulating/options.h"
#include "jobs/simulating/split.h"

namespace leanwatt::jobs {

/// Fills in what the user left to the recipe. Throws UsageError.
void complete(SimulateOptions& options, const Split& split, Watcher& watcher);

/// Stands for an encoder: its name, and for a folder when its weights were written.
std::string model_key(const std::string& model);

/// The settings of completed options, with `courses`: for each arm, the key of each repeat. The
/// keys differ between kinds of `hardware`, as costs do.
Json define_simulation(const SimulateOptions& options, const Split& split,
                       const std::string& hardware);

/// Made of the data's name and a digest of the settings.
std::string usual_name(const SimulateOptions& options, const Split& split);

/// Throws UsageError if the ledger has that name for a simulation that differs in more than its
/// repeats.
void check_resumable(const std::string& name, const Json& definition,
                     const MeterSettings& settings);

}  // namespace leanwatt::jobs
