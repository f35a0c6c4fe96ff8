#pragma once

#include <string>

#include "core/json.h"
#include "jobs/measure/settings.h"

namespace leanwatt::jobs {

/// What a simulation has come to, finished or not, with the keys of docs/simulate.md. Null if the
/// ledger has none of that name.
Json recorded_simulation(const MeterSettings& settings, const std::string& name);

}  // namespace leanwatt::jobs
