#pragma once

#include <span>
#include <string>

#include "core/json.h"
#include "jobs/reporting/archive.h"
#include "jobs/reporting/sample.h"

namespace leanwatt::jobs {

/// All that a report shows of the runs, studies, simulations and files that `names` give, or of
/// the whole ledger: `title`, `answer`, `methods`, the keys of a bill, `sections`, `runs` and
/// `provenance`. Named groups of studies are compared; without names, those of one task are.
/// Commands and paths are left out, because a report is for passing on. Throws UsageError.
Json make_report(std::span<const std::string> names, Archive& archive, const FileOptions& options,
                 uint64_t seed);

}  // namespace leanwatt::jobs
