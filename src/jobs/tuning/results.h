#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/json.h"
#include "tune/study.h"

namespace leanwatt::jobs {

/// `best`, `top`, `pareto` and `trials`, as `--json` writes them.
Json results_json(const tune::Study& study);

/// One row of the ledger's `trials` for each trial.
Json trial_rows(const tune::Study& study, const std::string& run);

/// The trials that are the goal's pick or the top one, or may become the pick as the top rises.
std::set<tune::TrialId> contenders(const tune::Study& study);

}  // namespace leanwatt::jobs
