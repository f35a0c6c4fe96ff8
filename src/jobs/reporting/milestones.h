#pragma once

#include "core/json.h"
#include "jobs/reporting/past_study.h"

namespace leanwatt::jobs {

/// A study's milestones for a chart: pairs of Wh and top score, up to all that it has spent.
Json progress_json(const PastStudy& past);

}  // namespace leanwatt::jobs
