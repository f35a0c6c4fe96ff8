#pragma once

#include <span>

#include "jobs/measure/run.h"
#include "jobs/measure/settings.h"

namespace leanwatt::jobs {

/// Gives `runs` the grid and the PUE that `settings` itself names, if it names any: the environment
/// and the config file price nothing again. Throws UsageError.
void reprice(std::span<Run> runs, const MeterSettings& settings);

}  // namespace leanwatt::jobs
