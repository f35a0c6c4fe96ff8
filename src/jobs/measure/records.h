#pragma once

#include <string_view>
#include <vector>

#include "core/json.h"
#include "jobs/measure/bill.h"
#include "jobs/measure/run.h"
#include "jobs/measure/settings.h"

namespace leanwatt::jobs {

// All are safe in any process, see all that this one has recorded, and throw Error.

/// ledger::Scribe::rows. None if there is no ledger.
std::vector<Json> recorded_rows(const MeterSettings& settings, std::string_view table,
                                const Json& match);

/// The cost stored for an earlier run, which may have been killed. Nothing for an unknown run.
Bill recorded_bill(const MeterSettings& settings, std::string_view run_id);

/// The runs that have one of `names` as their name or id, or all of them, oldest first. Throws
/// UsageError for a name that no run has.
std::vector<Run> recorded_runs(const MeterSettings& settings,
                               const std::vector<std::string>& names = {});

struct LatestRuns {
  /// Oldest first.
  std::vector<Run> runs;
  /// How many the ledger has.
  size_t count = 0;
};

/// Far quicker than recorded_runs() in a long ledger.
LatestRuns latest_runs(const MeterSettings& settings, size_t most);

/// The description of each kind of hardware in the ledger, keyed by Run::hardware.
Json recorded_hardware(const MeterSettings& settings);

/// Waits until all that this process has metered is in its ledger.
void flush_records();

}  // namespace leanwatt::jobs
