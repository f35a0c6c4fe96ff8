#pragma once

#include <string_view>
#include <vector>

#include "core/json.h"
#include "jobs/measure/bill.h"
#include "jobs/measure/settings.h"

namespace leanwatt::jobs {

/// Ledger::rows, in a way that is safe in any process. None if there is no ledger. Throws Error.
std::vector<Json> recorded_rows(const MeterSettings& settings, std::string_view table,
                                const Json& match);

/// The cost stored for an earlier run, which may have been killed. Nothing for an unknown run.
Bill recorded_bill(const MeterSettings& settings, std::string_view run_id);

}  // namespace leanwatt::jobs
