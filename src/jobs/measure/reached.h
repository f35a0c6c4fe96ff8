#pragma once

#include <optional>
#include <string>

#include "jobs/measure/meter.h"

namespace leanwatt::jobs {

/// What a run of `train` or `label` ended with, for its report.
struct Reached {
  size_t labels = 0;
  /// Macro, of the model that it saved, on examples that the model did not learn from.
  std::optional<double> f1;
};

/// As the only round of a course that is named by the run's id. Call before the meter stops.
void record_reached(Meter& meter, const Reached& reached);
std::optional<Reached> recorded_reached(const MeterSettings& settings, const std::string& run_id);

}  // namespace leanwatt::jobs
