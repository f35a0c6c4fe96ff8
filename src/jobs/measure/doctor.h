#pragma once

#include <vector>

#include "energy/sensor.h"
#include "jobs/measure/settings.h"

namespace leanwatt::jobs {

/// How energy would be metered here under some settings, for people.
struct Diagnosis {
  /// Each has been read twice, so one that works does count.
  std::vector<energy::Finding> sensors;
  /// The power model, the grid, the config file and the ledger.
  std::vector<energy::Finding> setup;
};

/// Writes nothing. Throws UsageError for bad settings.
Diagnosis diagnose(const MeterSettings& settings);

}  // namespace leanwatt::jobs
